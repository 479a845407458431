"""Expressions for many items at once. Each function gives None where only the single cells can tell.

An amount is NaN where the item takes no part, and infinite where the table does not settle it.
"""

from typing import NamedTuple

import numpy as np

from tabverify.program import arithmetic
from tabverify.program import nodes as n
from tabverify.program.groups import Group, singly
from tabverify.program.run import Run
from tabverify.program.scope import Scope
from tabverify.program.trace import Undecided
from tabverify.table import Table
from tabverify.table.index import COLS, ROWS
from tabverify.values import Value

MANY = 200  # rows; more than this are read as arrays


class Amounts(NamedTuple):
    amounts: np.ndarray  # by item
    like: Value  # has their unit and scale


def is_many(group: Group) -> bool:
    return group.axis == ROWS and len(group.lines) > MANY


def _plain_columns(_: Table) -> dict[int, Value | None]:
    return {}


def plain_value(table: Table, col: int) -> Value | None:
    """A value of a column whose cells are all blank or else plain figures of one kind, read one way."""
    known = table.cached(_plain_columns)
    if col not in known:
        known[col] = _plain_value(table, col)
    return known[col]


def _plain_value(table: Table, col: int) -> Value | None:
    like = None
    for row, value in table.examples(col):
        if value is None:
            if table.grid[row][col]:
                return None
            continue
        like = like or value
        is_day = value.date and value.date[0] and value.date[2]
        if not (is_day or value.kind == "number") or value.bound or value.other or value.shown:
            return None
        if (value.kind, value.unit, value.scale) != (like.kind, like.unit, like.scale):
            return None
        if value.extras and not is_day:
            return None
    return like


def column(run: Run, scope: Scope, rows: np.ndarray, col: int) -> Amounts | None:
    like = plain_value(run.table, col) if scope.forms <= {"size", "flip"} else None
    if like is None:
        return None
    amounts = run.table.numbers(col)[rows]
    amounts = np.abs(amounts) if "size" in scope.forms else amounts
    amounts = -amounts if "flip" in scope.forms else amounts
    return Amounts(amounts if run.table.is_records else np.where(np.isnan(amounts), np.inf, amounts), like)


def keeps_rows(selectors: tuple[n.Selector, ...]) -> bool:
    return all(isinstance(x, n.Form) or (isinstance(x, n.Named) and x.label.axis == COLS) for x in selectors)


def as_array(run: Run, node: n.Expr | n.Test, group: Group) -> Amounts | None:
    scope = group.scope
    match node:
        case n.Cell() if group.size == len(group.lines) and len(cols := run.measures(scope)) == 1:
            rows = np.empty_like(group.lines)
            rows[group.owners] = group.lines
            return column(run, scope, rows, cols[0])
        case n.At(selectors, body) if keeps_rows(selectors) and not run.index.panel_rows:
            return as_array(run, body, group._replace(scope=run.narrowed(scope, selectors)))
        case n.Overall(of):
            found = run.values(of, scope)
            if len(found) == 1 and found[0].figure.kind == "number" and not found[0].figure.bound:
                return Amounts(np.full(group.size, found[0].figure.amount), found[0].figure)
        case n.Negative(of) if inner := as_array(run, of, group):
            return Amounts(np.where(np.isinf(inner.amounts), np.inf, -inner.amounts), inner.like)
        case n.Binary(op, left, right) if op != "cagr":
            first, second = as_array(run, left, group), as_array(run, right, group)
            return _binary(op, first, second) if first and second else None
        case n.Aggregate(op, None | n.Lines(0), of):
            inner = as_array(run, of, singly(run.table, scope, ROWS, group.lines))
            return inner and summarised(op, inner, group)
        case n.Count(n.Lines(0), None, False):
            return Amounts(np.bincount(group.owners).astype(float), arithmetic.computed(1.0))
    return None


def _binary(op: str, left: Amounts, right: Amounts) -> Amounts | None:
    if left.like.kind != "number" or right.like.kind != "number":
        return None
    # One pair through the checked arithmetic gives the unit, and shows any factor between units.
    probes = [side.like._replace(number=number) for side, number in ((left, 3.0), (right, 2.0))]
    try:
        like = arithmetic.binary(op, *probes)
    except Undecided:
        return None
    operation, (a, b) = arithmetic.OPERATIONS[op], (left.amounts, right.amounts)
    factor = like.amount / (operation(probes[0].amount, probes[1].amount) or np.nan)
    if op not in ("mul", "div") and not np.isclose(factor, 1):
        return None
    with np.errstate(all="ignore"):
        amounts = operation(a, b) * (factor if op in ("mul", "div") else 1)
        has_none = (b == 0) | (op == "pct" and a * b < 0) if op in ("div", "pct") else False
    amounts = np.where(has_none, np.inf, amounts)
    return Amounts(np.where(np.isfinite(a), np.where(np.isfinite(b), amounts, b), a), like)


def summarised(op: n.Summary, of: Amounts, group: Group) -> Amounts:
    """An aggregate for each item, of amounts that are given for each of its lines."""
    amounts, owners, size = of.amounts, group.owners, group.size
    unsettled = owners[:0]
    if not (is_known := np.isfinite(amounts)).all():
        unsettled = owners[np.isinf(amounts)]
        amounts, owners = amounts[is_known], owners[is_known]
    counts = np.bincount(owners, minlength=size)
    if op in ("sum", "mean"):
        found = np.bincount(owners, amounts, size) / (np.maximum(counts, 1) if op == "mean" else 1)
    elif op == "median":
        ordered = np.append(amounts[np.lexsort((amounts, owners))], np.nan)
        starts = counts.cumsum() - counts
        found = (ordered[starts + (counts - 1) // 2] + ordered[starts + counts // 2]) / 2
    else:
        highest, lowest = np.full(size, -np.inf), np.full(size, np.inf)
        np.maximum.at(highest, owners, amounts)
        np.minimum.at(lowest, owners, amounts)
        found = highest if op == "max" else lowest if op == "min" else highest - lowest
    found[counts == 0] = np.nan
    found[unsettled] = np.inf
    return Amounts(found, arithmetic.summary(op, 1.0, of.like))
