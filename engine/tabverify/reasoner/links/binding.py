"""Choose one link for each span of a clause."""

from collections.abc import Sequence
from dataclasses import replace
from heapq import nlargest
from itertools import pairwise
from typing import NamedTuple

from tabverify.reasoner import lexicon
from tabverify.reasoner.links.filters import filter_links
from tabverify.reasoner.links.index import COLS, ROWS
from tabverify.reasoner.links.linking import Linker
from tabverify.reasoner.links.mentions import Link, Mention, Notes, distance, group
from tabverify.reasoner.scene import Scene
from tabverify.reasoner.syntax import Span
from tabverify.reasoner.terms import is_figure, terms, weight
from tabverify.table import Table
from tabverify.values import parse_value

BINDINGS = 4
NAMING = ("M", "A", "B", "S", "K", "P", "F")


class Binding(NamedTuple):
    mentions: list[Mention]
    lacking: str  # the span that the table most plainly lacks, if any
    quality: float  # 0 for the best link of every span, and less for each lesser one
    notes: Notes


def bindings(scene: Scene, linker: Linker) -> list[Binding]:
    """The best few combinations of links, best first."""
    options = {span: _word_links(scene, linker, span) for span in scene.spans(*NAMING)}
    named = [mention for span, links in options.items() if span.role != "P" for mention in links[0].mentions]
    for span, links in options.items():
        claim = scene.claim(span)
        if claim and span.role not in "KP" and (links[0].quality < 0.97 or span.role == "F"):
            exact = claim.relation in ("", "~")
            own = [mention for mention in links[0].mentions if not _has_figure(mention)]
            if span.role == "F" or own or _mostly_figure(span):
                others = [m for m in named if m.span != span] + own
                found = [
                    replace(link, mentions=link.mentions + own)
                    for link in filter_links(scene, span, claim, others)
                ]
                found = [link for link in found if span.role == "F" or link.mentions[0].fits]
                kept = links if exact else [] if found else [Link([], 0.2, {"lacks F": 1.0})]
                ranked = sorted(kept + found, key=lambda link: -link.quality)
                options[span] = [link for link in ranked[:3] if link.quality > ranked[0].quality - 0.2]

    for span in scene.spans("V"):
        if needed := _needed_lines(scene, span):
            link = linker.implied(span._replace(role="M"), needed, named)
            options[span] = [link if link.mentions or span.relation else Link([], 1.0)]
    options |= {mention.span: [Link([mention], 1.0)] for mention in linker.untagged(scene.clause)}

    beam: list[tuple[float, tuple[Link, ...]]] = [(0.0, ())]
    for links in options.values():
        grown = (
            (score + link.quality - links[0].quality, (*chosen, link))
            for score, chosen in beam
            for link in links
        )
        beam = nlargest(BINDINGS, grown, key=lambda entry: entry[0])
    return [_bind(scene, list(options), chosen, score) for score, chosen in beam]


def _needed_lines(scene: Scene, span: Span) -> frozenset[str]:
    """The words of the labels that a claim such as "profitable", "significant" or "fifth" is about."""
    claim = scene.claim(span)
    if claim and claim.value.unit == "ordinal":
        return lexicon.STANDINGS
    if not span.relation or any(map(str.isdigit, span.text)):
        return frozenset()
    own = terms(span.text)
    if lexicon.SIGNIFICANT.intersection(own):
        return lexicon.P_VALUES
    return lexicon.PROFIT_LINES if lexicon.PROFITABILITY.intersection(own) else frozenset()


def _word_links(scene: Scene, linker: Linker, span: Span) -> list[Link]:
    if span.role == "K":  # a noun such as "models" need not be in the table
        link = linker.links(span, loosely=False)[0]
        lacks = float(
            "left out" in link.notes and " " in span.text
        )  # "coated cathodes" are only some of them
        return [
            Link(link.mentions, 1.0, {"kind linked": float(bool(link.mentions)), "kind lacks a word": lacks})
        ]
    if span.role == "B" and set(terms(span.text)) <= lexicon.WHOLE:
        return [link for link in linker.links(span, loosely=False) if link.mentions] or [Link([], 1.0)]
    if span.role == "B" and span.text.lower() in ("margin", "margins"):  # a margin is a share of revenue
        return linker.links(span._replace(text="revenue"))
    if span.role == "P" and is_figure_claim(scene, span):
        return [Link([], 1.0)]
    links = linker.links(span, loosely=span.role != "F" or scene.claim(span) is None)
    if span.role == "M" and links[0].quality < 0.7 and lexicon.PROFITABILITY.issuperset(terms(span.text)):
        implied = linker.implied(span, lexicon.PROFIT_LINES, ())  # "lost $5 million" is a net income
        links = [replace(implied, quality=0.7), *links] if implied.mentions else links
    if span.role == "P":  # a claimed text that the table lacks is false, not unknown: keep it as a claim
        for link in links:
            if "left out" in link.notes:
                link.notes = {"claim left out": link.notes["left out"], "absent": span.absent}
    return links


def is_figure_claim(scene: Scene, span: Span) -> bool:
    """Whether a claimed text is a date or a figure, to be compared as one."""
    claim = scene.claim(span)
    value = claim and parse_value(span.text)
    return claim is not None and (
        bool(span.relation) or (value is not None and not value.extras and value.kind != "nil")
    )


def _mostly_figure(span: Span) -> bool:
    own = [term for term in terms(span.text) if weight(term) == 1]
    return len(own) <= 2 * sum(map(is_figure, own)) and len(own) <= 3


def _has_figure(mention: Mention) -> bool:
    return mention.axis == ROWS or any(map(is_figure, mention.labels[0].terms))


def _bind(scene: Scene, spans: Sequence[Span], links: Sequence[Link], quality: float) -> Binding:
    notes: Notes = {"lesser links": -quality}
    for link in links:
        for name, value in link.notes.items():
            if value > notes.get(name, 0):
                notes[name] = value
    lacking = [(link.notes.get("left out", 0), span) for span, link in zip(spans, links, strict=True)]
    notes["spans lacking"] = sum(share > 0 for share, _ in lacking) / 3
    notes["weakest link"] = 1 - min((link.quality for link in links), default=1)
    mentions = [mention for link in links for mention in link.mentions]
    mentions = _qualified(mentions)
    mentions += [kin for mention in mentions if (kin := _kindred(scene, mention))]
    share, worst = max(lacking, default=(0, None))
    return Binding(mentions, worst.text if worst and share else "", quality, notes)


def _qualified(mentions: Sequence[Mention]) -> list[Mention]:
    """A text found in several columns means the one named beside it: "Carlton as the away team"."""
    found = list(mentions)
    rows = [at for at, m in enumerate(found) if m.axis == ROWS and m.labels]
    if all(len(found[at].sources) < 2 for at in rows):
        return found
    columns = {column: group([column])[0].lines for column in mentions if column.axis == COLS}
    taken: set[object] = set()
    for _, at, n in sorted(
        (distance(found[at].span, [c]), at, n) for at in rows for n, c in enumerate(columns)
    ):
        column, mention = list(columns)[n], found[at]
        labels = [label for label in mention.labels if label.source in columns[column]]
        if labels and taken.isdisjoint((at, column)):
            taken |= {at, column}
            fits = {line: mention.fits[line] for label in labels for line in label.lines}
            found[at] = replace(
                mention, fits=fits, sources=frozenset(x.source for x in labels), labels=labels
            )
    return found


def _kindred(scene: Scene, mention: Mention) -> Mention | None:
    """A name under "Home team" brings the columns that extend that heading, such as "Home team score"."""
    if mention.axis != ROWS or len(mention.sources) != 1 or not mention.labels or mention.role == "K":
        return None
    kin = scene.table.cached(_extended_headings).get(mention.labels[0].source)
    role = mention.role if mention.role in "AB" else "M"
    return (
        Mention(mention.span._replace(role=role), COLS, dict.fromkeys(kin, 1.0), frozenset(), implied=True)
        if kin
        else None
    )


def _extended_headings(table: Table) -> dict[int, list[int]]:
    names = [(col, " ".join(table.header_path(col)).lower()) for col in table.columns]
    found = {
        col: [col, after]
        for (col, name), (after, more) in pairwise(names)
        if name and more.startswith(name + " ")
    }
    return found if len(found) > 1 else {}
