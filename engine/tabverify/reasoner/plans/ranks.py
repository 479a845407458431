"""Readings of a superlative or a rank."""

from collections.abc import Iterator, Sequence
from functools import partial

from tabverify.reasoner.algebra.aggregates import Aggregate
from tabverify.reasoner.algebra.cells import FigureTest
from tabverify.reasoner.algebra.checks import every, some
from tabverify.reasoner.algebra.measures import Level
from tabverify.reasoner.algebra.ranking import Ranking
from tabverify.reasoner.algebra.rounding import Claim
from tabverify.reasoner.links.filters import affinity
from tabverify.reasoner.links.index import COLS, ROWS
from tabverify.reasoner.links.mentions import Notes, distance
from tabverify.reasoner.plans.counts import field_of, subjects_of
from tabverify.reasoner.plans.frame import Frame, Plan, Scope
from tabverify.reasoner.plans.levels import span_of_claim, stated_figures, suited, unit_notes
from tabverify.reasoner.plans.pairs import pair_measures
from tabverify.reasoner.scene import Check
from tabverify.reasoner.syntax import AGGREGATES, PAIRS
from tabverify.reasoner.view import Lines

MAX_MEASURES = 24  # "best on every one" is tried for up to this many unnamed attributes


def top_plans(frame: Frame, scope: Scope) -> Iterator[Plan]:
    scene, view, head = frame.scene, frame.view, frame.head
    subjects = subjects_of(frame)
    if subjects is None:
        return
    ranking, base = _ranking(frame, scope, subjects)
    if base.get("subject outside scope"):
        name = frame.parts["S"][0].span.text if frame.parts["S"] else "the subject"
        yield (
            partial(Check, False, (), lambda: f"{name} is not one of the items spoken of"),
            base | {"strict": 1.0},
        )
    if head.measure in PAIRS:
        for pair, notes in pair_measures(frame):
            yield partial(ranking.check, pair, scene.claims("V")), base | notes
        return
    claims = [claim for stated in stated_figures(frame) for claim in stated]
    for chosen, notes in frame.attributes():
        lines = [line for one in chosen for line in one]
        if head.measure in AGGREGATES:
            total = Aggregate(scene, view, head.measure, view.attrs.without_totals(lines), ())
            yield partial(ranking.check, total, claims), base | notes
        elif len(chosen) > 1:
            yield partial(_top_in_each, ranking, [one[0] for one in chosen if one]), base | notes
        else:
            for kept, more in frame.narrowed(
                view.attrs, suited(frame, claims[0], lines) if claims else lines, "attribute"
            ):
                suits = [
                    affinity(claim, view.attrs.sample(line)) for claim in claims[:1] for line in kept[:1]
                ]
                yield from _by_lines(frame, ranking, kept, claims, base | notes | more | unit_notes(suits))


def _ranking(frame: Frame, scope: Scope, subjects: list[Lines]) -> tuple[Ranking, Notes]:
    """The field in which the subjects are ranked."""
    view = frame.view
    items, notes = field_of(frame, scope)
    named = {item for lines in subjects for item in lines}
    if not subjects and scope.named and len(items) <= 2:  # the tagger took the subject for a scope
        subjects, named, items = scope.groups, set(items), view.items.plain
        notes["scope is subject"] = 1.0
    elif named and view.axis == COLS and not scope.named and view.items.period(min(named)):
        items = [line for line in items if view.items.period(line)]  # a year is ranked among years
    if named and named.isdisjoint(items):
        notes["subject outside scope"] = 1.0
        items = sorted({*items, *named})
    notes["no subject"] = float(not subjects)
    notes["several in subject"] = float(len(named) > len(subjects))
    notes["one item"] = float(len(items) < 2)
    by_value: dict[str, list[int]] = {}
    if (
        frame.head.measure in AGGREGATES
        and view.axis == ROWS
        and frame.parts["S"]
        and frame.parts["S"][0].labels
    ):
        source = max(frame.parts["S"][0].labels[0].source, 0)
        for item in items:  # "the team with the largest total budget"
            by_value.setdefault(view.table.grid[item][source], []).append(item)
    listed = not frame.notes.get("split subject")
    return Ranking(
        frame.scene, view, items, frame.head.direction, subjects, list(by_value.values()), listed
    ), notes


def _by_lines(
    frame: Frame, ranking: Ranking, lines: Lines, claims: Sequence[Claim], notes: Notes
) -> Iterator[Plan]:
    """Rank by one attribute; or by the best of several, by each of them, or by their sum."""
    scene, view = frame.scene, frame.view
    if len(lines) == 1:
        level = Level(scene, view, (), lines[0], share=any(claim.is_share for claim in claims))
        yield partial(ranking.check, level, claims), notes
        if notes.get("dropped attribute") and claims:
            yield (
                partial(_winner_holds, frame, ranking, level, claims),
                notes | {"figure of another attribute": 1.0},
            )
    elif lines and ranking.items:
        lines = view.attrs.without_totals(lines)
        extreme = "max" if scene.rising(ranking.direction, view.cell(ranking.items[0], lines[0])) else "min"
        yield (
            partial(ranking.check, Aggregate(scene, view, extreme, lines, ()), claims),
            notes | {"pooled": 1.0},
        )
        if ranking.subjects and len(lines) <= MAX_MEASURES:
            yield partial(_top_in_each, ranking, lines), notes | {"top in each": 1.0}
            yield (
                partial(ranking.check, Aggregate(scene, view, "sum", lines, ()), claims),
                notes | {"of their sum": 1.0},
            )


def _top_in_each(ranking: Ranking, attrs: Lines) -> Check:
    return every(ranking.check(Level(ranking.scene, ranking.view, (), attr)) for attr in attrs)


def _winner_holds(frame: Frame, ranking: Ranking, level: Level, claims: Sequence[Claim]) -> Check:
    """The item is top in one attribute, and the stated figure is its value in another."""
    check, winners = ranking.run(level)
    view = frame.view
    named = frame.groups(view.attrs, frame.on(view.attrs, "M"), figures=True)
    others = [one for one in named if one.lines and level.ranked_by not in one.lines]
    checks = [check]
    for claim in claims if check.holds and others else ():
        gaps = [distance(span_of_claim(claim), one.mentions) for one in others]
        attr = others[gaps.index(min(gaps))].lines[0]
        checks.append(some(FigureTest([claim])(frame.scene, view.cell(item, attr)) for item in winners))
    return every(checks)
