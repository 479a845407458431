"""A result as HTML, for notebooks. Users' text only ever goes in through `escape`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tabverify.output.html_table import first_columns, left_out, table_html
from tabverify.output.text import escape
from tabverify.output.window import rows_around

if TYPE_CHECKING:
    from tabverify.result import Result

# Each verdict has a sign and a word, so that colour is never needed to tell them apart.
SIGNS = {"entailed": "✓", "refuted": "✗", "unknown": "?", "confirmed": "✓", "untraced": "?"}

# Notebooks drop style sheets from outputs that they do not trust, and their themes may be dark.
_LIT = {
    "value": "background:#ffd54f;color:#000;font-weight:bold;outline:2px solid #8a6500;outline-offset:-2px",
    "header": "background:#fff3c4;color:#000;text-decoration:underline",
}
_COLOURS = {"entailed": "#17703a", "refuted": "#b3261e", "unknown": "#666"}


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
        cols = first_columns(table, (col for _, col in lit))
        parts += [table_html(table, rows, cols, lambda *cell: lit.get(cell, "")), left_out(table, rows, cols)]
    # Jupyter would set the text between two dollar amounts as mathematics.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts).replace("$", "<span>$</span>")}</div>'
