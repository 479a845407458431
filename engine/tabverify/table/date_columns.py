"""Dates that a column writes as numbers, and days that stand for their month, quarter or year."""

import datetime
from collections.abc import Iterable

from tabverify.table.names import name_words
from tabverify.values import Value
from tabverify.values.dates import date_value, day_value

_SERIAL_ZERO = datetime.date(1899, 12, 30).toordinal()
LEAST_CODE, _LAST_SERIAL = 20_000, 60_000  # a spreadsheet's 1954 and 2064
_DATE_WORDS = frozenset({"date", "datetime", "timestamp", "dob"})
_PERIOD_MONTHS = {"month": 1, "quarter": 3, "year": 12}


def names_a_date(heading: str) -> bool:
    """Whether a heading is like "order_date" or "created_at", and unlike "Sales to date"."""
    *before, last = name_words(heading).lower().split() or [""]
    if not before:
        return last in _DATE_WORDS or last in ("day", "week", "month", "period", "modified")
    if last in ("at", "on"):
        return before[-1].endswith("ed") or (last == "at" and " " not in heading)
    return before[0] in _DATE_WORDS or (last in _DATE_WORDS and before[-1] != "to")


def period_months(heading: str) -> int:
    """The length in months of the period that a heading such as "order_month" names; 0 if none."""
    words = name_words(heading).lower().split()
    if not words or len(words) > 3 or words[-1].startswith("end"):  # "Month ended" heads days
        return 0
    return min((_PERIOD_MONTHS[word] for word in words if word in _PERIOD_MONTHS), default=0)


def coded_day(value: Value) -> Value | None:
    """The day that a number is: 20240304, or a spreadsheet's 45355, which may be only a number."""
    if value.kind != "number" or value.unit or value.scaled or value.extras or value.bound:
        return None
    if LEAST_CODE <= value.number <= _LAST_SERIAL:
        day = day_value(value.number + _SERIAL_ZERO)
        return day and day.or_else(value, f"{value.number:.15g} may be a spreadsheet's date or a number")
    if 19_000_101 <= value.number <= 21_001_231 and value.step == 1:
        digits = int(value.number)
        return date_value(digits // 10_000, digits // 100 % 100 or 13, digits % 100 or 32)
    return None


def are_period_ends(values: Iterable[Value | None], months: int) -> bool:
    """Whether the values are all first days of such periods, or all last days."""
    firsts = lasts = True
    for value in values:
        if not value or not value.date or value.step != 1 or (value.other and value.other.date):
            return False
        day = datetime.date.fromordinal(int(value.number))
        firsts = firsts and day.day == 1 and (day.month - 1) % months == 0
        lasts = lasts and day.month % months == 0 and _is_last_of_month(day)
        if not (firsts or lasts):
            return False
    return True


def _is_last_of_month(day: datetime.date) -> bool:
    return day == datetime.date.max or (day + datetime.timedelta(1)).day == 1


def period_of(day: Value, months: int) -> Value | None:
    """The month, quarter or year that holds a day."""
    year, month, _ = day.date or (None, None, None)
    if not month:
        return day
    first = None if months == 12 else month - (month - 1) % months
    return date_value(year, first, None, "Q" if months == 3 else "")
