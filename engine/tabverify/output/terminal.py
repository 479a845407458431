"""Verdicts and tables in a terminal. Users' text only ever goes in as `plain` text, never as markup."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

from rich import box
from rich.console import Console
from rich.table import Table as Grid
from rich.text import Text

from tabverify.output.text import counted, printable
from tabverify.output.window import columns_within, rows_around
from tabverify.table import Table

if TYPE_CHECKING:
    from tabverify.result import Evidence, Result

LABEL_STYLES = {"entailed": "bold green", "refuted": "bold red", "unknown": "bold yellow"}
_REASONS = {
    "not_in_table": "the table does not tell",
    "not_understood": "the sentence was not understood",
    "low_confidence": "under the confidence asked for",
}
# By role: the mark, its ASCII stand-in, its style and what it means.
_MARKS = {
    "value": ("▶", "=>", "bold reverse", "deciding cell"),
    "header": ("▷", "->", "underline", "header"),
}
_LONGEST_CELL = 200
_NARROW_CELL = 16  # longer text may wrap to make room for another column
_PADDING = 3


class _Console(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError  # rich would exit with status 1, which means "refuted"


def console() -> Console:
    return _Console(markup=False, emoji=False, highlight=False)


def plain(text: str, style: str = "") -> Text:
    return Text(printable(text), style)


def new_grid(*headers: str, right: Sequence[int] = ()) -> Grid:
    """An empty table in the house style; the columns numbered in `right` hold figures."""
    grid = Grid(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, header_style="dim")
    for number, header in enumerate(headers):
        grid.add_column(plain(header), justify="right" if number in right else "left", overflow="fold")
    return grid


def print_result(out: Console, table: Table, result: Result) -> None:
    """The verdict, the calculation, and the part of the table that holds the evidence."""
    note = _REASONS[result.reason] if result.reason else _percent(result.probabilities[result.label])
    verdict = plain(result.label.upper(), LABEL_STYLES[result.label])
    out.print(Text.assemble(verdict, plain(f" ({note})  "), plain(result.statement, "bold")), soft_wrap=True)
    out.print(plain(result.explanation), soft_wrap=True)
    for figure in result.figures:
        expected = f", should be {figure.expected}" if figure.status == "refuted" and figure.expected else ""
        out.print(plain(f"  {figure.text}: {figure.status}{expected}"), soft_wrap=True)
    if result.pruned:
        out.print(plain("A network saw only part of the table.", "dim"))
    if result.evidence:
        out.print()
        ranked = sorted(result.evidence, key=lambda cell: (cell.role != "value", -cell.score))
        print_table(out, table, rows_around(table, (cell.row for cell in ranked)), ranked)


def print_table(
    out: Console,
    table: Table,
    rows: Sequence[int],
    evidence: Sequence[Evidence] = (),
    notes: Mapping[int, str] | None = None,
) -> None:
    """These rows, numbered as in the user's grid, in as many columns as fit; then what is left out."""
    marks = {role: (mark[out.options.ascii_only], mark[2]) for role, mark in _MARKS.items()}
    lit = {table.origin(cell.row, cell.col): marks[cell.role] for cell in evidence}
    gutter = {row: f"{(notes or {}).get(row, '')} {row}".strip() for row in rows}

    def width_of(col: int) -> int:
        cells = (_cell(table, row, col, lit) for row in rows)
        return _PADDING + max((min(cell.cell_len, _NARROW_CELL) for cell in cells), default=0)

    room = out.width - max(map(len, gutter.values()), default=0)
    cols = columns_within(table, (cell.col for cell in evidence), width_of, room)
    figures = [place for place, col in enumerate(cols, 1) if _mostly_figures(table, rows, col)]
    grid = new_grid("", *map(str, cols), right=[0, *figures])
    body, drawn = set(table.body_rows), set()
    gap = plain("..." if out.options.ascii_only else "⋮", "dim")
    for above, row in pairwise([-1, *rows, table.n_rows]):
        if not body.isdisjoint(range(above + 1, row)):
            grid.add_row(gap)
        if row < table.n_rows:
            cells = []
            for col in cols:  # a merged cell is drawn once
                origin = table.origin(row, col)
                cells.append(Text() if origin in drawn else _cell(table, row, col, lit))
                drawn.add(origin)
            grid.add_row(plain(gutter[row], "dim"), *cells, style="bold" if row in table.header_rows else "")
    out.print(grid)

    roles = {cell.role for cell in evidence}
    key = "   ".join(f"{marks[role][0]} {mark[3]}" for role, mark in _MARKS.items() if role in roles)
    missing = {
        "row": len(body.union(table.header_rows).difference(rows)),
        "column": len(set(table.columns).difference(cols)),
        "evidence cell": len(lit.keys() - drawn),
    }
    left_out = ", ".join(counted(number, noun) for noun, number in missing.items() if number)
    for line in filter(None, [key, left_out and f"Not shown: {left_out}."]):
        out.print(plain(line, "dim"))


def _percent(chance: float) -> str:
    return ">99%" if chance > 0.99 else f"{chance:.0%}"  # rounding must not claim certainty


def _cell(table: Table, row: int, col: int, lit: Mapping[tuple[int, int], tuple[str, str]]) -> Text:
    text = table.grid[row][col]
    if len(text) > _LONGEST_CELL:
        text = f"{text[:_LONGEST_CELL]}... ({counted(len(text) - _LONGEST_CELL, 'more character')})"
    if mark := lit.get(table.origin(row, col)):
        return plain(f"{mark[0]} {text}", mark[1])
    return plain(text)


def _mostly_figures(table: Table, rows: Sequence[int], col: int) -> bool:
    filled = [row for row in rows if row not in table.header_rows and table.grid[row][col]]
    return 2 * sum(table.value(row, col) is not None for row in filled) > len(filled)
