"""Where a row or column stands in time, so that "grew in 2024" finds its base."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

from tabverify.reasoner.lexicon import EARLIER, LATER
from tabverify.reasoner.links.index import date_terms
from tabverify.reasoner.terms import MONTHS, is_year, terms

_MANY = 400
_STEPS = {"q": 3, "h": 6, "half": 6, "week": 0.25, "wk": 0.25, "day": 1 / 30, "month": 1, "year": 12}


class Period(NamedTuple):
    year: int
    within: float  # months into the year, or since a start such as "week 0"
    rest: frozenset[str]  # what else the label says; lines of one series agree on it

    @property
    def time(self) -> tuple[int, float]:
        return self.year, self.within


def period_of(path: Sequence[str]) -> Period | None:
    """The period that a header path or row label names."""
    found = [term for text in path for term in date_terms(text) or terms(text)]
    year = next((int(term) for term in found if is_year(term)), 0)
    within, used = 0.0, {term for term in found if is_year(term)}
    for first, second in pairwise(["", *found, ""]):
        for name, number in ((first, second), (second, first)):
            if number.isdecimal() and len(number) < 4 and number not in used:
                if name in _STEPS and name not in used:
                    within += _STEPS[name] * int(number)
                    used |= {name, number}
                elif name in MONTHS:
                    within += int(number) / 32
                    used.add(number)
    for term in found:
        if term in MONTHS and term not in used:
            within += MONTHS.index(term) + 1
            used.add(term)
    if not used:
        used = set(found) & (EARLIER | LATER)
        within = 1e3 if used.isdisjoint(EARLIER) else -1.0
    return Period(year, within, frozenset(found) - used) if used else None


def in_time_order(lines: Sequence[int], period: Callable[[int], Period | None]) -> list[list[int]]:
    """The series among some lines, each from oldest to newest, longest first."""
    if len(lines) > _MANY and not any(map(period, lines[:: len(lines) // 3])):
        return []  # spares reading every label of a long table that is no time series
    series: dict[frozenset[str], list[tuple[tuple[int, float], int]]] = {}
    for line in lines:
        if found := period(line):
            series.setdefault(found.rest, []).append((found.time, line))
    if all(len(one) < 2 for one in series.values()):  # "2023 actual", "2024 budget"
        series = {frozenset(): [entry for one in series.values() for entry in one]}
    ordered = [[line for _, line in sorted(one)] for one in series.values() if len(dict(one)) == len(one) > 1]
    return sorted(ordered, key=len, reverse=True)
