"""The files of tables given beside a text, read the same way for the command line and the page."""

import os
from dataclasses import replace

from tabverify.errors import InputError
from tabverify.readers import find_in_file, find_tables, format_of
from tabverify.readers.found import DecimalMark
from tabverify.readers.source import naming
from tabverify.table import Table


def tables_in(file: str, content: bytes | None = None, *, encoding: str, decimal: DecimalMark) -> list[Table]:
    """Every table of a file, which is opened only if its `content` is not given.

    One with no name takes the file's, for the report and for "Table 2" in table2.csv.
    """
    with naming(file):
        if content is None:
            tables = find_in_file(file, None, encoding)
        else:
            tables = find_tables(content, format_of(file), encoding=encoding)
        if not tables:
            raise InputError("no table found, or only an empty one")
        name = os.path.basename(file)
        return [replace(found, name=found.name or name).table(decimal=decimal) for found in tables]
