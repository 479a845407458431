"""The interface that every member of a bundle implements."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from tabverify.result import Result
from tabverify.table import Table


class Query(NamedTuple):
    """One statement against one table."""

    table: Table
    statement: str


@dataclass(frozen=True, slots=True)
class Opinion:
    """What one member makes of one query. A member fills only what it knows."""

    # By label. A two-label network leaves out "unknown"; a gate gives only "unknown".
    probabilities: Mapping[str, float] = field(default_factory=dict)
    # Relevance from 0 to 1 by (row, col); a cell left out scores 0.
    cells: Mapping[tuple[int, int], float] = field(default_factory=dict)
    proof: Result | None = None  # a lead's own verdict, with its calculation
    pruned: bool = False


class Scorer(Protocol):
    """A bundle member. It must be safe to call from several threads."""

    def score(self, queries: Sequence[Query]) -> list[Opinion]:
        """One opinion a query, each independent of the other queries."""
        ...
