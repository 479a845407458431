"""The official SEM-TAB-FACTS metrics, and the plainer ones that other sets use."""

import re
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Sequence
from dataclasses import asdict, dataclass
from statistics import fmean
from typing import Any

from tabverify.evaluation.examples import Example
from tabverify.result import LABELS, Result

Cell = tuple[int, int]

_NEGATION = re.compile(r"\b(?:not|no|cannot)\b|n['’]t\b", re.IGNORECASE)


@dataclass(frozen=True)
class Report:
    """A score is None where the data has nothing to measure it on."""

    statements: int
    tables: int
    # Official: averaged over tables. Two-way leaves out gold unknown; predicting unknown is wrong there.
    three_way: float | None
    two_way: float | None
    evidence_f1: float | None
    # Over statements.
    accuracy: float | None
    binary_accuracy: float | None  # without gold unknown, by the larger of P(entailed) and P(refuted)
    balanced_accuracy: float | None  # the same, as the mean of four groups: by label and by negation
    entailed_precision: float | None
    entailed_recall: float | None
    cells_found: float | None  # share of statements whose evidence holds all their listed cell texts
    by_kind: dict[str, tuple[float, int]]  # accuracy and count
    confusion: dict[str, dict[str, int]]  # by gold label, then by predicted label

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def score(examples: Sequence[Example], results: Iterable[Result]) -> Report:
    pairs = list(zip(examples, results, strict=True))
    decided = [(gold, result) for gold, result in pairs if gold.label != "unknown"]
    confusion: dict[str, dict[str, int]] = {label: dict.fromkeys(LABELS, 0) for label in LABELS}
    kinds = defaultdict(list)
    for gold, result in pairs:
        confusion[gold.label][result.label] += 1
        if gold.kind:
            kinds[gold.kind].append(gold.label == result.label)
    binary = [((g.label, bool(_NEGATION.search(g.statement))), g.label == _leaning(r)) for g, r in decided]
    return Report(
        statements=len(pairs),
        tables=len({gold.table_id for gold in examples}),
        three_way=mean_of_groups((g.table_id, g.label == r.label) for g, r in pairs),
        two_way=mean_of_groups((g.table_id, g.label == r.label) for g, r in decided),
        evidence_f1=mean_of_groups(
            (g.table_id, evidence_f1(g, [(cell.row, cell.col) for cell in r.evidence]))
            for g, r in pairs
            if g.evidence
        ),
        accuracy=_mean(g.label == r.label for g, r in pairs),
        binary_accuracy=_mean(right for _, right in binary),
        balanced_accuracy=mean_of_groups(binary),
        entailed_precision=_mean(g.label == "entailed" for g, r in pairs if r.label == "entailed"),
        entailed_recall=_mean(r.label == "entailed" for g, r in pairs if g.label == "entailed"),
        cells_found=_mean(
            set(g.cell_texts) <= {c.text for c in r.evidence} for g, r in pairs if g.cell_texts
        ),
        by_kind={kind: (fmean(rights), len(rights)) for kind, rights in sorted(kinds.items())},
        confusion=confusion,
    )


def evidence_f1(gold: Example, cells: Collection[Cell]) -> float:
    """F1 against the gold version that scores best. A spanned cell counts once."""
    ours = {gold.table.origin(*cell) for cell in cells}
    versions = ({gold.table.origin(*cell) for cell in version} for version in gold.evidence)
    return max(2 * len(ours & theirs) / (len(ours) + len(theirs)) for theirs in versions)


def mean_of_groups(scores: Iterable[tuple[Hashable, float]]) -> float | None:
    groups = defaultdict(list)
    for group, value in scores:
        groups[group].append(value)
    return _mean(map(fmean, groups.values()))


def _leaning(result: Result) -> str:
    return "entailed" if result.probabilities["entailed"] > result.probabilities["refuted"] else "refuted"


def _mean(values: Iterable[float]) -> float | None:
    listed = list(values)
    return fmean(listed) if listed else None
