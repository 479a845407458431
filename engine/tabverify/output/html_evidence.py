"""A report's tables, and for each finding its calculation with just the cells that decide it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from tabverify.output.findings import Cell, Finding
from tabverify.output.html import SIGNS
from tabverify.output.html_table import columns_around, first_columns, left_out, page_widths, table_html
from tabverify.output.text import counted, escape
from tabverify.output.window import rows_around
from tabverify.table import Table

if TYPE_CHECKING:
    from tabverify.audit import Report

_WHOLE_TABLE = 200  # rows; of a longer table, those with evidence and their neighbours are shown
_MOST_DECIDING_ROWS = 200  # for one finding, such as a sum over a long table


def finding_html(report: Report, finding: Finding, id: str) -> str:
    """Hidden on screen until it is chosen. In print, a refuted one stands under its paragraph."""
    claim, figure = finding.claim, finding.figure
    subject = escape(figure.text) if figure else ""
    if figure and figure.status == "refuted" and figure.expected:
        subject += f" <span>should be</span> {escape(figure.expected)}"
    parts = [
        f'<p class="verdict"><b>{SIGNS[finding.word]} {finding.word.capitalize()}</b> '
        f"<strong>{subject}</strong> <small>{escape(str(claim.place))}</small></p>"
    ]
    if finding.calculation:
        parts.append(f'<p class="calculation">{escape(finding.calculation)}</p>')
    parts += (_excerpt(report, index, cells) for index, cells in _by_table(report, finding.cells).items())
    if figure and claim.result.explanation != finding.calculation:
        why = f"The claim as a whole is {claim.label}. {escape(claim.result.explanation)}"
        parts.append(f'<p class="whole"><small>{why}</small></p>')
    section = f'<section class="finding {finding.status}">{"".join(parts)}</section>'
    if finding.status == "refuted":
        return f'<div id="{id}" class="on-paper">{section}</div>'
    # A browser does not parse this until it is asked for, so thousands do not slow the page's opening.
    return f'<script id="{id}" type="text/html">{section}</script>'


def tables_html(report: Report, findings: Iterable[Finding]) -> Iterator[str]:
    """Each table, with its deciding cells named so that the page can light them."""
    lit: dict[int, set[tuple[int, int]]] = defaultdict(set)
    for finding in findings:
        for index, cells in _by_table(report, finding.cells).items():
            lit[index] |= _first_rows(cells)
    for index, table in enumerate(report.tables):
        focus = sorted({row for row, _ in lit[index]})
        rows = sorted({*rows_around(table, focus, most=_WHOLE_TABLE), *focus})
        cols = first_columns(table, (col for _, col in lit[index]))
        grid = _grid(table, rows, cols, _named(lit[index]))
        legend = f"<p><small>{escape(table.legend)}</small></p>" if table.legend else ""
        notes = left_out(table, rows, cols) + legend
        yield f'<figure id="t{index}">{_caption(report, index)}{grid}{notes}</figure>'


def _by_table(report: Report, cells: Iterable[Cell]) -> dict[int, set[tuple[int, int]]]:
    grouped: dict[int, set[tuple[int, int]]] = defaultdict(set)
    for index, row, col in cells:
        grouped[index].add(report.tables[index].origin(row, col))
    return grouped


def _first_rows(cells: set[tuple[int, int]]) -> set[tuple[int, int]]:
    last = sorted({row for row, _ in cells})[:_MOST_DECIDING_ROWS][-1]
    return {cell for cell in cells if cell[0] <= last}


def _excerpt(report: Report, index: int, deciding: set[tuple[int, int]]) -> str:
    table, cells = report.tables[index], _first_rows(deciding)
    focus = {row for row, _ in cells}
    # A group's label may stand in an earlier row.
    above = {n for row in focus for n in (*table.section_rows(row), *(n for n, _ in table.label_cells(row)))}
    rows = sorted({*table.header_rows, *focus, *above})
    cols = columns_around(table, rows, (col for _, col in cells))
    grid = _grid(table, rows, cols, _named(cells, ' data-lit="value"'))
    more = len(deciding) - len(cells)
    note = f"<small>Not shown: {counted(more, 'more deciding cell')}.</small>" if more else ""
    button = f'<button type="button" data-table="{index}">Whole table</button>'
    whole = button if left_out(table, rows, cols) else ""
    return f"<figure>{_caption(report, index, whole)}{grid}{note}</figure>"


def _named(cells: set[tuple[int, int]], more: str = "") -> Callable[[int, int], str]:
    return lambda row, col: f' data-cell="{row}-{col}"{more}' if (row, col) in cells else ""


def _grid(
    table: Table, rows: Sequence[int], cols: Sequence[int], attributes: Callable[[int, int], str]
) -> str:
    """Paper cannot scroll, so a wide table has a second form for it, in several pieces."""
    whole, runs = table_html(table, rows, cols, attributes), page_widths(table, rows, cols)
    if len(runs) == 1:
        return f'<div class="grid">{whole}</div>'
    pieces = "".join(table_html(table, rows, run, attributes) for run in runs)
    return f'<div class="grid on-screen">{whole}</div><div class="on-paper">{pieces}</div>'


def _caption(report: Report, index: int, button: str = "") -> str:
    name, caption = report.table_name(index), report.tables[index].caption
    title = f"<b>{escape(name)}</b> {escape(caption) if name != caption else ''}"
    return f"<figcaption><span>{title}</span>{button}</figcaption>"
