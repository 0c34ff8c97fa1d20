"""Secrets that stand for a reader: sessions, invitations, and tokens for the API and for feeds."""

import hashlib
import secrets
import time
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Literal, get_args

from foreread.errors import NotFoundError
from foreread.store.database import Database
from foreread.store.rows import to_json

Kind = Literal["session", "invitation", "api", "feed", "service"]
KINDS: tuple[Kind, ...] = get_args(Kind)
LIFETIMES = {"session": timedelta(days=14), "invitation": timedelta(days=7)}

_SELECT = "SELECT tokens.key, name, kind, label, day FROM tokens JOIN readers ON reader = readers.key"


@dataclass(frozen=True, slots=True)
class Token:
    id: int
    reader: str
    kind: Kind
    label: str
    day: date  # when it was made


def create(database: Database, reader: int, kind: Kind, label: str = "") -> str:
    """The secret, which nobody can see again."""
    secret, now = secrets.token_urlsafe(32), time.time()
    expires = now + LIFETIMES[kind].total_seconds() if kind in LIFETIMES else None
    with database.transaction():
        database.execute("DELETE FROM tokens WHERE expires < ?", now)
        database.execute(
            "INSERT INTO tokens (reader, kind, digest, label, day, expires) VALUES (?, ?, ?, ?, ?, ?)",
            *(reader, kind, _digest(secret), label, date.today().isoformat(), expires),
        )
    return secret


def find(database: Database, secret: str) -> Token | None:
    found = _tokens(database, "digest = ? AND (expires IS NULL OR expires > ?)", _digest(secret), time.time())
    return found[0] if found else None


def lasting(database: Database, reader: int) -> list[Token]:
    return _tokens(database, "reader = ? AND expires IS NULL", reader)


def revoke(database: Database, reader: int, token_id: int) -> None:
    sql = "DELETE FROM tokens WHERE reader = ? AND key = ?"
    with database.transaction():
        if not 0 < token_id < 2**63 or not database.execute(sql, reader, token_id).rowcount:
            raise NotFoundError(f"There is no token {token_id}; it may have been revoked already.")


def revoke_all(database: Database, reader: int, kinds: Iterable[Kind]) -> None:
    sql = "DELETE FROM tokens WHERE reader = ? AND kind IN (SELECT value FROM json_each(?))"
    database.execute(sql, reader, to_json(kinds))


def _tokens(database: Database, condition: str, *values: object) -> list[Token]:
    rows = database.execute(f"{_SELECT} WHERE {condition} ORDER BY tokens.key", *values)
    return [Token(key, name, kind, label, date.fromisoformat(day)) for key, name, kind, label, day in rows]


def _digest(secret: str) -> bytes:
    # A secret has 256 random bits, so a quick hash is enough.
    return hashlib.sha256(secret.encode()).digest()
