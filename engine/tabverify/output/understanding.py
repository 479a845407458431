"""How a table was understood, as JSON."""

import json
import math
from collections.abc import Iterator
from typing import Any

from tabverify.table import Table
from tabverify.values import Value


def understanding_json(table: Table) -> Iterator[str]:
    """One JSON object, in pieces: as Python objects, a large table's cells would take gigabytes."""
    yield json.dumps(_structure(table))[:-1] + ', "cells": ['
    for row in range(table.n_rows):
        cells = [_cell(table, row, col) for col in range(table.n_cols)]
        yield (", " if row else "") + json.dumps(cells)[1:-1]
    yield "]}\n"


def _structure(table: Table) -> dict[str, Any]:
    return {
        "name": table.name,
        "caption": table.caption,
        "legend": table.legend,
        "n_rows": table.n_rows,
        "n_cols": table.n_cols,
        "header_rows": table.header_rows,
        "label_cols": table.label_cols,
        "total_rows": sorted(table.total_rows),
        "total_cols": sorted(table.total_cols),
        "transposed": table.transposed,
        "columns": [{"col": col, "header": table.header_path(col)} for col in table.columns],
        "rows": [
            {"row": row, "label": table.row_label(row), "section": table.section(row)}
            for row in table.body_rows
        ],
    }


def _cell(table: Table, row: int, col: int) -> dict[str, Any]:
    cell: dict[str, Any] = {"row": row, "col": col, "text": table.grid[row][col], "number": None}
    if (origin := table.origin(row, col)) != (row, col):
        cell["merged_with"] = origin
    value = table.value(row, col)
    return cell if value is None else cell | _value(value)


def _value(value: Value) -> dict[str, Any]:
    # A date's own number is a count of days, which is no figure of the cell's. A year alone is one.
    if value.date is not None:
        year, *rest = value.date
        return {"number": None if any(rest) else year, "kind": value.kind, "date": value.date}
    if value.kind == "time":
        return {"number": None, "kind": value.kind, "minutes": value.number}
    return {
        "number": value.number if math.isfinite(value.number) else None,
        "kind": value.kind,
        "scale": value.scale,
        "unit": value.unit,
        "step": value.step if math.isfinite(value.step) else None,
        "bound": value.bound,
        "extras": [_value(extra) for extra in value.extras],
    }
