"""A data set: a folder with `papers.jsonl` and `reads.csv`, either of which may be gzipped."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import chain
from pathlib import Path
from typing import Any

from foreread.errors import ForereadError, InvalidValueError
from foreread.formats.dates import parse_date, read_dates
from foreread.formats.drafts import Draft, publication_days
from foreread.formats.files import open_text
from foreread.formats.jsonl import draft_from_json, objects
from foreread.formats.streams import stream_lines
from foreread.formats.table import read_table
from foreread.formats.text import tidy
from foreread.records import Entry, Read, Skipped

_FIELDS = {
    "reader": ("user", "reader", "user id", "reader id", "user name"),
    "paper": ("paper", "paper id", "item", "item id"),
    "time": ("time", "date", "added", "date added", "timestamp", "read at", "added at", "year"),
}
_TIME_OF_DAY = re.compile(r"[ T]\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[AaPp][Mm])?")
_NO_DATE = {"", "na", "n/a", "nan", "nat", "null", "none", "\\n", "-"}


def read_papers(path: Path) -> Iterator[Entry | Skipped]:
    @cache
    def published() -> dict[str, str]:
        """It takes a second pass, which a file with ISO dates never needs."""
        return publication_days((draft for draft in _drafts(path) if isinstance(draft, Draft)), path.name)

    seen: set[str] = set()
    for draft in _drafts(path):
        where = f"{path.name} {draft.where}"
        if isinstance(draft, Skipped):
            yield Skipped(where, draft.reason)
            continue
        if draft.needs_its_neighbours:
            draft.published = published().get(draft.published, draft.published)
        try:
            paper = draft.paper()
        except InvalidValueError as error:
            yield Skipped(where, str(error))
            continue
        if paper.id is None:
            yield Skipped(where, "no id")
        elif paper.id in seen:
            yield Skipped(where, f"an earlier line has the id '{paper.id[:80]}'")
        else:
            seen.add(paper.id)
            yield Entry(paper, where)


def _drafts(path: Path) -> Iterator[Draft | Skipped]:
    lines = stream_lines(path)
    first = next(lines, "")
    if first.lstrip().startswith("["):
        raise ForereadError(f"{path.name} is a JSON array; write one paper a line, without commas between.")
    for item in objects(chain([first], lines)):
        yield item if isinstance(item, Skipped) else _draft(*item)


def _draft(where: str, fields: dict[str, Any]) -> Draft | Skipped:
    try:
        return draft_from_json(fields, where)
    except InvalidValueError as error:
        return Skipped(where, str(error))


def read_reads(path: Path) -> Iterator[Read | Skipped]:
    name = path.name
    with open_text(path) as text:
        table = read_table(text, _FIELDS, ("reader", "paper"), name)
        reader, paper, time = (table.columns.get(field, -1) for field in _FIELDS)
        if time < 0 and len(table.header) > 2:
            raise ForereadError(f"{name} has no column 'time'; give the dates that heading, or add it empty.")
        # A first pass settles whether 03/04/2021 starts with the day.
        spellings = (row[1][time].strip() for row in table.rows if time >= 0 and not isinstance(row, Skipped))
        unsettled = {_TIME_OF_DAY.sub("", spelling) for spelling in spellings if not spelling[:4].isdigit()}
        days = read_dates(sorted(unsettled), f"The time in {name}")
        day_of = lru_cache(2**16)(lambda spelling: days.get(spelling) or parse_date(spelling))

        text.seek(0)
        for row in read_table(text, _FIELDS, ("reader", "paper"), name).rows:
            if isinstance(row, Skipped):
                yield Skipped(f"{name} {row.where}", row.reason)
                continue
            number, cells = row
            where = f"{name} line {number}"
            spelling = cells[time].strip() if time >= 0 else ""
            day = day_of(_TIME_OF_DAY.sub("", spelling) if ":" in spelling else spelling)
            if day is None and spelling.lower() not in _NO_DATE:
                yield Skipped(where, f"'{spelling[:80]}' is not a date")
            else:
                yield Read(tidy(cells[reader]), tidy(cells[paper]), day, where)
