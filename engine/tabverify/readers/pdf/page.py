"""What stands on a page. Lengths are in points, from the top left."""

from dataclasses import dataclass
from typing import NamedTuple


class Glyph(NamedTuple):
    text: str
    left: float
    right: float
    baseline: float
    size: float
    bold: bool


class Rule(NamedTuple):
    """A drawn line, across or down."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def is_across(self) -> bool:
        return self.right - self.left > self.bottom - self.top


@dataclass(slots=True, eq=False)
class Run:
    """Words on one line with no more than a word space between them."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    bold: bool
    first_width: float  # of its first word
    page: int = 0

    @property
    def top(self) -> float:
        return self.baseline - 0.72 * self.size

    @property
    def bottom(self) -> float:
        return self.baseline + 0.15 * self.size

    def is_level_with(self, other: "Run") -> bool:
        return abs(self.baseline - other.baseline) < 0.3 * max(self.size, other.size)

    def absorb(self, other: "Run", gap: str = " ") -> None:
        """Take in the run on its right."""
        if len(other.text) > len(self.text):
            self.baseline, self.size, self.bold = other.baseline, other.size, other.bold
        self.text, self.right = f"{self.text}{gap}{other.text}", max(self.right, other.right)


@dataclass
class Page:
    number: int
    height: float
    runs: list[Run]  # in the order that they were drawn
    rules: list[Rule]
