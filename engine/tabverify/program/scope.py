"""The rows and columns that a part of a program runs on."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from tabverify.table.index import COLS, ROWS, Axis

ITEM, PASSING = -10, -11  # sources that are no label's: a single line, and a filter


class Limit(NamedTuple):
    """Some lines of one axis."""

    axis: Axis
    sources: tuple[int, ...]  # what set it. An inner limit replaces an outer one with the same source
    lines: np.ndarray
    name: str = ""
    is_item: bool = False  # set by ranging over items
    is_list: bool = False  # a claim about these lines is about each, and not about some one of them
    is_loose: bool = False  # it gives way to a column that has no header of its level
    panel: np.ndarray | None = None  # the rows under its header, where tables are stacked


def intersect(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Of two sorted arrays, in time that follows the shorter."""
    short, long = sorted((first, second), key=len)
    if not len(short):
        return short
    return short[long.take(long.searchsorted(short), mode="clip") == short]


class Scope(NamedTuple):
    limits: tuple[Limit, ...] = ()
    forms: frozenset[str] = frozenset()

    def lines(self, axis: Axis) -> np.ndarray | None:
        """The lines left on an axis; None if nothing has narrowed it."""
        found = None
        for limit in self.limits:
            own = limit.lines if limit.axis == axis else limit.panel if axis == ROWS else None
            if own is not None:
                found = own if found is None else intersect(found, own)
        return found

    def is_empty(self) -> bool:
        return any(lines is not None and not len(lines) for lines in map(self.lines, (ROWS, COLS)))

    def item(self) -> Limit | None:
        """The innermost item that is being looked at."""
        return next((limit for limit in reversed(self.limits) if limit.is_item), None)

    def names(self, axis: Axis) -> list[str]:
        return list(dict.fromkeys(limit.name for limit in self.limits if limit.axis == axis and limit.name))

    def name(self) -> str:
        """What the scope is limited to, columns first."""
        return ", ".join([*self.names(COLS), *self.names(ROWS)])

    def picked_by(self) -> list[int]:
        """The columns whose cells chose the rows."""
        return [col for limit in self.limits if limit.axis == ROWS for col in limit.sources if col >= 0]

    def without(self, axis: Axis, sources: Iterable[int]) -> "Scope":
        gone = set(sources)
        kept = [limit for limit in self.limits if limit.axis != axis or gone.isdisjoint(limit.sources)]
        return Scope(tuple(kept), self.forms)

    def plus(self, limit: Limit) -> "Scope":
        return Scope((*self.limits, limit), self.forms)

    def outside_item(self) -> "Scope":
        item = self.item()
        return Scope(tuple([limit for limit in self.limits if limit is not item]), self.forms)
