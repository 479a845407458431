"""Small static word vectors, for headers that a statement words differently."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]


class WordVectors:
    """A vector for each word piece, then for each listed word. A phrase is the sum of its words."""

    def __init__(self, path: Path, pieces: Callable[[str], Sequence[int]]) -> None:
        with np.load(path) as stored:
            self._table, self._scales = stored["table"], stored["scales"]
            words = stored["words"].tobytes().decode().split()
        self._whole = dict(zip(words, range(len(self._table) - len(words), len(self._table)), strict=True))
        self._pieces = pieces

    def embed(self, words: Sequence[str]) -> Vectors:
        """One row a word. Its length says how much the word matters in a phrase."""
        ids: list[int] = []
        starts = []
        for word in words:
            starts.append(len(ids))
            ids += (self._whole[word],) if word in self._whole else self._pieces(word)
        return np.add.reduceat(self._table[ids] * self._scales[ids, None], starts)


def unit(vectors: Vectors) -> Vectors:
    return vectors / np.sqrt((vectors * vectors).sum(-1, keepdims=True) + 1e-9)
