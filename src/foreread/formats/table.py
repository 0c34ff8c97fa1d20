"""Delimited text as spreadsheets and people save it: any usual separator, title rows, empty rows."""

import csv
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from foreread.errors import ForereadError
from foreread.formats.limits import MAX_ENTRY_CHARACTERS, TOO_LONG
from foreread.records import Skipped

_SEPARATORS = ",\t;|"
_NO_SEPARATOR = "\x1f"
_LINES_TO_FIND_HEADER = 50

Row = tuple[int, list[str]]
"""A line number, and one cell for each column of the header, as it was written."""


class NoHeaderError(ForereadError):
    """No row near the top names the required columns."""


@dataclass(frozen=True, slots=True)
class Table:
    columns: dict[str, int]  # the position of each wanted field that is there
    header: list[str]
    rows: Iterator[Row | Skipped]


def read_table(
    lines: Iterable[str], fields: Mapping[str, Sequence[str]], required: Collection[str], name: str
) -> Table:
    """Find the header, and stream the rows below it.

    `fields` gives the headings that each field may have, best first; case, spaces and punctuation do not
    count. `name` is the file's, for messages.
    """
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ENTRY_CHARACTERS))
    lines = iter(lines)
    top = list(islice(lines, _LINES_TO_FIND_HEADER))
    headings = {field: [_heading(text) for text in texts] for field, texts in fields.items()}
    columns: dict[str, int] = {}
    for number, line in enumerate(top, 1):
        for separator in _SEPARATORS:
            cells = _cells(line, separator) or []
            found = _find_columns(cells, headings)
            if len(found) > len(columns) and all(field in found for field in required):
                columns, header, start, chosen = found, cells, number, separator
    if not columns:
        wanted = " and ".join(f"'{fields[field][0]}'" for field in required)
        raise NoHeaderError(f"{name} has no header row with {wanted}; add one that names the columns.")
    rows = _rows(chain(top[start:], lines), chosen if len(header) > 1 else _NO_SEPARATOR, header, start)
    return Table(columns, header, rows)


def _heading(text: str) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", text[:200]).casefold())


def _find_columns(cells: list[str], headings: Mapping[str, list[str]]) -> dict[str, int]:
    present = [_heading(cell) for cell in cells]
    return {
        field: present.index(best)
        for field, options in headings.items()
        if (best := next((option for option in options if option in present), None))
    }


def _cells(line: str, separator: str) -> list[str] | None:
    """One line on its own, or None if it is too long or leaves a quotation open."""
    if len(line) > MAX_ENTRY_CHARACTERS:
        return None
    cells = next(csv.reader([line.rstrip("\n") + "\n"], delimiter=separator, skipinitialspace=True))
    return None if cells and cells[-1].endswith("\n") else cells


def _rows(lines: Iterator[str], separator: str, header: list[str], above: int) -> Iterator[Row | Skipped]:
    width = len(header)
    for row in _split(lines, separator, above + 1):
        if isinstance(row, Skipped):
            yield row
            continue
        number, cells = row
        if not "".join(cells).strip() or cells == header:  # joined files repeat their header
            continue
        if len(cells) == width:
            yield row
        elif "".join(cells[width:]).strip():
            reason = f"{len(cells)} cells under {width} headings; quote the cells that contain {separator!r}"
            yield Skipped(f"line {number}", reason)
        else:
            yield number, cells[:width] + [""] * (width - len(cells))


def _split(lines: Iterator[str], separator: str, number: int) -> Iterator[Row | Skipped]:
    """Split into cells, such that a stray quotation mark costs one row and not those that it swallows."""
    taken: list[str] = []

    def remembering(again: list[str]) -> Iterator[str]:
        for line in chain(again, lines):
            taken.append(line)
            yield line

    again: list[str] = []
    while True:
        try:
            for cells in csv.reader(
                remembering(again), delimiter=separator, skipinitialspace=True, strict=True
            ):
                yield number, cells
                number += len(taken)
                taken.clear()
            return
        except csv.Error:
            again = [taken.pop()] if len(taken) > 1 else []  # the last line may begin a sound row
            for line in taken:
                if (alone := _cells(line, separator)) is not None:
                    yield number, alone
                else:
                    too_long = len(line) > MAX_ENTRY_CHARACTERS
                    yield Skipped(f"line {number}", TOO_LONG if too_long else "a quotation is never closed")
                number += 1
            taken.clear()
