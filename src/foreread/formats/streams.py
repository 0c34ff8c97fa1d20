"""The lines of a UTF-8 file too large to hold, gzipped or not."""

import gzip
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

from foreread.errors import ForereadError
from foreread.formats.limits import MAX_ENTRY_CHARACTERS, MAX_FILE_BYTES

MAX_UNPACKING_RATIO = 50  # text packs about four times


def find_file(folder: Path, name: str) -> Path | None:
    return next((path for path in (folder / name, folder / f"{name}.gz") if path.is_file()), None)


def unpacking_limit(path: Path) -> int:
    return max(MAX_FILE_BYTES, MAX_UNPACKING_RATIO * path.stat().st_size)


def unpacks_within(path: Path, limit: int) -> bool:
    """Seeking checks a gzip file without keeping anything, so that a refusal costs no memory."""
    try:
        with gzip.open(path) as file:
            return file.seek(limit + 1) <= limit
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise ForereadError(f"{path.name} is a damaged gzip file ({error}); copy it again.") from error


def stream_lines(path: Path, errors: str = "strict", newline: str | None = None) -> Iterator[str]:
    """A line past the limit for one entry is cut just past that limit."""
    try:
        with _open(path, errors, newline) as file:
            while line := file.readline(MAX_ENTRY_CHARACTERS + 1):
                yield line
                while line and not line.endswith("\n"):
                    line = file.readline(MAX_ENTRY_CHARACTERS)
    except UnicodeDecodeError as error:
        raise ForereadError(f"{path} is not UTF-8 text; save it as UTF-8.") from error


def _open(path: Path, errors: str, newline: str | None) -> TextIO:
    if path.suffix != ".gz":
        return path.open(encoding="utf-8-sig", errors=errors, newline=newline)
    if not unpacks_within(path, unpacking_limit(path)):
        raise ForereadError(
            f"{path} unpacks to over {MAX_UNPACKING_RATIO} times its size; if you trust it, unpack it."
        )
    return gzip.open(path, "rt", encoding="utf-8-sig", errors=errors, newline=newline)
