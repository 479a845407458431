"""A table, and what is understood of its structure and figures."""

from tabverify.table.describe import describe, describe_row, describe_structure
from tabverify.table.given import as_table, as_tables
from tabverify.table.names import name_words
from tabverify.table.table import Table

__all__ = ["Table", "as_table", "as_tables", "describe", "describe_row", "describe_structure", "name_words"]
