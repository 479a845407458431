"""Choose the reader for a source, and the table that the user means."""

import os
import re
from importlib import import_module
from typing import Any

from tabverify.errors import InputError
from tabverify.limits import check_bytes
from tabverify.readers.found import DecimalMark, Found, HeaderRows
from tabverify.readers.source import StrPath, decode, naming, read_bytes
from tabverify.table import Table

# Each format's module and function. They are imported on use: most bring a large parser.
_READERS = {
    "csv": ("delimited", "find_csv"),
    "tsv": ("delimited", "find_tsv"),
    "markdown": ("markdown", "find_markdown"),
    "html": ("markup", "find_html"),
    "xml": ("markup", "find_xml"),
    "latex": ("latex", "find_latex"),
    "xlsx": ("xlsx", "find_xlsx"),
    "json": ("records", "find_json"),
}
_ALIASES = {
    **dict.fromkeys(["txt", "psv"], "csv"),
    **dict.fromkeys(["jsonl", "ndjson"], "json"),
    **dict.fromkeys(["htm", "xhtml"], "html"),
    **dict.fromkeys(["jats", "cals", "nxml"], "xml"),
    **{"tab": "tsv", "md": "markdown", "tex": "latex", "xlsm": "xlsx"},
}
FORMATS = tuple(_READERS)
_MOST_LISTED = 30


def read_table(
    source: StrPath | Any,
    *,
    format: str | None = None,
    table: int | str | None = None,
    encoding: str = "utf-8",
    header_rows: HeaderRows = None,
    decimal: DecimalMark = None,
    caption: str | None = None,
) -> Table:
    """Read a file or a DataFrame. `table` picks one of several by name, id or number from 1."""
    if not isinstance(source, str | os.PathLike):
        return Table(source, header_rows=header_rows, decimal=decimal, caption=caption or "")
    with naming(source):
        found = _pick(_find_in_file(source, format, encoding), table)
        return found.table(header_rows=header_rows, decimal=decimal, caption=caption)


def read_tables(
    path: StrPath,
    *,
    format: str | None = None,
    encoding: str = "utf-8",
    header_rows: HeaderRows = None,
    decimal: DecimalMark = None,
    caption: str | None = None,
) -> list[Table]:
    """Read every table or sheet of a file."""
    with naming(path):
        tables = _some(_find_in_file(path, format, encoding))
        return [found.table(header_rows=header_rows, decimal=decimal, caption=caption) for found in tables]


def parse_table(
    text: str | bytes,
    format: str,
    *,
    table: int | str | None = None,
    encoding: str = "utf-8",
    header_rows: HeaderRows = None,
    decimal: DecimalMark = None,
    caption: str | None = None,
    legend: str | None = None,
) -> Table:
    """Read a table from the contents of a file."""
    found = _pick(find_tables(text, format, encoding=encoding), table)
    return found.table(header_rows=header_rows, decimal=decimal, caption=caption, legend=legend)


def find_tables(content: str | bytes, format: str, *, encoding: str = "utf-8") -> list[Found]:
    """Every table in a document, with its name, caption, notes and position. There may be none."""
    format = _format(format)
    check_bytes(len(content))
    if format == "xlsx":
        if isinstance(content, str):
            raise InputError("a workbook must be given as bytes, not text")
    else:
        content = decode(content, encoding) if isinstance(content, bytes) else content.removeprefix("\ufeff")
        if format in ("csv", "tsv", "json"):
            content = _unfenced(content)
    module, function = _READERS[format]
    tables = getattr(import_module(f"tabverify.readers.{module}"), function)(content)
    return [found for found in tables if found.has_text()]


def _unfenced(text: str) -> str:
    """Without the code fence that a chat answer was copied with. Its first line stays, empty."""
    opening = re.match(r"\s*```\w*", text)
    if opening and (end := text.rstrip()).endswith("```"):
        return end[opening.end() : -3]
    return text


def format_of(path: StrPath) -> str:
    """The format that a file's extension names."""
    extension = os.path.splitext(path)[1][1:].lower()
    if extension in ("xls", "xlsb", "ods", "numbers"):
        raise InputError(f".{extension} workbooks are not read: save it as .xlsx or .csv")
    if extension not in _READERS and extension not in _ALIASES:
        raise InputError(f"the file's name does not tell its format: give --format ({', '.join(FORMATS)})")
    return _format(extension)


def _format(name: str) -> str:
    format = _ALIASES.get(name.lower(), name.lower())
    if format not in _READERS:
        raise InputError(f"{name!r} is not a table format: choose from {', '.join(FORMATS)}")
    return format


def _find_in_file(path: StrPath, format: str | None, encoding: str) -> list[Found]:
    return find_tables(read_bytes(path), format or format_of(path), encoding=encoding)


def _some(tables: list[Found]) -> list[Found]:
    if not tables:
        raise InputError("no table found, or only an empty one")
    return tables


def _pick(tables: list[Found], choice: int | str | None) -> Found:
    if len(_some(tables)) == 1 and choice is None:
        return tables[0]
    if choice is None:
        raise InputError(f"there are {len(tables)} tables; pick one with --table: {_listing(tables)}")
    wanted = str(choice).strip().casefold()
    if isinstance(choice, str):  # a sheet called "2024" comes before the 2024th table
        named = [found for found in tables if wanted in (found.name.casefold(), found.id.casefold())]
        if len(named) == 1:
            return named[0]
        if named:
            raise InputError(f"several tables are called {choice!r}; pick one by number: {_listing(tables)}")
    for number, found in enumerate(tables, 1):
        if wanted == str(number):
            return found
    raise InputError(f"there is no table {choice!r}; pick one with --table: {_listing(tables)}")


def _listing(tables: list[Found]) -> str:
    entries = []
    for number, found in enumerate(tables[:_MOST_LISTED], 1):
        first_row = " | ".join(map(str, found.rows[0][:4]))
        entries.append(f"{number} {found.name or found.id or (found.caption or first_row)[:40]!r}")
    more = len(tables) - _MOST_LISTED
    return ", ".join(entries) + (f" and {more} more" if more > 0 else "")
