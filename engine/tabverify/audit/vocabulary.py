"""The words of one table, for routing claims to it and for filling in what they leave unsaid."""

import re
from collections import defaultdict
from typing import NamedTuple

from tabverify.audit.periods import PERIOD, YEAR
from tabverify.matching import terms
from tabverify.table import Table

_MOST_LABELS = 32  # that one word proposes, so that a long table costs a claim no more than a short one
_BRACKETS = re.compile(r"\([^()]*\)")


class Label(NamedTuple):
    axis: str  # "row", "section", or "column" with its depth in the header
    text: str
    terms: frozenset[str]


def name_terms(label: str) -> frozenset[str]:
    """The words that a sentence would call a row or column by: not its unit, nor its period."""
    return frozenset(terms(PERIOD.sub(" ", _BRACKETS.sub("", label).strip() or label)))


class Vocabulary:
    """Use `table.cached(Vocabulary)`."""

    def __init__(self, table: Table) -> None:
        axes = {
            **{text: f"column {n}" for col in table.columns for n, text in enumerate(table.header_path(col))},
            **{text: "row" for row in table.body_rows for text in table.row_label(row)},
            **{text: "section" for row in table.body_rows for text in table.section_path(row)},
        }
        corner = {text for col in table.label_cols for text in table.header_path(col)}
        self.periods = {term for text in axes for found in PERIOD.finditer(text) for term in terms(found[0])}
        self._has_years = any(YEAR.search(text) for text in axes)
        self.words = set(terms(table.context))
        for cell in {cell for row in table.grid for cell in row}:
            self.words.update(terms(cell))
        self._labels: dict[str, list[Label]] = defaultdict(list)
        for text, axis in axes.items():
            label = Label(axis, _BRACKETS.sub("", text).strip(" :,") or text, name_terms(text))
            for term in label.terms if text not in corner else ():
                if len(self._labels[term]) < _MOST_LABELS:
                    self._labels[term].append(label)

    def named(self, words: set[str]) -> list[Label]:
        """On each axis, the labels that these words fit best, if they hold half of a label's words."""
        lists = (self._labels.get(word, ()) for word in sorted(words))
        shares = {label: len(label.terms & words) / len(label.terms) for labels in lists for label in labels}
        best = {label.axis: share for label, share in sorted(shares.items(), key=lambda pair: pair[1])}
        return [label for label, share in shares.items() if share >= max(0.5, best[label.axis])]

    def first_named(self, text: str) -> str:
        """The row that a text names first; failing that, the column."""
        words = terms(text)
        labels = [label for label in self.named(set(words)) if label.terms.issubset(words)]
        labels.sort(key=lambda label: (label.axis != "row", min(map(words.index, label.terms))))
        return labels[0].text if labels else ""

    def tells_apart(self, period: str) -> bool:
        """Whether a period matters here. A year that the table lacks does: the claim is then not about it."""
        return (self._has_years and bool(YEAR.search(period))) or set(terms(period)) < self.periods
