"""The labels of a table, by term. Built once for each table."""

import re
from collections import defaultdict

from tabverify.reasoner.terms import MONTHS, name_parts, terms, weight
from tabverify.table import Table
from tabverify.values import parse_value

ROWS, COLS = 0, 1
HEADER, NAME, SECTION, CELL = range(4)  # NAME is a cell that names its row; CELL is any other text

_WORDY = re.compile(r"[^\W\d_]{2}|^[^\W\d_]|\d ?[-–/:] ?\d")  # worth indexing: more than a bare figure
_NUMERIC_DATE = re.compile(r"\d{1,4}[-/.]\d\d?\b")
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|, n\b|, mean.*|, median.*|, %")


class Label:
    """A text of the table and the lines, rows or columns, that it names."""

    __slots__ = ("_core", "kind", "lines", "source", "terms", "text")

    def __init__(self, kind: int, source: int, text: str, terms_: tuple[str, ...]) -> None:
        self.kind, self.text, self.terms = kind, text, terms_
        self.source = source  # a header's row, a cell's column, or -1 for a section
        self.lines: list[int] = []
        self._core: dict[str, float] | None = None

    @property
    def axis(self) -> int:
        return COLS if self.kind == HEADER else ROWS

    @property
    def core(self) -> dict[str, float]:
        """The weight of each term. Units and asides in brackets weigh little: statements leave them out."""
        if self._core is None:
            bare = _ASIDE.sub(" ", self.text)
            main = self.terms if bare == self.text else terms(bare) or self.terms
            self._core = {term: weight(term) if term in main else 0.05 for term in self.terms}
        return self._core


class LabelIndex:
    """Every header, section and text cell, found by term."""

    def __init__(self, table: Table) -> None:
        self.labels: list[Label] = []
        self.postings: dict[str, list[Label]] = defaultdict(list)
        self.kinds: dict[str, int] = defaultdict(int)  # for each term, a bit for each kind that holds it
        self.context = frozenset(terms(f"{table.name} {table.context}"))
        self._add_headers(table)
        sections: dict[int, Label] = {}
        for row in table.body_rows:
            if (at := table.section_row(row)) is not None:
                if at not in sections:
                    sections[at] = self._add(SECTION, -1, table.section(row))
                sections[at].lines.append(row)
        self.structural = len(self.labels)  # headers and sections come first
        for col in table.columns:
            self._add_column(table, col)

    def _add(self, kind: int, source: int, text: str, terms_: tuple[str, ...] = ()) -> Label:
        label = Label(kind, source, text, terms_ or terms(text))
        self.labels.append(label)
        for term in set(label.terms):
            self.postings[term].append(label)
            self.kinds[term] |= 1 << kind
        return label

    def _add_headers(self, table: Table) -> None:
        seen: dict[tuple[int, str], Label] = {}
        for col in table.columns:
            for (row, _), text in zip(table.header_cells(col), table.header_path(col), strict=True):
                if (row, text) not in seen:
                    seen[row, text] = self._add(HEADER, row, text, date_terms(text))
                    if parts := name_parts(text):
                        self._add(HEADER, row, text, parts).lines = seen[row, text].lines
                seen[row, text].lines.append(col)

    def _add_column(self, table: Table, col: int) -> None:
        kind = NAME if col in table.label_cols else CELL
        seen: dict[str, Label | None] = {}
        for row in table.body_rows:
            text = table.grid[row][col]
            if not text and kind == NAME:  # a blank under a group's label belongs to that group
                text = next((table.grid[r][c] for r, c in table.label_cells(row) if c == col), "")
            if text not in seen:
                wanted = text and (kind == NAME or _WORDY.search(text))
                seen[text] = self._add(kind, col, text, date_terms(text)) if wanted else None
            if label := seen[text]:
                label.lines.append(row)


def date_terms(text: str) -> tuple[str, ...]:
    """A date written in digits, as the terms that a sentence would use; else nothing."""
    if not _NUMERIC_DATE.match(text):
        return ()
    value = parse_value(text)
    if value is None or value.date is None or not value.date[1]:
        return ()
    year, _, day = value.date
    return tuple(str(part) for part in (day, MONTHS[value.date[1] - 1], year) if part)
