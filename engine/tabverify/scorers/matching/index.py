"""A table's words, indexed once: use `table.cached(WordIndex)`."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from tabverify.scorers.matching.tokens import STOP_WORDS, stem, tokenize
from tabverify.table import Table

# Stop words that can be what tells two labels apart: "Group A", "Before", "No treatment".
WEAK_WORDS = frozenset(
    "a i s t no not all before after other under over above below both up down off out".split()  # noqa: SIM905
)
_SKIPPED = STOP_WORDS - WEAK_WORDS


def keys(text: str) -> dict[str, str]:
    """The distinct stems of a text, in order, each with a word that has it."""
    return {stem(word): word for word in tokenize(text) if word not in _SKIPPED}


class WordIndex:
    """For each stem, the cells that hold it. Cells are numbered row by row."""

    def __init__(self, table: Table) -> None:
        self.shape = (table.n_rows, table.n_cols)
        self.ids: dict[str, int] = {}
        self.words: list[str] = []  # by id, as first written
        texts = list(chain.from_iterable(table.grid))
        ids_of = {text: self._register(text) for text in dict.fromkeys(texts)}
        ids_by_cell = [ids_of[text] for text in texts]
        self.sizes = np.fromiter(map(len, ids_by_cell), np.int32, len(texts))  # stems in each cell
        # One entry for each stem in each cell, in order of cell.
        self.entry_ids = np.fromiter(chain.from_iterable(ids_by_cell), np.int32)
        cells = np.repeat(np.arange(len(texts), dtype=np.int32), self.sizes)
        self._cells = cells[np.argsort(self.entry_ids, kind="stable")]
        self._starts = np.concatenate([[0], np.bincount(self.entry_ids).cumsum()])

    def _register(self, text: str) -> tuple[int, ...]:
        found = keys(text)
        for key, word in found.items():
            if key not in self.ids:
                self.ids[key] = len(self.words)
                self.words.append(word)
        return tuple(map(self.ids.__getitem__, found))

    def find(self, stems: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """Every match, as the place of the stem in `stems` and the number of the cell."""
        none = self._cells[:0]
        ids = map(self.ids.get, stems)
        found = [none if id is None else self._cells[self._starts[id] : self._starts[id + 1]] for id in ids]
        return np.repeat(np.arange(len(found)), [len(cells) for cells in found]), np.concatenate(
            [none, *found]
        )
