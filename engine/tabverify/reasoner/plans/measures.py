"""The measures that a clause may mean, whatever its quantifier."""

from collections.abc import Iterator

from tabverify.reasoner.algebra.measures import Aggregate, Level, Measure, Trend
from tabverify.reasoner.links.filters import affinity
from tabverify.reasoner.links.mentions import Notes, group
from tabverify.reasoner.periods import in_time_order
from tabverify.reasoner.plans.frame import Frame, Scope, narrowed
from tabverify.reasoner.plans.levels import level_tests, suited, unit_notes
from tabverify.reasoner.plans.pairs import pair_measures
from tabverify.reasoner.syntax import AGGREGATES, PAIRS
from tabverify.reasoner.view import Lines


def measures_of(frame: Frame, scope: Scope) -> Iterator[tuple[Measure, Notes]]:
    scene, view, head = frame.scene, frame.view, frame.head
    if head.measure in PAIRS:
        yield from pair_measures(frame)
    elif head.measure in AGGREGATES:
        claims = scene.claims("V", "VA") or (scene.claims("N") if not head.quantifier else [])
        for chosen, notes in frame.attributes():
            chosen = [suited(frame, claims[0], one) for one in chosen] if claims else chosen
            lines = sorted({line for one in chosen for line in view.attrs.without_totals(one)})
            lines = frame.span_of(view.attrs, lines)
            suits = [affinity(claim, view.attrs.sample(line)) for claim in claims[:1] for line in lines[:1]]
            notes = notes | unit_notes(suits) | {"many attributes": float(len(lines) > 1)}
            yield Aggregate(scene, view, head.measure, lines, claims[:1]), notes
            if len(lines) > 1 and len(chosen) == 1 and len(scope.items) > 1 and not head.quantifier:
                for kept, more in narrowed(view.attrs, chosen[0], "attribute"):
                    if len(kept) == 1:
                        yield Aggregate(scene, view, head.measure, kept, claims[:1]), notes | more
    elif head.measure == "trend":
        for chosen, notes in frame.attributes(
            [
                m
                for m in frame.on(view.attrs, "M")
                if len(m.fits) > 1 or frame.listed(group(frame.on(view.attrs, "M")))
            ]
        ):
            for lines, more in _series(frame, sorted({line for one in chosen for line in one})):
                yield (
                    Trend(scene, view, head.direction, lines),
                    notes | more | {"short series": float(len(lines) < 3)},
                )
    else:
        for tests, notes in level_tests(frame):
            yield Level(scene, view, tests, members=scope.members), notes


def _series(frame: Frame, lines: Lines) -> Iterator[tuple[Lines, Notes]]:
    """The orders in which a trend may run: by time, by a named line's figures, or as printed."""
    view = frame.view
    lines = view.attrs.without_totals(lines)
    if (timed := in_time_order(lines, view.attrs.period)) and 2 * sum(map(len, timed)) > len(lines):
        yield frame.span_of(view.attrs, timed[0]), {"by time": 1.0, "several series": float(len(timed) > 1)}
        return
    lines = frame.span_of(view.attrs, lines)
    for mention in frame.on(view.items, "K", "M"):
        key = next(iter(mention.fits), None)
        if key is not None and len(mention.fits) == 1 and view.items.sample(key):
            if mention.role == "K" or key in view.table.label_cols or len(frame.on(view.items, "M")) > 1:
                figures = {
                    x: figure.value.amount for x in lines if (figure := frame.scene.figure(view.cell(key, x)))
                }
                yield (
                    sorted(figures, key=figures.__getitem__),
                    {"by a line": 1.0, "key is kind": float(mention.role == "K"), "key line": key + 1},
                )
    keys = [view.attrs.key(line) for line in lines[:50]]
    yield (
        lines,
        {"as printed": 1.0, "figures in names": sum(key is not None for key in keys) / (len(keys) or 1)},
    )
