"""Tables and results as HTML. Users' text only ever goes in through `escape`."""

import html
import re
from collections.abc import Callable, Iterable, Sequence

from tabverify.output.text import counted
from tabverify.output.window import rows_around
from tabverify.result import Result
from tabverify.table import Table

# Each verdict has a sign and a word, so that colour is never needed to tell them apart.
SIGNS = {"entailed": "✓", "refuted": "✗", "unknown": "?"}
_MOST_COLUMNS = 40
_NOT_TEXT = re.compile("[\x00\ud800-\udfff]")

# Notebooks drop style sheets from outputs that they do not trust, and their themes may be dark.
_LIT = {
    "value": "background:#ffd54f;color:#000;font-weight:bold;outline:2px solid #8a6500;outline-offset:-2px",
    "header": "background:#fff3c4;color:#000;text-decoration:underline",
}
_COLOURS = {"entailed": "#17703a", "refuted": "#b3261e", "unknown": "#666"}


def escape(text: str) -> str:
    return html.escape(_NOT_TEXT.sub("\ufffd", text))


def table_html(
    table: Table, rows: Sequence[int], focus: Iterable[int], attributes: Callable[[int, int], str]
) -> str:
    """These rows, and the columns in `focus` at least. `attributes` gives those of a cell by its origin."""
    first = range(min(table.n_cols, _MOST_COLUMNS))
    cols = sorted({*first, *focus})
    headers, lines = set(table.header_rows), []
    for down, row in enumerate(rows):
        cells = []
        for across, col in enumerate(cols):
            origin = table.origin(row, col)
            if (down and table.origin(rows[down - 1], col) == origin) or (
                across and table.origin(row, cols[across - 1]) == origin
            ):
                continue
            height = _run(table.origin(rows[n], col) == origin for n in range(down, len(rows)))
            width = _run(table.origin(row, cols[n]) == origin for n in range(across, len(cols)))
            spans = "".join(
                f' {name}="{n}"' for name, n in (("rowspan", height), ("colspan", width)) if n > 1
            )
            name = "th" if row in headers or col in table.label_cols else "td"
            cells.append(f"<{name}{spans}{attributes(*origin)}>{escape(table.grid[row][col])}</{name}>")
        kind = ' class="head"' if row in headers else ""
        lines.append(f"<tr{kind}>{''.join(cells)}</tr>")
    missing = {"row": len(set(table.body_rows).difference(rows)), "column": table.n_cols - len(cols)}
    left_out = " and ".join(counted(number, noun) for noun, number in missing.items() if number)
    return f"<table>{''.join(lines)}</table>" + (f"<small>Not shown: {left_out}.</small>" if left_out else "")


def _run(flags: Iterable[bool]) -> int:
    """How many are true before the first that is not."""
    length = 0
    for flag in flags:
        if not flag:
            break
        length += 1
    return length


def result_html(result: Result) -> str:
    """The verdict, the calculation, and the table with the evidence lit."""
    badge = f"background:{_COLOURS[result.label]};color:#fff;padding:1px 8px;border-radius:4px"
    parts = [
        f'<p><b style="{badge}">{SIGNS[result.label]} {result.label}</b> {escape(result.statement)}</p>',
        f"<p>{escape(result.explanation)}</p>",
    ]
    if (table := result.table) is not None:
        lit = {table.origin(cell.row, cell.col): f' style="{_LIT[cell.role]}"' for cell in result.evidence}
        ranked = sorted(result.evidence, key=lambda cell: cell.role != "value")
        rows = rows_around(table, (cell.row for cell in ranked), most=30)
        parts += [f"<p><i>{escape(table.caption)}</i></p>"] if table.caption else []
        parts.append(table_html(table, rows, (col for _, col in lit), lambda *cell: lit.get(cell, "")))
    # Jupyter would set the text between two dollar amounts as mathematics.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts).replace("$", "<span>$</span>")}</div>'
