"""A table's rows into a grid: find the columns, and the cells that span them."""

from bisect import bisect_left
from dataclasses import dataclass, field

from tabverify.limits import check_cells
from tabverify.readers.found import Found, Span
from tabverify.readers.pdf.headers import Column, header_spans, join_lines, under
from tabverify.readers.pdf.regions import is_data
from tabverify.readers.pdf.rows import Cell, Row

_MOST_HEADER_ROWS = 8


def table_of(rows: list[Row]) -> Found:
    n_header = _n_header(rows)
    rows = _without_repeats(rows, n_header or 1)
    columns = _columns(rows[n_header:], rows[:n_header])
    check_cells(len(rows), len(columns))
    places = header_spans(rows[:n_header], columns)
    grid = [[""] * len(columns) for _ in rows]
    placed: list[tuple[int, range, Cell]] = []
    for number, row in enumerate(rows):
        free = 0
        for cell in row.cells:
            cols = places.get(cell) or under(cell, columns)
            if number >= n_header or cols.start == 0:
                cols = cols[:1]
            cols = range(min(max(cols.start, free), cols.stop - 1), cols.stop)
            if grid[number][cols.start] or cols.start < free:
                col = placed[-1][1].start
                grid[number][col] += f" {cell.text}"
            else:
                grid[number][cols.start], free = cell.text, cols.stop
                placed.append((number, cols, cell))
    spans = _spans(placed, rows)
    merged = {span[:2] for span in spans}
    lone = {(row, cols.start): cell for row, cols, cell in placed if row < n_header}
    join_lines(grid, {place: cell for place, cell in lone.items() if place not in merged})
    kept = [number for number, row in enumerate(grid) if any(row)]  # the joined lines leave empty rows
    moved = [
        (bisect_left(kept, row), col, bisect_left(kept, row + n_rows), n_cols)
        for row, col, n_rows, n_cols in spans
    ]
    return Found([grid[number] for number in kept], [(top, col, end - top, n) for top, col, end, n in moved])


def _n_header(rows: list[Row]) -> int:
    """How many rows stand above the figures. Headings may be figures too, set in bold or with no label."""
    data = [number for number, row in enumerate(rows) if len(row.cells) > 1 and is_data(row)]
    if not data or data[0] > _MOST_HEADER_ROWS:
        return 1 if len(rows) > 1 else 0
    if len(data) > 1:
        first, second = rows[data[0]].cells, rows[data[1]].cells
        is_bold = all(cell.lines[0].bold for cell in first) and not second[-1].lines[0].bold
        if is_bold or first[0].left > second[0].right:
            return data[0] + 1
    return data[0]


def _without_repeats(rows: list[Row], n_header: int) -> list[Row]:
    """A table that runs over pages may repeat its header on each."""
    header = {row.text for row in rows[:n_header]}
    kept, is_top = rows[:n_header], False
    for above, row in zip(rows[n_header - 1 :], rows[n_header:], strict=False):
        is_top = (is_top or row.frame is not above.frame) and row.text in header
        if not is_top:
            kept.append(row)
    return kept


@dataclass
class _Stack(Column):
    rows: set[Row] = field(default_factory=set)


def _columns(body: list[Row], header: list[Row]) -> list[Column]:
    """Narrow cells first, so that one which lies over two columns is seen to span them."""
    stacks: list[_Stack] = []
    cells = [(cell, row) for row in body if len(row.cells) > 1 for cell in row.cells]
    for cell, row in sorted(cells, key=lambda pair: pair[0].right - pair[0].left):
        hit = [stack for stack in stacks if stack.left < cell.right and cell.left < stack.right]
        rows = set().union(*(stack.rows for stack in hit)) if len(hit) > 1 else hit[0].rows if hit else set()
        if len(rows) == sum(len(stack.rows) for stack in hit):  # no row has a cell in two of them
            rows.add(row)
            whole = _Stack(
                min([cell.left, *(s.left for s in hit)]), max([cell.right, *(s.right for s in hit)]), rows
            )
            stacks = [stack for stack in stacks if not any(stack is one for one in hit)] + [whole]
    stacks.sort(key=lambda stack: stack.left)
    headings = [cell for row in header for cell in row.cells]
    columns: list[_Stack] = []
    for stack in stacks:
        last = columns[-1] if columns else None
        if last and last.rows.isdisjoint(stack.rows) and not _headed_apart(last, stack, headings):
            last.right = stack.right
            last.rows |= stack.rows
        else:
            columns.append(stack)
    return list(columns)


def _headed_apart(first: Column, second: Column, headings: list[Cell]) -> bool:
    """Two stacks that never share a row are one column, set unevenly, unless each has its own heading."""
    over = [
        {cell for cell in headings if cell.left - cell.size < one.right and one.left < cell.right + cell.size}
        for one in (first, second)
    ]
    return bool(over[1] - over[0]) and (bool(over[0] - over[1]) or second.left - first.right > 40)


def _spans(placed: list[tuple[int, range, Cell]], rows: list[Row]) -> list[Span]:
    """A cell that is centred lower than the rest of its row spans the rows down to as far below it."""
    spans: list[Span] = []
    taken = {(number, col) for number, cols, _ in placed for col in cols}
    for number, cols, cell in placed:
        row, last = rows[number], number
        if cell.bottom > row.bottom + 0.3 * cell.size:
            reach = cell.bottom + (cell.top - row.top) + 0.5 * cell.size
            while (
                last + 1 < len(rows)
                and rows[last + 1].frame is row.frame
                and rows[last + 1].bottom < reach
                and taken.isdisjoint((last + 1, col) for col in cols)
            ):
                last += 1
                taken.update((last, col) for col in cols)
        if last > number or len(cols) > 1:
            spans.append((number, cols.start, last - number + 1, len(cols)))
    return spans
