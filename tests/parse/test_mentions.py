import random

import pytest

from tabverify.parse.mentions import mentions, restated


def test_mentions_have_their_offsets():
    text = "Both rose 12.5% to $4.6 billion on 3 March 2024, in 3 min 34 s."
    found = mentions(text)
    assert [one.text for one in found] == ["Both", "12.5%", "$4.6 billion", "3 March 2024", "3 min 34 s"]
    assert all(text[one.start : one.end] == one.text for one in found)
    assert found[-1].value.amount == 214


@pytest.mark.parametrize(
    ("text", "amount", "expected"),
    [
        ("10.9%", 12.63, "12.6%"),
        ("$4.1 billion", 4.646e9, "$4.6 billion"),
        ("$1.2M", 980_000, "$1.0M"),
        ("4,125", 12_646, "12,646"),
        ("4125", 12_646, "12646"),
        ("+12%", -3, "-3%"),
        ("-12%", 3, "+3%"),
        ("2nd", 3, "3rd"),
        ("1st", 12, "12th"),
        ("5%", 0.04, "0.04%"),
        ("three", 4, "4"),
        ("a third", 0.25, "25%"),
        ("twice", 1.6, "1.6 times"),
    ],
)
def test_another_amount_in_the_figures_own_format(text, amount, expected):
    (figure,) = mentions(text)
    assert restated(figure, amount) == expected


FORMATS = [
    "{:,.0f}",
    "{:.2f}",
    "${:,.2f}",
    "€{:,.1f} million",
    "${:.1f}K",
    "{:.1f}%",
    "{:+.1f}%",
    "{:,.1f} kg",
    "{:.1f}x",
]


@pytest.mark.parametrize("format", FORMATS)
def test_a_restated_figure_reads_back_as_the_amount(format):
    chance = random.Random(format)
    for _ in range(100):
        (figure,) = mentions(format.format(10 ** chance.uniform(0, 5)))
        said = figure.value
        assert restated(figure, said.amount) == figure.text
        amount = chance.choice([1, 1, -1]) * 10 ** chance.uniform(0, 5) * said.scale
        (again,) = mentions(restated(figure, amount))
        assert (again.value.unit, again.value.scale, again.value.step) == (said.unit, said.scale, said.step)
        assert abs(again.value.amount - amount) <= 0.5001 * said.step * said.scale
