"""Which table a claim is about: by explicit reference, then by content and nearness."""

import math
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tabverify.audit.periods import PERIOD
from tabverify.audit.wording import references
from tabverify.matching import terms
from tabverify.table import Table

_MOST_POSTINGS = 16  # a term in more tables or labels than this proposes none, though it still scores
_CAPTION, _FIGURE = 0.5, 0.6  # what a match there is worth, a label's word being 1
_CLOSE = 0.75  # of the best score: a table that may be meant as well
_BRACKETS = re.compile(r"\([^()]*\)")


class Label(NamedTuple):
    axis: str  # "row", or "column" with its depth in the header
    text: str
    terms: frozenset[str]


class Vocabulary:
    """The words of one table: use `table.cached(Vocabulary)`."""

    def __init__(self, table: Table) -> None:
        texts = {
            **{text: f"column {n}" for col in table.columns for n, text in enumerate(table.header_path(col))},
            **{text: "row" for row in table.body_rows for text in table.row_label(row)},
            **{text: "section" for row in table.body_rows for text in table.section_path(row)},
        }
        corner = {text for col in table.label_cols for text in table.header_path(col)}
        self.periods = {term for text in texts for found in PERIOD.finditer(text) for term in terms(found[0])}
        self.weights: dict[str, float] = dict.fromkeys(terms(table.context), _CAPTION)
        for cell in {cell for row in table.grid for cell in row}:
            for term in terms(cell):
                self.weights[term] = 1.0 if cell in texts or not term[0].isdigit() else _FIGURE
        self._labels: dict[str, list[Label]] = defaultdict(list)
        for text, axis in texts.items():
            name = _BRACKETS.sub("", text).strip(" :,") or text
            own = frozenset(terms(PERIOD.sub(" ", name)))
            for term in own if text not in corner else ():
                self._labels[term].append(Label(axis, name, own))

    def named(self, words: set[str]) -> list[Label]:
        """The labels, other than periods, that have at least half of their words among these."""
        lists = (self._labels.get(word, ())[:_MOST_POSTINGS] for word in sorted(words))
        shares = {label: len(label.terms & words) / len(label.terms) for labels in lists for label in labels}
        best = {label.axis: share for label, share in sorted(shares.items(), key=lambda pair: pair[1])}
        return [label for label, share in shares.items() if share >= max(0.5, best[label.axis])]


class Place(NamedTuple):
    """Where a table or a passage stands in a document."""

    order: int
    section: int


class Router:
    """An inverted index. A claim is scored against a bounded number of tables, however many there are."""

    def __init__(self, tables: Sequence[Table], places: Sequence[Place]) -> None:
        """`places` are those of the document's own tables, which come first."""
        self.vocabularies = [table.cached(Vocabulary) for table in tables]
        self._places = places
        self._postings: dict[str, list[int]] = defaultdict(list)
        self._by_number: dict[str, list[int]] = defaultdict(list)
        for number, (table, vocabulary) in enumerate(zip(tables, self.vocabularies, strict=True)):
            for term in vocabulary.weights:
                self._postings[term].append(number)
            for name in references(table.name or table.caption[:30])[:1]:
                self._by_number[name].append(number)
        self._all_numbered = sum(map(len, self._by_number.values())) == len(tables)

    def referred(self, numbers: Iterable[str]) -> list[int]:
        """The tables that "Table 2" and its like mean; "Table 2a" may be a panel of Table 2."""
        lists = (
            self._by_number.get(number) or self._by_number.get(number[:-1] if number[-1].isalpha() else "")
            for number in numbers
        )
        return [table for tables in lists for table in tables or ()][:_MOST_POSTINGS]

    def lacks(self, numbers: Sequence[str]) -> bool:
        """Whether these references are surely to tables that we were not given."""
        return bool(numbers) and self._all_numbered and not self.referred(numbers)

    def beside(self, place: Place, below: bool = False) -> list[int]:
        after = bisect_left(self._places, place)
        return [number for number in (after - 1, after)[below:] if 0 <= number < len(self._places)]

    def rank(
        self, words: set[str], topic: set[str], place: Place, referred: Sequence[int], recent: Sequence[int]
    ) -> list[int]:
        """The best table for a claim's words, and up to two close ones.

        `topic` holds the words of the headings above, and `recent` the tables that the paragraph is about.
        """
        near = self.beside(place)
        candidates = set(referred)
        if not referred:
            lists = (self._postings.get(word, ()) for word in words | topic)
            candidates.update(near, recent, *(tables for tables in lists if len(tables) <= _MOST_POSTINGS))
            candidates = candidates or {one for word in words for one in self._postings.get(word, ())[:2]}
        scores = {}
        for number in candidates:
            vocabulary = self.vocabularies[number]
            shared = words & vocabulary.weights.keys()
            if (
                not referred
                and not any(not word[0].isdigit() for word in shared)
                and number not in (*near, *recent)
            ):
                continue
            content = sum(self._worth(word, number) for word in shared)
            content += 0.5 * sum(
                self._worth(word, number) for word in (topic - words) & vocabulary.weights.keys()
            )
            same_section = number < len(self._places) and self._places[number].section == place.section
            nearness = 0.35 * same_section + 0.15 * (number in near) + 0.3 * (number in recent)
            scores[number] = (content + 0.1) * (1 + nearness)
        ranked = sorted(scores, key=lambda number: (-scores[number], number))[:3]
        return [number for number in ranked if scores[number] >= _CLOSE * scores[ranked[0]]]

    def _worth(self, word: str, number: int) -> float:
        rarity = 1 + math.log(len(self.vocabularies) / len(self._postings[word]))
        # Small whole numbers are everywhere, and tell nothing about the table.
        return self.vocabularies[number].weights[word] * (0.2 if word.isdigit() and len(word) < 3 else rarity)
