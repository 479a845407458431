"""An expression's amount for each item, as rankings, trends and aggregates need it."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from tabverify.program import arithmetic
from tabverify.program import nodes as n
from tabverify.program.arrays import Amounts, as_array, is_many, keeps_rows, summarised
from tabverify.program.cells import is_left_out, within_limit
from tabverify.program.groups import Group, singly
from tabverify.program.outcomes import HOLDS, OPEN, outcomes
from tabverify.program.run import Run
from tabverify.program.summaries import combined, of_cells
from tabverify.program.trace import MAX_CELLS, NoPart, Trace, Undecided
from tabverify.table.index import ROWS
from tabverify.table.timeline import timelines
from tabverify.values import Value

_SEVERAL = "a name stands on several rows, which may be meant singly or together"
_SHOWN_OF_MANY = 7  # items of a long table that a trace lists; each stands for many cells


class Measured(NamedTuple):
    amounts: np.ndarray  # by item; NaN where the table has none, or the item takes no part
    like: Value  # has their unit and scale
    obstacle: str  # why some item that takes part has no amount
    traces: dict[int, Trace]  # of the items that have been run singly

    def scores(self, highest: bool) -> np.ndarray:
        """The amounts, with the best greatest and with no noise to break a tie."""
        return arithmetic.denoised(self.amounts if highest else -self.amounts)


def of_item(run: Run, node: n.Expr | n.Test, group: Group, at: int, highest: bool | None = None) -> Trace:
    """One value for one item. In a ranking, an item with several rows has its best, or their sum."""
    scope, name = group.within(at), group.item(at).name
    if (
        highest is not None
        and is_many(group)
        and _is_a_cell(node)
        and len(rows := run.lines(scope, ROWS)) > 1
    ):
        inner = run.narrowed(scope, node.selectors) if isinstance(node, n.At) else scope
        if cells := as_array(run, node, singly(run.table, group.scope, ROWS, rows[:1])):
            op = _together(run, cells.like, highest)
            return of_cells(run, n.Aggregate(op, None, n.Cell()), inner)._replace(name=name)
    found = run.values(node, scope)
    if len(found) > 1:
        across = {cell[1 - group.axis] for part in found for cell in part.deciding_cells()[:1]}
        is_dated = any(line.axis != ROWS for line in run.table.cached(timelines))
        if highest is None or (len(across) > 1 and group.axis == ROWS and not is_dated):
            raise Undecided(f"the sentence does not say which figure of {name} it means")
        whole = n.Aggregate(_together(run, found[0].figure, highest), None, n.Cell())
        return combined(run, whole, found, scope)._replace(name=name)
    return found[0]._replace(name=name)


def _is_a_cell(node: n.Expr | n.Test) -> bool:
    return node == n.Cell() or (
        isinstance(node, n.At) and keeps_rows(node.selectors) and node.body == n.Cell()
    )


def _together(run: Run, like: Value, highest: bool) -> n.Summary:
    """How an item's several figures make one."""
    if like.kind in ("date", "time") or not run.either(_SEVERAL):
        return "max" if highest else "min"
    return "mean" if like.unit == "%" else "sum"


def measured(run: Run, node: n.Expr | n.Test, group: Group, highest: bool | None = None) -> Measured:
    if is_many(group) and (found := _at_once(run, node, group, highest)):
        amounts, obstacle = found.amounts, ""
        if (is_unsettled := np.isinf(amounts)).any():
            amounts = np.where(is_unsettled, np.nan, amounts)
            obstacle = f"the table has no figure for {group.item(int(is_unsettled.argmax())).name}"
        if np.isnan(amounts).all():
            raise Undecided(obstacle or "the table has no such figures")
        return Measured(amounts, found.like, obstacle, {})
    traces: dict[int, Trace] = {}
    obstacle = idle = ""
    for at in range(group.size):
        try:
            part = of_item(run, node, group, at, highest)
        except NoPart as error:
            idle = idle or str(error)
        except Undecided as error:
            obstacle = obstacle or str(error)
        else:
            traces |= {} if is_left_out(run, part) else {at: part}
    if not traces:
        raise Undecided(obstacle or idle or "the table has no such items")
    values = [within_limit(run, part.figure) for part in traces.values()]
    amounts = np.full(group.size, np.nan)
    amounts[list(traces)] = arithmetic.amounts_of(values)
    return Measured(amounts, arithmetic.typical(values), obstacle, traces)


def _at_once(run: Run, node: n.Expr | n.Test, group: Group, highest: bool | None) -> Amounts | None:
    if highest is not None and group.size < len(group.lines) and _is_a_cell(node):
        cells = as_array(run, node, singly(run.table, group.scope, ROWS, group.lines))
        return cells and summarised(_together(run, cells.like, highest), cells, group)
    if isinstance(node, n.Count) and node.items == n.Lines(ROWS) and node.test and not node.as_share:
        found = outcomes(run, node.test, singly(run.table, group.scope, ROWS, group.lines))
        ones = np.select([found <= HOLDS, found == OPEN], [found == HOLDS, np.inf], np.nan)
        return summarised("sum", Amounts(ones, arithmetic.computed(1.0)), group)
    return as_array(run, node, group)


def shown(
    run: Run,
    node: n.Expr | n.Test,
    group: Group,
    found: Measured,
    places: Iterable[int],
    highest: bool | None = None,
) -> list[Trace]:
    """The traces of some items."""
    return [found.traces.get(at) or of_item(run, node, group, at, highest) for at in dict.fromkeys(places)]


def most_shown(group: Group) -> int:
    return _SHOWN_OF_MANY if is_many(group) else MAX_CELLS


def leaders(scores: np.ndarray, most: int) -> list[int]:
    """The places of the highest scores, from the top. Of equal ones, the earlier comes first."""
    places = np.flatnonzero(np.isfinite(scores))
    if len(places) > most:
        places = places[scores[places] >= np.partition(scores[places], -most)[-most]]
    return places[(-scores[places]).argsort(kind="stable")[:most]].tolist()
