"""The tables that requests hold or name, each built once for the many lines that share it."""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from tabverify.errors import InputError
from tabverify.limits import MAX_CELLS
from tabverify.readers import read_table
from tabverify.requests import TableCache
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
    """Builds a request's "table".

    A relative path starts from `folder`, or, if there is no such file, from the working directory.
    `reading` holds read_table's keywords, for whatever a request does not say itself.
    """

    def __init__(self, folder: Path = Path(), reading: Mapping[str, Any] | None = None) -> None:
        self._folders = (folder.absolute(), Path.cwd())
        self._reading = _given(reading or {})
        self._files = TableCache(1024, MAX_CELLS)
        self._inline = TableCache()

    def __call__(self, spec: Any) -> Table:
        if isinstance(spec, str):
            return self._read({"path": spec})
        if not isinstance(spec, dict):
            raise InputError('"table" must be an object or a path')
        spec = _given(spec)
        if "path" in spec:
            return self._read(spec)
        return self._inline.inline(self._reading | spec)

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
        version = (path, status.st_mtime_ns, status.st_size, *options.items())
        return self._files.get(version, lambda: read_table(path, **options))

    def _find(self, name: str) -> tuple[str, os.stat_result]:
        for folder in self._folders:
            path = os.path.join(folder, name)
            with suppress(FileNotFoundError, NotADirectoryError, ValueError):
                return path, os.stat(path)
        raise InputError(f"no such file: {os.path.join(self._folders[0], name)}")


def _given(options: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in options.items() if value is not None}
