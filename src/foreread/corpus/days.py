"""Dates as whole numbers, so that arrays can hold them."""

import calendar
from datetime import date

UNDATED = 0  # before every real day
NEVER = date.max.toordinal() + 1
YEAR = 365.25


def day_of(when: date | None) -> int:
    return when.toordinal() if when else UNDATED


def months_after(start: date, months: int) -> date:
    year, month = divmod(start.year * 12 + start.month - 1 + months, 12)
    if not date.min.year <= year <= date.max.year:
        return date.min if months < 0 else date.max
    return date(year, month + 1, min(start.day, calendar.monthrange(year, month + 1)[1]))
