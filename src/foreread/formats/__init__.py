"""Files to records and back, one module a format. A parser loads only when a file needs it."""

from collections.abc import Iterable
from importlib import import_module
from pathlib import Path

from foreread.errors import InvalidValueError
from foreread.records import Entry, Skipped

_WRITERS = {"jsonl": "jsonl", "bibtex": "bibtex_export", "ris": "ris", "csl": "csl", "csv": "spreadsheet"}
FORMATS = tuple(_WRITERS)


def read_library(path: Path) -> list[Entry | Skipped]:
    """Every item of a library file or a Zotero database, in order. The content tells the format."""
    from foreread.formats.recognise import read_any

    return read_any(path)


def write_library(entries: Iterable[Entry], format: str) -> str:
    """The entries as the text of a file; `as_file` gives its bytes."""
    if format not in FORMATS:
        raise InvalidValueError(f"There is no format '{format}'; choose one of {', '.join(FORMATS)}.")
    text: str = import_module(f"{__name__}.{_WRITERS[format]}").write(entries)
    return text


def as_file(text: str, format: str) -> bytes:
    return text.encode(encoding_of(format))


def encoding_of(format: str) -> str:
    """UTF-8. Excel takes CSV for a local encoding unless it starts with a byte-order mark."""
    return "utf-8-sig" if format == "csv" else "utf-8"
