"""The paper's semantic matchers: the cosine or the Euclidean nearness of static word vectors."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from tokenizers import Tokenizer

from tabverify.runtime.bundle import Member
from tabverify.scorers.matching.tokens import stem
from tabverify.scorers.network import load_tokenizer

VECTORS = "vectors.npy"
# Unrelated words are never quite at 0, and their sum over a table would pass any threshold.
MIN_SIMILARITY = 0.5


class EmbeddingMatcher:
    """Similarities from 0 to 1. `vectors` has a row for each token id; a word is the mean of its pieces."""

    def __init__(self, tokenizer: Tokenizer, vectors: np.ndarray, metric: str = "cosine") -> None:
        self.tokenizer, self.vectors = tokenizer, vectors
        self._compare = {"cosine": _cosine, "euclidean": _euclidean}[metric]
        self._vector = lru_cache(maxsize=10_000)(self._look_up)

    def __call__(self, statement_words: Sequence[str], table_words: Sequence[str]) -> np.ndarray:
        similarity = np.zeros((len(statement_words), len(table_words)), np.float32)
        # Figures and codes have no meaning to be near: 12.5 is not much like 12.6.
        (rows, ours), (cols, theirs) = self._embed(statement_words), self._embed(table_words)
        near = self._compare(ours @ theirs.T, *(np.linalg.norm(side, axis=1) for side in (ours, theirs)))
        similarity[np.ix_(rows, cols)] = np.where(near >= MIN_SIMILARITY, np.minimum(near, 1), 0)
        stems = [np.array([stem(word) for word in words], object) for words in (statement_words, table_words)]
        similarity[np.equal.outer(*stems)] = 1
        return similarity

    def _embed(self, words: Sequence[str]) -> tuple[list[int], np.ndarray]:
        found = {at: v for at, word in enumerate(words) if word.isalpha() and (v := self._vector(word)).any()}
        return list(found), np.array(list(found.values()), np.float32).reshape(-1, self.vectors.shape[1])

    def _look_up(self, word: str) -> np.ndarray:
        # The space tells a byte-level tokenizer that a word starts here.
        ids = self.tokenizer.encode(f" {word}", add_special_tokens=False).ids
        return self.vectors[ids].sum(axis=0, dtype=np.float32) / max(1, len(ids))


def _cosine(dots: np.ndarray, ours: np.ndarray, theirs: np.ndarray) -> np.ndarray:
    return dots / np.outer(ours, theirs)


def _euclidean(dots: np.ndarray, ours: np.ndarray, theirs: np.ndarray) -> np.ndarray:
    """One minus the distance, as a share of the greatest that vectors of these lengths can have."""
    distances = np.sqrt(np.maximum(np.add.outer(ours**2, theirs**2) - 2 * dots, 0))
    return 1 - distances / np.add.outer(ours, theirs)


def load_matcher(member: Member) -> EmbeddingMatcher:
    vectors = np.load(member.path(VECTORS), mmap_mode="r")
    return EmbeddingMatcher(load_tokenizer(member.path("tokenizer.json")), vectors, member.options["matcher"])
