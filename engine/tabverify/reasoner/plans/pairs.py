"""Readings of a comparison: the cells of each side, and the side that the clause leaves implied."""

from collections.abc import Iterator, Sequence
from itertools import islice, pairwise, product

from tabverify.reasoner import lexicon
from tabverify.reasoner.algebra.checks import every, some
from tabverify.reasoner.algebra.pairs import Pair, Side
from tabverify.reasoner.links.index import COLS, ROWS
from tabverify.reasoner.links.mentions import Group, Notes
from tabverify.reasoner.periods import in_time_order
from tabverify.reasoner.plans.frame import MAX_TRIED, Frame
from tabverify.reasoner.plans.implied import LinePairs, implied_sides, passed_over
from tabverify.reasoner.plans.levels import suited
from tabverify.reasoner.view import Axis, Lines


def pair_measures(frame: Frame) -> Iterator[tuple[Pair, Notes]]:
    """Each way to fill the two sides."""
    view, head = frame.view, frame.head
    named = {role: (_named(frame, view.items, role), _named(frame, view.attrs, role)) for role in "AB"}
    (a_items, a_attrs), (b_items, b_attrs) = named["A"], named["B"]
    both = (a_items or a_attrs) and (b_items or b_attrs)
    if not head.quantifier and (view.axis == COLS if both else a_items or b_items):
        return  # the other view reads these
    if head.quantifier and a_items and b_items:
        return
    by_items = bool(a_items or b_items)
    if head.quantifier and not frame.parts["A"] + frame.parts["B"]:
        yield from _steps(frame)
    for attr_pairs, notes in _attr_pairs(frame, a_attrs, b_attrs, by_items):
        item_pairs = _matched([one.lines for one in a_items], [one.lines for one in b_items])
        grouped = any(len(items) > 1 for pair in item_pairs for items in pair)
        countable = grouped and head.direction not in ("better", "worse")
        grouped |= any(len(attrs) > 1 for pair in attr_pairs for attrs in pair) and "implied sum" not in notes
        for how in _ways(frame, countable) if grouped else ("sum",):
            sides = [
                (Side(a_lines or None, a, how), Side(b_lines or None, b, how))
                for a_lines, b_lines in item_pairs
                for a, b in (attr_pairs[:1] if how == "count" else attr_pairs)
            ]
            if how in ("each", "any"):
                sides = list(
                    islice((x for a, b in sides for x in product(_each(a), _each(b))), MAX_TRIED + 1)
                )
            if not sides or len(sides) > MAX_TRIED:
                continue
            loosely = (
                how == "any"
                or notes.get("any periods")
                or (notes.get("open attribute") and head.measure != "cmp")
            )
            more = {f"sides by {how}": float(grouped), "sides are items": float(by_items)}
            yield (
                Pair(frame.scene, view, head.measure, head.direction, sides, some if loosely else every),
                notes | more,
            )


def _steps(frame: Frame) -> Iterator[tuple[Pair, Notes]]:
    """The items are periods, each against the one before: "sales rose in three of the years"."""
    items, head = frame.view.items, frame.head
    ordered = in_time_order(items.plain, items.period)
    if not ordered and len(items.plain) <= MAX_TRIED and all(map(items.key, items.plain)):
        ordered = [list(items.plain)]
    earlier = {line: [before] for one in ordered for before, line in pairwise(one)}
    for chosen, notes in frame.attributes() if earlier else ():
        lines = next(frame.narrowed(frame.view.attrs, chosen[0], "attribute"))[0][:1]
        sides = [(Side(None, lines), Side(None, lines, earlier=earlier))]
        yield (
            Pair(frame.scene, frame.view, head.measure, head.direction, sides),
            notes | {"step by step": 1.0},
        )


def _ways(frame: Frame, countable: bool) -> tuple[str, ...]:
    """How a side of several cells may become one figure."""
    counted = ("count",) * (countable and frame.view.axis == ROWS)
    return (
        *counted,
        "sum",
        "each",
        "any",
        *("mean",) * bool(frame.scene.said & lexicon.CENTRE or not countable),
    )


def _each(side: Side) -> list[Side]:
    items = [[item] for item in side.items] if side.items else [side.items]
    return [Side(one, [attr]) for one in items for attr in side.attrs]


def _matched(first: Sequence[Lines], second: Sequence[Lines]) -> LinePairs:
    if len(first) == len(second) > 1:
        return list(zip(first, second, strict=True))
    return list(product(first or [()], second or [()]))


def _named(frame: Frame, axis: Axis, role: str) -> list[Group]:
    """What a side names on an axis by what both sides share wherever that fits."""
    own = frame.on(axis, role)
    if not own:
        return []
    other = frame.on(axis, "B" if role == "A" else "A")
    figures = axis is frame.view.attrs and frame.head.direction != "same"
    groups = [
        one
        for one in frame.groups(axis, own + frame.on(axis, "M"), figures=figures)
        if set(one.mentions) & set(own)
    ]
    if len(groups) == 1 and len(groups[0].lines) > 1 and other:
        # "Quill Large beats Marlin": the side that says less takes the rest from the other.
        closer = [
            one
            for one in frame.groups(axis, [*groups[0].mentions, *other], figures=figures)
            if set(one.mentions) > set(groups[0].mentions)
        ]
        taken = {line for one in frame.groups(axis, other) for line in one.lines}
        groups = [
            one._replace(lines=kept)
            for one in closer or groups
            if (kept := [x for x in one.lines if x not in taken])
        ][:1] or groups
    if len(groups) > 1 and not frame.listed(groups):
        groups = [max(groups, key=lambda one: (len(one.mentions), one.fit))]
        frame.notes["dropped from side"] = 1.0
    is_part = (
        frame.head.measure == "ratio" and role == "A" and not frame.head.direction
    )  # "A and B make up half"
    if len(groups) > 1 and (is_part or frame.scene.said & lexicon.TOGETHER):
        groups = [groups[0]._replace(lines=[line for one in groups for line in one.lines])]
    for at, one in enumerate(groups):
        if len(totals := [line for line in one.lines if line in axis.totals]) == 1:
            groups[at] = one._replace(lines=totals)
    return [one for one in groups if one.lines]


def _attr_pairs(
    frame: Frame, first: list[Group], second: list[Group], by_items: bool
) -> Iterator[tuple[LinePairs, Notes]]:
    attrs = frame.view.attrs
    shared = frame.on(attrs, "M")
    if first and second:
        used = {mention for one in first + second for mention in one.mentions}
        notes = passed_over(frame, [mention for mention in shared if mention not in used])
        pairs = _matched([one.lines for one in first], [one.lines for one in second])
        if (
            len(pairs) == 1 and len(pairs[0][0]) == len(pairs[0][1]) > 1
        ):  # the same measures under two headings
            zipped = [([a], [b]) for a, b in zip(*pairs[0], strict=True)]
            yield zipped, notes | {"open attribute": 1 - 1 / len(zipped)}
            for at in (0, -1):
                yield [zipped[at]], notes | {"first of several" if at == 0 else "last of several": 1.0}
        else:
            yield pairs, notes
    elif by_items:  # the sides differ in their items, and share the attribute
        if first or second:
            yield [(one.lines, one.lines) for one in first or second], {"attribute of one side": 1.0}
        for chosen, notes in _shared(frame):
            if first or second:
                if "no attribute named" not in notes:
                    ours, theirs = (first or second)[0].lines, chosen[0]
                    yield [(ours, theirs) if first else (theirs, ours)], notes | {"attributes differ": 1.0}
            elif len(chosen) > 1:
                yield [([line], [line]) for lines in chosen for line in lines], notes
            else:
                stated = frame.scene.claims("VA", "VB") or frame.scene.claims("V") * (
                    frame.head.measure == "diff"
                )
                for kept, more in frame.narrowed(
                    attrs, suited(frame, stated[0], chosen[0]) if stated else chosen[0], "attribute"
                ):
                    yield [([line], [line]) for line in kept], notes | more
    else:
        yield from implied_sides(frame, first, second)


def _shared(frame: Frame) -> Iterator[tuple[list[Lines], Notes]]:
    attrs = frame.view.attrs
    if frame.head.direction == "same" and (groups := frame.groups(attrs, frame.on(attrs, "M"))):
        return (
            ([one.lines for one in chosen], notes)
            for chosen, notes in frame.choices(attrs, groups, "attribute")
        )
    return frame.attributes()
