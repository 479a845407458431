"""A long column of plain figures as an array, so that a further statement on a large table is quick."""

from collections.abc import Sequence
from typing import NamedTuple, overload

import numpy as np
from numpy.typing import NDArray

from tabverify.reasoner.links.index import ROWS
from tabverify.reasoner.scene import Scene
from tabverify.reasoner.view import Cell, Lines, View
from tabverify.table import Table
from tabverify.values import Value

LONG = 200  # fewer items than this are as quick one by one


class Numbers(NamedTuple):
    """Figures of one unit and scale, unscaled, with NaN for a blank."""

    numbers: NDArray[np.float64]
    like: Value  # the largest of them


class ColumnCells(Sequence[Cell]):
    """Cells of one column, made only when they are asked for."""

    def __init__(self, rows: Lines, col: int) -> None:
        self._rows, self._col = rows, col

    def __len__(self) -> int:
        return len(self._rows)

    @overload
    def __getitem__(self, at: int) -> Cell: ...
    @overload
    def __getitem__(self, at: slice) -> list[Cell]: ...
    def __getitem__(self, at: int | slice) -> Cell | list[Cell]:
        if isinstance(at, slice):
            return [(row, self._col) for row in self._rows[at]]
        return self._rows[at], self._col


def numbers_of(scene: Scene, view: View, items: Lines, attrs: Lines) -> Numbers | None:
    """The items' figures in one column; None if they are few, or any needs more care than a number does."""
    if len(items) < LONG or len(attrs) != 1 or view.axis != ROWS:
        return None
    columns = view.table.cached(_columns)
    if attrs[0] not in columns:
        columns[attrs[0]] = _read(view.table, attrs[0])
    column = columns[attrs[0]]
    if column is None:
        return None
    numbers = column.numbers[np.fromiter(items, np.intp, len(items))]
    # The clause may count losses or outlays the other way round; the extremes show whether it does.
    for at in () if np.isnan(numbers).all() else (int(np.nanargmin(numbers)), int(np.nanargmax(numbers))):
        figure = scene.figure((items[at], attrs[0]))
        if figure is None or figure.value.number != numbers[at]:
            return None
    return Numbers(numbers, column.like)


def _columns(table: Table) -> dict[int, Numbers | None]:
    return {}


def _read(table: Table, col: int) -> Numbers | None:
    numbers = np.full(table.n_rows, np.nan)
    values = table.column_values(col)
    rows = [row for row in table.body_rows if table.grid[row][col]]
    filled = [value for row in rows if (value := values[row])]
    forms = {(value.kind, value.scale, value.unit, value.bound, value.extras) for value in filled}
    if len(filled) < len(rows) or len(forms) != 1 or any(table.origin(row, col)[0] != row for row in rows):
        return None
    kind, _, _, bound, extras = forms.pop()
    numbers[rows] = [value.number for value in filled]
    like = filled[int(np.abs(numbers[rows]).argmax())]
    return Numbers(numbers, like) if kind == "number" and like.number and not bound and not extras else None
