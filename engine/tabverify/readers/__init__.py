"""Files, text and DataFrames into tables and prose. See docs/formats.md."""

from tabverify.readers.document import Document, Passage, Place
from tabverify.readers.files import (
    find_in_file,
    find_tables,
    open_document,
    parse_table,
    read_document,
    read_table,
    read_tables,
)
from tabverify.readers.formats import DOCUMENT_FORMATS, FORMATS, document_format_of, format_of
from tabverify.readers.found import Found
from tabverify.readers.inline import table_from_json

__all__ = [
    "DOCUMENT_FORMATS",
    "FORMATS",
    "Document",
    "Found",
    "Passage",
    "Place",
    "document_format_of",
    "find_in_file",
    "find_tables",
    "format_of",
    "open_document",
    "parse_table",
    "read_document",
    "read_table",
    "read_tables",
    "table_from_json",
]
