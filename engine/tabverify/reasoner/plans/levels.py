"""Readings of a clause that states what cells hold: which stated value goes with which attribute."""

from collections.abc import Iterator, Sequence

from tabverify.reasoner.algebra.cells import FigureTest, Test, TextTest, presence
from tabverify.reasoner.algebra.rounding import Claim
from tabverify.reasoner.links.binding import is_figure_claim
from tabverify.reasoner.links.filters import affinity
from tabverify.reasoner.links.index import COLS, ROWS
from tabverify.reasoner.links.mentions import Group, Mention, Notes, distance, group
from tabverify.reasoner.plans.frame import Frame
from tabverify.reasoner.syntax import Span
from tabverify.reasoner.view import Lines

Stated = list[Claim]  # one figure, or the two ends of a range


def stated_figures(frame: Frame) -> list[Stated]:
    """The figures that the clause claims of cells."""
    scene, head = frame.scene, frame.head
    spans = scene.spans("V", "VA", "VB") + [span for span in scene.spans("P") if is_figure_claim(scene, span)]
    if not head.quantifier:
        spans += scene.spans("N") + scene.spans("R")
    elif head.quantifier in ("count", "distinct") and not scene.spans("N"):
        spans = spans[1:]  # the first is the count itself
    stated: list[Stated] = []
    for claim in filter(None, map(scene.claim, sorted(spans, key=lambda span: span.start))):
        if (
            head.direction == "down"
            and not head.quantifier
            and claim.value.number > 0
            and not claim.relation.strip("~")
        ):
            claim = claim._replace(
                value=claim.value._replace(number=-claim.value.number)
            )  # a "change" column
        if stated and len(stated[-1]) == 1 and {stated[-1][0].relation[:1], claim.relation[:1]} == {"<", ">"}:
            stated[-1].append(claim)
        else:
            stated.append([claim])
    return stated


def level_tests(frame: Frame) -> Iterator[tuple[list[Test], Notes]]:
    """Each way to give every stated figure and text an attribute."""
    attrs = frame.view.attrs
    stated = stated_figures(frame)
    groups = frame.groups(attrs, frame.on(attrs, "M"))
    texts, groups, notes = _text_tests(frame, groups, bool(stated))
    if stated:
        for tests, more in _figure_tests(frame, stated, groups):
            yield texts + tests, notes | more
    elif texts or not groups:
        yield texts, notes | {"idle attribute": float(bool(groups)), "no value claimed": float(not texts)}
    else:
        for chosen, more in frame.choices(attrs, groups, "attribute"):
            yield (
                [Test(one.lines, presence) for one in chosen],
                more
                | {"presence": 1.0, "presence of yes": all(map(attrs.is_yes_or_no, chosen[0].lines[:1]))},
            )


def _text_tests(frame: Frame, groups: list[Group], figures: bool) -> tuple[list[Test], list[Group], Notes]:
    """A test for each claimed text, and the groups that are left for figures."""
    scene, view = frame.scene, frame.view
    tests: list[Test] = []
    notes: Notes = {}
    groups = list(groups)
    naming = {m.span for role in "MS" for m in frame.parts[role]} - {m.span for m in frame.parts["P"]}
    spans = [span for span in scene.spans("P") if span not in naming and not is_figure_claim(scene, span)]
    # Beside a figure, a V that is no figure is its unit.
    for span in spans + ([] if scene.claims("V") else scene.spans("V")):
        mentions = [m for m in frame.parts["P"] if m.span == span]
        free = [one for one in groups if one.lines and not (figures and view.attrs.sample(one.lines[0]))]
        lines, taken, more = _place_of_text(frame, span, mentions, free)
        groups = [one for one in groups if one is not taken]
        notes |= more | {"text claimed": 1.0}
        if len(mentions) < 2:
            tests.append(Test(lines, TextTest(span.text, _linked_texts(mentions), span.role == "V")))
        for part in (
            mentions if len(mentions) > 1 and view.axis == ROWS else ()
        ):  # one span over several cells
            texts = frozenset(label.text for label in part.labels)
            tests.append(Test(sorted(part.sources - {-1}), TextTest(part.labels[0].text, texts)))
    return tests, groups, notes


def _place_of_text(
    frame: Frame, span: Span, mentions: Sequence[Mention], free: Sequence[Group]
) -> tuple[Lines, Group | None, Notes]:
    """Where a claimed text should stand: where it was found, unless another place is named beside it."""
    view = frame.view
    found = (
        sorted({source for m in mentions for source in m.sources if source >= 0}) if view.axis == ROWS else []
    )
    nearest = min(free, key=lambda one: distance(span, one.mentions), default=None)
    named = (m for m in frame.on(view.attrs, "M") if not m.implied)
    beside = min(named, key=lambda m: distance(span, [m]), default=None)
    agrees = beside is not None and not beside.fits.keys().isdisjoint(found)

    def is_figures(line: int) -> bool:
        return bool(view.attrs.sample(line))

    if found and (agrees or nearest is None or is_figures(nearest.lines[0]) > is_figures(found[0])):
        return found, None, {}
    if nearest:
        return nearest.lines, nearest, {"text under another name": float(bool(found))}
    if view.axis == COLS and mentions:
        return sorted(mentions[0].fits), None, {}
    wordy = [line for line in view.attrs.lines if view.axis == COLS or not view.attrs.sample(line)]
    return wordy, None, {"text without a place": 1.0}


def _linked_texts(mentions: Sequence[Mention]) -> frozenset[str]:
    """The cell texts that a claimed text names in full or paraphrases."""
    if not mentions or not (mentions[0].loose or max(mentions[0].fits.values()) > 0.99):
        return frozenset()
    best = set(group(mentions)[0].lines)
    return frozenset(label.text for label in mentions[0].labels if label.lines[0] in best)


def _figure_tests(
    frame: Frame, stated: list[Stated], groups: Sequence[Group]
) -> Iterator[tuple[list[Test], Notes]]:
    attrs = frame.view.attrs
    usable = [
        one
        for one in frame.groups(attrs, frame.on(attrs, "M"), figures=True)
        if any(one.mentions == g.mentions for g in groups)
    ]
    if len(stated) > 1 and len(usable) > 1:
        if len(stated) == len(usable):
            yield _assigned(frame, stated, [one.lines for one in usable], {"figures in order": 1.0})
        nearest = [
            min(usable, key=lambda one: distance(span_of_claim(claims[0]), one.mentions)) for claims in stated
        ]
        if nearest != usable:
            unused = len(usable) - len({id(one) for one in nearest})
            yield _assigned(
                frame,
                stated,
                [one.lines for one in nearest],
                {"figures by nearness": 1.0, "dropped attribute": unused / 2},
            )
        return
    for chosen, notes in frame.attributes():
        if len(chosen) > 1:
            yield _assigned(frame, [claims for claims in stated for _ in chosen], chosen * len(stated), notes)
            continue
        if len(usable) > 1:
            gaps = [distance(span_of_claim(stated[0][0]), one.mentions) for one in usable]
            notes = notes | {"kept nearest": float(usable[gaps.index(min(gaps))].lines == chosen[0])}
        lines = suited(frame, stated[0][0], chosen[0]) if len(stated) == 1 else chosen[0]
        for kept, more in frame.narrowed(attrs, lines, "attribute"):
            yield _assigned(
                frame, stated, [kept] * len(stated), notes | more | {"shared cell": float(len(stated) > 1)}
            )


def _assigned(
    frame: Frame, stated: Sequence[Stated], places: Sequence[Lines], notes: Notes
) -> tuple[list[Test], Notes]:
    tests, suits = [], []
    for claims, lines in zip(stated, places, strict=True):
        lines = suited(frame, claims[0], lines)
        bounded = (
            claims[0].relation[:1] in ("<", ">")
            and not frame.head.negated
            and "no attribute named" not in notes
        )
        each = frame.head.quantifier == "all" or (bounded and not frame.head.quantifier)
        tests.append(
            Test(
                frame.view.attrs.without_totals(lines) if each else lines,
                FigureTest(claims, bool(notes.get("shared cell"))),
                each,
            )
        )
        suits += [affinity(claims[0], frame.view.attrs.sample(line)) for line in lines[:1]]
    return tests, notes | unit_notes(suits) | {"open attribute": 1 - 1 / (max(map(len, places)) or 1)}


def suited(frame: Frame, claim: Claim, lines: Lines) -> Lines:
    """Of several columns, those whose unit suits the figure best."""
    if len(lines) < 2 or frame.view.attrs.axis != COLS:
        return lines
    suits = [affinity(claim, frame.view.attrs.sample(line)) for line in lines]
    return [line for line, suit in zip(lines, suits, strict=True) if suit == max(suits)]


def unit_notes(suits: Sequence[float]) -> Notes:
    return {"unit agrees": float(min(suits, default=0) > 0), "unit clashes": float(min(suits, default=0) < 0)}


def span_of_claim(claim: Claim) -> Span:
    return Span("V", claim.relation, claim.start, claim.start + len(claim.text), claim.text)
