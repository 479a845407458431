"""The network sees no digits, so a wrong figure is read just as the right one is."""

import random

import numpy as np
import pytest

from tabverify import Table
from tabverify.parse.mentions import Mention
from tabverify.parse.schema import schema_of
from tabverify.parse.texts import read_text

ROWS = [["Shop", "2023", "2024"], ["Hill", "4,125", "4,646"], ["Dale", "3,052", "3,391"]]
PATTERNS = {
    "Hill had sales of {:,} in 2024.": [4646, 4125, 4664, 391, 77_000],
    "Dale grew {}% in 2024.": [11.1, 12.6, 0.4, 250.75],
    "Hill led Dale by ${} million in 2023.": [1.1, 7.25, 33.9],
    "Sales were over {} in both shops.": [3000, 4646, 50],
}


def seen(verifier, rows, statement):
    """The network's inputs, and all that it makes of them."""
    drafted = verifier.ensemble.reasoner.parser.draft(
        schema_of(Table(rows)), read_text(statement), read_text("")
    )
    drafts = [
        [
            (draft.chance, [step.value.kind if isinstance(step, Mention) else step for step in draft.steps])
            for draft in own
        ]
        for _, own in drafted.drafts
    ]
    assert any(drafts)
    return drafted.encoded.ids, drafted.encoded.features, drafted.encoded.ties, drafted.unbacked, drafts


@pytest.mark.parametrize("pattern", PATTERNS)
def test_a_twin_with_other_digits_gives_the_same_inputs_and_drafts(verifier, pattern):
    first, *others = (seen(verifier, ROWS, pattern.format(figure)) for figure in PATTERNS[pattern])
    for other in others:
        np.testing.assert_equal(other, first)


@pytest.mark.parametrize("pattern", PATTERNS)
def test_so_does_a_table_with_other_figures(verifier, pattern):
    chance, statement = random.Random(0), pattern.format(PATTERNS[pattern][0])
    other = [ROWS[0], *([row[0], *(f"{chance.randint(2200, 9999):,}" for _ in row[1:])] for row in ROWS[1:])]
    np.testing.assert_equal(seen(verifier, other, statement), seen(verifier, ROWS, statement))
