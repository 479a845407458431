"""TableBERT: any BERT-like classifier over a statement and a linearised table."""

from collections.abc import Sequence
from enum import IntEnum

import numpy as np
from tokenizers import Encoding, Tokenizer

from tabverify.errors import BundleError
from tabverify.runtime.bundle import Member
from tabverify.scorers.base import Opinion, Query
from tabverify.scorers.linearise import digest
from tabverify.scorers.matching.focus import Focus, focus_on
from tabverify.scorers.matching.index import keys
from tabverify.scorers.matching.similarity import cell_similarity
from tabverify.scorers.matching.tokens import TOKEN
from tabverify.scorers.network import Network, load_tokenizer
from tabverify.table import Table

Features = dict[str, np.ndarray]


class Mark(IntEnum):
    """The token types of the "digest" layout, which tell a small network what matched."""

    STATEMENT = 0
    TABLE = 1
    SHOWN = 2  # a word of the statement that the digest has too
    ELSEWHERE = 3  # one that only the rest of the table has
    ABSENT = 4
    MATCHED = 5  # a word of the digest that the statement has too


class TableEncoder:
    """Queries to network inputs, for training and serving alike.

    The layout "paper" is the whole table, row by row, pruned only when it does not fit. "digest" is a
    few sentences on the cells that the statement points to, with matches marked in the token types.
    """

    def __init__(self, tokenizer: Tokenizer, layout: str, max_length: int) -> None:
        if layout not in ("paper", "digest"):
            raise BundleError(f'damaged bundle: the layout {layout!r} is neither "paper" nor "digest"')
        self.tokenizer, self.layout = tokenizer, layout
        self.room = max_length - tokenizer.num_special_tokens_to_add(True)

    def encode(self, query: Query) -> tuple[Features, bool]:
        """The inputs, and whether they leave out part of the table or the statement."""
        table, statement = query
        first = self._tokens(statement)
        cut = len(first) > self.room * 2 // 3
        first.truncate(self.room * 2 // 3)
        room = self.room - len(first)
        if self.layout == "paper":
            text, pruned = self._whole(table, statement, room)
        else:
            focus = focus_on(table, statement)
            text = digest(table, focus)
            shown_cols = len(focus.cols) + len(table.label_cols)
            pruned = len(focus.rows) < len(table.body_rows) or shown_cols < len(table.columns)
        second = self._tokens(text)
        cut |= len(second) > room
        second.truncate(room)
        pair = self.tokenizer.post_process(first, second)
        types = np.array(pair.type_ids, np.int64)
        if self.layout == "digest":
            types[np.array(pair.special_tokens_mask) == 0] = _marks(focus, statement, first, text, second)
        ids = np.array(pair.ids, np.int64)
        return {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": types}, pruned or cut

    def _tokens(self, text: str) -> Encoding:
        # Half a surrogate pair, which JSON can carry, is no text to the tokenizer.
        return self.tokenizer.encode(text.encode("utf-8", "replace").decode(), add_special_tokens=False)

    def _whole(self, table: Table, statement: str, room: int) -> tuple[str, bool]:
        from tabverify.scorers.tapas.pruning import select

        scores = cell_similarity(table, statement)
        body, columns = np.array(table.body_rows, int), list(table.columns)
        # Each cell costs a token at least, so no more rows or columns than this can fit.
        rows = np.sort(body[np.argsort(-scores[body].sum(axis=1), kind="stable")[: room // 2]])
        cols = sorted(sorted(columns, key=lambda col: -scores[:, col].max())[: room // 4])
        headers = [" ".join(table.header_path(col)) for col in cols]
        cells = [
            [f"{head} is {table.grid[row][col]};".lstrip() for head, col in zip(headers, cols, strict=True)]
            for row in rows
        ]
        costs = {text: len(self._tokens(text)) for text in {text for line in cells for text in line}}
        matrix = np.array([[0] * len(cols)] + [[costs[text] for text in line] for line in cells])
        caption = self._tokens(table.context)
        spare = max(room // 4, room - int(matrix.sum()))
        context = table.context if len(caption) <= spare else table.context[: caption.offsets[spare - 1][1]]
        budget = room - min(len(caption), spare)
        kept_rows, kept_cols = np.arange(len(matrix)), np.arange(len(cols))
        if matrix.sum() > budget:
            column_scores = scores[:, cols].max(axis=0) + scores[list(table.header_rows)][:, cols].sum(axis=0)
            row_scores = np.concatenate([[0], scores[rows].sum(axis=1)])
            kept_rows, kept_cols = select(matrix, column_scores, row_scores, budget)
        lines = [" ".join(cells[row - 1][col] for col in kept_cols)[:-1] + "." for row in kept_rows[1:]]
        pruned = len(lines) < len(body) or len(kept_cols) < len(columns) or context != table.context
        return " ".join([context, *(lines or headers)]).strip(), pruned


def _marks(focus: Focus, statement: str, first: Encoding, text: str, second: Encoding) -> list[int]:
    shown = keys(text)
    stated = {
        stem: Mark.SHOWN
        if stem in shown
        else Mark.ELSEWHERE
        if focus.body_counts[place] or place in focus.in_header or place in focus.in_context
        else Mark.ABSENT
        for place, stem in enumerate(focus.stems)
    }
    matched = dict.fromkeys(stated, Mark.MATCHED)
    return _spread(statement, first, stated, Mark.STATEMENT) + _spread(text, second, matched, Mark.TABLE)


def _spread(text: str, tokens: Encoding, marks: dict[str, Mark], default: Mark) -> list[int]:
    """Each token takes the mark of the word that it is a piece of."""
    by_character = [int(default)] * (len(text) + 1)
    for word in TOKEN.finditer(text):
        if mark := marks.get(next(iter(keys(word[0])), "")):
            by_character[word.start() : word.end()] = [mark] * len(word[0])
    return [by_character[start] for start, _ in tokens.offsets]


class TableBert:
    def __init__(self, member: Member) -> None:
        tokenizer = load_tokenizer(member.path("tokenizer.json"))
        self.encoder = TableEncoder(tokenizer, member.options["layout"], member.options["max_length"])
        self.network = Network(member)

    def score(self, queries: Sequence[Query]) -> list[Opinion]:
        encoded = [self.encoder.encode(query) for query in queries]
        verdicts = self.network.probabilities([features for features, _ in encoded])
        return [
            Opinion(verdict, pruned=pruned) for verdict, (_, pruned) in zip(verdicts, encoded, strict=True)
        ]
