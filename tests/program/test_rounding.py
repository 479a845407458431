import random

import pytest

from tabverify.program import execute
from tabverify.program import nodes as n
from tabverify.table import Table
from tabverify.values import parse_value


def holds(cell, relation, stated, caption=""):
    table = Table([["Item", "Figure"], ["Ash", cell]], caption=caption, header_rows=1, decimal=".")
    return execute(n.Compare(relation, n.Cell(), n.Stated(parse_value(stated), stated)), table).holds


@pytest.mark.parametrize(
    ("cell", "relation", "stated", "expected"),
    [
        ("1,234 million", "eq", "$1.2 billion", True),
        ("1,234 million", "eq", "$1.3 billion", False),
        ("1,234", "eq", "1,200", False),
        ("1,234", "near", "1,200", True),
        ("1,234", "near", "1,300", False),
        ("12,345,678,901", "eq", "12,345,678,910", False),
        ("76.3%", "near", "74%", False),
        ("0.185", "eq", "18.5%", True),
        ("0.185", "eq", "1.85%", False),
        ("0.185", "eq", "0.185%", None),
        ("0.9", "gt", "5%", True),
        ("0.9", "lt", "5%", False),
        ("18.5%", "eq", "1.85%", False),
        ("32%", "near", "a third", True),
        ("32%", "eq", "a quarter", False),
        ("1.6x", "eq", "twice", False),
        ("1.95x", "eq", "twice", True),
        ("980 g", "lt", "1 kg", True),
        ("980 g", "eq", "1.98 kg", False),
        ("980 g", "eq", "980 km", None),
        ("$980", "eq", "€980", None),
        ("5", "gt", "5", False),
        ("5", "ge", "5", True),
        ("5.4", "just_over", "5", True),
        ("7", "just_over", "5", False),
        ("4.9", "just_over", "5", False),
        ("1.27", "eq", "1.265", None),
        ("1.27", "ne", "1.265", None),
        ("1.27", "eq", "1.270", True),
        ("1.27", "eq", "1.281", False),
        ("<0.001", "lt", "0.05", True),
        ("<0.001", "eq", "<0.001", True),
        ("<0.001", "eq", "0.05", False),
        ("<0.001", "near", "0.001", None),
        ("<0.5", "gt", "0.1", None),
        ("≤5", "lt", "5", None),
        ("≤5", "le", "5", True),
        ("≥65", "lt", "65", False),
        ("10 m", "eq", "10m", True),
        ("3 March 2026", "eq", "March 2026", True),
        ("3 March 2026", "gt", "2025", True),
        ("3 March 2026", "lt", "1 March", False),
        ("March 2026", "eq", "3 March 2026", None),
        ("2026-03-03 14:30:45", "eq", "3 March 2026", True),
        ("2026-03-03 14:30:45", "eq", "3 March 2026 at 14:30", True),
        ("2026-03-03 14:30:45", "eq", "3 March 2026 at 14:31", False),
        ("2026-03-03 14:30:45", "gt", "2 pm", True),
        ("2026-03-03", "eq", "3 March 2026 at 14:30", None),
    ],
)
def test_the_rule(cell, relation, stated, expected):
    assert holds(cell, relation, stated) is expected


@pytest.mark.parametrize(
    ("relation", "stated", "expected"),
    [
        ("eq", "$1.2 billion", True),
        ("eq", "1,234", True),
        ("near", "$1,200 million", True),
        ("eq", "$1.3 billion", False),
        ("eq", "$1,200 million", False),
        ("eq", "$1,234 thousand", False),
        ("eq", "1,234 dollars", False),
        ("eq", "$1,234.2 million", None),
    ],
)
def test_a_table_in_millions(relation, stated, expected):
    assert holds("1,234", relation, stated, "In millions of dollars") is expected


def test_a_value_rounds_to_its_own_figure_and_to_no_distant_one():
    chance = random.Random(0)
    for _ in range(150):
        number, places = chance.randint(1, 10**7) / 1000, chance.randint(0, 3)
        for steps, expected in ((0, True), (chance.choice([-2, 2]), False)):
            figure = round(number, places) + steps * 10**-places
            assert holds(f"{number:.3f}", "eq", f"{figure:.{places}f}") is expected
