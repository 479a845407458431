"""Files, text and DataFrames into Tables. See docs/formats.md."""

from tabverify.readers.files import FORMATS, find_tables, parse_table, read_table, read_tables
from tabverify.readers.found import Found
from tabverify.readers.inline import table_from_json

__all__ = ["FORMATS", "Found", "find_tables", "parse_table", "read_table", "read_tables", "table_from_json"]
