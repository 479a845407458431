"""Tell the rows of tables from prose, and one table from the next."""

import re
from collections.abc import Iterator
from itertools import pairwise, product

from tabverify.readers.captions import is_label
from tabverify.readers.pdf.rows import Cell, Row, overlap
from tabverify.table.sheet import Shape

_MOST_BETWEEN = 5  # rows of one cell between two of several, in one table
_NIL = re.compile(r"[$€£]? ?[-–—]+ ?%?")


def regions(rows: list[Row]) -> Iterator[tuple[bool, list[Row]]]:
    """The rows in stretches, each with whether it is a table."""
    wide = [index for index, row in enumerate(rows) if len(row.cells) > 1]
    tables: list[list[int]] = []
    for at, index in enumerate(wide):
        ahead = [rows[one] for one in wide[at : at + 6] if one - index < 12]
        if tables and _continues(rows, tables[-1], index, ahead):
            tables[-1].append(index)
        else:
            tables.append([index])
    for above, table in pairwise(tables):
        # Headings that trail one table are the first of the next one's header.
        last = max((index for index in above if is_data(rows[index])), default=above[-1])
        are_close = above[-1] > last >= above[-1] - 3 and table[0] - above[-1] < 3
        if are_close and not any(map(_is_sentence, rows[last + 1 : table[0]])):
            table[:0] = above[above.index(last) + 1 :]
            del above[above.index(last) + 1 :]
    done = 0
    for table in tables:
        first = _top(rows, table, done)
        if _has_columns(rows[first : table[-1] + 1]):
            yield False, rows[done:first]
            done = table[-1] + 1
            yield True, rows[first:done]
    yield False, rows[done:]


def is_datum(cell: Cell) -> bool:
    return (cell.shape is Shape.FIGURE and not _is_mark(cell.text)) or bool(_NIL.fullmatch(cell.text))


def _is_mark(text: str) -> bool:
    return not any(map(str.isdecimal, text)) or bool(re.fullmatch(r"\(?(?:[$€£] ?)?['’]?000['’]?s?\)?", text))


def _has_columns(rows: list[Row]) -> bool:
    """Whether the gaps line up from row to row, as those in lines of prose do not."""
    for above, below in pairwise(row for row in rows if row is rows[0] or len(row.cells) > 1):
        for a, b in product(above.cells[len(above.cells) > 1 :], below.cells[1:]):
            offset = min(
                abs(a.left - b.left), abs(a.right - b.right), abs(a.left + a.right - b.left - b.right)
            )
            if offset < 1 or (is_datum(b) and overlap(a, b) > 0 and len(a.text) < 60):
                return True
    return False


def is_data(row: Row) -> bool:
    """Whether the row has figures, and more of them than of headings."""
    cells = row.cells[1:] or row.cells
    n_figures = sum(map(is_datum, cells))
    return n_figures > 0 and n_figures * 2 > sum(cell.shape is Shape.PERIOD for cell in cells) - 1


def _is_sentence(row: Row) -> bool:
    text = row.text
    return is_label(text) or (text.count(" ") > 4 and text.endswith((".", ".”", ".)"))) or len(text) > 250


def _continues(rows: list[Row], table: list[int], index: int, ahead: list[Row]) -> bool:
    row, between = rows[index], rows[table[-1] + 1 : index]
    if len(between) > _MOST_BETWEEN or any(map(_is_sentence, between)):
        return False
    stretch = rows[table[-1] : index + 1]
    for above, below in pairwise(stretch):
        if (
            above.frame is below.frame
            and below.top - max(c.bottom for c in above.cells) > 5 * row.cells[0].size
        ):
            return False
    data = [rows[one] for one in table[-12:] if is_data(rows[one])]
    known = [rows[one] for one in dict.fromkeys(table[:4] + table[-12:])]
    if not data:
        if len(table) > 3 and (between or _is_after_gap(row, known)) and not _fits(row, known[-3:]):
            return False
        reach = rows[table[-1]].cells[-1].right
        return not any(one.cells[0].right > reach and len(one.text) > 80 for one in between)
    if is_data(row):
        is_apart = between or row.frame is not data[-1].frame or _is_after_gap(row, known)
        return not is_apart or _fits(row, known)
    if any(row.text == rows[one].text for one in table[:4]) and row.frame is not data[-1].frame:
        return not between or between[-1].text in [
            one.text for one in rows[max(table[0] - 2, 0) : table[0] + 3]
        ]
    return not _is_header(row, data, ahead)


def _is_after_gap(row: Row, data: list[Row]) -> bool:
    return row.top - max(cell.bottom for cell in data[-1].cells) > 1.5 * row.cells[0].size


def _fits(row: Row, data: list[Row]) -> bool:
    """Whether most of its figures stand in the columns of the rows above, one to a column."""
    figures = [cell for cell in row.cells[1:] if is_datum(cell)] or row.cells[1:]
    columns = [cell for above in data for cell in above.cells[len(above.cells) >= len(row.cells) :]]
    n_under = sum(any(overlap(cell, other) > 0 for other in columns) for cell in figures)
    clash = any(sum(overlap(cell, other) > 0 for cell in figures) > 1 for other in columns if is_datum(other))
    return not clash and n_under * 2 >= len(figures)


def _is_header(row: Row, data: list[Row], ahead: list[Row]) -> bool:
    """Whether a row without figures, under rows with them, heads another table."""
    margin = min(one.cells[0].left for one in data)
    start = min(cell.left for one in data for cell in one.cells if is_datum(cell))
    cells = row.cells[row.cells[0].left < margin + 3 * row.cells[0].size :]
    words = [cell for cell in cells if cell.shape in (Shape.TEXT, Shape.PERIOD)]
    following = next(filter(is_data, ahead), None)
    if not words or (following is None and all(cell.right < start for cell in words)):
        return False
    if following and not _fits(following, data):
        return True
    if len({cell.text for cell in words if cell.shape is Shape.PERIOD}) > 1 and not any(
        c.shape is Shape.PERIOD for one in data for c in one.cells[1:]
    ):
        return True
    over_figures = [
        cell
        for cell in words
        if all(is_datum(c) for one in data for c in one.cells if overlap(cell, c) > 0) and cell.right > start
    ]
    is_bold = all(cell.lines[0].bold for cell in words) and not data[-1].cells[-1].lines[0].bold
    is_dated = any(cell.shape is Shape.PERIOD for cell in over_figures)
    is_plain_row = len(cells) < len(row.cells) and not (is_bold or is_dated or _is_after_gap(row, data))
    return bool(over_figures) and (not is_plain_row or len({cell.text for cell in over_figures}) > 1)


def _top(rows: list[Row], table: list[int], floor: int) -> int:
    """The table's first row: lone headings over its columns of figures belong to it."""
    first = table[0]
    margin = min(rows[index].cells[0].left for index in table)
    stub = min(rows[index].cells[0].right for index in table if rows[index].cells[0].left < margin + 1)
    second = min(rows[index].cells[1].left for index in table)
    while first > floor and len(rows[first - 1].cells) == 1 and table[0] - first < 4:
        row = rows[first - 1]
        cell = row.cells[0]
        is_near = row.frame is not rows[first].frame or rows[first].top - row.bottom < 2.5 * cell.size
        is_over = cell.left > max(stub, margin + 2 * cell.size) and cell.right > second
        # With no header yet, a line at the margin may be a section's name between the header and the figures.
        opens_section = (
            is_data(rows[table[0]])
            and cell.right < second
            and _has_heading_above(rows, first - 1, floor, second)
        )
        if not is_near or _is_sentence(row) or not (is_over or opens_section):
            break
        first -= 1
    return first


def _has_heading_above(rows: list[Row], index: int, floor: int, second: float) -> bool:
    return any(
        row.cells[0].left > second - 2 * row.cells[0].size for row in rows[max(floor, index - 3) : index]
    )
