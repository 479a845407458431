"""One run of a program: its table, and the way that it takes wherever there are two."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from tabverify.program import nodes as n
from tabverify.program.scope import Scope
from tabverify.program.trace import Trace
from tabverify.table import Table
from tabverify.table.index import COLS, Axis, Index
from tabverify.values import Value

WRITTEN = "written"  # the kind of doubt of "1.234" and "01/02/2024": one writer has one habit


class Rules(NamedTuple):
    """How each family of nodes runs. They nest in each other, so they meet here and not in imports."""

    narrowed: Callable[["Run", Scope, Sequence[n.Selector]], Scope]
    values: Callable[["Run", n.Expr | n.Test, Scope], list[Trace]]
    test: Callable[["Run", n.Expr | n.Test, Scope], Trace]


class Run:
    """It takes the second reading of the kinds of doubt in `second`, and the first of any other."""

    def __init__(
        self, rules: Rules, table: Table, scale: float | None = None, second: frozenset[str] = frozenset()
    ) -> None:
        self._rules, self._second = rules, second
        self.table, self.index, self.scale = table, table.cached(Index), scale
        self.doubts: dict[str, str] = {}  # each kind that was met, and its first case in words

    def narrowed(self, scope: Scope, selectors: Sequence[n.Selector]) -> Scope:
        return self._rules.narrowed(self, scope, selectors)

    def values(self, node: n.Expr | n.Test, scope: Scope) -> list[Trace]:
        """An expression's value; or several, where its scope leaves a choice of cells."""
        return self._rules.values(self, node, scope)

    def test(self, node: n.Expr | n.Test, scope: Scope) -> Trace:
        """A test that holds or fails. It raises Undecided for any other."""
        return self._rules.test(self, node, scope)

    def either(self, doubt: str, kind: str = "") -> bool:
        """Note a doubt, and say whether this run takes its second reading."""
        self.doubts.setdefault(kind or doubt, doubt)
        return (kind or doubt) in self._second

    def reading(self, value: Value) -> Value:
        return value.other if value.other and self.either(value.doubt, WRITTEN) else value

    def lines(self, scope: Scope, axis: Axis) -> np.ndarray:
        found = scope.lines(axis)
        return self.index.all[axis] if found is None else found

    def measures(self, scope: Scope) -> list[int]:
        """The scope's columns; of several, those that hold amounts."""
        cols, index = scope.lines(COLS), self.index
        if cols is not None and len(cols) == 1:
            return cols.tolist()
        offered = index.data_cols if cols is None else cols.tolist()
        return [col for col in offered if index.is_numeric(col) and col not in index.p_values] or offered
