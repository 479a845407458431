"""Tables as callers give them."""

import os
from typing import Any

from tabverify.errors import InputError
from tabverify.table.frames import is_frame
from tabverify.table.records import is_record
from tabverify.table.table import Table


def as_table(table: Table | Any) -> Table:
    if isinstance(table, str | os.PathLike):
        raise InputError("a table must be a Table, rows or a DataFrame: read a file with read_table")
    return table if isinstance(table, Table) else Table(table)


def as_tables(tables: Any) -> list[Table]:
    """One table, or any number. A list of records or of rows is one."""
    if isinstance(tables, str | os.PathLike | Table) or is_frame(tables) or hasattr(tables, "fetchall"):
        return [as_table(tables)]
    try:
        tables = list(tables)
    except TypeError:
        raise InputError(f"tables must be a table or a list of tables, not {type(tables).__name__}") from None
    first = tables[0] if tables else None
    is_row = (
        isinstance(first, list | tuple)
        and bool(first)
        and not (isinstance(first[0], list | tuple) or is_record(first[0]))
    )
    return [Table(tables)] if is_row or is_record(first) else [as_table(table) for table in tables]
