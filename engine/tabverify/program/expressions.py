"""The values of expressions."""

import numpy as np

from tabverify.program import arithmetic, summaries
from tabverify.program import nodes as n
from tabverify.program.arrays import is_many
from tabverify.program.cells import cells
from tabverify.program.items import items
from tabverify.program.measure import leaders, measured, most_shown, of_item, shown
from tabverify.program.outcomes import FAILS, HOLDS, NULL, VACUOUS, settled, witnesses
from tabverify.program.pairing import paired
from tabverify.program.periods import years_between
from tabverify.program.rankings import ranks
from tabverify.program.run import Run
from tabverify.program.scope import Scope
from tabverify.program.trace import NoPart, Trace, Undecided
from tabverify.table import name_words
from tabverify.table.index import ROWS
from tabverify.table.sorts import sort_of
from tabverify.values.units import MONEY

_NULLS = "a share may be of all rows, or of those that have a figure"


def values(run: Run, node: n.Expr | n.Test, scope: Scope) -> list[Trace]:
    match node:
        case n.Cell():
            return cells(run, scope)
        case n.At(selectors, body):
            return values(run, body, run.narrowed(scope, selectors))
        case n.Stated(value):
            return [Trace(node, value)]  # which of its readings is meant may depend on what it meets
        case n.Binary(_, left, right):
            pairs = paired(run, values(run, left, scope), values(run, right, scope))
            return [_binary(run, node, *pair)._replace(scope=scope) for pair in pairs]
        case n.Negative(of):
            return [
                Trace(node, arithmetic.negated(part.figure), parts=(part,), slack=part.slack, scope=scope)
                for part in values(run, of, scope)
            ]
        case n.Overall(of):
            return values(run, of, scope.outside_item())
        case n.Aggregate():
            return [_aggregate(run, node, scope)]
        case n.Count():
            return [_count(run, node, scope)]
        case n.Rank():
            return ranks(run, node, scope)
        case n.Width():
            return [Trace(node, arithmetic.computed(len(run.table.columns)))]
    raise Undecided("a test has no value")


def _binary(run: Run, node: n.Binary, left: Trace, right: Trace) -> Trace:
    first, second = run.reading(left.figure), run.reading(right.figure)
    if node.op == "cagr":
        ends = [side.deciding_cells() for side in (left, right)]
        if not all(ends):
            raise Undecided("the yearly growth needs two dated figures")
        years = years_between(run, ends[0][0], ends[1][0])
        return Trace(node, arithmetic.growth_rate(first, second, years), parts=(left, right))
    is_whole = isinstance(left.node, n.Stated) and first.amount == 1 and not first.unit
    if node.op == "diff" and is_whole and (rest := arithmetic.complement(second)):
        whole = Trace(n.Stated(arithmetic.computed(100, "%"), "100%"), arithmetic.computed(100, "%"))
        return Trace(node, rest, parts=(whole, right), slack=right.slack)
    if node.op in ("diff", "gap", "add", "pct"):
        for money, other in ((first, right), (second, left)):
            if money.unit in MONEY and _is_a_count(run, other):
                raise Undecided("an amount of money and a count cannot be compared")
    value = arithmetic.binary(node.op, first, second)
    slack = left.slack + right.slack
    if node.op in ("div", "pct", "mul"):
        relative = sum(side.slack / abs(side.figure.amount) for side in (left, right) if side.figure.amount)
        slack = relative * abs(value.amount + 100 * (node.op == "pct"))
    return Trace(node, value, parts=(left, right), slack=slack)


def _is_a_count(run: Run, trace: Trace) -> bool:
    """Whether a figure counts rows, or stands under a name such as "Employees"."""
    if trace.figure.unit or trace.figure.scale != 1 or not isinstance(trace.node, n.Cell):
        return isinstance(trace.node, n.Count)
    row, col = trace.cells[0]
    names = (*run.table.row_label(row)[-1:], *run.table.header_path(col, row)[-1:])
    return row not in run.table.summed_rows and any(sort_of(name_words(x).lower()) == "count" for x in names)


def _aggregate(run: Run, node: n.Aggregate, scope: Scope) -> Trace:
    body: n.Expr | n.Test = node.of
    if node.items is None:
        while isinstance(body, n.At):
            scope, body = run.narrowed(scope, body.selectors), body.body
        if isinstance(body, n.Cell):
            return summaries.of_cells(run, node, scope)
    group = items(run, scope, node.items or n.Lines(ROWS))
    if not group.size and node.op == "sum":
        return Trace(node, arithmetic.computed(0.0), name=scope.name(), scope=scope)
    if is_many(group) and not (found := measured(run, body, group)).traces:
        if found.obstacle:
            raise Undecided(found.obstacle)
        known = np.flatnonzero(np.isfinite(found.amounts))
        whole = Trace(node, name=scope.name(), counted=len(known), scope=scope)
        if node.op in ("max", "min"):
            parts = shown(run, body, group, found, leaders(found.scores(node.op == "max"), 1))
            return whole._replace(value=parts[0].value, parts=parts)
        amount = float(arithmetic.AGGREGATES[node.op](found.amounts[known]))
        parts = shown(run, body, group, found, known[: most_shown(group)].tolist())
        return whole._replace(value=arithmetic.summary(node.op, amount, found.like), parts=parts)
    parts = []
    for at in range(group.size):
        try:
            parts.append(of_item(run, body, group, at))
        except NoPart:
            continue
    return summaries.combined(run, node, parts, scope)


def _count(run: Run, node: n.Count, scope: Scope) -> Trace:
    if node.as_share and node.test == n.Exists():
        raise Undecided(VACUOUS)
    group = items(run, scope, node.items)
    found = settled(run, node.test, group) if node.test else np.full(group.size, HOLDS)
    passed = int((found == HOLDS).sum())
    counted = passed + int((found == FAILS).sum())
    if node.as_share and (nulls := int((found == NULL).sum())) and run.either(_NULLS):
        counted += nulls
    if not counted and (node.as_share or group.size):
        raise Undecided("the table has no such figures")
    value = arithmetic.computed(100 * passed / counted, "%") if node.as_share else arithmetic.computed(passed)
    parts = witnesses(run, node.test, group, found == HOLDS)
    return Trace(node, value, parts=parts, name=scope.name(), counted=counted, passed=passed, scope=scope)
