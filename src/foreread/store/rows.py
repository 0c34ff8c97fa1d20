"""Papers and source records, to and from their rows."""

import base64
import hashlib
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from enum import IntEnum
from json.encoder import encode_basestring
from typing import Any

from foreread.records import Paper
from foreread.store.database import Database
from foreread.store.identity import Identity

METADATA = "year, published, title, authors, venue, doi, arxiv, url, kind, abstract"


class Role(IntEnum):
    """What a record is. The higher, the more its word counts."""

    EXTRA = 0  # more metadata, which keeps no paper in the workspace
    COPY = 1  # the paper as it was when a reader saved it, in case its other records go
    ENTRY = 2  # an item of a library or a service
    DATA_SET = 3


@dataclass(slots=True)
class Record:
    """One source's description of a paper."""

    identity: Identity
    import_: int
    role: Role
    reader: int | None
    public: bool
    id: str
    id_given: bool
    key: int = 0
    paper_key: int = 0
    holders: Sequence[int] = ()  # of a private data set's paper

    @property
    def paper(self) -> Paper:
        return self.identity.paper


def select_records(database: Database, condition: str, *parameters: object) -> list[Record]:
    rows = database.execute(
        f"""SELECT import, role, reader, public, id, id_given, key, paper,
            iif(reader IS NULL AND NOT public,
                (SELECT json_group_array(reader) FROM posts WHERE record = records.key), NULL),
            {METADATA}
        FROM records WHERE {condition}""",
        *parameters,
    )
    return [
        Record(
            Identity.of(to_paper(None, metadata)),
            *(import_, Role(role), reader, bool(public), id_, bool(id_given), key, paper),
            holders=json.loads(holders) if holders else (),
        )
        for import_, role, reader, public, id_, id_given, key, paper, holders, *metadata in rows
    ]


def to_metadata(paper: Paper) -> tuple[Any, ...]:
    """The values of the `METADATA` columns."""
    published = paper.published and paper.published.isoformat()
    named = paper.title, to_json(paper.authors), paper.venue
    return paper.year, published, *named, paper.doi, paper.arxiv, paper.url, paper.kind, paper.abstract


def to_paper(paper_id: str | None, metadata: Sequence[Any]) -> Paper:
    year, published, title, authors, venue, doi, arxiv, url, kind, abstract = metadata
    day = date.fromisoformat(published) if published else None
    return Paper(title, abstract, from_json(authors), year, day, venue, doi, arxiv, url, kind, paper_id)


def to_json(values: Iterable[str | int]) -> str:
    items = [encode_basestring(value) if isinstance(value, str) else str(value) for value in values]
    return f"[{','.join(items)}]"  # `json.dumps` is slow to start, and these lists are short


def from_json(text: str) -> tuple[str, ...]:
    return () if text == "[]" else tuple(json.loads(text))


def digest(paper: Paper) -> int:
    return _number("\0".join((paper.title, paper.abstract, paper.venue, *paper.authors)))


def search_keys(identity: Identity) -> tuple[int, str | None, str | None]:
    """A title too common to tell papers apart is filed under its author, so that searches stay short."""
    title = identity.title if identity.telling else f"{identity.title} {identity.author}"
    return _number(title), identity.doi, identity.arxiv


def made_id(identity: Identity) -> str:
    """Eight characters that depend on the paper alone, and so tell nothing of what else is here."""
    return short_hash(f"{identity.title} {identity.author} {identity.paper.year}")


def short_hash(text: str) -> str:
    return base64.b32encode(hashlib.blake2b(text.encode(), digest_size=5).digest()).decode().lower()


def _number(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest(), signed=True)
