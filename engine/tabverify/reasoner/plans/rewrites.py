"""Mentions that, under some heads, stand for other lines than they name."""

from collections.abc import Sequence

from tabverify.reasoner import lexicon
from tabverify.reasoner.links.mentions import Mention, group
from tabverify.reasoner.scene import Scene
from tabverify.reasoner.syntax import AGGREGATES, PAIRS, Head
from tabverify.reasoner.terms import terms
from tabverify.reasoner.view import Axis, View, yes_or_no


def with_ranges(scene: Scene, head: Head, view: View, mentions: Sequence[Mention]) -> Sequence[Mention]:
    """Two ends stand for the lines between them: "from 2021 to 2024", "since March"."""
    ranging = head.measure in ("trend", *AGGREGATES) or head.quantifier or head.negated
    if head.measure in PAIRS or not ranging:
        return mentions
    for axis in (view.items, view.attrs):
        ends = {role: [m for m in mentions if m.role == role and m.axis == axis.axis] for role in "BA"}
        first, last = (group(ends[role])[0].lines if ends[role] else [] for role in "BA")
        named = ends["B"] + ends["A"]
        if not (first and last):
            before = terms(scene.statement[: named[0].span.start])[-3:] if named else ()
            is_open = (
                lexicon.SINCE.intersection(before) if first else head.measure == "trend" and len(last) == 1
            )
            if not is_open:
                continue
        lines = dict.fromkeys(_between(axis, first, last), 1.0)
        whole = Mention(named[0].span._replace(role="M"), axis.axis, lines, named[0].sources)
        mentions = [whole, *(mention for mention in mentions if mention not in named)]
    return mentions


def _between(axis: Axis, first: Sequence[int], last: Sequence[int]) -> list[int]:
    """The lines from one end to the other, in time if they are periods. A missing end is open."""
    periods = (
        {line: axis.period(line) for line in axis.data} if all(map(axis.period, (*first, *last))) else {}
    )
    places: dict[int, tuple[float, float]] = {line: one.time for line, one in periods.items() if one}
    if not places.keys() >= {*first, *last}:
        places = {line: (line, 0) for line in axis.lines}
    ends = [places[line] for line in (*first, *last)]
    return [x for x, at in places.items() if (not first or at >= min(ends)) and (not last or at <= max(ends))]


def with_yes_filters(scene: Scene, head: Head, view: View, mentions: Sequence[Mention]) -> Sequence[Mention]:
    """A yes-or-no attribute beside another picks items: "the lightest of those with a touchscreen"."""
    named = [mention for mention in mentions if mention.axis != view.axis and mention.role in "MFP"]
    if not (head.quantifier or head.measure in AGGREGATES) or (len(named) < 2 and not scene.spans("V")):
        return mentions
    if any(yes_or_no(span.text) is not None for span in scene.spans("P")):
        return mentions
    swapped: dict[Mention, Mention] = {}
    for mention in named:
        attr = max(mention.fits, key=mention.fits.__getitem__, default=None)
        if (
            attr is not None
            and not mention.filtered
            and view.attrs.is_yes_or_no(attr)
            and len(swapped) + 1 < max(len(named), 2)
        ):
            before = terms(scene.statement[max(0, mention.span.start - 12) : mention.span.start])
            wanted = not {"without", "no", "non", "lack"}.intersection(before)
            cells = ((item, view.cell(item, attr)) for item in view.items.data)
            fits = {item: 1.0 for item, (row, col) in cells if yes_or_no(view.table.grid[row][col]) is wanted}
            swapped[mention] = Mention(
                mention.span._replace(role="F"), view.axis, fits, frozenset({attr}), filtered=True
            )
    return [swapped.get(mention, mention) for mention in mentions]
