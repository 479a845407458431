"""Tell the tables that stand one under another in a grid from the sections of a single table."""

from collections.abc import Sequence
from itertools import pairwise

from tabverify.readers.captions import is_note
from tabverify.table.sheet import Shape, shape_of

Row = Sequence[str]
_LOOK = 3  # how many rows on each side of a gap are compared
_WORDS = (Shape.TEXT, Shape.PERIOD)


def stacked_tables(rows: Sequence[Row]) -> list[range]:
    """The rows of each table. A new one opens after a blank row, with headings of its own."""
    filled = [number for number, row in enumerate(rows) if any(row) and any(map(str.strip, row))]
    if not filled or filled[-1] - filled[0] == len(filled) - 1:
        return [range(len(rows))]
    wide = [number for number in filled if _n_filled(rows[number]) > 1]  # not titles, notes or section names
    is_filled = set(filled)
    edges, first = [0], 0  # `first` counts in `wide`: the header of the present table
    for at in range(2, len(wide) - 1):
        gaps = [number for number in range(wide[at - 1] + 1, wide[at]) if number not in is_filled]
        if not gaps or at - first < 2:
            continue
        above = [rows[number] for number in wide[max(first + 1, at - _LOOK) : at]]
        below = [rows[number] for number in wide[at + 1 : at + 1 + _LOOK]]
        titled = wide[at] - 1 in is_filled or len(gaps) > 1
        if _opens_table(rows[wide[at]], rows[wide[first]], above, below, titled):
            if not all(row[0].endswith(":") for row in above):  # "Account:, 1234" is a part of the title
                edges.append(_top(rows, gaps, wide[at]))
            first = at
    return [range(low, high) for low, high in pairwise([*edges, len(rows)])]


def _n_filled(row: Row) -> int:
    return sum(map(bool, map(str.strip, row)))


def _width(row: Row) -> int:
    return max(col for col, text in enumerate(row) if text.strip()) + 1


def _opens_table(row: Row, header: Row, above: list[Row], below: list[Row], titled: bool) -> bool:
    shapes = []
    for text in row:
        shapes.append(shape_of(text.strip()))
        if shapes[-1] is Shape.FIGURE:
            return False
    if is_note(f"{row[0].strip()}:") or row[0].endswith(":"):
        return False
    if list(row[1 : _width(row)]) == list(header[1 : _width(header)]):
        return True
    for col, shape in enumerate(shapes):
        over, under = _shapes(above, col), _shapes(below, col)
        if shape in _WORDS and Shape.FIGURE in under and shape not in under and shape not in over:
            return True
        if shape is Shape.TEXT and ({Shape.FIGURE} in (over, under) or under == {Shape.PERIOD}):
            return True
    # Tables of words alone differ only in their width.
    widths = {_width(one) for one in (row, *below)}
    return (
        len(widths) == 1 and (len(below) > 1 or titled) and widths.isdisjoint(map(_width, (header, *above)))
    )


def _shapes(rows: list[Row], col: int) -> set[Shape]:
    return {shape_of(row[col].strip()) for row in rows if col < len(row)} - {Shape.BLANK, Shape.MISSING}


def _top(rows: Sequence[Row], gaps: list[int], header: int) -> int:
    """The new table's first row. The lines between two tables are its title, unless they are notes."""
    between = (number for number in range(gaps[0], header) if number not in gaps)
    return next((number for number in between if not is_note("".join(rows[number]).strip())), header)
