"""When a stated figure is right: the rule of docs/reasoner.md, in one place."""

import math
import operator
from typing import Any

import numpy as np

from tabverify.program.arithmetic import NOISE, QUOTIENT, as_ratio, computed
from tabverify.program.nodes import Relation, Stated
from tabverify.program.trace import Undecided
from tabverify.values import Value, convert
from tabverify.values.dates import DAY_SECONDS
from tabverify.values.periods import period_of
from tabverify.values.units import MONEY

ABOUT = 0.02  # what "about" always allows, as a share of the figure
ROUGH = 0.1  # the most that "about" allows a round figure or a fraction
MULTIPLE = 0.05  # what "twice" or "a third" allows unqualified; plain rounding would let 1.5 be "twice"
NARROW = 0.2  # how far "just over" and "slightly under" reach
_TINY = 1e-300
_RATIOS = frozenset({"%", "fraction", "x"})
_BOUNDS: dict[str, Relation] = {"<": "lt", "<=": "le", ">": "gt", ">=": "ge"}
_ORDERS = {"gt": operator.gt, "lt": operator.lt, "ge": operator.ge, "le": operator.le}
_ORDERS |= {"eq": operator.eq, "near": operator.eq, "ne": operator.ne}
_ORDERS |= {"just_over": operator.gt, "just_under": operator.lt}


def relate(relation: Relation, amount: Any, target: Any, tolerance: Any) -> Any:
    """Whether amounts, one or an array, stand so to a target."""
    gap, noise = amount - target, NOISE * abs(target)
    if relation in ("eq", "near"):
        return abs(gap) <= tolerance + noise
    if relation == "ne":
        return abs(gap) > tolerance + noise
    holds = _ORDERS[relation](gap * (abs(gap) > noise), 0)
    return holds & (abs(gap) <= NARROW * abs(target)) if relation.startswith("just") else holds


def relate_cells(relation: Relation, amount: Any, other: Any) -> Any:
    """The same for two figures of the table, which are near within half of ROUGH."""
    margin = ROUGH / 2 * np.maximum(abs(amount), abs(other)) if relation == "near" else 0.0
    return relate(relation, amount, other, margin)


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


def factor(actual: Value, stated: Stated, relation: Relation = "eq") -> float:
    """What takes the table's amount into the terms of a stated figure. Unlike units are undecided."""
    said = stated.value
    options = _factors(actual, stated, relation)
    return min(options, key=lambda one: _distance(actual.amount * one, said.amount))


def _distance(amount: float, target: float) -> float:
    return abs(math.log(abs(amount) + _TINY) - math.log(abs(target) + _TINY))


def _factors(actual: Value, stated: Stated, relation: Relation) -> list[float]:
    said, own = stated.value, actual.unit
    if not said.number or not actual.number:
        return [1.0]
    if said.unit == "ordinal":
        said = said._replace(unit="")
    if (actual.kind == "time") != (said.kind == "time"):
        raise Undecided(f"{stated.text} and the table's figure are not both times")
    if QUOTIENT in own:
        return _quotient_factors(own, stated)
    if own == "x" and not actual.step and said.unit not in _RATIOS and said.scale <= 1:
        # Like by like is a rate too: "$1.78 for each dollar", "151 metres per kilometre".
        top, _, bottom = said.unit.partition("/")
        return [(bottom and convert(computed(1.0, bottom), top)) or as_ratio(said)]
    if own and said.unit and own.partition("/")[0] != said.unit.partition("/")[0]:
        if own in _RATIOS and said.unit in _RATIOS:
            return [(0.01 if own == "%" else 1.0) * (100 if said.unit == "%" else 1)]
        if said.unit == "°" == own[0] or (own, said.unit) == ("£", "lb"):  # "a pound"
            return [1.0]
        if (converted := convert(actual, said.unit)) is None:
            raise Undecided(f"the table's figure is in {own}, and {stated.text} is not")
        return [converted]
    converted = convert(actual, said.unit) if own and said.unit else None
    if converted is None and "/" in own and "/" in said.unit:
        raise Undecided(f"the table's figure is in {own}, and {stated.text} is not")
    options = [converted or 1.0]
    # A figure may be quoted as it is printed under "in millions", but "74,310 dollars" is no quotation.
    is_spelled = said.unit in MONEY and (stated.text[-1:].isalpha() or relation not in ("eq", "near", "ne"))
    if actual.scale != 1 and not (said.scaled or actual.scaled or is_spelled):
        options.append(options[0] / actual.scale)
    if not own and said.unit in ("%", "pp") and abs(actual.amount) <= 1.5:
        options.append(100.0)  # a share of 0.185 is 18.5%
    if not own and said.scale == 0.01:
        options += [0.01, 100.0] if said.unit == "pp" else [0.01]  # a table in cents or basis points
    if own in ("%", "pp") and not said.unit and (actual.step == 0 or abs(said.amount) < 1):
        options.append(0.01)
    return options


def _quotient_factors(own: str, stated: Stated) -> list[float]:
    said, (top, _, bottom) = stated.value, own.partition(QUOTIENT)
    if said.unit in ("%", "pp"):
        return [1.0, 100.0] if top == "%" else [100.0]  # a percentage by a count, or by a bare one
    if not top or said.unit in ("", *_RATIOS):
        return [1.0]
    rates = (convert(computed(1.0, f"{top}/{bottom}"), unit) for unit in (said.unit, "km/h"))
    if direct := next(rates):
        return [direct]
    if (speed := next(rates)) and (converted := convert(computed(1.0, "km/h"), said.unit)):
        return [speed * converted]
    if converted := convert(computed(1.0, top), said.unit.partition("/")[0]):
        return [converted]
    if bottom or top in MONEY:
        raise Undecided(f"the table's figure is in {top}, and {stated.text} is not")
    return [1.0]


def claimed(relation: Relation, said: Value) -> Relation:
    """The relation that is claimed: to be "<5" is to be less than 5."""
    return _BOUNDS[said.bound] if relation == "eq" and said.bound else relation


def bears_out(actual: Value, relation: Relation, stated: Stated, times: float) -> bool:
    """Whether a figure of the table, or one computed from it, stands so to a stated one.

    times: the `factor` between them.
    """
    said, amount = stated.value, actual.amount * times
    relation = claimed(relation, said)
    if actual.bound:
        return _limit_bears_out(actual.bound, amount, relation, stated)
    margin = tolerance(said, relation == "near")
    if (
        actual.shown
        and relation in ("eq", "ne", "near")
        and relate("eq", actual.shown.amount * times, said.amount, margin)
    ):
        return relation != "ne"  # a workbook's cell may be quoted as it is displayed
    return bool(relate(relation, amount, said.amount, margin))


def _limit_bears_out(bound: str, limit: float, relation: Relation, stated: Stated) -> bool:
    """The same for a cell that is itself a limit, such as "<0.001"."""
    side, target = _BOUNDS[bound], stated.value.amount
    is_clear = relate("le" if side[0] == "l" else "ge", limit, target, 0.0)
    is_touched = len(bound) == 2 and relate("eq", limit, target, 0.0)  # "≤5" may be 5
    is_vague = relation == "near" or relation.startswith("just")
    if not is_clear or is_vague or (is_touched and relation not in (side, {"le": "gt", "ge": "lt"}[side])):
        raise Undecided(f"the table gives only a limit, which leaves {stated.text} open")
    return relation[0] == side[0] or relation == "ne"


def compare_dates(actual: Value, relation: Relation, other: Value) -> bool:
    """Dates compare on the parts that both give: "3 March 2026" is in "March", and after "2025"."""
    if other.kind == "time" and actual.step < 1 and actual.extras:  # the clock of a timestamp
        return bool(_ORDERS[relation](actual.extras[0].number // 1, other.number // 1))
    ours, theirs = period_of(actual), period_of(other)
    order = theirs.order(ours) if ours and theirs else None
    if order is None:
        raise Undecided("the dates cannot be compared")
    if order == 0 and other.step < 1:
        if actual.step >= 1 and relation in ("eq", "near", "ne"):
            raise Undecided("the table gives no time of day")
        step = round(other.step * DAY_SECONDS)
        moments = [round(one.number % 1 * DAY_SECONDS) // step for one in (actual, other)]
        return bool(_ORDERS[relation](*moments))
    return bool(order_holds(relation, order))


def order_holds(relation: Relation, order: Any) -> Any:
    """Whether what is before (-1), within (0) or after (1) a period stands so to it."""
    return _ORDERS[relation](order, 0)


def digits(value: Value) -> int:
    """How many digits a figure is written to, less the zeros that end a whole number."""
    if not (value.number and value.step):
        return 0
    written = f"{abs(value.number) / value.step:.0f}"
    return len(written.rstrip("0") if value.step >= 1 else written)
