import math
import random

import pytest

from tabverify.values import parse_value, scan_values


def spans(text):
    return [text[start:end] for start, end, _ in scan_values(text)]


def amounts(text):
    return [value.amount for _, _, value in scan_values(text)]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Sales rose 10.9% to $4.6 billion in 2024.", ["10.9%", "$4.6 billion", "2024"]),
        ("In 2023, 5 stores opened on March 3 at 6 pm.", ["2023", "5", "March 3", "6 pm"]),
        ("It may be the second-highest in May, at 3 in total.", ["second", "May", "3"]),
        ("Site S1 used 3D scans in the 1990s, 30 frames per second.", ["30"]),
        ("Q3 2024 beat FY23 by half a million, p<0.05.", ["Q3 2024", "FY23", "half a million", "<0.05"]),
        ("A double-digit rise in R1, to $12 a month.", ["$12"]),
        ("It cost R2.5 billion within an hour.", ["R2.5 billion", "an hour"]),
        ("Rooms 1,2,3 were full.", ["1", "2", "3"]),
    ],
)
def test_offsets(text, found):
    assert spans(text) == found


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a margin of - 5 and a score of 6 - 0", [-5, 6, 0]),
        ("from -4.2 to −3 in 2019-2020", [-4.2, -3, 2019, 2020]),
        ("the result was (182), or $(0.92) a share", [-182, -0.92]),
        ("Revenue (4,646) rose", [4646]),
        ("between 3 and 5 million", [3e6, 5e6]),
        ("$1-2 billion", [1e9, 2e9]),
        ("from 900 to 1.2 million", [900, 1.2e6]),
        ("rose in 2019 to 500 million", [2019, 5e8]),
        ("10m users in a 10m pool", [1e7, 10]),
        ("fell for two quarters by a quarter", [2, 0.25]),
        ("costs rose by $3 to $50 million", [3, 5e7]),
    ],
)
def test_signs_and_scales(text, expected):
    assert amounts(text) == pytest.approx(expected)


def test_range_shares_its_unit():
    assert [value.unit for _, _, value in scan_values("10–20% of $3 to 5")] == ["%", "%", "$", "$"]


PIECES = """
    0 1 7 10 12 31 100 000 2024 99999 . , , : / - − – + ( ) [ ] $ € % ± < ≥ × ^ e E ² ⁻ ½ ٣ ① * ' İ ſ R
    m k bn million a one twenty hundred and half third point minus may march Q1 FY H2 pm st th of to kg per
    in out hour
"""


def test_any_text_gives_ordered_finite_values():
    rng = random.Random(1)
    pieces, found = [*PIECES.split(), *" " * 20], 0
    for _ in range(12_000):
        text = "".join(rng.choices(pieces, k=rng.randint(1, 9)))
        whole, at = parse_value(text, rng.choice(".,")), 0
        assert whole is None or math.isfinite(whole.amount), text
        for start, end, value in scan_values(text):
            assert at <= start < end <= len(text) and math.isfinite(value.amount), text
            at, found = end, found + 1
    assert found > 4000


def test_any_run_of_number_words():
    rng = random.Random(4)
    words = [word for word in PIECES.split() if word.isalpha()]
    for _ in range(3000):
        text = " ".join(rng.choices(words, k=rng.randint(1, 8)))
        assert all(start < end <= len(text) for start, end, _ in scan_values(text)), text
    for phrase in ("one thousand ", "twenty one hundred and ", "one point one ", "minus ", "a "):
        assert all(math.isfinite(amount) for amount in amounts(phrase * 400 + "5"))


@pytest.mark.parametrize(
    ("text", "readings"),
    [
        ("It came to 10m.", [(10, 10e6)]),
        ("It was over -10m.", [(-10, -10e6)]),
        ("Revenue rose from 10m to 12m.", [(10e6, None), (12e6, None)]),
        ("The mast is 10m tall.", [(10, None)]),
        ("It came to 10 m.", [(10, None)]),
        ("A loss of ($4.5) million.", [(-4.5e6, None)]),
        ("Rates rose 25 bp.", [(0.25, None)]),
        ("It lies 250 bp upstream.", [(2.5, 250)]),
        ("In [−0.2,0.13].", [(-0.2, None), (0.13, None)]),
        ("It consisted of (1) $ 3,172 of fees.", [(1, None), (3172, None)]),
        ("COVID-19 was in the top-3.", [(3, None)]),
        ("On page 49 161,051,508 shares.", [(49, None), (161_051_508, None)]),
        ("There were 12 042 cases.", [(12_042, None)]),
    ],
)
def test_a_figure_has_a_second_reading_only_where_its_sentence_does_not_tell(text, readings):
    found = [(value.amount, value.other and value.other.amount) for _, _, value in scan_values(text)]
    assert found == readings


def test_a_closing_quote_is_no_inch():
    assert [value.unit for _, _, value in scan_values('Under “ASC 260” and "Plan 4" a 12" pipe')] == [
        "",
        "",
        "in",
    ]


def test_a_day_and_its_time_are_one_value():
    ((_, end, value),) = scan_values("On 01/02/2024 at 6 pm.")
    assert (end, value.number % 1, value.other.number % 1, value.other.date) == (21, 0.75, 0.75, (2024, 2, 1))


@pytest.mark.parametrize(
    ("text", "amount", "unit"),
    [
        ("It rose to 29.5 in '82.", 29.5, ""),
        ("It is 29.5 in.", 29.5, "in"),
        ("It made 185 gigawatt hours.", 185, "GWh"),
        ("It made 3 kilowatt-hours.", 3, "kWh"),
        ("It passed the half-million mark.", 500_000, ""),
        ("It sold a quarter-million copies.", 250_000, ""),
        ("It is a 10M-parameter model.", 10**7, ""),
    ],
)
def test_words_after_a_figure(text, amount, unit):
    value = scan_values(text)[0][2]
    assert (value.amount, value.unit) == (amount, unit)


def test_money_that_goes_to_some_people_is_no_range():
    assert [value.unit for _, _, value in scan_values("It gave €10 million to seven schools.")] == ["€", ""]
