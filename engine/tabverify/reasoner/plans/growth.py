"""Readings that compare two changes, not two levels: "services grew faster than products"."""

from collections.abc import Iterator
from functools import partial

from tabverify.reasoner import lexicon
from tabverify.reasoner.algebra import wording
from tabverify.reasoner.algebra.pairs import Pair, Side
from tabverify.reasoner.links.mentions import group
from tabverify.reasoner.periods import in_time_order
from tabverify.reasoner.plans.frame import Frame, Plan
from tabverify.reasoner.scene import Check, untold
from tabverify.reasoner.view import Lines


def compares_changes(frame: Frame) -> bool:
    """Whether the clause says "grew ... than" of two things, in words that are not the table's own."""
    if frame.head[:2] not in (("cmp", ""), ("pct", ""), ("diff", "")) or frame.scene.spans("V", "VA", "VB"):
        return False
    named = {term for mention in frame.mentions for label in mention.labels[:5] for term in label.terms}
    said = frame.scene.said - named
    sides = [
        [m for m in frame.parts[role] if not _is_period(frame, m.axis, min(m.fits, default=None))]
        for role in "AB"
    ]
    return all(sides) and bool(said & (lexicon.RISES | lexicon.FALLS)) and bool(said & lexicon.COMPARING)


def _is_period(frame: Frame, axis: int, line: int | None) -> bool:
    view = frame.view
    return line is not None and (view.items if axis == view.axis else view.attrs).period(line) is not None


def growth_plans(frame: Frame) -> Iterator[Plan]:
    view, said = frame.view, frame.scene.said
    sides = [group(frame.on(view.items, role)) for role in "AB"]
    if not all(sides):
        return
    named = [
        line for one in frame.groups(view.attrs, frame.on(view.attrs, "M", "A", "B")) for line in one.lines
    ]
    series = next(
        (
            one
            for one in in_time_order(view.attrs.data, view.attrs.period)
            if not named or set(one) & set(named)
        ),
        None,
    )
    if series is None:
        return
    ends = [line for line in series if line in named] or series
    before = ends[:1] if len(ends) > 1 else series[: series.index(ends[0])][-1:]
    for measure in ("pct",) if said & lexicon.RELATIVE else ("pct", "diff"):
        change = Pair(frame.scene, view, measure, "", [(Side(None, ends[-1:]), Side(None, before))])
        yield (
            partial(_larger_change, frame, change, sides[0][0].lines[-1:], sides[1][0].lines[-1:]),
            {f"changes by {measure}": 1.0},
        )


def _larger_change(frame: Frame, change: Pair, first: Lines, second: Lines) -> Check:
    scene, table = frame.scene, frame.view.table
    a, b = change.figure(first), change.figure(second)
    if a is None or b is None:
        return untold("the table does not give both changes")
    sign = -1 if scene.said & lexicon.FALLS else 1
    larger = sign * a.value.amount > sign * b.amount_in(a.value.unit)
    holds = a.value.amount != b.value.amount and larger != bool(scene.said & lexicon.LESSER)
    names = [frame.view.items.name(items[0]) for items in (first, second)]
    cells = (*a.cells, *b.cells)
    return Check(
        holds,
        cells,
        lambda: f"{names[0]}: {wording.stated(table, a)}; {names[1]}: {wording.stated(table, b)}",
    )
