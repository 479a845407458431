"""Reading the cells of a scope."""

import numpy as np

from tabverify.program import nodes as n
from tabverify.program.arithmetic import negated
from tabverify.program.groups import line_name
from tabverify.program.run import Run
from tabverify.program.scope import Scope
from tabverify.program.trace import Null, Place, Trace, Undecided
from tabverify.table import Table
from tabverify.table.index import COLS, ROWS, SECTION, cell_value
from tabverify.values import Value, scan_values

DASH = "a dash may mean zero or no figure"
LIMIT = "the table gives only a limit for a figure"
_MAX_CHOICES = 2000
_FAR = 1e6  # how many times its limit a figure such as ">100" may be
_CELL = n.Cell()


def place_name(table: Table, row: int, col: int) -> str:
    return f"{line_name(table, ROWS, row)}, {line_name(table, COLS, col, row)}"


def cells(run: Run, scope: Scope) -> list[Trace]:
    """The scope's cell; or several, where it leaves a choice. A total stands for its parts."""
    if "inlabel" in scope.forms:
        return [_in_label(run.table, scope)]
    table, rows, cols = run.table, run.lines(scope, ROWS), run.measures(scope)
    if not len(rows) or not cols:
        names = " and ".join(limit.name for limit in scope.limits if limit.name)
        raise Undecided(f"the table has no figure for {names}" if names else "the table has no figures")
    if len(rows) > 1 and (totals := sorted(row for row in table.total_rows if row in rows)):
        rows = np.array(_outermost(table, totals))
    if len(cols) > 1:
        cols = [col for col in cols if col in table.total_cols] or cols
    if len(rows) * len(cols) > _MAX_CHOICES:
        raise Undecided("the sentence does not say which of many rows it means")
    found, obstacles = [], []
    for place in ((row, col) for row in rows.tolist() for col in cols):
        try:
            found.append(cell(run, scope, place))
        except Undecided as error:
            obstacles.append(error)
    if not found:
        raise obstacles[0]
    return found


def _outermost(table: Table, totals: list[int]) -> list[int]:
    """The totals that no later one takes in."""
    found, start = [], table.n_rows
    for row in reversed(totals):
        if row < start:
            found.append(row)
            start = table.first_summed(row)
            if start == row and not table.section(row):  # known by its name alone
                break
    return found[::-1]


def cell(run: Run, scope: Scope, place: Place) -> Trace:
    value = cell_value(run.table, *place)
    if value is None:
        raise missing(run.table, place)
    value = run.reading(value)
    if forms := scope.forms:
        part = 1 if "aside" in forms else 2 if "aside2" in forms else 0
        if part > len(value.extras):
            raise Undecided(f"{place_name(run.table, *place)} has no further figure")
        value = value.extras[part - 1] if part else value
        value = negated(value) if "size" in forms and value.number < 0 else value
        value = negated(value) if "flip" in forms else value
    slack = value.step * value.scale / 2 if value.step < 1 or value.scale > 1 else 0.0
    return reading_of(_CELL, scope, [place])._replace(value=value, slack=slack)


def reading_of(node: n.Node, scope: Scope, places: list[Place]) -> Trace:
    """The trace of a node that read some cells of a scope."""
    in_section = any(limit.axis == ROWS and SECTION in limit.sources for limit in scope.limits)
    return Trace(node, cells=places, picked_by=scope.picked_by(), in_section=in_section, scope=scope)


def missing(table: Table, place: Place) -> Undecided:
    is_null = table.is_records and table.grid[place[0]][place[1]].lower() in ("", "null")
    return (Null if is_null else Undecided)(f"the table has no figure for {place_name(table, *place)}")


def _in_label(table: Table, scope: Scope) -> Trace:
    for axis in (COLS, ROWS):
        if (lines := scope.lines(axis)) is not None and len(lines):
            for row, col in (table.header_cells if axis == COLS else table.label_cells)(int(lines[0])):
                if found := scan_values(table.grid[row][col]):
                    return Trace(_CELL, found[-1][2], cells=((row, col),), scope=scope)
    raise Undecided("the label has no figure")


def only_cell(run: Run, node: n.Expr | n.Test, scope: Scope) -> Trace | None:
    """The one cell that an expression names, whatever it holds."""
    if isinstance(node, n.At):
        return only_cell(run, node.body, run.narrowed(scope, node.selectors))
    rows, cols = run.lines(scope, ROWS), run.lines(scope, COLS)
    if isinstance(node, n.Cell) and len(rows) == len(cols) == 1:
        return reading_of(node, scope, [(int(rows[0]), int(cols[0]))])
    return None


def is_left_out(run: Run, trace: Trace) -> bool:
    """Whether a cell is a dash, and this run takes a dash for no figure."""
    return trace.figure.kind == "nil" and run.either(DASH)


def within_limit(run: Run, value: Value) -> Value:
    """For putting in order, "<5" is read as just under 5, and as far under it."""
    if not value.bound:
        return value
    way, size = (-1 if value.bound[0] == "<" else 1), abs(value.number) or 1.0
    if not run.either(LIMIT):
        return value._replace(number=value.number + way * size / _FAR * (len(value.bound) == 1))
    return value._replace(number=0.0 if way < 0 < value.number else value.number + way * size * _FAR)
