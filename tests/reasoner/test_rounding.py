import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tabverify.reasoner.algebra.rounding import Claim, compare
from tabverify.values import Value, parse_value


def holds(cell, stated, relation=""):
    return compare(parse_value(cell), Claim(parse_value(stated), relation, stated)).holds


@pytest.mark.parametrize(
    ("cell", "relation", "stated", "expected"),
    [
        ("1,234 million", "", "$1.2 billion", True),
        ("1,234 million", "", "$1.3 billion", False),
        ("1,234", "", "1,200", False),
        ("1,234", "~", "1,200", True),
        ("1,234", "~", "1,300", False),
        ("76.3%", "~", "74%", False),
        ("0.185", "", "18.5%", True),
        ("18.5%", "", "1.85%", False),
        ("32%", "~", "a third", True),
        ("1.6x", "", "twice", False),
        ("980 g", "<", "1 kg", True),
        ("5", ">", "5", False),
        ("5", ">=", "5", True),
        ("<0.001", "<", "0.05", True),
        ("<0.5", ">", "0.1", None),
        ("3 March 2026", "", "March 2026", True),
        ("3 March 2026", ">", "2025", True),
        ("3 March 2026", "<", "1 March", False),
    ],
)
def test_the_rule(cell, relation, stated, expected):
    assert holds(cell, stated, relation) is expected


@settings(derandomize=True, max_examples=200)
@given(st.integers(1, 10**7), st.integers(0, 3), st.sampled_from([-2, 2]))
def test_a_value_rounds_to_its_own_figure_and_to_no_distant_one(units, places, steps):
    value = Value("number", units / 1000, step=0.001)
    written = round(value.number, places)
    for figure, expected in ((written, True), (written + steps * 10**-places, False)):
        text = f"{figure:.{places}f}"
        assert compare(value, Claim(parse_value(text), "", text)).holds is expected
