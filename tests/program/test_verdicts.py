"""Each table is followed by claims that hold (True), fail (False) or are undecided (None)."""

import json

import openpyxl
import pytest

from tabverify import read_table
from tabverify.program import execute

SHOP = "Item|Kind|Price|Stock // Ash|wood|$5|10 // Elm|wood|$7|10 // Tin|metal|$5|4 // Zinc|metal|$9|0"
LONG = "year|country|sales // 2023|Peru|10 // 2023|Chile|50 // 2024|Chile|60 // 2024|Peru|20"
LONG += " // 2025|Peru|40 // 2025|Chile|70"
CASES = {
    "units": [
        (
            "Firm|Revenue ($m)|Employees|Mass (kg)|Length (km)|Time (min)|Margin"
            " // Ash|400|50|30|12|30|20% // Elm|300|40|20|9|45|25%",
            ("[350: Ash & diff(Revenue, Employees)]", None),
            ("[18: Ash & diff(Mass, Length)]", None),
            ("Ash & gt(Revenue, Mass)", None),
            ("Ash & gt(Revenue, Margin)", None),
            ("[$8 million: Ash & div(Revenue, Employees)]", True),
            ("[€8 million: Ash & div(Revenue, Employees)]", None),
            ("[24 km/h: Ash & div(Length, Time)]", True),
            ("[0.4 km/h: Ash & div(Length, Time)]", False),
            ("[$80 million: Ash & mul(Revenue, Margin)]", True),
            ("[80%: diff(one, Ash & Margin)]", True),
            ("[75%: diff(one, Ash & Margin)]", False),
            ("[5 percentage points: Margin & diff(Elm, Ash)]", True),
            ("[5%: Margin & diff(Elm, Ash)]", None),
            ("[2%: count(rows)]", None),
            ("[$2: count(rows)]", None),
        ),
        (
            "Ad|Spent|Earned // Web|$200|$356 // Post|$100|$90",
            ("[$1.78: Web & div(Earned, Spent)]", True),
            ("[178%: Web & div(Earned, Spent)]", True),
            ("[$1.87: Web & div(Earned, Spent)]", False),
        ),
    ],
    "two readings": [
        (
            "Town|Population // Ash|1.234 // Elm|987",
            ("top(Ash, Population)", None),
            ("[1,234: Ash & Population]", None),
            ("[50: Ash & Population]", False),
        ),
        (
            "Day|Sales // 01/02/2024|5 // 03/02/2024|7 // 01/03/2024|9",
            ("[21: in(`2024`) & sum(Sales)] in 2024", True),
            ("[14: in(`January`) & sum(Sales)] in January", None),
            ("rising(periods, Sales)", None),
        ),
        (
            "Site|Cost // Ash|10 // Elm|- // Oak|20",
            ("[30: sum(Cost)]", True),
            ("[15: mean(Cost)]", None),
            ("[10: mean(Cost)]", None),
            ("[12: mean(Cost)]", False),
            ("top(Oak, Cost)", True),
            ("bottom(Ash, Cost)", None),
            ("only(Elm, eq(Cost, zero))", True),
            ("[two: count(rows, lt(Cost, `15`))] under 15", None),
        ),
        (
            "Region|Revenue // Asia|412 // Peru|3",
            ("[$412 million: Asia & Revenue]", None),
            ("[$512 million: Asia & Revenue]", False),
            ("[two: count(rows, gt(Revenue, `$2 million`))] over $2 million", None),
        ),
        (
            "Test|P // Ash|<0.001 // Elm|0.04 // Oak|<0.05",
            ("P & lt(Ash, Elm)", True),
            ("P & gt(Oak, Elm)", None),
            ("P & lt(Ash, Oak)", None),
            ("top(Oak, P)", None),
            ("[0.091: sum(P)]", None),
        ),
        ("Film|Score // Ash|4.6 // Elm|5.0 // Oak|3.1", ("[two: count(rows, eq(Score, `5`))] got 5", None)),
    ],
    "gaps": [
        (
            "Sales site|Cost // Ash|10 // Elm| // Oak|20 // Yew|#DIV/0!",
            ("[0: Elm & Cost]", None),
            ("[0: Yew & Cost]", None),
            ("[30: sum(Cost)]", None),
            ("top(Oak, Cost)", None),
            ("top(Ash, Cost)", False),
            ("all(rows, gt(Cost, `5`))", None),
            ("all(rows, gt(Cost, `15`))", False),
            ("any(rows, gt(Cost, `15`))", True),
        ),
        (
            "site_name|cost // Ash|10 // Elm| // Oak|20",
            ("[0: Elm & cost]", None),
            ("[15: mean(cost)]", True),
            ("top(Oak, cost)", True),
            ("top(Elm, cost)", None),
            ("all(rows, gt(cost, `5`))", None),
            ("none(rows, gt(cost, `25`))", None),
            ("[50%: portion(rows, gt(cost, `15`))] over 15", None),
            ("rising(rows, cost)", None),
        ),
        ("site_name|cost // Ash|10 // Elm|NULL // Oak|20", ("[30: sum(cost)]", True)),
        ("site_name|cost // Ash|10 // Elm|#N/A // Oak|20", ("[30: sum(cost)]", None)),
    ],
    "lists and ties": [
        (
            SHOP,
            ("[$5: or(Ash, Tin) & Price]", True),
            ("[$5: or(Ash, Elm) & Price]", None),
            ("[$6: or(Ash, Elm) & Price]", False),
            ("[$5: except(Elm) & Price]", None),
            ("or(Ash, Elm) & is(wood)", True),
            ("or(Ash, Tin) & is(wood)", None),
            ("Tin & is(wood)", False),
            ("[two: atmost(rank(or(Zinc, Tin), Price))]", None),
            ("top(Ash, Stock)", True),
            ("topalone(Ash, Stock)", False),
            ("top(or(Elm, Zinc), Price)", True),
            ("top(then(Elm, Zinc), Price)", False),
            ("[$5: highest(rows, Stock) & Price]", None),
            ("[fourth: rank(Zinc, Stock)]", None),
            ("only(Zinc, gt(Price, `$8`))", True),
            ("only(Zinc, gt(Price, `$6`))", False),
            ("[$5: wood & sum(except(highest(rows, Price)) & Price)]", True),
            ("Ash & eq(Price, Price)", None),
            ("lt(`5`, `6`)", None),
            ("wood & all(rows, exists)", None),
            ("[100%: wood & portion(rows, exists)]", None),
            ("wood & none(by(Item), not(exists))", None),
            ("[Two out of four: count(rows, gt(Stock, `5`))] have over 5", True),
            ("[Three out of four: count(rows, gt(Stock, `5`))] have over 5", False),
            ("[Two out of nine: count(rows, gt(Stock, `5`))] have over 5", None),
        ),
        (
            "Team|Cost // Ash|0.1 // Ash|0.2 // Elm|0.3 // Oak|0.1",
            ("top(Elm, sum(Cost))", True),
            ("topalone(Ash, sum(Cost))", False),
            ("top(Elm, Cost)", True),
            ("top(Ash, Cost)", None),
        ),
    ],
    "one row or none": [
        (
            "product|revenue // Chair|418.5",
            ("[418.5: revenue]", True),
            ("top(Chair, revenue)", None),
            ("[first: rank(Chair, revenue)]", None),
            ("rising(rows, revenue)", None),
        ),
        (
            "product|revenue",
            ("[0: count(rows)]", True),
            ("exists", False),
            ("none(rows, gt(revenue, zero))", True),
            ("all(rows, gt(revenue, zero))", None),
            ("[0: mean(revenue)]", None),
            ("[0: revenue]", None),
        ),
    ],
    "time": [
        (
            LONG,
            ("gt(2024, 2023)", True),
            ("[100%: Peru & cagr(2025, 2023)]", True),
            ("[10: Chile & 2024 & diff(., prev)]", True),
            ("all(rows, gt(., prev))", True),
            ("2025 & all(by(country), gt(., prev))", True),
            ("2025 & top(Peru, pct(., prev))", True),
            ("[0: in(`2019`) & sum(sales)] in 2019", None),
        ),
        (
            "Quarter|2022|2024 // Q1|100|400 // Q2|200|300 // Q3|300|350",
            ("[100%: Q1 & cagr(2024, 2022)]", True),
            ("2022 & rising(periods, .)", True),
            ("2024 & rising(periods, .)", False),
        ),
        (
            "Month|Sales // March|90 // January|70 // April|50 // February|30",
            ("falling(periods, Sales)", False),
            ("[100: before(March) & sum(Sales)]", True),
        ),
        (
            "Month|Sales // Nov|10 // Dec|20 // Jan|35 // Feb|40 // Total|105",
            ("rising(periods, Sales)", True),
            ("[95: from(Dec) & sum(Sales)]", True),
            ("[105: after(Feb) & sum(Sales)]", False),
            ("[75: from(`15 January`) & sum(Sales)] from 15 January", None),
        ),
        (
            "Day|Sales // 2023-11-05|1 // 2023-12-05|2 // 2024-01-05|4 // 2024-02-05|8",
            ("[14: from(`December`) & sum(Sales)] from December", True),
            ("all(years, gt(sum(Sales), prev & sum(Sales)))", True),
            ("[92 days: range(Day)]", True),
        ),
        (
            "Year|Staff|Profit // 2022|5|9 // 2023|8|2 // 2024|6|4",
            ("bottom(highest(periods, Staff), Profit)", True),
        ),
    ],
    "periods as labels write them": [
        ("Item|Q3 24|Q4 24|Q1 25|Q3 25 // Sales|1|2|4|9", ("[7: from(Q3 24) & to(Q1 25) & sum(.)]", True)),
        ("Month|Price // Jan|9 // Mar|8 // Aug|7 // Dec|6", ("falling(periods, Price)", True)),
    ],
    "shares with no sign": [
        (
            "Model|Accuracy // Ash|0.912 // Elm|0.858",
            ("[5.4: Accuracy & diff(Ash, Elm)]", True),
            ("[0.054: Accuracy & diff(Ash, Elm)]", True),
            ("[6.4: Accuracy & diff(Ash, Elm)]", False),
            ("all(rows, gt(Accuracy, `5%`))", True),
        ),
    ],
    "filters": [
        (
            "Name|Age|Wealth 2023|Wealth 2024 // Ann|40|1|2 // Bob|50|3|4 // Cy|30|9|8",
            ("[10: where(rows, lt(Age, `45`)) & Wealth & 2024 & sum(.)] under 45", True),
            ("[8: Wealth & 2024 & lowest(rows, Age)]", True),
            ("[40: Ann & Age & 2023]", None),
        ),
    ],
    "peers": [
        (
            "Trait|Drug|Placebo|P value // Age|0.61|0.58|0.9 // Dose|4.5|3.5|0.02",
            ("Age & top(Drug, .)", True),
        ),
        (
            "Item|Q1|Q2 // Ash|10|20 // Elm|5|6 // Item|Q3|Q4 // Ash|30|15 // Elm|7|8",
            ("[30: Ash & Q3]", True),
            ("[10: Ash & Q3]", False),
            ("Ash & top(Q3, .)", True),
            ("Ash & top(Q2, .)", False),
            ("[45: Ash & or(Q3, Q4) & sum(.)]", True),
            ("[75: Ash & or(Q1, Q4) & sum(.)]", None),
        ),
        (
            "Plan|Phone|Chat // Basic|x|not stated // Pro|✓|not included",
            ("yes(Basic & Phone)", False),
            ("yes(Pro & Phone)", True),
            ("yes(Basic & Chat)", None),
            ("yes(Pro & Chat)", False),
        ),
    ],
}


@pytest.mark.parametrize(
    ("source", "markup", "expected"),
    [
        pytest.param(source, *claim, id=f"{topic}: {claim[0]}")
        for topic, tables in CASES.items()
        for source, *own in tables
        for claim in own
    ],
)
def test_verdict(claims, source, markup, expected):
    trace = claims.trace(source, markup)
    assert trace.holds is expected, trace.obstacle
    assert bool(trace.obstacle) is (expected is None)


def test_the_doubt_that_decides_is_the_one_named(claims):
    table = "Site|Cost // Ash|10 // Elm|- // Oak|20"
    assert "dash" in claims.trace(table, "[15: mean(Cost)]").obstacle
    assert "millions" in claims.trace(table, "[20 million: max(Cost)]").obstacle


def test_a_scale_that_the_document_tells_settles_the_doubt(claims):
    table = claims.table("Region|Revenue // Asia|412 // Peru|3")
    program = claims.program(table, "[$412 million: Asia & Revenue]")
    assert [execute(program, table, scale=scale).holds for scale in (1e6, 1e3)] == [True, False]


def test_a_workbook_cell_may_be_quoted_as_stored_or_as_displayed(claims, tmp_path):
    book = openpyxl.Workbook()
    for row in (["Item", "Cost"], ["Ash", -12.46], ["Elm", -7.46]):
        book.active.append(row)
    for cell in ("B2", "B3"):
        book.active[cell].number_format = "0.0"
    book.save(tmp_path / "costs.xlsx")
    table = read_table(tmp_path / "costs.xlsx")
    expected = {
        "[12.46: Ash & size & Cost]": True,
        "[12.50: Ash & size & Cost]": True,
        "[12.50: isnt(Ash & size & Cost)]": False,
        "[12.4: Ash & size & Cost]": False,
        "[19.9: size & sum(Cost)]": True,
    }
    assert {markup: claims.holds(table, markup) for markup in expected} == expected


def test_a_program_is_json(claims):
    table = claims.table(LONG)
    program = claims.program(table, "[$10: Peru & in(`2023`) & sum(sales)] in 2023")
    tree = json.loads(json.dumps(program.to_dict()))
    assert (tree["node"], tree["relation"]) == ("Compare", "eq")
    assert tree["right"] == {"node": "Stated", "value": {"amount": 10, "unit": "$"}, "text": "$10"}
    assert {"node": "Named", "label": {"axis": "rows", "source": 1, "text": "Peru"}} in tree["left"][
        "selectors"
    ]
    assert tree["left"]["selectors"][-1]["period"] == {"year": 2023, "month": 0, "day": 0, "months": 12}
    assert tree["left"]["body"] == {"node": "Aggregate", "op": "sum", "items": None, "of": {"node": "Cell"}}
    assert {program} == {claims.program(table, "[$10: Peru & in(`2023`) & sum(sales)] in 2023")}
