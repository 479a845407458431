"""Place cells that span rows and columns on a grid, as a browser or typesetter does."""

from collections.abc import Sequence
from typing import NamedTuple

from tabverify.limits import check_cells, check_span
from tabverify.readers.found import Span


class Cell(NamedTuple):
    text: str
    n_rows: int = 1  # 0: to the end of its group of rows
    n_cols: int = 1
    col: int = 0  # the earliest column it may take


class Layout:
    """A grid that grows by groups of rows. No span crosses from one group into the next."""

    def __init__(self) -> None:
        self.rows: list[list[str]] = []
        self.spans: list[Span] = []
        self._free_from: list[int] = []  # for each column, the first row that no span covers

    def add(self, group: Sequence[Sequence[Cell]]) -> range:
        """Append the rows, and return their numbers."""
        numbers = range(len(self.rows), len(self.rows) + len(group))
        check_cells(numbers.stop, len(self._free_from))
        for row, cells in zip(numbers, group, strict=True):
            self.rows.append(self._place(cells, row, numbers.stop))
        return numbers

    def _place(self, cells: Sequence[Cell], row: int, end: int) -> list[str]:
        free_from = self._free_from
        texts: list[str] = []
        for text, n_rows, n_cols, first in cells:
            col = max(first, len(texts))
            while col < len(free_from) and free_from[col] > row:
                col += 1
            if col + n_cols > len(free_from):
                check_cells(end, col + n_cols)
                free_from.extend([0] * (col + n_cols - len(free_from)))
            if col > len(texts):
                texts.extend([""] * (col - len(texts)))
            texts.append(text)
            if n_rows == 1 and n_cols == 1:
                continue
            check_span(n_rows or end - row, n_cols)
            # A span stops at the end of its group, and at a span that comes down from above.
            n_rows = min(n_rows or end, end - row)
            n_cols = next((i for i in range(1, n_cols) if free_from[col + i] > row), n_cols)
            free_from[col : col + n_cols] = [row + n_rows] * n_cols
            texts.extend([""] * (n_cols - 1))
            if n_rows * n_cols > 1:
                self.spans.append((row, col, n_rows, n_cols))
        return texts


def count(text: str | None, default: int) -> int:
    """The whole number that an attribute starts with, read as leniently as browsers do."""
    if not text:
        return default
    text = text.strip().lstrip("+")
    digits = text[: len(text) - len(text.lstrip("0123456789"))]
    # Eighteen digits are far past every limit, and int() refuses very long input.
    return int(digits.lstrip("0")[:18] or "0") if digits else default
