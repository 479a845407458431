"""What was understood of a table, as plain data."""

from typing import Any

from tabverify.table.table import Table
from tabverify.values import Value


def describe(table: Table) -> dict[str, Any]:
    """The JSON of `tabverify show`. A merged cell is listed once, at its top-left corner."""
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
        "cells": [
            {"row": row, "col": col, "text": text, **_fields(_value(table, row, col))}
            for row, line in enumerate(table.grid)
            for col, text in enumerate(line)
            if table.origin(row, col) == (row, col)
        ],
    }


def _value(table: Table, row: int, col: int) -> Value | None:
    # A figure merged over its "$" column has its context in the column of figures.
    while (
        col not in table.columns
        and col + 1 < table.n_cols
        and table.origin(row, col + 1) == table.origin(row, col)
    ):
        col += 1
    return table.value(row, col)


def _fields(value: Value | None) -> dict[str, Any]:
    if value is None:
        return {"number": None}
    if value.date:
        fields = {"number": None, "kind": "date", "date": list(value.date), "unit": value.unit}
    elif value.kind == "time":
        fields = {
            "number": None,
            "kind": "time",
            "time": "{:02}:{:02}".format(*divmod(int(value.number), 60)),
        }
    else:
        fields = {key: getattr(value, key) for key in ("number", "kind", "scale", "step", "unit", "bound")}
    return fields | {"extras": [_fields(extra) for extra in value.extras]} if value.extras else fields
