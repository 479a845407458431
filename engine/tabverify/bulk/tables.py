"""The tables that requests hold or name, each built once for the many lines that share it."""

import os
from collections import OrderedDict
from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from tabverify.errors import InputError
from tabverify.limits import MAX_CELLS
from tabverify.readers import read_table, table_from_json
from tabverify.table import Table

# What an object with a "path" may also say, and the types allowed.
_FILE_OPTIONS: dict[str, tuple[type, ...]] = {
    "path": (str,),
    "format": (str,),
    "table": (str, int),
    "sheet": (str, int),
    "encoding": (str,),
    "header_rows": (int,),
    "decimal": (str,),
    "caption": (str,),
}


class Tables:
    """Builds a request's "table". Not for use by several threads: each worker has its own.

    A relative path starts from `folder`, or, if there is no such file, from the working directory.
    `reading` holds read_table's keywords, for whatever a request does not say itself.
    """

    def __init__(self, folder: Path = Path(), reading: Mapping[str, Any] | None = None) -> None:
        self._folders = (folder.absolute(), Path.cwd())
        self._reading = _given(reading or {})
        self._files = _Recent(1024, MAX_CELLS)
        self._inline = _Recent(16, 100_000)  # lines that repeat a table mostly follow each other

    def __call__(self, spec: Any) -> Table:
        if isinstance(spec, str):
            return self._read({"path": spec})
        if not isinstance(spec, dict):
            raise InputError('"table" must be an object or a path')
        spec = _given(spec)
        if "path" in spec:
            return self._read(spec)
        return self._inline.get(repr(spec), lambda: table_from_json(self._reading | spec))

    def _read(self, spec: dict[str, Any]) -> Table:
        for key, value in spec.items():
            if key not in _FILE_OPTIONS:
                raise InputError(f'"table.{key}" cannot be given with "table.path"')
            if type(value) not in _FILE_OPTIONS[key]:
                kinds = " or ".join("a string" if kind is str else "a count" for kind in _FILE_OPTIONS[key])
                raise InputError(f'"table.{key}" must be {kinds}')
        options = self._reading | {"table" if key == "sheet" else key: value for key, value in spec.items()}
        path, status = self._find(options.pop("path"))
        # A process that is kept on a pipe must not answer from a file's old contents.
        key = (path, status.st_mtime_ns, status.st_size, *options.items())
        return self._files.get(key, lambda: read_table(path, **options))

    def _find(self, name: str) -> tuple[str, os.stat_result]:
        for folder in self._folders:
            path = os.path.join(folder, name)
            with suppress(FileNotFoundError, NotADirectoryError, ValueError):
                return path, os.stat(path)
        raise InputError(f"no such file: {os.path.join(self._folders[0], name)}")


class _Recent:
    """The tables used last, up to a number of them and of their cells. A refusal is kept like a table."""

    def __init__(self, most_tables: int, most_cells: int) -> None:
        self._most_tables, self._most_cells = most_tables, most_cells
        self._kept: OrderedDict[Hashable, Table | str] = OrderedDict()
        self._cells = 0

    def get(self, key: Hashable, build: Callable[[], Table]) -> Table:
        if key not in self._kept:
            try:
                self._kept[key] = build()
            except InputError as error:
                self._kept[key] = str(error)
            self._cells += _cells(self._kept[key])
        self._kept.move_to_end(key)
        while len(self._kept) > (self._most_tables if self._cells <= self._most_cells else 1):
            self._cells -= _cells(self._kept.popitem(last=False)[1])
        found = self._kept[key]
        if isinstance(found, str):
            raise InputError(found)
        return found


def _cells(table: Table | str) -> int:
    return 0 if isinstance(table, str) else table.n_rows * table.n_cols


def _given(options: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in options.items() if value is not None}
