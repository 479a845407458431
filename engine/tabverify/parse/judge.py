"""How far a claim's programs can be trusted, once their outcomes are known.

The network that wrote them saw no digits. A match is evidence in proportion to how unlikely it was by chance;
a miss by one digit is evidence of a slip; a far miss is often another quantity. Those weights are learned.
"""

from collections.abc import Sequence
from math import log, log1p
from pathlib import Path
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import OSA

from tabverify.errors import BundleError
from tabverify.parse.grammar import LACKS, NAME, NOTHING, OPERAND, OTHER
from tabverify.parse.mentions import Mention, restated
from tabverify.parse.reading import Candidate, Part, Reading
from tabverify.program import nodes as n
from tabverify.program.execute import in_stated_terms, miss
from tabverify.program.rounding import digits, tolerance
from tabverify.table.index import COLS, Label
from tabverify.values.units import MONEY

IDLE = (NAME, OPERAND, NOTHING)
Features = dict[str, float]


class Belief(NamedTuple):
    """Of one claim. The four sum to 1."""

    true: float
    false: float
    open: float
    idle: float  # it is no claim at all


class Surroundings(NamedTuple):
    """What a document adds to a sentence and a table."""

    distance: int  # the tables between them
    cited: bool
    sentences: int  # in the document: a short one is mostly about its tables
    confirmed_before: int  # figures of the paragraph that this table has given
    tabled: frozenset[Mention]  # the sentence's figures that stand in some table of the document
    repeated: frozenset[Mention]  # and those that its prose gives again


def best(part: Part, holds: bool | None) -> Candidate | None:
    """The likeliest program with an outcome."""
    return next((one for one in part.candidates if one.trace and one.holds is holds), None)


def is_idle(candidate: Candidate) -> bool:
    return candidate.steps[0] in IDLE


def _odds(chance: float) -> float:
    return log((chance + 0.004) / (1.004 - min(chance, 1))) / 4


def features(reading: Reading, surroundings: Surroundings | None = None) -> list[Features]:
    """One row for each part."""
    leading = [best(part, True) or next(iter(part.candidates), None) for part in reading.parts]
    used = {step for one in leading if one for step in one.steps if not isinstance(step, str)}
    used_terms = {word for label in used if isinstance(label, Label) for word in label.text.lower().split()}
    unused = [
        label
        for label, naming in reading.named.items()
        if naming >= 4 and label not in used and not used_terms.issuperset(label.text.lower().split())
    ]
    shared = {
        "unbacked word": _odds(max(reading.unbacked, default=0.0)),
        "rows named and unused": min(sum(label.axis != COLS for label in unused), 3) / 2,
        "columns named and unused": min(sum(label.axis == COLS for label in unused), 3) / 2,
        "foreign periods": min(reading.foreign[0], 2) / 2,
        "foreign names": min(reading.foreign[1], 3) / 3,
        "words": log1p(len(reading.unbacked)) / 3,
    }
    landed = [(part, one) for part in reading.parts if part.figure and (one := best(part, True))]
    rows = []
    for part in reading.parts:
        others = [(other, one) for other, one in landed if other is not part]
        row = shared | _by_words(part, reading) | _by_digits(part) | _by_neighbours(part, others)
        rows.append(row | by_document(part.figure, surroundings))
    return rows


def _by_words(part: Part, reading: Reading) -> Features:
    masses = dict.fromkeys(("true", "false", "undecided", "idle", LACKS, OTHER), 0.0)
    for ran in part.candidates:
        outcome = {True: "true", False: "false", None: "idle" if is_idle(ran) else ""}[ran.holds]
        stated = LACKS if LACKS in ran.steps else OTHER if OTHER in ran.steps else "undecided"
        masses[outcome or stated] += ran.chance
    found = {f"chance {name}": _odds(mass) for name, mass in masses.items()}
    found["chance unwritten"] = _odds(1 - sum(masses.values()))
    for name, holds in (("true", True), ("false", False)):
        one = best(part, holds)
        naming = [reading.named.get(step, 0) for step in one.steps if isinstance(step, Label)] if one else []
        found |= {
            f"has {name}": float(one is not None),
            f"{name} is first": float(one is not None and one is part.candidates[0]),
            f"{name} steps": min(len(one.steps), 16) / 8 if one else 0.0,
            f"{name} least named": min(naming, default=0) / 5,
            f"{name} most named": max(naming, default=0) / 5,
            f"{name} leaves named": min(len(_named(reading) - set(one.steps)), 3) / 3 if one else 0.0,
            f"{name} counts": float(bool(one and ("count" in one.steps or "count*" in one.steps))),
            f"{name} choice of cells": float(
                bool(one and one.trace and isinstance(one.trace.node, n.Compare) and one.trace.counted > 1)
            ),
        }
    return found


def _named(reading: Reading) -> set[Label]:
    return {label for label, naming in reading.named.items() if naming >= 4}


def _by_digits(part: Part) -> Features:
    figure, true, false = part.figure, best(part, True), best(part, False)
    said = figure.value if figure else None
    size = min(digits(said), 5) / 3 if said else 0.0
    found = {
        "is figure": float(figure is not None),
        "has digits": float(bool(figure and figure.has_digits)),
        "is period": float(bool(figure and figure.period)),
        "is money": float(bool(said and said.unit in MONEY)),
        "is percentage": float(bool(said and said.unit in ("%", "pp"))),
        "digits": size,
        "digits matched": size * bool(true and true.steps[0] == "equals"),
        **dict.fromkeys(
            ("miss", "one slip", "within rounding", "other sign", "other scale", "missed a cell"), 0.0
        ),
    }
    if figure and said and false and false.trace and (amount := in_stated_terms(false.trace)) is not None:
        value = false.trace.parts[0]
        right = restated(figure, amount)
        edits = OSA.distance(*("".join(filter(str.isdigit, text)) for text in (figure.text, right)))
        slack = value.slack * abs(amount / value.value.amount) if value.value and value.value.amount else 0.0
        margin, is_cell = tolerance(said, False), isinstance(value.node, n.Cell)
        found["miss"] = log(miss(false.trace) + 1e-3) / 4
        found["one slip"] = size * (edits == 1 and figure.has_digits)
        found["within rounding"] = float(abs(amount - said.amount) <= slack + margin * (2 if is_cell else 3))
        found["other sign"] = size * (abs(amount + said.amount) <= margin)
        found["other scale"] = size * any(
            abs(amount * k - said.amount) <= margin for k in (1e-3, 0.1, 10, 1e3)
        )
        found["missed a cell"] = float(is_cell)
    return found


def _by_neighbours(part: Part, landed: Sequence[tuple[Part, Candidate]]) -> Features:
    """Where the sentence's other figures landed."""
    own = best(part, True) or best(part, False)
    cells = set(own.trace.deciding_cells()) if own and own.trace else set()
    found = dict.fromkeys(
        ("neighbour in table", "neighbour in row", "neighbour in column", "neighbour in cell"), 0.0
    )
    for other, one in landed:
        assert other.figure and one.trace
        theirs = set(one.trace.deciding_cells())
        weight = min(digits(other.figure.value), 3) / 3
        shares = (
            True,
            not {row for row, _ in cells}.isdisjoint(row for row, _ in theirs),
            not {col for _, col in cells}.isdisjoint(col for _, col in theirs),
            cells == theirs and len(cells) == 1,
        )
        found = {name: max(found[name], weight * same) for name, same in zip(found, shares, strict=True)}
    return found


def by_document(figure: Mention | None, around: Surroundings | None) -> Features:
    if around is None:
        return {}
    return {
        "distance": log1p(around.distance) / 2,
        "sentences": log1p(min(around.sentences, 400)) / 4,
        "cited": float(around.cited),
        "paragraph confirmed": log1p(around.confirmed_before) / 2,
        "in some table": float(figure in around.tabled),
        "repeated": float(figure in around.repeated),
    }


class Judge:
    """Small networks, averaged. A bundle has one judge for statements and one for documents."""

    def __init__(self, path: Path) -> None:
        with np.load(path) as stored:
            self._names = stored["features"].tolist()
            self._layers = [stored[name] for name in ("first", "first_bias", "second", "second_bias")]

    def beliefs(self, rows: Sequence[Features]) -> list[Belief]:
        if list(rows[0]) != self._names:
            raise BundleError("the reasoner's judge was trained on other features: build the bundle again")
        first, first_bias, second, second_bias = self._layers
        hidden = np.array([list(row.values()) for row in rows], np.float32) @ first + first_bias
        powers = np.exp((np.maximum(hidden, 0) @ second + second_bias).clip(-30, 30))
        return [Belief(*row) for row in (powers / powers.sum(-1, keepdims=True)).mean(0).tolist()]
