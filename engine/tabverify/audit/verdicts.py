"""Check the claims, and hold each verdict to the stricter standard that prose needs."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from tabverify.audit.claims import Attempt, Candidate
from tabverify.result import Result
from tabverify.table import Table
from tabverify.verifier import CHUNK, Verifier

FLAG_AT = 0.7  # chosen on the tuning sets of benchmarks/audit_accuracy.py

Verdict = tuple[Attempt, Result]


class Judge:
    """Most sentences speak of things that no table has, and a network will still pick a side on them.

    So a verdict stands only on a calculation, and a refutation only on a confident one. A bundle with no
    reasoner has no calculations, and its own probabilities are used.
    """

    def __init__(self, verifier: Verifier, tables: Sequence[Table], flag_at: float) -> None:
        self._verifier, self._tables, self._flag_at = verifier, tables, flag_at
        self._reasoner = next((one.name for one in verifier.bundle.members if one.kind == "reasoner"), None)

    def decide(self, candidates: Sequence[Candidate], advance: Callable[[int], None]) -> list[Verdict | None]:
        """For each candidate, the attempt that settles it; None if it has none."""
        verdicts: list[Verdict | None] = []
        for first in range(0, len(candidates), CHUNK):
            chunk = candidates[first : first + CHUNK]
            tried: list[list[Verdict]] = [[] for _ in chunk]
            while waiting := [
                (done, one.attempts[len(done)])
                for one, done in zip(chunk, tried, strict=True)
                if len(done) < len(one.attempts) and not (done and done[-1][1].label == "entailed")
            ]:
                pairs = ((self._tables[table], statement) for _, (table, statement) in waiting)
                for (done, attempt), result in zip(waiting, self._verifier.stream(pairs), strict=True):
                    done.append((attempt, self._held(result)))
            verdicts += [min(done, key=_precedence, default=None) for done in tried]
            advance(len(chunk))
        return verdicts

    def _held(self, result: Result) -> Result:
        if result.label == "unknown":
            return result
        chances = result.members.get(self._reasoner, {}) if self._reasoner else result.probabilities
        chance = chances.get(result.label, 0.0)
        if chance < max(chances.values(), default=1.0):
            note = "No calculation settles it."
            return replace(result, label="unknown", reason="not_understood", evidence=(), explanation=note)
        if result.label == "refuted" and chance < self._flag_at:
            note = f"Possibly wrong, but not surely enough to flag ({chance:.0%}): {result.explanation}"
            return replace(result, label="unknown", reason="low_confidence", explanation=note)
        return result


def _precedence(verdict: Verdict) -> int:
    """An attempt that clears the claim comes first, then one that refutes it, then a doubt."""
    result = verdict[1]
    return {"entailed": 0, "refuted": 1}.get(result.label, 2 if result.reason == "low_confidence" else 3)
