"""Tests of one cell: it holds a figure, a text, or a yes."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tabverify.reasoner.algebra import wording
from tabverify.reasoner.algebra.checks import every, meets, some
from tabverify.reasoner.algebra.rounding import Claim
from tabverify.reasoner.lexicon import DENIALS
from tabverify.reasoner.links.index import COLS
from tabverify.reasoner.scene import Check, Figure, Scene, untold
from tabverify.reasoner.terms import figures_out_of_order, terms, weight
from tabverify.reasoner.view import Cell, Lines, axes, cell_value, yes_or_no
from tabverify.values import parse_value

_BLANK = re.compile(r"(n/?a|n\.a\.|nan|null|tb[dac]|\?|unknown|nr|nd)?", re.IGNORECASE)
_LIST = re.compile(r"[,;/(&]| and |\d")


def _blank(scene: Scene, cell: Cell) -> Check:
    return Check(None, (cell,), lambda: f"{wording.place(scene.table, cell)} gives no value")


def quoted(scene: Scene, cell: Cell, holds: bool, otherwise: str = "") -> Check:
    def explain() -> str:
        text = f"{wording.place(scene.table, cell)} = {wording.quote(scene.table, cell)}"
        return text if holds or not otherwise else f"{text}, not {otherwise}"

    return Check(holds, (cell,), explain)


@dataclass(slots=True)
class FigureTest:
    """A cell holds a stated figure, or lies between two."""

    claims: Sequence[Claim]
    any_part: bool = False  # one of several figures said of one cell, as in "54 patients, or 45%"

    def __call__(self, scene: Scene, cell: Cell) -> Check:
        figure = scene.figure(cell, self.claims[0])
        if figure is None:
            text = scene.table.grid[cell[0]][cell[1]]
            if not self.claims[0].value.number and (is_yes := yes_or_no(text)) is not None:
                return quoted(scene, cell, is_yes == (self.claims[0].relation == ">"))
            return _blank(scene, cell)
        value = figure.value
        if self.claims[0].value.date and value.kind == "number":  # a day of the month that heads the column
            dated = parse_value(f"{axes(scene.table)[COLS].name(cell[1])} {value.number:.0f}")
            figure = Figure(dated, (cell,)) if dated and dated.date else figure
        if len(self.claims) == 2 and value.extras:  # "from 0.56 to 0.83" may quote the cell's own interval
            ends = [Figure(end, (cell,)) for end in (value, *value.extras)[-2:]]
            both = every(
                meets(scene, end, c._replace(relation="")) for end, c in zip(ends, self.claims, strict=True)
            )
            if both.holds or len(value.extras) > 1:
                return both
        if self.any_part and value.extras:
            return some(
                meets(scene, Figure(part, (cell,)), self.claims[0]) for part in (value, *value.extras)
            )
        return every(meets(scene, figure, claim) for claim in self.claims)


@dataclass(slots=True)
class TextTest:
    """A cell holds the stated words, or the text that they were linked to."""

    text: str
    linked: frozenset[str]
    figure: bool = False  # the words were taken for a figure, but do not parse as one

    def __call__(self, scene: Scene, cell: Cell) -> Check:
        text = scene.table.grid[cell[0]][cell[1]]
        if text not in self.linked and _BLANK.fullmatch(text):
            return _blank(scene, cell)
        wanted, held = terms(self.text), terms(text)
        heavy = [term for term in wanted if weight(term) == 1] or wanted
        found = text in self.linked or (bool(heavy) and set(heavy) <= set(held))
        if self.linked and text not in self.linked and not _LIST.search(text):
            found = False  # another cell is just these words, so this longer text is another value
        if not found and self.figure and cell_value(scene.table, *cell):
            return untold(f'"{self.text}" was not understood as a figure')
        found = found and not figures_out_of_order(wanted, held)
        if DENIALS.intersection(held[:1]) and DENIALS.isdisjoint(wanted):
            found = False  # "started" is not "Not started"
        return quoted(scene, cell, found, self.text)


def presence(scene: Scene, cell: Cell) -> Check:
    """With no value stated, the claim is that the cell says yes, or holds something."""
    text = scene.table.grid[cell[0]][cell[1]]
    if _BLANK.fullmatch(text):
        texts = {scene.table.grid[row][cell[1]] for row in scene.table.body_rows[:50]} - {""}
        ticked = (
            not text and len(texts) == 1 and yes_or_no(*texts)
        )  # where only ticks are printed, a blank is a no
        return quoted(scene, cell, False) if ticked else _blank(scene, cell)
    holds = yes_or_no(text)
    if holds is None:
        value = cell_value(scene.table, *cell)
        holds = value is None or value.number != 0
    return quoted(scene, cell, holds)


class Test(NamedTuple):
    attrs: Lines
    run: Callable[[Scene, Cell], Check]
    each: bool = False  # it must hold in every one of the lines, not just in one
