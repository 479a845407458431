"""A long DataFrame as a sheet: its columns stay arrays, and become text only where they are looked at."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np

from tabverify.table.grid import Cell, Grid
from tabverify.table.lazy import LazySequence
from tabverify.table.series import Series
from tabverify.table.sheet import Codes, Sheet, factorize


class FrameSheet(Sheet):
    def __init__(self, header: Grid, origins: dict[Cell, Cell], columns: Sequence[Series]) -> None:
        self._header, self._columns = header, columns
        grid = LazySequence(header, len(columns[0]), partial(_lines, columns))
        super().__init__(grid, origins, is_records=True)

    def __reduce__(self) -> tuple[Any, ...]:
        return FrameSheet, (self._header, self.origins, self._columns)

    def kind(self, col: int) -> str:
        kind = self._columns[col].kind
        return kind if kind != "string" else ""

    def texts(self, col: int, rows: Sequence[int]) -> list[str]:
        return self._columns[col].texts([row - len(self._header) for row in rows])

    def untyped(self, col: int, rows: Sequence[int]) -> Iterable[str]:
        if self.kind(col):
            return ()
        # Counts that are weighed against each other level off long before the sample ends.
        sample = self.sample(col, rows)
        if not any(char.isdigit() for text in set(sample) for char in text[:2]):
            return ()
        return (text for text in (*sample, *self.codes(col)[1]) if type(text) is str)

    def has_stored_values(self, col: int) -> bool:
        return False  # those of times and durations follow from their text

    def floats(self, col: int, rows: Sequence[int]) -> np.ndarray | None:
        if not self.kind(col):
            return None
        return np.concatenate([np.full(len(self._header), np.nan), self._columns[col].floats()])

    def rows_with(self, word: str, col: int) -> list[int]:
        column = self._columns[col]
        if column.kind == "string":
            return (np.flatnonzero(column.contains(word)) + len(self._header)).tolist()
        if column.kind:
            return []
        cells = enumerate(column.scalars(slice(None)), len(self._header))
        return [row for row, cell in cells if isinstance(cell, str) and word in cell.lower()]

    def filled_rows(self, start: int) -> Sequence[int]:
        blank = np.ones(self.n_rows, dtype=bool)
        blank[:start] = False
        # One column without gaps settles it, and typed columns tell soonest.
        for col in sorted(range(self.n_cols), key=lambda col: not self.kind(col)):
            if self.kind(col):
                blank[len(self._header) :] &= np.isnan(self._columns[col].array())
            else:
                codes, texts = self.codes(col)
                blank &= codes == (texts.index("") if "" in texts else -1)
            if not blank.any():
                return range(start, self.n_rows)
        return (np.flatnonzero(~blank[start:]) + start).tolist()

    def _factorize(self, col: int) -> Codes:
        column, headings = self._columns[col], [line[col] for line in self._header]
        try:
            codes, distinct = column.factorize()
        except (TypeError, NotImplementedError):  # the second is Arrow's
            return factorize([*headings, *column.texts()])
        given = [*headings, *[""] * bool(codes.min() < 0)]
        # Distinct numbers and dates have distinct texts, which need not be made until they are read.
        is_lazy = self.kind(col) and not any(text[:1].isdigit() for text in headings)
        renumbered, texts = factorize(given if is_lazy else [*given, *distinct.texts()])
        if is_lazy:
            renumbered = np.concatenate([renumbered, np.arange(len(distinct)) + len(texts)])
            texts = LazySequence(texts, len(distinct), partial(_texts, distinct))
        # Code -1 reaches the last given text, which is the blank.
        all_codes = np.empty(self.n_rows, dtype=renumbered.dtype)
        all_codes[: len(headings)] = renumbered[: len(headings)]
        np.take(np.roll(renumbered, -len(given)), codes, out=all_codes[len(headings) :], mode="wrap")
        return all_codes, texts


def _texts(column: Series, start: int, stop: int) -> list[str]:
    return column.texts(slice(start, stop))


def _lines(columns: Sequence[Series], start: int, stop: int) -> list[tuple[str, ...]]:
    return list(zip(*(_texts(column, start, stop) for column in columns), strict=True))
