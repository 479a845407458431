"""Calendar periods, any part of which may be unsaid: "2024", "Q2", "3 March"."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from tabverify.values.dates import MONTH_NAMES
from tabverify.values.figures import is_year
from tabverify.values.parse import parse_value
from tabverify.values.scan import scan_values
from tabverify.values.value import Value


class Period(NamedTuple):
    """Its first day, with 0 for an unsaid part. Periods sort by time."""

    year: int = 0
    month: int = 0
    day: int = 0
    months: int = 12  # its length; 0 for a day

    def order(self, other: "Period") -> int | None:
        """-1 if `other` is before this period, 0 if within it, 1 if after; None if that cannot be told."""
        if self.year and other.year and self.year != other.year:
            return 1 if other.year > self.year else -1
        if not self.month:
            return 0 if self.year and other.year else None
        if not other.month:
            return None
        if other.month + max(other.months, 1) <= self.month:
            return -1
        if other.month >= self.month + max(self.months, 1):
            return 1
        if other.months > self.months:
            return None
        return (other.day > self.day) - (other.day < self.day) if self.day else 0

    def widened(self, months: int) -> "Period | None":
        """The month, quarter, half or year that holds this period."""
        if months == 12:
            return Period(self.year) if self.year else None
        if self.months > months or not self.month:
            return None
        return Period(self.year, (self.month - 1) // months * months + 1, 0, months) if months else self


def period_of(value: Value) -> Period | None:
    if value.date is None:
        return Period(int(value.number)) if is_year(value) else None
    year, month, day = value.date
    months = 0 if day else {"Q": 3, "H": 6}.get(value.unit, 1 if month else 12)
    return Period(year or 0, month or 0, day or 0, months)


@lru_cache(maxsize=4096)
def period_in(text: str) -> Period | None:
    """The period that a label names."""
    return _period_in(text[:200])


@lru_cache(maxsize=2_000)
def _period_in(text: str) -> Period | None:
    if (whole := parse_value(text)) and whole.kind == "date":
        return period_of(whole)
    return merged(period_of(value) for _, _, value in scan_values(text))


def period_name(period: Period) -> str:
    part = {3: f"Q{(period.month + 2) // 3}", 6: f"H{(period.month + 5) // 6}", 12: ""}.get(period.months)
    month = MONTH_NAMES[period.month - 1].title() if part is None else part
    return " ".join(str(word) for word in (period.day, month, period.year) if word)


def merged(parts: Iterable[Period | None]) -> Period | None:
    """One period from its parts, such as "2024" over "Q1". Of two years or two months, the first stands."""
    found = [part for part in parts if part]
    if not found:
        return None
    year = next((part.year for part in found if part.year), 0)
    return next((part for part in found if part.month), found[0])._replace(year=year)
