"""The opinions of a bundle's members, combined as its manifest says."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, cast

from tabverify.errors import BundleError
from tabverify.migration import migrated
from tabverify.result import LABELS, Evidence, Figure, Label, Reason, Result
from tabverify.runtime.bundle import MANIFEST, Bundle
from tabverify.runtime.lazy import Lazy
from tabverify.scorers import KINDS, load_scorer
from tabverify.scorers.base import Opinion, Query
from tabverify.table import Table

if TYPE_CHECKING:
    from tabverify.parse.reasoner import Reasoner

Opinions = dict[str, Opinion]  # on one query, by member


class Ensemble:
    """A lead member proves its verdict with a calculation. The others can only guess.

    They decide where there is no lead, or where a guess is asked for, by three weighted means: the gates'
    P(unknown), the verdict members' probabilities, the cell scores. What a lead's probabilities leave short
    of 1 goes to them. A member is loaded when a query first reaches it, and runs once whatever its roles.
    """

    def __init__(self, bundle: Bundle, guess: bool = False) -> None:
        path = bundle.folder / MANIFEST
        for member in bundle.members:
            if member.kind not in KINDS:
                raise BundleError(f"{path} has a member of the unknown kind {member.kind!r}")
        members, self._migrated = migrated(bundle)
        self.scorers = {member.name: Lazy(partial(load_scorer, member)) for member in members}
        self.leads, self.gates, self.judges, self.finders = (
            _shares(bundle, role) for role in ("lead", "gate", "verdict", "cells")
        )
        if not self.judges and not self.leads:
            raise BundleError(f"{path} has no member that gives a verdict")
        if len(self.leads) > 1:
            raise BundleError(f"{path} has more than one lead member")
        self._proves = any(member.kind == "reasoner" and member.name in self.leads for member in members)
        self.guesses = guess or not self._proves
        self.unknown_threshold = bundle.thresholds.get("unknown", 0.5)
        self.evidence_threshold = bundle.thresholds.get("evidence", 0.5)
        self.entailed_threshold = bundle.thresholds.get("entailed", 0.0)
        self.unread_threshold = bundle.thresholds.get("unread", 0.0)

    @property
    def reasoner(self) -> "Reasoner | None":
        return cast("Reasoner", self.scorers[next(iter(self.leads))]()) if self._proves else None

    def decide(self, queries: Sequence[Query]) -> list[Result]:
        asked: list[tuple[Query, Opinions]] = [(query, {}) for query in queries]
        self._ask(self.leads, asked)
        if self.guesses:
            open_ = [one for one in asked if _unread(self._lead(one[1])) > self.unread_threshold]
            self._ask(self.gates, open_)
            self._ask(self.judges, [(query, heard) for query, heard in open_ if self._unknown(heard) < 1])
            self._ask(self.finders, [one for one in asked if not _shows_cells(self._lead(one[1]))])
        return [self.signed(self._result(query, heard)) for query, heard in asked]

    def signed(self, result: Result) -> Result:
        """The result as this bundle gives it."""
        if self._migrated:
            result = replace(result, migrated=self._migrated)
        # Calling a false statement entailed is the worst fault, so being the likeliest label is not enough.
        return result.if_confident(self.entailed_threshold) if result.label == "entailed" else result

    def _ask(self, names: Mapping[str, float], asked: Sequence[tuple[Query, Opinions]]) -> None:
        for name in names:
            if waiting := [(query, heard) for query, heard in asked if name not in heard]:
                opinions = self.scorers[name]().score([query for query, _ in waiting])
                for (_, heard), opinion in zip(waiting, opinions, strict=True):
                    heard[name] = opinion

    def _lead(self, heard: Opinions) -> Opinion:
        return next((heard[name] for name in self.leads), Opinion())

    def _unknown(self, heard: Opinions) -> float:
        return round(_mean(self.gates, heard, "unknown"), 9)

    def _others(self, heard: Opinions) -> Mapping[str, float]:
        """The probabilities by every member but the lead; all unknown if none was asked."""
        unknown = self._unknown(heard) if heard.keys() & self.judges else 1.0
        chances: dict[str, float] = {x: (1 - unknown) * _mean(self.judges, heard, x) for x in LABELS}
        chances["unknown"] += unknown
        return chances

    def _result(self, query: Query, heard: Opinions) -> Result:
        lead = self._lead(heard)
        members = {name: dict(one.probabilities) for name, one in heard.items() if one.probabilities}
        proof = lead.proof
        if proof and not self.guesses:
            return replace(proof, members=members)
        others, unread = self._others(heard), _unread(lead)
        chances: dict[str, float] = {x: lead.probabilities.get(x, 0.0) + unread * others[x] for x in LABELS}
        label: Label = max(LABELS, key=chances.__getitem__)
        if chances["unknown"] >= self.unknown_threshold:
            label = "unknown"
        pruned = any(opinion.pruned for opinion in heard.values())
        if proof and proof.label == label and _shows_cells(lead):
            return replace(proof, probabilities=chances, members=members, pruned=pruned)
        self._ask(self.finders, [(query, heard)])  # not yet asked if the others overruled the lead
        reason: Reason | None = None
        if label != "unknown":
            guessers = " and ".join([*self.leads, *self.judges])
            explanation = f"A guess by {guessers}, with no calculation that settles it."
        elif proof and proof.label == label:
            explanation, reason = proof.explanation, proof.reason
        else:
            explanation, reason = "The table does not seem to tell.", "not_in_table"
        evidence = self._evidence(query.table, heard, at_least_one=label != "unknown")
        figures = tuple(Figure(x.start, x.end, x.text, "untraced") for x in (proof.figures if proof else ()))
        return Result(
            query.statement,
            label,
            chances,
            evidence,
            explanation,
            members,
            reason,
            pruned,
            query.table,
            figures,
        )

    def _evidence(self, table: Table, heard: Opinions, at_least_one: bool) -> tuple[Evidence, ...]:
        scores: Counter[tuple[int, int]] = Counter()
        for name, share in self.finders.items():
            merged: dict[tuple[int, int], float] = {}  # a span counts once, at its top-left cell
            for cell, score in heard.get(name, Opinion()).cells.items():
                origin = table.origin(*cell)
                merged[origin] = max(merged.get(origin, 0.0), share * score)
            scores.update(merged)
        ranked = scores.most_common()
        kept = [(cell, score) for cell, score in ranked if score >= self.evidence_threshold - 1e-9]
        first_body = table.body_rows[0] if table.body_rows else table.n_rows
        return tuple(
            Evidence(
                row,
                col,
                table.grid[row][col],
                round(score, 4),
                "header" if row < first_body or col in table.label_cols else "value",
            )
            for (row, col), score in kept or ranked[:at_least_one]
        )


def _unread(lead: Opinion) -> float:
    return max(0.0, 1 - sum(lead.probabilities.values()))


def _shows_cells(lead: Opinion) -> bool:
    return lead.proof is not None and lead.proof.label != "unknown" and bool(lead.proof.evidence)


def _shares(bundle: Bundle, role: str) -> dict[str, float]:
    weights = {
        member.name: member.weights[role] for member in bundle.members if member.weights.get(role, 0) > 0
    }
    return {name: weight / sum(weights.values()) for name, weight in weights.items()}


def _mean(shares: Mapping[str, float], heard: Opinions, label: str) -> float:
    return sum(
        share * heard[name].probabilities.get(label, 0.0) for name, share in shares.items() if name in heard
    )
