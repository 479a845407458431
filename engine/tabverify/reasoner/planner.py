"""Put a measure under a quantifier, for each scope: the readings of a clause under one head and one view."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from tabverify.reasoner import lexicon, quantifiers
from tabverify.reasoner.filters import affinity
from tabverify.reasoner.frame import Frame, Lines, Scope, narrowed
from tabverify.reasoner.index import COLS, ROWS
from tabverify.reasoner.measures import Aggregate, FigureTest, Level, Measure, Trend, every, meets, some
from tabverify.reasoner.mentions import Notes, distance, group
from tabverify.reasoner.pairs import Pair, same_text
from tabverify.reasoner.periods import in_time_order
from tabverify.reasoner.plan_levels import level_tests, stated_figures, unit_notes
from tabverify.reasoner.plan_pairs import pair_measures
from tabverify.reasoner.rounding import Claim
from tabverify.reasoner.scene import Check, Figure
from tabverify.reasoner.syntax import AGGREGATES, PAIRS
from tabverify.reasoner.terms import MONTHS, terms
from tabverify.values import Value

_GROUP_SIZE = re.compile(r"\b[nN] ?= ?(\d+(?:,\d{3})*)")

Plan = tuple[Callable[[], Check], Notes]  # how to run a reading, and what the ranker knows of it


def plans(frame: Frame) -> Iterator[Plan]:
    head = frame.head
    planner = {"": _plain, "top": _top, "mode": _mode, "distinct": _distinct}.get(head.quantifier, _quantified)
    if not head.quantifier or head.quantifier == "count":
        yield from _group_size(frame)
    for scope in frame.scopes():
        for run, notes in planner(frame, scope):
            yield run, frame.notes | scope.notes | notes


def _group_size(frame: Frame) -> Iterator[Plan]:
    """A heading such as "Placebo (n = 118)" gives the size of its group."""
    scene, table = frame.scene, frame.view.table
    claims = scene.claims("V", "N")
    if frame.view.axis != ROWS or len(claims) != 1 or frame.on(frame.view.items, "M") or frame.head.measure not in ("is", "sum"):
        return
    named = frame.groups(frame.view.attrs, frame.on(frame.view.attrs, "M"))
    cells = dict.fromkeys(cell for col in [x for one in named for x in one.lines] or table.columns for cell in table.header_cells(col))
    sizes = {cell: int(found[1].replace(",", "")) for cell in cells if (found := _GROUP_SIZE.search(table.grid[cell[0]][cell[1]]))}
    if sizes:
        figure = Figure(Value("number", sum(sizes.values())), list(sizes), lambda: " + ".join(f"n = {n}" for n in sizes.values()))
        yield partial(meets, scene, figure, claims[0]), {"group size": 1.0, "several groups": float(len(sizes) > 1), "claim has unit": float(bool(claims[0].value.unit))}


def _measures(frame: Frame, scope: Scope) -> Iterator[tuple[Measure, Notes]]:
    scene, view, head = frame.scene, frame.view, frame.head
    if head.measure in PAIRS:
        yield from pair_measures(frame)
    elif head.measure in AGGREGATES:
        claims = scene.claims("V", "VA") or (scene.claims("N") if not head.quantifier else [])
        for chosen, notes in frame.attributes():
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
        for chosen, notes in frame.attributes([m for m in frame.on(view.attrs, "M") if len(m.fits) > 1 or frame.listed(group(frame.on(view.attrs, "M")))]):
            for lines, more in _series(frame, sorted({line for one in chosen for line in one})):
                yield Trend(scene, view, head.direction, lines), notes | more | {"short series": float(len(lines) < 3)}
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
                figures = {x: figure.value.amount for x in lines if (figure := frame.scene.figure(view.cell(key, x)))}
                yield sorted(figures, key=figures.__getitem__), {"by a line": 1.0, "key is kind": float(mention.role == "K"), "key line": key + 1}
    keys = [view.attrs.key(line) for line in lines[:50]]
    yield lines, {"as printed": 1.0, "figures in names": sum(key is not None for key in keys) / (len(keys) or 1)}


def _plain(frame: Frame, scope: Scope) -> Iterator[Plan]:
    """No quantifier: the clause holds of each thing named."""
    items, head = frame.view.items, frame.head
    for measure, notes in _measures(frame, scope):
        if isinstance(measure, Aggregate):
            lines = frame.span_of(items, [x for one in scope.groups for x in items.without_totals(one)])
            yield partial(measure.check, lines), notes | {"one cell": float(len(lines) * len(measure.attrs) == 1)}
            if len(measure.attrs) == 1 and head.measure in ("sum", "mean"):
                for kept, more in narrowed(items, scope.items, "item"):
                    if "total item" in more:  # the table's own total or average
                        yield partial(measure.check, kept), notes | more
        elif isinstance(measure, Pair) and all(side.items for side in measure.sides[0]):
            used = {line for pair in measure.sides for side in pair for line in side.items or ()}
            yield partial(measure.check, ()), notes | {"dropped item": 0.5 * (scope.named and used.isdisjoint(scope.items))}
        elif len(scope.groups) > 1:
            yield partial(_each_named, frame, measure, [next(narrowed(items, one, "item"))[0] for one in scope.groups]), notes
        else:
            key = notes.pop("key line", 0) - 1
            if key in scope.items and scope.named:
                continue
            for kept, more in narrowed(items, scope.items, "item"):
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
        yield (lambda: every(measure.check([item]) for item in items)), notes | {"of every item": 1.0}
    if isinstance(measure, Pair):
        yield partial(measure.check, items), notes | {"of their sum": 1.0}


def _ranges(frame: Frame, items: Lines, attrs: Lines, claims: Sequence[Claim]) -> Check:
    ends = [Aggregate(frame.scene, frame.view, how, attrs, ()).figure(items) for how in ("min", "max")]
    stated = sorted(claims, key=lambda claim: claim.value.amount)
    return every(meets(frame.scene, end, claim._replace(relation="")) for end, claim in zip(ends, stated, strict=True) if end)


def _holds_of_some(measure: Measure, items: Lines) -> Check:
    return some(measure.check([item]) for item in items)


def _each_named(frame: Frame, measure: Measure, groups: Sequence[Lines]) -> Check:
    checks = [_holds_of_some(measure, items) for items in groups]
    # "A and B do not ..." denies it of both, and the negation is applied to what this returns.
    return some(checks) if frame.head.negated else every(checks)


def _subjects(frame: Frame) -> list[Lines] | None:
    """The items said to be top or only; None if they lie on the other axis."""
    if any(m.role == "S" and not frame.spent[m.axis].issuperset(m.fits) for m in frame.parts["M"]) and not frame.parts["S"]:
        return None
    groups = frame.groups(frame.view.items, frame.parts["S"])
    if len(groups) > 1 and not frame.listed(groups):
        frame.notes["split subject"] = 1.0
    return [one.lines for one in groups]


def _field(frame: Frame, scope: Scope) -> tuple[Lines, Notes]:
    """The items that a quantifier ranges over, and how well they suit the clause's noun for them."""
    view = frame.view
    items = view.items.without_totals(scope.items)
    kinds = {term for span in frame.scene.spans("K") for term in terms(span.text)}
    timed = bool(items) and view.items.period(items[0]) is not None and view.items.period(items[-1]) is not None
    notes = {"one item": float(len(items) == 1), "items are periods": float(timed), "kind is period": float(bool(kinds & lexicon.PERIODS))}
    notes["kind names items"] = float(any(not set(view.table.label_cols).isdisjoint(m.fits) for m in frame.parts["K"] if m.axis == COLS) and view.axis == ROWS)
    notes["kind is scope"] = float(any(m.role == "K" for m in frame.on(view.items, "M")))
    if view.axis == COLS and not scope.named:
        items = [line for line in items if view.items.sample(line)] or items
    return items, notes


def _quantified(frame: Frame, scope: Scope) -> Iterator[Plan]:
    """all, none, most, only and count."""
    scene, view, head = frame.scene, frame.view, frame.head
    subjects = _subjects(frame)
    claims = scene.claims("N") or scene.claims("V")[:1]
    if subjects is None or (head.quantifier == "count" and not claims):
        return
    items, base = _field(frame, scope)
    subject = [item for lines in subjects for item in lines]
    if head.direction == "same" and not frame.parts["A"] + frame.parts["B"]:
        for one in frame.groups(view.attrs, frame.on(view.attrs, "M")) or group(frame.on(view.attrs, "M", "K") or []):
            cells = [view.cell(item, attr) for item in items for attr in one.lines]
            if cells:
                yield partial(same_text, scene, cells), base | {"all alike": 1.0}
        return
    for measure, notes in _measures(frame, scope):
        notes.pop("key line", 0)
        named = {item for pair in measure.sides for side in pair for item in side.items or ()} if isinstance(measure, Pair) else ()
        field = [item for item in items if item not in named] if named else items
        if isinstance(measure, Pair) and (earlier := measure.sides[0][1].earlier):
            field = [item for item in field if item in earlier]
        yield partial(_fold, frame, measure, field, subject, claims), base | notes
        if notes.get("presence") or notes.get("no value claimed"):
            if head.quantifier == "count":
                yield from ((run, more | {"count of values": 1.0}) for run, more in _distinct(frame, scope))


def _fold(frame: Frame, measure: Measure, items: Lines, subject: Lines, claims: Sequence[Claim]) -> Check:
    checks = [measure.check([item]) for item in items]
    if frame.denies_each:
        checks = [check.negated() for check in checks]
    return quantifiers.quantify(frame.head.quantifier, frame.view, items, checks, subject, claims)


def _top(frame: Frame, scope: Scope) -> Iterator[Plan]:
    scene, view, head = frame.scene, frame.view, frame.head
    subjects = _subjects(frame)
    if subjects is None:
        return
    items, base = _field(frame, scope)
    named = {item for lines in subjects for item in lines}
    if not subjects and scope.named and len(items) <= 2:  # the tagger took the subject for a scope
        subjects, named, base = scope.groups, set(items), base | {"scope is subject": 1.0}
        items = view.items.plain
    elif named and not scope.named and view.axis == COLS:
        alike = {term for line in named for term in view.items.words(line)}
        kin = [line for line in items if line in named or view.items.words(line) & alike or (view.items.period(line) and base["items are periods"])]
        items = kin if len(kin) > len(named) and not base["items are periods"] and view.items.period(min(named)) else items
    if named.isdisjoint(items) and named:
        base["subject outside scope"] = 1.0
        items = sorted({*items, *named})
    base |= {"no subject": float(not subjects), "several in subject": float(len(named) > len(subjects)), "one item": float(len(items) < 2)}
    field: list[Lines] = [[item] for item in items]
    claims = [claim for stated in stated_figures(frame) for claim in stated]
    run = partial(quantifiers.rank, scene, view)

    if head.measure in PAIRS:
        for measure, notes in pair_measures(frame):
            yield partial(_first, run, measure, field, head.direction, subjects, scene.claims("V")), base | notes
        return
    if head.measure in AGGREGATES and frame.parts["S"] and view.axis == ROWS and frame.parts["S"][0].labels:
        by_value: dict[str, list[int]] = {}
        for item in items:
            by_value.setdefault(view.table.grid[item][max(frame.parts["S"][0].labels[0].source, 0)], []).append(item)
        field = list(by_value.values())
    for chosen, notes in frame.attributes():
        notes = base | notes
        if len(chosen) > 1 and head.measure not in AGGREGATES:  # top on each measure named
            levels = [Level(scene, view, (), lines[0]) for lines in chosen]
            yield (lambda levels=levels: every(run(x, field, head.direction, subjects, ())[0] for x in levels)), notes
            continue
        lines = [line for one in chosen for line in one]
        if head.measure in AGGREGATES:
            total = Aggregate(scene, view, head.measure, view.attrs.without_totals(lines), ())
            yield partial(_first, run, total, field, head.direction, subjects, claims), notes
            continue
        for kept, more in narrowed(view.attrs, lines, "attribute"):
            suits = [affinity(claim, view.attrs.sample(line)) for claim in claims[:1] for line in kept[:1]]
            more = notes | more | unit_notes(suits)
            if len(kept) == 1:
                level = Level(scene, view, (), kept[0], share=any(claim.is_share for claim in claims))
                yield partial(_first, run, level, field, head.direction, subjects, claims), more
                if notes.get("dropped attribute") and claims:
                    yield partial(_winner_holds, frame, run, level, field, subjects, claims), more | {"figure of another attribute": 1.0}
            elif kept and field:
                kept = view.attrs.without_totals(kept)
                extreme = "max" if scene.rising(head.direction, view.cell(items[0], kept[0])) else "min"
                yield partial(_first, run, Aggregate(scene, view, extreme, kept, ()), field, head.direction, subjects, claims), more | {"pooled": 1.0}
                if subjects and len(kept) <= 24:
                    levels = [Level(scene, view, (), line) for line in kept]
                    yield (lambda levels=levels: every(run(x, field, head.direction, subjects, ())[0] for x in levels)), more | {"top in each": 1.0}
                    yield partial(_first, run, Aggregate(scene, view, "sum", kept, ()), field, head.direction, subjects, claims), more | {"of their sum": 1.0}


Ranking = Callable[..., tuple[Check, Lines]]


def _first(run: Ranking, *arguments: object) -> Check:
    return run(*arguments)[0]


def _winner_holds(frame: Frame, run: Ranking, level: Level, field: Sequence[Lines], subjects: Sequence[Lines], claims: Sequence[Claim]) -> Check:
    """The item is top in one attribute, and the stated figure is its value in another."""
    check, winners = run(level, field, frame.head.direction, subjects, ())
    view = frame.view
    groups = [one for one in frame.groups(view.attrs, frame.on(view.attrs, "M"), figures=True) if level.ranked_by not in one.lines]
    if not check.holds or not groups:
        return check
    checks = [check]
    for claim in claims:
        span = next(span for span in frame.scene.clause.spans if span.start == claim.start)
        attr = min(groups, key=lambda one: distance(span, one.mentions)).lines[0]
        checks.append(some(FigureTest([claim])(frame.scene, view.cell(item, attr)) for item in winners))
    return every(checks)


def _mode(frame: Frame, scope: Scope) -> Iterator[Plan]:
    view, named = frame.view, frame.parts["S"]
    if view.axis != ROWS or not named:
        return
    subject = group(named)[0].near
    source = named[0].labels[0].source if named[0].labels else min(named[0].sources, default=0)
    month = set(terms(named[0].span.text)) <= set(MONTHS)
    fewest = frame.head.direction in ("down", "worse")
    items = view.items.without_totals(scope.items)
    idle = frame.groups(view.attrs, frame.on(view.attrs, "M"))
    yield partial(quantifiers.commonest, frame.scene, view, items, max(source, 0), subject, month, fewest), {"idle attribute": float(bool(idle))}


def _distinct(frame: Frame, scope: Scope) -> Iterator[Plan]:
    """How many different values a line holds, or how many lines a heading spans."""
    scene, view = frame.scene, frame.view
    claims = scene.claims("N") or scene.claims("V")[:1]
    if not claims:
        return
    items, base = _field(frame, scope)
    mentions = frame.on(view.attrs, "M", "K")
    groups = frame.groups(view.attrs, mentions) or (group(mentions) if mentions else [])
    named = [one.lines for one in groups[:2]] or [[line] for line in view.table.label_cols[:1] if view.axis == ROWS]
    for lines in named:
        cells = [view.cell(item, line) for item in items for line in lines]
        values = {view.table.grid[row][col].lower(): (row, col) for row, col in cells if view.table.grid[row][col].strip("-–—")}
        what = f"different values in {view.attrs.name(lines[0])}" if lines else "such values"
        notes = {"no attribute named": float(not groups), "values repeat": float(len(values) < len(cells)), "many attributes": float(len(lines) > 1)}
        yield partial(quantifiers.counted, list(values.values()), len(values), what, claims), base | notes
    if frame.head.quantifier == "distinct" and (scope.named or view.axis == COLS):
        yield partial(quantifiers.counted, (), len(items), "such " + ("rows", "columns")[view.axis], claims), base | {"count of lines": 1.0}
    if view.axis == COLS and not scope.named and len(view.table.header_rows) > 1:
        for level in (0, -1):
            names = {view.table.header_path(col)[level]: view.table.header_cells(col)[level] for col in items if view.table.header_path(col)}
            yield partial(quantifiers.counted, list(names.values()), len(names), "different headings", claims), base | {f"count of headings {level}": 1.0}
