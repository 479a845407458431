import random
import re

import pytest

from tabverify.program.execute import in_stated_terms, miss
from tabverify.program.explain import calculation, evidence, explain

RESULTS = "Item|2023|2024 // Revenue|4,125|4,646 // Costs|(2,310)|(2,100) // Tax|640|640"
SHOP = "Item|Kind|Price|Stock|Sold // Ash|wood|$5|10|3 (30%) // Elm|wood|$7|10|1 (10%)"
SHOP += " // Tin|metal|$5.004|4|2 (50%)"


@pytest.mark.parametrize(
    ("source", "markup", "holds", "sentence"),
    [
        (
            RESULTS,
            "[12.6%: Revenue & pct(2024, 2023)]",
            True,
            "the change in Revenue from 2023 to 2024 is 4,646 / 4,125 - 1 = 12.6%",
        ),
        (
            RESULTS,
            "[10.9%: Revenue & pct(2024, 2023)]",
            False,
            "the change in Revenue from 2023 to 2024 is 4,646 / 4,125 - 1 = 12.6%, not 10.9%",
        ),
        (
            RESULTS,
            "[12.64%: Revenue & pct(2024, 2023)]",
            False,
            "the change in Revenue from 2023 to 2024 is 4,646 / 4,125 - 1 = 12.63%, not 12.64%",
        ),
        (
            RESULTS,
            "[12.6%: neg(Revenue & pct(2024, 2023))]",
            False,
            "the change in Revenue from 2023 to 2024 is 4,646 / 4,125 - 1 = 12.6%, not a fall of 12.6%",
        ),
        (
            RESULTS,
            "[9%: Costs & size & pct(2024, 2023)]",
            False,
            "the change in Costs from 2023 to 2024 is 2,100 / 2,310 - 1 = -9.09%, not a rise of 9%",
        ),
        (
            RESULTS,
            "[5%: over(neg(Costs & size & pct(2024, 2023)))]",
            True,
            "the change in Costs from 2023 to 2024 is 2,100 / 2,310 - 1 = -9.09%,"
            " which is a fall of more than 5%",
        ),
        (
            RESULTS,
            "[2,100: Costs & size & 2024]",
            True,
            "Costs in 2024 is (2,100), or 2,100 without its sign",
        ),
        (
            RESULTS,
            "[14%: 2024 & div(Tax, Revenue)]",
            True,
            "Tax divided by Revenue, for 2024, is 640 / 4,646 = 13.8%",
        ),
        (RESULTS, "[8,771: Revenue & sum(.)]", True, "the sum of Revenue is 4,125 + 4,646 = 8,771"),
        (RESULTS, "Tax & rising(periods, .)", False, "Tax does not rise from 2023 (640) to 2024 (640)"),
        (
            RESULTS,
            "not(Revenue & lt(2024, 2023))",
            True,
            "Revenue in 2024 is 4,646, while Revenue in 2023 is 4,125",
        ),
        (SHOP, "[$7: isnt(Elm & Price)]", False, "Price for Elm is $7"),
        (SHOP, "[$8: atleast(Elm & Price)]", False, "Price for Elm is $7, which is less than $8"),
        (
            SHOP,
            "[$5: over(metal & mean(Price))]",
            True,
            "the mean of Price for metal is $5.004, which is more than $5",
        ),
        (SHOP, "[30%: Ash & Sold & aside]", True, "Sold for Ash is 3 (30%), whose second figure is 30%"),
        (
            SHOP,
            "[two: count(rows, gt(Stock, `5`))] over 5",
            True,
            "Stock is more than 5 for 2 of the 3 rows (Ash and Elm)",
        ),
        (
            SHOP,
            "[three: wood & count(rows)]",
            False,
            "the table has 2 rows for wood (Ash and Elm), not three",
        ),
        (
            SHOP,
            "[second: rank(Tin, Price)]",
            True,
            "by Price, Tin ($5.004) is the 2nd highest of 3, after Elm ($7)",
        ),
        (SHOP, "top(Ash, Price)", False, "by Price, the highest of 3 is Elm ($7), compared with Ash ($5)"),
        (SHOP, "topalone(Ash, Stock)", False, "by Stock, the highest of 3 is a tie of Ash (10) and Elm (10)"),
        (
            SHOP,
            "top(wood, sum(Stock))",
            True,
            "by the sum of Stock, the highest of 2 is wood (20), followed by metal (4)",
        ),
        (
            SHOP,
            "all(rows, gt(Stock, `5`))",
            False,
            "Stock is more than 5 for 2 of the 3 rows, but not for Tin: Stock for Tin is 4",
        ),
        (
            SHOP,
            "only(Elm, gt(Price, `$6`))",
            True,
            "Price is more than $6 for 1 of the 3, namely Elm: Price for Elm is $7",
        ),
        (SHOP, "Tin & is(wood)", False, "Kind for Tin is metal, not wood"),
        (SHOP, "[$7: highest(rows, Price) & Price]", True, "Price for Elm is $7"),
    ],
)
def test_the_sentence(claims, source, markup, holds, sentence):
    table = claims.table(source)
    trace = claims.trace(table, markup)
    assert (trace.holds, explain(trace, table)) == (holds, sentence)


@pytest.mark.parametrize(
    ("markup", "formula"),
    [
        ("[12.6%: Revenue & pct(2024, 2023)]", "4,646 / 4,125 - 1"),
        ("[210: neg(Costs & size & diff(2024, 2023))]", "2,100 - 2,310"),
        ("[210: Costs & diff(2024, 2023)]", "-2,100 - (-2,310)"),
        ("[53%: Revenue & div(2024, sum(.))]", "4,646 / (4,125 + 4,646)"),
        ("[640: Tax & 2024]", "Tax in 2024"),
    ],
)
def test_the_calculation(claims, markup, formula):
    table = claims.table(RESULTS)
    assert calculation(claims.trace(table, markup), table) == formula


def test_a_result_has_enough_digits_to_show_the_verdict(claims):
    chance = random.Random(0)
    for _ in range(60):
        top, places = chance.randint(1000, 9999), chance.randint(0, 2)
        table = claims.table(f"Item|Part|Whole // Ash|{top}|7919")
        said = f"{top / 79.19 + chance.uniform(-1, 1) * 10**-places:.{places}f}"
        for claim in ("{}", "over({})"):
            trace = claims.trace(table, f"[{said}%: {claim.format('div(Part, Whole)')}]")
            sentence = explain(trace, table)
            gap = float(re.search(r"= ([0-9.]+)%", sentence)[1]) - float(said)
            assert trace.holds is (abs(gap) < 10**-places / 2 if claim == "{}" else gap > 0), sentence
            assert trace.holds is (" not " not in sentence)


def test_an_undecided_claim_is_explained_by_its_obstacle(claims):
    table = claims.table("Site name|Cost // Ash|10 // Elm|n/a")
    assert explain(claims.trace(table, "top(Ash, Cost)"), table) == "the table has no figure for Elm, Cost"


def test_evidence_is_the_cells_that_decide_and_those_that_locate_them(claims):
    table = claims.table(SHOP)
    deciding, locating = evidence([claims.trace(table, "[20: wood & sum(Stock)]")], table)
    assert deciding == [(1, 3), (2, 3)]
    assert set(locating) == {(0, 1), (0, 3), (1, 0), (1, 1), (2, 0), (2, 1)}


def test_the_amount_in_the_terms_of_the_figure(claims):
    trace = claims.trace("Item|Mass (g) // Ash|1,500", "[2.0 kg: Ash & Mass]")
    assert (in_stated_terms(trace), miss(trace)) == (1.5, 0.25)
