"""Part of a table as HTML, with a mark wherever rows or columns are left out."""

import sys
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise, takewhile

from tabverify.output.text import counted, escape
from tabverify.table import Table

_MOST_COLUMNS = 40
_LINE = 96  # characters across a printed page, at the size that tables print in
_WRAPS_AT = 24
Slots = list[int | None]  # row or column numbers, with None for a gap


def first_columns(table: Table, focus: Iterable[int]) -> list[int]:
    return sorted({*range(min(table.n_cols, _MOST_COLUMNS)), *focus})


def columns_around(table: Table, rows: Sequence[int], focus: Iterable[int]) -> list[int]:
    """The label columns and `focus`, with the "$" or ")" that filings put in columns of their own."""
    chosen, content = set(focus), set(table.columns)
    beside = {col + step for col in chosen for step in (-1, 1) if 0 <= col + step < table.n_cols} - content
    body = set(rows).difference(table.header_rows)
    signs = (col for col in beside if any(table.grid[row][col] for row in body))
    return sorted({*table.label_cols, *chosen, *signs})


def page_widths(table: Table, rows: Sequence[int], cols: Sequence[int]) -> list[list[int]]:
    """The columns in runs that each fit across a printed page, with the row labels in every run."""
    headers = set(table.header_rows)

    def width(col: int) -> int:
        texts = ((row in headers, table.grid[row][col]) for row in rows)
        pieces = (piece for is_header, text in texts for piece in (text.split() if is_header else [text]))
        return 2 + min(max(map(len, pieces), default=0), _WRAPS_AT)

    labels = [col for col in cols if col in table.label_cols]
    room = max(_LINE - sum(map(width, labels)), _LINE // 3)
    runs: list[list[int]] = [[]]
    used, content = 0, set(table.columns)
    for col in cols:
        if col not in labels:
            used += (size := width(col))
            if used > room and runs[-1] and col in content:
                runs.append([])
                used = size
            runs[-1].append(col)
    return [sorted(labels + run) for run in runs]


def table_html(
    table: Table, rows: Sequence[int], cols: Sequence[int], attributes: Callable[[int, int], str]
) -> str:
    """These rows and columns, both ascending. `attributes` gives those of a cell by its origin."""
    down, across = _with_gaps(rows, table.body_rows), _with_gaps(cols, table.columns)
    head: Slots = list(takewhile(table.header_rows.__contains__, down))
    groups = {"thead": head, "tbody": down[len(head) :]}
    content = (
        f"<{tag}>{_rows(table, part, across, attributes)}</{tag}>" for tag, part in groups.items() if part
    )
    return f"<table>{''.join(content)}</table>"


def left_out(table: Table, rows: Sequence[int], cols: Sequence[int]) -> str:
    missing = {"row": _missing(rows, table.body_rows), "column": _missing(cols, table.columns)}
    listed = " and ".join(counted(number, noun) for noun, number in missing.items() if number)
    return f"<small>Not shown: {listed}.</small>" if listed else ""


def _between(content: Sequence[int], low: int, high: int) -> int:
    return bisect_left(content, high) - bisect_right(content, low)


def _missing(shown: Sequence[int], content: Sequence[int]) -> int:
    return sum(_between(content, low, high) for low, high in pairwise([-1, *shown, sys.maxsize]))


def _with_gaps(shown: Sequence[int], content: Sequence[int]) -> Slots:
    slots: Slots = []
    for low, high in pairwise([-1, *shown, sys.maxsize]):
        slots += [None, high] if _between(content, low, high) else [high]
    return slots[:-1]


def _rows(table: Table, down: Slots, across: Slots, attributes: Callable[[int, int], str]) -> str:
    origins = [
        [None if row is None or col is None else table.origin(row, col) for col in across] for row in down
    ]
    lines = []
    for y, row in enumerate(down):
        if row is None:
            marks = (
                f"<td{' class=label' * (col in table.label_cols)}>{'⋮' * (col is not None)}</td>"
                for col in across
            )
            lines.append(f'<tr class="gap" aria-label="Rows left out">{"".join(marks)}</tr>')
            continue
        cells = []
        for x, (col, origin) in enumerate(zip(across, origins[y], strict=True)):
            if col is None or origin is None:
                cells.append('<td class="gap" aria-label="Columns left out">⋯</td>')
            elif not ((y and origins[y - 1][x] == origin) or (x and origins[y][x - 1] == origin)):
                height = _run(origins[n][x] == origin for n in range(y, len(down)))
                width = _run(origins[y][n] == origin for n in range(x, len(across)))
                extra = "".join(
                    f' {name}="{n}"' for name, n in (("rowspan", height), ("colspan", width)) if n > 1
                )
                extra += ' class="label"' * (col in table.label_cols and width <= len(table.label_cols))
                tag = "th" if row in table.header_rows or col in table.label_cols else "td"
                cells.append(f"<{tag}{extra}{attributes(*origin)}>{escape(table.grid[row][col])}</{tag}>")
        lines.append(f"<tr>{''.join(cells)}</tr>")
    return "".join(lines)


def _run(flags: Iterable[bool]) -> int:
    """How many are true before the first that is not."""
    return sum(takewhile(bool, flags))
