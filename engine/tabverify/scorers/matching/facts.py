"""Plain facts of a table that match features ask for: its extremes and its repeated texts."""

from collections import Counter

import numpy as np

from tabverify.scorers.matching.index import keys
from tabverify.table import Table

Cell = tuple[int, int]

_WIDEST = 40  # columns searched for the extreme of a row


class Facts:
    """What every statement on a table needs: use `table.cached(Facts)`."""

    def __init__(self, table: Table) -> None:
        self.context = keys(table.context)
        self.in_body = np.zeros(table.n_rows, bool)
        self.in_body[list(table.body_rows)] = True
        self.is_label = np.zeros(table.n_cols, bool)
        self.is_label[list(table.label_cols)] = True
        self.value_cols = [col for col in table.columns if col not in table.label_cols] or list(table.columns)
        self._extremes: dict[int, tuple[int, int] | None] = {}
        self._texts: dict[int, Counter[str]] = {}

    def extremes(self, table: Table, col: int) -> tuple[int, int] | None:
        """The rows of a column's lowest and highest figure, totals aside."""
        if col not in self._extremes:
            values, totals = table.column_values(col), table.total_rows
            found = [
                (value.amount, row)
                for row in table.body_rows
                if (value := values[row]) and value.kind != "nil" and row not in totals
            ]
            self._extremes[col] = (min(found)[1], max(found)[1]) if found else None
        return self._extremes[col]

    def texts(self, table: Table, col: int) -> Counter[str]:
        """How often each text occurs in a column's body."""
        if col not in self._texts:
            self._texts[col] = Counter(filter(None, (table.grid[row][col] for row in table.body_rows)))
        return self._texts[col]


def amount(table: Table, cell: Cell) -> float | None:
    value = table.value(*cell)
    return None if value is None or value.kind == "nil" else value.amount


def row_extremes(table: Table, row: int) -> tuple[int, int] | None:
    """The columns of a row's lowest and highest figure, totals aside."""
    cols = (col for col in table.cached(Facts).value_cols[:_WIDEST] if col not in table.total_cols)
    found = [(size, col) for col in cols if (size := amount(table, (row, col))) is not None]
    return (min(found)[1], max(found)[1]) if len(found) > 1 else None


def standing(table: Table, cell: Cell) -> tuple[int, int]:
    """Where a cell stands in its column and in its row: 1 at the top, -1 at the bottom, else 0."""
    (row, col), size = cell, amount(table, cell)
    if size is None:
        return 0, 0
    down = [amount(table, (other, col)) for other in table.cached(Facts).extremes(table, col) or ()]
    across = [amount(table, (row, other)) for other in row_extremes(table, row) or ()]
    in_col, in_row = ((size == line[1]) - (size == line[0]) if line else 0 for line in (down, across))
    return in_col, in_row
