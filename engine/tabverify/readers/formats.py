"""The formats that are read, their names, and the reader of each."""

import os
from collections.abc import Callable, Collection
from importlib import import_module
from typing import Any, NamedTuple

from tabverify.errors import InputError
from tabverify.readers.source import StrPath


class Format(NamedTuple):
    """Readers are named as "module:function", and imported on use: most bring a large parser."""

    aliases: str  # other names and file extensions
    tables: str = ""  # gives the tables alone; without one, they are taken from the document
    document: str = ""
    binary: bool = False
    inputs: str = ""  # adds to a file's text that of the files which it includes


_FORMATS = {
    "csv": Format("psv", "delimited:find_csv"),
    "tsv": Format("tab", "delimited:find_tsv"),
    "markdown": Format("md mdx qmd rmd", "markdown.tables:find_markdown", "markdown.prose:read_markdown"),
    "text": Format("txt", "delimited:find_csv", "markdown.prose:read_text"),
    "html": Format("htm xhtml", "markup.tables:find_html", "markup.prose:read_html"),
    "xml": Format("jats cals nxml", "markup.tables:find_xml", "markup.prose:read_xml"),
    "latex": Format(
        "tex", "latex.tables:find_latex", "latex.prose:read_latex", inputs="latex.inputs:with_inputs"
    ),
    "docx": Format("docm", document="docx.package:read_docx", binary=True),
    "pdf": Format("", document="pdf.document:read_pdf", binary=True),
    "ipynb": Format("notebook", document="notebook:read_notebook"),
    "xlsx": Format("xlsm", "xlsx:find_xlsx", binary=True),
    "json": Format("jsonl ndjson", "records:find_json"),
}
FORMATS = tuple(_FORMATS)
DOCUMENT_FORMATS = tuple(name for name, format in _FORMATS.items() if format.document)
_NAMES = {alias: name for name, format in _FORMATS.items() for alias in (name, *format.aliases.split())}
_SAVE_AS = {
    **dict.fromkeys(["xls", "xlsb", "ods", "numbers"], "workbooks are not read: save it as .xlsx or .csv"),
    **dict.fromkeys(["doc", "odt", "rtf", "pages"], "documents are not read: save it as .docx, .html or .md"),
}


def format_of(path: StrPath) -> str:
    """The format that a file's extension names."""
    return _by_extension(path, FORMATS)


def document_format_of(path: StrPath) -> str:
    """The format of a file of prose. One with no extension is plain text."""
    return _by_extension(path, DOCUMENT_FORMATS) if os.path.splitext(path)[1] else "text"


def _by_extension(path: StrPath, among: Collection[str]) -> str:
    extension = os.path.splitext(path)[1][1:].lower()
    if extension in _SAVE_AS:
        raise InputError(f".{extension} {_SAVE_AS[extension]}")
    if extension not in _NAMES:
        raise InputError(f"the file's name does not tell its format: give --format ({', '.join(among)})")
    if _NAMES[extension] not in among:
        raise InputError(f"a .{extension} file holds tables and no prose: give it beside a document")
    return _NAMES[extension]


def named(name: str, prose: bool = False) -> tuple[str, Format]:
    """A format's own name and its readers, from any of its names."""
    among, kind = (DOCUMENT_FORMATS, "document") if prose else (FORMATS, "table")
    own = _NAMES.get(name.lower(), "")
    if own not in among:
        raise InputError(f"{name!r} is not a {kind} format: choose from {', '.join(among)}")
    return own, _FORMATS[own]


def load(reader: str) -> Callable[..., Any]:
    module, function = reader.split(":")
    return getattr(import_module(f"tabverify.readers.{module}"), function)
