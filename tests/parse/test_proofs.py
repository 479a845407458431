"""A verdict is a proof: a program that accounts for the whole sentence, and a status for each figure."""

import json

import pytest

from tabverify import Table, Verifier
from tabverify.program import execute

REGIONS = Table(
    [
        ["Region", "Revenue ($ million)"],
        ["Europe", "412"],
        ["Asia", "530"],
        ["Africa", "97"],
        ["America", "388"],
    ]
)
RESULTS = Table([["", "2023", "2024"], ["Revenue", "4,125", "4,646"], ["Costs", "3,052", "3,391"]])
ORDERS = Table(
    [
        ["Order", "Region", "Amount"],
        *(["A1", "South", "500"], ["A2", "North", "300"], ["A3", "North", "345"]),
        *(["A4", "West", "120"], ["A5", "South", "40"], ["A6", "West", "90"]),
    ]
)
SCORERS = Table(
    [["Player", "Goals"], ["Ames", "31"], ["Boyd", "12"], ["Cole", "27"], ["Dunn", "16"], ["Eads", "24"]]
)


@pytest.mark.parametrize(
    "statement", ["Europe had revenue of $412 million.", "Asia had the highest revenue."]
)
def test_the_plain_statement_is_entailed(verifier, statement):
    assert verifier.check(REGIONS, statement).label == "entailed"


@pytest.mark.parametrize(
    "statement",
    [
        "Asia never had the highest revenue.",
        "Europe, not Asia, had the highest revenue.",
        "Europe alone had higher revenue than Africa.",
        "Europe had a profit of $412 million.",
        "Europe had revenue of $412 million per day.",
        "Revenue outside Europe was $412 million.",
    ],
)
def test_words_that_change_the_meaning_are_not_ignored(verifier, statement):
    assert verifier.check(REGIONS, statement).label != "entailed"


def test_a_name_is_not_matched_to_another_by_its_spelling(verifier):
    table = Table([["Country", "Shipments"], ["Iceland", "61"], ["Norway", "148"], ["Spain", "95"]])
    assert verifier.check(table, "Iceland received 61 shipments.").label == "entailed"
    result = verifier.check(table, "Ireland received 61 shipments.")
    assert (result.label, result.reason, result.program) == ("unknown", "not_in_table", None)


@pytest.mark.parametrize(
    ("table", "true", "false"),
    [
        (ORDERS, "North has the highest total amount.", "South has the highest total amount."),
        (ORDERS, "The total amount for North is 645.", "The total amount for North is 345."),
        (
            SCORERS,
            "The top three scored 82 goals between them.",
            "The top three scored 110 goals between them.",
        ),
    ],
)
def test_programs_nest(verifier, table, true, false):
    assert [result.label for result in verifier.check_many(table, [true, false])] == ["entailed", "refuted"]


def nodes_in(tree):
    if isinstance(tree, dict):
        return {tree.get("node")} | nodes_in(list(tree.values()))
    return set().union(*map(nodes_in, tree)) if isinstance(tree, list) else set()


@pytest.mark.parametrize(("growth", "holds"), [("12.6%", True), ("10.9%", False)])
def test_the_program_is_a_tree_that_runs_again_and_is_json(verifier, growth, holds):
    result = verifier.check(RESULTS, f"Revenue grew {growth} in 2024.")
    assert execute(result.program, RESULTS).holds is holds
    tree = json.loads(json.dumps(result.to_dict(), allow_nan=False))["program"]
    assert tree == result.program.to_dict()
    assert {"Compare", "Binary", "Cell", "Stated"} <= nodes_in(tree)


def test_each_figure_has_its_place_status_and_cells(verifier):
    statement = "Revenue grew 10.9% to 4,646 in 2024."
    result = verifier.check(RESULTS, statement)
    wrong, right = result.figures
    assert result.label == "refuted"
    assert (
        [statement[one.start : one.end] for one in result.figures]
        == [wrong.text, right.text]
        == ["10.9%", "4,646"]
    )
    assert (wrong.status, wrong.expected, set(wrong.cells)) == ("refuted", "12.6%", {(0, 1, 1), (0, 1, 2)})
    assert "4,646 / 4,125 - 1" in wrong.calculation
    assert (right.status, right.expected, right.cells) == ("confirmed", None, ((0, 1, 2),))
    assert result.to_dict()["figures"][1]["cells"] == [{"table": 0, "row": 1, "col": 2}]


@pytest.mark.parametrize(
    ("revenue", "label", "status"), [("4,646", "unknown", "confirmed"), ("4,464", "refuted", "refuted")]
)
def test_an_open_figure_neither_passes_nor_hides_a_wrong_one(verifier, revenue, label, status):
    result = verifier.check(RESULTS, f"Revenue was {revenue} in 2024, and the company had 870 employees.")
    assert (result.label, [one.status for one in result.figures]) == (label, [status, "untraced"])


@pytest.mark.parametrize("field", ["caption", "legend"])
@pytest.mark.parametrize(
    "claim",
    ["Europe had revenue of $450 million.", "Africa had the highest revenue.", "The firm has 870 employees."],
)
def test_a_note_or_caption_does_not_confirm_itself(verifier, field, claim):
    assert verifier.check(Table(REGIONS.grid, **{field: claim}), claim).label != "entailed"


def test_only_a_guess_gives_a_verdict_with_no_calculation(verifier):
    statements = [
        "Europe had revenue of $412 million.",
        "Asia and Europe are lovely.",
        "Did Europe make 412?",
        "Europe 412 revenue Asia 530.",
    ]
    for result in verifier.check_many(REGIONS, statements):
        assert result.label == "unknown" or result.program is not None
        assert list(result.members) == ["reasoner"]
    guessed = Verifier(threads=1, guess=True).check_many(REGIONS, statements)
    assert (guessed[0].label, guessed[0].program is None) == ("entailed", False)
    assert any("match_trees" in result.members for result in guessed)
    assert all(one.program or one.label == "unknown" or "A guess by" in one.explanation for one in guessed)
