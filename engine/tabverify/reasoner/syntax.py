"""What a sentence says, apart from any table. docs/markup.md defines each name."""

from typing import NamedTuple

# The order of each tuple is the order of the tagger's outputs: append, never insert.
ROLES = ("", "M", "A", "B", "S", "K", "P", "V", "VA", "VB", "F", "N", "R", "X")
RELATIONS = ("", "~", ">", "<", ">=", "<=")
MEASURES = (
    *("is", "cmp", "diff", "pct", "ratio", "sum", "mean", "median", "product", "range", "trend"),
    *("about", "rows", "cols", "other"),
)
QUANTIFIERS = ("", "all", "most", "none", "only", "count", "distinct", "top", "mode")
DIRECTIONS = ("", "up", "down", "better", "worse", "same")

PAIRS = frozenset({"cmp", "diff", "pct", "ratio"})
AGGREGATES = frozenset({"sum", "mean", "median", "product", "range"})


class Span(NamedTuple):
    """Words with one role; `start` and `end` are character offsets into the statement."""

    role: str
    relation: str
    start: int
    end: int
    text: str
    absent: float = 0.0  # the chance that the table lacks what the words name


class Head(NamedTuple):
    """The kind of claim that a clause makes."""

    measure: str
    quantifier: str = ""
    direction: str = ""
    negated: bool = False


class Clause(NamedTuple):
    """One fact of a statement, with its likeliest heads and their log-probabilities, best first."""

    start: int
    end: int
    spans: tuple[Span, ...]
    heads: tuple[tuple[Head, float], ...]
    doubt: float = 0.0  # the negative log-probability of the spans and of the negation
    rivals: tuple[
        tuple[Span, float], ...
    ] = ()  # a span in its second likeliest role, and how much less likely
