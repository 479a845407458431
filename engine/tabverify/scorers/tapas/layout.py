"""The paper's view of a table: one merged header over a plain grid."""

from collections import defaultdict
from functools import cached_property

import numpy as np

from tabverify.scorers.matching import terms
from tabverify.table import Table


class FlatTable:
    """Get it with `table.cached(FlatTable)`. Titles and footnotes are left to the table's context."""

    def __init__(self, table: Table) -> None:
        body = table.body_rows
        section = table.section_row(body[0]) if body else 0
        start = body[0] if section is None else section
        headers = set(table.header_rows)
        # The user's rows that stand under the header, section rows included.
        self.rows = [
            row
            for row in range(start, body[-1] + 1 if body else 0)
            if row not in headers and any(table.grid[row])
        ]
        header = tuple(" ".join(table.header_path(col)) for col in range(table.n_cols))
        self.texts = [header, *(table.grid[row] for row in self.rows)]

    def relevance(self, statement: str) -> tuple[np.ndarray, np.ndarray]:
        """Each column's Jaccard overlap with the statement, and each row's share of its matched words."""
        columns, rows = np.zeros(len(self.texts[0])), np.zeros(len(self.texts))
        wanted = dict.fromkeys(terms(statement))  # ordered, so that sums round the same way every time
        for col, places in enumerate(self._places):
            shared = [places[term] for term in wanted if term in places]
            columns[col] = len(shared) / max(1, len(wanted) + len(places) - len(shared))
            for found in shared:
                rows[found] += 1 / len(found)
        return columns, rows

    @cached_property
    def _places(self) -> list[dict[str, list[int]]]:
        """For each column, the rows that hold each term."""
        cell_terms = {text: set(terms(text)) for text in set().union(*self.texts)}
        columns = []
        for texts in zip(*self.texts, strict=True):
            places = defaultdict(list)
            for row, text in enumerate(texts):
                for term in cell_terms[text]:
                    places[term].append(row)
            columns.append(dict(places))
        return columns
