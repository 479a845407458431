"""The grid with the plain questions that every step of understanding asks of it."""

import re
from collections.abc import Callable, Iterable, Sequence
from enum import Enum
from functools import lru_cache
from typing import Any

import numpy as np

from tabverify.table.grid import Cell, Grid
from tabverify.table.typed import Typed
from tabverify.values import Value, is_year, parse_value

Read = Callable[[int, int], Value | None]
Codes = tuple[np.ndarray, Sequence[str]]

# Filings put these in cells of their own, before and after the figure.
PREFIXES = frozenset({"$", "€", "£", "¥", "₹", "US$", "(", "$(", "$ ("})
SUFFIXES = frozenset(
    form.format(unit)
    for unit in ("", "%", "pp", "ppt", "pts", "bps", "x")
    for form in ("{}", "){}", "{})", ") {}")
) - {"", "x", ") "}
AFFIXES = PREFIXES | SUFFIXES | {""}

_MISSING = re.compile(
    r"n[./]? ?[admrs]\.?|nan|none|null|yes|no|true|false|tb[acd]|unknown|free|not \w+|\W{1,3}|x"
    r"|#(?:div/0|n/a|value|ref|name|num|null|spill|calc)[!?]?|#{4,}",
    re.I,
)
_DATED = re.compile(r"(?:19|20)[0-9][0-9](?![0-9]|[.,][0-9])")
_WORD = re.compile("[A-Za-z]{3,}")
SAMPLE_ROWS = 60  # what a column holds is judged from this many rows
LONG_ROWS = 1000  # a longer table is a list, and is read a column at a time
_SPREAD_ROWS = 256
_PLAIN_NUMBERS = re.compile(r"(?:(?:-?(?:0|[1-9][0-9]{0,14})(?:\.[0-9]{1,15})?)?\n)*+")


class Shape(Enum):
    BLANK = 0
    MISSING = 1  # "n/a", "none", "yes": words that stand among figures
    PERIOD = 2  # a year or date, which may be a heading or a datum
    FIGURE = 3
    TEXT = 4


@lru_cache(maxsize=4096)
def shape_of(text: str) -> Shape:
    if not text:
        return Shape.BLANK
    value = parse_value(text)
    if value is None:
        if text[0] == "(" and text[-1].isdigit() and parse_value(text[1:]):  # its ")" is in the next cell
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


def factorize(texts: Iterable[str]) -> Codes:
    distinct: dict[str, int] = {}
    codes = [distinct.setdefault(text, len(distinct)) for text in texts]
    return np.array(codes, dtype=np.intp), tuple(distinct)


class Sheet:
    def __init__(self, grid: Grid, origins: dict[Cell, Cell], is_records: bool = False) -> None:
        self.grid = grid
        self.origins = origins
        self.is_records = is_records  # each row under the header stands alone, as in a query's result
        self.n_rows = len(grid)
        self.n_cols = len(grid[0])
        self.is_long = self.n_rows > LONG_ROWS
        self._codes: dict[int, Codes] = {}

    @staticmethod
    def empty() -> "Sheet":
        return Sheet((("",),), {}, is_records=True)

    def __reduce__(self) -> tuple[Any, ...]:
        return Sheet, (self.grid, self.origins, self.is_records)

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

    # Whole columns. A long DataFrame answers these from its arrays.

    def kind(self, col: int) -> str:
        """The type of a column that is held as an array, "number" or "date"; otherwise blank."""
        return ""

    def texts(self, col: int, rows: Sequence[int]) -> list[str]:
        return [self.grid[row][col] for row in rows]

    def sample(self, col: int, rows: Sequence[int]) -> list[str]:
        """The texts of some rows from end to end. An odd stride falls in step with few cycles."""
        return self.texts(col, rows[:: len(rows) // _SPREAD_ROWS | 1])

    def untyped(self, col: int, rows: Sequence[int]) -> Iterable[str]:
        """The texts that show how the column's figures are written."""
        return (text for row in rows if type(text := self.grid[row][col]) is str and text)

    def has_stored_values(self, col: int) -> bool:
        """Whether cells with the same text may have different values."""
        return any(type(line[col]) is Typed for line in self.grid)

    def floats(self, col: int, rows: Sequence[int]) -> np.ndarray | None:
        """For each row of the grid a number, if these rows hold only blanks and plain numerals."""
        texts = self.texts(col, rows)
        if self.has_stored_values(col) or not _PLAIN_NUMBERS.fullmatch("\n".join([*texts, ""])):
            return None
        floats = np.full(self.n_rows, np.nan)
        floats[list(rows)] = [float(text or "nan") for text in texts]
        return floats

    def filled_rows(self, start: int) -> Sequence[int]:
        return [row for row in range(start, self.n_rows) if any(self.grid[row])]

    def rows_with(self, word: str, col: int) -> list[int]:
        """The rows whose cell holds a word, in any case."""
        return [row for row, line in enumerate(self.grid) if word in line[col].lower()]

    def rows_where(self, col: int, test: Callable[[str], bool]) -> list[int]:
        """The rows whose cell passes a test, which is run once for each distinct text."""
        codes, texts = self.codes(col)
        passed = np.array([test(text) for text in texts])
        return np.flatnonzero(passed[codes]).tolist() if passed.any() else []

    def codes(self, col: int) -> Codes:
        if col not in self._codes:
            found = self._factorize(col)
            found[0].flags.writeable = False
            self._codes.setdefault(col, found)
        return self._codes[col]

    def _factorize(self, col: int) -> Codes:
        return factorize([line[col] for line in self.grid])
