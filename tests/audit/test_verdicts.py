from types import SimpleNamespace

import pytest

from tabverify import Evidence, Result, Table
from tabverify.audit import audit_text
from tabverify.audit.doubts import unchecked_figure


class Refuting:
    """Refutes everything by Asia's stores, with the reasoner this sure of it."""

    bundle = SimpleNamespace(members=[SimpleNamespace(name="reasoner", kind="reasoner")])

    def __init__(self, chance):
        self.members = {"reasoner": {"refuted": chance}}

    def stream(self, pairs):
        for table, statement in pairs:
            cells = [(2, 1, "value"), (2, 0, "header"), (0, 1, "header")]
            evidence = tuple(Evidence(row, col, table.grid[row][col], 1, role) for row, col, role in cells)
            yield Result(
                statement, "refuted", {"refuted": 0.99}, evidence, f"90, not that {statement}", self.members
            )


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("Asia has 80 stores.", "refuted"),
        ("Asia has 900 stores.", "refuted"),
        ("Alder Cycles Ltd reported an impressive 80 stores in Asia.", "refuted"),
        ("Asia will have 80 stores.", "unknown"),
        ("Our nearest competitor has 80 stores in Asia.", "unknown"),
        ("Franchised stores in Asia were 80.", "unknown"),
        ("On 19 July Asia had 80 stores.", "unknown"),
        ("Asia had stores of $0.09 million.", "unknown"),
        ("Stores in Asia dropped to 90.", "unknown"),
        ("Asia had 90.2 stores on average.", "unknown"),
    ],
)
def test_a_refutation_must_be_about_the_sentence(regions, text, label):
    (claim,) = audit_text(Refuting(0.9), text, tables=[regions]).claims
    assert claim.label == label
    assert "90, not that" in claim.result.explanation


@pytest.mark.parametrize(
    ("chance", "flag_at", "label", "reason"),
    [
        (0.8, 0.7, "refuted", None),
        (0.8, 0.9, "unknown", "low_confidence"),
        (0.1, 0, "unknown", "not_understood"),
    ],
)
def test_only_a_confident_calculation_flags(regions, chance, flag_at, label, reason):
    (claim,) = audit_text(Refuting(chance), "Asia has 80 stores.", tables=[regions], flag_at=flag_at).claims
    assert (claim.label, claim.result.reason) == (label, reason)


def test_a_claim_is_not_entailed_by_a_calculation_that_skips_its_figure():
    result = Result("Asia has 90 stores, up 12.5%.", "entailed", {}, (), "Asia, Stores = 90, which is 90")
    assert unchecked_figure(result, set()) == "12.5%"
    assert unchecked_figure(result, {"12.5"}) == ""


def test_a_forecast_is_checked_against_a_table_of_forecasts(regions):
    report = audit_text(Refuting(0.9), "Asia will have 80 stores.", tables=Table(regions, caption="Forecast"))
    assert len(report.refuted) == 1


def test_the_default_bundle_flags_the_wrong_fact_and_the_wrong_year(verifier, results, regions):
    text = "Revenue was 4,125 in 2023. Costs were 3,391. Europe has 182 stores, and Asia has 1,130 staff."
    report = audit_text(verifier, text, tables=[results, regions])
    assert [claim.label for claim in report.claims] == ["entailed", "refuted", "entailed", "refuted"]
    assert [text[claim.start : claim.end] for claim in report.refuted] == [
        "Costs were 3,391.",
        "Asia has 1,130 staff.",
    ]
