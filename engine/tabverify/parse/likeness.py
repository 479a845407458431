"""How alike a text's words and a table's labels are, where they are not the same words."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

ABBREVIATED = 0.8  # the likeness of a word and its abbreviation


class WordVectors:
    """Small static vectors: one for each word piece, then for each listed word. A word is the sum of its
    pieces.
    """

    def __init__(self, path: Path, pieces: Callable[[str], Sequence[int]]) -> None:
        with np.load(path) as stored:
            self._table, self._scales = stored["table"], stored["scales"]
            listed = stored["words"].tobytes().decode().split()
        self._whole = dict(zip(listed, range(len(self._table) - len(listed), len(self._table)), strict=True))
        self._pieces = pieces
        self._vector = lru_cache(maxsize=5_000)(self._embed)

    def _embed(self, word: str) -> np.ndarray:
        ids = [self._whole[word]] if word in self._whole else list(self._pieces(word))
        return self._scales[ids] @ self._table[ids]

    def likeness(self, said: Sequence[str], labels: Sequence[Sequence[str]]) -> np.ndarray:
        """Labels by words, from lower-case words: each word, alone or with a neighbour, against
        each label.
        """
        spoken = np.array([self._vector(word) for word in said])
        own = np.array([self._vector(word) for label in labels for word in label])
        starts = np.cumsum([0, *map(len, labels)][:-1])
        whole = _unit(np.add.reduceat(own, starts))
        singly = _unit(spoken)
        found = np.maximum(whole @ singly.T, 0.8 * np.maximum.reduceat(_unit(own) @ singly.T, starts))
        if len(said) > 1:
            paired = 0.95 * whole @ _unit(spoken[1:] + spoken[:-1]).T
            found[:, 1:] = np.maximum(found[:, 1:], paired * (found[:, 1:] > 0.15))
            found[:, :-1] = np.maximum(found[:, :-1], paired * (found[:, :-1] > 0.15))
        for label, first, last in _abbreviations(said, labels):
            found[label, first:last] = np.maximum(found[label, first:last], ABBREVIATED)
        return found


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.sqrt((vectors * vectors).sum(-1, keepdims=True) + 1e-9)


def _abbreviations(said: Sequence[str], labels: Sequence[Sequence[str]]) -> list[tuple[int, int, int]]:
    """Each label with a run of words, where one side shortens the other: "custs", "EPS"."""
    initials = "".join(word[0] for word in said)
    by_letter: dict[str, list[int]] = defaultdict(list)
    for at, word in enumerate(said):
        by_letter[word[0]].append(at)
    found = []
    for number, label in enumerate(labels):
        own = "".join(word[0] for word in label)
        found += (
            [(number, at, at + 1) for at, word in enumerate(said) if 1 < len(word) < 6 and word in own]
            if len(own) > 1
            else []
        )
        for word in label:
            if 1 < len(word) < 6 and (first := initials.find(word)) >= 0:
                found.append((number, first, first + len(word)))
            found += [(number, at, at + 1) for at in by_letter.get(word[0], ()) if _shortens(word, said[at])]
    return found


def _shortens(short: str, word: str) -> bool:
    letters = iter(word)
    return 1 < len(short) < min(len(word) - 1, 6) and all(letter in letters for letter in short)
