"""A sentence, its context and a table's labels as the network's input.

Each word piece comes with features: where it stands, and what it matches on the other side. The digits of the
text are hidden, so a statement and its twin with another figure get the same programs.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tabverify.parse import matches
from tabverify.parse.likeness import WordVectors
from tabverify.parse.mentions import Mention
from tabverify.parse.pieces import PIECES_PER_WORD, Pieces
from tabverify.parse.schema import GROUP, HOLDS, NAME, ROLES, TEXT, Entry, Schema
from tabverify.parse.texts import Text
from tabverify.table.index import COLS, Label
from tabverify.text.words import Word, is_content
from tabverify.values.units import MONEY

MAX_SENTENCE, MAX_CONTEXT = 200, 54  # pieces; a longer sentence is reported as not understood
# Labels are added up to this many pieces if the text names them, and up to the second if not.
LABELS_NAMED, LABELS_OTHER = 150, 70
N_LINKS = 32
_LIKENED = 48  # words of the text that are compared with the labels
_LEVELS = np.array([0.25, 0.35, 0.47, 0.6, 0.75], np.float32)  # of likeness, as the network is told it
_UNITS = ("", "%", "pp", "money", "x", "fraction", "ordinal", "other", "year", "date", "time")
# The features of a piece, with the number of values of each. Their embeddings are summed.
FEATURES = {
    "part": 3 + 2 * len(ROLES),  # sentence, context, caption; a label's marker or word, by role
    "link": N_LINKS + 1,  # shared by a word of the text and the same word in a label
    "match": 18,
    "kind": 3 * len(_UNITS) + 1 + len(HOLDS),
    "shape": 16,
    "time": 10,
    "place": 5,
    "alike": 12,  # of a word and a label that share no term: how alike, and whether none is more so
}
OFFSETS = np.array([0, *accumulate(FEATURES.values())][:-1], np.int64)
_SENTENCE, _CONTEXT, _CAPTION = range(3)


class Encoded(NamedTuple):
    ids: np.ndarray
    features: np.ndarray  # one row a piece, with each feature's offset added
    ties: np.ndarray  # pieces by pieces: the weights by which markers and their words see each other
    targets: dict[int, Label | Mention]  # what the network may point to, by position
    word_places: Sequence[int]  # where each of the sentence's words starts
    named: dict[Label, int]  # how plainly the sentence names each label that is shown, from 0 to 5
    foreign: tuple[int, int]  # the sentence's periods, and its capitalised words, that table and context lack


class Encoder:
    def __init__(self, tokenizer: Path, vectors: Path) -> None:
        self._ids = Pieces(tokenizer)
        self._pieces = self._ids.of
        self._vectors = WordVectors(vectors, self._pieces)

    def fits(self, sentence: Text) -> bool:
        return len(sentence.words) * PIECES_PER_WORD <= MAX_SENTENCE or (
            sum(1 if word.text[0].isdigit() else len(self._pieces(word.text)) for word in sentence.words)
            <= MAX_SENTENCE
        )

    def encode(
        self, sentence: Text, context: Text, schema: Schema, needed: Collection[Label] = (), room: float = 1.0
    ) -> Encoded:
        """For training, needed: labels to show whatever their match; room: the share of the others
        to show.
        """
        dated = matches.dated_labels(schema.entries, [*sentence.mentions, *context.mentions])
        named = [matches.naming(entry, sentence) for entry in schema.entries]
        hinted = [matches.naming(entry, context) if context.words else 0 for entry in schema.entries]
        for period, at in dated.items():
            scores = hinted if period.in_context else named
            scores[at] = max(scores[at], 4)
        times = matches.time_ranks(schema.entries)
        shown = self._choose(schema.entries, named, hinted, times, needed, room)

        found: dict[str, int] = defaultdict(int)  # by term, a bit for each part of the table that has it
        for at in shown:
            entry = schema.entries[at]
            bit = 1 if entry.label.axis == COLS else 4 if entry.role == TEXT else 2
            for word in entry.words:
                found[word.term] |= bit
        for word in schema.caption:
            found[word.term] |= 8
        links: dict[str | int, int] = {}
        for word in (*sentence.words, *context.words):
            if (
                word.term in found
                and word.term not in links
                and (is_content(word.term) or word.text[0].isupper())
            ):
                links[word.term] = len(links) % N_LINKS + 1
        for at in dated.values():
            links.setdefault(at, len(links) % N_LINKS + 1)

        ids, targets = [self._ids.first], dict[int, Label | Mention]()
        rows = [(_SENTENCE, 0, 0, 0, 0, 0, min(schema.n_rows, 4))]
        places: list[int] = []
        loose: dict[int, Word] = {}  # by position, the words that may paraphrase a label
        unnamed: dict[int, Entry] = {}  # and the labels that they may paraphrase
        spoken: list[list[tuple[int, str, int | None]]] = [[], []]  # position, term, dated label
        for part, text in ((_SENTENCE, sentence), (_CONTEXT, context)):
            own = text.words if part == _SENTENCE else _shortened(text.words)
            waiting = list(reversed(text.mentions))
            for word in own:
                while waiting and waiting[-1].end <= word.start:
                    waiting.pop()
                kind = time = 0
                link = links.get(word.term, 0)
                mention = waiting[-1] if waiting and waiting[-1].start < word.end else None
                if word.term:
                    spoken[part].append((len(ids), word.term, mention and dated.get(mention)))
                if not mention and word.text.isalpha() and is_content(word.term) and len(loose) < _LIKENED:
                    loose[len(ids)] = word
                if mention:
                    kind = _kind(mention)
                    if mention not in targets.values():
                        targets[len(ids)] = mention
                    if mention in dated:
                        time, link = times[dated[mention]], link or links[dated[mention]]
                    elif mention.period:
                        time = matches.time_outside(schema.entries, mention)
                pieces = self._pieces(word.text)
                if word.text[0].isdigit() and pieces != (self._ids.year,):
                    pieces = (self._ids.figure,)
                if part == _SENTENCE:
                    places.append(len(ids))
                ids += pieces
                rows += [
                    (part, link, found.get(word.term, 0) if word.term else 0, kind, _case(word.text), time, 0)
                ] * len(pieces)
            if own:
                ids.append(self._ids.separator)
                rows.append((part, 0, 0, 0, 0, 0, 0))
        for word in schema.caption:
            ids += (pieces := self._pieces(word.text))
            rows += [(_CAPTION, links.get(word.term, 0), 0, 0, 0, 0, 0)] * len(pieces)
        seen: dict[tuple[int, int], int] = defaultdict(int)
        order = []  # each label's place among its peers
        for entry in schema.entries:
            seen[entry.label.axis, entry.label.source] += 1
            order.append(seen[entry.label.axis, entry.label.source])
        tied: list[tuple[int, list[int], bool]] = []
        for at in shown:
            entry = schema.entries[at]
            targets[len(ids)] = entry.label
            if named[at] < 4 and not entry.period:
                unnamed[len(ids)] = entry
            if named[at] or hinted[at]:
                in_context = hinted[at] > named[at]
                tied.append(
                    (
                        len(ids),
                        matches.naming_words(entry, at, spoken[in_context]),
                        max(named[at], hinted[at]) >= 4,
                    )
                )
            ids.append(self._ids.marker)
            place = (
                order[at] if order[at] < 4 else 4 * (order[at] == seen[entry.label.axis, entry.label.source])
            )
            shape = 4 + 4 * entry.negative + 2 * entry.several + entry.total
            match = named[at] + 6 * ((hinted[at] > 0) + (hinted[at] > 3))
            part = 3 + 2 * entry.role
            rows.append(
                (part, links.get(at, 0), match, 3 * len(_UNITS) + 1 + entry.holds, shape, times[at], place)
            )
            for word in entry.words:
                ids += (pieces := self._pieces(word.text))
                said = (word.term in sentence.terms) + 2 * (word.term in context.terms)
                rows += [(part + 1, links.get(word.term, 0), said, 0, _case(word.text), 0, 0)] * len(pieces)
        ties, features = _ties(tied, len(ids)), np.zeros((len(ids), len(FEATURES)), np.int64)
        features[:, :-1] = rows
        self._liken(loose, unnamed, ties, features[:, -1])
        ties /= np.maximum(ties.sum(1, keepdims=True), 1)
        return Encoded(
            np.array(ids, np.int64),
            features + OFFSETS,
            ties,
            targets,
            places,
            {schema.entries[at].label: named[at] for at in shown},
            matches.foreign(sentence, {*found, *context.terms}, schema.entries),
        )

    def _liken(
        self, loose: dict[int, Word], unnamed: dict[int, Entry], ties: np.ndarray, alike: np.ndarray
    ) -> None:
        """Fill in the likeness of each word and marker, and tie those that are much alike."""
        labels = {
            at: own
            for at, x in unnamed.items()
            if (own := [w.text.lower() for w in x.words if w.term in x.content and w.text.isalpha()])
        }
        if not (loose and labels):
            return
        found = self._vectors.likeness([word.text.lower() for word in loose.values()], list(labels.values()))
        markers, places = np.array(list(labels)), np.array(list(loose))
        found[ties[markers[:, None], places] > 0] = 0  # the same word is no paraphrase
        is_best = found[np.arange(len(found)), found.argmax(1)] >= found.max(0)[found.argmax(1)]
        alike[markers] = _LEVELS.searchsorted(found.max(1)) + 6 * is_best
        alike[places] = _LEVELS.searchsorted(found.max(0))
        soft = np.maximum(found - _LEVELS[0], 0) * (found >= 0.75 * found.max(1, keepdims=True))
        ties[markers[:, None], places] += soft
        ties[places[:, None], markers] += soft.T * (found >= found.max(0)).T

    def _choose(
        self,
        entries: Sequence[Entry],
        named: Sequence[int],
        hinted: Sequence[int],
        times: Sequence[int],
        needed: Collection[Label],
        room: float,
    ) -> list[int]:
        """The labels to show, in the table's order: headers, those that the text names, and others while
        there is room.
        """

        def priority(at: int) -> float:
            entry = entries[at]
            if entry.label in needed:
                return 20
            is_beside = entry.period is not None and max(named[max(at - 1, 0) : at + 2]) >= 4
            plain = (
                0.8
                if entry.total or entry.role == GROUP
                else 0.5
                if entry.role == NAME
                else 0.3 * entry.several
            )
            plain = 2.5 if entry.label.axis == COLS or is_beside or times[at] in (1, 2, 6) else plain
            return max(named[at], 0.7 * hinted[at]) + plain

        chosen, size = [], 0
        for rank, at in sorted((-priority(at), at) for at in range(len(entries))):
            if (
                size >= room * (LABELS_NAMED if rank <= -2 else LABELS_OTHER)
                and entries[at].label not in needed
            ):
                break
            size += 1 + sum(len(self._pieces(word.text)) for word in entries[at].words)
            chosen.append(at)
        return sorted(chosen)


def _ties(tied: Sequence[tuple[int, list[int], bool]], size: int) -> np.ndarray:
    """From each marker with its words, and whether they name it whole."""
    ties = np.zeros((size, size), np.float32)
    for marker, places, is_whole in tied:
        ties[marker, places] = 1
        ties[places, marker] = 1 if is_whole else 0.2
    return ties


def _kind(mention: Mention) -> int:
    value = mention.value
    unit = value.kind if value.kind in _UNITS else "money" if value.unit in MONEY else value.unit
    unit = "year" if not unit and mention.names_a_year else unit
    return (
        1
        + 3 * _UNITS.index(unit if unit in _UNITS else "other")
        + (2 if value.scaled else 0 < value.step < 1)
    )


def _case(word: str) -> int:
    return (1 + (len(word) > 1 and word.isupper())) if word[0].isupper() else 0


def _shortened(own: Sequence[Word]) -> Sequence[Word]:
    """A long context keeps its opening, which is the question or heading, and its end."""
    return own if len(own) <= MAX_CONTEXT else [*own[: MAX_CONTEXT * 2 // 3], *own[-MAX_CONTEXT // 3 :]]
