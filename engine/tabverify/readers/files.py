"""Choose the reader for a source, and the table that the user means."""

import os
import re
from typing import Any

from tabverify.errors import InputError
from tabverify.limits import check_bytes
from tabverify.readers.document import Document
from tabverify.readers.formats import document_format_of, format_of, load, named
from tabverify.readers.found import DecimalMark, Found, HeaderRows
from tabverify.readers.source import StrPath, decode, naming, read_bytes
from tabverify.table import Table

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
        found = _pick(find_in_file(source, format, encoding), table)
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
        tables = _some(find_in_file(path, format, encoding))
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
    name, readers = named(format)
    if not readers.tables:
        return read_document(content, name, encoding).tables
    check_bytes(len(content))
    content = _content(content, name, readers.binary, encoding)
    if isinstance(content, str):
        content = content.removeprefix("\ufeff")
        content = _unfenced(content) if name in ("csv", "tsv", "text", "json") else content
    return [found for found in load(readers.tables)(content) if found.has_text()]


def open_document(path: StrPath, *, format: str | None = None, encoding: str = "utf-8") -> Document:
    """Read a file's prose and tables, with those of the files that a LaTeX document includes."""
    with naming(path):
        content = read_bytes(path)
        name, readers = named(format or document_format_of(path), prose=True)
        if readers.inputs:
            return load(readers.document)(*load(readers.inputs)(path, decode(content, encoding), encoding))
        return read_document(content, name, encoding)


def read_document(content: str | bytes, format: str, encoding: str = "utf-8") -> Document:
    """Read prose and tables from the contents of a file. No other file is opened."""
    name, readers = named(format, prose=True)
    if not isinstance(content, str | bytes):
        raise InputError(f"a document must be text or bytes, not {type(content).__name__}")
    check_bytes(len(content), "the document")
    content = _content(content, name, readers.binary, encoding)
    if isinstance(content, str) and content.startswith("\ufeff"):  # the caller's offsets count it
        content = f" {content[1:]}"
    return load(readers.document)(content)


def _content(content: str | bytes, name: str, binary: bool, encoding: str) -> str | bytes:
    if isinstance(content, bytes):
        return content if binary else decode(content, encoding)
    if binary:
        raise InputError(f"{name.upper()} must be given as bytes, not text")
    return content


def _unfenced(text: str) -> str:
    """Without the code fence that a chat answer was copied with. Its first line stays, empty."""
    opening = re.match(r"\s*```\w*", text)
    if opening and (end := text.rstrip()).endswith("```"):
        return end[opening.end() : -3]
    return text


def find_in_file(path: StrPath, format: str | None = None, encoding: str = "utf-8") -> list[Found]:
    """As `find_tables`, with the tables of the files that this one includes."""
    content: str | bytes = read_bytes(path)
    name, readers = named(format or format_of(path))
    if readers.inputs:
        content, _ = load(readers.inputs)(path, _content(content, name, False, encoding), encoding)
    return find_tables(content, name, encoding=encoding)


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
        called = [found for found in tables if wanted in (found.name.casefold(), found.id.casefold())]
        if len(called) == 1:
            return called[0]
        if called:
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
