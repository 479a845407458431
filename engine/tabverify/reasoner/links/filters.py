"""Tie a figure that picks items ("under $1,000", "week 5", "since 2022") to the lines that it picks."""

from collections.abc import Iterator, Sequence
from itertools import compress

from tabverify.reasoner.algebra.columns import numbers_of
from tabverify.reasoner.algebra.rounding import Claim, compare, compare_all
from tabverify.reasoner.links.index import COLS, ROWS
from tabverify.reasoner.links.mentions import Link, Mention, distance, group
from tabverify.reasoner.scene import Scene
from tabverify.reasoner.syntax import Span
from tabverify.reasoner.view import View, is_dated
from tabverify.values import Value, convert

_FEW_ROWS = 15  # a table this short may list its attributes down the side


def affinity(claim: Claim, sample: Sequence[Value]) -> float:
    """How well a stated figure suits a line: 1 for the same unit or kind, 0 for no sign, -1 for a clash."""
    if not sample:
        return -1.0
    stated, theirs = claim.value, next((value for value in sample if value.kind != "nil"), sample[0])
    if is_dated(stated) and is_dated(theirs):
        return 1.0
    if {stated.kind, theirs.kind} - {"number", "nil"}:
        return 1.0 if stated.kind == theirs.kind else -1.0
    units = {theirs.unit, *(extra.unit for extra in theirs.extras)}
    if claim.is_share:
        return 1.0 if "%" in units else 0.0 if not theirs.unit else -1.0
    if stated.unit and theirs.unit:
        return 1.0 if stated.unit in units or convert(theirs, stated.unit) else -1.0
    return 0.0


def filter_links(scene: Scene, span: Span, claim: Claim, named: Sequence[Mention]) -> list[Link]:
    """The likeliest ways to read a span as a condition on figures, best first."""
    links = [
        link for axis in (ROWS, COLS) for link in _links(scene, View(scene.table, axis), span, claim, named)
    ]
    return sorted(links, key=lambda link: -link.quality)[:2]


def _links(scene: Scene, view: View, span: Span, claim: Claim, named: Sequence[Mention]) -> Iterator[Link]:
    exact = claim.relation in ("", "~")
    handicap = 0.0 if view.axis == ROWS else 0.1

    def link(picked: list[int], attrs: Sequence[int], quality: float, how: str) -> Link:
        mention = Mention(span, view.axis, dict.fromkeys(picked, 1.0), frozenset(attrs), filtered=True)
        notes = {how: 1.0, "filter finds none": float(not picked), "filter doubt": 1 - quality}
        return Link([mention], quality - handicap - (0 if picked else 0.3 if exact else 0.15), notes)

    def passing(attrs: Sequence[int]) -> list[int]:
        column = numbers_of(scene, view, view.items.data, attrs)
        if column and (held := compare_all(column.numbers, column.like, [claim])):
            return list(compress(view.items.data, held))
        cells = (
            (item, scene.figure(view.cell(item, attr), claim)) for item in view.items.data for attr in attrs
        )
        return [item for item, figure in cells if figure and compare(figure.value, claim).holds]

    mentions = [mention for mention in named if mention.axis != view.axis]
    tried: set[int] = set()
    for found in group(mentions) if mentions else ():
        attrs = [line for line in found.lines[:4] if affinity(claim, view.attrs.sample(line)) >= 0]
        if attrs:
            tried.update(attrs)
            suited = affinity(claim, view.attrs.sample(attrs[0]))
            suited -= is_dated(claim.value) and not suited
            nearness = 1 / (1 + distance(span, found.mentions) / 12)
            yield link(passing(attrs), attrs, 0.65 + 0.25 * nearness + 0.15 * suited, "filter named")

    # With no name beside the figure, its unit tells the line, or its being there tells the column.
    for attr in view.attrs.lines if view.axis == ROWS or len(view.attrs.lines) <= _FEW_ROWS else ():
        if attr not in tried and (suited := affinity(claim, view.attrs.sample(attr))) >= 0:
            if suited > 0:
                yield link(passing([attr]), [attr], 0.75, "filter by unit")
            elif exact and view.axis == ROWS and (picked := passing([attr])):
                yield link(picked, [attr], 0.6, "filter by value")
    if view.axis == COLS and not exact:  # "after 2021", "doses above 50 mg": the figures are in the headers
        keys = {item: key for item in view.items.data if (key := view.items.key(item))}
        if len(keys) > 1 and (suited := affinity(claim, list(keys.values()))) >= 0:
            picked = [item for item, key in keys.items() if compare(key, claim).holds]
            yield link(picked, (), 0.65 + 0.35 * suited, "filter on headers")
