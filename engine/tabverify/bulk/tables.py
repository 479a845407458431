"""The tables that requests hold or name, each built once for the many lines that share it."""

import hashlib
import os
import stat
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from tabverify.errors import InputError
from tabverify.limits import MAX_BYTES, MAX_CELLS
from tabverify.readers import read_table
from tabverify.requests import TABLE_FIELDS, TableCache, with_meanings
from tabverify.table import Table

DIGEST = "table_digest"  # the key of an answer that tells which files it was made from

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
    "columns": (dict,),
}
_KINDS = {str: "a string", int: "a count", dict: "an object"}


class Tables:
    """Builds a request's "table".

    A relative path starts from `folder`, or, if there is no such file, from the working directory.
    `reading` holds read_table's keywords, for whatever a request does not say itself.
    With `confined`, no file outside `folder` is read.
    """

    def __init__(
        self, folder: Path = Path(), reading: Mapping[str, Any] | None = None, confined: bool = False
    ) -> None:
        self._folders = (folder.resolve(),) if confined else (folder.absolute(), Path.cwd())
        self._confined = confined
        self._reading = _given(reading or {})
        self._inline_reading = {key: self._reading[key] for key in self._reading.keys() & TABLE_FIELDS}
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
        return self._inline.inline(self._inline_reading | spec)

    def digest(self, fields: Mapping[str, Any]) -> str | None:
        """Of the contents of the files that a request names, or None if it names none."""
        several = fields.get("tables")
        specs = several if isinstance(several, list) else [fields.get("table")]
        names = (spec.get("path") if isinstance(spec, dict) else spec for spec in specs)
        found = (self._find(name) for name in names if isinstance(name, str))
        return "-".join(_digest(path, _version(status)) for path, status in found if _is_file(status)) or None

    def _read(self, spec: dict[str, Any]) -> Table:
        for key, value in spec.items():
            if key not in _FILE_OPTIONS:
                raise InputError(f'"table.{key}" cannot be given with "table.path"')
            if type(value) not in _FILE_OPTIONS[key]:
                kinds = " or ".join(_KINDS[kind] for kind in _FILE_OPTIONS[key])
                raise InputError(f'"table.{key}" must be {kinds}')
        options = self._reading | {"table" if key == "sheet" else key: value for key, value in spec.items()}
        path, status = self._find(options.pop("path"))
        columns = options.pop("columns", None)
        # A process that is kept on a pipe must not answer from a file's old contents.
        version = (path, _version(status), repr(columns), *options.items())
        return self._files.get(version, lambda: with_meanings(read_table(path, **options), columns))

    def _find(self, name: str) -> tuple[str, os.stat_result]:
        for folder in self._folders:
            path = os.path.join(folder, name)
            if (
                self._confined
                and "\0" not in path
                and not Path(os.path.realpath(path)).is_relative_to(folder)
            ):
                raise InputError(f"{name} is outside {folder}")
            with suppress(FileNotFoundError, NotADirectoryError, ValueError):
                return path, os.stat(path)
        raise InputError(f"no such file: {os.path.join(self._folders[0], name)}")


def _version(status: os.stat_result) -> tuple[int, ...]:
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size


def _is_file(status: os.stat_result) -> bool:
    return stat.S_ISREG(status.st_mode) and status.st_size <= MAX_BYTES


@lru_cache(maxsize=1024)
def _digest(path: str, version: tuple[int, ...]) -> str:
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


def _given(options: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in options.items() if value is not None}
