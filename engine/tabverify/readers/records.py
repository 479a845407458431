"""JSON and JSON Lines: records, rows, columns, and the shapes that pandas writes."""

import io
import json
import re
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from typing import Any

from tabverify.errors import InputError
from tabverify.limits import check_cells, check_nesting
from tabverify.readers.found import Found
from tabverify.readers.source import too_deep
from tabverify.table.date_columns import names_a_date
from tabverify.table.records import flat_cell, record_rows
from tabverify.table.typed import Number

_EPOCH_MS = re.compile(r"-?[1-9][0-9]{10,12}")
_BOOLEANS = ("false", "true")
_DAY_MS = 86_400_000


def find_json(text: str) -> list[Found]:
    if not text.strip():
        return []
    try:
        return _tables(_loads(text))
    except json.JSONDecodeError as error:
        if error.msg == "Extra data":
            return _json_lines(text)
        raise InputError(
            f"malformed JSON at line {error.lineno}, column {error.colno}: {error.msg}"
        ) from None


def _json_lines(text: str) -> list[Found]:
    items = []
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        try:
            if line.strip():
                items.append(_loads(line.rstrip()))
        except json.JSONDecodeError as error:
            raise InputError(f"malformed JSON at line {number}, column {error.colno}: {error.msg}") from None
    return [from_rows(items, "the file")]


def from_rows(items: Any, what: str) -> Found:
    """A list of rows, header included, or a list of records."""
    if isinstance(items, list | tuple):
        if not items:
            return Found([[]])  # refused as empty, since a file or request can name its columns
        if all(isinstance(item, list | tuple) for item in items):
            check_cells(len(items), max(map(len, items), default=0))
            for number, row in enumerate(items):
                if any(isinstance(cell, list | dict) for cell in row):
                    raise InputError(f"{what} has a list or object for a cell in row {number}")
            return Found(items)
        if all(isinstance(item, dict) for item in items):
            return _from_records(items)
    raise InputError(f"{what} must be a list of rows (lists) or of records (objects)")


def _loads(text: str) -> Any:
    # Numbers stay as written, so 1.50 keeps its precision.
    try:
        value = json.loads(
            text, parse_float=Number, parse_int=str, parse_constant=_constant, object_pairs_hook=_object
        )
    except RecursionError:
        raise too_deep() from None
    check_nesting(value)
    return value


def _constant(name: str) -> str:
    return "" if name == "NaN" else name


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    result = dict(pairs)
    if len(result) < len(pairs):
        seen: set[str] = set()
        for key, _ in pairs:
            if key in seen:
                raise InputError(f"the key {key!r} appears twice in one JSON object")
            seen.add(key)
    return result


def _tables(data: Any) -> list[Found]:
    if not isinstance(data, dict):
        return [from_rows(data, "the JSON")]
    caption, legend = (
        text if isinstance(text := data.get(key), str) else "" for key in ("caption", "legend")
    )
    tables = _split(data) or _members(data) or _keyed(data)
    for found in tables:
        found.caption, found.legend = caption, legend
    return tables


def _split(data: dict[str, Any]) -> list[Found]:
    """{"columns": [...], "data": [[...]]}, with or without "index"."""
    header = data.get("columns", data.get("header", data.get("headers")))
    body = data.get("data", data.get("rows"))
    if not (isinstance(header, list) and isinstance(body, list) and all(isinstance(r, list) for r in body)):
        return []
    rows = [[flat_cell(cell) for cell in row] for row in (header, *body)]
    index = data.get("index")
    if isinstance(index, list) and len(index) == len(body) and not _is_counter(index):
        rows = [[flat_cell(label), *row] for label, row in zip(["", *index], rows, strict=True)]
    return [_found(rows)]


def _members(data: dict[str, Any]) -> list[Found]:
    """{"results": [...]}: each member that holds rows or records is a table."""
    tables = []
    for name, items in data.items():
        if isinstance(items, list) and items and all(isinstance(item, list | dict) for item in items):
            tables.append(from_rows(items, repr(name)))
            tables[-1].name = name
    return tables


def _keyed(data: dict[str, Any]) -> list[Found]:
    """{"column": [values]}, or {"column": {"row": value}}, or one record."""
    columns = list(data.values())
    if all(isinstance(column, list) for column in columns):
        columns = [dict(enumerate(column)) for column in columns]
    elif not all(isinstance(column, dict) for column in columns):
        return [_from_records([data])]
    labels = list(dict.fromkeys(label for column in columns for label in column))
    check_cells(len(labels) + 1, len(columns))
    if _is_counter(list(data)):  # {"0": {record}, "1": {record}}
        return [_from_records([{str(k): v for k, v in column.items()} for column in columns])]
    rows = [list(data), *([flat_cell(column.get(label)) for column in columns] for label in labels)]
    if not _is_counter(labels):
        rows = [[label, *row] for label, row in zip(["", *labels], rows, strict=True)]
    return [_found(rows)]


def _is_counter(labels: list[Any]) -> bool:
    return all(str(label) == str(number) for number, label in enumerate(labels))


def _from_records(records: Sequence[dict[str, Any]]) -> Found:
    return _found(*record_rows(records))


def _found(rows: list[list[Any]], depth: int = 1) -> Found:
    """Rows under a header, with what pandas does to dates and to whole numbers undone."""
    rows = [[_BOOLEANS[cell] if type(cell) is bool else cell for cell in row] for row in rows]
    for col in range(min(map(len, rows))):
        cells = [row[col] for row in rows[depth:] if row[col] not in (None, "")]
        if not cells or not all(isinstance(cell, str) or type(cell) is int for cell in cells):
            continue
        restore: Callable[[Any], Any]
        if _are_epochs(cells, str(rows[depth - 1][col])):
            restore = _moment
        elif len(cells) < len(rows) - depth and all(type(c) is Number and c.endswith(".0") for c in cells):
            restore = float  # a gap made floats of them
        else:
            continue
        for row in rows[depth:]:
            if row[col] not in (None, ""):
                row[col] = restore(row[col])
    if depth == 1 and _are_epochs(days := [cell for cell in rows[0] if cell], ""):
        rows[0] = [_moment(cell) if cell in days else cell for cell in rows[0]]
    return Found(rows, header_rows=range(depth))


def _are_epochs(cells: list[Any], heading: str) -> bool:
    """Whether numbers are milliseconds since 1970: they fall on midnights, or their name is a date's."""
    if not cells or not all(_EPOCH_MS.fullmatch(str(cell)) for cell in cells):
        return False
    numbers = set(map(int, cells))
    on_midnights = not any(number % _DAY_MS for number in numbers) and any(n % 10**9 for n in numbers)
    return on_midnights or (
        (names_a_date(heading) or heading.lower().endswith("time")) and min(numbers) >= 10**11
    )


def _moment(milliseconds: str | int) -> datetime:
    return datetime(1970, 1, 1) + timedelta(milliseconds=int(milliseconds))
