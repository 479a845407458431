"""Cells that came as numbers, dates or durations, and must not be guessed again from their text."""

import datetime
from decimal import Decimal

from tabverify.values import Value

_EXACT_INTEGERS = 2**53


class Number(str):
    """The text of a typed number. Its point is the decimal mark, whatever the cells around it write."""

    __slots__ = ()


class Typed(str):
    """A cell's text, with a value that the text does not give in full."""

    __slots__ = ("value",)
    value: Value


def with_value(text: str, value: Value) -> Typed:
    cell = Typed(text)
    cell.value = value
    return cell


def float_text(number: float) -> str:
    if number != number:
        return ""
    if number.is_integer() and abs(number) <= _EXACT_INTEGERS:  # gaps turn a column of ids into floats
        return str(int(number))
    return Number(f"{number:.15g}")  # fifteen digits hide the noise of 0.1 + 0.2


def typed_text(cell: object) -> str | None:
    """The text of a number, date, time or duration; None for anything else."""
    if isinstance(cell, float):
        return float_text(cell)
    if isinstance(cell, Decimal):
        return "" if cell.is_nan() else Number(f"{cell:f}" if abs(cell.adjusted()) < 30 else cell)
    if isinstance(cell, datetime.datetime):
        clock = cell.time()
        return f"{cell.date()} {clock}" if clock != datetime.time() else str(cell.date())
    if isinstance(cell, datetime.time):
        minutes = cell.hour * 60 + cell.minute + cell.second / 60
        return with_value(str(cell), Value("time", minutes, step=1 / 60 if cell.second else 1.0))
    if isinstance(cell, datetime.timedelta):
        seconds = cell.total_seconds()
        text = "-" * (seconds < 0) + str(datetime.timedelta(seconds=abs(seconds)))
        return with_value(
            text, Value("number", seconds, step=1.0 if seconds.is_integer() else 1e-6, unit="s")
        )
    if getattr(getattr(cell, "dtype", None), "kind", "") == "f":  # widening turns 0.1 into 0.10000000149
        return float_text(float(str(cell)))
    return None
