"""What a clause says of some items, and the two simplest cases: their cells, and a trend."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Protocol

from tabverify.reasoner.algebra import wording
from tabverify.reasoner.algebra.cells import FigureTest, Test, quoted
from tabverify.reasoner.algebra.checks import every, meets, some
from tabverify.reasoner.algebra.columns import LONG, numbers_of
from tabverify.reasoner.algebra.rounding import compare_all
from tabverify.reasoner.links.index import COLS
from tabverify.reasoner.links.mentions import Mention
from tabverify.reasoner.scene import Check, Figure, Scene, untold
from tabverify.reasoner.view import Lines, View
from tabverify.values import parse_value

_STREAK = re.compile(
    r"(\w+) (?:straight|consecutive|successive) |(\w+) \w+s? (?:running|in a row)\b", re.IGNORECASE
)


class Measure(Protocol):
    view: View

    def check(self, items: Lines) -> Check:
        """Whether the clause holds of these items, taken together."""
        ...

    def figure(self, items: Lines) -> Figure | None:
        """The figure by which they are ranked."""
        ...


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
            checks.append(quoted(scene, where, item in mention.fits, mention.span.text))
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


@dataclass(slots=True)
class Trend:
    """The item's figures move one way at every step along the attributes."""

    scene: Scene
    view: View
    direction: str
    attrs: Lines
    whole: Lines  # the series of which `attrs` are a part

    def figure(self, items: Lines) -> Figure | None:
        return None

    def check(self, items: Lines) -> Check:
        scene = self.scene
        figures = [f for attr in self.attrs if (f := scene.figure(self.view.cell(items[0], attr)))]
        if streak := _streak(scene):
            series = [f for attr in self.whole if (f := scene.figure(self.view.cell(items[0], attr)))]
            last = series.index(figures[-1]) + 1 if figures and figures[-1] in series else 0
            # "Three straight years" may count the first year too, so a series of three is enough.
            figures = series[max(0, last - streak - 1) : last] if last >= streak else []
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


def _streak(scene: Scene) -> int:
    """The steps in "for three straight years" or "two quarters running"; 0 if none are counted."""
    found = _STREAK.search(scene.statement, scene.clause.start, scene.clause.end)
    value = found and parse_value(found[1] or found[2])
    return round(value.number) if value and value.kind == "number" and 1 < value.number < 100 else 0
