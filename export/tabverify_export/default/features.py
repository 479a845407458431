"""The default bundle's members on match features: verdict, gate and cells."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from tqdm import tqdm

from tabverify.evaluation import Example
from tabverify.scorers.cell_trees import cell_features
from tabverify.scorers.learned_gate import gate_features
from tabverify.scorers.match_trees import match_features
from tabverify.scorers.trees import Row, as_matrix
from tabverify_export import datasets, trees
from tabverify_export.bundling import write_member
from tabverify_export.default.job import FOLDS, Job, verdict_scores

Labelled = tuple[Row, bool, float]  # features, label, weight

# How many statements to draw from each set, and what each weighs.
VERDICT_DATA = {"manual": (4_506, 1.0), "tabfact_natural": (12_000, 0.2), "tabfact": (15_000, 0.2)}
VERDICT_TREES = {
    "rounds": 250,
    "num_leaves": 24,
    "learning_rate": 0.05,
    "feature_fraction": 0.5,
    "lambda_l2": 5,
}
GATE_TREES = {"rounds": 120, "num_leaves": 6, "learning_rate": 0.05, "feature_fraction": 0.5, "lambda_l2": 5}
CELL_TREES = {
    "rounds": 200,
    "num_leaves": 16,
    "learning_rate": 0.07,
    "feature_fraction": 0.5,
    "lambda_l2": 1,
    "extra_trees": True,
}


def build_verdict(job: Job, folder: Path) -> None:
    rows = [
        (match_features(example.query), example.label == "entailed", weight)
        for name, (n, weight) in VERDICT_DATA.items()
        for example in tqdm(datasets.sample(job.load(name), n), name)
    ]
    member: dict[str, Any] = {
        "options": _fit(rows, VERDICT_TREES, folder),
        "weights": {"verdict": 0.5},
        "description": "Boosted trees on how the statement's words and figures match the table.",
        "credits": [datasets.CREDITS[name] for name in VERDICT_DATA],
    }
    write_member(folder, "match_trees", **member)
    write_member(folder, "match_trees", **member, scores=verdict_scores(job, folder))


def build_gate(job: Job, folder: Path) -> None:
    # Only dev has real unknown statements. Borrowed ones add the tables and wordings that it lacks.
    borrowed = datasets.with_unknown(datasets.sample(job.load("manual"), 3_000), 0.15)
    always = [(gate_features(example.query), example.label == "unknown", 0.02) for example in borrowed]
    _build_on_dev(
        job,
        folder,
        lambda example: [(gate_features(example.query), example.label == "unknown", 1.0)],
        always,
        GATE_TREES,
        kind="learned_gate",
        weights={"gate": 1},
        description="Boosted trees on how much of the statement the table has, giving P(unknown).",
        credits=[datasets.CREDITS["manual"], datasets.CREDITS["dev"]],
    )


def build_cells(job: Job, folder: Path) -> None:
    def rows(example: Example) -> list[Labelled]:
        if not example.evidence:
            return []
        # The metric averages over statements, so one that marks a whole table must not outweigh the rest.
        votes = Counter(cell for version in example.evidence for cell in version)
        weight = len(votes) ** -0.5
        half = len(example.evidence) / 2
        return [(row, votes[cell] >= half, weight) for cell, row in cell_features(example.query).items()]

    _build_on_dev(
        job,
        folder,
        rows,
        [],
        CELL_TREES,
        kind="cell_trees",
        weights={"cells": 1},
        description="Boosted trees on where a cell stands among the statement's matches.",
        credits=[datasets.CREDITS["dev"]],
    )


def _build_on_dev(
    job: Job,
    folder: Path,
    rows_of: Callable[[Example], Iterable[Labelled]],
    always: Sequence[Labelled],
    parameters: dict[str, Any],
    **member: Any,
) -> None:
    """Train on all of dev, and once without each fold, so that dev can still be scored fairly."""
    dev = job.load("dev")
    rows = [
        (fold, row) for fold, one in zip(datasets.folds(dev, FOLDS), dev, strict=True) for row in rows_of(one)
    ]
    for held_out in (*range(FOLDS), None):
        target = folder if held_out is None else job.fold(held_out) / folder.name
        options = _fit([*always, *(row for fold, row in rows if fold != held_out)], parameters, target)
        write_member(target, options=options, **member)


def _fit(rows: Sequence[Labelled], parameters: dict[str, Any], folder: Path) -> dict[str, Any]:
    """Write the trees to `folder`, and return the member's options."""
    features, labels, weights = zip(*rows, strict=True)
    matrix = as_matrix(features)
    folder.mkdir(parents=True, exist_ok=True)
    trees.export_trees(
        trees.fit(matrix, labels, weights, **parameters), folder / "trees.onnx", matrix[:2_000]
    )
    return {"features": list(features[0])}
