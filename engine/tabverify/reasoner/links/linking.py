"""Tie a span's words to the table's labels: exactly where that works, else by likeness."""

import re
from collections.abc import Iterator, Sequence

from tabverify.reasoner.lexicon import CONTRASTS, DENIALS, FILLERS, PRONOUNS
from tabverify.reasoner.links.index import CELL, COLS, HEADER, NAME, ROWS, Label, LabelIndex, date_terms
from tabverify.reasoner.links.likeness import LabelVectors
from tabverify.reasoner.links.mentions import Link, Mention, Notes
from tabverify.reasoner.links.paraphrase import WordVectors
from tabverify.reasoner.syntax import Clause, Span
from tabverify.reasoner.terms import (
    MONTHS,
    figures_out_of_order,
    is_figure,
    is_fixed,
    is_year,
    term,
    terms,
    weight,
    words,
)
from tabverify.table import Table
from tabverify.values import parse_value

LEAST_LIKENESS = 0.3
GOOD_LINK = 0.86  # a link by words this good is not challenged by paraphrases
_COMMON = 64  # a term in more labels than this cannot pick candidates while a rarer one can
_PLAIN_WORD = re.compile(r"[^\W\d_]{3,}")
_LISTING = re.compile(r",|\b(?:and|or)\b")


class Linker:
    """Links the spans of one statement to one table."""

    def __init__(self, table: Table, spans: Sequence[Span], statement: str, vectors: WordVectors) -> None:
        self._table, self._vectors = table, vectors
        self._index = table.cached(LabelIndex)
        self._said = frozenset(terms(statement))
        self._phrases = [frozenset(terms(span.text)) for span in spans]
        self._statement = statement
        # The words after a figure are free to name its column, as in "64.5 mIoU".
        self._tagged = {
            t for span, own in zip(spans, self._phrases, strict=True) if span.role != "V" for t in own
        }

    def links(self, span: Span, *, loosely: bool = True) -> list[Link]:
        """The ways to link a span, best first."""
        if not (phrase := list(date_terms(span.text)) or words(span.text)):
            return self._symbol(span)
        if not (phrase := self._naming_words(span, phrase)):
            return [Link([], 1.0)]
        own = [term(word) for word in phrase]
        links = []
        for mentions, rest in self._covers(span, own):
            links.append(self._rated(span, own, mentions, rest))
            if (
                mentions and loosely and "left out" in links[-1].notes
            ):  # the rest may paraphrase another label
                left = [
                    word for word, t in zip(phrase, own, strict=True) if t in self._lacking(rest, mentions)
                ]
                for link in self._loose(span, left, 1):
                    if _compatible(link.mentions[0], mentions):
                        link.mentions[0].offset = 1
                        links.append(Link(mentions + link.mentions, link.quality, link.notes | {"split": 1}))
        if loosely and max(link.quality for link in links) < GOOD_LINK:
            for link in self._loose(span, phrase, 3):
                _add_loose(links, link)
        links = [link for link in links if not _contrasts(own, link)] or [
            Link([], 0.25, _left_out(span, own, 1, 1))
        ]
        links.sort(key=lambda link: -link.quality)
        return [link for link in links[:3] if link.quality > links[0].quality - 0.2]

    def _lacking(self, rest: list[str], mentions: Sequence[Mention]) -> list[str]:
        """The uncovered terms that matter, and that the caption does not hold either."""
        return [
            t
            for t in rest
            if (not mentions or (weight(t) == 1 and t not in FILLERS)) and t not in self._index.context
        ]

    def _rated(self, span: Span, own: list[str], mentions: list[Mention], rest: list[str]) -> Link:
        fit = min((max(mention.fits.values()) for mention in mentions), default=1.0)
        if left := self._lacking(rest, mentions):
            share = sum(map(weight, set(left))) / sum(map(weight, set(own)))
            return Link(mentions, 0.25 + 0.55 * (1 - share) * fit, _left_out(span, left, share, fit))
        notes = {
            "unsaid": 1 - fit,
            "in caption": not mentions or any(weight(t) == 1 for t in rest),
            "split": len(mentions) > 1,
            "cell": any(mention.labels[0].kind == CELL for mention in mentions),
            "part of another": fit < 0.8 and self._is_complement(mentions[0]),
        }
        return Link(
            mentions, (0.75 + 0.25 * fit - 0.25 * notes["part of another"]) if mentions else 0.7, notes
        )

    def _naming_words(self, span: Span, phrase: list[str]) -> list[str]:
        """A span's words, less those that only look like names."""
        postings = self._index.postings
        joined = "".join(phrase)
        is_compound = 1 < len(phrase) < 4 and joined.isalpha() and term(joined) in postings
        if is_compound and term(joined) != term(phrase[0]):  # "Wren-S" is not the plural of Wren
            return [joined]  # "head count" for "Headcount"
        if len(phrase) > 1 and is_figure(phrase[0]) and (value := parse_value(span.text)) and value.unit:
            labels = postings.get(term(phrase[0]), ())[:_COMMON]
            if labels and not any(term(phrase[1]) in label.terms for label in labels):
                return phrase[:1]  # the K of "328 K" is in the heading, and may be another column's name
        if FILLERS.issuperset(own := terms(span.text)) and postings.keys().isdisjoint(own) and len(own) > 1:
            return []  # "full-year"
        return [word for word in phrase if term(word) not in PRONOUNS or term(word) in postings]

    def untagged(self, clause: Clause) -> Iterator[Mention]:
        """Headers that the clause names in words with no role. They can narrow what the spans name."""
        for word in _PLAIN_WORD.finditer(self._statement, clause.start, clause.end):
            own = term(word[0].lower())
            if self._index.kinds.get(own, 0) & 1 << HEADER and weight(own) == 1 and own not in self._tagged:
                headers = (label for label in self._index.postings[own][:_COMMON] if label.kind == HEADER)
                if fits := {x: fit for x in headers if (fit := self._fit(x, frozenset({own}))) > 0.85}:
                    mention = _mention(Span("M", "", *word.span(), word[0]), fits)
                    mention.implied = True
                    yield mention

    def implied(self, span: Span, wanted: frozenset[str], named: Sequence[Mention]) -> Link:
        """The lines that a claimed word needs: a profit for "profitable", a p value for "significant"."""
        found = (x for word in sorted(wanted) for x in self._index.postings.get(word, ()) if x.kind != CELL)
        if not (labels := list(dict.fromkeys(found))):
            return Link([], 1.0, {} if wanted & self._index.context else _left_out(span, [], 1.0, 1.0))
        # With nothing else to go by, "profitable" means the bottom line.
        fits = {
            label: 1.0 if "net" in label.terms else 0.8 for label in labels if label.axis == labels[0].axis
        }
        mention = _mention(span, fits)
        mention.implied = any(m.axis == mention.axis and m.fits.keys() & mention.fits.keys() for m in named)
        return Link([mention], 1.0)

    def _is_complement(self, mention: Mention) -> bool:
        """Whether the label names something else: "sales" is not "Cost of sales"."""
        own = mention.labels[0].terms
        at = next((at for at, t in enumerate(own) if t in ("of", "per", "on", "from")), 0)
        return at > 0 and all(weight(t) == 1 and t not in self._said for t in own[:at])

    def _covers(self, span: Span, own: list[str]) -> list[tuple[list[Mention], list[str]]]:
        """Cover the terms with labels, greedily; two ways if the best label has a rival on the other axis."""
        covers = []
        for first, used in self._exact(span, own, own):
            mentions, rest = [first], [t for t in own if t not in used]
            while any(weight(t) == 1 for t in rest):
                listed = _LISTING.search(span.text)
                found = (
                    (mention, taken)
                    for mention, taken in self._exact(span, rest, own)
                    if max(mention.fits.values()) >= 0.3
                    and (_compatible(mention, mentions) or (listed and max(mention.fits.values()) > 0.85))
                )
                if (further := next(found, None)) is None:
                    break
                mentions.append(further[0])
                rest = [t for t in rest if t not in further[1]]
            covers.append((mentions, rest))
        return covers or [([], own)]

    def _exact(self, span: Span, wanted: list[str], own: list[str]) -> list[tuple[Mention, frozenset[str]]]:
        """On each axis that has a good one, the labels that hold most of the wanted terms."""
        postings, want = self._index.postings, frozenset(wanted)
        keys = [t for t in want if weight(t) == 1] or list(want)
        lists = sorted((postings[t] for t in keys if t in postings), key=len)
        shared: dict[tuple[int, frozenset[str]], dict[Label, float]] = {}
        seen: set[Label] = set()
        for labels in lists:
            if seen and len(labels) > _COMMON:
                break
            for label in labels:
                if label not in seen:
                    seen.add(label)
                    common = want.intersection(label.terms)
                    if len(common) == len(want) > 1 and figures_out_of_order(wanted, label.terms):
                        continue
                    shared.setdefault((label.axis, common), {})[label] = self._fit(label, common)

        best: dict[int, tuple[float, frozenset[str]]] = {}
        for (axis, common), fits in shared.items():
            score = sum(map(weight, common)) + 0.6 * max(fits.values())
            score += 0.01 * sum(-own.index(t) for t in common)  # settles ties the same way on every run
            if axis not in best or score > best[axis][0]:
                best[axis] = score, common
        top = max((score for score, _ in best.values()), default=0)
        found = []
        for axis, (score, common) in sorted(best.items(), key=lambda item: (-item[1][0], -item[0])):
            if score > top - 0.35:
                fits = dict(shared[axis, common])
                if (
                    1 < len(fits) < 9
                ):  # "rate" and "rating" share a stem, but the word itself is the better match
                    same = {x for x in fits if span.text.lower() in x.text.lower()}
                    alike = {x.terms[: len(own)] for x in same}
                    fits = {
                        x: fit - 0.35 * (x not in same and x.terms[: len(own)] in alike)
                        for x, fit in fits.items()
                    }
                heavy = {t for t in common if weight(t) == 1}
                for (other_axis, other), more in shared.items():  # the same but for small words
                    if other_axis == axis and other != common and heavy and heavy <= other <= common:
                        fits |= {label: fit - 0.1 for label, fit in more.items()}
                mention = _mention(span, self._unclaimed(fits, want))
                mention.offset = min(own.index(t) for t in common)
                found.append((mention, common))
        return found

    def _fit(self, label: Label, common: frozenset[str]) -> float:
        """The share of a label that the statement says; words said outside the span count for less."""
        core = label.core
        if len(common) == len(core) or "our" in common:  # "our model" is "Wren (ours)"
            return 1.0
        said = sum(w if t in common else 0.9 * w * (t in self._said) for t, w in core.items())
        denied = any(t in core and t not in common for t in DENIALS)  # "U.S." is not "Non-U.S."
        return said / sum(core.values()) * (0.5 if denied else 1)

    def _unclaimed(self, fits: dict[Label, float], want: frozenset[str]) -> dict[Label, float]:
        """Drop labels that a longer span names: "revenue" is not "cost of revenue" when both are said."""
        longer = [phrase for phrase in self._phrases if want < phrase]
        if not longer:
            return fits
        free = {
            x: fit
            for x, fit in fits.items()
            if not any(len(p.intersection(x.terms)) > len(want) for p in longer)
        }
        return free or fits

    def _loose(self, span: Span, phrase: list[str], count: int) -> list[Link]:
        figures = {t for t in map(term, phrase) if is_fixed(t)}
        if len(figures) == len(phrase):
            return []
        alike = self._table.cached(LabelVectors).closest(phrase, self._vectors, 12)
        # No paraphrase changes a figure or a month: 2021 is not 2022, nor July June.
        alike = [x for x in alike if figures <= set(x.label.terms) or not any(map(is_fixed, x.label.terms))]
        links: list[Link] = []
        while alike and alike[0].score > LEAST_LIKENESS and len(links) < count:
            best = alike[0]
            # Labels that differ only in what the phrase leaves open go together: "Sales 2023", "Sales 2024".
            together = {
                x.label: min(1.0, 0.5 + x.covered / 2)
                for x in alike
                if x.label.axis == best.label.axis
                and abs(x.said - best.said) < 0.01
                and x.score > best.score - 0.1
            }
            alike = [x for x in alike if x.label not in together]
            notes = {
                "likeness": 1 - best.score,
                "unlike words": 1 - best.said,
                "unlike label": 1 - best.covered,
            }
            notes |= {
                "unlike phrase": 1 - best.cosine,
                "unlike word": 1 - best.weakest,
                "absent": span.absent,
            }
            notes["close rival"] = max(0.0, 1 - 4 * (best.score - alike[0].score)) if alike else 0.0
            notes[{HEADER: "loose header", NAME: "loose name"}.get(best.label.kind, "loose cell")] = 1
            notes["loose figure"] = float(not figures <= set(best.label.terms))
            mention = _mention(span, together)
            mention.loose = True
            if best.covered < 0.6 and best.said < 0.84 and self._is_complement(mention):
                continue  # "revenue" is like the sales of "Cost of sales", and so is not that line
            links.append(Link([mention], 0.85 * best.score, notes))
        return links

    def _symbol(self, span: Span) -> list[Link]:
        """A span without words, such as "✓" or "-", matches cells that are just that."""
        grid, table = self._table.grid, self._table
        cells = [(r, c) for r in table.body_rows for c in table.columns if grid[r][c] == span.text]
        mention = Mention(span, ROWS, {r: 1.0 for r, _ in cells}, frozenset(c for _, c in cells))
        return [Link([mention] if cells else [], 0.8)]


def _contrasts(own: Sequence[str], link: Link) -> bool:
    """Whether the span says "net" where its label says "operating"."""
    held = {t for mention in link.mentions for t in mention.labels[0].terms}
    return any(words_.intersection(own) - held and words_ & held.difference(own) for words_ in CONTRASTS)


def _add_loose(links: list[Link], loose: Link) -> None:
    """Add a link by likeness or, if part of its words already led to that label, strengthen that link."""
    label = loose.mentions[0].labels[0]
    twin = next(
        (link for link in links if len(link.mentions) == 1 and label in link.mentions[0].labels), None
    )
    if twin is None:
        links.append(loose)
    elif "left out" in twin.notes and "likeness" not in twin.notes:
        twin.notes |= loose.notes
        twin.quality = max(twin.quality, loose.quality)
        twin.mentions[0].fits.update(dict.fromkeys(loose.mentions[0].fits, 1.0))


def _mention(span: Span, labels: dict[Label, float]) -> Mention:
    fits: dict[int, float] = {}
    ordered = sorted(labels, key=labels.__getitem__, reverse=True)
    for label in reversed(ordered):
        fits.update(dict.fromkeys(label.lines, labels[label]))
    return Mention(span, ordered[0].axis, fits, frozenset(label.source for label in ordered), ordered)


def _compatible(mention: Mention, others: Sequence[Mention]) -> bool:
    """Whether one span can name all of these at once; "Station Debub" names a header and a cell under it."""
    return all(
        other.axis != mention.axis
        or not other.fits.keys().isdisjoint(mention.fits)
        or (mention.axis == ROWS and not other.sources & mention.sources and other.labels[0].kind == CELL)
        or (mention.axis == COLS and min(max(other.fits.values()), max(mention.fits.values())) > 0.95)
        for other in others
    )


def _is_verb(word: str) -> bool:
    """Whether a word looks inflected, like "sold": a missing verb is often no missing measure."""
    return word.isalpha() and (word.endswith(("ed", "own")) or not word.startswith(term(word)[:3]))


def _left_out(span: Span, left: list[str], share: float, fit: float) -> Notes:
    """What the ranker is told of a span's words that the table lacks."""
    whole = share > 0.8
    return {
        "left out": share,
        f"lacks {span.role}": float(whole),
        "lacks year": float(any(map(is_year, left))),
        "lacks month": float(any(t in MONTHS for t in left)),
        "lacks only letters": float(all(len(t) < 3 and not is_figure(t) for t in left)),
        "lacks a verb": float(_is_verb(span.text.split()[0].lower())),
        "lacks figure": float(any(map(is_figure, left))),
        "unsaid": 1 - fit,
        "absent": span.absent,
    }
