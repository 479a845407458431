"""Which sentences are claims, what they are read with, and against which table."""

import pytest

from tabverify import Table
from tabverify.audit.prose import sentences_of
from tabverify.parse.reading import Parser
from tabverify.readers import read_document


@pytest.mark.parametrize(
    ("text", "context"),
    [
        ("Sales rose. It was 4.", "Sales rose."),
        ("# 2023\n\nSales rose.\n\n# 2024\n\nIt was 4.", "2024"),
        ("# Shops\n\nIn 2023:\n\n- Hill: 1\n- Dale: 2\n- Glen: 3", "Shops ¶ In 2023: ¶ Dale: 2"),
    ],
)
def test_a_sentence_is_read_with_its_heading_lead_in_and_the_one_before(text, context):
    assert list(sentences_of(read_document(text, "markdown")))[-1].context == context


@pytest.mark.parametrize(
    "text",
    [
        "Revenue was 4,125 in 2023. It rose to 4,646 in 2024.",
        "Revenue was 4,125 in 2023. Costs were 3,052.",
        "Revenue was 4,646 in 2024. It was 4,125 a year earlier.",
        "Revenue was 4,125 in 2023. Costs were 3,052 that year.",
        "# Results for 2023\n\nCosts were 3,052.",
        "In 2023:\n\n- Revenue: 4,125\n- Costs: 3,052",
        "Asia has 90 stores. Its staff is 1,310.",
        "## Asia\n\n- Staff: 1,310",
    ],
)
def test_context_gives_the_subject_and_period_and_nothing_is_rewritten(found, results, regions, text):
    claim = found(text, tables=[results, regions]).claims[-1]
    assert claim.label == "entailed"
    assert claim.result.statement == claim.text == text[claim.start :]


def test_a_period_carried_over_does_not_refute_the_next_sentence(found, results):
    assert not found("Revenue was 4,125 in 2023.\n\nCosts were 3,391.", tables=[results]).refuted


def test_what_claims_nothing_is_passed_over(found, regions):
    text = (
        "# 2. Stores and staff\n\nWe thank our staff. Table 1 lists stores by region. "
        "The office opened on 3 March 2021. Europe and Asia stores\n\nThe stores in Asia are as follows:"
    )
    assert found(text, tables=[regions]).claims == ()


def test_a_figure_that_no_table_has_is_listed(found, regions):
    (claim,) = found("The lease on the head office costs $7,450 a month.", tables=[regions]).claims
    assert (claim.label, [(one.text, one.status) for one in claim.figures]) == (
        "unknown",
        [("$7,450", "untraced")],
    )


def shops(number, stores):
    return f"Table {number}: Shops\n\n| Region | Stores |\n|-|-|\n| Europe | {stores} |\n| Asia | 90 |\n\n"


def test_each_figure_finds_its_table(found, results):
    text = f"Europe has 182 stores.\n\n{shops(1, 182)}{shops(2, 557)}"
    text += "Europe has 557 stores. Revenue was 4,646 in 2024."
    claims = found(text, tables=[results]).claims
    assert [(claim.table, claim.figures[0].cells) for claim in claims] == [
        (0, ((0, 1, 1),)),
        (1, ((1, 1, 1),)),
        (2, ((2, 1, 2),)),
    ]


def test_a_claim_that_cites_a_table_is_not_confirmed_by_another(found):
    (claim,) = found(f"Europe has 557 stores (Table 1).\n\n{shops(1, 182)}{shops(2, 557)}").claims
    assert (claim.label != "entailed", claim.table) == (True, 0)


def test_a_claim_about_a_missing_table_is_not_refuted_by_another(found):
    (claim,) = found(f"Europe has 128 stores (Table 9).\n\n{shops(1, 182)}").claims
    assert claim.label == "unknown"


@pytest.mark.parametrize(
    "layout",
    [
        "<tr><th>Section<th>Page<tr><td>Revenue<td>112<tr><td>Costs<td>147",
        "<tr><td>•<td>Revenue<tr><td>•<td>Costs",
        "<tr><td>Revenue<tr><td>112",
    ],
)
def test_a_layout_table_is_no_data(found, regions, layout):
    source = f"<table>{layout}</table><p>Revenue was 112.<p>Costs were 174."
    claims = [claim for claim in found(source, format="html", tables=[regions]).claims if " w" in claim.text]
    assert [(claim.label, claim.figures[0].status) for claim in claims] == [("unknown", "untraced")] * 2
    assert all(claim.result.table.grid[-1][-1] not in ("147", "Costs", "112") for claim in claims)


def test_work_for_a_claim_does_not_grow_with_the_tables(found, monkeypatch):
    calls = []
    read = Parser.read
    monkeypatch.setattr(Parser, "read", lambda *args: calls.append(args) or read(*args))

    def work(n_tables):
        calls.clear()
        tables = [
            Table([["Town", "Stores"], ["Alby" if n == 17 else "Bray", "512"], ["Cove", "6"]])
            for n in range(n_tables)
        ]
        assert found("Alby has 512 stores.", tables=tables).claims[0].table == 17
        return len(calls)

    assert 0 < work(400) <= work(20) + 2 < 8


def test_an_endless_sentence_is_listed_and_not_cut(found, regions):
    (claim,) = found("Asia has 90 stores " * 600, tables=[regions]).claims
    assert (claim.label, len(claim.figures)) == ("unknown", 600)
    assert "too long" in claim.result.explanation
