"""Scoring a verifier on labelled statements."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from tabverify.evaluation.examples import Example, load_examples
from tabverify.evaluation.metrics import Report, score

if TYPE_CHECKING:
    from tabverify.verifier import Verifier

__all__ = ["Example", "Report", "evaluate", "load_examples", "score"]


def evaluate(verifier: "Verifier", examples: Sequence[Example]) -> Report:
    return score(examples, verifier.check_pairs(example.query for example in examples))
