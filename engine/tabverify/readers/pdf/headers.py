"""Which columns each heading stands over. A heading is often narrower than the columns that it spans."""

import math
import re
from dataclasses import dataclass
from itertools import pairwise

from tabverify.readers.captions import states_scale
from tabverify.readers.pdf.rows import Cell, Row, join
from tabverify.table.sheet import Shape

_DATED = re.compile(r"\b(?:19|20)\d\d\b|\bend(?:ed|ing)\b", re.I)


@dataclass
class Column:
    left: float
    right: float


def under(cell: Cell, columns: list[Column]) -> range:
    """The columns that the cell's text lies over, or else the nearest."""
    overlaps = [min(cell.right, column.right) - max(cell.left, column.left) for column in columns]
    hit = [col for col, overlap in enumerate(overlaps) if overlap > 0] or [overlaps.index(max(overlaps))]
    return range(hit[0], hit[-1] + 1)


def header_spans(rows: list[Row], columns: list[Column]) -> dict[Cell, range]:
    """From the lowest row up, since a heading spans those below it."""
    places: dict[Cell, range] = {}
    below: list[Cell | None] = [None] * len(columns)  # the nearest heading of each column, so far
    columns = [Column(column.left, column.right) for column in columns]
    for row in reversed(rows):
        if _is_unit_note(row, columns):
            places[row.cells[0]] = range(1, len(columns))
            continue
        spans = _one_each(row, columns)
        if any(below[1:]):
            spans = _grouped(row, spans, below, columns) or [
                _grown(cell, span, _room(index, spans, below, cell), below, columns)
                for index, (cell, span) in enumerate(zip(row.cells, spans, strict=True))
            ]
        for cell, span in zip(row.cells, spans, strict=True):
            places[cell] = span = _ruled(cell, row, columns) or span
            if span.start or len(row.cells) > 1:
                below[span.start : span.stop] = [cell] * len(span)
        for cell in row.cells:
            if len(places[cell]) == 1 and places[cell].start:
                column = columns[places[cell].start]
                column.left, column.right = min(column.left, cell.left), max(column.right, cell.right)
    return places


def _is_unit_note(row: Row, columns: list[Column]) -> bool:
    """A lone "(in thousands)" over the figures is meant for them all, wherever it stands."""
    cell, *others = row.cells
    is_note = cell.text.startswith("(") and cell.text.endswith(")") and states_scale(cell.text)
    return is_note and not others and len(columns) > 1 and cell.right > columns[0].right


def join_lines(header: list[list[str]], places: dict[tuple[int, int], Cell]) -> None:
    """Make one heading of a column's lines, or the upper ones would seem to span the blanks beside them.

    `places` has the cells that stand over a single column, by row and column.
    """
    sparse = {row for row, _ in places if not all(header[row][1:])}
    for (row, col), cell in sorted(places.items()):
        lower = places.get((row + 1, col))
        is_sparse = row in sparse and not _DATED.search(cell.text)
        if col and is_sparse and lower and lower.shape is Shape.TEXT:
            header[row + 1][col] = join(header[row][col], header[row + 1][col])
            header[row][col] = ""


def _one_each(row: Row, columns: list[Column]) -> list[range]:
    """The columns under each cell, with no column under two, if there are enough."""
    spans = [under(cell, columns) for cell in row.cells]
    if len(row.cells) > len(columns):
        return spans
    own = _nearest_in_order(row.cells, columns)
    placed: list[range] = []
    for col, limit, span in zip(own, [*own[1:], len(columns)], spans, strict=True):
        floor = placed[-1].stop if placed else min(col, 1)
        placed.append(range(max(min(col, span.start), floor), min(max(col + 1, span.stop), limit)))
    return placed


def _nearest_in_order(cells: list[Cell], columns: list[Column]) -> list[int]:
    """A column for each cell, from left to right, at the least distance in all."""

    def distance(cell: Cell, col: int) -> float:
        column = columns[col]
        if col == 0:  # labels are long, and headings reach over them
            return max(2 * (cell.left - column.left) - (column.right - column.left), 0)
        gap = max(column.left - cell.right, cell.left - column.right, 0)
        return gap + abs(column.left + column.right - cell.left - cell.right) / 10

    best: list[tuple[float, list[int]]] = [(math.inf, []) for _ in range(len(cells) + 1)]
    best[0] = (0.0, [])  # by how many cells are placed
    for col in range(len(columns)):
        for n in reversed(range(min(col + 1, len(cells)))):
            if (cost := best[n][0] + distance(cells[n], col)) < best[n + 1][0]:
                best[n + 1] = (cost, [*best[n][1], col])
    return best[-1][1]


def _ruled(cell: Cell, row: Row, columns: list[Column]) -> range | None:
    """The columns between the lines on its two sides, or over a line that is drawn under it alone."""
    middle, level = (cell.left + cell.right) / 2, (cell.top + cell.bottom) / 2
    walls = [rule.left for rule in row.frame.rules if not rule.is_across and rule.top < level < rule.bottom]
    if walls and min(walls) < middle < max(walls):
        left, right = max(x for x in walls if x < middle), min(x for x in walls if x >= middle)
    else:
        lines = [r for r in row.frame.rules if r.is_across and -1 < r.top - cell.bottom < 0.8 * cell.size]
        left = right = middle
        for rule in sorted(lines, key=lambda rule: max(rule.left - middle, middle - rule.right)):
            if rule.left < right + 0.5 and rule.right > left - 0.5:
                left, right = min(left, rule.left), max(right, rule.right)
    cols = [col for col, column in enumerate(columns) if left < (column.left + column.right) / 2 < right]
    if not cols or cols[0] == 0 or any(left < one.left < right for one in row.cells if one is not cell):
        return None
    return range(cols[0], cols[-1] + 1) if walls or len(cols) > 1 else None


def _grouped(
    row: Row, spans: list[range], below: list[Cell | None], columns: list[Column]
) -> list[range] | None:
    """Where the headings below repeat, "2024 2023 2024 2023", each round has one heading above it."""
    for key in (str.lower, lambda text: re.sub(r"\d+", "", text.lower())):
        keys = [key(cell.text) if cell else None for cell in below]
        fresh = [col for col in range(1, len(keys)) if below[col] and below[col] is not below[col - 1]]
        for first in fresh:
            starts = [col for col in fresh if col >= first and keys[col] == keys[first]]
            if len(starts) < 2 or starts[1] - first < 2:
                continue
            stop = starts[-1] + 1
            while stop < len(keys) and below[stop] and (stop - starts[-1] < starts[-1] - starts[-2]):
                stop += 1
            groups = [range(a, b) for a, b in pairwise([*starts, stop])]
            owners = [
                [n for n, span in enumerate(spans) if span[len(span) // 2] in group] for group in groups
            ]
            if all(len(owner) == 1 for owner in owners):
                grouped = dict(zip((owner[0] for owner in owners), groups, strict=True))
                return [grouped.get(index, span) for index, span in enumerate(spans)]
    return None


def _room(index: int, spans: list[range], below: list[Cell | None], cell: Cell) -> range:
    """The columns that a cell could span: those up to its neighbours, with a heading below it."""
    span = spans[index]
    low = spans[index - 1].stop if index else 1
    high = spans[index + 1].start if index + 1 < len(spans) else len(below)
    start, stop = span.start, span.stop
    while start > max(low, 1) and below[start - 1]:
        start -= 1
    while stop < high and below[stop]:
        stop += 1
    return range(start, stop)


def _grown(cell: Cell, span: range, room: range, below: list[Cell | None], columns: list[Column]) -> range:
    lower = below[span.start]
    if span.start == 0 or (lower is None and len(span) == 1):
        return span
    whole = [
        col
        for col in range(room.start, room.stop + 1)
        if col in (room.start, room.stop) or below[col] is not below[col - 1]
    ]
    options = [range(a, b) for a in whole if a <= span.start for b in whole if b >= span.stop]
    least = min(options, key=len)

    def offset(option: range) -> float:
        return abs(columns[option.start].left + columns[option.stop - 1].right - cell.left - cell.right) / 2

    is_flush = lower is not None and abs(cell.left - lower.left) < 0.2 * cell.size
    is_dated = lower is not None and lower.shape is Shape.PERIOD
    if is_flush and (len(span) > 1 or is_dated or _DATED.search(cell.text)):
        stop = least.stop
        while stop < room.stop and (not is_dated or (below[stop] or cell).shape is Shape.PERIOD):
            stop += 1
        return range(least.start, stop)
    if is_flush or (
        lower and len(span) == 1 and abs(cell.right - lower.right) < 0.2 * cell.size and not is_dated
    ):
        return least  # the upper line of one heading
    best = min(map(offset, options))
    if (
        lower
        and len(span) == 1
        and not is_dated
        and abs(cell.left + cell.right - lower.left - lower.right) < 1
    ):
        return max((one for one in options if one == least or offset(one) < 1), key=len)
    return max((one for one in options if offset(one) <= best + 1.5 * cell.size), key=len)
