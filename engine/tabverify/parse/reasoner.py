"""The reasoner as a member of a bundle."""

from collections.abc import Mapping, Sequence

from tabverify.parse.grammar import LACKS
from tabverify.parse.judge import Judge, Surroundings, features
from tabverify.parse.reading import Parser, Reading
from tabverify.parse.texts import Text, read_text
from tabverify.parse.verdict import NOT_UNDERSTOOD, Judged, result_of, settle
from tabverify.result import Result
from tabverify.runtime.bundle import Member
from tabverify.scorers.base import Opinion, Query
from tabverify.table import Table

_TRUSTED = 0.5  # in a guess, how far the network is believed when it says that the table lacks something
_NO_CONTEXT = read_text("")


class Reasoner:
    def __init__(self, member: Member) -> None:
        self.parser = Parser(member)
        self._judges = {kind: Judge(member.path(f"{kind}.npz")) for kind in ("statements", "documents")}
        # The beliefs that a verdict needs, for "statements", "documents" and "answers".
        self.least: Mapping[str, Mapping[str, float]] = member.options["least"]

    def can_read(self, sentence: Text) -> bool:
        return bool(sentence.words) and self.parser.encoder.fits(sentence)

    def judged(
        self, reading: Reading, table: int = 0, surroundings: Surroundings | None = None
    ) -> list[Judged]:
        judge = self._judges["documents" if surroundings else "statements"]
        beliefs = judge.beliefs(features(reading, surroundings))
        return [
            Judged(part, belief, reading, table) for part, belief in zip(reading.parts, beliefs, strict=True)
        ]

    def score(self, queries: Sequence[Query]) -> list[Opinion]:
        return [self._opinion(query) for query in queries]

    def _opinion(self, query: Query) -> Opinion:
        sentence, least = read_text(query.statement), self.least["statements"]
        if not self.can_read(sentence) or query.statement.rstrip().endswith("?"):
            return Opinion({"unknown": 1.0}, proof=not_understood(query.statement, query.table))
        judged = self.judged(self.parser.read(query.table, sentence, _NO_CONTEXT))
        result, _ = result_of(query.statement, [settle([one], least) for one in judged], least)
        # Of the chance that no program settles it, only what the table is said to lack counts against a
        # guess.
        lacking = max(sum(x.chance for x in one.part.candidates if LACKS in x.steps) for one in judged)
        return Opinion(
            result.probabilities | {"unknown": result.probabilities["unknown"] * lacking * _TRUSTED},
            proof=result,
        )


def not_understood(statement: str, table: Table | None = None, explanation: str = NOT_UNDERSTOOD) -> Result:
    chances = {"entailed": 0.0, "refuted": 0.0, "unknown": 1.0}
    return Result(statement, "unknown", chances, (), explanation, reason="not_understood", table=table)
