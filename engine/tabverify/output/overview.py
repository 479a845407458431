"""How a table was understood, for a terminal."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain

from rich.console import Console

from tabverify.output.terminal import new_grid, plain, print_table
from tabverify.output.text import counted
from tabverify.output.window import MOST_ROWS, rows_around
from tabverify.table import Table
from tabverify.values import Value

_SCALES = {1e3: "thousands", 1e6: "millions", 1e9: "billions", 1e12: "trillions"}
_MOST_COLUMNS = 100
_MOST_READINGS = 3


def print_overview(out: Console, table: Table, everything: bool = False) -> None:
    """The table with the role of each row, then each column with its header path and its values."""
    size = f"{counted(table.n_rows, 'row')}, {counted(table.n_cols, 'column')}"
    facts = {
        "Name": table.name,
        "Caption": table.caption,
        "Legend": table.legend,
        "Size": size + ("; transposed, with one entity a column" if table.transposed else ""),
        "Header rows": ", ".join(map(str, table.header_rows)) or "none",
    }
    for name, fact in facts.items():
        if fact:
            out.print(plain(f"{name}: {fact}"), soft_wrap=True)
    out.print()

    body = table.body_rows
    if everything:
        rows = rows_around(table, body, table.n_rows)
    else:
        rows = rows_around(table, chain(body[:8], body[-3:], sorted(table.total_rows), body), 2 * MOST_ROWS)
    sections = (table.section_row(row) for row in rows if row not in table.header_rows)
    notes = dict.fromkeys(table.header_rows, "header") | dict.fromkeys(table.total_rows, "total")
    print_table(out, table, rows, notes=notes | {row: "section" for row in sections if row is not None})
    out.print()

    grid = new_grid("column", "header", "read as", "for example", right=[0])
    cols = table.columns if everything else table.columns[:_MOST_COLUMNS]
    for col in cols:
        role = "label " if col in table.label_cols else "total " if col in table.total_cols else ""
        texts = (f"{role}{col}", " > ".join(table.header_path(col)), *readings(table, col, body))
        grid.add_row(*map(plain, texts))
    out.print(grid)
    for col in cols:
        if doubt := table.doubt(col):
            out.print(plain(f"Column {col}: {doubt}", "yellow"), soft_wrap=True)
    if len(cols) < len(table.columns):
        out.print(plain(f"Not shown: {counted(len(table.columns) - len(cols), 'column')}.", "dim"))


def readings(table: Table, col: int, body: Sequence[int]) -> tuple[str, str]:
    """What the column's cells were read as, and the example most worth checking: its lowest figure."""
    values = [(table.grid[row][col], table.value(row, col)) for row in body if table.grid[row][col]]
    kinds = Counter(_kind(value) for _, value in values)
    listed = [kind if len(kinds) == 1 else f"{count:,} {kind}" for kind, count in kinds.most_common()]
    figures = [(value.number, text) for text, value in values if value and value.kind == "number"]
    example = ""
    if figures:
        number, text = min(figures)
        example = text if text == f"{number:.15g}" else f"{text} is {number:.15g}"
    return "; ".join(listed[:_MOST_READINGS] + ["..."] * (len(listed) > _MOST_READINGS)), example


def _kind(value: Value | None) -> str:
    if value is None:
        return "text"
    if value.kind != "number":
        return value.kind
    scale = "" if value.scale == 1 else _SCALES.get(value.scale, f"x {value.scale:g}")
    detail = ", ".join(filter(None, [value.unit, scale]))
    return f"number ({detail})" if detail else "number"
