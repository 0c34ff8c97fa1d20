"""Connections, transactions and migrations."""

import logging
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any

from foreread.errors import ForereadError

logger = logging.getLogger(__name__)

MIGRATIONS = sorted((Path(__file__).parent / "migrations").glob("*.sql"))
WRITER_PATIENCE_SECONDS = 3600  # a writer queues behind even the longest import
_CACHE_KILOBYTES = 128 * 1024  # taken only as needed; a large import writes all over its indexes
_IDLE_LOG_BYTES = 64 * 2**20
_QUICKLY_CHECKED_BYTES = 256 * 2**20


class Database:
    """One SQLite file, with a connection for each thread."""

    def __init__(self, path: Path) -> None:
        if sqlite3.sqlite_version_info < (3, 35):  # Python takes the system's, which may be years older
            raise ForereadError(
                f"This Python has SQLite {sqlite3.sqlite_version}; use one with 3.35 or later."
            )
        self.path = path
        self._local = threading.local()
        self._migrate()

    @property
    def connection(self) -> sqlite3.Connection:
        if not hasattr(self._local, "connection"):
            connection = sqlite3.connect(self.path, timeout=WRITER_PATIENCE_SECONDS, isolation_level=None)
            connection.execute("PRAGMA foreign_keys = ON")
            connection.execute(f"PRAGMA cache_size = -{_CACHE_KILOBYTES}")
            connection.execute(f"PRAGMA journal_size_limit = {_IDLE_LOG_BYTES}")
            self._local.connection = connection
        return self._local.connection  # type: ignore[no-any-return]

    def close(self) -> None:
        """Close this thread's connection."""
        self.connection.close()
        del self._local.connection

    def execute(self, sql: str, *parameters: object) -> sqlite3.Cursor:
        try:
            return self.connection.execute(sql, parameters)
        except sqlite3.DatabaseError as error:
            self._explain(error)
            raise

    def value(self, sql: str, *parameters: object) -> Any:
        """The first column of the first row, or None."""
        row = self.execute(sql, *parameters).fetchone()
        return row[0] if row else None

    @contextmanager
    def transaction(self, *, write: bool = True) -> Iterator[sqlite3.Connection]:
        """All or nothing; a transaction inside another joins it. Without `write`, a consistent view."""
        try:
            with self._joined() if self.connection.in_transaction else self._outermost(write):
                yield self.connection
        except sqlite3.DatabaseError as error:
            self._explain(error)
            raise

    def check(self) -> None:
        """Read the whole file, so that a long job does not write on top of damage."""
        if (finding := self.value("PRAGMA quick_check(1)")) != "ok":
            raise self._damaged(finding.splitlines()[-1])

    def check_if_small(self) -> None:
        """In a large file, damage is left to be found where it is read."""
        if self.path.stat().st_size <= _QUICKLY_CHECKED_BYTES:
            self.check()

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

    @contextmanager
    def _outermost(self, write: bool) -> Iterator[None]:
        self._local.scrub = False
        with self.connection:
            if write:
                self._take_turn()
            else:
                self.execute("BEGIN")
            yield
        if self._local.scrub:
            self.execute("VACUUM")
            self.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    @contextmanager
    def _joined(self) -> Iterator[None]:
        self.execute("SAVEPOINT joined")
        try:
            yield
        except BaseException:
            if self.connection.in_transaction:  # a full disk has ended it already
                self.execute("ROLLBACK TO joined")
            raise
        finally:
            if self.connection.in_transaction:
                self.execute("RELEASE joined")

    def _take_turn(self) -> None:
        """Wait for other writers a second at a time, since Ctrl-C cannot reach into SQLite's own wait."""
        self.execute("PRAGMA busy_timeout = 1000")
        try:
            for seconds in count(1):
                try:
                    self.execute("BEGIN IMMEDIATE")
                    return
                except sqlite3.OperationalError as error:
                    if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY:
                        raise
                if seconds == 3:
                    logger.info("Waiting for another command to finish writing to the workspace.")
        finally:
            self.execute(f"PRAGMA busy_timeout = {WRITER_PATIENCE_SECONDS * 1000}")

    def _explain(self, error: sqlite3.DatabaseError) -> None:
        """Raise the faults of the file or the disk in words that the user can act on."""
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise self._damaged(str(error)) from error
        if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
            raise ForereadError(f"Cannot write {self.path} ({error}); free some space and retry.") from error
        if code in (sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY):
            raise ForereadError(f"Cannot use {self.path} ({error}); check its permissions.") from error

    def _damaged(self, finding: str) -> ForereadError:
        return ForereadError(
            f"{self.path} is damaged ({finding}); restore a backup into a new folder "
            "with `foreread --workspace NEW restore BACKUP`."
        )

    def _migrate(self) -> None:
        names = {name for (name,) in self.execute("SELECT name FROM sqlite_schema")}
        if self.version > len(MIGRATIONS):
            raise ForereadError(f"{self.path} was written by a newer foreread: upgrade to open it.")
        if names and "revisions" not in names:
            raise ForereadError(f"{self.path} is another program's database; choose another workspace.")
        if self.version == len(MIGRATIONS):
            return

        from filelock import FileLock

        # SQLite does not queue those who change the journal mode at the same moment.
        with FileLock(self.path.with_suffix(".lock")):
            self.check()
            if not names:  # the folder may be open to others; the log takes the file's mode
                with suppress(PermissionError):  # not every file system has modes
                    self.path.chmod(0o600)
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
