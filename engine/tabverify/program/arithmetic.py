"""Arithmetic on values, with their units checked."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from tabverify.program.trace import Undecided
from tabverify.values import Value, convert
from tabverify.values.units import MONEY
from tabverify.values.value import Bound

QUOTIENT = "÷"  # in the unit of a quotient of figures whose units are unlike or unknown: "km÷h", "$÷"
NOISE = 1e-12  # as a share of a result, what floating point may add to it
_OPPOSITE: dict[Bound, Bound] = {"": "", "<": ">", "<=": ">=", ">": "<", ">=": "<="}


def _difference(a: Any, b: Any) -> Any:
    return (a - b) * (abs(a - b) > NOISE * abs(b)) + 0.0


# Each takes two amounts or two arrays of them.
OPERATIONS: dict[str, Callable[[Any, Any], Any]] = {
    "diff": _difference,
    "gap": lambda a, b: abs(_difference(a, b)),
    "add": lambda a, b: a + b,
    "mul": lambda a, b: a * b,
    "div": lambda a, b: a / b,
    "pct": lambda a, b: _difference(a, b) / b * 100 + 0.0,
}
AGGREGATES: dict[str, Callable[[np.ndarray], Any]] = {
    "sum": np.sum,
    "mean": np.mean,
    "median": np.median,
    "max": np.max,
    "min": np.min,
    "range": np.ptp,
}


def computed(amount: float, unit: str = "", scale: float = 1.0) -> Value:
    """A result, which no digits limit."""
    return Value("number", amount / scale, scale, 0.0, False, unit)


def negated(value: Value) -> Value:
    shown = value.shown and negated(value.shown)
    return value._replace(number=-value.number + 0.0, bound=_OPPOSITE[value.bound], shown=shown)


def denoised(amounts: np.ndarray) -> np.ndarray:
    """The amounts to twelve digits, so that 0.1 + 0.2 ties with 0.3."""
    fractions, exponents = np.frexp(amounts)
    return np.ldexp(np.rint(fractions * 2.0**40), exponents - 40)


def as_ratio(value: Value) -> float:
    """What takes a quotient or a multiple into the terms of `value`."""
    return 100.0 if value.unit in ("%", "pp") else 1.0


def alike(value: Value, other: Value) -> float:
    """The amount of `other` in the unit of `value`. Revenue and head count have no common unit."""
    if value.kind != other.kind and {value.kind, other.kind} != {"number", "nil"}:
        if "date" in (value.kind, other.kind):
            raise Undecided("a date and an amount cannot be compared")
        if value.unit or other.unit:
            raise Undecided("a time and an amount cannot be compared")
    if value.unit == other.unit or not (value.number and other.number) or value.kind == "date":
        return other.amount
    if any(QUOTIENT in one.unit or one.unit == "x" for one in (value, other)):
        return other.amount * as_ratio(value) / as_ratio(other)
    if value.unit and other.unit:
        if {value.unit, other.unit} == {"%", "pp"}:
            return other.amount
        if (factor := convert(other, value.unit)) is None:
            raise Undecided(f"figures in {value.unit} and in {other.unit} cannot be compared")
        return other.amount * factor
    if (value.unit or other.unit) == "%" and max(value.scale, other.scale) > 1:
        raise Undecided("a percentage and an amount cannot be compared")
    return other.amount


def binary(op: str, left: Value, right: Value) -> Value:
    if left.bound or right.bound:
        raise Undecided("the table gives only a limit for a figure")
    if op in ("div", "pct") and not right.number:
        raise Undecided("the calculation divides by zero")
    if "date" in (left.kind, right.kind) and op not in ("diff", "gap"):
        raise Undecided("dates can only be subtracted")
    if op == "mul":
        return _product(left, right)
    if op == "div":
        return _quotient(left, right)
    if op == "pct" and left.number * right.number < 0:
        raise Undecided("a change across zero has no percentage")
    amount = OPERATIONS[op](left.amount, alike(left, right))
    if op == "pct":
        return computed(amount, "%")
    if left.kind in ("date", "time"):
        return computed(amount, "day" if left.kind == "date" else "min")
    unit = left.unit if left.unit and (left.number or not right.unit) else right.unit
    return computed(amount, "pp" if unit == "%" and op != "add" else unit, max(left.scale, right.scale))


def complement(share: Value) -> Value | None:
    """What a percentage leaves of the whole; None for a figure that is no percentage."""
    is_bare = not share.unit and share.scale == 1 and 1 < share.number <= 100
    return computed(100 - share.amount, "%") if (share.unit == "%" or is_bare) and not share.bound else None


def _product(left: Value, right: Value) -> Value:
    units = [left.unit, right.unit]
    amount = left.amount * right.amount * 0.01 ** units.count("%")
    if units == ["%", "%"]:
        return computed(100 * amount, "%")
    others = [unit for unit in units if unit != "%"]
    unit = others[0] if len(others) == 1 else next((unit for unit in units if unit in MONEY), "")
    return computed(amount, unit, max(left.scale, right.scale))


def _quotient(left: Value, right: Value) -> Value:
    """Like by like is a ratio. Anything else may be a ratio or a rate, as the sentence has it."""
    if left.unit and right.unit and (factor := convert(right, left.unit)):
        return computed(left.amount / (right.amount * factor), "x")
    if right.unit == "%":
        return computed(100 * left.amount / right.amount, left.unit, left.scale)
    return computed(left.amount / right.amount, f"{left.unit}{QUOTIENT}{right.unit}")


def growth_rate(left: Value, right: Value, years: float) -> Value:
    if left.number * right.number <= 0 or years <= 0 or left.bound or right.bound:
        raise Undecided("the yearly growth has no value")
    return computed(((left.amount / alike(left, right)) ** (1 / years) - 1) * 100, "%")


def summary(op: str, amount: float, like: Value) -> Value:
    """An aggregate's amount, in the unit that it has for figures like this one."""
    if like.kind in ("date", "time") and op == "range":
        return computed(amount, "day" if like.kind == "date" else "min")
    if like.kind == "date" and op not in ("max", "min"):
        raise Undecided(f"dates have no {op}")
    value = computed(amount, "pp" if op == "range" and like.unit == "%" else like.unit, like.scale)
    return value._replace(kind=like.kind) if like.kind in ("date", "time") else value


def amounts_of(values: Sequence[Value]) -> np.ndarray:
    """The amounts in one unit: that of the first value that has one."""
    like = typical(values)
    return np.array([alike(like, value) for value in values])


def typical(values: Sequence[Value]) -> Value:
    return next((value for value in values if value.unit and value.number), values[0])
