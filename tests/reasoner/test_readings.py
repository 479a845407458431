"""The algebra, apart from the networks: each statement carries its reading, and the first proposal is run."""

import random

import pytest

from tabverify import Table
from tabverify.reasoner.algebra import columns
from tabverify.reasoner.evidence import evidence
from tabverify.reasoner.links.paraphrase import WordVectors
from tabverify.reasoner.proposer import propose
from tabverify.reasoner.tagger import WordEncoder
from tabverify.runtime.bundle import DEFAULT_BUNDLE
from tabverify.scorers.network import load_tokenizer
from tabverify_export.reasoner.markup import choices, parse

FOLDER = DEFAULT_BUNDLE / "reasoner"
VECTORS = WordVectors(FOLDER / "vectors.npz", WordEncoder(load_tokenizer(FOLDER / "tokenizer.json")).pieces)


def table(text, caption=""):
    return Table(
        [[cell.strip() for cell in line.split("|")] for line in text.strip().splitlines()], caption=caption
    )


ACCOUNTS = table(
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
BIKES = table(
    """
    Bike | Type | Price | Weight | Folding | Launched | Failure rate (%)
    Finch | City | $650 | 12.4 kg | No | 3 March 2024 | 2.1
    Wren | City | $900 | 9800 g | Yes | 14 May 2024 | 1.4
    Kite | Road | $2,400 | 7.9 kg | No | 2 February 2025 | 0.8
    Rook | Cargo | $3,100 | 28 kg | No | 9 June 2023 | 3.5
    Lark | City | $1,150 | 11.0 kg | Yes | 30 May 2025 | 1.9
    """
)
TRIAL = table(
    """
    Event, n (%) | Placebo (n = 50) | Low dose (n = 100) | High dose (n = 100)
    Cough | 10 (20.0) | 15 (15.0) | 12 (12.0)
    Fever | 2 (4.0) | 9 (9.0) | 33 (33.0)
    """
)
PAIRS = [
    (ACCOUNTS, "<is> [M Hardware] was [V ${1.2|1.3} billion] in [M 2025]."),
    (ACCOUNTS, "<is> [M Hardware] was [V $1,234 {million|thousand}] in [M 2025]."),
    (ACCOUNTS, "<is> [M Revenue] was [V {2,000|900}] in [M 2025]."),
    (ACCOUNTS, "<is> The [M net] loss was [V ${30|120} million] in [M {2024|2025}]."),
    (ACCOUNTS, "<is> [M Net income] was [V ${120|30} million] in [M {2025|2024}]."),
    (ACCOUNTS, "<is> [M Interest expense] was [V ${40|55} million] in [M 2025]."),
    (ACCOUNTS, "<cmp {down|up}> The [M net] loss {narrowed|widened} in [A 2024]."),
    (ACCOUNTS, "<pct up> [M Revenue] grew [V {25|20}%] in [A 2025]."),
    (ACCOUNTS, "<pct {down|up}> [M Support] moved [V 14%] in [A 2024]."),
    (ACCOUNTS, "<diff up> [M Operating margin] rose [V 2{ percentage points|%}] in [A 2025]."),
    (ACCOUNTS, "<pct up> [M Operating margin] rose [V 20{%| percentage points}] in [A 2025]."),
    (ACCOUNTS, "<cmp up> [M Hardware] rose from [VB {800|700}] in [B 2023] to [VA 1,000] in [A 2024]."),
    (ACCOUNTS, "<ratio> [A Hardware] was [V {62.5|60.0}%] of [B total revenue] in [M 2024]."),
    (ACCOUNTS, "<cmp up> [A {Support|Hardware}] grew faster than [B {hardware|support}] in [M 2025]."),
    (ACCOUNTS, "<is not> [M Support] was not under [V< {500|650}] from [B 2023] to [A 2025]."),
    (ACCOUNTS, "<is> The firm was [V> profitable] in [M {2025|2024}]."),
    (ACCOUNTS, "<cmp up> [M Net income] swung from a {loss to a profit|profit to a loss} in [A 2025]."),
    (ACCOUNTS, "<is> [M Hardware] was just under [V< $1.3 {billion|trillion}] in [M 2025]."),
    (ACCOUNTS, "<trend up> [M {Hardware|Support}] rose two [K years] running, in [B 2024] and [A 2025]."),
    (BIKES, "<top is up> [S {Rook|Lark}] is the oldest by date [M launched]."),
    (
        BIKES,
        "<top is down> [S {Finch|Kite}] is lowest in [M price] <top is up> and [R second] in [M weight].",
    ),
    (ACCOUNTS, "<trend up> [M {Hardware|Support}] grew every [K year]."),
    (ACCOUNTS, "<sum> [M Support] totalled [V {1,366|2,066}] from [B 2024] to [A 2025]."),
    (ACCOUNTS, "<mean> [M Total revenue] averaged [V ${1.7|1.8} billion]."),
    (ACCOUNTS, "<top is down> [M Support] was lowest in [S {2024|2023}]."),
    (ACCOUNTS, "<is> [M Hardware] was [V 800] in [M 2023] <is> and [M support] was [V {700|600}]."),
    (BIKES, "<top is down> Of the [M city] [K bikes], [S {Wren|Lark}] has the lowest [M weight]."),
    (BIKES, "<top is up> [S {Kite|Rook}] has the [R second] highest [M price]."),
    (BIKES, "<top is better> [S {Kite|Rook}] has the best [M failure rate]."),
    (BIKES, "<top is up> Among [M folding] [K bikes], [S {Lark|Rook}] has the highest [M price]."),
    (BIKES, "<cmp down> [A {Rook|Lark}] was [M launched] before [B Finch]."),
    (BIKES, "<count is> [N {Two|Three}] [M city] [K bikes] have a [M price] under [V< $1,000]."),
    (BIKES, "<count is not> [N {Three|Two}] [K bikes] are not [M folding]."),
    (BIKES, "<all is> Every [K bike] with a [M price] over [F> ${2,000|1,000}] has [M folding] [P no]."),
    (BIKES, "<all is not> Not all [K bikes] have a [M weight] under [V< {20|30} kg]."),
    (BIKES, "<none is> No [K bike] has a [M weight] under [V< {7|8} kg]."),
    (BIKES, "<only is> [S Rook] is the only [K bike] with a [M price] above [V> ${3,000|2,000}]."),
    (BIKES, "<most is> Most [K bikes] are of [M type] [P {city|road}]."),
    (BIKES, "<mode is> [S {City|Cargo}] is the commonest [M type]."),
    (BIKES, "<distinct is> There are [N {three|five}] different [M types]."),
    (BIKES, "<median> The median [M price] is [V ${1,150|1,640}]."),
    (BIKES, "<is> [M Kite] is of [M type] [P {road|cargo}]."),
    (BIKES, "<is not> [M {Finch|Wren}] is not [M folding]."),
    (BIKES, "<cols> The table has [N {seven|four}] columns."),
    (TRIAL, "<is> [M Fever] affected [V {4|2}%] on [M placebo]."),
    (TRIAL, "<is> [M Fever] affected about [V~ a {third|quarter}] on the [M high dose]."),
    (TRIAL, "<cmp {up|down}> [M Cough] was commoner on [A placebo] than on the [B low dose]."),
    (TRIAL, "<is> The [M placebo] group had [V {50|10}] patients."),
]


def first_readings(table, line):
    marked = parse(line)
    return [readings[0] for readings in propose(table, marked.text, marked.clauses, VECTORS)]


def outcome(table, line):
    held = [reading.run().holds for reading in first_readings(table, line)]
    return False if False in held else None if None in held else True


@pytest.mark.parametrize(("table", "line"), PAIRS, ids=[line for _, line in PAIRS])
def test_the_true_statement_holds_and_its_twin_fails(table, line):
    assert [outcome(table, one) for one in choices(line)] == [True, False]


@pytest.mark.parametrize(
    "line",
    [
        "<is> [M Hardware] was [V 800] in [M 2022].",
        "<pct up> [M Hardware] grew [V 25%] in [A 2023].",
        "<cmp up> [M Hardware] was higher in [A 2025] than in [B 2019].",
    ],
)
def test_a_period_that_the_table_lacks_is_not_decided(line):
    assert outcome(ACCOUNTS, line) is None


@pytest.mark.parametrize(
    "line",
    [
        "<is> [M Operating income] was [V 120] in [M 2025].",
        "<is> [M Hardware] was [V €800 million] in [M 2023].",
        "<cmp up> [M Hardware] rose [V 999] in [A 2025].",
    ],
)
def test_a_neighbouring_measure_or_currency_or_an_unplaced_figure_is_not_entailed(line):
    dollars = Table(ACCOUNTS.grid, caption="Results (in millions of dollars)")
    assert outcome(dollars, line) is not True


def test_a_measure_and_a_year_that_never_meet_are_not_decided():
    units = table("Unit | Sales 2022 | Sales 2023 | Profit 2023\nAir | 50 | 60 | 7\nSea | 40 | 30 | 2")
    assert outcome(units, "<is> [M Air] made a [M profit] of [V 7] in [M 2022].") is None


def test_a_name_that_ends_in_a_lone_s_is_not_its_sibling():
    sizes = table("Net | Score\nWren-S | 4\nWren-L | 9")
    assert [outcome(sizes, f"<is> [M Wren-{size}] has a [M score] of [V 4].") for size in "SL"] == [
        True,
        False,
    ]


def test_a_date_in_digits_names_its_row():
    visits = table("Day | Pulse\n2026-03-09 | 71\n2026-09-03 | 64")
    assert [
        outcome(visits, f"<top is up> [M Pulse] peaked on [S 2026-{day}].") for day in ("03-09", "09-03")
    ] == [True, False]


def test_the_words_after_a_bound_set_its_side():
    assert outcome(BIKES, "<count is> [N Two] [K bikes] have a [M price] of [V>= $900] or less.")


def test_a_total_is_not_ranked_or_counted():
    sales = table("Region | Sales\nNorth | 90\nSouth | 70\nWest | 40\nTotal | 200")
    assert outcome(sales, "<top is up> [S North] had the highest [M sales].")
    assert outcome(sales, "<count is> There are [N three] [K regions].")
    assert outcome(sales, "<sum> [M Sales] add up to [V 200].")


def test_the_evidence_is_the_deciding_cells_with_their_headers():
    (reading,) = first_readings(ACCOUNTS, "<pct up> [M Support] grew [V 10%] in [A 2025].")
    check = reading.run()
    assert evidence(reading, check) == {(2, 1): 1, (2, 2): 1, (2, 0): 0.9, (0, 1): 0.9, (0, 2): 0.9}
    assert check.explain().startswith("766 / 600 - 1 = 27.7%, not 10%")


@pytest.mark.parametrize("seed", range(4))
def test_a_long_column_gives_the_same_outcomes_as_cell_by_cell(seed, monkeypatch):
    chance = random.Random(seed)
    rows = [
        [
            f"lot {n}",
            chance.choice(["oak", "ash"]),
            chance.choice(["", *[f"{chance.randint(-50, 400) / 10}"] * 9]),
        ]
        for n in range(300)
    ]
    numbers = [float(row[2]) for row in rows if row[2]]
    top = max(rows, key=lambda row: float(row[2] or 0))
    lines = [
        f"<count is> [N {sum(x >= 12.5 for x in numbers)}] [K lots] have a [M yield] of at least [V>= 12.5].",
        f"<count is> [N {sum(row[1] == 'oak' for row in rows)}] [K lots] are of [M wood] [P oak].",
        f"<sum> The [M yields] total [V {sum(numbers):.1f}].",
        f"<top is up> [S {top[0]}] has the highest [M yield].",
        f"<top is down> The [R third] lowest [M yield] is [V {sorted(set(numbers))[2]}].",
        "<none is> No [K lot] with a [M yield] under [F< 3] has a [M yield] above [V> 3].",
    ]
    for long in (columns.LONG, 10**6):
        monkeypatch.setattr(columns, "LONG", long)
        assert [outcome(Table([["Lot", "Wood", "Yield"], *rows]), line) for line in lines] == [True] * len(
            lines
        )
