"""Text vectors, kept by the text's content and shared between workspaces. Safe to delete."""

import hashlib
import logging
import os
import sqlite3
import zlib
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import closing, suppress
from pathlib import Path
from typing import TypeVar

import platformdirs

T = TypeVar("T")

_TABLE = "CREATE TABLE IF NOT EXISTS vectors (digest BLOB PRIMARY KEY, vector BLOB, checksum INTEGER)"
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)

logger = logging.getLogger(__name__)


def user_cache_folder() -> Path:
    return Path(os.environ.get("FOREREAD_CACHE") or platformdirs.user_cache_path("foreread")).expanduser()


class VectorCache:
    """One encoder's vectors. A fault in the file costs time, never a result."""

    def __init__(self, encoder_key: str, *, usable: bool = True) -> None:
        self.path = _folder() / f"{encoder_key}.sqlite"
        self._usable = usable

    def get(self, texts: Iterable[str]) -> dict[str, bytes]:
        """The vectors of those texts that are here and intact."""

        def read(connection: sqlite3.Connection) -> dict[str, bytes]:
            found = {}
            connection.execute("BEGIN")
            for text in texts:
                digest = text_digest(text)
                query = "SELECT CAST(vector AS BLOB), checksum FROM vectors WHERE digest = ?"
                row = connection.execute(query, (digest,)).fetchone()
                if row and row[0] and zlib.crc32(digest + row[0]) == row[1]:
                    found[text] = row[0]
            return found

        return self._attempt(read) or {}

    def put(self, vectors: Mapping[str, bytes]) -> None:
        digests = zip(map(text_digest, vectors), vectors.values(), strict=True)
        rows = [(digest, vector, zlib.crc32(digest + vector)) for digest, vector in digests]
        self._attempt(
            lambda connection: connection.executemany("REPLACE INTO vectors VALUES (?, ?, ?)", rows)
        )

    def forget(self, digests: Collection[bytes]) -> None:
        def delete(connection: sqlite3.Connection) -> None:
            if connection.executemany("DELETE FROM vectors WHERE digest = ?", zip(digests)).rowcount > 0:
                connection.commit()
                connection.execute("VACUUM")  # deleted rows linger in the file's free space

        self._attempt(delete)

    def _attempt(self, job: Callable[[sqlite3.Connection], T]) -> T | None:
        if not self._usable:
            return None
        try:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.path, timeout=60)) as connection, connection:
                connection.execute(_TABLE)
                return job(connection)
        except (sqlite3.DatabaseError, OSError) as error:
            if isinstance(error, OSError) or error.sqlite_errorcode & 0xFF not in _DAMAGE:
                logger.warning(
                    "Cannot use the text vectors in %s (%s): set FOREREAD_CACHE.", self.path, error
                )
                self._usable = False
            else:
                with suppress(OSError):
                    self.path.unlink()
            return None


def forget_vectors(digests: Collection[bytes]) -> None:
    """Erase every encoder's vectors of the texts with these digests."""
    for file in _folder().glob("*.sqlite"):
        VectorCache(file.stem).forget(digests)


def text_digest(text: str) -> bytes:
    return hashlib.blake2b(text.encode("utf-8", "replace"), digest_size=16).digest()


def _folder() -> Path:
    return user_cache_folder() / "vectors"
