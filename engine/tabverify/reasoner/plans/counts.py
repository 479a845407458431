"""Readings of a clause that says of how many items something holds."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from tabverify.reasoner import lexicon
from tabverify.reasoner.algebra import quantifiers
from tabverify.reasoner.algebra.measures import Measure, outcomes
from tabverify.reasoner.algebra.pairs import Pair, all_different, same_text
from tabverify.reasoner.algebra.rounding import Claim
from tabverify.reasoner.links.index import COLS, ROWS
from tabverify.reasoner.links.mentions import Notes, contradictory, group
from tabverify.reasoner.plans.frame import Frame, Plan, Scope
from tabverify.reasoner.plans.measures import measures_of
from tabverify.reasoner.scene import Check
from tabverify.reasoner.terms import MONTHS, terms
from tabverify.reasoner.view import Lines


def quantified_plans(frame: Frame, scope: Scope) -> Iterator[Plan]:
    """all, none, most, only and count."""
    view, head = frame.view, frame.head
    subjects = subjects_of(frame)
    claims = _stated_count(frame)
    if subjects is None or (head.quantifier == "count" and not claims):
        return
    items, base = field_of(frame, scope)
    subject = [item for lines in subjects for item in lines]
    if not view.items.totals.isdisjoint(subject):  # "Combined" may be a name, not a total
        items = sorted({*items, *subject})
    if head.direction == "same" and not frame.parts["A"] + frame.parts["B"]:
        yield from ((run, base | {"all alike": 1.0}) for run in _alike(frame, items, subject))
        return
    for measure, notes in measures_of(frame, scope):
        field = measure.field(items) if isinstance(measure, Pair) else items
        yield partial(_fold, frame, measure, field, subject, claims), base | notes
        if head.quantifier == "count" and (notes.get("presence") or notes.get("no value claimed")):
            yield from ((run, more | {"count of values": 1.0}) for run, more in distinct_plans(frame, scope))


def _alike(frame: Frame, items: Lines, subject: Lines) -> Iterator[Callable[[], Check]]:
    """The items all have the same value, or each has its own."""
    view = frame.view
    for one in frame.groups(view.attrs, frame.on(view.attrs, "M")) or group(frame.on(view.attrs, "M", "K")):
        if cells := [view.cell(item, attr) for item in items for attr in one.lines]:
            named = {view.cell(item, attr) for item in subject for attr in one.lines}
            yield (
                partial(all_different, frame.scene, cells, named)
                if frame.denies_each
                else partial(same_text, frame.scene, cells)
            )


def subjects_of(frame: Frame) -> list[Lines] | None:
    """The items said to be top or only; None if they lie on the other axis."""
    if (
        any(m.role == "S" and not frame.spent[m.axis].issuperset(m.fits) for m in frame.parts["M"])
        and not frame.parts["S"]
    ):
        return None
    groups = frame.groups(frame.view.items, frame.parts["S"])
    if len(groups) > 1 and ((frame.view.axis == ROWS and contradictory(groups)) or not frame.listed(groups)):
        frame.notes["split subject"] = 1.0
    return [one.lines for one in groups]


def field_of(frame: Frame, scope: Scope) -> tuple[Lines, Notes]:
    """The items that a quantifier ranges over, and how well they suit the clause's noun for them."""
    view = frame.view
    items = view.items.without_totals(scope.items)
    kinds = {term for span in frame.scene.spans("K") for term in terms(span.text)}
    timed = (
        bool(items) and view.items.period(items[0]) is not None and view.items.period(items[-1]) is not None
    )
    notes = {
        "one item": float(len(items) == 1),
        "items are periods": float(timed),
        "kind is period": float(bool(kinds & lexicon.PERIODS)),
    }
    notes["kind names items"] = float(
        any(not set(view.table.label_cols).isdisjoint(m.fits) for m in frame.parts["K"] if m.axis == COLS)
        and view.axis == ROWS
    )
    notes["kind is scope"] = float(any(m.role == "K" for m in frame.on(view.items, "M")))
    if view.axis == COLS and not scope.named:
        items = [line for line in items if view.items.sample(line)] or items
    return items, notes


def _stated_count(frame: Frame) -> list[Claim]:
    """The number of items claimed, or its two bounds; the five of "three of five" is not the claim."""
    claims = frame.scene.claims("N") or frame.scene.claims("V")[:1]
    return claims if {claim.relation[:1] for claim in claims} == {"<", ">"} else claims[:1]


def _fold(frame: Frame, measure: Measure, items: Lines, subject: Lines, claims: Sequence[Claim]) -> Check:
    held, check = outcomes(measure, items)
    if frame.denies_each:
        held = {item: None if holds is None else not holds for item, holds in held.items()}
    return quantifiers.quantify(frame.head.quantifier, frame.view, held, check, subject, claims)


def mode_plans(frame: Frame, scope: Scope) -> Iterator[Plan]:
    view, named = frame.view, frame.parts["S"]
    if view.axis != ROWS or not named:
        return
    subject = group(named)[0].near
    source = named[0].labels[0].source if named[0].labels else min(named[0].sources, default=0)
    month = set(terms(named[0].span.text)) <= set(MONTHS)
    fewest = frame.head.direction in ("down", "worse")
    items = view.items.without_totals(scope.items)
    idle = frame.groups(view.attrs, frame.on(view.attrs, "M"))
    yield (
        partial(quantifiers.commonest, frame.scene, view, items, max(source, 0), subject, month, fewest),
        {"idle attribute": float(bool(idle))},
    )


def distinct_plans(frame: Frame, scope: Scope) -> Iterator[Plan]:
    """How many different values a line holds, or how many lines a heading spans."""
    view = frame.view
    claims = _stated_count(frame)
    if not claims:
        return
    items, base = field_of(frame, scope)
    mentions = frame.on(view.attrs, "M", "K")
    groups = frame.groups(view.attrs, mentions) or (group(mentions) if mentions else [])
    named = [one.lines for one in groups[:2]] or [
        [line] for line in view.table.label_cols[:1] if view.axis == ROWS
    ]
    for lines in named:
        cells = [view.cell(item, line) for line in lines for item in items]
        grid = view.table.grid
        texts = {grid[row][col]: (row, col) for row, col in cells}
        values = {text.lower(): cell for text, cell in texts.items() if text.strip("-–—")}
        what = f"different values in {view.attrs.name(lines[0])}" if lines else "such values"
        notes = {
            "no attribute named": float(not groups),
            "values repeat": float(len(values) < len(cells)),
            "many attributes": float(len(lines) > 1),
        }
        yield partial(quantifiers.counted, list(values.values()), len(values), what, claims), base | notes
    if frame.head.quantifier == "distinct" and (scope.named or view.axis == COLS):
        yield (
            partial(quantifiers.counted, (), len(items), "such " + ("rows", "columns")[view.axis], claims),
            base | {"count of lines": 1.0},
        )
    if view.axis == COLS and not scope.named and len(view.table.header_rows) > 1:
        for level in (0, -1):
            names = {
                view.table.header_path(col)[level]: view.table.header_cells(col)[level]
                for col in items
                if view.table.header_path(col)
            }
            yield (
                partial(quantifiers.counted, list(names.values()), len(names), "different headings", claims),
                base | {f"count of headings {level}": 1.0},
            )
