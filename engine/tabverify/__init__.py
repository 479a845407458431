"""Check English statements against tables."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tabverify.errors import TabverifyError as TabverifyError
    from tabverify.readers import read_table as read_table
    from tabverify.result import Evidence as Evidence
    from tabverify.result import Result as Result
    from tabverify.table import Table as Table
    from tabverify.verifier import Verifier as Verifier

__version__ = "0.1.0"

# Imported on first use, so that a command pays only for what it runs.
_HOMES = {
    "Evidence": "result",
    "Result": "result",
    "Table": "table",
    "TabverifyError": "errors",
    "Verifier": "verifier",
    "read_table": "readers",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'tabverify' has no attribute {name!r}")
    return getattr(import_module(f"tabverify.{_HOMES[name]}"), name)
