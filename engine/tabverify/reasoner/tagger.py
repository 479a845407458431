"""Read a statement with the tagging network: its clauses, their heads, and the role of each word."""

import re
from collections.abc import Sequence
from functools import lru_cache
from heapq import nlargest
from itertools import accumulate, pairwise
from math import exp
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tabverify.reasoner.links.index import CELL, HEADER, NAME, SECTION, LabelIndex
from tabverify.reasoner.syntax import DIRECTIONS, MEASURES, QUANTIFIERS, RELATIONS, ROLES, Clause, Head, Span
from tabverify.reasoner.terms import is_year, terms, weight

if TYPE_CHECKING:
    from tokenizers import Tokenizer

MAX_PIECES = 256  # a longer statement is reported as not understood
PIECES_PER_WORD = 3  # a rare name's tail says nothing of its role; linking sees the whole word
HEADS_KEPT = 3
# A head or a role this much less likely than the best, in log-probability, is not tried.
HEAD_GAP, RIVAL_GAP = 3.5, 2.5
N_FLAGS = 16

# The network gives logits over each of these for every word.
OUTPUTS = {
    "role": len(ROLES),
    "begins": 2,
    "relation": len(RELATIONS),
    "absent": 2,
    "opens": 2,
    "measure": len(MEASURES),
    "quantifier": len(QUANTIFIERS),
    "direction": len(DIRECTIONS),
    "negated": 2,
}
_AT = dict(zip(OUTPUTS, (slice(*ends) for ends in pairwise((0, *accumulate(OUTPUTS.values())))), strict=True))
_STARTS = np.array([part.start for part in _AT.values()])
_OWNERS = np.repeat(np.arange(len(OUTPUTS)), list(OUTPUTS.values()))
_WORD = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+|[^\s*`]")  # asterisks and backticks are Markdown emphasis


class Words(NamedTuple):
    """A statement's words as the network takes them."""

    offsets: list[tuple[int, int]]
    pieces: list[tuple[int, ...]]
    flags: list[int]


class WordEncoder:
    """Words to word pieces, with flags that say where in the table each word stands."""

    def __init__(self, tokenizer: "Tokenizer") -> None:
        self._tokenizer = tokenizer
        self._first, self._last, self._unknown = map(tokenizer.token_to_id, ("[CLS]", "[SEP]", "[UNK]"))
        self._word = lru_cache(maxsize=20_000)(self._encode_word)

    def _encode_word(self, word: str) -> tuple[tuple[int, ...], str]:
        if word[0].isdigit() and not is_year(word):
            # Hiding the figure gives a statement and its twin with another figure the same reading.
            return self._word("seven")[0], ""
        shown = "2000" if is_year(word) else word
        ids = self._tokenizer.encode(shown, add_special_tokens=False).ids or [self._unknown]
        found = terms(word)
        return tuple(ids), found[0] if found and weight(found[0]) == 1 else ""

    def pieces(self, word: str) -> tuple[int, ...]:
        return self._word(word[:40])[0]

    def words(self, text: str, index: LabelIndex) -> Words:
        result = Words([], [], [])
        for match in _WORD.finditer(text):
            pieces, term = self._word(match[0].lower()[:40])
            kinds = index.kinds.get(term, 0)
            result.offsets.append(match.span())
            result.pieces.append(pieces)
            result.flags.append(
                bool(kinds & 1 << HEADER)
                | bool(kinds & (1 << NAME | 1 << SECTION)) << 1
                | bool(kinds & 1 << CELL) << 2
                | (term in index.context) << 3
            )
        return result

    def inputs(self, pieces: Sequence[Sequence[int]], flags: Sequence[int]) -> tuple[list[int], ...]:
        """The piece ids, the flag of each piece, and the position of each word's first piece."""
        ids, marks, firsts = [self._first], [0], []
        for word, flag in zip(pieces, flags, strict=True):
            firsts.append(len(ids))
            ids += word[:PIECES_PER_WORD]
            marks += [flag] * (len(ids) - len(marks))
        return [*ids, self._last], [*marks, 0], firsts


def feeds(ids: Sequence[int], flags: Sequence[int]) -> dict[str, NDArray[np.int64]]:
    """The network's inputs for one statement. Flags take the place of BERT's segments."""
    rows = np.array((ids, flags, [1] * len(ids)), np.int64)
    return {"input_ids": rows[0], "token_type_ids": rows[1], "attention_mask": rows[2]}


def decode(text: str, offsets: Sequence[tuple[int, int]], logits: NDArray[np.float32]) -> list[Clause]:
    """The clauses that the network's logits, one row a word, describe."""
    scores = logits - np.logaddexp.reduceat(logits, _STARTS, axis=1)[:, _OWNERS]
    role_scores = scores[:, _AT["role"]]
    roles = role_scores.argmax(1).tolist()
    doubts = (-role_scores.max(1)).tolist()
    begins = scores[:, _AT["begins"]].argmax(1).tolist()
    runs: list[list[int]] = []
    for at, role in enumerate(roles):
        if role and runs and runs[-1][1] == at and not begins[at]:
            runs[-1][1] += 1
        elif role:
            runs.append([at, at + 1])

    opens = [at for at in np.flatnonzero(scores[:, _AT["opens"]].argmax(1)).tolist() if at]
    cuts = [0]
    for at in opens:  # a clause needs a span of its own, and cannot open inside one
        before = any(cuts[-1] <= first < at for first, _ in runs)
        if before and runs[-1][0] >= at and not any(first < at < last for first, last in runs):
            cuts.append(at)

    clauses = []
    for first, last in pairwise([*cuts, len(roles)]):
        spans, rivals = [], []
        for begin, end in runs:
            if first <= begin < last:
                mean = (scores[begin] if end == begin + 1 else scores[begin:end].mean(0)).tolist()
                (best, role), (second, rival) = nlargest(
                    2, zip(mean[_AT["role"]][1:], ROLES[1:], strict=True)
                )
                _, relation = max(zip(mean[_AT["relation"]], RELATIONS, strict=True))
                start, stop = offsets[begin][0], offsets[end - 1][1]
                spans.append(Span(role, relation, start, stop, text[start:stop], exp(mean[_AT["absent"]][1])))
                if best - second < RIVAL_GAP:
                    rivals.append((spans[-1]._replace(role=rival), best - second))
        heads, doubt = _heads(scores[first:last].mean(0).tolist())
        start, stop = offsets[first][0], offsets[last - 1][1]
        likeliest = tuple(sorted(rivals, key=lambda one: one[1])[:2])
        clauses.append(Clause(start, stop, tuple(spans), heads, doubt + max(doubts[first:last]), likeliest))
    return clauses


def _heads(scores: list[float]) -> tuple[tuple[tuple[Head, float], ...], float]:
    """The likeliest heads, and the doubt about direction and negation, which have no rivals."""

    def ranked(output: str) -> list[tuple[float, int]]:
        return sorted(((score, n) for n, score in enumerate(scores[_AT[output]])), reverse=True)

    directions, (negation, negated) = ranked("direction"), ranked("negated")[0]
    pairs = sorted(
        ((a + b, m, q) for a, m in ranked("measure")[:3] for b, q in ranked("quantifier")[:3]), reverse=True
    )
    heads: list[tuple[Head, float]] = []
    for score, m, q in pairs[:HEADS_KEPT]:
        if heads and score < pairs[0][0] - HEAD_GAP:
            break
        directed = MEASURES[m] in ("cmp", "trend") or QUANTIFIERS[q] == "top"
        direction = next(DIRECTIONS[d] for _, d in directions if d or not directed)
        heads.append((Head(MEASURES[m], QUANTIFIERS[q], direction, bool(negated)), score))
    return tuple(heads), -negation - directions[0][0]
