"""A floor under the default bundle's accuracy, so that a refactoring cannot quietly lose it."""

from pathlib import Path

from tabverify.evaluation import evaluate, load_examples

CLAIMS = Path(__file__).parents[2] / "benchmarks" / "fresh" / "set-a" / "claims.jsonl"


def test_accuracy_on_analyst_statements(verifier):
    report = evaluate(verifier, load_examples(CLAIMS))
    assert report.statements > 250
    assert report.three_way >= 0.8, report.confusion
    assert report.entailed_precision >= 0.96, report.confusion
