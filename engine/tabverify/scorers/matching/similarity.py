"""The paper's similarity of a statement to each cell (its equation 2)."""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from tabverify.scorers.matching.index import WordIndex
from tabverify.scorers.matching.tokens import STOP_WORDS, stem, terms, tokenize
from tabverify.table import Table

# Statement words and table words to a matrix of similarities from 0 to 1.
Matcher = Callable[[Sequence[str], Sequence[str]], np.ndarray]

MATRIX_ENTRIES = 4_000_000  # at a time, so that memory does not grow as statement times table


def edit_matcher(statement_words: Sequence[str], table_words: Sequence[str]) -> np.ndarray:
    """One minus the normalised edit distance of the stems, and 0 for stems that are mostly different."""
    from rapidfuzz.distance import Levenshtein
    from rapidfuzz.process import cdist

    ours, theirs = list(map(stem, statement_words)), list(map(stem, table_words))
    return cdist(ours, theirs, scorer=Levenshtein.normalized_similarity, score_cutoff=0.7, dtype=np.float32)


def cell_similarity(table: Table, statement: str, matcher: Matcher | None = None) -> np.ndarray:
    """By row and column: the sum, over the statement's words, of the best match among the cell's words.

    Without a matcher the match is binary: 1 for the same stem.
    """
    index = table.cached(WordIndex)
    if matcher is None:
        repeats = Counter(terms(statement))
        places, cells = index.find(list(repeats))
        counts = np.array(list(repeats.values()), float)
        return np.bincount(cells, counts[places], len(index.sizes)).reshape(index.shape)

    words = [word for word in tokenize(statement) if word not in STOP_WORDS]
    scores = np.zeros(len(index.sizes))
    filled = np.flatnonzero(index.sizes)
    if len(filled):
        starts = (index.sizes.cumsum() - index.sizes)[filled]
        content = np.array([word not in STOP_WORDS for word in index.words])
        step = max(1, MATRIX_ENTRIES // len(index.entry_ids))
        for at in range(0, len(words), step):
            matrix = matcher(words[at : at + step], index.words) * content
            scores[filled] += np.maximum.reduceat(matrix[:, index.entry_ids], starts, axis=1).sum(axis=0)
    return scores.reshape(index.shape)
