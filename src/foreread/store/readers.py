"""Readers: adding, sharing and deleting them."""

import difflib
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from foreread.errors import ForereadError, InvalidValueError, NotFoundError
from foreread.records import DEFAULT_READER
from foreread.store.change import Change, changing
from foreread.store.database import Database
from foreread.store.rows import to_json

LONGEST_NAME = 200


@dataclass(frozen=True, slots=True)
class Reader:
    name: str
    shared: bool
    papers: int


def clean_name(name: str) -> str:
    name = _spelling(name)
    if not 0 < len(name) <= LONGEST_NAME or any(unicodedata.category(one) in ("Cc", "Cs") for one in name):
        raise InvalidValueError(f"A reader's name must be 1 to {LONGEST_NAME} printable characters.")
    return name


def lookup(database: Database, name: str) -> tuple[int, bool] | None:
    """The reader's key and whether they are shared."""
    row = database.execute("SELECT key, shared FROM readers WHERE name = ?", clean_name(name)).fetchone()
    return (row[0], bool(row[1])) if row else None


def find(database: Database, name: str) -> tuple[int, bool]:
    if found := lookup(database, name):
        return found
    # Comparing is slow, so among many names those go first that start with a part of this one.
    sql = "SELECT name FROM readers WHERE shared ORDER BY instr(?, substr(name, 1, 3)) = 0 LIMIT 1000"
    shared = [other for (other,) in database.execute(sql, name)]
    guesses = difflib.get_close_matches(name, shared, n=1)
    cure = f"did you mean '{guesses[0]}'?" if guesses else "import a library, or see `foreread readers`."
    raise NotFoundError(f"There is no reader '{name}'; {cure}")


def key_or_default(database: Database, name: str) -> int:
    """The default reader can be asked about before their first read, and then has the key 0."""
    return 0 if name == DEFAULT_READER and not lookup(database, name) else find(database, name)[0]


def require_private(database: Database, names: Iterable[str]) -> None:
    """Papers meant to be private must not slip into a library that is shared."""
    sql = "SELECT name FROM readers WHERE shared AND name IN (SELECT value FROM json_each(?))"
    if name := database.value(sql, to_json(map(_spelling, names))):
        raise ForereadError(
            f"Reader '{name}' is shared, so this would not be private; "
            "run `foreread readers unshare` first, or choose another reader."
        )


def create(change: Change, name: str, *, private: bool, import_: int | None = None) -> tuple[int, bool]:
    sql = "INSERT INTO readers (name, shared, revision, import) VALUES (?, ?, 0, ?)"
    key = change.database.execute(sql, clean_name(name), not private, import_).lastrowid or 0
    change.readers.add(key)
    return key, not private


def add(database: Database, name: str, *, private: bool) -> None:
    with changing(database) as change:
        if lookup(database, name):
            raise ForereadError(f"There is already a reader '{name}'; choose another name.")
        create(change, name, private=private)


def all_readers(database: Database) -> list[Reader]:
    rows = database.execute(
        """SELECT name, shared, (SELECT count(DISTINCT paper) FROM posts WHERE reader = readers.key)
        FROM readers ORDER BY key"""
    )
    return [Reader(name, bool(shared), papers) for name, shared, papers in rows]


def share(database: Database, name: str, shared: bool) -> None:
    with changing(database) as change:
        key, was_shared = find(database, name)
        if shared != was_shared:
            database.execute("UPDATE readers SET shared = ? WHERE key = ?", shared, key)
            change.readers.add(key)
            change.review_visibility(
                "reader = ?1 OR key IN (SELECT record FROM posts WHERE reader = ?1)", key
            )


def delete_unused(database: Database, condition: str, *parameters: object) -> None:
    """Delete the readers who meet the condition, unless anything is still theirs."""
    unused = " AND ".join(
        f"NOT EXISTS (SELECT 1 FROM {table} WHERE {column} = readers.key)"
        for table, column in database.references_to("readers")
    )
    database.execute(f"DELETE FROM readers WHERE {condition} AND {unused}", *parameters)


def _spelling(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).split())
