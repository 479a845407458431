"""Real documents label themselves: a figure that equals a cell of a row that its sentence names is that
cell.
"""

import random
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from tabverify.audit.prose import Sentence, sentences_of
from tabverify.audit.routing import Router
from tabverify.parse.grammar import LACKS, NAME, Step
from tabverify.parse.mentions import Mention, mentions
from tabverify.program.rounding import digits, tolerance
from tabverify.readers import Document
from tabverify.table import Table
from tabverify.table.index import COLS, ROWS, SECTION, UNNAMED_TOTAL, Index, Label
from tabverify.table.timeline import timelines
from tabverify.text.words import is_content, terms
from tabverify.values import Value
from tabverify.values.units import MONEY
from tabverify_export.parser.markup import Taught
from tabverify_export.parser.notation import Term

# These rules only label training text. The network learns the wording from the result.
_CHANGE = re.compile(
    r"change|increase|decrease|varian|growth|differ|\bvs\b|better|inc\b|^[$%]$|^amount$|^percent$", re.I
)
_RESULT = re.compile(r"income|earnings|profit|provided|gain|benefit", re.I)
_LENGTH = re.compile(r"[ -](?:month|week|year)s?(?: periods?)? end", re.I)
_BOUND = re.compile(r"(?:more than|less than|over|under|at least|up to|exceed\w*|above|below|nearly) $", re.I)
_ABOUT = re.compile(r"(?:approximately|about|roughly|around) $", re.I)
_MAX_ROWS = 120


class Tie(NamedTuple):
    """A way in which a table gives a figure."""

    term: Term
    row: int
    naming: float  # how much of the row's name the text has
    fit: float  # and of its other labels
    is_cell: bool


class Miner:
    """Finds the figures of sentences in one table. Get it with `table.cached(Miner)`."""

    def __init__(self, table: Table) -> None:
        self._table, self._index = table, table.cached(Index)
        self._rows = table.body_rows[:_MAX_ROWS] if table.label_cols else ()
        self._values = {
            (row, col): value
            for row in self._rows
            for col in self._index.data_cols
            if (value := table.value(row, col)) and value.kind == "number" and value.number
        }

    @cached_property
    def _pairs(self) -> list[tuple[int, int]]:
        """The columns that differ in their year alone, the newer first."""
        line = next((one for one in self._table.cached(timelines) if one.axis == COLS), None)
        dated = [(col, p) for col in self._index.data_cols if line and (p := line.period(col)) and p.year]

        def rest(col: int) -> list[str]:
            headers = self._index.headers_of[col]
            return [
                t
                for x in headers
                for t in terms(x.text)
                if t in ("3", "6", "9", "%") or (len(t) > 3 and t.isalpha())
            ]

        return [(a, b) for a, p in dated for b, q in dated if p.year - q.year == 1 and rest(a) == rest(b)]

    def _row_labels(self, row: int) -> list[Label]:
        table, index = self._table, self._index
        found = [Label(ROWS, col, text) for col in table.label_cols if (text := table.text(row, col))]
        found = [x for x in found if row in index.lines(x)] or [Label(ROWS, UNNAMED_TOTAL, "Total")]
        if len(index.lines(found[-1])) > 1 and table.section(row):
            found.append(Label(ROWS, SECTION, table.section(row)))
        return found if all(row in index.lines(label) for label in found) else []

    def _share(self, labels: Sequence[Label], said: frozenset[str]) -> float:
        own = {t for label in labels for t in terms(re.sub(r"\(.*?\)", "", label.text)) if is_content(t)} - {
            "total"
        }
        return len(own & said) / len(own) if own else 0.0

    def ties(self, figure: Mention, sentence: Sentence) -> list[Tie]:
        said, around = frozenset(terms(sentence.text)), frozenset(terms(sentence.context))
        found = []
        for row, term, cols in self._matches(figure.value):
            if labels := self._row_labels(row):
                headers = [label for col in cols for label in self._index.headers_at(row, col)]
                term.selectors += map(Term, labels)
                naming = max(self._share(labels[:1], said), 0.7 * self._share(labels[:1], said | around))
                found.append(
                    Tie(term, row, naming, self._share([*labels[1:], *headers], said), len(cols) == 1)
                )
        return found

    def _matches(self, stated: Value) -> Iterator[tuple[int, Term, tuple[int, ...]]]:
        at = self._index.headers_at
        for (row, col), value in self._values.items():
            for form, part in zip(("", "aside", "aside2"), (value, *value.extras), strict=False):
                if _equal(part, stated):
                    term = Term(".", [], [*map(Term, at(row, col)), *map(Term, filter(None, [form]))])
                    if (part.number < 0) != (stated.number < 0):
                        if any(_CHANGE.search(label.text) for label in at(row, col)):
                            term = Term("neg", [Term(".")], term.selectors)
                        else:
                            is_result = _RESULT.search(" ".join(self._table.row_label(row)))
                            term.selectors.append(Term("flip" if is_result or part.number > 0 else "size"))
                    yield row, term, (col,)
        for row in self._rows:
            for new, old in self._pairs:
                a, b = self._values.get((row, new)), self._values.get((row, old))
                if not (a and b) or a.number * b.number < 0:
                    continue
                gap = abs(a.number) - abs(b.number)
                results = {"diff": a._replace(number=gap, unit="pp" if a.unit == "%" else a.unit)}
                results["pct"] = Value("number", 100 * gap / abs(b.number), unit="%")
                for op, result in results.items():
                    if gap and _equal(result, stated) and (stated.number > 0 or gap < 0):
                        shared = [label for label in at(row, new) if label in at(row, old)]
                        sides = [
                            Term(".", [], [Term(x) for x in at(row, c) if x not in shared])
                            for c in (new, old)
                        ]
                        term = Term("neg", [Term(op, sides)]) if gap < 0 < stated.number else Term(op, sides)
                        term.selectors += [*map(Term, shared), *[Term("size")] * (a.number < 0)]
                        yield row, term, (new, old)


def _equal(value: Value, stated: Value) -> bool:
    """In size, in the table's scale or, if it states none, in any."""
    if value.unit != stated.unit and (
        {value.unit, stated.unit} & {"pp"}
        or value.unit == "%"
        or (stated.unit == "%" and (value.unit or value.scale > 1))
    ):
        return False
    scales = (
        (1.0, 1e3, 1e6)
        if value.scale == 1 and stated.scaled
        else (value.scale, 1.0)
        if not stated.scaled
        else (value.scale,)
    )
    margin = tolerance(stated, False) * 1.0001
    return any(abs(abs(value.number) * scale - abs(stated.amount)) <= margin for scale in scales)


def is_plain(figure: Mention, tie: Tie) -> bool:
    """Whether a tie can hardly be chance: three digits or more, in a cell of a row that the
    sentence names.
    """
    return tie.is_cell and digits(figure.value) >= 3 and tie.naming >= 0.75


def is_amount(mention: Mention) -> bool:
    value = mention.value
    return value.kind == "number" and mention.has_digits and not mention.names_a_year


def labelled(sentence: Sentence, table: Table) -> Taught:
    """What can be taught of a sentence beside a table. A figure that matches only by chance teaches
    nothing.
    """
    text, own = sentence.text, mentions(sentence.text)
    ties = {one: table.cached(Miner).ties(one, sentence) for one in own if is_amount(one)}

    def evidence(figure: Mention, tie: Tie) -> float:
        beside = [
            x
            for other, found in ties.items()
            if other.value != figure.value and digits(other.value) > 1
            for x in found
        ]
        support = max([0.0, *(1.5 if x.row == tie.row else 0.5 * (x.naming > 0.5) for x in beside)])
        return min(digits(figure.value), 4) + 2 * tie.naming + 0.6 * tie.fit + support + 0.3 * tie.is_cell

    figures: dict[Mention, Sequence[Step]] = {}
    for one in own:
        value = one.value
        if (
            value.kind == "date"
            or (one.has_digits and one not in ties)
            or _LENGTH.search(text, one.start, one.end + 16)
        ):
            figures[one] = [NAME]
        elif one in ties and not _BOUND.search(text, 0, one.start):
            best = max(ties[one], key=lambda tie: evidence(one, tie), default=None)
            if best and evidence(one, best) >= 4.4:
                figures[one] = [
                    "about" if _ABOUT.search(text, 0, one.start) else "equals",
                    *best.term.steps(),
                ]
            elif not best and (
                value.unit in MONEY or value.unit in ("%", "pp") or digits(value) > 3 or value.step < 1
            ):
                figures[one] = [LACKS]
    return Taught(table, text, sentence.context, figures, None, None)


def is_tied(one: Taught) -> bool:
    return any(len(steps) > 1 for steps in one.figures.values())


def mined(document: Document, tables: Sequence[Table], *, chance: random.Random) -> list[Taught]:
    """Each sentence beside each table that gives some figure of it, and as many beside tables that give
    none.
    """
    router = Router(tables, len(tables))
    tied, untied = [], []
    for sentence in sentences_of(document):
        if len(sentence.text) < 700 and any(map(str.isdigit, sentence.text)):
            amounts = [one for one in mentions(sentence.text) if is_amount(one)]
            if any(one.value.unit in (*MONEY, "%") or digits(one.value) > 1 for one in amounts):
                for route in router.routes(sentence, amounts):
                    one = labelled(sentence, tables[route.table])
                    if is_tied(one):
                        tied.append(one)
                    elif [LACKS] in one.figures.values():
                        untied.append(one._replace(rest=[LACKS]))
    return tied + chance.sample(untied, min(len(untied), len(tied) + 5))
