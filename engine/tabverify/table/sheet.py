"""The grid with the plain questions that every step of understanding asks of it."""

import re
from collections.abc import Callable, Sequence
from enum import Enum

from tabverify.table.grid import Cell, Grid
from tabverify.values import Value, is_year, parse_value

Read = Callable[[int, int], Value | None]

# Filings put these in cells of their own, before and after the figure.
PREFIXES = frozenset({"$", "€", "£", "¥", "₹", "US$", "(", "$(", "$ ("})
SUFFIXES = frozenset({")", "%", ")%", "%)", ") %"})
AFFIXES = PREFIXES | SUFFIXES | {""}

_MISSING = re.compile(
    r"n[./]? ?[admrs]\.?|nan|none|null|yes|no|true|false|tb[acd]|unknown|free|not \w+|\W{1,3}|x", re.I
)
_DATED = re.compile(r"(?:19|20)[0-9][0-9](?![0-9]|[.,][0-9])")
_WORD = re.compile("[A-Za-z]{3,}")
SAMPLE_ROWS = 60  # what a column holds is judged from this many rows


class Shape(Enum):
    BLANK = 0
    MISSING = 1  # "n/a", "none", "yes": words that stand among figures
    PERIOD = 2  # a year or date, which may be a heading or a datum
    FIGURE = 3
    TEXT = 4


def shape_of(text: str) -> Shape:
    if not text:
        return Shape.BLANK
    value = parse_value(text)
    if value is None:
        if text[0] == "(" and text[-1].isdigit():  # its ")" is in the next cell
            return Shape.FIGURE
        return (
            Shape.MISSING
            if _MISSING.fullmatch(text) and text not in AFFIXES and "%" not in text
            else Shape.TEXT
        )
    if value.kind == "date" or (_DATED.match(text) and (is_year(value) or value.step == 1)):
        return Shape.PERIOD
    is_wordy = text[-1].isalpha() and (text[0].isalpha() or len(_WORD.findall(text)) > 2)
    return Shape.TEXT if is_wordy else Shape.FIGURE


class Sheet:
    def __init__(self, grid: Grid, origins: dict[Cell, Cell]) -> None:
        self.grid = grid
        self.origins = origins
        self.n_rows = len(grid)
        self.n_cols = len(grid[0])

    def origin(self, row: int, col: int) -> Cell:
        return self.origins.get((row, col), (row, col))

    def spans_across(self, row: int, col: int) -> bool:
        """Whether the cell is merged with the one on its right."""
        origin = self.origins.get((row, col))
        return origin is not None and self.origins.get((row, col + 1)) == origin

    def lone_cell(self, row: int) -> int | None:
        """The column of the row's only cell with text, if it has exactly one."""
        line = self.grid[row]
        if not self.origins and line.count("") != self.n_cols - 1:
            return None
        first = None
        for col, text in enumerate(line):
            if not text:
                continue
            if first is None:
                first = col
            elif self.origin(row, col) != self.origin(row, first):
                return None
        return first

    def holds_figures(self, col: int, rows: Sequence[int]) -> bool:
        """Whether most of the column's cells in these rows are figures."""
        balance = 0
        for row in rows:
            shape = shape_of(self.grid[row][col])
            balance += (shape is Shape.FIGURE) - (shape is Shape.TEXT or shape is Shape.PERIOD)
            if abs(balance) >= 4:
                break
        return balance > 0
