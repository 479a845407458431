"""A table, and what is understood of its structure and figures."""

from tabverify.table.describe import describe
from tabverify.table.table import Table

__all__ = ["Table", "describe"]
