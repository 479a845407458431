"""The paper's similarity heuristic: a gate for unknown, and a scorer of cells."""

from collections.abc import Sequence

import numpy as np

from tabverify.runtime.bundle import Member
from tabverify.scorers.base import Opinion, Query
from tabverify.scorers.matching.similarity import Matcher, cell_similarity, edit_matcher


class Similarity:
    """Unknown when the cells' similarities sum to less than λa; a cell is relevant from λb."""

    def __init__(self, member: Member) -> None:
        self.table_threshold = member.options.get("table_threshold", 2)
        self.cell_threshold = member.options.get("cell_threshold", 1)
        name = member.options.get("matcher", "binary")
        self.matcher: Matcher | None
        if name in ("cosine", "euclidean"):
            from tabverify.scorers.matching.embedding import load_matcher

            self.matcher = load_matcher(member)
        else:
            self.matcher = {"binary": None, "edit": edit_matcher}[name]

    def score(self, queries: Sequence[Query]) -> list[Opinion]:
        # Rounded, so that a word's cosine with itself counts as 1.
        return [self._opinion(cell_similarity(*query, self.matcher).round(4)) for query in queries]

    def _opinion(self, scores: np.ndarray) -> Opinion:
        relevant = [(row, col) for row, col in np.argwhere(scores >= self.cell_threshold).tolist()]
        unknown = float(scores.sum() < self.table_threshold)
        return Opinion({"unknown": unknown}, dict.fromkeys(relevant, 1.0))
