"""The opinions of a bundle's members, combined as its manifest says."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial

from tabverify.errors import BundleError
from tabverify.result import LABELS, Evidence, Label, Reason, Result
from tabverify.runtime.bundle import MANIFEST, Bundle
from tabverify.runtime.lazy import Lazy
from tabverify.scorers import KINDS, load_scorer
from tabverify.scorers.base import Opinion, Query
from tabverify.table import Table

Opinions = dict[str, Opinion]  # on one query, by member


# What a lead's unread share counts as when no other member is asked.
_UNASKED = {"entailed": 0.46, "refuted": 0.46, "unknown": 0.08}


class Ensemble:
    """Three weighted means: the gates' P(unknown), the verdict members' probabilities, the cell scores.

    A lead member runs before them. What its probabilities leave short of 1 is the chance that it misread
    the sentence; that share goes to the others, which are not run at all when it is small.
    A member is loaded when a query first reaches it, and runs once however many roles it has.
    """

    def __init__(self, bundle: Bundle) -> None:
        path = bundle.folder / MANIFEST
        for member in bundle.members:
            if member.kind not in KINDS:
                raise BundleError(f"{path} has a member of the unknown kind {member.kind!r}")
        self.scorers = {member.name: Lazy(partial(load_scorer, member)) for member in bundle.members}
        self.leads, self.gates, self.judges, self.finders = (
            _shares(bundle, role) for role in ("lead", "gate", "verdict", "cells")
        )
        if not self.judges and not self.leads:
            raise BundleError(f"{path} has no member that gives a verdict")
        if len(self.leads) > 1:
            raise BundleError(f"{path} has more than one lead member")
        self.unknown_threshold = bundle.thresholds.get("unknown", 0.5)
        self.evidence_threshold = bundle.thresholds.get("evidence", 0.5)
        self.entailed_threshold = bundle.thresholds.get("entailed", 0.0)
        self.unread_threshold = bundle.thresholds.get("unread", 0.0)

    def decide(self, queries: Sequence[Query]) -> list[Result]:
        asked: list[tuple[Query, Opinions]] = [(query, {}) for query in queries]
        self._ask(self.leads, asked)
        open_ = [
            (query, heard) for query, heard in asked if _unread(self._lead(heard)) > self.unread_threshold
        ]
        self._ask(self.gates, open_)
        self._ask(self.judges, [(query, heard) for query, heard in open_ if self._unknown(heard) < 1])
        self._ask(
            self.finders, [(query, heard) for query, heard in asked if not _shows_cells(self._lead(heard))]
        )
        return [self._result(query, heard) for query, heard in asked]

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
        """The probabilities by every member but the lead."""
        unknown = self._unknown(heard)
        if unknown < 1 and heard.keys().isdisjoint(self.judges):
            return _UNASKED
        chances: dict[str, float] = {x: (1 - unknown) * _mean(self.judges, heard, x) for x in LABELS}
        chances["unknown"] += unknown
        return chances

    def _result(self, query: Query, heard: Opinions) -> Result:
        lead, others = self._lead(heard), self._others(heard)
        own, unread = lead.probabilities, _unread(lead)
        chances: dict[str, float] = {x: own.get(x, 0.0) + unread * others[x] for x in LABELS}
        label: Label = max(LABELS, key=chances.__getitem__)
        if chances["unknown"] >= self.unknown_threshold:
            label = "unknown"
        # The lead's calculation is shown only for the verdict that it supports.
        calculated = bool(own) and label == max(own, key=own.__getitem__) and lead.reason != "not_understood"
        reason: Reason | None = None
        if calculated:
            explanation, reason = lead.explanation, lead.reason
        elif label != "unknown":
            explanation = f"Judged by {' and '.join(self.judges)} alone, with no calculation."
        elif lead.reason == "not_understood":
            explanation, reason = lead.explanation, lead.reason
        else:
            explanation, reason = "The table does not seem to tell.", "not_in_table"
        if calculated and (_shows_cells(lead) or heard.keys().isdisjoint(self.finders)):
            evidence = _calculated_evidence(query.table, lead, chances[label])
        else:
            self._ask(self.finders, [(query, heard)])  # not yet asked if the others overruled the lead
            evidence = self._evidence(query.table, heard, at_least_one=label != "unknown")
        result = Result(
            statement=query.statement,
            label=label,
            probabilities=chances,
            evidence=evidence,
            explanation=explanation,
            members={name: dict(one.probabilities) for name, one in heard.items() if one.probabilities},
            reason=reason,
            pruned=any(opinion.pruned for opinion in heard.values()),
            table=query.table,
        )
        # Calling a false statement entailed is the worst fault, so being the likeliest label is not enough.
        return result.if_confident(self.entailed_threshold) if label == "entailed" else result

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
    """A calculation that is more likely misread than not says less of the cells than the finders do."""
    return bool(lead.cells) and _unread(lead) < 0.5


def _calculated_evidence(table: Table, lead: Opinion, chance: float) -> tuple[Evidence, ...]:
    """A lead scores the deciding cells 1, and less those that only locate them."""
    return tuple(
        Evidence(
            row, col, table.grid[row][col], round(chance * score, 4), "value" if score == 1 else "header"
        )
        for (row, col), score in lead.cells.items()
    )


def _shares(bundle: Bundle, role: str) -> dict[str, float]:
    weights = {
        member.name: member.weights[role] for member in bundle.members if member.weights.get(role, 0) > 0
    }
    return {name: weight / sum(weights.values()) for name, weight in weights.items()}


def _mean(shares: Mapping[str, float], heard: Opinions, label: str) -> float:
    return sum(
        share * heard[name].probabilities.get(label, 0.0) for name, share in shares.items() if name in heard
    )
