"""The pieces of an explanation."""

from collections.abc import Sequence
from math import floor, log10

from tabverify.reasoner.algebra.rounding import Claim
from tabverify.reasoner.scene import Figure
from tabverify.reasoner.view import Cell, axes
from tabverify.table import Table
from tabverify.values import Value

LISTED = 6  # a longer list ends with how many more there are
_RELATIONS = {"": "", "~": "about ", ">": "above ", "<": "below ", ">=": "at least ", "<=": "at most "}
_SCALES = {1e3: " thousand", 1e6: " million", 1e9: " billion", 1e12: " trillion"}
_UNITS = {"%": "%", "pp": " percentage points", "x": " times", "day": " days"}


def number(amount: float, digits: int = 3) -> str:
    """A figure with at least so many significant digits, and every digit before the point."""
    if amount == 0 or not 1e-4 <= abs(amount) < 1e15:
        return f"{amount:.{digits}g}"
    text = f"{amount:,.{max(0, digits - 1 - floor(log10(abs(amount))))}f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


def result(value: Value, claim: Claim | None = None) -> str:
    """A computed value, precise enough to be told apart from the claim."""
    stated = claim.value if claim else None
    wanted = (
        floor(log10(abs(stated.number) / stated.step)) + 1 if stated and stated.step and stated.number else 0
    )
    digits = max(3 if value.unit in ("%", "x") else 6, wanted)
    return number(value.number, min(digits, 15)) + _SCALES.get(value.scale, "") + _UNITS.get(value.unit, "")


def operand(figure: Figure, like: Value | None = None) -> str:
    """A figure as it enters a calculation, in the unit and scale of `like`."""
    like = like or figure.value
    text = number(figure.amount_in(like.unit) / like.scale, 10)
    return f"({text})" if text.startswith("-") else text


def place(table: Table, cell: Cell) -> str:
    """A cell's row name and header path."""
    rows, cols = axes(table)
    return (
        cols.name(cell[1]) if cell[0] in table.header_rows else f"{rows.name(cell[0])}, {cols.name(cell[1])}"
    )


def quote(table: Table, cell: Cell) -> str:
    text = table.grid[cell[0]][cell[1]]
    if text.count("(") > text.count(")"):  # the closing bracket stood in a cell of its own
        text += ")"
    return text or "blank"


def stated(table: Table, figure: Figure, claim: Claim | None = None) -> str:
    """A figure with where it comes from: "Revenue, 2024 = 4,646", or the calculation and its result."""
    if figure.working:
        return f"{figure.working()} = {result(figure.value, claim)}"
    scale = "" if figure.value.scaled else _SCALES.get(figure.value.scale, "")
    return f"{place(table, figure.cells[0])} = {quote(table, figure.cells[0])}{scale}"


def against(claim: Claim, holds: bool | None) -> str:
    """How a figure stands to the claim: ", not 10.9%"."""
    wanted = _RELATIONS[claim.relation] + claim.text
    if holds is None:
        return f", which does not settle {wanted}"
    return f", which is {wanted}" if holds else f", not {wanted}"


def sources(table: Table, cells: Sequence[Cell]) -> str:
    return (
        f" [{listing([f'{place(table, c)}: {quote(table, c)}' for c in cells[:LISTED]], len(cells), '; ')}]"
    )


def listing(first: Sequence[str], count: int, separator: str = ", ") -> str:
    """The first few of `count` things."""
    shown = separator.join(first[:LISTED])
    return shown if count <= LISTED else f"{shown}{separator}{count - LISTED:,} more"
