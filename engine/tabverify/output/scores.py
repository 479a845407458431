"""An evaluation's scores, for a terminal."""

from collections.abc import Mapping, Sequence
from typing import Any

from rich.console import Console

from tabverify.output.terminal import new_grid, plain
from tabverify.output.text import counted

_SCORES = {
    "three_way": "3-way (official, by table)",
    "two_way": "2-way (official, by table)",
    "evidence_f1": "Evidence F1 (official, by table)",
    "accuracy": "Accuracy",
    "binary_accuracy": "Accuracy, entailed or refuted only",
    "balanced_accuracy": "The same, balanced by label and negation",
    "entailed_precision": "Precision of entailed",
    "entailed_recall": "Recall of entailed",
    "cells_found": "Evidence holds the listed cells",
}


def print_scores(out: Console, report: Mapping[str, Any]) -> None:
    """`report` is what `eval --json` prints."""
    out.print(plain(f"{counted(report['statements'], 'statement')} on {counted(report['tables'], 'table')}"))
    ways = {"default": report["without_guess"], "--guess": report["with_guess"]}
    scores = [
        (title, *(way[key] for way in ways.values()))
        for key, title in _SCORES.items()
        if any(way[key] is not None for way in ways.values())
    ]
    print_figures(out, ["measure", *ways], scores)
    if kinds := [
        (kind, count, *(way["by_kind"][kind][0] for way in ways.values()))
        for kind, (_, count) in report["by_kind"].items()
    ]:
        print_figures(out, ["accuracy by kind", "statements", *ways], kinds)
    for name, way in ways.items():
        confusion = [(gold, *counts.values()) for gold, counts in way["confusion"].items()]
        print_figures(out, [f"{name}: gold \\ predicted", *way["confusion"]], confusion)
        curve = [
            (f"{point['confidence']:g}", point["coverage"], point["precision"], point["entailed_precision"])
            for point in way["coverage"]
        ]
        print_figures(out, [f"{name}: confidence", "coverage", "precision", "precision of entailed"], curve)


def print_figures(out: Console, headers: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    """A table whose rows are a name and its figures."""
    grid = new_grid(*headers, right=range(1, len(headers)))
    for row in rows:
        grid.add_row(*(plain(_figure(value)) for value in row))
    out.print()
    out.print(grid)


def _figure(value: str | float | None) -> str:
    if isinstance(value, float):
        return f"{value:.3f}"
    return f"{value:,}" if isinstance(value, int) else value or "-"
