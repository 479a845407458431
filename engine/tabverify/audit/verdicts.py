"""Check the claims, and hold each verdict to the stricter standard that prose needs."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

from tabverify.audit.claims import Attempt, Candidate
from tabverify.audit.doubts import doubts, unchecked_figure
from tabverify.audit.routing import Router
from tabverify.result import Result
from tabverify.table import Table
from tabverify.verifier import CHUNK, Verifier

FLAG_AT = 0.5  # chosen on the tuning halves of benchmarks/audit_accuracy.py
_LEAST_CALCULATED = 0.3  # under this, the verdict is the networks' more than the reasoner's

Verdict = tuple[Attempt, Result]


class Judge:
    """Most sentences speak of things that no table has, and a network will still pick a side on them.

    So a verdict stands only on a calculation, and a refutation only on one that leaves little doubt. A
    bundle with no reasoner has no calculations, and its own probabilities are used.
    """

    def __init__(self, verifier: Verifier, tables: Sequence[Table], router: Router, flag_at: float) -> None:
        self._verifier, self._tables, self._router, self._flag_at = verifier, tables, router, flag_at
        self._reasoner = next((one.name for one in verifier.bundle.members if one.kind == "reasoner"), None)

    def decide(self, candidates: Sequence[Candidate], advance: Callable[[int], None]) -> list[Verdict | None]:
        """For each candidate, the attempt that settles it; None if it has none."""
        verdicts: list[Verdict | None] = []
        for first in range(0, len(candidates), CHUNK):
            tried: list[tuple[Candidate, list[Verdict]]] = [
                (one, []) for one in candidates[first : first + CHUNK]
            ]
            while waiting := [(one, done) for one, done in tried if _is_open(one, done)]:
                attempts = [one.attempts[len(done)] for one, done in waiting]
                results = self._verifier.stream((self._tables[table], text) for table, text in attempts)
                for (one, done), attempt, result in zip(waiting, attempts, results, strict=True):
                    done.append((attempt, self._held(result, attempt.table, one)))
            verdicts += [min(done, key=_precedence, default=None) for _, done in tried]
            advance(len(tried))
        return verdicts

    def _held(self, result: Result, table: int, candidate: Candidate) -> Result:
        if result.label == "unknown":
            return result
        chances = result.members.get(self._reasoner, {}) if self._reasoner else result.probabilities
        chance = chances.get(result.label, 0.0)
        if chance < max([_LEAST_CALCULATED, *chances.values()]):
            note = "No calculation settles it."
            return replace(result, label="unknown", reason="not_understood", evidence=(), explanation=note)
        if result.label == "entailed":
            if self._reasoner and (figure := unchecked_figure(result, self._router.words(table))):
                note = f"The calculation leaves {figure} unchecked: {result.explanation}"
                return replace(result, label="unknown", reason="not_understood", explanation=note)
            return result
        found = doubts(result, self._tables[table], self._router.words(table), candidate.topic)
        if chance * math.prod(doubt.factor for doubt in found) >= self._flag_at:
            return result
        reason = found[0].reason if found and found[0].factor < chance else "the reading is not sure enough"
        note = f"Not flagged, since {reason}: {result.explanation}"
        return replace(result, label="unknown", reason="low_confidence", explanation=note)


def _is_open(candidate: Candidate, done: Sequence[Verdict]) -> bool:
    return len(done) < len(candidate.attempts) and not (done and done[-1][1].label == "entailed")


def _precedence(verdict: Verdict) -> int:
    """An attempt that clears the claim comes first, then one that refutes it, then a doubt."""
    result = verdict[1]
    return {"entailed": 0, "refuted": 1}.get(result.label, 2 if result.reason == "low_confidence" else 3)
