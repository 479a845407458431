"""Readings of a clause with no quantifier."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain

from tabverify.reasoner.algebra.aggregates import Aggregate
from tabverify.reasoner.algebra.cells import FigureTest
from tabverify.reasoner.algebra.checks import every, meets, some
from tabverify.reasoner.algebra.columns import LONG
from tabverify.reasoner.algebra.measures import Level, Measure, outcomes
from tabverify.reasoner.algebra.pairs import Pair
from tabverify.reasoner.algebra.quantifiers import quantify
from tabverify.reasoner.algebra.rounding import Claim
from tabverify.reasoner.links.index import ROWS
from tabverify.reasoner.links.mentions import Notes
from tabverify.reasoner.plans.frame import Frame, Plan, Scope
from tabverify.reasoner.plans.measures import measures_of
from tabverify.reasoner.scene import Check, Figure
from tabverify.reasoner.view import Lines
from tabverify.values import Value

_GROUP_SIZE = re.compile(r"\b[nN] ?= ?(\d+(?:,\d{3})*)")


def plain_plans(frame: Frame, scope: Scope) -> Iterator[Plan]:
    """No quantifier: the clause holds of each thing named."""
    items, head = frame.view.items, frame.head
    for measure, notes in measures_of(frame, scope):
        if isinstance(measure, Aggregate):
            lines = list(chain(*map(items.without_totals, scope.groups)))
            yield (
                partial(measure.check, lines),
                notes | {"one cell": float(len(lines) * len(measure.attrs) == 1)},
            )
            if len(measure.attrs) == 1 and head.measure in ("sum", "mean"):
                for kept, more in frame.narrowed(items, scope.items, "item"):
                    if "total item" in more:  # the table's own total or average
                        yield partial(measure.check, kept), notes | more
        elif isinstance(measure, Pair) and all(side.items for side in measure.sides[0]):
            used = {line for pair in measure.sides for side in pair for line in side.items or ()}
            yield (
                partial(measure.check, ()),
                notes | {"dropped item": 0.5 * (scope.named and used.isdisjoint(scope.items))},
            )
        elif len(scope.groups) > 1:
            yield (
                partial(
                    _each_named,
                    frame,
                    measure,
                    [next(frame.narrowed(items, one, "item"))[0] for one in scope.groups],
                ),
                notes,
            )
        else:
            for kept, more in frame.narrowed(items, scope.items, "item"):
                yield partial(_holds_of_some, measure, kept), notes | more
                if len(kept) > 1:
                    yield from _of_many(frame, measure, items.without_totals(kept), notes | more)


def _of_many(frame: Frame, measure: Measure, items: Lines, notes: Notes) -> Iterator[Plan]:
    """A plain clause over many items may also mean all of them, their sum, or the two ends of their range."""
    test = measure.tests[0] if isinstance(measure, Level) and measure.tests else None
    claims = test.run.claims if test and isinstance(test.run, FigureTest) else ()
    if test and len(claims) == 2:
        yield partial(_ranges, frame, items, test.attrs, claims), notes | {"ends of range": 1.0}
    if test is None or (claims and claims[0].relation[:1] in ("<", ">")):
        yield (
            (lambda: quantify("all", frame.view, *outcomes(measure, items), (), ())),
            notes | {"of every item": 1.0},
        )
    if isinstance(measure, Pair):
        yield partial(measure.check, items), notes | {"of their sum": 1.0}


def _ranges(frame: Frame, items: Lines, attrs: Lines, claims: Sequence[Claim]) -> Check:
    ends = [Aggregate(frame.scene, frame.view, how, attrs, ()).figure(items) for how in ("min", "max")]
    stated = sorted(claims, key=lambda claim: claim.value.amount)
    return every(
        meets(frame.scene, end, claim._replace(relation=""))
        for end, claim in zip(ends, stated, strict=True)
        if end
    )


def _holds_of_some(measure: Measure, items: Lines) -> Check:
    if len(items) < LONG:
        return some(measure.check([item]) for item in items)
    held, check = outcomes(measure, items)
    found = [item for item, holds in held.items() if holds]
    if found:
        return check(found[0])._replace(agreeing=len(found) / len(items))
    return quantify("only", measure.view, held, check, (), ())  # fails, and says of how many


def _each_named(frame: Frame, measure: Measure, groups: Sequence[Lines]) -> Check:
    checks = [_holds_of_some(measure, items) for items in groups]
    # "A and B do not ..." denies it of both, and the negation is applied to what this returns.
    return some(checks) if frame.head.negated else every(checks)


def group_size_plans(frame: Frame) -> Iterator[Plan]:
    """A heading such as "Placebo (n = 118)" gives the size of its group."""
    scene, table = frame.scene, frame.view.table
    claims = scene.claims("V", "N")
    if (
        frame.view.axis != ROWS
        or len(claims) != 1
        or frame.on(frame.view.items, "M")
        or frame.head.measure not in ("is", "sum")
    ):
        return
    named = frame.groups(frame.view.attrs, frame.on(frame.view.attrs, "M"))
    cells = dict.fromkeys(
        cell
        for col in [x for one in named for x in one.lines] or table.columns
        for cell in table.header_cells(col)
    )
    sizes = {
        cell: int(found[1].replace(",", ""))
        for cell in cells
        if (found := _GROUP_SIZE.search(table.grid[cell[0]][cell[1]]))
    }
    if sizes:
        figure = Figure(
            Value("number", sum(sizes.values())),
            list(sizes),
            lambda: " + ".join(f"n = {n}" for n in sizes.values()),
        )
        yield (
            partial(meets, scene, figure, claims[0]),
            {
                "group size": 1.0,
                "several groups": float(len(sizes) > 1),
                "claim has unit": float(bool(claims[0].value.unit)),
            },
        )
