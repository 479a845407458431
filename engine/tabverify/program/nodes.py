"""The typed nodes of a program. They are frozen, nest freely, and hold no English.

A program runs in a scope: some rows and some columns. Selectors narrow it, items range over it, expressions
give a value in it, and tests hold or fail.
"""

from __future__ import annotations

from dataclasses import dataclass, fields
from typing import Any, Literal

from tabverify.table.index import Axis, Label
from tabverify.values import Value
from tabverify.values.periods import Period

Relation = Literal["eq", "ne", "gt", "lt", "ge", "le", "near", "just_over", "just_under"]
Summary = Literal["sum", "mean", "median", "max", "min", "range"]


@dataclass(frozen=True, slots=True)
class Node:
    def to_dict(self) -> dict[str, Any]:
        """The tree as JSON: each node's "node" is its class, and its other keys are its fields."""
        return _plain(self)


def _plain(part: Any) -> Any:
    if isinstance(part, Node):
        return {"node": type(part).__name__} | {f.name: _plain(getattr(part, f.name)) for f in fields(part)}
    if isinstance(part, Label):
        return {"axis": ("rows", "columns")[part.axis], "source": part.source, "text": part.text}
    if isinstance(part, Value):
        return {"amount": part.amount, "unit": part.unit} if part.date is None else {"date": list(part.date)}
    if isinstance(part, Period):
        return part._asdict()
    return [_plain(one) for one in part] if isinstance(part, tuple) else part


# Selectors


@dataclass(frozen=True, slots=True)
class Named(Node):
    label: Label


@dataclass(frozen=True, slots=True)
class AnyOf(Node):
    options: tuple[Selector, ...]
    ordered: bool = False  # as the item of a ranking, they stand in this order


@dataclass(frozen=True, slots=True)
class Except(Node):
    of: Selector


@dataclass(frozen=True, slots=True)
class During(Node):
    period: Period
    text: str


@dataclass(frozen=True, slots=True)
class Stretch(Node):
    """The lines on one side of some others, in time or else in the table's order."""

    side: Literal["from", "to", "after", "before"]
    of: Selector


@dataclass(frozen=True, slots=True)
class Previous(Node):
    """The period before the scope's."""


@dataclass(frozen=True, slots=True)
class Absent(Node):
    """The rows with a text that this column never has: none."""

    header: Label


@dataclass(frozen=True, slots=True)
class Filter(Node):
    items: Items
    test: Test


@dataclass(frozen=True, slots=True)
class Extreme(Node):
    items: Items
    of: Expr
    highest: bool
    count: int = 1


@dataclass(frozen=True, slots=True)
class Form(Node):
    """Which figure a cell gives: its size, its negative, its second or third figure, or its label's."""

    form: Literal["size", "flip", "aside", "aside2", "inlabel"]


# Items


@dataclass(frozen=True, slots=True)
class Lines(Node):
    axis: Axis


@dataclass(frozen=True, slots=True)
class Periods(Node):
    months: int | None = None  # the length of each; None for the table's own periods


@dataclass(frozen=True, slots=True)
class GroupBy(Node):
    header: Label


@dataclass(frozen=True, slots=True)
class Peers(Node):
    of: Selector


# Expressions


@dataclass(frozen=True, slots=True)
class Cell(Node):
    """The value of the scope's cell."""


@dataclass(frozen=True, slots=True)
class Stated(Node):
    value: Value
    text: str


@dataclass(frozen=True, slots=True)
class At(Node):
    """An expression or a test in a narrower scope."""

    selectors: tuple[Selector, ...]
    body: Expr | Test


@dataclass(frozen=True, slots=True)
class Binary(Node):
    op: Literal["diff", "pct", "gap", "div", "mul", "add", "cagr"]
    left: Expr
    right: Expr


@dataclass(frozen=True, slots=True)
class Negative(Node):
    of: Expr


@dataclass(frozen=True, slots=True)
class Aggregate(Node):
    op: Summary
    items: Items | None  # None for the scope's cells
    of: Expr


@dataclass(frozen=True, slots=True)
class Count(Node):
    items: Items
    test: Test | None = None
    as_share: bool = False


@dataclass(frozen=True, slots=True)
class Rank(Node):
    item: Selector
    of: Expr
    highest: bool


@dataclass(frozen=True, slots=True)
class Overall(Node):
    """An expression outside the item that is being looked at."""

    of: Expr


@dataclass(frozen=True, slots=True)
class Width(Node):
    """The table's number of columns."""


# Tests


@dataclass(frozen=True, slots=True)
class Compare(Node):
    relation: Relation
    left: Expr
    right: Expr


@dataclass(frozen=True, slots=True)
class Is(Node):
    text: Selector


@dataclass(frozen=True, slots=True)
class Yes(Node):
    of: Expr


@dataclass(frozen=True, slots=True)
class Exists(Node):
    """The scope has a row."""


@dataclass(frozen=True, slots=True)
class Top(Node):
    item: Selector
    of: Expr
    highest: bool
    alone: bool = False


@dataclass(frozen=True, slots=True)
class Quantify(Node):
    how_many: Literal["all", "any", "none", "most"]
    items: Items
    test: Test


@dataclass(frozen=True, slots=True)
class Only(Node):
    item: Selector
    test: Test


@dataclass(frozen=True, slots=True)
class Trend(Node):
    items: Items
    of: Expr
    rising: bool


@dataclass(frozen=True, slots=True)
class Not(Node):
    test: Test


@dataclass(frozen=True, slots=True)
class And(Node):
    tests: tuple[Test, ...]


@dataclass(frozen=True, slots=True)
class Or(Node):
    tests: tuple[Test, ...]


@dataclass(frozen=True, slots=True)
class Open(Node):
    """A claim with no calculation: the table lacks what it speaks of, or no program expresses it."""

    lacking: bool


Selector = Named | AnyOf | Except | During | Stretch | Previous | Absent | Filter | Extreme | Form
Items = Lines | Periods | GroupBy | Peers
Expr = Cell | Stated | At | Binary | Negative | Aggregate | Count | Rank | Overall | Width
Test = At | Compare | Is | Yes | Exists | Top | Quantify | Only | Trend | Not | And | Or | Open
