"""Turn rows of any scalars and their spans into a rectangular grid of clean text."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from tabverify import limits
from tabverify.errors import InputError, LimitError
from tabverify.table.typed import Number, Typed, float_text, typed_text

Grid = Sequence[tuple[str, ...]]
Cell = tuple[int, int]
Span = tuple[int, int, int, int]

_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u2060\ufeff]")
_FILLERS = frozenset({"NaN", "nan", "NaT", "<NA>"})
_UNNAMED = re.compile(r"Unnamed: [0-9]+(?:_level_[0-9]+)?")
_SURROGATE = re.compile("[\ud800-\udfff]")


def clean(text: str) -> str:
    """Collapse white space and drop what no reader can see."""
    if not text.isascii():
        text = _SURROGATE.sub("\ufffd", _INVISIBLE.sub("", text))
    return " ".join(text.split())


def cell_text(cell: Any) -> str:
    """A scalar as a spreadsheet would show it; gaps, and what converters write for them, are blank."""
    if isinstance(cell, str):
        if type(cell) is Number or type(cell) is Typed:
            return cell
        text = cell if cell.isalnum() else clean(cell)
        return "" if text in _FILLERS or (text.startswith("Unnamed: ") and _UNNAMED.fullmatch(text)) else text
    if type(cell) is float:
        return float_text(cell)
    if cell is None or type(cell).__name__ in ("NAType", "NaTType"):
        return ""
    if type(cell) is not int and (typed := typed_text(cell)) is not None:
        return typed
    if isinstance(cell, list | tuple | Mapping):
        raise InputError(f"a cell must be text or a number, not a {type(cell).__name__}")
    try:
        text = str(cell)
    except ValueError as error:
        raise InputError(f"a cell cannot be shown as text: {error}") from None
    return text if type(cell) is int else cell_text(text)


def build_grid(rows: Iterable[Any], spans: Iterable[Span]) -> tuple[Grid, dict[Cell, Cell]]:
    """Return the grid with spans filled, and for each cell that a span covers, the span's top-left cell."""
    lines: list[tuple[str, ...]] = []
    width = 0
    for row in rows:
        if type(row) not in (list, tuple):
            if isinstance(row, str | bytes | Mapping) or not isinstance(row, Iterable):
                raise InputError(f"row {len(lines)} must be a list of cells, not {type(row).__name__}")
            row = list(row)
        width = max(width, len(row))
        limits.check_cells(len(lines) + 1, width)
        lines.append(tuple([c if type(c) is str and (not c or c.isdigit()) else cell_text(c) for c in row]))
    if not any(map(any, lines)):
        raise InputError("the table is empty")
    merged = _checked(spans, len(lines))
    width = max([width, *(col + n_cols for _, col, _, n_cols in merged)])
    limits.check_cells(len(lines), width)
    grid = tuple([line + ("",) * (width - len(line)) for line in lines])
    if not merged:
        return grid, {}
    filled = list(map(list, grid))
    origins = _fill(filled, merged)
    return tuple(map(tuple, filled)), origins


def _checked(spans: Iterable[Span], height: int) -> list[Span]:
    merged = []
    covered = 0
    for row, col, n_rows, n_cols in spans:
        if not 0 <= row < height or col < 0 or n_rows < 1 or n_cols < 1:
            raise InputError(f"the span {(row, col, n_rows, n_cols)} does not lie in the table")
        limits.check_span(n_rows, n_cols)
        n_rows = min(n_rows, height - row)  # as in a browser, a span stops at the last row
        covered += n_rows * n_cols
        if covered > limits.MAX_CELLS:
            raise LimitError(f"merged cells span more cells than the limit of {limits.MAX_CELLS:,}")
        if n_rows * n_cols > 1:
            merged.append((row, col, n_rows, n_cols))
    return merged


def _fill(lines: list[list[str]], spans: list[Span]) -> dict[Cell, Cell]:
    origins: dict[Cell, Cell] = {}
    for row, col, n_rows, n_cols in spans:
        origin = (row, col)
        if origin in origins:
            continue
        text = lines[row][col]
        for r in range(row, row + n_rows):
            line = lines[r]
            for c in range(col, col + n_cols):
                # Where spans overlap each other or other text, nothing is overwritten.
                if line[c] in ("", text) and (r, c) not in origins:
                    line[c] = text
                    origins[r, c] = origin
    return origins
