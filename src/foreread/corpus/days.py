"""Dates as whole numbers, so that arrays can hold them."""

import calendar
from datetime import date

import numpy as np

from foreread.arrays import Ints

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


def last_of(days: Ints) -> int:
    """Where reading has got to: the day by which 99% of it was done, so that stragglers move nothing."""
    real = days[(days != UNDATED) & (days <= date.today().toordinal())]
    return int(np.quantile(real, 0.99, method="higher")) if len(real) else UNDATED
