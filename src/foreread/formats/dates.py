"""Dates as exporters, spreadsheets and people spell them."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import date, datetime, timedelta

from foreread.errors import ForereadError

_YEAR_FIRST = re.compile(r"(\d{4})(?:[-/.年] ?(\d\d?)(?:[-/.月] ?(\d\d?)(?!\d).*|[/月]*)|/*)")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?:[ ,T].*)?")
_COMPACT = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)(?:T.*|\d{6})?")
_SPREADSHEET_DAYS = re.compile(r"([2-6]\d{4})(?:[.,]\d+)?")
_UNIX_SECONDS = re.compile(r"(\d{9,10})(?:\d{3}|\.\d+)?")
_YEAR = re.compile(r"(?<![0-9])(?:1[0-9]|20)[0-9]{2}(?![0-9])")
_MONTH_AND_DAY = re.compile(r"[-/.]([0-9]{1,2})(?![0-9])(?:[-/.]([0-9]{1,2})(?![0-9]))?")
_MONTH_NAMES = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_MONTH = re.compile(rf"(?<![a-z])({_MONTH_NAMES})[a-z]*", re.IGNORECASE | re.ASCII)
_DAY = re.compile(r"(?<![0-9:])[0-9]{1,2}(?![0-9:])")
_LONGEST = 80


def read_dates(spellings: Iterable[str], label: str) -> dict[str, date]:
    """The day that each spelling in one column or file means. Those that are no date are left out.

    Whether 03/04/2021 starts with the day is settled by its neighbours; if they cannot, that is an error
    which starts with `label`.
    """
    tidied = {spelling: _tidy(spelling) for spelling in spellings}
    day_first = _day_comes_first(tidied.values(), label)
    return {spelling: day for spelling, text in tidied.items() if (day := _parse(text, day_first))}


def parse_date(spelling: str) -> date | None:
    """The day of one timestamp, as written there. A bare year or month counts from its first day."""
    return read_dates([spelling], "A date").get(spelling)


def publication_date(text: str) -> tuple[int | None, date | None]:
    """The year in free text such as "2013/03//" or "3-5 Oct. 2019", and the date if the month is plain."""
    text = _tidy(text)
    if not (found := _YEAR.search(text)):
        return None, None
    year = int(found[0])
    if numbers := _MONTH_AND_DAY.match(text, found.end()):
        month, day = int(numbers[1]), int(numbers[2] or 1)
    elif name := _MONTH.search(text):
        month = _MONTH_NAMES.index(name[1].lower()) // 4 + 1
        day = int(number[0]) if (number := _DAY.search(text)) else 1
    else:
        return year, None
    return year, _day(year, month, day) or _day(year, month, 1)


def _tidy(spelling: str) -> str:
    return unicodedata.normalize("NFKC", spelling[:_LONGEST]).strip().lstrip("'")


def _day_comes_first(texts: Iterable[str], label: str) -> bool:
    day_first = month_first = unclear = None
    for text in texts:
        if (found := _YEAR_LAST.fullmatch(text)) and found[2] != ".":
            first, second = int(found[1]), int(found[3])
            if second <= 12 < first <= 31:
                day_first = text
            elif first <= 12 < second <= 31:
                month_first = text
            elif first != second and 0 < first <= 12 and 0 < second <= 12:
                unclear = unclear or text
    cure = "write the dates as year-month-day, like 2021-04-03."
    if day_first and month_first:
        raise ForereadError(f"{label} mixes day-first '{day_first}' with month-first '{month_first}'; {cure}")
    if unclear and not (day_first or month_first):
        raise ForereadError(f"{label} is ambiguous: '{unclear}' may start with the day or the month; {cure}")
    return day_first is not None


def _parse(text: str, day_first: bool) -> date | None:
    if found := _YEAR_FIRST.fullmatch(text) or _COMPACT.fullmatch(text):
        return _day(int(found[1]), int(found[2] or 1), int(found[3] or 1))
    if found := _YEAR_LAST.fullmatch(text):
        day, month, year = int(found[1]), int(found[3]), int(found[4])
        if not day_first and found[2] != ".":  # with dots, the day comes first everywhere
            day, month = month, day
        if year < 100:
            year += 2000 if year < 69 else 1900
        return _day(year, month, day)
    if found := _SPREADSHEET_DAYS.fullmatch(text):
        return date(1899, 12, 30) + timedelta(days=int(found[1]))
    if found := _UNIX_SECONDS.fullmatch(text):
        return date(1970, 1, 1) + timedelta(seconds=int(found[1]))
    return _parse_words(text) if _MONTH.search(text) else None


def _parse_words(text: str) -> date | None:
    from dateutil import parser

    try:
        moment: datetime = parser.parse(text, default=datetime(1, 1, 1), ignoretz=True)
    except (ValueError, ArithmeticError):
        return None
    return moment.date() if moment.year >= 1000 else None  # no year was written


def _day(year: int, month: int, day: int) -> date | None:
    try:
        return date(year, month, day)
    except ValueError:
        return None
