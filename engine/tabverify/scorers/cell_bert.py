"""CellBERT: each cell, with its row and column header, as the premise of the statement."""

from collections.abc import Collection, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from tabverify.runtime.batching import pad
from tabverify.runtime.bundle import Member
from tabverify.scorers.base import Opinion, Query
from tabverify.scorers.matching import terms
from tabverify.scorers.network import Network, load_tokenizer, softmax
from tabverify.table import Table
from tabverify.table.grid import Cell, clean

HEADERS = ("row", "column")
_BATCH, _LENGTH_STEP = 16, 3  # on the CPU: larger batches gain nothing, and padding costs
_CHARS_A_TOKEN = 20  # no text that fits is longer, and a huge cell is cut before it is tokenized


class Premise(NamedTuple):
    text: str
    cells: list[Cell]  # all that read the same, so that the network sees them once
    terms: frozenset[str]


class CellEncoder:
    """`headers` names those that stand beside the cell. The tokenizer is set to truncate, so pass its own."""

    def __init__(
        self, tokenizer: Tokenizer, max_length: int = 512, headers: Collection[str] = HEADERS
    ) -> None:
        self.tokenizer, self.headers = tokenizer, headers
        self._max_chars = max_length * _CHARS_A_TOKEN
        tokenizer.enable_truncation(max_length)

    def premises(self, table: Table) -> list[Premise]:
        """The distinct premises of a table's cells. A merged cell counts once, and a blank one not at all."""
        return table.cached(self._read)

    def encode(self, premise: str, statement: str) -> tuple[dict[str, np.ndarray], bool]:
        """The network's inputs, unpadded, and whether they had to be cut."""
        encoding = self.tokenizer.encode(premise[: self._max_chars], clean(statement))
        features = {
            "input_ids": np.array(encoding.ids),
            "attention_mask": np.array(encoding.attention_mask),
            "token_type_ids": np.array(encoding.type_ids),
        }
        return features, bool(encoding.overflowing) or len(premise) > self._max_chars

    def _read(self, table: Table) -> list[Premise]:
        above = [
            " ".join(table.header_path(col)) if "column" in self.headers else ""
            for col in range(table.n_cols)
        ]
        cells: dict[tuple[str, str, str], list[Cell]] = {}
        for row, texts in enumerate(table.grid):
            left = texts[0] if "row" in self.headers else ""
            for col, text in enumerate(texts):
                if text and table.origin(row, col) == (row, col):
                    cells.setdefault((left, text, above[col]), []).append((row, col))
        part_terms = {part: terms(part) for part in set().union(*cells)}
        return [
            Premise(
                " ".join(filter(None, parts)), places, frozenset().union(*map(part_terms.__getitem__, parts))
            )
            for parts, places in cells.items()
        ]


class CellBertScorer:
    """Cell relevance from one run of the network for each distinct premise on the shortlist."""

    def __init__(self, member: Member) -> None:
        options = member.options
        tokenizer = load_tokenizer(member.path("tokenizer.json"))
        self.encoder = CellEncoder(tokenizer, options["max_length"], options["headers"])
        self.network = Network(member)
        self.min_matches: int = options["min_matches"]
        self.max_premises: int = options["max_premises"]

    def score(self, queries: Sequence[Query]) -> list[Opinion]:
        return [self._score(query) for query in queries]

    def _score(self, query: Query) -> Opinion:
        premises = self.encoder.premises(query.table)
        wanted = set(terms(query.statement))
        matches = np.array([len(wanted & premise.terms) for premise in premises])
        listed = np.argsort(-matches, kind="stable")[: np.count_nonzero(matches >= self.min_matches)]
        chosen = [premises[place] for place in listed[: self.max_premises]]
        encoded = [self.encoder.encode(premise.text, query.statement) for premise in chosen]
        answers = self._relevance([features for features, _ in encoded])
        cells = {
            cell: answer for premise, answer in zip(chosen, answers, strict=True) for cell in premise.cells
        }
        return Opinion(cells=cells, pruned=len(chosen) < len(listed) or any(cut for _, cut in encoded))

    def _relevance(self, sequences: Sequence[dict[str, np.ndarray]]) -> list[float]:
        """One query's cells share batches. No other query's join them, so int8's scales cannot carry over."""
        session = self.network.session
        if session.device != "cpu":
            return [answer["relevant"] for answer in self.network.probabilities(sequences)]
        steps = [len(features["input_ids"]) // _LENGTH_STEP for features in sequences]
        relevance, output = np.zeros(len(sequences)), self.network.labels.index("relevant")
        for _, group in groupby(sorted(range(len(steps)), key=steps.__getitem__), steps.__getitem__):
            places = list(group)
            for start in range(0, len(places), _BATCH):
                chosen = places[start : start + _BATCH]
                batch = pad([sequences[place] for place in chosen])
                logits = session.run({name: batch[name] for name in session.inputs})[0]
                relevance[chosen] = softmax(logits)[:, output]
        return relevance.tolist()
