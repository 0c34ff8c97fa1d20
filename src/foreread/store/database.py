"""Connections, transactions and migrations."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from foreread.errors import ForereadError

MIGRATIONS = sorted((Path(__file__).parent / "migrations").glob("*.sql"))
WRITER_PATIENCE_SECONDS = 3600  # a writer queues behind even the longest import
_CACHE_KILOBYTES = 128 * 1024  # taken only as needed; a large import writes all over its indexes


class Database:
    """One SQLite file, with a connection for each thread."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._local = threading.local()
        self._migrate()

    @property
    def connection(self) -> sqlite3.Connection:
        if not hasattr(self._local, "connection"):
            connection = sqlite3.connect(self.path, timeout=WRITER_PATIENCE_SECONDS, isolation_level=None)
            connection.execute("PRAGMA foreign_keys = ON")
            connection.execute(f"PRAGMA cache_size = -{_CACHE_KILOBYTES}")
            self._local.connection = connection
        return self._local.connection  # type: ignore[no-any-return]

    def execute(self, sql: str, *parameters: object) -> sqlite3.Cursor:
        return self.connection.execute(sql, parameters)

    def value(self, sql: str, *parameters: object) -> Any:
        """The first column of the first row, or None."""
        row = self.execute(sql, *parameters).fetchone()
        return row[0] if row else None

    @contextmanager
    def transaction(self, *, write: bool = True) -> Iterator[sqlite3.Connection]:
        """All or nothing; a transaction inside another joins it. Without `write`, a consistent view."""
        connection = self.connection
        if connection.in_transaction:
            yield connection
            return
        connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
        self._local.scrub = False
        with connection:
            yield connection
        if self._local.scrub:
            connection.execute("VACUUM")
            connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def scrub_after_commit(self) -> None:
        """Have the file and its log rewritten, since deleted rows linger in their free space."""
        self._local.scrub = True

    def references_to(self, table: str) -> list[tuple[str, str]]:
        """Each table and column that refers to `table`."""
        return self.execute(
            """SELECT name, "from" FROM sqlite_schema, pragma_foreign_key_list(name)
            WHERE type = 'table' AND "table" = ?""",
            table,
        ).fetchall()

    @property
    def version(self) -> int:
        return int(self.value("PRAGMA user_version"))

    def _migrate(self) -> None:
        if self.version > len(MIGRATIONS):
            raise ForereadError(f"{self.path} was written by a newer foreread: upgrade to open it.")
        if self.version == len(MIGRATIONS):
            return
        self.execute("PRAGMA journal_mode = WAL")
        with self.transaction():
            for migration in MIGRATIONS[self.version :]:
                for statement in _statements(migration.read_text(encoding="utf-8")):
                    self.execute(statement)
            self.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")


def _statements(script: str) -> Iterator[str]:
    # `executescript` would commit the transaction that makes a migration atomic.
    statement = ""
    for line in script.splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
