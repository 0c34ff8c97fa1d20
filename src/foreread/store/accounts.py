"""Members and their passwords."""

import threading
import unicodedata
from dataclasses import dataclass

from foreread.errors import ForereadError, InvalidValueError, NotFoundError
from foreread.store import readers, tokens
from foreread.store.database import Database

SHORTEST_PASSWORD = 10
LONGEST_PASSWORD = 256

_hashing = threading.Semaphore(2)  # each Argon2 hash takes 64 MB


@dataclass(frozen=True, slots=True)
class Member:
    name: str
    admin: bool
    joined: bool  # False while they are only invited
    shared: bool


def members(database: Database, name: str | None = None) -> list[Member]:
    """All of them, or the one with that name."""
    which, values = ("", ()) if name is None else ("WHERE name = ?", (readers.clean_name(name),))
    rows = database.execute(
        f"""SELECT name, admin, password IS NOT NULL, shared
        FROM members CROSS JOIN readers ON reader = key {which} ORDER BY name""",
        *values,
    )
    return [Member(name, *map(bool, facts)) for name, *facts in rows]


def any_members(database: Database) -> bool:
    return bool(database.value("SELECT 1 FROM members"))


def add(database: Database, name: str, *, admin: bool) -> None:
    """The first member is an admin in any case."""
    with database.transaction():
        if members(database, name):
            raise ForereadError(f"'{name}' is a member already; choose another name.")
        if not readers.lookup(database, name):
            readers.add(database, name, private=True)
        key, _ = readers.find(database, name)
        database.execute("INSERT INTO members VALUES (?, ?, NULL)", key, admin or not any_members(database))


def remove(database: Database, name: str) -> None:
    with database.transaction():
        key = member_key(database, name)
        database.execute("UPDATE members SET password = NULL, admin = 0 WHERE reader = ?", key)
        # A private library keeps its locked account: service tokens act for whoever has none.
        database.execute(
            """DELETE FROM members WHERE reader = ?1 AND ((SELECT shared FROM readers WHERE key = ?1)
                OR NOT EXISTS (SELECT 1 FROM reads WHERE reader = ?1))""",
            key,
        )
        tokens.revoke_all(database, key, tokens.KINDS)


def member_key(database: Database, name: str) -> int:
    if not members(database, name):
        raise NotFoundError(f"There is no member '{name}'; `foreread members` lists them.")
    return readers.find(database, name)[0]


def hashed(password: str) -> str:
    from argon2 import PasswordHasher

    if not SHORTEST_PASSWORD <= len(password) <= LONGEST_PASSWORD:
        raise InvalidValueError(f"Choose a password of {SHORTEST_PASSWORD} to {LONGEST_PASSWORD} characters.")
    with _hashing:
        return PasswordHasher().hash(_typed(password))


def set_password(database: Database, name: str, password_hash: str) -> None:
    """It ends the member's sessions and any open invitation."""
    with database.transaction():
        key = member_key(database, name)
        database.execute("UPDATE members SET password = ? WHERE reader = ?", password_hash, key)
        tokens.revoke_all(database, key, ("session", "invitation"))


def password_matches(database: Database, name: str, password: str) -> bool:
    """As slow for an unknown name as for a known one, so that timing tells nobody who is a member."""
    from argon2 import PasswordHasher
    from argon2.exceptions import VerificationError

    sql = "SELECT password FROM members JOIN readers ON reader = key WHERE name = ?"
    stored = database.value(sql, readers.clean_name(name))
    with _hashing:
        if stored is None:
            PasswordHasher().hash(_typed(password))
            return False
        try:
            return PasswordHasher().verify(stored, _typed(password))
        except VerificationError:
            return False


def _typed(password: str) -> str:
    """Keyboards differ in how they compose an accented letter."""
    return unicodedata.normalize("NFKC", password)
