"""The record of a run. The verdict, the evidence and the explanation all derive from it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tabverify.program.nodes import Node
from tabverify.program.scope import Scope
from tabverify.values import Value

Place = tuple[int, int]
MAX_CELLS = 100  # a trace lists this many cells of an aggregate or a ranking, and counts the rest


class Undecided(Exception):
    """The table does not settle a part of the program. The message says why."""


class NoPart(Undecided):
    """An item takes no part in a claim, as the first period takes none in a claim about changes."""


class Null(NoPart):
    """A record's field is empty. As in a query, sums, rankings and counts pass over it."""


class Trace(NamedTuple):
    """One node, as it ran."""

    node: Node
    value: Value | None = None  # of an expression
    holds: bool | None = None  # of a test; None if the table does not settle it
    cells: Sequence[Place] = ()  # that the node itself read
    parts: Sequence["Trace"] = ()  # the operands, or the items that decide
    name: str = ""  # of the item that it ran on
    counted: int = 0  # the items or cells that it ranged over
    passed: int = 0  # how many of those passed its test
    picked_by: Sequence[int] = ()  # the columns whose cells chose its rows
    in_section: bool = False  # a section chose them too
    slack: float = 0.0  # how far the cells' own rounding could move the value
    obstacle: str = ""  # why it is not settled
    scope: Scope = Scope()  # that it ran in
    factor: float = 1.0  # of a comparison with a stated figure: takes the table's amount into its terms

    @property
    def figure(self) -> Value:
        """The value of an expression."""
        if self.value is None:
            raise Undecided("a test has no value")
        return self.value

    def walk(self) -> Iterator["Trace"]:
        yield self
        for part in self.parts:
            yield from part.walk()

    def deciding_cells(self) -> list[Place]:
        return list(dict.fromkeys(cell for step in self.walk() for cell in step.cells))
