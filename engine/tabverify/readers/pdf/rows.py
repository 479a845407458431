"""A frame's runs into cells of one or more lines, and those into rows. Prose gives rows of one cell.

Writers of PDF draw a table cell by cell, so the order of drawing tells a wrapped line from a new row.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from itertools import pairwise
from statistics import median

from tabverify.readers.pdf.frames import Frame
from tabverify.readers.pdf.page import Run
from tabverify.table.sheet import PREFIXES, SUFFIXES, Shape, shape_of

MARKER = re.compile(
    r"[•◦▪■●○‣·➢✓\ufffd*†‡–-]|\(?(?:\d{1,2}|[a-z]|[ivx]{1,4})\)|(?:\d{1,3}|[a-z]|[ivx]{1,4})\."
)
_SECTION_NUMBER = re.compile(r"(?:[A-Z]|\d{1,2})(?:\.\d{1,2})*\.?")
_UNFINISHED = re.compile(r"(?:[,/&±–-]|\b(?:and|or|of|to|in|on|for|from|by|the|with|at)|\([^)]*)$")
_OPENS_FIGURE = re.compile(r"[-−–—(]|\.?\d")
_ENDS_FIGURE = re.compile(r"(?<!^19\d)(?<!^20\d)[\d)—–-]$")
_WORDY = re.compile(r"^\(?[^\W\d]{3}|[^\W\d]{3}.* [^\W\d]{3}|^[A-Z][-‑–]")
_DAY = re.compile(r"\d\d?, \d{4}")  # the end of a date
_ASIDE = "([±"  # opens what is set under a figure, in the same cell
_CLOSER = 0.11  # of the font's size: by this much, wrapped lines are closer than rows


@dataclass(eq=False)
class Cell:
    lines: list[Run]

    @cached_property
    def text(self) -> str:
        return reduce(join, (line.text for line in self.lines))

    @cached_property
    def shape(self) -> Shape:
        return _shape(self.text)

    @cached_property
    def left(self) -> float:
        return min(line.left for line in self.lines)

    @cached_property
    def right(self) -> float:
        return max(line.right for line in self.lines)

    @property
    def top(self) -> float:
        return self.lines[0].top

    @property
    def bottom(self) -> float:
        return self.lines[-1].bottom

    @property
    def size(self) -> float:
        return self.lines[0].size


@dataclass(eq=False)
class Row:
    cells: list[Cell]  # from left to right
    frame: Frame

    @property
    def top(self) -> float:
        return min(cell.top for cell in self.cells)

    @property
    def bottom(self) -> float:
        """Of the cell that ends first: a longer one may span rows."""
        return min(cell.bottom for cell in self.cells)

    @property
    def text(self) -> str:
        return " ".join(cell.text for cell in self.cells)


def rows_of(frame: Frame) -> list[Row]:
    cells = list(_cells(frame.runs, frame))
    rows = _as_drawn(cells, frame)
    # Notes, floats and positioned boxes are drawn out of turn, and some writers go column by column.
    ordered = sorted(rows, key=lambda row: row.bottom)
    merged: list[Row] = []
    for row in ordered:
        last = merged[-1] if merged else None
        if (
            last
            and row.top < last.bottom
            and not any(overlap(a, b) > 0 for a in last.cells for b in row.cells)
        ):
            last.cells = sorted(last.cells + row.cells, key=lambda cell: cell.left)
        else:
            merged.append(row)
    return [Row(_with_marker(_with_affixes(row.cells)), frame) for row in merged]


def _shape(text: str) -> Shape:
    """A heading such as "Week 12" or "Year ended June 30," is no figure, though it has a value."""
    shape = shape_of(text)
    return Shape.TEXT if shape is Shape.FIGURE and _WORDY.search(text) else shape


def _with_affixes(cells: list[Cell]) -> list[Cell]:
    """Accounts set "$", ")" and "%" apart from their figure."""
    joined: list[Cell] = []
    for cell in cells:
        last = joined[-1] if joined else None
        if last and (
            (last.text in PREFIXES and _OPENS_FIGURE.match(cell.text))
            or (cell.text.replace(" ", "") in SUFFIXES and _ENDS_FIGURE.search(last.text))
        ):
            joined[-1] = Cell(sorted(last.lines + cell.lines, key=lambda line: round(line.baseline)))
            joined[-1].text = last.text + cell.text
        else:
            joined.append(cell)
    return joined


def join(text: str, more: str) -> str:
    """Two lines of a cell."""
    return text + more if re.fullmatch(r"\w[-–/]", text[-2:]) else f"{text} {more}"


def overlap(a: Run | Cell, b: Run | Cell) -> float:
    return min(a.right, b.right) - max(a.left, b.left)


def _as_drawn(cells: list[Cell], frame: Frame) -> list[Row]:
    rows: list[Row] = []
    for cell in cells:
        last = rows[-1].cells if rows else []
        reach = max((one.bottom for one in last), default=0.0)
        # Only a label that is centred beside several rows stands far below the cell after it.
        is_back_up = len(rows) > 1 and cell.top < rows[-2].bottom - 1 and cell.bottom < rows[-1].top
        if last and cell.left > last[-1].right - 1 and cell.top < reach and not is_back_up:
            last.append(cell)
        else:
            rows.append(Row([cell], frame))
    return rows


def _with_marker(cells: list[Cell]) -> list[Cell]:
    """A list's marker, or a heading's number, is one cell with the only other on its row."""
    if len(cells) != 2 or cells[1].shape is not Shape.TEXT:
        return cells
    mark, (first, *rest) = cells[0].lines[0], cells[1].lines
    if not (MARKER.fullmatch(cells[0].text) or (first.bold and _SECTION_NUMBER.fullmatch(cells[0].text))):
        return cells
    return [Cell([replace(first, text=f"{mark.text} {first.text}", left=mark.left), *rest])]


def _cells(runs: list[Run], frame: Frame) -> Iterator[Cell]:
    across = [rule for rule in frame.rules if rule.is_across]

    def is_under(a: Run, b: Run) -> bool:
        if not (0.8 * a.size < b.baseline - a.baseline < 1.8 * max(a.size, b.size) and overlap(a, b) > 0):
            return False
        x = max(a.left, b.left) + 1
        return not any(a.baseline < one.top < b.top + 1 and one.left < x < one.right for one in across)

    stacks: list[list[Run]] = []
    for run in runs:
        if stacks and is_under(stacks[-1][-1], run):
            stacks[-1].append(run)
        else:
            stacks.append([run])
    limits = _wrapping_limits(stacks)
    by_column = _is_drawn_by_column(stacks)
    for index, stack in enumerate(stacks):
        before = stacks[index - 1][-1] if index and stacks[index - 1][-1].right < stack[0].left else None
        after = stacks[index + 1][0] if index + 1 < len(stacks) else None
        after = after if after and after.left > stack[-1].right and after.top < stack[-1].bottom else None
        if by_column:  # what is drawn before and after is then not beside it
            before = after = None
        lines = [stack[0]]
        for a, b in pairwise(stack):
            # A line past the level of the cell beside it cannot belong to another row.
            is_held = (after and b.top - 0.3 * b.size > after.top < a.top + 0.8 * a.size) or (
                before and a.top + 0.3 * a.size < before.top > b.top - 0.8 * a.size
            )
            pitch, limit = b.baseline - a.baseline, limits.get(round(a.size))
            if _are_figures(a, b):
                wraps = is_held and b.text[0] in _ASIDE
            elif is_held or limit:
                wraps = is_held or pitch < (limit or 0)
            else:
                wraps = _reads_on(lines, b, after, runs)
            if not wraps:
                yield Cell(lines)
                lines = []
            lines.append(b)
        yield Cell(lines)


def _is_drawn_by_column(stacks: list[list[Run]]) -> bool:
    n_figures = sum(_shape(run.text) is Shape.FIGURE for stack in stacks for run in stack)
    pairs = (pair for stack in stacks for pair in pairwise(stack))
    return sum(_are_figures(a, b) and b.text[0] not in _ASIDE for a, b in pairs) > n_figures / 4


def _wrapping_limits(stacks: list[list[Run]]) -> dict[int, float]:
    """By the size of the font, how far apart a cell's lines can be, if rows are farther apart than that."""
    found, wrapped = defaultdict(list), defaultdict(list)
    for index, stack in enumerate(stacks):
        run = stack[0]
        if len(stack) == 1 and index and stacks[index - 1][-1].right < run.left:
            later = (one[0] for one in stacks[index + 2 : index + 30])
            below = next((one for one in later if overlap(run, one) > 0), None)
            if below and 0.8 * run.size < below.baseline - run.baseline < 3 * run.size:
                found[round(run.size)].append(below.baseline - run.baseline)
    lines = {size: 1.22 * size for size in found}
    for a, b in (pair for stack in stacks for pair in pairwise(stack)):
        if round(a.size) in lines and b.text[0].islower() and a.size == b.size:
            wrapped[round(a.size)].append(b.baseline - a.baseline)
    lines |= {size: median(pitches) for size, pitches in wrapped.items()}
    rows = {size: sorted(pitches)[len(pitches) // 8] for size, pitches in found.items()}
    return {
        size: min((lines[size] + pitch) / 2, lines[size] + _CLOSER * size)
        for size, pitch in rows.items()
        if pitch > lines[size] + _CLOSER * size
    }


def _are_figures(a: Run, b: Run) -> bool:
    return _shape(a.text) is Shape.FIGURE is _shape(b.text) and not _UNFINISHED.search(a.text)


def _reads_on(lines: list[Run], b: Run, after: Run | None, runs: list[Run]) -> bool:
    """Whether a line goes on with the cell above it, where rows are set as close as wrapped lines."""
    a = lines[-1]
    pitch = b.baseline - a.baseline
    if a.text.endswith(":") or a.bold != b.bold or abs(a.size - b.size) > 0.1 * a.size:
        return False
    if after and (
        max(line.right for line in lines) > after.left or _shape(b.text) is _shape(after.text) is Shape.PERIOD
    ):
        return False  # it spans the columns
    if b.text[0].islower() or b.text[0] == "(" or _UNFINISHED.search(a.text):
        return True
    if after is None or pitch > 1.3 * a.size:
        return False
    # The upper line wrapped if the next word had no room on it.
    column = [run for run in runs if overlap(run, a) > 0 and run.right <= after.left]
    limit = max(run.right for run in column)
    is_narrow = len(lines) > 1 or _DAY.match(b.text) or any(run.text[0].islower() for run in column)
    if not is_narrow and (a.right == limit or " " not in a.text):  # nothing shows that labels wrap at all
        return False
    return a.right + b.first_width > limit and after.left - limit < 6 * a.size
