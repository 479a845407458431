"""Lines gathered into items. An item is made only when asked for: a long table is mostly read as arrays."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from tabverify.program.scope import ITEM, Limit, Scope
from tabverify.table import Table
from tabverify.table.index import ROWS, Axis, Index, sorted_by_code


class Group(NamedTuple):
    """Items, and the scope that each of them narrows."""

    scope: Scope
    axis: Axis
    size: int
    item: Callable[[int], Limit]
    lines: np.ndarray  # of all the items
    owners: np.ndarray  # for each of those lines, its item

    def within(self, at: int) -> Scope:
        return self.scope.plus(self.item(at))


def line_name(table: Table, axis: Axis, line: int, row: int = 0) -> str:
    """row: for a column, the row whose header is meant."""
    path = table.row_label(line) if axis == ROWS else table.header_path(line, row)
    if axis == ROWS and not path and line in table.total_rows:
        return "Total"
    return " ".join(path) or f"{('row', 'column')[axis]} {line}"


def singly(table: Table, scope: Scope, axis: Axis, lines: np.ndarray) -> Group:
    """Each line as an item."""

    def item(at: int) -> Limit:
        return Limit(axis, (ITEM,), lines[at : at + 1], line_name(table, axis, int(lines[at])), True)

    return Group(scope, axis, len(lines), item, lines, np.arange(len(lines)))


def by_code(
    index: Index, scope: Scope, axis: Axis, sources: tuple[int, ...], codes: np.ndarray, names: Sequence[str]
) -> Group:
    """The scope's lines, split by the code of each. A negative code belongs to no item.

    An item has its lines outside the scope too, since a selector within it may move to them.
    """
    every, own = index.without_totals(axis, index.all[axis]), scope.lines(axis)
    lines = every if own is None else index.without_totals(axis, own)
    found = codes[lines]
    if len(found) and found.min() < 0:
        lines, found = lines[found >= 0], found[found >= 0]
    is_present = np.bincount(found).astype(bool)
    present, owners = np.flatnonzero(is_present), (is_present.cumsum() - 1)[found]
    if index.totals[axis] and own is not None:
        every = np.union1d(every, lines)
    split = cache(lambda: sorted_by_code(every, codes[every] + 1, len(names) + 1))

    def item(at: int) -> Limit:
        (ordered, ends), code = split(), present[at]
        return Limit(axis, sources, ordered[ends[code + 1] : ends[code + 2]], names[code], True)

    return Group(scope, axis, len(present), item, lines, owners)


def of_limits(scope: Scope, axis: Axis, items: Sequence[Limit]) -> Group:
    """Those of some items that have lines in the scope."""
    inside = [scope.plus(item) for item in items]
    kept = [at for at, own in enumerate(inside) if not own.is_empty()]
    parts = [own for at in kept if (own := inside[at].lines(axis)) is not None]
    owners = np.repeat(np.arange(len(kept)), list(map(len, parts)))
    return Group(
        scope, axis, len(kept), lambda at: items[kept[at]], np.concatenate([owners[:0], *parts]), owners
    )
