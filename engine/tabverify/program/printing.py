"""A trace's figures in print: cells as the table has them, results to enough digits, and formulas."""

import math
from collections.abc import Sequence

from tabverify.program import nodes as n
from tabverify.program.arithmetic import NOISE, QUOTIENT
from tabverify.program.phrases import AGGREGATES, LISTED
from tabverify.program.trace import Trace
from tabverify.table import Table
from tabverify.values import Value
from tabverify.values.units import MONEY

DIGITS = 3  # that a result has at least
_SIGNS = {"diff": "{} - {}", "gap": "|{} - {}|", "add": "{} + {}", "mul": "{} × {}", "div": "{} / {}"}
_SIGNS |= {"pct": "{} / {} - 1", "cagr": "yearly growth to {} from {}"}
_SCALES = {1e3: " thousand", 1e5: " lakh", 1e6: " million", 1e7: " crore", 1e9: " billion", 1e12: " trillion"}
_UNITS = {"": "", "%": "%", "x": "", "fraction": "", "ordinal": ""}
_COUNTED = ("day", "week", "month", "year", "byte", "acre", "percentage point")


def number(amount: float, digits: int = DIGITS) -> str:
    """To so many digits, or to the unit if that is more."""
    decimals = max(digits - 1 - math.floor(math.log10(abs(amount))), 0) if amount else 0
    text = f"{amount + 0.0:,.{decimals}f}"
    return text.rstrip("0").rstrip(".") if decimals else text


def enough_digits(numbers: Sequence[float], least: int = DIGITS) -> int:
    """The fewest digits with which no two unequal numbers look equal."""
    pairs = [(a, b) for at, a in enumerate(numbers) for b in numbers[:at] if abs(a - b) > NOISE * abs(a)]
    enough = (d for d in range(least, 13) if all(number(a, d) != number(b, d) for a, b in pairs))
    return next(enough, max(least, 13))


def result(value: Value, digits: int = DIGITS, bare: bool = False) -> str:
    """bare: without its scale, and without any unit but the percent sign."""
    if value.kind == "time":
        return "{}:{:02}".format(*divmod(round(value.number), 60))
    size = value.number if value.scale in _SCALES else value.amount
    text, unit = number(abs(size), digits), "percentage point" if value.unit == "pp" else value.unit
    is_one = text == "1"
    if bare or QUOTIENT in unit:
        unit = "%" if unit == "%" else ""
    text += "" if bare else _SCALES.get(value.scale, "")
    if unit in MONEY and len(unit) == 1:
        text = unit + text
    else:
        text += _UNITS.get(unit, f" {unit}{'s' * (unit in _COUNTED and not is_one)}")
    return value.bound + "-" * (size < 0) + text


def printed(table: Table, trace: Trace) -> str:
    return table.text(*trace.cells[0])


def is_as_printed(table: Table, trace: Trace) -> bool:
    """Whether a cell's text shows the figure that was taken from it."""
    own, value = table.value(*trace.cells[0]), trace.value
    if value is None or value.kind in ("date", "time"):
        return True
    return own is not None and own.number == value.number and not (own.shown or trace.scope.forms - {"size"})


def shown(table: Table, trace: Trace, digits: int = DIGITS, bare: bool = False) -> str:
    """A figure: a cell as it is printed, with the scale that the table states apart, or else a result."""
    node, value = trace.node, trace.value
    if isinstance(node, n.Stated):
        return node.text
    if isinstance(node, n.Aggregate) and node.op in ("max", "min"):
        return shown(table, trace.parts[0], digits, bare)
    if not isinstance(node, n.Cell):
        return result(trace.figure, digits, bare)
    text = printed(table, trace)
    if value is None or value.kind in ("date", "time"):
        return text
    is_plain = not (value.extras and (bare or value.scale != 1)) and value.kind != "nil" and text[0] != "("
    is_fraction = value.unit == "%" and "%" not in text
    if not (is_plain and is_as_printed(table, trace)) or is_fraction:
        return result(value, 12, bare)
    return text if bare or value.scaled else text + _SCALES.get(value.scale, "")


def formula(table: Table, trace: Trace, inner: bool = False) -> str:
    """The arithmetic behind a figure. Scales are left out where all operands have the same."""
    node, parts = trace.node, trace.parts
    match node:
        case n.Binary(op):
            text = _SIGNS[op].format(*_operands(table, parts))
        case n.Negative():
            return f"(-{_operands(table, parts)[0]})" if inner else formula(table, parts[0])
        case n.Aggregate("sum") if is_spelled_out(trace):
            text = " + ".join(_operands(table, parts))
        case n.Aggregate(op):
            return f"{AGGREGATES[op]} of {trace.counted:,} figures"
        case n.Count():
            return f"{trace.passed:,} of {trace.counted:,}" if node.test else f"count of {trace.counted:,}"
        case n.Rank():
            return f"place among {trace.counted:,}"
        case _:
            return shown(table, trace)
    return f"({text})" if inner else text


def is_spelled_out(trace: Trace) -> bool:
    """Whether a trace is a sum of so few figures that its formula lists them."""
    is_sum = isinstance(trace.node, n.Aggregate) and trace.node.op == "sum"
    return is_sum and 1 < trace.counted == len(trace.parts) <= LISTED


def _operands(table: Table, parts: Sequence[Trace]) -> list[str]:
    figures = [part.figure for part in parts if part.figure.number]
    bare = len({(one.scale, "" if one.unit in MONEY else one.unit) for one in figures}) < 2
    found = []
    for part in parts:
        if isinstance(part.node, n.Binary | n.Negative) or is_spelled_out(part):
            found.append(formula(table, part, True))
        else:
            text = shown(table, part, 2 * DIGITS, bare)
            found.append(f"({text})" if found and text[0] in "-−–" else text)
    return found
