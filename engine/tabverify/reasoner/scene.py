"""One clause beside one table: the figures that it states, and each cell's figure as the clause means it."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from tabverify.reasoner import lexicon
from tabverify.reasoner.algebra.rounding import Claim
from tabverify.reasoner.syntax import Clause, Span
from tabverify.reasoner.terms import term, terms
from tabverify.reasoner.view import Cell, axes, cell_value, is_dated
from tabverify.table import Table
from tabverify.values import Value, convert, scan_values

SIGNIFICANCE = 0.05
MAX_CELLS = 100  # the evidence lists this many deciding cells, and the explanation says if there are more
# Figures only once the tagger has said so: elsewhere they are nouns or conjunctions.
_VERBS = {
    word: Value("number", times, unit="x", step=0.0)
    for word, times in (("doubles", 2), ("triples", 3), ("halves", 0.5))
}
_VERBS["once"] = Value("number", 1.0)
_PLACED = re.compile(r"\b(?:ranked|ranks|placed|finish\w*|sits?|sat|standings)\b", re.IGNORECASE)
_SWING = re.compile(
    r"\bfrom\b.{0,25}\b(?:(?P<was_loss>loss|deficit)|profit|surplus)\b.*\b(?:in)?to\b.{0,25}"
    r"\b(?:(?P<is_loss>loss|deficit)|profit|surplus)\b",
    re.IGNORECASE,
)
# Adjectives that run against their measure, or that depend on whether it is an age or a date.
_LESS = re.compile(r"\b(?:clos|near|dri|cheap|light|short|cold|cool|thinn)(?:er|est)\b", re.IGNORECASE)
_AGED = re.compile(r"\b(?:(old)|young|new)(?:er|est)\b", re.IGNORECASE)
_NARROWLY = re.compile(
    r"\b(?:just|slightly|barely|a little) (?:over|under|above|below|\w+ than|short of) $", re.I
)
_OR_BEYOND = re.compile(
    r" or (?:(less|fewer|lower|below|under|smaller|cooler|colder|younger|earlier|shorter|cheaper)"
    r"|more|higher|above|over|greater|larger|warmer|older|later|longer)\b",
    re.IGNORECASE,
)
_BRACKETED = re.compile(r"\(([^()]*)\)")
_WORD = re.compile(r"\([^()]*\)|[^\W\d_]+")


class Figure(NamedTuple):
    """A value read from cells or computed from them."""

    value: Value
    cells: Sequence[Cell]
    working: Callable[[], str] | None = None  # the calculation; written out only if it is shown

    def amount_in(self, unit: str) -> float:
        """The amount in another figure's unit, so that 980 g is less than 1.12 kg."""
        value = self.value
        return value.amount if value.unit == unit else value.amount * (convert(value, unit) or 1)


class Check(NamedTuple):
    """The outcome of running a reading, or a part of one."""

    holds: bool | None  # None: the table does not tell
    cells: Sequence[Cell]
    explain: Callable[[], str]
    miss: float = 1.0  # how near the deciding figures are to each other
    agreeing: float = 1.0  # the share of the cells or items tried that would give the same outcome
    rivals: Sequence[
        Cell
    ] = ()  # evidence whose rows need no names: what a ranking passed over, or values counted
    unlisted: bool = False  # more cells decided than `cells` lists

    def negated(self) -> "Check":
        return self if self.holds is None else self._replace(holds=not self.holds)


def untold(why: str, cells: Sequence[Cell] = ()) -> Check:
    return Check(None, cells, lambda: why)


class Scene:
    """What every reading of a clause shares."""

    def __init__(
        self, table: Table, statement: str, clause: Clause, values: Sequence[tuple[int, int, Value]]
    ) -> None:
        self.table, self.statement, self.clause = table, statement, clause
        self.said = frozenset(terms(statement[clause.start : clause.end]))
        self._claims = {span: _qualified(_claim(span, values), span, statement) for span in clause.spans}
        self._label_signs: dict[Cell, tuple[frozenset[str], frozenset[str]]] = {}
        self._polar: list[tuple[int, bool]] = []  # where a word of loss (True) or gain (False) stands
        if self.said & lexicon.LOSS:
            self._polar = [
                (at, word in lexicon.LOSS)
                for at, word in self.words()
                if word in lexicon.LOSS | lexicon.PROFIT
            ]

    def words(self) -> list[tuple[int, str]]:
        """The clause's terms outside brackets, with their offsets."""
        found = _WORD.finditer(self.statement, self.clause.start, self.clause.end)
        return [(match.start(), term(match[0].lower())) for match in found if match[0][0] != "("]

    def spans(self, *roles: str) -> list[Span]:
        return [span for span in self.clause.spans if span.role in roles]

    def claim(self, span: Span) -> Claim | None:
        return self._claims.get(span)

    def claims(self, *roles: str) -> list[Claim]:
        return [claim for span, claim in self._claims.items() if claim and span.role in roles]

    def figure(self, cell: Cell, claim: Claim | None = None, *, share: bool = False) -> Figure | None:
        """A cell's figure: the part of it that the clause speaks of, signed as the clause speaks of it."""
        value = cell_value(self.table, *cell)
        if value is None:
            return None
        if value.extras:
            value = self._part(cell, value, share or (claim is not None and claim.is_share))
        if (value.number < 0 or self._polar) and (claim is None or claim.value.number > 0):
            sign = self._sign(cell, value.number, claim)
            value = value if sign > 0 else value._replace(number=-value.number)
        return Figure(value, (cell,))

    def _part(self, cell: Cell, value: Value, share: bool) -> Value:
        if share and value.unit != "%":
            return next((extra for extra in value.extras if extra.unit == "%"), value)
        said = self.said
        if said & lexicon.SPREAD and len(value.extras) == 1 and not said & lexicon.CENTRE:
            return value.extras[0]
        if said & lexicon.LIMIT and (ends := said & (lexicon.LOWER_END | lexicon.UPPER_END)):
            return (value, *value.extras)[-2 if ends <= lexicon.LOWER_END else -1]
        return value

    def _sign(self, cell: Cell, number: float, claim: Claim | None) -> int:
        """-1 where the clause and the table count in opposite directions: a loss of 5 is an income of (5)."""
        if claim is None:
            of_loss = bool(self._polar) and all(loss for _, loss in self._polar)
        else:
            of_loss = bool(self._polar) and min(self._polar, key=lambda word: abs(word[0] - claim.start))[1]
        label, bracketed = self._label(cell)
        if bracketed & lexicon.LOSS:  # "Net income (loss)"
            return -1 if of_loss else 1
        if bracketed & (lexicon.OUTLAY | lexicon.GAIN) and label & (
            lexicon.OUTLAY | lexicon.GAIN | lexicon.LOSS
        ):
            return -1 if bracketed & self.said - label else 1  # "Tax (expense) benefit"
        gain = label & lexicon.GAIN
        if label & lexicon.LOSS:
            return -1 if number < 0 and (of_loss or not gain) else 1
        if of_loss:
            return (
                -1
                if number < 0 or (gain and (self.said & lexicon.LOSS - lexicon.SPENDING or "cash" in label))
                else 1
            )
        if number >= 0 or gain:
            return -1 if number < 0 and label & self.said & lexicon.OUTLAY else 1
        if not lexicon.OUTLAY.isdisjoint((*label, *terms(f"{self.statement} {self.table.section(cell[0])}"))):
            return -1
        across = axes(self.table)[0].sample(
            cell[0]
        )  # a line of accounts that is always in brackets is an outlay
        is_bracketed = "(" in self.table.grid[cell[0]][cell[1]] and len(across) > 1
        return -1 if is_bracketed and all(value.number <= 0 and value.unit != "%" for value in across) else 1

    def _label(self, cell: Cell) -> tuple[frozenset[str], frozenset[str]]:
        """The terms of a cell's row and column names, outside brackets and inside."""
        if cell not in self._label_signs:
            rows, cols = axes(self.table)
            text = " ".join((*rows.path(cell[0]), *cols.path(cell[1])))
            inside = " ".join(_BRACKETED.findall(text))
            self._label_signs[cell] = frozenset(terms(_BRACKETED.sub(" ", text))), frozenset(terms(inside))
        return self._label_signs[cell]

    def swing(self) -> bool | None:
        """Whether the clause goes from a profit to a loss, or the other way; None if it does neither."""
        found = _SWING.search(self.statement, self.clause.start, self.clause.end)
        if found is None or bool(found["was_loss"]) == bool(found["is_loss"]):
            return None
        return bool(found["is_loss"])

    def cell_notes(self, cell: Cell) -> dict[str, float]:
        """What kind of figure a cell holds: "grew 3%" is a lookup where the cell is itself a growth rate."""
        value, label = cell_value(self.table, *cell), self._label(cell)[0]
        return {
            "cell is a change": float(bool(label & lexicon.CHANGES)),
            "cell is a percent": float(value is not None and value.unit == "%"),
            "cell is a date": float(value is not None and is_dated(value)),
            "cell has no unit": float(value is not None and not value.unit),
        }

    def is_gain(self, cell: Cell) -> bool:
        """Whether a cell's line is a result, which may truly be negative, and not an outlay."""
        return bool(self._label(cell)[0] & lexicon.GAIN)

    def lower_is_better(self, cell: Cell) -> bool:
        """Whether a cell's measure is best when small: by its arrow, the caption's word, or its name."""
        rows, cols = axes(self.table)
        names = [*cols.path(cell[1])[::-1], *rows.path(cell[0])[::-1]]
        for name in names:
            if "↓" in name or "↑" in name:
                return "↓" in name
        label = self._label(cell)[0]
        for note in re.findall(r"\b(lower|higher)\b([^.;]{0,40}) better", self.table.context.lower()):
            named = set(terms(note[1])) - {term("is"), term("are"), "the"}
            if named & label or not named:
                return note[0] == "lower"
        for name in names:
            own = set(terms(name))
            if "ratio" in own and own & lexicon.COST_RATIOS:
                return True
            if own & lexicon.HIGHER_IS_BETTER:
                return False
            if own & lexicon.LOWER_IS_BETTER:
                return True
        caption = set(terms(self.table.caption))
        if caption & lexicon.ERRORS and not caption & lexicon.HIGHER_IS_BETTER:
            return True
        value = cell_value(self.table, *cell)
        if value and self.said & lexicon.SPEED and convert(value, "s"):
            return True
        return value is not None and value.unit in lexicon.TIME_UNITS

    def rising(self, direction: str, cell: Cell) -> bool:
        """Whether a direction means a larger figure in this cell's measure."""
        if self.said & lexicon.SPEED and not self.said & lexicon.MORE_OR_LESS and direction != "same":
            direction = "worse" if self.said & lexicon.SLOW else "better"
        if direction in ("better", "worse"):
            return (direction == "better") != self.lower_is_better(cell)
        words = self.statement[self.clause.start : self.clause.end]
        named = " ".join(axes(self.table)[1].path(cell[1])).lower()
        if (aged := _AGED.search(words)) and not self.said & lexicon.MORE_OR_LESS:
            value = cell_value(self.table, *cell)
            return bool(aged[1]) != (value is not None and is_dated(value))
        if (
            (less := _LESS.search(words))
            and less[0].lower() not in named
            and not self.said & lexicon.MORE_OR_LESS
        ):
            return False
        # "Ranked higher" and "finished above" mean a smaller position.
        placed = _PLACED.search(self.statement) and self._label(cell)[0] & lexicon.STANDINGS
        return (direction != "down") != bool(placed)


def _claim(span: Span, values: Sequence[tuple[int, int, Value]]) -> Claim | None:
    """The figure that a span states. The parser's reach wins over the tagger's: "$" and "million" belong."""
    found = next((value for start, end, value in values if start < span.end and end > span.start), None)
    if span.relation and span.text.lower() == "negative":  # not the sign of a figure that follows
        found = None
    if span.role in ("M", "A", "B", "S", "K", "X") or (
        found is None and span.role in ("F", "P") and not span.relation
    ):
        return found and Claim(found, "", span.text, span.start)
    if found is None and (inside := scan_values(span.text)):
        found = inside[0][2]
    if found is not None:
        return Claim(found, span.relation, span.text, span.start)
    if value := _VERBS.get(span.text.lower()):
        return Claim(value, span.relation, span.text, span.start)
    own = set(terms(span.text))
    if own & lexicon.SIGNIFICANT:
        against = own & lexicon.NEGATORS or "non" in span.text.lower() or "insig" in span.text.lower()
        return Claim(
            Value("number", SIGNIFICANCE, step=0.0), ">=" if against else "<", str(SIGNIFICANCE), span.start
        )
    if own & lexicon.NOTHING or (span.relation[:1] in ("<", ">") and own & lexicon.SIGNED):
        return Claim(Value("number", 0.0, step=0.0), span.relation, "0", span.start)
    return None


def _qualified(claim: Claim | None, span: Span, statement: str) -> Claim | None:
    """A claim with what the words around it add: "or less" after it, "just over" before."""
    if claim and claim.relation[1:] and (beyond := _OR_BEYOND.match(statement, span.end)):
        return claim._replace(relation="<=" if beyond[1] else ">=")
    if claim and claim.value.number and _NARROWLY.search(statement, max(0, span.start - 30), span.start):
        return claim._replace(narrowly=True)
    return claim
