"""Records, as dictionaries or the rows of a database cursor, as rows under a header."""

import json
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np

from tabverify import limits
from tabverify.errors import InputError
from tabverify.table.grid import cell_text

Path = tuple[str, ...]
_MAX_KEY_DEPTH = 8  # each level of nested objects is a header row; anything deeper stays JSON text
_NESTED = (list, tuple, dict, np.ndarray)  # pandas holds Arrow's lists as arrays
_FETCHED = 10_000


def is_record(row: object) -> bool:
    """A mapping, a named tuple, or a row of sqlite3 or SQLAlchemy."""
    return hasattr(row, "_asdict") or (hasattr(row, "keys") and not hasattr(row, "iloc"))


def record_rows(records: Sequence[Any]) -> tuple[list[list[Any]], int]:
    """The rows, header included, and how many are the header."""
    flat = [row if type(row) is dict else _as_dict(row, number) for number, row in enumerate(records)]
    if not any(issubclass(kind, _NESTED) for kind in {type(cell) for row in flat for cell in row.values()}):
        names = list(dict.fromkeys(chain.from_iterable(flat)))
        limits.check_cells(1 + len(flat), len(names))
        return [names, *(list(map(record.get, names)) for record in flat)], 1
    flat = [dict(_leaves(record, ())) for record in flat]
    paths = list(dict.fromkeys(path for record in flat for path in record))
    # A null in place of a nested object is a gap in that object's columns, not a column.
    if parents := {path[:end] for path in paths for end in range(1, len(path))}:
        filled = {path for record in flat for path, cell in record.items() if cell_text(cell)}
        paths = [path for path in paths if path in filled or path not in parents]
    depth = max(map(len, paths), default=1)
    limits.check_cells(depth + len(flat), len(paths))
    header = [[path[min(level, len(path) - 1)] for path in paths] for level in range(depth)]
    return [*header, *([record.get(path) for path in paths] for record in flat)], depth


def cursor_rows(cursor: Any) -> list[list[Any]]:
    """The header and the remaining rows of a DB-API cursor, or of SQLAlchemy's result."""
    names = list(cursor.keys()) if hasattr(type(cursor), "keys") else [c[0] for c in cursor.description or ()]
    if not names:
        raise InputError("the cursor has no result: execute a query that returns rows first")
    rows = [names]
    while fetched := cursor.fetchmany(_FETCHED):
        limits.check_cells(len(rows) + len(fetched), len(names))
        rows += [list(map(flat_cell, row.values() if isinstance(row, Mapping) else row)) for row in fetched]
    return rows


def flat_cell(cell: Any) -> Any:
    """A list or an object as the text of one cell. A scalar stays as it is."""
    if isinstance(cell, str) or not isinstance(cell, _NESTED):
        return cell
    if not isinstance(cell, dict) and not any(isinstance(item, _NESTED) for item in cell):
        return "; ".join(map(cell_text, cell))
    try:
        return json.dumps(cell, ensure_ascii=False, default=str)
    except TypeError:  # keys that JSON lacks
        return str(cell)
    except (RecursionError, ValueError):
        raise InputError(f"a cell is nested deeper than the limit of {limits.MAX_DEPTH} levels") from None


def _as_dict(record: Any, number: int) -> dict[Any, Any]:
    if not is_record(record):
        raise InputError(f"row {number} must be a record like the first, not {type(record).__name__}")
    return record._asdict() if hasattr(record, "_asdict") else dict(record)


def _leaves(record: Mapping[Any, Any], above: Path) -> Iterator[tuple[Path, Any]]:
    for key, value in record.items():
        if isinstance(value, dict) and len(above) + 1 < _MAX_KEY_DEPTH:
            yield from _leaves(value, (*above, key))
        else:
            yield (*above, key), flat_cell(value)
