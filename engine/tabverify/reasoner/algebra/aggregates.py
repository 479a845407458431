"""Sums, means and the like."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import median

import numpy as np

from tabverify.reasoner.algebra import wording
from tabverify.reasoner.algebra.checks import every, meets
from tabverify.reasoner.algebra.columns import ColumnCells, numbers_of
from tabverify.reasoner.algebra.rounding import Claim
from tabverify.reasoner.scene import Check, Figure, Scene, untold
from tabverify.reasoner.view import Cell, Lines, View
from tabverify.values import Value

_AGGREGATES: dict[str, tuple[Callable[[list[float]], float], str, str]] = {
    "sum": (math.fsum, " + ", "{}"),
    "mean": (lambda amounts: math.fsum(amounts) / len(amounts), " + ", "({}) / {}"),
    "median": (median, ", ", "median({})"),
    "product": (math.prod, " × ", "{}"),
    "range": (lambda amounts: max(amounts) - min(amounts), ", ", "largest minus smallest of {}"),
    "max": (max, ", ", "max({})"),
    "min": (min, ", ", "min({})"),
}


def aggregate(
    scene: Scene, how: str, cells: Sequence[Cell], claim: Claim | None, share: bool = False
) -> Figure | None:
    """One figure for many cells. A spanned cell counts once."""
    if how == "count":
        return Figure(Value("number", len(cells)), cells, lambda: "count")
    origins = {scene.table.origin(*cell): cell for cell in cells}.values() if len(cells) > 1 else cells
    figures = [figure for cell in origins if (figure := scene.figure(cell, claim, share=share))]
    if len(figures) < 2:
        return figures[0] if figures else None
    like = next((f.value for f in figures if f.value.kind != "nil"), figures[0].value)
    function, separator, form = _AGGREGATES[how]
    amounts = [figure.amount_in(like.unit) for figure in figures]
    if how in ("max", "min"):
        return figures[amounts.index(function(amounts))]
    scale, unit = like.scale, like.unit
    if how == "product":
        amounts = [f.value.amount / (100 if f.value.unit == "%" else 1) for f in figures]
        scale, unit = 1.0, ""
    elif how == "range" and like.kind == "date":
        unit = "day"

    def working() -> str:
        shown = [wording.operand(f, None if how == "product" else like) for f in figures[: wording.LISTED]]
        return form.format(wording.listing(shown, len(figures), separator), len(figures))

    value = Value("number", function(amounts) / scale, scale, unit=unit, scaled=like.scaled)
    return Figure(value, [figure.cells[0] for figure in figures], working)


@dataclass(slots=True)
class Aggregate:
    """The sum, mean or the like of the items' cells in some attributes."""

    scene: Scene
    view: View
    how: str
    attrs: Lines
    claims: Sequence[Claim]

    def figure(self, items: Lines) -> Figure | None:
        column = (
            numbers_of(self.scene, self.view, items, self.attrs)
            if self.how in ("sum", "mean", "median", "range")
            else None
        )
        if column and (filled := np.flatnonzero(~np.isnan(column.numbers)).tolist()):
            total = _AGGREGATES[self.how][0](column.numbers[filled].tolist())
            rows = items if len(filled) == len(items) else [items[at] for at in filled]
            value = column.like._replace(number=total)
            return Figure(
                value, ColumnCells(rows, self.attrs[0]), lambda: f"{self.how} of {len(rows):,} figures"
            )
        cells = [self.view.cell(item, attr) for item in items for attr in self.attrs]
        return aggregate(self.scene, self.how, cells, self.claims[0] if self.claims else None)

    def check(self, items: Lines) -> Check:
        figure = self.figure(items)
        if figure is None or not self.claims:
            return untold("the table has no figures for this")
        return every(meets(self.scene, figure, claim) for claim in self.claims)
