"""A clause's mentions laid over one view of the table: which items it speaks of, and which attributes."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from tabverify.reasoner import lexicon
from tabverify.reasoner.links.filters import affinity
from tabverify.reasoner.links.index import COLS, ROWS
from tabverify.reasoner.links.mentions import Group, Mention, Notes, contradictory, group
from tabverify.reasoner.periods import in_time_order
from tabverify.reasoner.plans.rewrites import with_ranges, with_yes_filters
from tabverify.reasoner.scene import Check, Scene
from tabverify.reasoner.syntax import AGGREGATES, PAIRS, Head
from tabverify.reasoner.terms import is_year, terms
from tabverify.reasoner.view import Axis, Lines, View

# A reading that has to try more lines or pairs of cells than this is not proposed.
MAX_TRIED = 400
Plan = tuple[Callable[[], Check], Notes]  # how to run a reading, and what the ranker knows of it


class Scope(NamedTuple):
    """The items spoken of, in one group for each thing named."""

    groups: list[Lines]
    named: bool
    notes: Notes
    members: Sequence[Mention] = ()  # named too, though the table does not put them with these items

    @property
    def items(self) -> Lines:
        return (
            self.groups[0]
            if len(self.groups) == 1
            else sorted({item for lines in self.groups for item in lines})
        )


class Frame:
    """The mentions of a clause, sorted by the part that they play under one head and one view."""

    def __init__(self, scene: Scene, head: Head, view: View, mentions: Sequence[Mention]) -> None:
        self.scene, self.head, self.view = scene, head, view
        self.notes: Notes = {}
        self.parts: dict[str, list[Mention]] = {role: [] for role in "MABSPK"}
        ranged = with_ranges(scene, head, view, mentions)
        self._ranged = {mention.axis for mention in ranged if mention not in mentions}
        mentions = with_yes_filters(scene, head, view, ranged)
        self.mentions = mentions
        # A line where a name or a filter's figure was found is thereby spoken for: "the Civil team".
        self.spent: tuple[set[int], set[int]] = (set(), set())
        for mention in mentions:
            if mention.axis == ROWS or mention.filtered:
                self.spent[1 - mention.axis].update(mention.sources)
        columns = view.attrs if view.axis == ROWS else view.items
        self.spent[COLS].update(col for col in view.table.label_cols if not columns.sample(col))
        for mention in mentions:
            self.parts[self._part(mention)].append(mention)

    @property
    def denies_each(self) -> bool:
        """Whether the negation is inside the quantifier: "two do not ...", as against "not all ..."."""
        if not self.head.negated or self.head.quantifier not in ("all", "most", "none", "only", "count"):
            return False
        words = self.scene.words()
        denials = [at for at, word in words if word in lexicon.NEGATORS]
        opens = [span.start for span in self.scene.spans("N")] or [
            at for at, x in words if x in lexicon.QUANTIFYING
        ]
        return self.head.quantifier == "none" or not opens or not denials or denials[-1] > opens[0]

    def _part(self, mention: Mention) -> str:
        role, head = mention.role, self.head
        if role in "AB" and head.measure in PAIRS:
            return role
        if role == "P" and head.quantifier in ("top", "mode") and not self.scene.spans("S"):
            role = "S"
        if role == "S" and head.quantifier in ("top", "only", "mode") and mention.axis == self.view.axis:
            return role
        if (
            role == "P"
            and mention.axis == ROWS
            and head.measure == "is"
            and head.quantifier not in ("top", "mode")
        ):
            names_rows = mention.sources <= {*self.view.table.label_cols, -1}
            if self.view.axis == COLS:
                return "M" if names_rows else role
            others = [m for m in self.mentions if m is not mention]
            if any(
                m.role == "P"
                and m.axis == ROWS
                and m.sources & mention.sources
                and m.fits.keys().isdisjoint(mention.fits)
                for m in others
            ):
                return "M"  # several values of one column are a list of things, not conditions on one thing
            placed = any(
                m.axis == COLS
                and self.spent[COLS].isdisjoint(m.fits)
                and not self.view.attrs.sample(min(m.fits, default=0))
                for m in others
            )
            return "M" if names_rows and not head.quantifier and not placed else role
        if role == "K":
            if mention.axis == self.view.axis:
                return "M" if len(mention.fits) > 1 else role
            return role if head.quantifier or head.measure == "trend" else "M"
        return "M"

    def on(self, axis: Axis, *roles: str) -> list[Mention]:
        return [mention for role in roles for mention in self.parts[role] if mention.axis == axis.axis]

    def groups(self, axis: Axis, mentions: Sequence[Mention], *, figures: bool = False) -> list[Group]:
        """The groups that mentions form, less those spoken for and, if asked, those without figures."""
        found = (
            [one for one in group(mentions) if not all(m.implied for m in one.mentions)] if mentions else []
        )
        if figures:
            found = [kept for one in found if (kept := _with_figures(axis, one)).lines]
        spent = self.spent[axis.axis]
        free = [one for one in found if not one.lines or not spent.issuperset(one.lines)]
        return [
            one._replace(lines=[x for x in one.lines if x not in spent]) if spent else one for one in free
        ]

    def listed(self, groups: Sequence[Group]) -> bool:
        """Whether the statement lists these things ("cash and receivables"), or they just differ."""
        if len(groups) < 2:
            return False
        everywhere = set(groups[0].mentions).intersection(*(one.mentions for one in groups))
        own = sorted(
            (next(m.span for m in one.mentions if m not in everywhere) for one in groups),
            key=lambda s: s.start,
        )
        between = [self.scene.statement[a.end : b.start] if a != b else "," for a, b in pairwise(own)]
        joined = [not lexicon.JOINING.isdisjoint(terms(text)) for text in between]
        return all(
            joins or text.strip() in (",", "/", ", the") for joins, text in zip(joined, between, strict=True)
        )

    def choices(
        self, axis: Axis, groups: Sequence[Group], part: str
    ) -> Iterator[tuple[Sequence[Group], Notes]]:
        """All the groups if they are listed; else each alone, with what the ranker needs to pick one."""
        if len(groups) < 2 or self.listed(groups):
            yield groups, {f"listed {part}": float(len(groups) > 1)}
            return
        if len(groups) == 2 and _are_mismatched(axis, groups):
            yield groups[:1], {"lacks pairing": 1.0}
            return
        for one in sorted(groups, key=lambda one: -one.fit)[:3]:
            dropped = [other for other in groups if other is not one]
            notes = {
                f"dropped {part}": len(dropped) / 2,
                "kept fit": one.fit,
                "dropped fit": max(x.fit for x in dropped),
            }
            notes["kept first"] = float(one is groups[0])
            for name, ones in (("kept", [one]), ("dropped", dropped)):
                lines = [x.lines[0] for x in ones if x.lines]
                notes[f"{name} period"] = float(any(map(axis.period, lines)))
                notes[f"{name} total"] = float(not axis.totals.isdisjoint(lines))
                notes[f"{name} words"] = max(len(m.span.text) for x in ones for m in x.mentions) / 20
                notes[f"{name} loosely"] = float(any(m.loose for x in ones for m in x.mentions))
            yield [one], notes
        yield groups, {f"unlisted {part}": 1.0}

    def scopes(self) -> Iterator[Scope]:
        items = self.view.items
        groups = self.groups(items, self.on(items, "M"))
        if not groups:
            yield Scope([items.data], False, {"no item named": 1.0})
        elif items.axis == ROWS and len(groups) > 1 and contradictory(groups):
            # The table does not put these together. Either that is the error, or one was linked wrongly.
            best = max(groups, key=lambda one: (bool(one.lines), len(one.mentions), -len(one.lines)))
            rest = [m for m in self.on(items, "M") if m not in best.mentions]
            weakest = min(max(m.fits.values(), default=1) for one in groups for m in one.mentions)
            notes = {"contradictory": 1.0, "contradiction fit": weakest}
            if self.head.measure == "is" and self.head.quantifier != "top":
                yield Scope([best.lines], True, notes | {"strict": 1.0}, rest)
            for chosen, more in self.choices(items, groups, "item"):
                yield Scope([one.lines for one in chosen], True, notes | more)
        else:
            broad = self.head.quantifier or self.head.measure in AGGREGATES
            for chosen, notes in self.choices(items, groups, "item"):
                lone = broad and len(chosen) == 1 and len(chosen[0].lines) == 1 < len(chosen[0].near)
                yield Scope([one.lines for one in chosen], True, notes)
                if lone:
                    yield Scope([chosen[0].near], True, notes | {"wider scope": 1.0})

    def attributes(self, mentions: Sequence[Mention] | None = None) -> Iterator[tuple[list[Lines], Notes]]:
        """The attributes that hold the clause's figures, in one group for each thing named."""
        attrs = self.view.attrs
        mentions = self.on(attrs, "M") if mentions is None else mentions
        groups = self.groups(attrs, mentions, figures=True)
        idle = [one for one in self.groups(attrs, mentions) if not any(map(attrs.sample, one.near[:8]))]
        base = {"idle attribute": float(bool(idle))}
        for chosen, notes in self.choices(attrs, groups, "attribute") if groups else ():
            yield [one.lines for one in chosen], base | notes
        if groups:
            if lines := self._by_unit(groups):
                yield [lines], base | {"attribute by unit": 1.0}
            return
        again = [
            one
            for one in group([*mentions, *self.on(attrs, "K")])
            if one.lines and attrs.sample(one.lines[0])
        ]
        for one in again[:2]:
            yield (
                [one.lines],
                base | {"attribute untagged" if one.mentions[0].implied else "attribute reused": 1.0},
            )
        yield [self.unnamed()], base | {"no attribute named": 1.0}

    def _by_unit(self, groups: Sequence[Group]) -> Lines:
        """The one line in the claim's unit, where no named line is: "ran 3.5 km" beside a count of runs."""
        attrs = self.view.attrs
        claims = [claim for claim in self.scene.claims("V") if claim.value.unit and not claim.is_share]
        if not claims or len(attrs.data) > MAX_TRIED:
            return ()
        fitting = [line for line in attrs.data if affinity(claims[0], attrs.sample(line)) > 0]
        return fitting if len(fitting) == 1 and all(fitting[0] not in one.near for one in groups) else ()

    def unnamed(self) -> Lines:
        """Every attribute that is not spoken for; of the columns, only those with figures."""
        attrs = self.view.attrs
        dated = any(
            claim.value.kind == "date" for claim in self.scene.claims("V", "P")
        )  # dates often name the rows
        free = [line for line in (attrs.lines if dated else attrs.data) if line not in self.spent[attrs.axis]]
        return [line for line in free if attrs.sample(line)] if attrs.axis == COLS else free

    def narrowed(self, axis: Axis, lines: Lines, part: str) -> Iterator[tuple[Lines, Notes]]:
        """Several lines where the clause seems to mean one: their total, the latest, or all of them."""
        if len(lines) < 2 or axis.axis in self._ranged:
            yield lines, {"over a range": float(len(lines) > 1)}
            return
        totals = [line for line in lines if line in axis.totals] if axis.totals else []
        if totals:
            yield totals[-1:], {f"total {part}": 1.0, "several totals": float(len(totals) > 1)}
        if (
            len(lines) <= 24
            and (series := in_time_order(lines, axis.period))
            and len(series[0]) == len(lines)
        ):
            yield series[0][-1:], {f"latest {part}": 1.0}
        yield lines, {f"open {part}": 1 - 1 / len(lines), f"{part} total passed over": float(bool(totals))}


def _are_mismatched(axis: Axis, groups: Sequence[Group]) -> bool:
    """Whether the table has the measure only for other years, and the year only for other measures."""
    years = [any(map(is_year, terms(" ".join(m.span.text for m in one.mentions)))) for one in groups]
    exact = not any(mention.loose for one in groups for mention in one.mentions)
    dated = all(one.lines and (at := axis.period(one.lines[0])) and at.year and at.rest for one in groups)
    return years[0] != years[1] and exact and dated


def _with_figures(axis: Axis, found: Group) -> Group:
    if len(found.lines) > 50:
        return found
    return found._replace(
        lines=[x for x in found.lines if axis.sample(x) or axis.is_yes_or_no(x)]
        or [x for x in found.near[:50] if axis.sample(x)]
    )
