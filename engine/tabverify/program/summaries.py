"""Aggregates of figures that have been read."""

from collections.abc import Sequence

import numpy as np

from tabverify.program import arithmetic
from tabverify.program import nodes as n
from tabverify.program.arrays import MANY, column
from tabverify.program.cells import LIMIT, cell, is_left_out, missing, reading_of, within_limit
from tabverify.program.run import Run
from tabverify.program.scope import Scope
from tabverify.program.trace import MAX_CELLS, Null, Trace, Undecided
from tabverify.table.index import COLS, ROWS


def of_cells(run: Run, node: n.Aggregate, scope: Scope) -> Trace:
    """An aggregate of the scope's own cells, totals left out."""
    rows = run.index.without_totals(ROWS, run.lines(scope, ROWS))
    cols = run.index.without_totals(COLS, np.array(run.measures(scope), np.intp)).tolist()
    if not len(rows) and node.op == "sum" and cols:
        return Trace(node, arithmetic.computed(0.0), name=scope.name(), scope=scope)
    if len(rows) > MANY and (found := _of_columns(run, node, scope, rows, cols)):
        return found
    parts, null = [], None
    for place in ((row, col) for row in rows.tolist() for col in cols):
        try:
            parts.append(cell(run, scope, place))
        except Null as error:
            null = error
    if null and not parts:
        raise null
    return combined(run, node, parts, scope)


def _of_columns(run: Run, node: n.Aggregate, scope: Scope, rows: np.ndarray, cols: list[int]) -> Trace | None:
    found = [one for col in cols if (one := column(run, scope, rows, col))]
    if len(found) < len(cols) or len({(one.like.kind, one.like.unit) for one in found}) != 1:
        return None
    amounts = found[0].amounts if len(found) == 1 else np.column_stack([one.amounts for one in found]).ravel()

    def place(at: int) -> tuple[int, int]:
        return int(rows[at // len(cols)]), cols[at % len(cols)]

    known = np.flatnonzero(np.isfinite(amounts))
    if len(known) < len(amounts):
        if not len(known) or np.isinf(amounts).any():
            raise missing(run.table, place(int(np.isfinite(amounts).argmin())))
        amounts = amounts[known]
    if node.op in ("max", "min"):
        part = cell(run, scope, place(known[amounts.argmax() if node.op == "max" else amounts.argmin()]))
        return Trace(node, part.value, parts=[part], name=scope.name(), counted=len(known), scope=scope)
    value = arithmetic.summary(node.op, float(arithmetic.AGGREGATES[node.op](amounts)), found[0].like)
    read = reading_of(node, scope, [place(at) for at in known[:MAX_CELLS].tolist()])
    return read._replace(value=value, name=scope.name(), counted=len(known))


def combined(run: Run, node: n.Aggregate, parts: Sequence[Trace], scope: Scope) -> Trace:
    if node.op != "sum":
        parts = [part for part in parts if not is_left_out(run, part)]
    if not parts:
        raise Undecided("the table has no such figures")
    values = [part.figure for part in parts]
    whole = Trace(node, name=scope.name(), counted=len(parts), scope=scope)
    if node.op in ("max", "min"):
        amounts = arithmetic.amounts_of([within_limit(run, value) for value in values])
        part = parts[int(amounts.argmax() if node.op == "max" else amounts.argmin())]
        rest = [other for other in parts[:MAX_CELLS] if other is not part]
        return whole._replace(value=part.value, parts=[part, *rest], slack=part.slack)
    if any(value.bound for value in values):
        raise Undecided(LIMIT)
    amount = float(arithmetic.AGGREGATES[node.op](arithmetic.amounts_of(values)))
    slack = sum(part.slack for part in parts) / (1 if node.op == "sum" else len(parts))
    value = arithmetic.summary(node.op, amount, arithmetic.typical(values))
    return whole._replace(value=value, parts=parts[:MAX_CELLS], slack=slack)
