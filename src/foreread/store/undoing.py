"""Past imports, and taking back what they brought."""

from collections.abc import Iterable
from dataclasses import dataclass

from foreread.errors import NotFoundError
from foreread.store import libraries, readers
from foreread.store.change import changing
from foreread.store.database import Database
from foreread.store.rows import to_json

_FROM_SOURCE = "import IN (SELECT key FROM imports WHERE source = ?)"
_ONLY_FOR_READER = """EXISTS (SELECT 1 FROM records WHERE import = imports.key AND reader = ?1)
    AND NOT EXISTS (SELECT 1 FROM records WHERE import = imports.key AND reader IS NOT ?1)"""


@dataclass(frozen=True, slots=True)
class Import:
    id: int
    source: str
    imported_at: str  # ISO, in UTC
    entries: int  # of it that are still here
    reader: str | None  # if all of it is one reader's


def imports(database: Database, reader: str | None) -> list[Import]:
    rows = database.execute(
        f"""SELECT key, source, imported_at, (SELECT count(*) FROM records WHERE import = imports.key),
            (SELECT name FROM readers WHERE key = (
                SELECT min(reader) FROM records WHERE import = imports.key
                HAVING min(reader) = max(reader) AND count(reader) = count(*)))
        FROM imports WHERE ?1 IS NULL OR {_ONLY_FOR_READER} ORDER BY key DESC""",
        None if reader is None else readers.find(database, reader)[0],
    )
    return [Import(*row) for row in rows]


def undo(database: Database, import_id: int, reader: str | None) -> None:
    """Readers who came with the import go with it, unless something else is theirs or they are private."""
    with changing(database) as change:
        owner = None if reader is None else readers.find(database, reader)[0]
        sql = f"SELECT 1 FROM imports WHERE key = ?2 AND (?1 IS NULL OR {_ONLY_FOR_READER})"
        if not 0 < import_id < 2**63 or not database.value(sql, owner, import_id):
            raise NotFoundError(f"There is no import {import_id}; `foreread imports` lists them.")
        change.drop("import = ?", import_id)
        readers.delete_unused(database, "import = ? AND shared", import_id)


def entry_keys(database: Database, source: str) -> set[str]:
    sql = f"SELECT entry_key FROM records WHERE {_FROM_SOURCE} AND entry_key IS NOT NULL"
    return {key for (key,) in database.execute(sql, source)}


def withdraw(database: Database, source: str, keys: Iterable[str]) -> int:
    with changing(database) as change:
        condition = f"entry_key IN (SELECT value FROM json_each(?)) AND +{_FROM_SOURCE}"
        return change.drop(condition, to_json(keys), source)


def withdraw_source(database: Database, source: str) -> int:
    with changing(database) as change:
        return change.drop(_FROM_SOURCE, source)


def remove(database: Database, paper_id: str, reader: str) -> None:
    with changing(database) as change:
        owner, _ = readers.find(database, reader)
        key = libraries.paper_key(database, paper_id, owner)
        if not database.value("SELECT 1 FROM posts WHERE reader = ? AND paper = ?", owner, key):
            raise NotFoundError(f"'{reader}' holds no paper '{paper_id}'; `foreread library` shows the ids.")
        change.drop_posts(owner, key)
