"""The default bundle, end to end."""

import random
import re

import pytest

from tabverify import Table, Verifier, read_table

VERIFIER = Verifier(threads=1)
NAMES = ["Alba", "Brill", "Corvo", "Dunn", "Eskil", "Farro", "Gault", "Hythe"]
MEASURES = ["Revenue", "Score", "Output", "Attendance"]


def label(table, statement):
    return VERIFIER.check(table, statement).label


def scenario(seed):
    """A table, and true statements about it, each with twins that must be false."""
    chance = random.Random(seed)
    names, (measure, other) = chance.sample(NAMES, 5), chance.sample(MEASURES, 2)
    figures = sorted(chance.sample(range(101, 990), 5), reverse=True)
    rows = [
        [name, str(figure), str(chance.randint(1, 99))] for name, figure in zip(names, figures, strict=True)
    ]
    (a, b), (x, y), noun = names[:2], figures[:2], measure.lower()
    digit = chance.randrange(3)
    wrong = str(x)[:digit] + str((int(str(x)[digit]) + 2) % 9 + 1) + str(x)[digit + 1 :]
    claims = {
        f"The {noun} of {a} is {x}.": [f"The {noun} of {a} is {wrong}.", f"The {noun} of {a} is not {x}."],
        f"{a} has a higher {noun} than {b}.": [
            f"{b} has a higher {noun} than {a}.",
            f"{a} does not have a higher {noun} than {b}.",
        ],
        f"{a} has the highest {noun}.": [
            f"{b} has the highest {noun}.",
            f"{a} does not have the highest {noun}.",
        ],
        f"{a}'s {noun} exceeds {b}'s by {x - y}.": [f"{b}'s {noun} exceeds {a}'s by {x - y}."],
    }
    return ["Site", measure, other], rows, claims, chance


@pytest.mark.parametrize("seed", range(12))
def test_a_digit_a_swap_or_a_not_flips_a_true_statement(seed):
    header, rows, claims, _ = scenario(seed)
    table = Table([header, *rows])
    for true, twins in claims.items():
        assert [label(table, one) for one in (true, *twins)] == ["entailed", *["refuted"] * len(twins)], true


@pytest.mark.parametrize("seed", range(12))
def test_row_order_and_case_change_no_verdict(seed):
    header, rows, claims, chance = scenario(seed)
    table, shuffled = Table([header, *rows]), Table([header, *chance.sample(rows, len(rows))])
    for statement in (one for true, twins in claims.items() for one in (true, *twins)):
        others = [
            label(shuffled, statement),
            label(table, statement.upper()),
            label(table, statement.lower()),
        ]
        assert others == [label(table, statement)] * 3, statement


FILES = {
    "rates.csv": "Mill;Yield\nNorth;52,6\nEast;1.310,40\nWest;9,15\n",
    "sales.csv": "Region,Orders\nNA,80\nEU,55\nMEA,15\nTotal,150\n",
    "gaps.csv": "Yard,Boats\nKew,4\nLee,\nMoor,9\n",
    "books.csv": '"(in thousands, except per share)",2026,2025\nNet income (loss),"(2,300)","1,450"\n'
    "Diluted EPS,$(0.23),$0.15\n",
    "title.csv": "Tool stock\n\nTool,Hours,Owners\nLathe,41200,3\nDrill,18750,6\n",
    "marks.html": "<table><tr><th>Ore<th>Mass (g)<th>Flux<tr><td>Galena<td>31<sup>2</sup>"
    "<td>4.0 × 10<sup>−3</sup><tr><td>Pyrite<td>7.5<td>1.0 × 10<sup>−2</sup></table>",
    "spans.html": "<table><tr><th rowspan=2>Club<th colspan=2>Home<th colspan=2>Away<tr>"
    "<th>Won<th>Lost<th>Won<th>Lost<tr><td>Foxes<td>8<td>1<td>3<td>6<tr><td>Hares<td>5<td>4<td>7<td>2</table>",
    "towns.md": "| City | Population (millions) |\n|---|---|\n| Esk | **3.1** |\n| Wye | 0.9 |\n",
    "long.csv": "Box,Bolts\n" + "".join(f"box {n},{5 * n}\n" for n in range(1, 1501)),
}
CASES = [
    ("rates.csv", "North's yield is 52.6.", "entailed", {"52,6"}),
    ("rates.csv", "North's yield is 526.", "refuted", {"52,6"}),
    ("sales.csv", "NA had the most orders.", "entailed", None),
    ("sales.csv", "There are four regions.", "refuted", None),
    ("gaps.csv", "Lee has 4 boats.", "unknown", None),
    ("books.csv", "The company lost $2.3 million in 2026.", "entailed", {"(2,300)"}),
    ("books.csv", "Diluted EPS was $0.23 in 2026.", "refuted", {"$(0.23)"}),
    ("books.csv", "Net income in 2022 was $1.45 million.", "unknown", None),
    ("books.csv", "Net income fell in 2026 because of higher taxes.", "unknown", None),
    ("title.csv", "The Drill has 18,750 hours.", "entailed", {"18750"}),
    ("marks.html", "The mass of Galena is 312 g.", "refuted", None),
    ("marks.html", "Galena has a higher flux than Pyrite.", "refuted", None),
    ("spans.html", "The Foxes won 8 away games.", "refuted", {"3"}),
    ("towns.md", "Esk has a population of 3,100,000.", "entailed", {"3.1"}),
    ("towns.md", "The average population of the Norwegian cities is 2 million.", "unknown", None),
    ("long.csv", "Box 1499 has 7495 bolts.", "entailed", {"7495"}),
    ("long.csv", "Box 3 has the most bolts.", "refuted", None),
]


@pytest.mark.parametrize(("name", "statement", "expected", "cells"), CASES)
def test_files_that_break_other_tools(tmp_path, name, statement, expected, cells):
    (tmp_path / name).write_text(FILES[name], "utf-8")
    result = VERIFIER.check(read_table(tmp_path / name), statement)
    assert result.label == expected
    assert cells is None or {cell.text for cell in result.evidence if cell.role == "value"} == cells


SHOPS = Table([["Shop", "Sales", "Staff"], ["Hill", "410", "7"], ["Dale", "380", "9"]])


def test_a_conjunction_names_the_part_that_fails():
    result = VERIFIER.check(SHOPS, "Hill had sales of 410, and Dale had 12 staff.")
    assert result.label == "refuted"
    assert all(word in result.explanation for word in ("Dale", "9", "12"))
    assert "Hill" not in result.explanation


def test_unknown_says_whether_the_table_or_the_reading_fell_short():
    assert VERIFIER.check(SHOPS, "Glen had sales of 410.").reason == "not_in_table"
    assert VERIFIER.check(SHOPS, "Hill sold a lot " * 100).reason == "not_understood"


def test_a_denial_of_the_whole_sentence_reverses_it_and_a_question_claims_nothing():
    assert label(SHOPS, "It is not true that Hill had sales of 410.") == "refuted"
    assert label(SHOPS, "It is false that Hill had sales of 380.") == "entailed"
    assert VERIFIER.check(SHOPS, "What were the sales of Hill?").reason == "not_understood"


def test_a_missing_line_is_not_read_from_one_that_only_speaks_of_it():
    costs = Table([["", "2023", "2024"], ["Cost of sales", "310", "518"], ["Rent", "64", "73"]])
    assert label(costs, "Revenue grew 12.6% in 2024.") == "unknown"


def test_the_period_before_is_found_in_a_long_shuffled_series():
    rows = [[f"Week {n}", str(100 + 10 * n)] for n in range(1, 900)]
    table = Table([["Week", "Sales"], *random.Random(0).sample(rows, len(rows))])
    assert [label(table, f"Sales grew {x}% in week 11.") for x in (5, 9)] == ["entailed", "refuted"]


def test_cut_evidence_is_announced():
    table = Table([["Box", "Bolts"], *([f"box {n}", "2"] for n in range(400))])
    result = VERIFIER.check(table, "The total number of bolts is 800.")
    assert result.label == "entailed"
    assert sum(cell.role == "value" for cell in result.evidence) == 100
    assert "at most 100 cells" in result.explanation


@pytest.mark.parametrize("seed", range(6))
def test_word_salad_never_fails_and_its_probabilities_sum_to_one(seed):
    chance = random.Random(seed)
    cells = [
        "",
        "-",
        "0",
        "(4)",
        "12%",
        "3 May 2024",
        "2023",
        "Yes",
        "a b",
        "Total",
        "1e400",
        "5 ± 1",
        "<2",
        "Q1",
    ]
    words = "the highest of all not only two 2023 12% than rose by from to average twice"
    words += " Total Q1 a b and second 0"
    for _ in range(30):
        width = chance.randint(1, 4)
        rows = [["Total", "2023", "Q1", "a"][:width]] + [
            chance.choices(cells, k=width) for _ in range(chance.randint(1, 4))
        ]
        result = VERIFIER.check(Table(rows), " ".join(chance.choices(words.split(), k=chance.randint(1, 12))))
        assert sum(result.probabilities.values()) == pytest.approx(1, abs=1e-5)


def grid(text, caption=""):
    return Table(
        [[cell.strip() for cell in line.split("|")] for line in text.strip().splitlines()], caption=caption
    )


ACCOUNTS = grid(
    """
    Item | 2025 | 2024 | 2023
    Hardware | 1,234 | 1,000 | 800
    Support | 766 | 600 | 700
    Total revenue | 2,000 | 1,600 | 1,500
    Cost of revenue | 900 | 950 | 990
    Interest expense | (40) | (55) | (60)
    Net income (loss) | 120 | (30) | (90)
    Operating margin | 12.0% | 10.0% | 4.0%
    """,
    "Results (in millions)",
)
BIKES = grid(
    """
    Bike | Type | Price | Weight | Folding | Launched | Failure rate (%)
    Finch | City | $650 | 12.4 kg | No | 3 March 2024 | 2.1
    Wren | City | $900 | 9800 g | Yes | 14 May 2024 | 1.4
    Kite | Road | $2,400 | 7.9 kg | No | 2 February 2025 | 0.8
    Rook | Cargo | $3,100 | 28 kg | No | 9 June 2023 | 3.5
    Lark | City | $1,150 | 11.0 kg | Yes | 30 May 2025 | 1.9
    """
)
TRIAL = grid(
    """
    Event, n (%) | Placebo (n = 50) | Low dose (n = 100) | High dose (n = 100)
    Cough | 10 (20.0) | 15 (15.0) | 12 (12.0)
    Fever | 2 (4.0) | 9 (9.0) | 33 (33.0)
    """
)
# The first of each choice makes a true statement, and the second a false one.
TWINS = [
    (ACCOUNTS, "Hardware was ${1.2|1.3} billion in 2025."),
    (ACCOUNTS, "Hardware was $1,234 {million|thousand} in 2025."),
    (ACCOUNTS, "Revenue was {2,000|900} in 2025."),
    (ACCOUNTS, "The net loss was ${30|120} million in {2024|2025}."),
    (ACCOUNTS, "Net income was ${120|30} million in {2025|2024}."),
    (ACCOUNTS, "Interest expense was ${40|55} million in 2025."),
    (ACCOUNTS, "The net loss {narrowed|widened} in 2024."),
    (ACCOUNTS, "Revenue grew {25|20}% in 2025."),
    (ACCOUNTS, "Support {fell|rose} 14% in 2024."),
    (ACCOUNTS, "Operating margin rose 2{ percentage points|%} in 2025."),
    (ACCOUNTS, "Operating margin rose 20{%| percentage points} in 2025."),
    (ACCOUNTS, "Hardware rose from {800|700} in 2023 to 1,000 in 2024."),
    (ACCOUNTS, "Hardware was {62.5|60.0}% of total revenue in 2024."),
    (ACCOUNTS, "{Support|Hardware} grew faster than {hardware|support} in 2025."),
    (ACCOUNTS, "Support was not under {500|650} from 2023 to 2025."),
    (ACCOUNTS, "The firm was profitable in {2025|2024}."),
    (ACCOUNTS, "Net income swung from a {loss to a profit|profit to a loss} in 2025."),
    (ACCOUNTS, "Hardware was just under $1.3 {billion|trillion} in 2025."),
    (ACCOUNTS, "{Hardware|Support} rose two years running, in 2024 and 2025."),
    (BIKES, "{Rook|Lark} is the oldest by date launched."),
    (BIKES, "{Finch|Kite} is lowest in price and second in weight."),
    (ACCOUNTS, "{Hardware|Support} grew every year."),
    (ACCOUNTS, "Support totalled {1,366|2,066} from 2024 to 2025."),
    (ACCOUNTS, "Total revenue averaged ${1.7|1.8} billion."),
    (ACCOUNTS, "Support was lowest in {2024|2023}."),
    (ACCOUNTS, "Hardware was 800 in 2023 and support was {700|600}."),
    (BIKES, "Of the city bikes, {Wren|Lark} has the lowest weight."),
    (BIKES, "{Kite|Rook} has the second highest price."),
    (BIKES, "{Kite|Rook} has the best failure rate."),
    (BIKES, "Among folding bikes, {Lark|Rook} has the highest price."),
    (BIKES, "{Rook|Lark} was launched before Finch."),
    (BIKES, "{Two|Three} city bikes have a price under $1,000."),
    (BIKES, "{Three|Two} bikes are not folding."),
    (BIKES, "No bike with a price over ${2,000|1,000} is folding."),
    (BIKES, "Not all bikes have a weight under {20|30} kg."),
    (BIKES, "No bike has a weight under {7|8} kg."),
    (BIKES, "Rook is the only bike with a price above ${3,000|2,000}."),
    (BIKES, "Most bikes are of type {city|road}."),
    (BIKES, "{City|Cargo} is the commonest type."),
    (BIKES, "There are {three|five} different types."),
    (BIKES, "The median price is ${1,150|1,640}."),
    (BIKES, "Kite is of type {road|cargo}."),
    (BIKES, "{Finch|Wren} is not folding."),
    (BIKES, "The table has {seven|four} columns."),
    (TRIAL, "Fever affected {4|2}% on placebo."),
    (TRIAL, "Fever affected about a {third|quarter} on the high dose."),
    (TRIAL, "Cough was commoner on placebo than on the low dose."),
    (TRIAL, "The placebo group had {50|10} patients."),
]


def twins(line):
    return [re.sub(r"\{(.*?)\|(.*?)\}", side, line) for side in (r"\1", r"\2")]


@pytest.mark.parametrize(("table", "line"), TWINS, ids=[line for _, line in TWINS])
def test_no_twin_gets_the_opposite_verdict(table, line):
    true, false = (label(table, one) for one in twins(line))
    assert (true != "refuted", false != "entailed") == (True, True)


def test_most_twins_are_both_settled():
    missed = [
        line for table, line in TWINS if [label(table, one) for one in twins(line)] != ["entailed", "refuted"]
    ]
    assert len(missed) <= len(TWINS) / 4, missed


@pytest.mark.parametrize(
    "statement",
    [
        "Hardware was 800 in 2022.",
        "Hardware grew 25% in 2023.",
        "Hardware was higher in 2025 than in 2019.",
    ],
)
def test_a_period_that_the_table_lacks_is_not_decided(statement):
    assert label(ACCOUNTS, statement) == "unknown"


@pytest.mark.parametrize(
    "statement",
    ["Operating income was 120 in 2025.", "Hardware was €800 million in 2023.", "Hardware rose 999 in 2025."],
)
def test_a_neighbouring_measure_or_currency_or_an_unplaced_figure_is_not_entailed(statement):
    assert label(Table(ACCOUNTS.grid, caption="Results (in millions of dollars)"), statement) != "entailed"


def test_a_measure_and_a_year_that_never_meet_are_not_decided():
    units = grid("Unit | Sales 2022 | Sales 2023 | Profit 2023\nAir | 50 | 60 | 7\nSea | 40 | 30 | 2")
    assert label(units, "Air made a profit of 7 in 2022.") == "unknown"


def test_a_name_that_ends_in_a_lone_s_is_not_its_sibling():
    sizes = grid("Net | Score\nWren-S | 41\nWren-L | 93")
    assert [label(sizes, f"Wren-{size} has a score of 41.") for size in "SL"] == ["entailed", "refuted"]


def test_a_date_in_digits_names_its_row():
    visits = grid("Day | Pulse\n2026-03-09 | 71\n2026-09-03 | 64")
    found = [label(visits, f"The pulse on 2026-{day} was 71.") for day in ("03-09", "09-03")]
    assert found == ["entailed", "refuted"]


def test_the_words_after_a_bound_set_its_side():
    assert label(BIKES, "Two bikes have a price of $900 or less.") == "entailed"


@pytest.mark.parametrize(
    "statement", ["North had the highest sales.", "There are three regions.", "Sales add up to 200."]
)
def test_a_total_is_not_ranked_or_counted(statement):
    sales = grid("Region | Sales\nNorth | 90\nSouth | 70\nWest | 40\nTotal | 200")
    assert label(sales, statement) == "entailed"


def test_the_evidence_is_the_deciding_cells_with_their_headers():
    result = VERIFIER.check(ACCOUNTS, "Support grew 10% in 2025.")
    assert {(cell.row, cell.col): cell.role for cell in result.evidence} == {
        **dict.fromkeys([(2, 1), (2, 2)], "value"),
        **dict.fromkeys([(2, 0), (0, 1), (0, 2)], "header"),
    }
    assert "766 / 600 - 1 = 27.7%, not 10%" in result.explanation
