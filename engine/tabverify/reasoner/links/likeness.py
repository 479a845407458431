"""How alike a phrase and each label are, when they do not share all their words."""

from itertools import accumulate
from typing import NamedTuple

import numpy as np
from rapidfuzz import fuzz, process

from tabverify.reasoner.links.index import CELL, NAME, Label, LabelIndex
from tabverify.reasoner.links.paraphrase import WordVectors, unit
from tabverify.reasoner.terms import is_figure, term, weight, words
from tabverify.table import Table

# A column with more distinct texts than this is matched by its words alone, not by paraphrase or misspelling.
MAX_PARAPHRASED = 200
MAX_LABEL_WORDS = 24


class Likeness(NamedTuple):
    label: Label
    score: float
    said: float  # the share of the phrase that the label accounts for
    covered: float  # the share of the label that the phrase accounts for
    cosine: float
    weakest: float  # how well the phrase's worst-matched word is matched


class LabelVectors:
    """The labels that may be paraphrased, as arrays. Built for a table when a phrase first needs it."""

    def __init__(self, table: Table) -> None:
        index = table.cached(LabelIndex)
        by_column: dict[int, list[Label]] = {}
        for label in index.labels[index.structural :]:
            by_column.setdefault(label.source, []).append(label)
        labels = index.labels[: index.structural]
        for column in by_column.values():
            labels += column if len(column) <= MAX_PARAPHRASED else ()

        self.labels: list[Label] = []
        vocabulary: dict[str, int] = {}
        places, weights, sizes = [], [], []
        self.acronyms: dict[str, list[int]] = {}  # a label's initials
        self.letters: dict[str, list[int]] = {}  # a label that is itself an abbreviation
        for label in labels:
            own = words(label.text)
            if not 0 < len(own) <= MAX_LABEL_WORDS or (label.kind == CELL and is_figure(own[0])):
                continue
            core = label.core
            heft = [core.get(term(word), 0.05) for word in own]
            main = [word for word, h in zip(own, heft, strict=True) if h > 0.05]
            for initials in _initials(main) | (
                _initials(main[1:]) if len(main) > 3 else set()
            ):  # "Diluted EPS"
                self.acronyms.setdefault(initials, []).append(len(self.labels))
            for short in {_letters(main), *(word for word in own if len(word) > 1)}:
                self.letters.setdefault(short, []).append(len(self.labels))
            self.labels.append(label)
            places += [vocabulary.setdefault(word, len(vocabulary)) for word in own]
            weights += heft
            sizes.append(len(own))
        self.words = list(vocabulary)
        self.terms = [term(word) for word in self.words]
        self.figures = np.array([is_figure(word) for word in self.terms], bool)
        self.places, self.weights = np.array(places, np.intp), np.array(weights, np.float32)
        self.starts = np.array([0, *accumulate(sizes)][:-1], np.intp)
        self.bias = np.array([{CELL: -0.08, NAME: -0.02}.get(x.kind, 0.0) for x in self.labels], np.float32)
        self._vectors: tuple[np.ndarray, np.ndarray] | None = None

    def closest(self, phrase: list[str], vectors: WordVectors, count: int) -> list[Likeness]:
        """The labels most like the phrase, best first."""
        if not self.labels:
            return []
        if self._vectors is None:
            embedded = vectors.embed(self.words) * ~self.figures[:, None]
            summed = np.add.reduceat(embedded[self.places] * np.sqrt(self.weights)[:, None], self.starts)
            self._vectors = unit(embedded), unit(summed)
        word_vectors, label_vectors = self._vectors
        own = [term(word) for word in phrase]
        embedded = vectors.embed(phrase) * np.array([[not is_figure(t)] for t in own])
        alike = np.maximum(unit(embedded) @ word_vectors.T, 0) * 0.9
        for at, word in enumerate(phrase):
            for place, score in self._spellings(word, own[at]):
                alike[at, place] = max(alike[at, place], score)

        alike = alike[:, self.places]
        heft = np.array([weight(t) for t in own], np.float32)
        by_word = np.maximum.reduceat(alike, self.starts, axis=1)
        said = heft @ by_word / heft.sum()
        covered = np.add.reduceat(alike.max(0) * self.weights, self.starts)
        covered /= np.add.reduceat(self.weights, self.starts)
        cosine = label_vectors @ unit(embedded.sum(0))
        weakest = by_word[heft == heft.max()].min(0)
        score = 0.45 * said + 0.2 * covered + 0.35 * np.maximum(cosine, 0) + self.bias
        for at, sureness in self._abbreviations(phrase):
            score[at] = max(score[at], sureness)
            said[at] = weakest[at] = max(said[at], sureness)
        return [
            Likeness(self.labels[at], *(float(x[at]) for x in (score, said, covered, cosine, weakest)))
            for at in np.argsort(-score, kind="stable")[:count].tolist()
        ]

    def _spellings(self, word: str, own: str) -> list[tuple[int, float]]:
        """The table's words that are this word, its abbreviation, or a letter away from it."""
        found = (
            [(at, 1.0) for at, other in enumerate(self.terms) if other == own] if own in self.terms else []
        )
        if found or is_figure(own) or len(word) < 3:
            return found
        for at, other in enumerate(self.words):
            root = self.terms[at]
            if (
                other[0] == word[0]
                and min(len(root), len(own)) > 2
                and (word.startswith(root) or other.startswith(own))
            ):
                found.append((at, 0.8))
        if len(word) > 4:
            near = process.extract(word, self.words, scorer=fuzz.ratio, score_cutoff=82, limit=3)
            found += [(at, score / 110) for _, score, at in near]
        return found

    def _abbreviations(self, phrase: list[str]) -> list[tuple[int, float]]:
        found = [(at, 0.9) for at in self.acronyms.get(_letters(phrase), ())]
        found += [(at, 0.85) for initials in _initials(phrase) for at in self.letters.get(initials, ())]
        if len(phrase) == 1:  # "W" for wins
            found += [(at, 0.55) for at in self.letters.get(phrase[0][0], ())]
        return found


def _initials(phrase: list[str]) -> set[str]:
    """A phrase's initials, with and without its small words: "cost of goods sold", "earnings per share"."""
    kept = [word for word in phrase if word not in ("and", "&", "of", "the")]
    return {"".join(word[0] for word in part) for part in (phrase, kept) if len(part) > 1}


def _letters(phrase: list[str]) -> str:
    return "".join(word for word in phrase if word not in ("and", "&"))
