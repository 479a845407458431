"""Typed programs over a table, and their execution. No module here reads English. See docs/reasoner.md."""

from tabverify.program.execute import evaluate, execute
from tabverify.program.trace import Trace, Undecided

__all__ = ["Trace", "Undecided", "evaluate", "execute"]
