"""Tables whose columns are split by spaces, as a terminal prints them or a PDF is copied."""

import re

from tabverify.errors import InputError
from tabverify.limits import check_cells
from tabverify.readers.stacked import stacked_tables
from tabverify.table.sheet import PREFIXES, SUFFIXES, Shape, shape_of

_RULE = re.compile(r"[-=_─━+ ]*[-=_─━]{3}[-=_─━+ ]*")
_CELL = re.compile(r"\S+(?: \S+)*")
_SCALES = {"thousand", "million", "billion", "bn", "m", "k"}
_SAMPLE_LINES = 200
_GROUPED = re.compile(r"(?<![\d.,])\d{1,3} \d{3}\b")


def is_spaced(text: str) -> bool:
    """Whether most lines have several columns, which only spaces part."""
    lines = _lines(text)[:_SAMPLE_LINES]
    lines = [line for line in lines if line]
    if len(lines) < 2:
        return False
    if _are_aligned(lines):
        return True
    rows = [row for row in map(_label_and_figures, lines) if len(row) > 1 and not row[0].endswith(",")]
    if len(rows) < max(2, len(lines) // 2):
        return False
    # "Store 1", "Store 2" under "Store name" are one column.
    return any(len(row) > 2 for row in rows) or (
        len(_headings(lines[0])) > 1 and len({row[0] for row in rows}) > 1
    )


def spaced_rows(text: str) -> list[list[str]]:
    """A row for each line. Refuses a table in which a figure's column is not certain."""
    lines = _lines(text)
    split = _CELL.findall if _are_aligned([line for line in lines if line][:_SAMPLE_LINES]) else None
    rows: list[list[str]] = []
    for table in stacked_tables([split(line) if split else _rough(line) for line in lines]):
        part = lines[table.start : table.stop]
        rows += aligned_rows(part, table.start) if split else _single_spaced(part, table.start)
    return rows


def _lines(text: str) -> list[str]:
    return ["" if _RULE.fullmatch(line) else line.rstrip() for line in text.replace("\xa0", " ").splitlines()]


def _are_aligned(lines: list[str]) -> bool:
    return sum("  " in line.strip() for line in lines) > len(lines) / 2


def aligned_rows(lines: list[str], lines_before: int = 0) -> list[list[str]]:
    """Cells are two spaces or more apart. In a short row, each goes to the column that it stands in."""
    cells = [_cells(line) for line in lines]
    width = max(map(len, cells))
    check_cells(len(lines), width)
    full = [row for row in cells if len(row) == width]
    columns = [(min(row[col][0] for row in full), max(row[col][1] for row in full)) for col in range(width)]
    rows = []
    for number, row in enumerate(cells, lines_before):
        if len(row) == width or (len(row) < 2 and (not row or row[0][0] < columns[0][1])):
            rows.append([text for *_, text in row])
            continue
        placed = [""] * width
        for start, end, text in row:
            under = [col for col, (low, high) in enumerate(columns) if start < high and low < end]
            words = text.split()
            pieces = [text] if len(under) == 1 else words
            if len(pieces) != len(under) or any(placed[col] for col in under):
                raise _unclear(number, f"which column {text!r} is in")
            for col, piece in zip(under, pieces, strict=True):
                placed[col] = piece
        rows.append(placed)
    return rows


def _cells(line: str) -> list[tuple[int, int, str]]:
    """Each cell's first and last column of characters, and its text. A "$" set apart is not a cell."""
    cells: list[tuple[int, int, str]] = []
    for match in _CELL.finditer(line):
        if cells and cells[-1][2] in PREFIXES and _is_figure(match[0]):
            cells[-1] = (cells[-1][0], match.end(), cells[-1][2] + match[0])
        else:
            cells.append((*match.span(), match[0]))
    return cells


def _rough(line: str) -> list[str]:
    row = _label_and_figures(line)
    return row if len(row) > 1 else line.split()


def _single_spaced(lines: list[str], lines_before: int) -> list[list[str]]:
    """A row is a label and its figures, and the line above the first such row is the header."""
    rows = [_label_and_figures(line) if line else [] for line in lines]
    data = [number for number, row in enumerate(rows) if Shape.FIGURE in map(shape_of, row[1:])]
    if not data:
        raise _unclear(lines_before, "where the columns part")
    width = min(len(rows[number]) for number in data)
    check_cells(len(rows), width)
    for number in data:
        if len(rows[number]) > width or _has_figure_inside(rows[number][0]):
            raise _unclear(lines_before + number, "which column each figure is in")
    head = next((number for number in reversed(range(data[0])) if lines[number]), None)
    for number, row in enumerate(rows):
        if row and number not in data and not (number > data[0] and len(row) == width):
            rows[number] = [" ".join(row).strip()]
    if head is not None:
        headings = _headings(lines[head])
        periods = _label_and_figures(lines[head])
        if len(periods) == width:
            headings = periods
        # Without a heading over the labels, one word too few may also mean "Net Sales", or "1 200".
        loose = " " in "".join(headings) or all(_GROUPED.search(lines[number]) for number in data)
        if len(headings) not in (width - 1, width) or (len(headings) == width - 1 > 1 and loose):
            raise _unclear(lines_before + head, "which words head which column")
        rows[head] = [""] * (width - len(headings)) + headings
    return rows


def _unclear(line: int, what: str) -> InputError:
    return InputError(
        f"line {line + 1}: spaces do not show {what}: put a tab, a comma or a | between columns"
    )


def _is_figure(word: str) -> bool:
    return shape_of(word) is not Shape.TEXT and (
        any(map(str.isdigit, word)) or word.lower() in ("-", "–", "—", "n/a")
    )


def _has_figure_inside(label: str) -> bool:
    """As "Bolt 12 steel" has: words follow a figure, so the row has columns of text too."""
    words = label.split()
    return len(words) > 1 and shape_of(words[-2]) is Shape.FIGURE and words[-1][0].isupper()


def _label_and_figures(line: str) -> list[str]:
    words: list[str] = []
    for word in line.split():
        follows = word in SUFFIXES or word in _SCALES or word == "±"
        if words and (
            words[-1] in PREFIXES or words[-1].endswith("±") or (follows and _is_figure(words[-1]))
        ):
            words[-1] += word if word in SUFFIXES or words[-1] in PREFIXES else f" {word}"
        else:
            words.append(word)
    n_label = len(words)
    while n_label and _is_figure(words[n_label - 1]):
        n_label -= 1
    return [" ".join(words[:n_label]), *words[n_label:]]


def _headings(line: str) -> list[str]:
    """A word in lower case or in brackets goes on with the heading before it: "Net sales", "Cost (%)"."""
    headings: list[str] = []
    for word in line.split():
        last = headings[-1] if headings else ""
        if last and (
            word[0] in "(%" or last.count("(") > last.count(")") or (word.islower() and last[0].isupper())
        ):
            headings[-1] += f" {word}"
        else:
            headings.append(word)
    return headings
