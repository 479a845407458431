"""When a stated figure is right: the rule of docs/reasoner.md, in one place."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tabverify.values import Value, convert

ABOUT = 0.02  # what "about" always allows, as a share of the figure
ROUGH = 0.1  # the most that "about" allows a round figure or a fraction
MULTIPLE = 0.05  # what "twice" or "a third" allows unqualified; plain rounding would let 1.5 be "twice"
NARROW = 0.2  # how far "just over" and "slightly under" reach
_NOISE = 1e-9
_SYMBOLS = frozenset("$€£¥₹")
_SHARES = frozenset({"%", "pp", "fraction", "x"})


class Claim(NamedTuple):
    """A stated figure with its relation, which is "" for equal."""

    value: Value
    relation: str
    text: str
    start: int = 0  # its offset in the statement
    narrowly: bool = False  # "just over": the relation holds, and the figure is near

    @property
    def is_share(self) -> bool:
        return self.value.unit in ("%", "pp", "fraction")


class Match(NamedTuple):
    holds: bool | None  # None: the table cannot tell
    miss: float = 1.0  # the distance between the two figures, as a share of the larger


def compare(actual: Value, claim: Claim) -> Match:
    """Whether a figure of the table, or one computed from it, bears a claim out."""
    stated, relation = claim.value, claim.relation or claim.value.bound
    if "date" in (actual.kind, stated.kind):
        return _compare_dates(actual, stated, relation)
    if _unrelated(actual, stated):
        return Match(None)
    matches = [_compare(amount, actual.bound, stated, relation) for amount in _amounts(actual, stated)]
    if relation in ("", "~"):
        return next((match for match in matches if match.holds), matches[0])
    match = min(matches, key=lambda match: match.miss)  # the scale that the writer most plainly had in mind
    return match._replace(holds=False) if claim.narrowly and match.miss > NARROW else match


def _unrelated(actual: Value, stated: Value) -> bool:
    """Whether two figures measure different things, as years and dollars do, or a half and a head count."""
    if not actual.number or not stated.number:
        return False
    if (actual.kind == "time") != (stated.kind == "time"):
        return "s" in (actual.unit, stated.unit)  # 2:22 on a clock is not 2:22 on a stopwatch
    if actual.unit.partition("/")[0] == stated.unit.partition("/")[0]:
        return False
    if not actual.unit:
        is_count = any(extra.unit == "%" for extra in actual.extras)  # "44 (14%)" is not weeks
        return (stated.unit == "fraction" and abs(actual.amount) > 100) or (
            is_count and bool(convert(stated, "s"))
        )
    if not stated.unit or {actual.unit, stated.unit} <= _SHARES or "m" in (actual.unit, stated.unit):
        return False
    if {actual.unit, stated.unit} <= _SYMBOLS:
        return actual.unit != stated.unit
    # Equal digits under units that do not convert are more likely a misread unit than a coincidence.
    return convert(actual, stated.unit) is None and actual.amount != stated.amount


def compare_all(
    numbers: NDArray[np.float64], like: Value, claims: Sequence[Claim]
) -> list[bool | None] | None:
    """`compare` for many plain figures of one unit and scale; None if a claim needs them one by one."""
    held = np.ones(len(numbers), bool)
    for claim in claims:
        stated, relation = claim.value, claim.relation or claim.value.bound
        amounts = _amounts(like, stated)
        if stated.kind != "number" or claim.narrowly or len(amounts) > 1 or _unrelated(like, stated):
            return None
        gaps, noise = numbers * (amounts[0] / like.number) - stated.amount, _NOISE * abs(stated.amount)
        if relation in ("", "~"):
            held &= np.abs(gaps) <= tolerance(stated, relation == "~") + noise
        else:
            held &= np.where(
                np.abs(gaps) <= noise, relation.endswith("="), (gaps > 0) == (relation[0] == ">")
            )
    return np.where(np.isnan(numbers), None, held).tolist()  # type: ignore[call-overload]


def _amounts(actual: Value, stated: Value) -> list[float]:
    """The table's figure in the statement's unit, in each scale that the statement may be using."""
    factor = convert(actual, stated.unit) if actual.unit != stated.unit else None
    if actual.unit in ("%", "pp") and stated.unit in ("fraction", "x"):
        return [actual.amount / 100]
    if actual.unit in ("fraction", "x") and stated.unit in ("%", "pp"):
        return [actual.amount * 100]
    if factor is not None and actual.unit and stated.unit:
        return [actual.amount * factor]
    if actual.unit == "m" and stated.scale == 1e6:  # "10m" read as metres
        return [actual.amount * 1e6]
    amounts = [actual.amount]
    if actual.scale != 1 and not stated.scaled and not actual.scaled:
        amounts.append(actual.number)  # quoted as printed, under "in millions"
    if stated.unit in ("%", "pp") and not actual.unit and abs(actual.amount) <= 1:
        amounts.append(actual.amount * 100)  # a share of 0.185 is 18.5%
    if stated.scale == 0.01 and not actual.unit:
        amounts.append(actual.amount / 100)  # a table in cents
    if actual.unit == "%" and not stated.unit and abs(stated.amount) < 1:
        amounts.append(actual.amount / 100)
    return amounts


def _compare(amount: float, bound: str, stated: Value, relation: str) -> Match:
    target = stated.amount
    gap, noise = amount - target, _NOISE * abs(target)
    miss = abs(gap) / (max(abs(amount), abs(target)) or 1)
    if bound:  # the cell is itself a limit, such as "<0.001"
        inside = gap <= noise if bound[0] == "<" else gap >= -noise
        return Match((relation[:1] == bound[0]) if inside else None, miss)
    if relation in ("", "~"):
        return Match(abs(gap) <= tolerance(stated, relation == "~") + noise, miss)
    if abs(gap) <= noise:
        return Match(relation.endswith("="), miss)
    return Match((gap > 0) == (relation[0] == ">"), miss)


def tolerance(stated: Value, about: bool) -> float:
    """How far a value may be from a stated figure and still round to it."""
    size, half_step = abs(stated.amount), stated.step * stated.scale / 2
    if stated.unit == "fraction" or (stated.unit == "x" and (stated.step >= 1 or not stated.step)):
        return size * ROUGH if about else min(size * MULTIPLE, half_step or size)
    if not about:
        return half_step
    round_step = stated.step
    while 0 < round_step * 10 <= abs(stated.number) and not round(stated.number / round_step) % 10:
        round_step *= 10  # the zeros of "about 1,200" are not significant
    return max(half_step, size * ABOUT, min(round_step * stated.scale / 2, size * ROUGH))


def _compare_dates(actual: Value, stated: Value, relation: str) -> Match:
    """Dates compare on the parts that both give: "3 March 2026" is in "March", and after "2025"."""
    pairs = [(a, b) for a, b in zip(_date_parts(actual), _date_parts(stated), strict=True) if a and b]
    if not pairs:
        return Match(None)
    ours, theirs = zip(*pairs, strict=True)
    if ours == theirs:
        return Match(relation not in ("<", ">"), 0.0)
    return Match(relation[:1] == (">" if ours > theirs else "<"))


def _date_parts(value: Value) -> tuple[int | None, ...]:
    if value.date:
        return value.date
    is_year = value.kind == "number" and value.number % 1 == 0 and 1000 <= value.number <= 2200
    return (int(value.number) if is_year else None, None, None)
