"""What was understood of a table, as plain data."""

from typing import Any

from tabverify.table.table import Table
from tabverify.values import Value


def describe(table: Table) -> dict[str, Any]:
    """The JSON of `tabverify show`. For a large table, write its two halves in pieces."""
    cells = [cell for row in range(table.n_rows) for cell in describe_row(table, row)]
    return describe_structure(table) | {"cells": cells}


def describe_structure(table: Table) -> dict[str, Any]:
    layout = table.layout
    return {
        "name": table.name,
        "caption": table.caption,
        "legend": table.legend,
        "n_rows": table.n_rows,
        "n_cols": table.n_cols,
        "title_rows": list(layout.title_rows),
        "header_rows": list(layout.header_rows),
        "section_rows": list(layout.heading_rows),
        "total_rows": sorted(table.total_rows),
        "further_header_rows": list(layout.panel_rows),
        "footnote_rows": list(layout.note_rows),
        "label_cols": list(layout.label_cols),
        "total_cols": sorted(table.total_cols),
        "transposed": table.transposed,
        "doubts": [{"col": col, "message": table.doubt(col)} for col in table.columns if table.doubt(col)],
        "columns": [{"col": col, "header": list(table.header_path(col))} for col in table.columns],
        "rows": [
            {"row": row, "label": list(table.row_label(row)), "section": table.section(row)}
            for row in table.body_rows
        ],
    }


def describe_row(table: Table, row: int) -> list[dict[str, Any]]:
    cells = []
    for col, text in enumerate(table.grid[row]):
        cell = {"row": row, "col": col, "text": text, **_fields(table.value(row, col))}
        if (origin := table.origin(row, col)) != (row, col):
            cell["merged_with"] = list(origin)
        cells.append(cell)
    return cells


def _fields(value: Value | None) -> dict[str, Any]:
    if value is None:
        return {"number": None}
    fields: dict[str, Any]
    if value.date:  # its own number is a count of days, which is no figure of the cell's
        year, *rest = value.date
        fields = {"number": None if any(rest) else year, "kind": "date", "date": list(value.date)}
    elif value.kind == "time":
        fields = {"number": None, "kind": "time", "minutes": value.number}
    else:
        fields = {key: getattr(value, key) for key in ("number", "kind", "scale", "step", "unit", "bound")}
    if value.other:
        fields |= {"other": _fields(value.other), "doubt": value.doubt}
    if value.shown:
        fields["shown"] = _fields(value.shown)
    return fields | {"extras": [_fields(extra) for extra in value.extras]}
