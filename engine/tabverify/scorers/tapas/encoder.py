"""A table and a statement as TAPAS's inputs: the ids of transformers' TapasTokenizer, without pandas."""

import re
from collections.abc import Sequence
from itertools import chain

import numpy as np
from tokenizers import Tokenizer

from tabverify.scorers.base import Query
from tabverify.scorers.tapas.layout import FlatTable
from tabverify.scorers.tapas.numeric import NumericColumn, find_numerics
from tabverify.scorers.tapas.pruning import select
from tabverify.table import Table
from tabverify.table.grid import clean

# The seven token types, in the network's order.
SEGMENT, COLUMN, ROW, PREVIOUS_ANSWER, RANK, INVERSE_RANK, RELATION = range(7)
TYPE_SIZES = (3, 256, 256, 2, 256, 256, 10)
EMPTY = "[EMPTY]"

_ALPHANUMERIC = re.compile(r"[^\W_]")


class _Cells:
    """What depends on the table alone. A column's numbers are read when it is first shown."""

    def __init__(self, flat: FlatTable, ids: dict[str, list[int]]) -> None:
        self.flat, self.ids = flat, ids
        self.costs = np.array([[len(ids[text]) for text in row] for row in flat.texts])
        self.total = int(self.costs.sum())
        self._numeric: dict[int, tuple[NumericColumn, np.ndarray]] = {}

    def numeric(self, col: int) -> tuple[NumericColumn, np.ndarray]:
        """A column's values, and every row's rank and inverse rank in the whole table."""
        if col not in self._numeric:
            column = NumericColumn.read([row[col] for row in self.flat.texts[1:]])
            ranks = np.zeros((len(self.costs), 2), np.int64)
            ranks[column.rows + 1] = np.transpose(column.ranks())
            self._numeric[col] = column, ranks
        return self._numeric[col]


class TapasEncoder:
    """Encodes what fits id for id like TapasTokenizer, and prunes what does not."""

    def __init__(
        self,
        tokenizer: Tokenizer,
        max_length: int = 512,
        type_sizes: Sequence[int] = TYPE_SIZES,
        cell_positions: bool = True,
    ) -> None:
        self.tokenizer, self.max_length, self.cell_positions = tokenizer, max_length, cell_positions
        self._top_ids = np.array(type_sizes) - 1
        self._max_shape = (type_sizes[ROW], type_sizes[COLUMN] - 1)  # column 0 is the statement's
        self._cls, self._sep, unknown, empty = map(tokenizer.token_to_id, ("[CLS]", "[SEP]", "[UNK]", EMPTY))
        self._empty = unknown if empty is None else empty

    def encode(self, query: Query) -> tuple[dict[str, np.ndarray], bool]:
        """The network's inputs, unpadded, and whether anything had to be left out."""
        cells = query.table.cached(self._read)
        (statement,) = self._tokenize([clean(query.statement)])
        rows, cols = map(np.arange, cells.costs.shape)
        pruned = (
            len(statement) + 2 + cells.total > self.max_length
            or len(rows) > self._max_shape[0]
            or len(cols) > self._max_shape[1]
        )
        if pruned:
            statement = statement[: self.max_length - 2 - min(cells.total, self.max_length // 2)]
            budget = self.max_length - 2 - len(statement)
            rows, cols = select(cells.costs, *cells.flat.relevance(query.statement), budget, self._max_shape)

        texts = cells.flat.texts
        pieces = [[self._cls, *statement, self._sep]]
        pieces += [cells.ids[texts[row][col]][: self.max_length] for row in rows for col in cols]
        lengths = np.array([len(piece) for piece in pieces])
        types = np.vstack([np.zeros(7, np.int64), self._cell_types(cells, rows, cols, query.statement)])
        positions = np.arange(lengths.sum())
        if self.cell_positions:
            positions -= np.repeat(lengths.cumsum() - lengths, lengths)
        features = {
            "input_ids": np.fromiter(chain.from_iterable(pieces), np.int64),
            "attention_mask": np.ones(len(positions), np.int64),
            "token_type_ids": np.repeat(types, lengths, axis=0),
            "position_ids": positions,
        }
        return {name: array[: self.max_length] for name, array in features.items()}, pruned

    def _cell_types(self, cells: _Cells, rows: np.ndarray, cols: np.ndarray, statement: str) -> np.ndarray:
        figures = list(dict.fromkeys(find_numerics(statement)))
        types = np.zeros((len(rows), len(cols), 7), np.int64)
        types[..., SEGMENT] = 1
        types[..., COLUMN] = 1 + np.arange(len(cols))
        types[..., ROW] = np.arange(len(rows))[:, None]
        for place, col in enumerate(cols.tolist()):
            column, ranks = cells.numeric(col)
            types[:, place, RANK : INVERSE_RANK + 1] = ranks[rows]
            relations = np.zeros(len(ranks), np.int64)
            relations[column.rows + 1] = column.relations(figures)
            types[:, place, RELATION] = relations[rows]
        # A long column has more ranks than the network has embeddings.
        return np.minimum(types, self._top_ids).reshape(-1, 7)

    def _read(self, table: Table) -> _Cells:
        flat = table.cached(FlatTable)
        texts = list(set().union(*flat.texts))
        return _Cells(flat, dict(zip(texts, self._tokenize(texts), strict=True)))

    def _tokenize(self, texts: Sequence[str]) -> list[list[int]]:
        return [
            [self._empty]
            if _is_placeholder(text)
            else self.tokenizer.encode(text, add_special_tokens=False).ids
            for text in texts
        ]


def _is_placeholder(text: str) -> bool:
    """Dashes, ticks and "n/a" are one special token to TAPAS. A blank cell has no token at all."""
    return bool(text) and (text.strip().lower() in ("n/a", "nan") or not _ALPHANUMERIC.search(text))
