"""The few rows and columns that a statement's words point to."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from itertools import islice

import numpy as np

from tabverify.scorers.matching.cues import CUE_OF
from tabverify.scorers.matching.facts import Cell, Facts, amount
from tabverify.scorers.matching.index import WEAK_WORDS, WordIndex, keys
from tabverify.scorers.matching.tokens import stem, tokenize
from tabverify.table import Table
from tabverify.values import scan_values

Hits = dict[int, float]  # by the place of a stem in the statement: how strongly it matches

CANDIDATE_ROWS = 48  # looked at closely; a longer table is first narrowed by vectorised scores
MOST_LINES = 3  # rows, and columns, chosen for one statement
MIN_GAIN = 0.35  # what one more line must explain
KEPT = 64  # statements for each table: the members of an ensemble ask for the same ones in turn

# The 4 of "in Table 4" is no claim about a cell.
_REFERENCE = re.compile(r"\b(?:table|figure|fig\.?) ?[a-z]?\d{1,2}\b(?![.,]\d)", re.IGNORECASE)


def _recent(table: Table) -> dict[str, "Focus"]:
    return {}


def focus_on(table: Table, statement: str) -> "Focus":
    kept = table.cached(_recent)
    if (focus := kept.get(statement)) is None:
        if len(kept) >= KEPT:
            kept.clear()
        focus = kept[statement] = Focus(table, statement)
    return focus


class Focus:
    """A statement matched against a table. It keeps no reference to the table, which keeps it."""

    def __init__(self, table: Table, statement: str) -> None:
        facts = table.cached(Facts)
        self.words = tokenize(statement)
        self.cues = Counter(CUE_OF[word] for word in self.words if word in CUE_OF)
        if self.cues["max"] and self.cues["min"]:  # in "the lowest Max", the second is a header
            first = next(CUE_OF[word] for word in self.words if CUE_OF.get(word) in ("max", "min"))
            self.cues["range"] += 1
            del self.cues["min" if first == "max" else "max"]
        claim = _REFERENCE.sub(" ", statement)
        self.stems = list(keys(claim))
        self.figures = [value.number for _, _, value in scan_values(claim)]
        self.in_context = {place for place, key in enumerate(self.stems) if key in facts.context}
        self._match(table, facts)

        self.col_hits = {col: self._merged(table.header_cells(col)) for col in table.columns}
        self.in_header = {place for hits in self.col_hits.values() for place in hits}
        by_row = defaultdict(list)
        for cell in self.hits:
            by_row[cell[0]].append(cell)
        self.row_hits = {
            row: self._merged([*by_row[row], *table.label_cells(row), *by_row[_section(table, row)]])
            for row in self.candidates
        }
        self.rows = _cover(self.row_hits, self._taken_by_headers())
        self.cols = self._choose_columns(table)  # best first, without those that name the rows
        self.pair = self._compared(table, facts)

    def _match(self, table: Table, facts: Facts) -> None:
        index = table.cached(WordIndex)
        places, cells = index.find(self.stems)
        rows = cells // table.n_cols
        _, inverse, counts = np.unique(cells, return_inverse=True, return_counts=True)
        # A cell named whole says more than one word of it, and a name more than a figure, which may be false.
        cover = counts[inverse] / index.sizes[cells]
        weights = np.array([0.3 if s in WEAK_WORDS else 0.8 if s[0].isdigit() else 1.0 for s in self.stems])
        naming = ~facts.in_body[rows] | facts.is_label[cells % table.n_cols]
        strengths = np.where(naming & (cover == 1), 1.0, weights[places] * (0.3 + 0.7 * cover))
        in_body = facts.in_body[rows]
        self.body_counts = np.bincount(places[in_body], minlength=len(self.stems)).tolist()
        self.candidates = list(table.body_rows[: CANDIDATE_ROWS + 1])
        if len(self.candidates) > CANDIDATE_ROWS:
            rarity = 1 / np.sqrt(np.maximum(self.body_counts, 1))
            scores = np.bincount(rows, strengths * rarity[places], table.n_rows) + facts.in_body * 1e-6
            scores *= facts.in_body
            self.candidates = sorted(np.argsort(-scores, kind="stable")[:CANDIDATE_ROWS].tolist())
            near = ~facts.in_body
            near[self.candidates] = True
            places, cells, strengths = (array[near[rows]] for array in (places, cells, strengths))
        self.hits: dict[Cell, Hits] = {}
        for place, cell, strength in zip(places.tolist(), cells.tolist(), strengths.tolist(), strict=True):
            self.hits.setdefault(divmod(cell, table.n_cols), {})[place] = strength

    def _merged(self, cells: Iterable[Cell]) -> Hits:
        merged: Hits = {}
        for cell in cells:
            for place, strength in self.hits.get(cell, {}).items():
                if strength > merged.get(place, 0):
                    merged[place] = strength
        return merged

    def _taken_by_headers(self) -> Hits:
        """How far each word is used up by naming a column. The 2 of "Dose 2" must not also pick row 2."""
        taken = dict.fromkeys(self.in_header, 0.3)
        said = Counter(map(stem, self.words))
        for (row, _), hits in self.hits.items():
            for place in hits.keys() & self.in_header:
                if row not in self.row_hits and place - 1 in hits and said[self.stems[place]] == 1:
                    taken[place] = max(taken[place], 1.0 if self.stems[place].isdigit() else hits[place])
        return taken

    def strength(self, cell: Cell) -> float:
        return sum(self.hits.get(cell, {}).values())

    def _choose_columns(self, table: Table) -> list[int]:
        held: Counter[int] = Counter()
        for row, col in self.hits:
            if row in self.rows and col in self.col_hits:
                held[col] = max(held[col], self.strength((row, col)))  # type: ignore[assignment]
        # Among headers that match alike, one over a matching cell comes first.
        named = _cover({col: self.col_hits[col] for col in sorted(table.columns, key=lambda c: -held[c])}, {})
        self.named_cols = named
        found = [col for col, strength in held.most_common() if strength > MIN_GAIN]
        chosen = (col for col in dict.fromkeys(named + found) if col not in table.label_cols)
        return list(islice(chosen, MOST_LINES + 1))

    def _compared(self, table: Table, facts: Facts) -> tuple[Cell, Cell] | None:
        """The two cells that a comparison would be about, in the order of their mention."""
        named = [col for col in self.named_cols if col in self.cols]
        if len(self.rows) > 1:
            first, second = _by_mention(self.rows[:2], self.row_hits)
            cols = self.cols + facts.value_cols[:8]
            col = next((col for col in cols if amount(table, (first, col)) is not None), cols[0])
            return (first, col), (second, col)
        if len(named) > 1 and self.candidates:
            first, second = _by_mention(named[:2], self.col_hits)
            row = (self.rows or self.candidates)[0]
            return (row, first), (row, second)
        return None

    def order(self, table: Table) -> int | None:
        """1 if the first of the pair is higher, -1 if lower, 0 if the same; None if unclear."""
        if self.pair is None:
            return None
        first, second = (amount(table, cell) for cell in self.pair)
        if first is None or second is None:
            return 0 if len({table.grid[row][col] for row, col in self.pair}) == 1 else None
        return (first > second) - (first < second)


def _section(table: Table, row: int) -> int:
    section = table.section_row(row)
    return -1 if section is None else section


def _cover(lines: Mapping[int, Hits], explained: Hits) -> list[int]:
    """Greedily, the lines that each explain most of what those before them left."""
    lines = {line: hits for line, hits in lines.items() if hits}
    chosen: list[int] = []
    while lines and len(chosen) < MOST_LINES:
        gains = {
            line: sum(max(0.0, strength - explained.get(place, 0.0)) for place, strength in hits.items())
            for line, hits in lines.items()
        }
        best = max(gains, key=gains.__getitem__)
        if gains[best] < (MIN_GAIN if chosen else 0.25):
            break
        chosen.append(best)
        explained = explained | {
            place: max(s, explained.get(place, 0.0)) for place, s in lines.pop(best).items()
        }
    return chosen


def _by_mention(two: list[int], hits: Mapping[int, Hits]) -> list[int]:
    shared = hits[two[0]].keys() & hits[two[1]].keys()
    return sorted(two, key=lambda line: min(hits[line].keys() - shared, default=0))
