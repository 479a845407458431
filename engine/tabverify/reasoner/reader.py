"""From a statement and a table to the readings of each clause."""

from tabverify.reasoner.links.index import LabelIndex
from tabverify.reasoner.links.paraphrase import WordVectors
from tabverify.reasoner.proposer import Reading, propose
from tabverify.reasoner.syntax import Clause
from tabverify.reasoner.tagger import MAX_PIECES, WordEncoder, decode, feeds
from tabverify.runtime.bundle import Member
from tabverify.scorers.network import load_tokenizer
from tabverify.table import Table


class Reader:
    """The tagger and the word vectors of a reasoner member."""

    def __init__(self, member: Member) -> None:
        self._encoder = WordEncoder(load_tokenizer(member.path("tokenizer.json")))
        self._tagger = member.session("model.onnx")
        self._vectors = WordVectors(member.path("vectors.npz"), self._encoder.pieces)

    def clauses(self, table: Table, statement: str) -> list[Clause]:
        """What the statement says; nothing if it is a question, a lone word, or too long to tag."""
        words = self._encoder.words(statement, table.cached(LabelIndex))
        ids, flags, firsts = self._encoder.inputs(words.pieces, words.flags)
        if (
            len(statement.split()) < 2
            or statement.rstrip().endswith("?")
            or not firsts
            or len(ids) > MAX_PIECES
        ):
            return []
        return decode(statement, words.offsets, self._tagger.run_sequences([feeds(ids, flags)])[0][firsts])

    def readings(self, table: Table, statement: str, clauses: list[Clause]) -> list[list[Reading]]:
        return propose(table, statement, clauses, self._vectors)
