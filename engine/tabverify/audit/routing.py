"""Which table a claim is about: by explicit reference, then by content and nearness."""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence, Set
from typing import NamedTuple

from tabverify.audit.vocabulary import Vocabulary
from tabverify.audit.wording import references
from tabverify.matching import terms
from tabverify.table import Table

_MOST_POSTINGS = 16  # a word in more tables than this proposes none of them, though it still scores
_CLOSE = 0.75  # of the best score: a table that may be meant as well
_MOST_TRIED = 3
# What a match is worth, a word of the claim being 1. A figure says little, since it may be the error.
_FIGURE, _SMALL_NUMBER, _TOPIC = 0.4, 0.1, 0.5
# The share that nearness adds to a score.
_SAME_SECTION, _ADJACENT, _RECENT, _MENTIONED = 0.35, 0.15, 0.2, 0.6


class Place(NamedTuple):
    """Where a table or a passage stands in a document."""

    order: int
    section: int
    heading: str


class Lately(NamedTuple):
    """The tables that a paragraph has been about."""

    mentioned: Sequence[int] = ()  # by its last reference
    recent: Sequence[int] = ()  # by its last reference or claim


class Router:
    """An inverted index. A claim is scored against a bounded number of tables, however many there are."""

    def __init__(self, tables: Sequence[Table], places: Sequence[Place]) -> None:
        """`places` are those of the document's own tables, which come first."""
        self.vocabularies = [table.cached(Vocabulary) for table in tables]
        self._places = places
        self._words: list[set[str]] = []  # a table is also known by its name and the heading above it
        self._postings: dict[str, list[int]] = defaultdict(list)
        self._by_number: dict[str, list[int]] = defaultdict(list)
        for index, (table, vocabulary) in enumerate(zip(tables, self.vocabularies, strict=True)):
            numbers = references(table.name) or references(table.caption[:30])
            title = f"{places[index].heading if index < len(places) else ''} {'' if numbers else table.name}"
            self._words.append(vocabulary.words.union(terms(title)))
            for word in self._words[index]:
                self._postings[word].append(index)
            if numbers:
                self._by_number[numbers[0]].append(index)
        self._all_numbered = sum(map(len, self._by_number.values())) == len(tables)

    def words(self, index: int) -> Set[str]:
        return self._words[index]

    def referred(self, numbers: Iterable[str]) -> list[int]:
        """The tables that "Table 2" and its like mean; "Table 2a" may be a panel of Table 2."""
        known = self._by_number
        lists = (known.get(number) or known.get(number.rstrip("abcdefgh"), []) for number in numbers)
        return [index for indexes in lists for index in indexes[:_MOST_POSTINGS]]

    def lacks(self, numbers: Sequence[str]) -> bool:
        """Whether these references are surely to tables that we were not given."""
        return bool(numbers) and self._all_numbered and not self.referred(numbers)

    def adjacent(self, place: Place, below: bool = False) -> list[int]:
        after = bisect_left(self._places, place)
        return [index for index in (after - 1, after)[below:] if 0 <= index < len(self._places)]

    def rank(
        self, words: Set[str], topic: Set[str], place: Place, referred: Sequence[int], lately: Lately
    ) -> list[int]:
        """The best table for a claim's words, then any that come close.

        `topic` holds the words of the heading above.
        """
        adjacent = self.adjacent(place)
        candidates = set(referred)
        if not referred:
            lists = [self._postings.get(word, []) for word in words | topic]
            candidates.update(adjacent, *lately, *(one for one in lists if len(one) <= _MOST_POSTINGS))
            candidates = candidates or {index for one in lists for index in one[:_MOST_TRIED]}
        scores = {}
        for index in candidates:
            own = self._words[index]
            content = sum(map(self._worth, sorted(words & own)))
            content += _TOPIC * sum(map(self._worth, sorted((topic - words) & own)))
            same_section = index < len(self._places) and self._places[index].section == place.section
            nearness = (
                _SAME_SECTION * same_section
                + _ADJACENT * (index in adjacent)
                + _RECENT * (index in lately.recent)
                + _MENTIONED * (index in lately.mentioned)
            )
            scores[index] = (content + 0.1) * (1 + nearness)
        ranked = sorted(scores, key=lambda index: (-scores[index], index))[:_MOST_TRIED]
        return [index for index in ranked if scores[index] >= _CLOSE * scores[ranked[0]]]

    def _worth(self, word: str) -> float:
        rarity = 1 + math.log(len(self._words) / len(self._postings[word]))
        if word[0].isdigit():
            return _SMALL_NUMBER if len(word) < 3 else _FIGURE * rarity
        return rarity
