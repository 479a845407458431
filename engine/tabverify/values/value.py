"""The typed value of a cell or phrase."""

from typing import Literal, NamedTuple

Kind = Literal["number", "date", "time", "nil"]
Bound = Literal["", "<", "<=", ">", ">="]
DateParts = tuple[int | None, int | None, int | None]


class Value(NamedTuple):
    """A figure as it was written: its size, its precision and what it measures."""

    kind: Kind  # nil is a dash: number 0.0
    number: float  # signed and unscaled; a date's is an ordinal in days, a time's is minutes
    scale: float = 1.0
    step: float = 1.0  # unscaled size of the last written digit; 0 for an exact fraction; a date's days
    scaled: bool = False  # the scale is in the text itself, not taken from context
    unit: str = ""
    bound: Bound = ""
    extras: tuple["Value", ...] = ()  # further figures, in the order written
    date: DateParts | None = None  # year, month, day
    other: "Value | None" = None  # the second reading, where the text can be read two ways
    doubt: str = ""  # a short phrase that names the cause of `other`
    shown: "Value | None" = None  # a workbook cell's displayed form, where `number` is the stored one

    @property
    def amount(self) -> float:
        return self.number * self.scale

    def or_else(self, other: "Value", doubt: str) -> "Value":
        """This reading, with a second that is as possible."""
        return self._replace(other=other, doubt=doubt)

    def settled(self) -> "Value":
        """This reading alone."""
        return self._replace(other=None, doubt="") if self.other else self
