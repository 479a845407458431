"""Give every row and column its part: title, header, heading, data, note; label, content or spacer."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from tabverify.errors import InputError
from tabverify.table.headers import locate_headers, title_rows
from tabverify.table.hints import is_unit_note, read_hint
from tabverify.table.names import are_database_names
from tabverify.table.pairs import lists_pairs
from tabverify.table.panels import named_panels, panel_rows
from tabverify.table.sheet import AFFIXES, SAMPLE_ROWS, Shape, Sheet, shape_of
from tabverify.table.wrapped import wrapped_labels

MAX_LABEL_COLS = 3
_NOTE = re.compile(
    r"(?i:notes?|sources?|abbreviations?|key|legend|nb)\b ?[:.]|[*∗⁎†‡§¶⁰¹²³⁴-⁹ᵃ-ᶻ]|\(\w\) ?\w"
    r"|[a-e1-9][.)]? [A-Z]"
)
_RANK = re.compile(r"(?:#|no|nr|pos|position|rank|place|rk|index|id|s/?n|unnamed: 0|)\.?", re.I)
_MARK = re.compile(r"(?:\([1-9a-z]\),? ?)+|[*†‡]+")
# Stub headings over attributes or line items, rather than over a list of like things.
ATTRIBUTES = re.compile(
    r"(?:feature|attribute|characteristic|metric|spec|parameter|variable|propert|measure|indicator)", re.I
)
_LINE_ITEMS = re.compile(
    r"(?:line )?items?$|description|particulars|account|categor|outcome|model|method|system", re.I
)


class Layout(NamedTuple):
    title_rows: tuple[int, ...]
    header_rows: tuple[int, ...]
    heading_rows: tuple[int, ...]  # rows that open a section
    body_rows: tuple[int, ...]
    note_rows: tuple[int, ...]
    columns: tuple[int, ...]
    label_cols: tuple[int, ...]
    panel_rows: tuple[int, ...] = ()  # further headers; one with a name in its first cell is a heading too
    wrapped_rows: tuple[tuple[int, int], ...] = ()  # a line of a wrapped label, and the row that it names


def lay_out(sheet: Sheet, header_rows: int | tuple[int, ...] | None) -> Layout:
    if sheet.is_records and header_rows is not None:
        return _lay_out_records(sheet, header_rows)
    grid = sheet.grid
    titles, headers = _top(sheet, header_rows)
    start = max([-1, *titles, *headers[:1]]) + 1
    rows = [row for row in sheet.filled_rows(start) if row not in headers]
    panels = panel_rows(sheet, headers, rows)
    # A header that is repeated further down, as on each printed page, is not data.
    repeated = {grid[row] for row in headers if sheet.lone_cell(row) != 0}
    first_texts = {line[0] for line in repeated}
    rows = [r for r in rows if r == rows[0] or grid[r][0] not in first_texts or grid[r] not in repeated]
    if panels:
        rows = sorted(set(rows).difference(panels))
        if all(grid[row] in repeated for row in panels):
            panels = []
    lone = {
        r: col for r in rows if (sheet.origins or "" in grid[r]) and (col := sheet.lone_cell(r)) is not None
    }
    full = [r for r in rows if r not in lone] if lone else rows
    columns = _columns(sheet, headers, full or rows, lone)
    if len(columns) < 2 or not full:
        lone = {}
    notes = _notes(sheet, rows, lone, columns)
    rows = rows[: len(rows) - len(notes)]
    wrapped, headings = {}, []
    if lone and not (len(headers) == 1 and are_database_names(grid[headers[0]])):
        wrapped = wrapped_labels(sheet, rows, lone, columns[0])
        rows = [row for row in rows if row not in wrapped]
        headings = _headings(sheet, headers, rows, lone, columns)
        rows = sorted(set(rows).difference(headings))
    headings = sorted(headings + named_panels(sheet, headers, panels, columns[0]))
    labels = _label_cols(sheet, headers, rows[:SAMPLE_ROWS], columns)
    return Layout(
        title_rows=tuple(titles),
        header_rows=tuple(headers),
        heading_rows=tuple(headings),
        body_rows=tuple(rows),
        note_rows=tuple(notes),
        columns=tuple(columns),
        label_cols=tuple(labels),
        panel_rows=tuple(panels),
        wrapped_rows=tuple(wrapped.items()),
    )


def _lay_out_records(sheet: Sheet, header_rows: int | tuple[int, ...]) -> Layout:
    """No row of a query's result or a long DataFrame is a heading, however many of its cells are blank."""
    headers = list(range(header_rows) if isinstance(header_rows, int) else header_rows)
    start = headers[-1] + 1 if headers else 0
    titles = [row for row in range(start) if row not in headers and any(sheet.grid[row])]
    rows = sheet.filled_rows(start)
    columns = list(range(sheet.n_cols))
    notes = []
    if sheet.is_long and len(columns) > 1 and rows and sheet.lone_cell(rows[-1]) == 0:  # read from a sheet
        tail = list(rows[-SAMPLE_ROWS:])
        notes = _notes(sheet, tail, {row: 0 for row in tail if sheet.lone_cell(row) == 0}, columns)
        rows = rows[: len(rows) - len(notes)]
    labels = _label_cols(sheet, headers, list(rows[:SAMPLE_ROWS]), columns)
    return Layout(tuple(titles), tuple(headers), (), tuple(rows), tuple(notes), tuple(columns), tuple(labels))


def check_header_rows(header_rows: object, n_rows: int) -> int | tuple[int, ...] | None:
    if header_rows is None:
        return None
    if isinstance(header_rows, int):
        if 0 <= header_rows <= n_rows:
            return header_rows
        raise InputError(f"header_rows is {header_rows}, but must be from 0 to the table's {n_rows} rows")
    if not isinstance(header_rows, Sequence) or not all(isinstance(row, int) for row in header_rows):
        raise InputError("header_rows must be a count or a list of row numbers")
    if not all(0 <= row < n_rows for row in header_rows):
        raise InputError(f"header_rows names a row outside the table's {n_rows} rows")
    return tuple(sorted(set(header_rows)))


def _top(sheet: Sheet, given: int | tuple[int, ...] | None) -> tuple[list[int], list[int]]:
    """The title rows and the header rows."""
    titles, start = title_rows(sheet)
    if given is None:
        return titles, [] if lists_pairs(sheet, start) else locate_headers(sheet, start)
    if isinstance(given, int):
        return titles, [row for row in range(start, sheet.n_rows) if any(sheet.grid[row])][:given]
    if not given:
        return [], []
    headers = [row for row in given if row >= start and any(sheet.grid[row])]
    if not headers:  # the markup holds only a title, or blanks as in a Markdown table without a header
        if lists_pairs(sheet, start, is_marked=True):
            return titles, []
        headers = locate_headers(sheet, start)
        if titles and not headers:
            return [row for row in titles if row < given[0]], [row for row in titles if row in given]
    return [row for row in range(headers[0] if headers else start) if any(sheet.grid[row])], headers


def _columns(sheet: Sheet, headers: list[int], rows: list[int], lone: dict[int, int]) -> list[int]:
    grid, across = sheet.grid, sheet.spans_across
    content = [
        any(grid[r][col] not in AFFIXES and not across(r, col) and not across(r, col - 1) for r in rows)
        for col in range(sheet.n_cols)
    ]
    for col in range(1, sheet.n_cols):  # footnote marks, set beside the figures
        if content[col] and headers and not any(grid[r][col] for r in headers):
            marks = [grid[r][col] for r in rows[:SAMPLE_ROWS] if grid[r][col] not in AFFIXES]
            is_marks = 0 < 2 * len(marks) <= len(rows) <= SAMPLE_ROWS and all(map(_MARK.fullmatch, marks))
            content[col] = not is_marks
    if all(content):
        return list(range(sheet.n_cols))
    own_rows = set(rows)
    for row, col in dict.fromkeys(sheet.origins.values()):  # text merged over columns that have no other
        if row in own_rows and row not in lone and grid[row][col] not in AFFIXES:
            end = col
            while across(row, end):
                end += 1
            content[col] = content[col] or not any(content[col : end + 1])
    for col in range(sheet.n_cols):
        named = any(grid[r][col] and not across(r, col) and not across(r, col - 1) for r in headers[-1:])
        # A heading over "$" signs belongs to the figures beside them.
        lends = (
            col + 1 < sheet.n_cols and content[col + 1] and not any(grid[r][col + 1] for r in headers[-1:])
        )
        content[col] = content[col] or (named and not lends)
    for row, col in lone.items():
        if (
            not any(content[: col + 1])
            and shape_of(grid[row][col]) is not Shape.FIGURE
            and not across(row, col)
        ):
            content[col] = any(grid[r][col] for r in headers)
    return [col for col in range(sheet.n_cols) if content[col]] or [
        col for col in range(sheet.n_cols) if any(line[col] for line in grid)
    ]


def _notes(sheet: Sheet, rows: list[int], lone: dict[int, int], columns: list[int]) -> list[int]:
    """The footnotes among the lone cells that end the table."""
    first = len(rows)
    while first and lone.get(rows[first - 1], sheet.n_cols) <= columns[0]:
        first -= 1
    for at in range(first, len(rows)):
        row, col = rows[at], lone[rows[at]]
        text = sheet.grid[row][col]
        longest = max(
            len(sheet.grid[r][columns[0]]) for r in rows[max(first - SAMPLE_ROWS, 0) : first] or [row]
        )
        is_prose = text.count(" ") >= 4 and (text.endswith(".") or len(text) > 1.5 * longest)
        set_apart = sheet.spans_across(row, col) or not any(sheet.grid[row - 1])
        if is_prose or set_apart or _NOTE.match(text) or is_unit_note(text):
            return rows[at:]
    return []


def _headings(
    sheet: Sheet, headers: list[int], rows: list[int], lone: dict[int, int], columns: list[int]
) -> list[int]:
    """Tell the lone cells that open a section from rows whose figures are missing."""
    grid, stub = sheet.grid, columns[0]
    stub_heading = " ".join(grid[row][stub] for row in headers).strip()
    lists_things = bool(stub_heading) and not (
        ATTRIBUTES.search(stub_heading) or _LINE_ITEMS.match(stub_heading) or read_hint(stub_heading).scale
    )
    totalled = {
        grid[row][stub].lower().removeprefix("total ")
        for row in rows
        if grid[row][stub][:6].lower() == "total "
    }
    candidates = [(row, after) for row, after in pairwise(rows) if row in lone]
    labelled = [row for row, _ in candidates if lone[row] <= stub]
    # Sections begin at the top, and hold more than one row on average.
    from_the_top = bool(labelled) and labelled[0] == rows[0] and len(rows) >= 2.5 * len(labelled)
    if len(columns) == 2:
        sectioned = (from_the_top and len(labelled) > 1) or (not lists_things and bool(totalled))
    else:
        sectioned = not lists_things or (from_the_top and (len(labelled) > 1 or bool(totalled)))
    headings = []
    for row, after in candidates:
        col = lone[row]
        text = grid[row][col]
        if sheet.origin(row, col)[0] != row:
            continue
        if col > stub:  # a heading set over the figures
            is_heading = (
                shape_of(text) in (Shape.TEXT, Shape.PERIOD) and shape_of(grid[after][col]) is Shape.FIGURE
            )
        else:
            hint = read_hint(text)
            marked = sheet.spans_across(row, col) or text.endswith(":") or text.lower() in totalled
            stands_out = (text.isupper() and len(text) > 4 and not grid[after][stub].isupper()) or col < stub
            is_heading = (
                marked or stands_out or sectioned or hint.pair or bool(hint.scale) or not grid[after][stub]
            )
        if is_heading:
            headings.append(row)
    return headings


def _label_cols(sheet: Sheet, headers: list[int], rows: list[int], columns: list[int]) -> list[int]:
    grid = sheet.grid
    if len(columns) < 2 or not rows:
        return columns[:1]

    def holds_text(col: int) -> bool:
        shapes = [shape_of(grid[row][col]) for row in rows[:8]]
        return 2 * shapes.count(Shape.TEXT) > len(shapes) - shapes.count(Shape.BLANK)

    heading = grid[headers[-1]][columns[0]] if headers else ""
    if _RANK.fullmatch(heading) and sheet.holds_figures(columns[0], rows) and holds_text(columns[1]):
        columns = columns[1:]  # a rank is a figure about the row, not its name
    labels = columns[:1]
    for col in columns[1 : min(MAX_LABEL_COLS, len(columns) - 1)]:
        names = [tuple(grid[row][c] for c in labels) for row in rows]
        blanks = sum(not name[-1] for name in names)
        if len(set(names)) == len(names) and not blanks:
            break
        if not holds_text(col):
            # Doses or years name rows too, when the same ones come back in each group.
            texts = [grid[row][col] for row in rows]
            groups = len(set(names) - {("",) * len(labels)})
            if not (
                all(texts)
                and 1 < len(set(texts)) <= len(texts) / 2
                and len(set(texts)) * groups <= 1.25 * len(texts)
            ):
                break
        labels.append(col)
    return labels
