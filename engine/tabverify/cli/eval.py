"""tabverify eval"""

import json
from collections.abc import Sequence
from typing import Any

import click

from tabverify.cli.options import Engine, Reading, engine_options, json_option, reading_options
from tabverify.output.progress import progress
from tabverify.result import Result

_CONFIDENCES = (0.0, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99)


@click.command()
@click.argument("data")
@json_option
@reading_options
@engine_options
def eval(data: str, as_json: bool, reading: Reading, engine: Engine) -> None:
    """Score the verifier on labelled statements.

    DATA is SEM-TAB-FACTS XML (a file, a folder or a zip), or JSON Lines (or .gz) of requests that each
    have a "label". Scores are given both without and with --guess.
    """
    from tabverify.evaluation import load_examples, score

    examples = load_examples(data, **reading._asdict())
    labels = [example.label for example in examples]
    levels = sorted({max(level, engine.confidence) for level in _CONFIDENCES})
    ways = {}
    with progress("statements", 2 * len(examples)) as advance:
        for way, guess in (("without_guess", False), ("with_guess", True)):
            results = []
            for result in engine._replace(guess=guess).load().stream(example.query for example in examples):
                results.append(result)
                advance(1)
            coverage = [precision_at(level, labels, results) for level in levels]
            ways[way] = score(examples, results).to_dict() | {"coverage": coverage}
    report = ways["with_guess" if engine.guess else "without_guess"] | ways
    if as_json:
        click.echo(json.dumps(report))
    else:
        from tabverify.output.scores import print_scores
        from tabverify.output.terminal import console

        print_scores(console(), report)


def precision_at(confidence: float, labels: Sequence[str], results: Sequence[Result]) -> dict[str, Any]:
    """The share of statements still entailed or refuted under `--confidence`, and how many are right."""
    decided = [
        (result.label, result.label == label)
        for label, result in zip(labels, results, strict=True)
        if result.label != "unknown" and result.probabilities[result.label] >= confidence
    ]
    return {
        "confidence": confidence,
        "coverage": len(decided) / len(results),
        "precision": _share([right for _, right in decided]),
        "entailed_precision": _share([right for label, right in decided if label == "entailed"]),
    }


def _share(outcomes: Sequence[bool]) -> float | None:
    return sum(outcomes) / len(outcomes) if outcomes else None
