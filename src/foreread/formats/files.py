"""Opening a file, gzipped or not, as text."""

import gzip
import io
import zlib
from pathlib import Path
from typing import TextIO

from charset_normalizer import from_bytes

from foreread.errors import ForereadError
from foreread.formats.limits import MAX_FILE_BYTES

# Left to choose among all code pages, the detector takes a few Western accents for Baltic or Czech.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]


def open_text(path: Path) -> TextIO:
    """The file's text, without a byte-order mark and with every line end as `\\n`."""
    content = _content(path)
    match = from_bytes(content, cp_isolation=_ENCODINGS, preemptive_behaviour=False).best()
    if match is None:
        raise ForereadError(
            f"{path.name} is not text in UTF-8, UTF-16 or Windows-1252; save or export it as UTF-8 text."
        )
    encoding = "utf_8_sig" if match.encoding == "utf_8" else match.encoding
    return io.TextIOWrapper(io.BytesIO(content), encoding=encoding)


def first_bytes(path: Path) -> bytes:
    """Enough of the file's start to tell its kind."""
    try:
        with path.open("rb") as file:
            return file.read(16)
    except OSError as error:
        raise ForereadError(f"Cannot read {path}: {error.strerror}; check the path.") from error


def _content(path: Path) -> bytes:
    too_large = f"larger than the limit of {MAX_FILE_BYTES // 2**20} MB; split it into several files."
    gzipped = first_bytes(path).startswith(b"\x1f\x8b")
    if path.stat().st_size > MAX_FILE_BYTES:
        raise ForereadError(f"{path.name} is {too_large}")
    if not gzipped:
        return path.read_bytes()
    try:
        with gzip.open(path) as file:
            # Seeking unpacks without keeping anything, so that a refusal costs no memory.
            size = file.seek(MAX_FILE_BYTES + 1)
            if size > MAX_FILE_BYTES:
                raise ForereadError(f"Unpacked, {path.name} is {too_large}")
            file.seek(0)
            return file.read(size)
    except (OSError, EOFError, zlib.error) as error:
        raise ForereadError(f"{path.name} is a damaged gzip file ({error}); copy it again.") from error
