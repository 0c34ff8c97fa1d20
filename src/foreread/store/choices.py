"""What the user chose for the whole workspace. It lives in the database, so a backup restores it."""

import hashlib
import json
import zlib
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal

from foreread.store.database import Database

Supplied = Literal["taxonomy", "training"]


@dataclass(frozen=True)
class Choices:
    """Small enough to read before every answer: what the user supplied is here only as a digest."""

    taxonomy: str = ""  # empty for the built-in one
    language: str = "en"
    classifier: str = ""  # empty until one is first needed
    model: str = ""
    encoder_key: str = ""
    training: str = ""  # empty while untrained


def read_choices(database: Database) -> Choices:
    return Choices(**json.loads(database.value("SELECT value FROM choices WHERE name = 'choices'") or "{}"))


def choose(database: Database, **changes: str) -> None:
    with database.transaction():
        choices = replace(read_choices(database), **changes)
        database.execute("REPLACE INTO choices VALUES ('choices', ?)", json.dumps(asdict(choices)))


def supply(database: Database, name: Supplied, content: Any) -> None:
    """Keep a taxonomy's files or the training papers, as JSON; empty content takes them away."""
    encoded = json.dumps(content).encode()
    with database.transaction():
        database.execute("REPLACE INTO choices VALUES (?, ?)", name, zlib.compress(encoded))
        choose(database, **{name: hashlib.sha256(encoded).hexdigest() if content else ""})


def supplied(database: Database, name: Supplied) -> Any:
    packed = database.value("SELECT value FROM choices WHERE name = ?", name)
    return json.loads(zlib.decompress(packed)) if packed else None
