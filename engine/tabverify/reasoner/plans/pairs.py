"""Readings of a comparison: the cells of each side, and the side that the clause leaves implied."""

from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise, product

from tabverify.reasoner import lexicon
from tabverify.reasoner.algebra.measures import every, some
from tabverify.reasoner.algebra.pairs import Pair, Side
from tabverify.reasoner.links.index import COLS, ROWS
from tabverify.reasoner.links.mentions import Group, Notes
from tabverify.reasoner.periods import in_time_order
from tabverify.reasoner.plans.frame import Frame, narrowed
from tabverify.reasoner.plans.levels import suited
from tabverify.reasoner.plans.rewrites import MAX_SERIES
from tabverify.reasoner.view import Axis, Lines

LinePairs = Sequence[tuple[Lines, Lines]]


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
                sides = [pair for a, b in sides for pair in product(_each(a), _each(b))][:MAX_SERIES]
            if not sides:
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
    if len(items.plain) > MAX_SERIES:
        return
    series = in_time_order(items.plain, items.period)
    ordered = series or [list(items.plain)] * all(items.key(line) for line in items.plain)
    earlier = {line: [before] for one in ordered for before, line in pairwise(one)}
    for chosen, notes in frame.attributes() if earlier else ():
        lines = next(narrowed(frame.view.attrs, chosen[0], "attribute"))[0][:1]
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
    items = [[item] for item in side.items[:20]] if side.items and len(side.items) <= 20 else [side.items]
    return [Side(one, [attr]) for one in items for attr in side.attrs] if len(side.attrs) <= 20 else [side]


def _matched(first: Sequence[Lines], second: Sequence[Lines]) -> LinePairs:
    if len(first) == len(second) > 1:
        return list(zip(first, second, strict=True))
    return list(product(first or [()], second or [()]))


def _named(frame: Frame, axis: Axis, role: str) -> list[Group]:
    """What a side names on an axis, narrowed by what both sides share wherever that fits."""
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
        notes = {
            "dropped attribute": sum(
                m not in used and not frame.spent[attrs.axis].issuperset(m.fits) for m in shared
            )
            / 2
        }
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
                for kept, more in narrowed(
                    attrs, suited(frame, stated[0], chosen[0]) if stated else chosen[0], "attribute"
                ):
                    yield [([line], [line]) for line in kept], notes | more
    else:
        yield from _implied(frame, first, second)


def _shared(frame: Frame) -> Iterator[tuple[list[Lines], Notes]]:
    attrs = frame.view.attrs
    if frame.head.direction == "same" and (groups := frame.groups(attrs, frame.on(attrs, "M"))):
        return (
            ([one.lines for one in chosen], notes)
            for chosen, notes in frame.choices(attrs, groups, "attribute")
        )
    return frame.attributes()


def _implied(frame: Frame, first: list[Group], second: list[Group]) -> Iterator[tuple[LinePairs, Notes]]:
    """A side left unsaid is the period before, the latest period, the total, or the other lines."""
    attrs, scene, head = frame.view.attrs, frame.scene, frame.head
    shared = frame.groups(attrs, frame.on(attrs, "M"), figures=True)
    if not first and not second:
        if len(shared) == 2:  # "the gap between A and B"
            order = in_time_order([one.lines[0] for one in shared], attrs.period)
            a, b = shared if not order or order[0][0] == shared[1].lines[0] else shared[::-1]
            yield [(a.lines, b.lines)], {"sides from a list": 1.0}
        if len(shared) == 1 and len(shared[0].lines) == 1:
            first, shared = shared, []
    known = [line for one in first or second for line in one.lines]
    pool = [
        x for one in shared if not known or not set(known).isdisjoint(one.near) for x in one.near
    ] or frame.unnamed()
    pool = sorted({*pool, *known})
    series = in_time_order(pool, attrs.period) if len(pool) <= MAX_SERIES else []
    series = [one for one in series if not known or not set(known).isdisjoint(one)]
    if len(series) > 1:  # amounts beside their shares: the unit of the claim tells which is meant
        points = any(claim.value.unit == "pp" for claim in scene.claims("V"))
        series = [
            one for one in series if any(v.unit == "%" for v in attrs.sample(one[0])) == points
        ] or series
    notes = {
        "several series": float(len(series) > 1),
        "dropped attribute": float(bool(known) and any(set(known).isdisjoint(one.near) for one in shared))
        / 2,
    }
    if first and series:
        pairs = [([line], _before(frame, one, line)) for one in series for line in one if line in known]
        if (
            head.measure != "ratio"
            or head.direction
            or any(c.value.unit == "x" or c.value.number == 0.5 for c in scene.claims("V"))
        ):
            notes["period before is likely"] = 1.0
        several = len(pairs) > len(first)
        yield (
            (pairs[-1:] if several and len(series) == 1 else pairs),
            notes | {"implied period before": 1.0, "open attribute": 0.5 * several},
        )
    elif series:
        start = [next((one.index(line) for line in known if line in one), None) for one in series]
        if scene.claims("VA") and scene.claims("VB") and not known:
            yield (
                [([b], [a]) for one in series for a, b in combinations(one[-24:], 2)],
                notes | {"any periods": 1.0},
            )
        yield (
            [([one[-1]], [one[at or 0]]) for one, at in zip(series, start, strict=True)],
            notes | {"implied whole span": 1.0, "two periods": float(len(series[0]) == 2)},
        )
        if len(series[0]) > 2 and not known:
            yield (
                [([one[-1]], _before(frame, one, one[-1])) for one in series],
                notes | {"implied last step": 1.0},
            )
    others = [line for line in attrs.without_totals(pool) if line not in known]
    notes["mixed units"] = float(len({v.unit for line in pool[:12] for v in attrs.sample(line)[:1]}) > 1)
    if first and head.measure == "ratio":
        totals = [line for line in attrs.data if line in attrs.totals and line not in known]
        total = next((line for line in totals if line > known[0]), totals[0] if totals else None)
        whole = [total] if total is not None else sorted({*others, *known})
        yield (
            [(one.lines, whole) for one in first],
            notes | {"implied sum": 1.0, "implied total": float(total is not None)},
        )
    elif known and others and not series and len(others) <= MAX_SERIES:
        pairs = [([a], [b]) if first else ([b], [a]) for a in known for b in others]
        yield (
            pairs,
            notes
            | {
                "implied others": 1.0,
                "one other": float(len(others) == 1),
                "open attribute": 1 - 1 / len(others),
            },
        )
    elif not known and not series and len(others) > 1:
        yield (
            [([others[-1]], [others[0]])],
            notes | {"implied table order": 1.0, "one other": float(len(others) == 2)},
        )


def _before(frame: Frame, series: Lines, line: int) -> Lines:
    """The period before: a year earlier if the clause says so and the table has it, else the last one."""
    period = frame.view.attrs.period
    now = period(line)
    if now and now.within and frame.scene.said & lexicon.YEARLY:
        for other in series:
            if (then := period(other)) and then.time == (now.year - 1, now.within):
                return [other]
    at = series.index(line)
    return series[at - 1 : at] if at else ()
