"""What a clause says of some items: their cells, an aggregate, a comparison or a trend."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median
from typing import NamedTuple, Protocol

import numpy as np

from tabverify.reasoner.algebra import wording
from tabverify.reasoner.algebra.columns import LONG, ColumnCells, numbers_of
from tabverify.reasoner.algebra.rounding import Claim, compare, compare_all
from tabverify.reasoner.lexicon import DENIALS
from tabverify.reasoner.links.index import COLS
from tabverify.reasoner.links.mentions import Mention
from tabverify.reasoner.scene import MAX_CELLS, Check, Figure, Scene, untold
from tabverify.reasoner.terms import figures_out_of_order, terms, weight
from tabverify.reasoner.view import Cell, Lines, View, axes, cell_value, yes_or_no
from tabverify.values import Value, parse_value

_BLANK = re.compile(r"(n/?a|n\.a\.|nan|null|tb[dac]|\?|unknown|nr|nd)?", re.IGNORECASE)
_LIST = re.compile(r"[,;/(&]| and |\d")


class Measure(Protocol):
    view: View

    def check(self, items: Lines) -> Check:
        """Whether the clause holds of these items, taken together."""
        ...

    def figure(self, items: Lines) -> Figure | None:
        """The figure by which they are ranked."""
        ...


def every(checks: Iterable[Check]) -> Check:
    """True if all hold; a failure is explained by itself alone."""
    return _fold(list(checks), False)


def some(checks: Iterable[Check]) -> Check:
    """True if one holds. Blank cells do not keep the answer open when others are filled."""
    checks = list(checks)
    return _fold([check for check in checks if check.holds is not None] or checks, True)


def _fold(checks: list[Check], decisive: bool) -> Check:
    if len(checks) < 2:
        return checks[0] if checks else untold("the table has no such cell")
    for outcome in (decisive, None):
        if found := [check for check in checks if check.holds is outcome]:
            return found[0]._replace(agreeing=found[0].agreeing * len(found) / len(checks))
    cells = [cell for check in checks for cell in check.cells[: MAX_CELLS + 1]]

    def explain() -> str:
        return wording.listing([check.explain() for check in checks[: wording.LISTED]], len(checks), "; ")

    return Check(not decisive, cells, explain, min(c.miss for c in checks), min(c.agreeing for c in checks))


def meets(scene: Scene, figure: Figure, claim: Claim) -> Check:
    """A figure against a stated one, and the further figures of "26 (23.0%)" against theirs."""
    holds, miss = compare(figure.value, claim)
    if holds is False and claim.relation == "" and _too_fine(figure, claim):
        holds = None
    if holds and claim.value.extras and figure.value.extras and claim.relation in ("", "~"):
        pairs = zip(figure.value.extras, claim.value.extras, strict=False)
        holds = all(compare(ours, claim._replace(value=theirs)).holds for ours, theirs in pairs)

    def explain() -> str:
        text = wording.stated(scene.table, figure, claim) + wording.against(claim, holds)
        return text + (wording.sources(scene.table, figure.cells) if figure.working else "")

    return Check(holds, figure.cells, explain, miss)


def _too_fine(figure: Figure, claim: Claim) -> bool:
    """Whether a claim has more digits than a rounded cell, and rounds to it: 1.265 beside 1.27."""
    cell, stated = figure.value, claim.value
    rounded = not figure.working and cell.kind == "number" and (cell.step < 1 or cell.scale > 1)
    finer = 0 < stated.step * stated.scale < cell.step * cell.scale and stated.unit in ("", cell.unit)
    return rounded and finer and bool(compare(stated._replace(scaled=True), Claim(cell, "", "")).holds)


def _blank(scene: Scene, cell: Cell) -> Check:
    return Check(None, (cell,), lambda: f"{wording.place(scene.table, cell)} gives no value")


def _quoted(scene: Scene, cell: Cell, holds: bool, otherwise: str = "") -> Check:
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
                return _quoted(scene, cell, is_yes == (self.claims[0].relation == ">"))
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
        return _quoted(scene, cell, found, self.text)


def presence(scene: Scene, cell: Cell) -> Check:
    """With no value stated, the claim is that the cell says yes, or holds something."""
    text = scene.table.grid[cell[0]][cell[1]]
    if _BLANK.fullmatch(text):
        texts = {scene.table.grid[row][cell[1]] for row in scene.table.body_rows[:50]} - {""}
        ticked = (
            not text and len(texts) == 1 and yes_or_no(*texts)
        )  # where only ticks are printed, a blank is a no
        return _quoted(scene, cell, False) if ticked else _blank(scene, cell)
    holds = yes_or_no(text)
    if holds is None:
        value = cell_value(scene.table, *cell)
        holds = value is None or value.number != 0
    return _quoted(scene, cell, holds)


class Test(NamedTuple):
    attrs: Lines
    run: Callable[[Scene, Cell], Check]
    each: bool = False  # it must hold in every one of the lines, not just in one


@dataclass(slots=True)
class Level:
    """What the items' cells hold."""

    scene: Scene
    view: View
    tests: Sequence[Test]
    ranked_by: int | None = None
    members: Sequence[Mention] = ()  # further mentions that must name the same items
    share: bool = False

    def check(self, items: Lines) -> Check:
        scene, cell, item = self.scene, self.view.cell, items[0]
        checks = [
            (every if test.each else some)(test.run(scene, cell(item, attr)) for attr in test.attrs)
            for test in self.tests
        ]
        for mention in self.members:
            where = cell(item, max(min(mention.sources, default=0), 0))
            checks.append(_quoted(scene, where, item in mention.fits, mention.span.text))
        return every(checks) if checks else Check(True, (), lambda: f"{self.view.items.name(item)} is listed")

    def figure(self, items: Lines) -> Figure | None:
        if self.ranked_by is None:
            return None
        return self.scene.figure(self.view.cell(items[0], self.ranked_by), share=self.share)


def outcomes(measure: Measure, items: Lines) -> tuple[dict[int, bool | None], Callable[[int], Check]]:
    """Whether a measure holds of each item, and a way to get any item's whole check."""
    if len(items) >= LONG and isinstance(measure, Level) and len(measure.tests) < 2 and not measure.members:
        held = _all_at_once(measure, items) if measure.tests else [True] * len(items)
        if held is not None:
            return dict(zip(items, held, strict=True)), lambda item: measure.check([item])
    checks = {item: measure.check([item]) for item in items}
    return {item: check.holds for item, check in checks.items()}, checks.__getitem__


def _all_at_once(level: Level, items: Lines) -> list[bool | None] | None:
    """One test down a long column: figures as an array, and each distinct text once."""
    scene, view, (attrs, run, _) = level.scene, level.view, level.tests[0]
    if isinstance(run, FigureTest):
        column = numbers_of(scene, view, items, attrs)
        return column and compare_all(column.numbers, column.like, run.claims)
    if len(attrs) != 1 or view.axis == COLS:
        return None
    texts = [view.table.grid[item][attrs[0]] for item in items]
    held = {
        text: run(scene, (item, attrs[0])).holds
        for text, item in dict(zip(texts, items, strict=True)).items()
    }
    return [held[text] for text in texts]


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


@dataclass(slots=True)
class Trend:
    """The item's figures move one way at every step along the attributes."""

    scene: Scene
    view: View
    direction: str
    attrs: Lines

    def figure(self, items: Lines) -> Figure | None:
        return None

    def check(self, items: Lines) -> Check:
        scene = self.scene
        figures = [f for attr in self.attrs if (f := scene.figure(self.view.cell(items[0], attr)))]
        if len(figures) < 2:
            return untold("the table has no series for this")
        if len({figure.value.unit == "%" for figure in figures if figure.value.kind != "nil"}) > 1:
            return untold("the table has no series for this")
        amounts = [figure.amount_in(figures[0].value.unit) for figure in figures]
        wanted = (
            0 if self.direction == "same" else 1 if scene.rising(self.direction, figures[0].cells[0]) else -1
        )
        steps = [(after > before) - (after < before) for before, after in pairwise(amounts)]
        ends = [(figures[0], claim) for claim in scene.claims("VB")] + [
            (figures[-1], x) for x in scene.claims("VA")
        ]
        ends += [
            (figures[-1], x)
            for x in scene.claims("V")
            if x.text[:2].strip("$€£")[:1].isdigit() and x.value.unit != "year"
        ]
        if not (stated := every(meets(scene, figure, claim) for figure, claim in ends)).holds and ends:
            return stated
        broken = next((at for at, step in enumerate(steps) if step != wanted), None)
        shown = figures if broken is None else figures[broken : broken + 2]
        cells = [figure.cells[0] for figure in shown]

        def explain() -> str:
            move = ("stays level", "rises", "falls")[wanted]
            values = wording.listing(
                [wording.quote(scene.table, c) for c in cells[: wording.LISTED]], len(cells), " → "
            )
            verdict = f"{move} at every step" if broken is None else f"breaks the claim that it {move}"
            return f"{values} {verdict}{wording.sources(scene.table, cells)}"

        return Check(
            broken is None,
            cells,
            explain,
            agreeing=1 - (broken is not None) * steps.count(wanted) / len(steps),
        )
