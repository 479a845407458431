"""JSON and JSON Lines: records, rows, columns, and the shapes that pandas writes."""

import io
import json
from collections.abc import Iterator
from typing import Any

from tabverify.errors import InputError
from tabverify.limits import check_cells
from tabverify.readers.found import Found
from tabverify.readers.source import too_deep

Path = tuple[str, ...]
_MAX_KEY_DEPTH = 8  # each level of nested objects is a header row; anything deeper stays JSON text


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
        return json.loads(
            text, parse_float=str, parse_int=str, parse_constant=_constant, object_pairs_hook=_object
        )
    except RecursionError:
        raise too_deep() from None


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
    rows = [[_text(cell) for cell in row] for row in (header, *body)]
    index = data.get("index")
    if isinstance(index, list) and len(index) == len(body) and not _is_counter(index):
        rows = [[_text(label), *row] for label, row in zip(["", *index], rows, strict=True)]
    return [Found(rows, header_rows=[0])]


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
    rows = [list(data), *([_text(column.get(label)) for column in columns] for label in labels)]
    if not _is_counter(labels):
        rows = [[label, *row] for label, row in zip(["", *labels], rows, strict=True)]
    return [Found(rows, header_rows=[0])]


def _is_counter(labels: list[Any]) -> bool:
    return all(str(label) == str(number) for number, label in enumerate(labels))


def _from_records(records: list[dict[str, Any]] | tuple[dict[str, Any], ...]) -> Found:
    flat = [dict(_leaves(record, ())) for record in records]
    paths = list(dict.fromkeys(path for record in flat for path in record))
    # A null in place of a nested object is a gap in that object's columns, not a column.
    parents = {path[:end] for path in paths for end in range(1, len(path))}
    filled = {path for record in flat for path, text in record.items() if text} if parents else set()
    paths = [path for path in paths if path in filled or path not in parents]
    depth = max(map(len, paths), default=1)
    check_cells(depth + len(flat), len(paths))
    header = [[path[min(level, len(path) - 1)] for path in paths] for level in range(depth)]
    body = [[record.get(path, "") for path in paths] for record in flat]
    return Found(header + body, header_rows=range(depth))


def _leaves(record: dict[str, Any], above: Path) -> Iterator[tuple[Path, str]]:
    for key, value in record.items():
        if isinstance(value, dict) and len(above) + 1 < _MAX_KEY_DEPTH:
            yield from _leaves(value, (*above, key))
        else:
            yield (*above, key), _text(value)


def _text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, list) and not any(isinstance(item, list | dict) for item in value):
        return "; ".join(map(_text, value))
    try:
        return "" if value is None else json.dumps(value, ensure_ascii=False, default=str)
    except RecursionError:
        raise too_deep() from None
