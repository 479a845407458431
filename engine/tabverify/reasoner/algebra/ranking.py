"""Superlatives and ranks."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tabverify.reasoner.algebra import wording
from tabverify.reasoner.algebra.checks import every, meets, some
from tabverify.reasoner.algebra.columns import numbers_of
from tabverify.reasoner.algebra.measures import Level, Measure
from tabverify.reasoner.algebra.rounding import Claim
from tabverify.reasoner.scene import Check, Figure, Scene, untold
from tabverify.reasoner.view import Lines, View

FIELD = 30  # the evidence holds every rival up to this many, and past it only the leader and the subject

Entry = tuple[Lines, Figure]


@dataclass(slots=True)
class Ranking:
    """Items in order of a measure, and the subjects said to lead or to hold the clause's rank."""

    scene: Scene
    view: View
    items: Lines
    direction: str
    subjects: Sequence[Lines]
    groups: Sequence[Lines] = ()  # where items are ranked in groups, by a sum or a mean
    listed: bool = True  # several subjects share the top places; otherwise they all describe the one leader

    def check(self, measure: Measure, claims: Sequence[Claim] = ()) -> Check:
        return self.run(measure, claims)[0]

    def run(self, measure: Measure, claims: Sequence[Claim] = ()) -> tuple[Check, Lines]:
        """Whether the subjects, and the stated figure, are where the clause puts them; and who is there."""
        scene = self.scene
        if not (self.subjects or scene.claims("V", "VA", "VB", "P")):
            return untold("the sentence does not say what is at the top"), ()
        ranks = scene.claims("R")
        place = max(1, round(ranks[0].value.number)) if ranks else 1
        within = (
            len(self.subjects) * self.listed if not ranks else place if ranks[0].relation[:1] == "<" else 0
        )
        entries, size = self._entries(measure, max(place, within))
        if not entries:
            return untold("the table has no figures to rank"), ()
        first = entries[0][1]
        rising = scene.rising(self.direction, first.cells[0])
        keys = [figure.amount_in(first.value.unit) * (-1 if rising else 1) for _, figure in entries]
        leaders = _leaders(keys, place, within)
        if not leaders:
            return untold(f"the table has fewer than {place} items"), ()
        own = []
        for subject in map(set, self.subjects):
            places = [at for at, (items, _) in enumerate(entries) if not subject.isdisjoint(items)]
            if not places:
                return untold("the table gives no figure for the subject"), ()
            own.append(min(places, key=lambda at: at not in leaders))
        holds = leaders.issuperset(own)
        shown = [entries[at] for at in dict.fromkeys((own[0] if own and holds else min(leaders), *own))]

        def explain() -> str:
            ends = ("earliest", "latest") if first.value.kind == "date" else ("lowest", "highest")
            title = f"number {place} from the" if place > 1 else "the"
            title = f"among the {within}" if within > 1 else title
            texts = ("; " if holds else ", against ").join(map(self._described, shown))
            return f"{title} {ends[rising]} of {size:,} is {texts}"

        cells = [cell for _, figure in shown for cell in figure.cells]
        rivals = [cell for _, figure in entries for cell in figure.cells] if size <= FIELD else ()
        tied = 1 / len(leaders) if holds and within < 2 else 1.0
        check = Check(holds, cells, explain, agreeing=tied, rivals=rivals)
        if holds and claims:
            candidates = (
                [shown[0][1]] if own else {keys[at]: entries[at][1] for at in sorted(leaders)}.values()
            )
            check = some(self._with_figure(check, figure, claims, rising) for figure in candidates)
        return check, [item for at in sorted(leaders) for item in entries[at][0]]

    def _entries(self, measure: Measure, depth: int) -> tuple[list[Entry], int]:
        """The figures to rank, and their number. Of a long column, only its ends and the subjects."""
        items, size = self.items, 0
        attrs = [measure.ranked_by] if isinstance(measure, Level) and measure.ranked_by is not None else []
        if column := numbers_of(self.scene, self.view, items, attrs):
            levels = np.unique(column.numbers[~np.isnan(column.numbers)])
            if len(levels) > 2 * depth:
                ends = (column.numbers <= levels[depth - 1]) | (column.numbers >= levels[-depth])
                named = {item for subject in self.subjects for item in subject}
                items = sorted({items[at] for at in np.flatnonzero(ends).tolist()} | named)
                size = int((~np.isnan(column.numbers)).sum())
        field = self.groups or [[item] for item in items]
        entries = [(one, figure) for one in field if (figure := measure.figure(one))]
        entries = [entry for entry in entries if entry[1].value.kind != "nil"] or entries
        return entries, size or len(entries)

    def _described(self, entry: Entry) -> str:
        items, figure = entry
        name = f"{self.view.items.name(items[0])}: " if figure.working else ""
        return name + wording.stated(self.scene.table, figure)

    def _with_figure(self, check: Check, figure: Figure, claims: Sequence[Claim], rising: bool) -> Check:
        scene = self.scene
        if figure.working and figure.value.number < 0 and not rising:  # "the steepest fall, at 22%"
            figure = figure._replace(value=figure.value._replace(number=-figure.value.number))
        held = every(
            meets(scene, figure if figure.working else scene.figure(figure.cells[0], claim) or figure, claim)
            for claim in claims
        )
        return check._replace(
            holds=held.holds,
            miss=held.miss,
            explain=lambda: check.explain() + wording.against(claims[0], held.holds),
        )


def _leaders(keys: Sequence[float], place: int, within: int) -> set[int]:
    """The entries at a place, or within the first few. The smallest key is first, and ties share a place."""
    ordered = sorted(keys)
    if within > 1:
        return {at for at, key in enumerate(keys) if key <= ordered[min(within, len(keys)) - 1]}
    # After a tie for first, the next value is called second by some and third by others.
    wanted = {one[place - 1] for one in (ordered, sorted(set(keys))) if place <= len(one)}
    return {at for at, key in enumerate(keys) if key in wanted}
