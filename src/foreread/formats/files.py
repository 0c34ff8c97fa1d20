"""Opening a file, gzipped or not, as text."""

import gzip
import io
import math
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import TextIO

from charset_normalizer import from_bytes

from foreread.errors import ForereadError
from foreread.formats.limits import MAX_FILE_BYTES
from foreread.formats.streams import unpacks_within

# The first of these that fits the bytes is taken. Left to judge by looks, the detector finds BibTeX too messy
# to be text, and takes Western accents for Cyrillic.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_BEYOND_ASCII = re.compile(rb"[\x80-\xff]+")


def open_text(path: Path) -> TextIO:
    """The file's text, without a byte-order mark and with every line end as `\\n`."""
    content = _content(path)
    match = from_bytes(
        content,
        steps=1,
        chunk_size=1,
        threshold=math.inf,
        cp_isolation=_ENCODINGS,
        preemptive_behaviour=False,
    ).best()
    if match is None or (match.encoding == "cp1252" and _is_another_script(content)):
        raise ForereadError(
            f"{path.name} is not text in UTF-8, UTF-16 or Windows-1252; save or export it as UTF-8 text."
        )
    if match.encoding in ("utf_8", "cp1252") and content.count(0, 0, 100) > 10:
        raise ForereadError(
            f"{path.name} is binary, or UTF-16 without a byte-order mark; save it as UTF-8 text."
        )
    encoding = "utf_8_sig" if match.encoding == "utf_8" else match.encoding
    return io.TextIOWrapper(io.BytesIO(content), encoding=encoding)


def lines_of(text: str) -> Iterator[str]:
    """One at a time, and unlike `str.splitlines` only at line feeds."""
    return (line[0] for line in re.finditer(r".*\n|.+", text))


def first_bytes(path: Path) -> bytes:
    """Enough of the file's start to tell its kind."""
    try:
        with path.open("rb") as file:
            return file.read(16)
    except OSError as error:
        raise ForereadError(f"Cannot read {path}: {error.strerror}; check the path.") from error


def _is_another_script(content: bytes) -> bool:
    """Western accents come one or two at a time; Cyrillic or Chinese would turn into whole words of them."""
    runs = [len(run[0]) for run in islice(_BEYOND_ASCII.finditer(content), 1000)]
    return sum(run > 3 for run in runs) > len(runs) / 3


def _content(path: Path) -> bytes:
    too_large = f"larger than the limit of {MAX_FILE_BYTES // 2**20} MB; split it into several files."
    gzipped = first_bytes(path).startswith(b"\x1f\x8b")
    if path.stat().st_size > MAX_FILE_BYTES:
        raise ForereadError(f"{path.name} is {too_large}")
    if not gzipped:
        return path.read_bytes()
    if not unpacks_within(path, MAX_FILE_BYTES):
        raise ForereadError(f"Unpacked, {path.name} is {too_large}")
    with gzip.open(path) as file:
        return file.read()
