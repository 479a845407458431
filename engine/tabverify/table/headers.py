"""Locate the title and header rows of a table that has no markup for them.

Rows are taken from the top down. The first is a header unless it is like the rows below. A further one needs
a reason: a merged cell reaches into it, it tells apart columns that share a heading, or it holds words or
periods where the columns hold figures.
"""

import re
from collections.abc import Sequence
from itertools import pairwise

from tabverify.table.hints import is_unit_note
from tabverify.table.sheet import AFFIXES, Shape, Sheet, shape_of
from tabverify.table.wrapped import UNFINISHED
from tabverify.values import parse_value

MAX_HEADER_ROWS = 6
_LOOKAHEAD = 12
NO_UNIT = frozenset({"-", "–", "—", "[-]", "(-)"})
# Opens a period that the next header row completes.
PERIOD_LEAD = re.compile(
    r"\b(?:end(?:ed|ing)|as (?:of|at)|fiscal|year end|due (?:by|in))\b"
    r"|^(?:at )?[a-z]+ [0-3]?[0-9],$|^(?:at )?3[01] [a-z]+$",
    re.I,
)
_NAMES_ROWS = re.compile(
    r"(?:name|model|method|system|item|team|player|group|sample|region|year|round|dose|k|n"
    r"|variable|characteristic|parameter)s?",
    re.I,
)
_COLUMN_NUMBER = re.compile(r"\([0-9]{1,2}\)")


def title_rows(sheet: Sheet) -> tuple[list[int], int]:
    """The rows that hold a title, and the first row after them."""
    filled = (row for row in range(sheet.n_rows) if any(sheet.grid[row]))
    titles: list[int] = []
    for row in filled:
        if sheet.lone_cell(row) is None:
            break
        titles.append(row)
        if len(titles) > 4 * MAX_HEADER_ROWS:
            return [], titles[0]
    else:
        return [], titles[0]  # a single column
    start = row
    left = min(
        col for line in sheet.grid[start : start + _LOOKAHEAD] for col, text in enumerate(line) if text
    )
    # A lone cell just above the header belongs to it if it stands over the figures or opens their period.
    while titles and titles[-1] == start - 1:
        col = sheet.lone_cell(titles[-1]) or 0
        text = sheet.grid[titles[-1]][col]
        opens_period = len(text) < 32 and PERIOD_LEAD.search(text) and not text[-1].isdigit()
        names_column = sheet.n_cols == 2 and start == row and _is_data(sheet, start)
        if col <= left and not opens_period and not names_column and sheet.origin(start, col)[0] == start:
            break
        start = titles.pop()
    return titles, start


def locate_headers(sheet: Sheet, start: int) -> list[int]:
    """The header rows, given the first row after any title."""
    if _is_data(sheet, start):
        return []
    headers = [start]
    for row in range(start + 1, min(start + 2 * MAX_HEADER_ROWS, sheet.n_rows - 1)):
        if not any(sheet.grid[row]):
            continue
        if len(headers) == MAX_HEADER_ROWS or not _continues(sheet, headers, row):
            break
        headers.append(row)
    return headers


def _below(sheet: Sheet, row: int) -> range:
    return range(row + 1, min(row + 1 + _LOOKAHEAD, sheet.n_rows))


def _is_data(sheet: Sheet, row: int) -> bool:
    """Whether a first row holds figures like those below it, so that the table has no header."""
    line, below = sheet.grid[row], _below(sheet, row)
    if not line[0] or not below or not any(text[-1:].isdigit() or text[:1].isdigit() for text in line):
        return False
    if _NAMES_ROWS.fullmatch(line[0]):
        return False
    values = []
    for col, text in enumerate(line):
        shape = shape_of(text)
        if shape is Shape.FIGURE:
            if sheet.spans_across(row, col) or re.search("[0-9] ?[A-Z] ?[0-9]", text):
                return False
            value = parse_value(text)
            others = [other for r in below if (other := parse_value(sheet.grid[r][col]))]
            if not value or not any(
                (other.unit, other.bound, len(other.extras), other.step < 1)
                == (value.unit, value.bound, len(value.extras), value.step < 1)
                or (text[0] in "$€£" and not value.bound and not value.extras)
                for other in others
            ):
                return False
            values.append(value.number)
        elif shape in (Shape.TEXT, Shape.PERIOD) and text not in AFFIXES:
            under = [shape_of(sheet.grid[r][col]) for r in below]
            if under.count(Shape.FIGURE) + under.count(Shape.PERIOD) > under.count(shape) * 2:
                return False
    # Round figures that rise from left to right are doses, sizes or rounds.
    steps = [round(b - a, 9) for a, b in pairwise(values)]
    is_series = (
        len(values) > 2 and min(steps) > 0 and (len(set(steps)) == 1 or all(v % 5 == 0 for v in values[2:]))
    )
    return bool(values) and not is_series and values != [1, 2]


def _continues(sheet: Sheet, headers: list[int], row: int) -> bool:
    line, above = sheet.grid[row], sheet.grid[headers[-1]]
    stub = next(
        col
        for col in range(sheet.n_cols)
        if any(sheet.grid[r][col] for r in (*headers, row, *_below(sheet, row)))
    )
    if sheet.lone_cell(row) == stub and sheet.origin(row, stub)[0] == row:
        return is_unit_note(line[stub])
    own = [col for col in range(stub + 1, sheet.n_cols) if line[col] and sheet.origin(row, col)[0] == row]
    if any(text and sheet.origin(row, col)[0] < row for col, text in enumerate(line)):
        return True
    if not own:
        return False
    # pandas writes the names of a frame's index in a row of their own, under blanks.
    if own[-1] == stub + len(own) < sheet.n_cols - 1 and line[stub] and not any(above[: own[-1] + 1]):
        return all(shape_of(text) is Shape.TEXT for text in line if text)
    if all(_COLUMN_NUMBER.fullmatch(line[col]) for col in own) and line[own[0]] == "(1)" and len(own) > 1:
        return True
    unlabelled = not line[stub] or line[stub] == above[stub] or line[stub].lower() in ("unit", "units")
    if not line[stub] and all(line[col] in NO_UNIT for col in own) and sheet.grid[row + 1][stub]:
        return True  # a row of units, where no column has one
    if line[own[-1]][-1] not in "123456789" and _states_units([line[col] for col in own]):
        return unlabelled or any(
            sheet.holds_figures(col, _below(sheet, row)) for col in own if is_unit_note(line[col])
        )
    merged = any(
        above[col]
        and above[col] == above[col + 1]
        and line[col]
        and line[col + 1]
        and line[col] != line[col + 1]
        for col in range(stub, sheet.n_cols - 1)
        if line[col] not in AFFIXES and line[col + 1] not in AFFIXES
    )
    if (
        not (unlabelled or merged)
        and all(above[col] for col in own)
        and shape_of(line[own[-1]]) is Shape.FIGURE
    ):
        return False  # the usual first row of data
    gaps = any(not above[col] and line[col] not in AFFIXES for col in own)
    shapes = {col: shape_of(line[col]) for col in own}
    figures = [col for col in own if shapes[col] is Shape.FIGURE]
    if figures:
        return (merged or gaps) and _figures_are_headings(sheet, row, figures, unlabelled)
    # Rows without a label may be more of the header.
    below = [r for r in _below(sheet, row) if sheet.grid[r][stub]] or _below(sheet, row)
    if all(line[col][0] + line[col][-1] == "()" and sheet.grid[row + 1][col][:1] != "(" for col in own):
        return True
    numeric = [col for col in own if sheet.holds_figures(col, below)]
    headings = [col for col in numeric if shapes[col] is not Shape.MISSING]
    if headings and 2 * len(headings) >= len(numeric):
        opened = any(PERIOD_LEAD.search(text) for text in above)
        stub_is_heading = shape_of(line[stub]) is Shape.TEXT and _all_values(sheet, stub, below)
        units = any(is_unit_note(text) for text in line if text)
        # Headings that are wrapped over rows end on the row that has the stub's.
        is_wrapped = any(UNFINISHED.search(above[col]) for col in headings)
        return unlabelled or merged or gaps or opened or stub_is_heading or units or is_wrapped
    if numeric:
        return merged and {line[col].lower() for col in numeric} == {"yes", "no"}
    periods = any(shapes[col] is Shape.PERIOD and _all_values(sheet, col, below) for col in own)
    return not periods and (merged or (gaps and unlabelled))


def _states_units(texts: list[str]) -> bool:
    """Whether cells are all units, or dashes for the columns that have none."""
    stated = [text for text in texts if text not in NO_UNIT]
    return bool(stated) and all(
        not text[0].isdigit() and not parse_value(text) and is_unit_note(text) for text in stated
    )


def _all_values(sheet: Sheet, col: int, rows: Sequence[int]) -> bool:
    return all(shape_of(sheet.grid[row][col]) is not Shape.TEXT for row in rows[len(rows) // 2 :])


def _figures_are_headings(sheet: Sheet, row: int, figures: list[int], unlabelled: bool) -> bool:
    """Under a shared heading, "10 mg" and "1–3 years" name columns; so does any figure that starts no row."""
    line, below = sheet.grid[row], _below(sheet, row)
    if unlabelled and any(sheet.grid[r][0] for r in below):
        return True
    for col in figures:
        value = parse_value(line[col])
        others = [other for r in below if (other := parse_value(sheet.grid[r][col]))]
        if not value or not others:
            return False
        form = (value.unit, value.bound, bool(value.extras))
        plain = form[0] in ("", "%", "$", "€", "£") and not value.bound
        if any((other.unit, other.bound, bool(other.extras)) == form for other in others) or (
            plain and not _repeats_in_groups(line, figures)
        ):
            return _repeats_in_groups(line, figures)
    return True


def _repeats_in_groups(line: tuple[str, ...], cols: list[int]) -> bool:
    """Whether a row reads like 1, 5, 10, 1, 5, 10."""
    texts = [line[col] for col in cols]
    size = len(set(texts))
    return 1 < size < len(texts) and texts == texts[:size] * (len(texts) // size)
