"""The one index of a table: its labels, the lines that each names, and the way to them from words."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal
from weakref import proxy

import numpy as np

from tabverify.table.lazy import LazySequence, lazy
from tabverify.table.names import name_words
from tabverify.table.table import Table
from tabverify.text.words import terms
from tabverify.values import Value, scan_values
from tabverify.values.periods import period_of

Axis = Literal[0, 1]
ROWS: Axis = 0
COLS: Axis = 1
SECTION, UNNAMED_TOTAL = -1, -2  # sources of row labels that stand in no column
PERIOD = -100  # less its row, the source of a period that was part of a longer header
LONG_COLUMN = 300  # distinct texts; a longer column is searched for a sentence's words, and not indexed
_SAMPLE = 12  # cells read to tell what a line holds
_P_VALUE = re.compile(r"^(?:p|sig)\W*$|\bp[- _]?val", re.I)
_WORDY = re.compile(r"[^\W\d_]{2}|^[^\W\d_]|\d ?[-–/:] ?\d")  # more than a bare figure


@dataclass(frozen=True, slots=True)
class Label:
    """A text that names rows or columns."""

    axis: Axis
    source: int  # a header's row, a cell's column, SECTION or UNNAMED_TOTAL
    text: str


def spread(lines: Sequence[int], most: int = _SAMPLE) -> Sequence[int]:
    """A few lines from end to end."""
    return lines[:: len(lines) // most + 1]


def cell_value(table: Table, row: int, col: int) -> Value | None:
    """A cell's value or, in a data cell such as "W 24-17" or "Bryant (32)", the figure inside its text."""
    value = table.value(row, col)
    if value is None and col not in table.label_cols:
        text = table.grid[row][col]
        if (
            len(text) < 40
            and text[:1] != "#"
            and any(map(str.isdigit, text))
            and (found := scan_values(text))
        ):
            return found[0][2]
    return value


class Index:
    """Get it with `table.cached(Index)`. Each part is built when it is first needed."""

    def __init__(self, table: Table) -> None:
        self.table: Table = proxy(table)  # the table owns its index; a cycle would outlive its last use
        self.all = table.body_array, np.array(table.columns, np.intp)
        self.totals = table.total_rows, table.total_cols
        self._lines: dict[Label, np.ndarray] = {}
        self._samples: dict[tuple[int, int], list[Value]] = {}
        self._cells: dict[int, list[Label]] = {}
        self._numeric: dict[int, bool] = {}
        self._rows: dict[int, dict[str, np.ndarray]] = {}
        self._blobs: dict[int, str] = {}
        self._terms: dict[str, tuple[str, ...]] = {}
        found: dict[Label, list[int]] = defaultdict(list)
        # Where tables are stacked, each has its own header, whose labels hold for its rows alone.
        panels: dict[int, list[int]] = defaultdict(list)
        for row in table.body_rows if table.layout.panel_rows else ():
            panels[table.panel(row)].append(row)
        self._headers = _headers(table, {panel: rows[0] for panel, rows in panels.items()} or {0: 0})
        self.headers_of: dict[int, list[Label]] = {
            col: list(dict.fromkeys(x for own in self._headers.values() for x in own[col]))
            for col in table.columns
        }
        for col, labels in self.headers_of.items():
            for label in labels:
                found[label].append(col)
        self.panel_rows: dict[Label, np.ndarray] = {}
        for label in found if len(panels) > 1 else ():
            under = [
                rows for at, rows in panels.items() if any(label in own for own in self._headers[at].values())
            ]
            if len(under) < len(panels):
                self.panel_rows[label] = np.concatenate(under)
        self.headers = list(found)
        for row in table.body_rows if table.layout.heading_rows else ():
            for text in dict.fromkeys(table.section_path(row)):
                found[Label(ROWS, SECTION, text)].append(row)
        for row in sorted(table.total_rows):
            if not table.row_label(row):
                found[Label(ROWS, UNNAMED_TOTAL, "Total")].append(row)
        self.groups = [label for label in found if label.axis == ROWS]  # sections and unnamed totals
        self._lines = {label: np.array(lines, np.intp) for label, lines in found.items()}

    def headers_at(self, row: int, col: int) -> list[Label]:
        return self._headers[self.table.panel(row)][col]

    @lazy
    def data_cols(self) -> list[int]:
        table = self.table
        return [col for col in table.columns if col not in table.label_cols] or list(table.columns)

    def without_totals(self, axis: Axis, lines: np.ndarray) -> np.ndarray:
        """The lines that are not totals, unless all are."""
        if not self.totals[axis]:
            return lines
        plain = lines[self._is_plain[axis][lines]]
        return plain if len(plain) else lines

    @lazy
    def _is_plain(self) -> list[np.ndarray]:
        masks = [np.ones(size, bool) for size in (self.table.n_rows, self.table.n_cols)]
        for mask, totals in zip(masks, self.totals, strict=True):
            mask[list(totals)] = False
        return masks

    def lines(self, label: Label) -> np.ndarray:
        """The rows or columns that a label names, in order."""
        body, col = self.all[ROWS], label.source
        if label.axis == COLS or col not in self.headers_of:
            return self._lines.get(label, body[:0])
        if not self.is_long(col):
            return self._rows_by_text(col).get(label.text, body[:0])
        codes, texts = self.table.codes(col)
        try:
            return body[codes[body] == texts.index(label.text)]
        except ValueError:
            return body[:0]

    def labels_of(self, row: int, cols: Iterable[int]) -> list[Label]:
        """A row's sections, and its texts in some columns."""
        sections = [Label(ROWS, SECTION, text) for text in self.table.section_path(row)]
        return [*sections, *(Label(ROWS, col, self.table.text(row, col)) for col in cols)]

    def blank_code(self, col: int) -> int:
        """The code that a column's blank cells have in `table.codes`; -1 if it has none."""
        texts = self.table.codes(col)[1]
        known = texts.given if isinstance(texts, LazySequence) else texts  # no number or date is blank
        return known.index("") if "" in known else -1

    def _rows_by_text(self, col: int) -> dict[str, np.ndarray]:
        if col not in self._rows:
            codes, texts = self.table.codes(col)
            ordered, ends = sorted_by_code(self.all[ROWS], codes[self.all[ROWS]], len(texts))
            self._rows[col] = {text: ordered[ends[at] : ends[at + 1]] for at, text in enumerate(texts)}
        return self._rows[col]

    def sample(self, axis: Axis, line: int) -> list[Value]:
        """Values from across a line, if at least half of its filled cells have one."""
        if (axis, line) not in self._samples:
            table = self.table
            others = table.body_rows if axis == COLS else self.data_cols
            cells = [(other, line) if axis == COLS else (line, other) for other in spread(others)]
            values = [table.value(row, col) for row, col in cells if table.grid[row][col]]
            found = [value for value in values if value is not None]
            self._samples[axis, line] = found if 2 * len(found) >= len(values) else []
        return self._samples[axis, line]

    def is_numeric(self, col: int) -> bool:
        """Whether a column holds amounts, and not names or dates."""
        if col not in self._numeric:
            values = [] if col in self.table.label_cols else self.sample(COLS, col)
            self._numeric[col] = bool(values) and values[0].kind != "date"
        return self._numeric[col]

    @lazy
    def p_values(self) -> frozenset[int]:
        """The columns of p-values, which are no peers of the figures that they test."""
        named = (col for col, labels in self.headers_of.items() if _P_VALUE.search(labels[-1].text))
        return frozenset(col for col in named if all(value.number <= 1 for value in self.sample(COLS, col)))

    def is_long(self, col: int) -> bool:
        table = self.table
        if len(self.all[ROWS]) <= LONG_COLUMN:
            return False
        if table.is_typed(col) and len(np.unique(table.numbers(col)[: 10 * LONG_COLUMN])) > LONG_COLUMN + 1:
            return True  # its first rows tell
        return len(table.codes(col)[1]) > LONG_COLUMN

    def cells(self, col: int) -> list[Label]:
        """A column's distinct names and texts; nothing for a long column or one of bare figures."""
        if col not in self._cells:
            table, rows = self.table, self.all[ROWS]
            texts: Iterable[str] = ()
            if len(rows) <= LONG_COLUMN:
                texts = dict.fromkeys([table.text(row, col) for row in table.body_rows])
            elif self._has_names(col) and not self.is_long(col):
                codes, distinct = table.codes(col)
                texts = [distinct[code] for code in np.flatnonzero(np.bincount(codes[rows])).tolist()]
            named = self._has_names(col)
            self._cells[col] = [
                Label(ROWS, col, text)
                for text in texts
                if text and (named or (_WORDY.search(text) and not text[0].isdigit() and text[0].isalnum()))
            ]
        return self._cells[col]

    def _has_names(self, col: int) -> bool:
        values = self.sample(COLS, col)
        return not self.is_numeric(col) or all(1800 <= v.number <= 2100 and v.step == 1 for v in values)

    def terms(self, label: Label) -> tuple[str, ...]:
        if label.text not in self._terms:
            found = tuple(terms(name_words(label.text[:300])))
            if len(self._terms) > 20 * LONG_COLUMN:
                return found
            self._terms[label.text] = found
        return self._terms[label.text]

    @lazy
    def labels(self) -> list[Label]:
        """Every label but those of long columns."""
        return [*self.headers, *self.groups, *(x for col in self.table.columns for x in self.cells(col))]

    def search(self, col: int, wanted: Iterable[str], limit: int = 12) -> list[Label]:
        """The texts of a long column that hold the rarer of some words."""
        if not self._has_names(col) or self.table.holds_dates(col):  # dates are found as periods
            return []
        texts = self.table.codes(col)[1]
        if col not in self._blobs:
            self._blobs[col] = "\n".join(texts).lower() + "\n"
        blob, found = self._blobs[col], []
        for word in wanted:
            places, at = list[int](), -1
            while len(places) <= 50 * limit and (at := blob.find(word, at + 1)) >= 0:
                places.append(at)
            whole = [at for at in places if _stands_alone(blob, at, word)]
            if len(places) <= 50 * limit or (whole and len(whole) <= limit):
                found += [blob.count("\n", 0, at) for at in whole[:limit]]
        return [Label(ROWS, col, texts[code]) for code in dict.fromkeys(found)]


def sorted_by_code(lines: np.ndarray, codes: np.ndarray, size: int) -> tuple[np.ndarray, list[int]]:
    """The lines in the order of their codes, and where each code's lines start and end."""
    narrow = codes.astype(np.uint8 if size <= 2**8 else np.uint16) if size <= 2**16 else codes
    order = narrow.argsort(kind="stable")  # a radix sort, for narrow types
    return lines[order], [0, *np.bincount(codes, minlength=size).cumsum().tolist()]


def _headers(table: Table, panels: dict[int, int]) -> dict[int, dict[int, list[Label]]]:
    """For each panel, given by a row of it, each column's labels.

    Beside "Sales 2024", "Sales 2023" is two labels: a measure and a period.
    """
    top = table.header_rows or (0,)

    def labels(col: int, row: int) -> list[Label]:
        cells = table.header_cells(col, row)
        levels = [
            top[min(depth, len(top) - 1)] if at not in top else at for depth, (at, _) in enumerate(cells)
        ]
        path = zip(levels, table.header_path(col, row), strict=True)
        return [Label(COLS, level, text) for level, text in path] or [Label(COLS, top[-1], f"column {col}")]

    found = {panel: {col: labels(col, row) for col in table.columns} for panel, row in panels.items()}
    every = {label for own in found.values() for path in own.values() for label in path}
    parts = {
        label: two
        for label in every
        if any(map(str.isalpha, label.text)) and (two := _measure_and_period(label))
    }
    if len({period for _, period in parts.values()}) < 2:
        return found
    return {
        panel: {
            col: [part for label in path for part in parts.get(label, (label,))] for col, path in own.items()
        }
        for panel, own in found.items()
    }


def _measure_and_period(label: Label) -> tuple[Label, Label] | None:
    text = name_words(label.text[:200])
    dated = [(start, end) for start, end, value in scan_values(text) if period_of(value)]
    if len(dated) != 1:
        return None
    start, end = dated[0]
    rest = " ".join(f"{text[:start]} {text[end:]}".replace("( )", "").split()).strip(" ,-–")
    if not _WORDY.search(rest):
        return None
    return Label(COLS, label.source, rest), Label(COLS, PERIOD - label.source, text[start:end])


def _stands_alone(text: str, at: int, word: str) -> bool:
    continues = str.isdigit if word[0].isdigit() else str.isalpha
    return not (continues(text[at - 1]) or continues(text[at + len(word)]))
