"""Words of a statement tied to rows or columns, and how several of them combine."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from tabverify.reasoner.links.index import Label
from tabverify.reasoner.syntax import Span

Notes = dict[str, float]  # what the ranker is told about a choice, by feature name


@dataclass(slots=True, eq=False)
class Mention:
    """A span, or part of one, and the lines that it names on one axis."""

    span: Span
    axis: int
    fits: dict[int, float]  # for each line, the share of its label that the statement says
    sources: frozenset[int]  # the columns (for rows) or header rows (for columns) where it was found
    labels: Sequence[Label] = ()
    filtered: bool = False  # found by comparing figures, in the lines `sources` of the other axis
    offset: int = 0  # its order within the span
    implied: bool = False  # not said: it may narrow other mentions, but names nothing alone
    loose: bool = False  # found by likeness, not by its words

    @property
    def role(self) -> str:
        return self.span.role

    @property
    def position(self) -> int:
        return self.span.start + self.offset


@dataclass(slots=True)
class Link:
    """One way to tie a span to the table. No mentions means that the span is left out."""

    mentions: list[Mention]
    quality: float
    notes: Notes = field(default_factory=dict)


class Group(NamedTuple):
    """The lines that satisfy a set of mentions together."""

    lines: list[int]
    mentions: tuple[Mention, ...]
    fit: float
    near: list[int]  # `lines`, and those whose label says more than the statement does


def group(mentions: Sequence[Mention]) -> list[Group]:
    """Mentions that can hold together narrow each other; those that cannot are rivals.

    "revenue", "2023" and "2024" give two groups: revenue in 2023, and revenue in 2024.
    """
    if len(mentions) == 1:
        fits_ = mentions[0].fits
        if len(same := set(fits_.values())) == 1:
            lines = sorted(fits_)
            return [Group(lines, (mentions[0],), same.pop(), lines)]
        signatures = {1: list(fits_)}
    else:
        by_line: dict[int, int] = {}
        for bit, mention in enumerate(mentions):
            for line in mention.fits:
                by_line[line] = by_line.get(line, 0) | 1 << bit
        signatures = {1 << bit: [] for bit, mention in enumerate(mentions) if not mention.fits}
        for line, signature in by_line.items():
            signatures.setdefault(signature, []).append(line)

    groups = []
    for signature in sorted(signatures, key=lambda s: [not s >> bit & 1 for bit in range(len(mentions))]):
        if any(other != signature and other & signature == signature for other in signatures):
            continue
        own = tuple(mention for bit, mention in enumerate(mentions) if signature >> bit & 1)
        near = sorted(signatures[signature])
        fits = [sum(mention.fits[line] for mention in own) / len(own) for line in near]
        best = max(fits, default=1.0)
        # A label said in full beats longer ones; among labels all said in part, length means little.
        floor = best - (0.07 if best > 0.85 else 0.3)
        groups.append(
            Group([line for line, fit in zip(near, fits, strict=True) if fit >= floor], own, best, near)
        )
    return groups


def contradictory(groups: Sequence[Group]) -> bool:
    """Whether groups of rows are split because the statement puts together what the table does not."""
    return any(
        not any(absent.sources & own.sources for own in one.mentions if own not in other.mentions)
        for one in groups
        for other in groups
        for absent in other.mentions
        if absent not in one.mentions
    )


def distance(span: Span, mentions: Sequence[Mention]) -> int:
    """The characters between a span and the nearest of some mentions."""
    return min(max(m.span.start - span.end, span.start - m.span.end, 0) for m in mentions)
