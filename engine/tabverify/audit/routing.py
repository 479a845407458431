"""Choose the few tables that a sentence is read against."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tabverify.audit.prose import Sentence
from tabverify.parse.mentions import Mention
from tabverify.program.rounding import digits, tolerance
from tabverify.table import Table
from tabverify.table.index import COLS, Index
from tabverify.text.words import is_content, terms

FEW = 3  # with no more tables than this, each is tried
BY_WORDS, BY_FIGURES = 2, 2  # otherwise, how many are chosen on each ground
NEAR = 2  # tables away from the sentence
_CITED = re.compile(r"\b(?:tables?|tab\.?|exhibit) ?([A-Z]?\d+(?:\.\d+)?|[IVX]+)\b", re.IGNORECASE)
_SCALES = (1.0, 1e3, 1e6, 1e9)
_LONG = 2_000  # rows; the figures of a longer table are not indexed


class Route(NamedTuple):
    """A table to try, and how it stands to the sentence."""

    table: int
    distance: int = 0  # the tables between them
    cited: bool = False


class Router:
    def __init__(self, tables: Sequence[Table], n_own: int) -> None:
        """The first `n_own` tables stand in the document, in order, and the rest were given beside it."""
        self._n_own = n_own
        self._usable = [at for at, table in enumerate(tables) if at >= n_own or _holds_data(table)]
        self._names = {
            found[1].lower(): at for at in self._usable if (found := _CITED.search(tables[at].name))
        }
        self._labels: list[tuple[int, int]] = []  # each label's table and number of terms
        self._postings: dict[str, list[int]] = defaultdict(list)
        self._unscaled: set[int] = set()  # the document's tables that state no scale
        amounts: list[tuple[float, int]] = []
        for at in self._usable if n_own or len(self._usable) > FEW else ():
            index = tables[at].cached(Index)
            for label in index.labels:
                own = {term for term in index.terms(label) if is_content(term) and not term[0].isdigit()}
                for term in own:
                    self._postings[term].append(len(self._labels))
                self._labels.append((at, len(own)))
            cols = index.data_cols if len(tables[at].body_rows) < _LONG else ()
            values = [
                value for col in cols for row in tables[at].body_rows if (value := tables[at].value(row, col))
            ]
            amounts += [(abs(value.number), at) for value in values if value.kind == "number"]
            if at < n_own and all(value.scale == 1 for value in values):
                self._unscaled.add(at)
        self._rarity = {
            term: math.log(1 + len(self._usable) / len({self._labels[label][0] for label in labels}))
            for term, labels in self._postings.items()
        }
        self._amounts, self._owners = np.array(sorted(amounts)).reshape(-1, 2).T

    def routes(self, sentence: Sentence, figures: Sequence[Mention]) -> list[Route]:
        """The tables worth trying, likeliest first."""
        cited = [
            self._names[name] for name in map(str.lower, _CITED.findall(sentence.text)) if name in self._names
        ]
        if self._names and not cited and any(word[0][0] in "Tt" for word in _CITED.finditer(sentence.text)):
            return []  # it speaks of a table that the document does not have
        chosen = self._usable
        if len(chosen) > FEW:
            fit = self._fit(sentence.text, 1.0) + self._fit(sentence.context, 0.3)
            scores = {at: score * (1 + 2 / (1 + self._distance(sentence, at))) for at, score in fit.items()}
            ranked = sorted(scores, key=lambda at: (-scores[at], at))
            hits = Counter(at for figure in figures for at in self.holding(figure) if at in scores)
            near = [at for at in ranked if self._distance(sentence, at) < NEAR][:1]
            if (
                not figures and self._n_own
            ):  # with nothing to trace, only a table beside it that it plainly names
                plain = self._fit(sentence.text, 1.0, whole=True)
                ranked, near = [], [at for at in near if at in plain]
            holding = sorted(hits, key=lambda at: (-hits[at] * scores[at], at))
            chosen = [*cited[:FEW], *holding[:BY_FIGURES], *ranked[:BY_WORDS], *near]
        return [Route(at, self._distance(sentence, at), at in cited) for at in dict.fromkeys(chosen)]

    def _distance(self, sentence: Sentence, table: int) -> int:
        below = sentence.passage.tables_before
        return 0 if table >= self._n_own else table - below if table >= below else below - 1 - table

    def _fit(self, text: str, weight: float, whole: bool = False) -> Counter[int]:
        """For each table, how well the text names its best label: rare words count, and so does all of it."""
        shared: dict[int, list[float]] = defaultdict(list)
        for term in dict.fromkeys(terms(text)):
            for label in self._postings.get(term, ()):
                shared[label].append(self._rarity[term])
        best: dict[int, float] = {}
        for label, rarities in shared.items():
            table, size = self._labels[label]
            if whole and len(rarities) < size:
                continue
            best[table] = max(best.get(table, 0.0), weight * sum(rarities) * len(rarities) / size)
        return Counter(best)

    def holding(self, figure: Mention, scales: Sequence[float] = _SCALES) -> set[int]:
        """The tables with a cell that rounds to a figure, in any scale. Fewer digits would match by
        chance.
        """
        said, found = figure.value, set[int]()
        if said.kind == "number" and digits(said) > 1 + (not said.scaled):
            for scale in scales:
                size, margin = abs(said.amount) / scale, tolerance(said, False) / scale
                low, high = self._amounts.searchsorted([size - margin, size + margin])
                found.update(map(int, self._owners[low : min(high, low + 50)].tolist()))
        return found

    def scales(self, figures: Sequence[Mention]) -> dict[int, float]:
        """For tables that state no scale, the one in which the prose quotes them; else that of the other
        tables.
        """
        votes: dict[int, Counter[float]] = defaultdict(Counter)
        for figure in {
            one.value: one for one in figures if digits(one.value) > 2 and one.value.amount >= 1e4
        }.values():
            for scale in _SCALES:
                for at in self.holding(figure, (scale,)):
                    votes[at][scale] += 1
        overall = sum(votes.values(), Counter[float]())
        chosen = {
            at: (
                Counter(votes[at]) + Counter({k: 1.5 * n / overall.total() for k, n in overall.items()})
            ).most_common(1)
            for at in self._unscaled
        }
        return {
            at: top[0][0] for at, top in chosen.items() if top and top[0][0] > 1 and overall[top[0][0]] > 2
        }


def _holds_data(table: Table) -> bool:
    """Bullets, signature blocks and contents pages are tables for their layout alone."""
    index = table.cached(Index)
    if len(table.columns) < 2 or not table.body_rows:
        return False
    if any(label.text.lower().rstrip(".") in ("page", "page no", "pages") for label in index.headers):
        return False
    if any(index.sample(COLS, col) for col in index.data_cols):
        return True
    cells = [table.grid[row][col] for row in table.body_rows[:20] for col in table.columns]
    return (
        bool(table.header_rows)
        and max(map(len, cells)) < 120
        and len(table.grid[table.body_rows[0]][table.columns[0]]) > 1
    )
