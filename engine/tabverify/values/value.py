"""The typed value of a cell or phrase."""

from typing import Literal, NamedTuple

Kind = Literal["number", "date", "time", "nil"]
Bound = Literal["", "<", "<=", ">", ">="]
DateParts = tuple[int | None, int | None, int | None]


class Value(NamedTuple):
    """A figure as it was written: its size, its precision and what it measures."""

    kind: Kind  # nil is a dash: number 0.0
    number: float  # signed and unscaled; a date's is the ordinal of its first day, a time's is minutes
    scale: float = 1.0
    step: float = 1.0  # unscaled size of the last written digit; 0 for an exact fraction; a date's days
    scaled: bool = False  # the scale is in the text itself, not taken from context
    unit: str = ""
    bound: Bound = ""
    extras: tuple["Value", ...] = ()  # further figures, in the order written
    date: DateParts | None = None  # year, month, day

    @property
    def amount(self) -> float:
        return self.number * self.scale
