"""A table seen as items with attributes: rows with columns, or columns with rows.

Every operation is written once, over a view, and so works whichever way the table runs.
"""

import re
from collections.abc import Sequence
from functools import cached_property
from weakref import proxy

from tabverify.reasoner.lexicon import NO, YES
from tabverify.reasoner.links.index import COLS, ROWS
from tabverify.reasoner.periods import Period, period_of
from tabverify.reasoner.terms import is_year, terms
from tabverify.table import Table
from tabverify.values import Value, scan_values

Cell = tuple[int, int]
Lines = Sequence[int]
_P_VALUE = re.compile(r"p\W*|[pP]\W*[vV]al\w*\W*|[sS]ig\.?")  # a bare capital P may be games played
_SAMPLE = 12  # cells read to tell what a line holds


class Axis:
    """The rows or the columns of a table."""

    def __init__(self, table: Table, axis: int) -> None:
        self._table: Table = proxy(table)  # the table owns its axes; a cycle would keep it until a collection
        self.axis = axis
        self.totals = table.total_rows if axis == ROWS else table.total_cols
        self.lines: Sequence[int] = table.body_rows if axis == ROWS else table.columns
        self._periods: dict[int, Period | None] = {}
        self._samples: dict[int, list[Value]] = {}

    @cached_property
    def data(self) -> Sequence[int]:
        """The lines that hold data: every body row, and every column but those that name the rows."""
        labels = self._table.label_cols if self.axis == COLS else ()
        return [line for line in self.lines if line not in labels] or self.lines if labels else self.lines

    @cached_property
    def plain(self) -> Sequence[int]:
        return self.without_totals(self.data)

    @cached_property
    def _asides(self) -> frozenset[int]:
        """Lines that sum up or test the others: totals, and a column of p values."""
        paths = ((line, self.path(line)) for line in self.lines if self.axis == COLS)
        return self.totals | {line for line, path in paths if path and _P_VALUE.fullmatch(path[-1])}

    def without_totals(self, lines: Sequence[int]) -> Sequence[int]:
        return [line for line in lines if line not in self._asides] or lines if self._asides else lines

    def path(self, line: int) -> tuple[str, ...]:
        return self._table.row_label(line) if self.axis == ROWS else self._table.header_path(line)

    def name(self, line: int) -> str:
        return " / ".join(self.path(line)) or f"{('row', 'column')[self.axis]} {line}"

    def words(self, line: int) -> frozenset[str]:
        return frozenset(terms(" ".join(self.path(line))))

    def period(self, line: int) -> Period | None:
        if line not in self._periods:
            section = (self._table.section(line),) if self.axis == ROWS else ()
            self._periods[line] = period_of((*section, *self.path(line)))
        return self._periods[line]

    def key(self, line: int) -> Value | None:
        """The figure in a line's own name: the 50 of "50 mg"."""
        return next((found[0][2] for text in self.path(line)[::-1] if (found := scan_values(text))), None)

    def _across(self, line: int) -> list[Cell]:
        """Some of a line's filled cells, evenly spaced."""
        table = self._table
        others = table.body_rows if self.axis == COLS else axes(table)[COLS].data
        spaced = others[:: len(others) // _SAMPLE + 1]
        cells = [(other, line) if self.axis == COLS else (line, other) for other in spaced]
        return [(row, col) for row, col in cells if table.grid[row][col]]

    def is_yes_or_no(self, line: int) -> bool:
        texts = [self._table.grid[row][col] for row, col in self._across(line)]
        return bool(texts) and all(len(text) < 14 and yes_or_no(text) is not None for text in texts)

    def sample(self, line: int) -> list[Value]:
        """Values from across a line, if at least half of its filled cells have one."""
        if line not in self._samples:
            values = [cell_value(self._table, row, col) for row, col in self._across(line)]
            found = [value for value in values if value is not None]
            self._samples[line] = found if 2 * len(found) >= len(values) else []
        return self._samples[line]


def _build_axes(table: Table) -> tuple[Axis, Axis]:
    return Axis(table, ROWS), Axis(table, COLS)


def axes(table: Table) -> tuple[Axis, Axis]:
    return table.cached(_build_axes)


def cell_value(table: Table, row: int, col: int) -> Value | None:
    """A cell's value or, in a data cell such as "W 24-17" or "Bryant (32)", the figure inside its text."""
    value = table.value(row, col)
    if value is None and col not in table.label_cols:
        text = table.grid[row][col]
        if text.lower() == "free":
            return Value("number", 0.0)
        if len(text) < 40 and any(map(str.isdigit, text)) and (found := scan_values(text)):
            return found[0][2]
    return value


def is_dated(value: Value) -> bool:
    return value.kind == "date" or (not value.unit and value.step == 1 and is_year(f"{value.amount:.0f}"))


def yes_or_no(text: str) -> bool | None:
    first = (terms(text) or (text[:1],))[0]
    return True if first in YES else False if first in NO else None


class View:
    """Items along one axis, and their attributes along the other."""

    def __init__(self, table: Table, axis: int) -> None:
        self.table, self.axis = table, axis
        both = axes(table)
        self.items, self.attrs = both[axis], both[1 - axis]

    def cell(self, item: int, attr: int) -> Cell:
        return (item, attr) if self.axis == ROWS else (attr, item)
