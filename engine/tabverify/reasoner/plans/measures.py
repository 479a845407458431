"""The measures that a clause may mean, whatever its quantifier."""

from collections.abc import Iterator

from tabverify.reasoner.algebra.aggregates import Aggregate
from tabverify.reasoner.algebra.measures import Level, Measure, Trend
from tabverify.reasoner.links.filters import affinity
from tabverify.reasoner.links.mentions import Notes, group
from tabverify.reasoner.periods import in_time_order
from tabverify.reasoner.plans.frame import Frame, Scope
from tabverify.reasoner.plans.levels import level_tests, suited, unit_notes
from tabverify.reasoner.plans.pairs import pair_measures
from tabverify.reasoner.syntax import AGGREGATES, PAIRS
from tabverify.reasoner.view import Lines


def measures_of(frame: Frame, scope: Scope) -> Iterator[tuple[Measure, Notes]]:
    measure = frame.head.measure
    if measure in PAIRS:
        return pair_measures(frame)
    if measure in AGGREGATES:
        return _aggregates(frame, scope)
    if measure == "trend":
        return _trends(frame, scope)
    return (
        (Level(frame.scene, frame.view, tests, members=scope.members), notes)
        for tests, notes in level_tests(frame)
    )


def _aggregates(frame: Frame, scope: Scope) -> Iterator[tuple[Measure, Notes]]:
    scene, view, head = frame.scene, frame.view, frame.head
    claims = (scene.claims("V", "VA") or ([] if head.quantifier else scene.claims("N")))[:1]
    for chosen, notes in frame.attributes():
        chosen = [suited(frame, claims[0], one) for one in chosen] if claims else chosen
        lines = sorted({x for one in chosen for x in view.attrs.without_totals(one)})
        suits = [affinity(claim, view.attrs.sample(line)) for claim in claims for line in lines[:1]]
        notes = notes | unit_notes(suits) | {"many attributes": float(len(lines) > 1)}
        yield Aggregate(scene, view, head.measure, lines, claims), notes
        if len(lines) > 1 and len(chosen) == 1 and len(scope.items) > 1 and not head.quantifier:
            for kept, more in frame.narrowed(view.attrs, chosen[0], "attribute"):
                if len(kept) == 1:
                    yield Aggregate(scene, view, head.measure, kept, claims), notes | more


def _trends(frame: Frame, scope: Scope) -> Iterator[tuple[Measure, Notes]]:
    view = frame.view
    named = frame.on(view.attrs, "M")
    if not frame.listed(group(named)):  # one line is no series, unless several are listed
        named = [mention for mention in named if len(mention.fits) > 1]
    for chosen, notes in frame.attributes(named):
        for lines, more in _orders(frame, scope, sorted({line for one in chosen for line in one})):
            more["short series"] = float(len(lines) < 3)
            timed = in_time_order(view.attrs.data, view.attrs.period) if "by time" in more else []
            whole = next((one for one in timed if set(lines) <= set(one)), lines)
            yield Trend(frame.scene, view, frame.head.direction, lines, whole), notes | more


def _orders(frame: Frame, scope: Scope, lines: Lines) -> Iterator[tuple[Lines, Notes]]:
    """The orders in which a trend may run: by time, by a named line's figures, or as printed."""
    view = frame.view
    lines = view.attrs.without_totals(lines)
    timed = in_time_order(lines, view.attrs.period)
    if 2 * sum(map(len, timed)) > len(lines):
        yield timed[0], {"by time": 1.0, "several series": float(len(timed) > 1)}
        return
    for mention in frame.on(view.items, "K", "M"):
        keys = group([mention])[0].lines
        if len(keys) == 1 and view.items.sample(keys[0]) and not (scope.named and keys[0] in scope.items):
            figures = {
                x: found.value.amount for x in lines if (found := frame.scene.figure(view.cell(keys[0], x)))
            }
            yield (
                sorted(figures, key=figures.__getitem__),
                {"by a line": 1.0, "key is kind": float(mention.role == "K")},
            )
    numbered = [view.attrs.key(line) is not None for line in lines[:50]]
    yield lines, {"as printed": 1.0, "figures in names": sum(numbered) / (len(numbered) or 1)}
