"""Small static word vectors, for headers that a statement words differently."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]


class WordVectors:
    """A word is the sum of its pieces' vectors, and a phrase the sum of its words'."""

    def __init__(self, table: NDArray[np.int8], scales: Vectors, pieces: Callable[[str], Sequence[int]]) -> None:
        self._table, self._scales, self._pieces = table, scales, pieces

    def embed(self, words: Sequence[str]) -> Vectors:
        """One row a word. Its length says how much the word matters in a phrase."""
        ids: list[int] = []
        starts = []
        for word in words:
            starts.append(len(ids))
            ids += self._pieces(word)
        return np.add.reduceat(self._table[ids] * self._scales[ids, None], starts)


def unit(vectors: Vectors) -> Vectors:
    return vectors / np.sqrt((vectors * vectors).sum(-1, keepdims=True) + 1e-9)
