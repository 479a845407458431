"""Requests from Parquet, and answers into it."""

import json
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from tabverify.bulk.lines import Chunk, Line
from tabverify.errors import InputError, MissingExtraError, MissingFileError
from tabverify.result import LABELS

try:
    import pyarrow as pa
    import pyarrow.parquet as pq
except ImportError:
    raise MissingExtraError("Parquet", "ray") from None

_FIELDS = ("id", "table", "statement", "statements", "answer", "question", "tables")
_GROUP_ROWS = 8192
_CELL = {
    "row": pa.int32(),
    "col": pa.int32(),
    "text": pa.string(),
    "score": pa.float64(),
    "role": pa.string(),
}
_FIGURE = {
    **dict.fromkeys(["start", "end"], pa.int64()),
    **dict.fromkeys(["text", "status", "expected", "calculation"], pa.string()),
    "cells": pa.list_(pa.struct(dict.fromkeys(["table", "row", "col"], pa.int32()))),
}
_AS_JSON = ("program", "claims")  # a program nests to any depth, which no column type does
_COLUMNS = {
    "statement": pa.string(),
    "label": pa.string(),
    "probabilities": pa.struct(dict.fromkeys(LABELS, pa.float64())),
    "evidence": pa.list_(pa.struct(_CELL)),
    "members": pa.map_(pa.string(), pa.map_(pa.string(), pa.float64())),
    "explanation": pa.string(),
    "reason": pa.string(),
    "pruned": pa.bool_(),
    "figures": pa.list_(pa.struct(_FIGURE)),
    "program": pa.string(),
    "status": pa.string(),
    "claims": pa.string(),
    "corrected": pa.string(),
    "feedback": pa.string(),
    "error": pa.string(),
}


def read_parquet(path: Path, size: int) -> Iterator[Chunk]:
    """Each row as a request's line, from a file or from a folder's files in the order of their names."""
    parts = _parts(path) if path.is_dir() else [path]
    if not (parts and path.exists()):
        raise MissingFileError(f"no Parquet file at {path}")
    return _chunks(parts, size)


def _parts(folder: Path) -> list[Path]:
    """Like Arrow, this passes over what writers leave behind: `_temporary/`, `_SUCCESS`, `.part.crc`."""
    return sorted(
        path
        for path in folder.rglob("*.parquet")
        if path.is_file() and not any(name.startswith((".", "_")) for name in path.relative_to(folder).parts)
    )


def _chunks(parts: list[Path], size: int) -> Iterator[Chunk]:
    done = 0
    for part in parts:
        try:
            with pq.ParquetFile(part, buffer_size=2**20, pre_buffer=False) as file:
                columns = [name for name in _FIELDS if name in file.schema_arrow.names]
                if "table" not in columns and "tables" not in columns:
                    raise InputError(f'{part} has no "table" or "tables" column')
                for batch in file.iter_batches(size, columns=columns, use_threads=False):
                    rows = batch.to_pylist()
                    yield Chunk([Line(number, _as_json(row)) for number, row in enumerate(rows, done + 1)])
                    done += len(rows)
        except pa.ArrowException as error:
            raise InputError(f"{part} is not a readable Parquet file: {error}") from None


def _as_json(row: dict[str, Any]) -> bytes:
    fields = (
        f'"{name}": {_table_json(value) if name.startswith("table") else json.dumps(value, default=str)}'
        for name, value in row.items()
    )
    return f"{{{', '.join(fields)}}}".encode()


def _table_json(value: Any) -> str:
    """A column cannot hold rows of mixed text and numbers, so tables may come as JSON text."""
    if isinstance(value, list):
        return f"[{', '.join(map(_table_json, value))}]"
    is_json = (
        isinstance(value, str)
        and value.lstrip().startswith(("{", "["))
        and value.rstrip().endswith(("}", "]"))
    )
    return value if is_json else json.dumps(value, default=str)


def write_parquet(answers: Path, path: Path) -> None:
    """Turn a file of answer lines into one row a statement or guard. `path` appears whole or not at all."""
    with answers.open("rb") as file:
        named = any(line.startswith(b'{"id": "') for line in file)
        schema = pa.schema({"request": pa.int64(), "id": pa.string() if named else pa.int64(), **_COLUMNS})
        file.seek(0)
        rows = (row for number, line in enumerate(file) for row in _rows(number, line, named))
        draft = answers.with_name(f"{answers.name}.parquet.tmp")
        with pq.ParquetWriter(draft, schema) as writer:
            while group := list(islice(rows, _GROUP_ROWS)):
                writer.write_table(pa.Table.from_pylist(group, schema))
    draft.replace(path)


def _rows(number: int, line: bytes, named: bool) -> list[dict[str, Any]]:
    answer = json.loads(line)
    if b"\\ud" in line:  # JSON can carry half a surrogate pair, and Parquet cannot
        answer = json.loads(json.dumps(answer, ensure_ascii=False).encode(errors="replace"))
    id = answer.get("id")
    keys = {"request": number, "id": str(id) if named and id is not None else id}
    return [
        result | keys | {name: json.dumps(result[name]) for name in _AS_JSON if result.get(name) is not None}
        for result in answer.get("results", [answer])
    ]
