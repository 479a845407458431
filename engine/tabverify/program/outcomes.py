"""A test's outcome for each item."""

from collections.abc import Sequence

import numpy as np

from tabverify.program import nodes as n
from tabverify.program import rounding, stated
from tabverify.program.arrays import Amounts, as_array, is_many, keeps_rows
from tabverify.program.compare import table_first
from tabverify.program.groups import Group
from tabverify.program.run import Run
from tabverify.program.trace import MAX_CELLS, NoPart, Null, Trace, Undecided
from tabverify.table.index import COLS, ROWS
from tabverify.values import Value, is_year
from tabverify.values.dates import date_value

# Of several parts, none of which decides, the greatest of the last three stands.
FAILS, HOLDS, IDLE, NULL, OPEN = range(5)
VACUOUS = "the claim is only that items have rows, as each has"


def outcome_of(error: Undecided) -> int:
    return NULL if isinstance(error, Null) else IDLE if isinstance(error, NoPart) else OPEN


def outcomes(run: Run, test: n.Test, group: Group) -> np.ndarray:
    if test == n.Not(n.Exists()):
        raise Undecided(VACUOUS)
    if is_many(group) and (found := _at_once(run, test, group)) is not None:
        return found
    found = np.empty(group.size, np.int8)
    for at in range(group.size):
        try:
            found[at] = HOLDS if run.test(test, group.within(at)).holds else FAILS
        except Undecided as error:
            found[at] = outcome_of(error)
    return found


def settled(run: Run, test: n.Test, group: Group) -> np.ndarray:
    """The same, where no item may be left open."""
    found = outcomes(run, test, group)
    if (found == OPEN).any():
        raise obstacle(run, test, group, found == OPEN)
    return found


def obstacle(run: Run, test: n.Test, group: Group, unsure: np.ndarray) -> Undecided:
    """Why the first of some items has no outcome."""
    return Undecided(witnesses(run, test, group, unsure, 1)[0].obstacle)


def witnesses(
    run: Run, test: n.Test | None, group: Group, chosen: np.ndarray, most: int = MAX_CELLS
) -> list[Trace]:
    """Some items as evidence: how a test ran on each, or else the cells that name it."""
    found = []
    for at in np.flatnonzero(chosen)[:most].tolist():
        item, scope = group.item(at), group.within(at)
        line = int(run.lines(scope, item.axis)[0])
        if test:
            try:
                trace = run.test(test, scope)
            except Undecided as error:
                trace = Trace(test, obstacle=str(error))
        elif item.axis == COLS:
            trace = Trace(n.Exists(), holds=True, cells=run.table.header_cells(line)[-1:])
        else:
            cells = [(line, col) for col in scope.picked_by()] or run.table.label_cells(line)
            trace = Trace(n.Exists(), holds=True, cells=cells)
        found.append(trace._replace(name=item.name))
    return found


def _at_once(run: Run, test: n.Test | n.Expr, group: Group) -> np.ndarray | None:
    """The outcomes from arrays; None where only the single cells can tell."""
    match test:
        case n.At(selectors, n.Exists()) if group.size == len(group.lines) and _are_fixed(selectors):
            rows = run.lines(run.narrowed(group.scope, selectors), ROWS)
            holding = np.empty(group.size, np.int8)
            holding[group.owners] = np.isin(group.lines, rows, kind="table")
            return holding
        case n.At(selectors, body) if keeps_rows(selectors) and not run.index.panel_rows:
            return _at_once(run, body, group._replace(scope=run.narrowed(group.scope, selectors)))
        case n.Not(inner) if (found := _at_once(run, inner, group)) is not None:
            return np.where(found > HOLDS, found, HOLDS - found)
        case n.And(tests) | n.Or(tests):
            parts = [part for one in tests if (part := _at_once(run, one, group)) is not None]
            return (
                _joined(parts, HOLDS if isinstance(test, n.Or) else FAILS)
                if len(parts) == len(tests)
                else None
            )
        case n.Compare():
            try:
                return _compared(run, table_first(test), group)
            except Undecided:
                return np.full(group.size, OPEN)
        case n.Is() | n.Yes() if group.size == len(group.lines):
            return _by_text(run, test, group)
    return None


def _are_fixed(selectors: Sequence[n.Selector]) -> bool:
    """Whether selectors leave the same lines whatever the present item is."""
    return all(isinstance(one, n.Named | n.During) for one in selectors)


def _joined(parts: Sequence[np.ndarray], deciding: int) -> np.ndarray:
    stacked = np.array(parts)
    return np.where((stacked == deciding).any(axis=0), deciding, stacked.max(axis=0))


def _compared(run: Run, node: n.Compare, group: Group) -> np.ndarray | None:
    ours = as_array(run, node.left, group)
    if ours is None:
        return None
    if isinstance(node.right, n.Stated):
        sides = [ours.amounts]
        holds = _beside_stated(run, node, node.right, ours, group)
    else:
        theirs = as_array(run, node.right, group)
        if theirs is None or ours.like.kind != theirs.like.kind or ours.like.kind == "date":
            return None
        if ours.like.unit != theirs.like.unit:
            return None
        sides = [ours.amounts, theirs.amounts]
        with np.errstate(invalid="ignore"):
            holds = rounding.relate_cells(node.relation, *sides)
    if holds is None:
        return None
    found = holds.astype(np.int8)
    for side in reversed(sides):
        found[np.isnan(side)], found[np.isinf(side)] = NULL, OPEN
    return found


def _beside_stated(
    run: Run, node: n.Compare, right: n.Stated, ours: Amounts, group: Group
) -> np.ndarray | None:
    known = np.flatnonzero(np.isfinite(ours.amounts) & (ours.amounts != 0))
    if not len(known) or right.value.kind == "time":
        return None
    example = run.values(node.left, group.within(int(known[0])))[0]
    relation = rounding.claimed(node.relation, right.value)
    if "date" in (ours.like.kind, right.value.kind):
        said = run.reading(right.value)
        year = date_value(int(said.number), None, None) if is_year(said) else None
        return _beside_date(relation, year or said, ours)
    if not isinstance(example.node, n.Cell):  # as with cells, the usual size settles the terms
        usual = float(np.median(np.abs(ours.amounts[known]))) / example.figure.scale
        example = example._replace(
            value=example.figure._replace(number=usual), scope=group.within(int(known[0]))
        )
    terms = stated.terms(run, node.relation, example, right)
    said, factor = terms.stated.value, terms.factor * terms.ours.scale / example.figure.scale
    margin = 0.0 if terms.is_exact else rounding.tolerance(said, relation == "near")
    with np.errstate(invalid="ignore"):
        return rounding.relate(relation, ours.amounts * factor, said.amount, margin)


def _beside_date(relation: n.Relation, said: Value, ours: Amounts) -> np.ndarray | None:
    if ours.like.kind != "date" or not (said.date and said.date[0] and said.step >= 1):
        return None
    order = (ours.amounts >= said.number + said.step).astype(int) - (ours.amounts < said.number)
    return rounding.order_holds(relation, order)


def _by_text(run: Run, test: n.Is | n.Yes, group: Group) -> np.ndarray | None:
    """A test that looks at one column's text, run on one row for each distinct text."""
    scope = group.scope
    if isinstance(test, n.Yes):
        if isinstance(test.of, n.At) and keeps_rows(test.of.selectors) and test.of.body == n.Cell():
            scope = run.narrowed(scope, test.of.selectors)
        elif test.of != n.Cell():
            return None
        cols = run.lines(scope, COLS).tolist()
    elif isinstance(test.text, n.Named) and test.text.label.axis == ROWS and test.text.label.source >= 0:
        named = [] if scope.lines(COLS) is None else run.lines(scope, COLS).tolist()
        cols = list({test.text.label.source, *(col for col in named if not run.index.is_numeric(col))})
    else:
        return None
    if len(cols) != 1:
        return None
    _, firsts, kinds = np.unique(
        run.table.codes(cols[0])[0][group.lines], return_index=True, return_inverse=True
    )
    examples = group.owners[firsts].tolist()
    few = Group(group.scope, ROWS, len(examples), lambda at: group.item(examples[at]), firsts[:0], firsts[:0])
    found = np.empty(group.size, np.int8)
    found[group.owners] = outcomes(run, test, few)[kinds]
    return found
