import pytest

from tabverify import Table
from tabverify.audit import routing


def read(report):
    return [claim.result.statement for claim in report.claims]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Revenue was 4,125 in 2023. It rose to 4,646 in 2024.", "Revenue rose to 4,646 in 2024."),
        ("In 2024, revenue was 4,646. This was up 13% from 2023.", "In 2024, revenue was up 13% from 2023."),
        ("Revenue was 4,125 in 2023. Costs were 3,052.", "In 2023, Costs were 3,052."),
        ("Revenue rose from 4,125 in 2023 to 4,646 in 2024. Costs were 3,391.", "In 2024, Costs were 3,391."),
        ("Revenue was 4,646 in 2024. It was 4,125 a year earlier.", "Revenue was 4,125 in 2023."),
        ("Revenue was 4,125 in 2023. Costs were 3,052 that year.", "Costs were 3,052 in 2023."),
        ("# Results for 2023\n\nCosts were 3,052.", "In 2023, Costs were 3,052."),
        ("In 2023:\n\n- Revenue: 4,125\n- Costs: 3,052", "In 2023, Costs: 3,052"),
        ("We booked revenue of 4,125 in 2023. That figure rose 13% in 2024.", "Revenue rose 13% in 2024."),
        (
            "Revenue was 4,125 in 2023. This rise in costs was 5% in 2024.",
            "This rise in costs was 5% in 2024.",
        ),
        ("Revenue was 4,125 in 2023. Costs rose every year.", "Costs rose every year."),
        ("Revenue was 4,125 in 2023 and 4,646 in 2024. Costs were 3,391.", "Costs were 3,391."),
        ("Revenue was 4,125 in 2023.\n\nCosts were 3,391.", "Costs were 3,391."),
    ],
)
def test_pronouns_and_periods_are_filled_in(found, results, text, expected):
    assert read(found(text, tables=[results]))[-1] == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Asia, our newest region, has 90 stores. Its staff is 1,310.", "Asia's staff is 1,310."),
        ("Asia has 90 stores and employs 1,310 staff.", "Asia employs 1,310 staff."),
        ("## Asia\n\n- Stores: 90", "For Asia, Stores: 90"),
        ("Asia had 90 stores in 2024. Europe had 182 stores.", "Europe had 182 stores."),
    ],
)
def test_subjects_are_filled_in(found, regions, text, expected):
    assert read(found(text, tables=[regions]))[-1] == expected


def test_facts_are_split_unless_one_leans_on_the_other(found, regions):
    text = "Asia has 90 stores, while Europe has 2,960 staff. Asia has 90 stores, while Europe has 182."
    assert read(found(text, tables=[regions])) == [
        "Asia has 90 stores",
        "Europe has 2,960 staff.",
        "Asia has 90 stores, while Europe has 182.",
    ]


def test_what_claims_nothing_is_passed_over(found, regions):
    text = (
        "# 2. Stores and staff\n\nWe thank our staff. Does Asia have 90 stores? "
        "Table 1 lists stores by region. The office opened 12 weeks ago. "
        "Europe and Asia stores\n\nThe stores in Asia are as follows:"
    )
    assert read(found(text, tables=[regions])) == []


def shops(number, stores):
    return f"Table {number}: Shops\n\n| Region | Stores |\n|-|-|\n| Europe | {stores} |\n| Asia | 90 |\n\n"


def test_routing_by_reference_content_and_nearness(found, results):
    text = (
        f"# Alder\n\nEurope has 7 stores.\n\n{shops(1, 182)}# Birch\n\n{shops(2, 55)}Europe has 7 stores. "
        "Revenue was 4,646.\n\nEurope has 7 stores (Table 1). Asia has 7 stores.\n\n"
        "# Both\n\nAt Alder, Europe has 7 stores."
    )
    assert [claim.table for claim in found(text, tables=[results]).claims] == [0, 1, 2, 0, 0, 0]


def test_a_claim_about_a_missing_table_is_not_checked_against_another(found):
    (claim,) = found(f"Europe has 7 stores (Table 9).\n\n{shops(1, 182)}").claims
    assert (claim.label, claim.table) == ("unknown", None)
    assert "no Table 9" in claim.result.explanation


def test_work_for_a_claim_does_not_grow_with_the_tables(found, monkeypatch):
    calls = []
    worth = routing.Router._worth
    monkeypatch.setattr(routing.Router, "_worth", lambda self, word: calls.append(word) or worth(self, word))

    def work(n_tables):
        calls.clear()
        tables = [Table([["Town", "Stores"], [f"Town{n}", "5"], ["Other", "6"]]) for n in range(n_tables)]
        assert found("Town17 has 5 stores.", tables=tables).claims[0].table == 17
        return len(calls)

    assert work(400) == work(20)


def test_an_endless_sentence_is_listed_and_not_cut(found, regions):
    (claim,) = found("Asia has 90 stores " * 600, tables=[regions]).claims
    assert claim.label == "unknown"
    assert "longer than" in claim.result.explanation
