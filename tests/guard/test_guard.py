import json
import sqlite3

import pytest

from tabverify import Table
from tabverify.errors import InputError

SALES = [["region", "revenue", "orders"], ["North", 1240, 31], ["South", 985, 44], ["West", 612, 17]]
RECORDS = [dict(zip(SALES[0], row, strict=True)) for row in SALES[1:]]
RIGHT, WRONG = "North had revenue of 1,240.", "North had revenue of 1,420."


def figures(verdict):
    return [(one.text, one.status) for claim in verdict.claims for one in claim.figures]


def assert_in_place(verdict, answer):
    for claim in verdict.claims:
        for one in claim.figures:
            assert claim.start <= one.start < one.end <= claim.end
            assert answer[one.start : one.end] == one.text


@pytest.mark.parametrize(
    ("answer", "status"),
    [
        (RIGHT, "pass"),
        (f"{RIGHT} South had the most orders.", "pass"),
        (f"Sure! {RIGHT} Let me know if you need anything else.", "pass"),
        ("## Revenue\n\n- **North**: 1,240\n- **South**: 985", "pass"),
        (WRONG, "fail"),
        (f"{RIGHT} West had the most orders.", "fail"),
        ("## Revenue\n\n- **North**: 1,240\n- **South**: 958", "fail"),
        (f"{WRONG} The company has 870 employees.", "fail"),
        (f"{RIGHT} The company has 870 employees.", "unverified"),
        (f"{RIGHT} Canada had revenue of 985.", "unverified"),
    ],
)
def test_statuses(verifier, answer, status):
    verdict = verifier.guard(answer, [SALES])
    assert verdict.status == status
    assert (verdict.feedback == "") == (status == "pass")
    assert_in_place(verdict, answer)


@pytest.mark.parametrize(
    "answer",
    [
        "",
        " \n",
        "Happy to help!",
        "Which region do you mean?",
        "I could not find that.",
        "```\nSELECT 1\n```",
    ],
)
def test_an_answer_that_claims_nothing_checkable_does_not_pass(verifier, answer):
    verdict = verifier.guard(answer, [SALES])
    assert (verdict.status, verdict.corrected) == ("unverified", None)
    assert verdict.feedback


def shown(south):
    return f"| Region | Revenue | Orders |\n|-|-|-|\n| North | 1,240 | 31 |\n| South | **{south}** | 44 |\n"


def test_the_answers_own_table_is_checked_cell_by_cell(verifier):
    assert verifier.guard(shown(985), [SALES]).status == "pass"
    verdict = verifier.guard(shown(958), [SALES])
    assert figures(verdict) == [
        ("1,240", "confirmed"),
        ("31", "confirmed"),
        ("958", "refuted"),
        ("44", "confirmed"),
    ]
    assert (verdict.status, verdict.corrected) == ("fail", shown(985))
    assert_in_place(verdict, shown(958))


def test_the_answers_own_table_is_no_source(verifier):
    answer = "Oslo had 763 mm of rain.\n\n| City | Rain (mm) |\n|---|---|\n| Oslo | 763 |\n| Rome | 586 |\n"
    verdict = verifier.guard(answer, [SALES])
    assert verdict.status == "unverified"
    assert figures(verdict) == [("763 mm", "untraced"), ("763", "untraced"), ("586", "untraced")]
    assert len(verdict.report.tables) == 1


@pytest.mark.parametrize(
    ("answer", "status"), [("985", "pass"), ("It was 985.", "pass"), ("It was 958.", "fail")]
)
def test_the_question_gives_a_bare_figure_its_meaning(verifier, answer, status):
    assert verifier.guard(answer, [SALES], "What was the revenue of South?").status == status


def test_a_figure_that_repeats_the_question_is_no_claim(verifier):
    answer = f"You asked about 90 days. {RIGHT}"
    assert ("90 days", "untraced") in figures(verifier.guard(answer, [SALES]))
    verdict = verifier.guard(answer, [SALES], "What was the revenue of North over 90 days?")
    assert figures(verdict) == [("1,240", "confirmed")]


def test_a_wrong_figure_does_not_pass_because_the_question_has_it(verifier):
    answer = f"Yes, {WRONG} South had revenue of 985."
    assert verifier.guard(answer, [SALES], "Did North have revenue of 1,420?").status == "fail"


@pytest.mark.parametrize(("order", "status"), [((1, 2, 3), "pass"), ((2, 1, 3), "fail")])
def test_the_order_of_a_numbered_ranking_is_a_claim(verifier, order, status):
    items = [f"{place}. {SALES[row][0]}: {SALES[row][1]:,}" for place, row in enumerate(order, 1)]
    answer = "The regions by revenue, from the highest:\n\n" + "\n".join(items)
    verdict = verifier.guard(answer, [SALES], "Rank the regions by revenue.")
    assert (verdict.status, verdict.corrected) == (status, None)
    assert figures(verdict) == [(f"{SALES[row][1]:,}", "confirmed") for row in order]


def test_two_tables_that_share_a_key(verifier):
    names = [["customer_id", "customer"], ["c1", "Acme"], ["c2", "Birch"], ["c3", "Corvo"]]
    totals = [["customer_id", "revenue"], ["c3", 612], ["c1", 1240], ["c2", 985]]
    verdict = verifier.guard("Acme had revenue of 1,240.", [names, totals])
    assert verdict.status == "pass"
    assert verdict.claims[0].figures[0].cells == ((1, 2, 1),)
    assert (
        verifier.guard("Acme had revenue of 1,420.", [names, totals]).corrected
        == "Acme had revenue of 1,240."
    )


def cursor(where=""):
    database = sqlite3.connect(":memory:")
    database.execute("CREATE TABLE sales (region, revenue, orders)")
    database.executemany("INSERT INTO sales VALUES (?, ?, ?)", SALES[1:])
    return database.execute(f"SELECT * FROM sales {where}")


SOURCES = {
    "Table": lambda: Table(SALES),
    "rows": lambda: SALES,
    "dicts": lambda: RECORDS,
    "cursor": cursor,
    "DataFrame": lambda: pytest.importorskip("pandas").DataFrame(RECORDS),
}


@pytest.mark.parametrize("listed", [False, True])
@pytest.mark.parametrize("source", SOURCES)
def test_tables_are_taken_as_they_come(verifier, source, listed):
    for answer, status in ((RIGHT, "pass"), (WRONG, "fail")):
        table = SOURCES[source]()
        assert verifier.guard(answer, [table] if listed else table).status == status


def test_a_result_with_no_rows_backs_no_figure(verifier):
    verdict = verifier.guard(RIGHT, cursor("WHERE revenue < 0"))
    assert (verdict.status, figures(verdict)) == ("unverified", [("1,240", "untraced")])


YEARS = [["", "2023", "2024"], ["Revenue", "$4,125,000", "$4,646,000"], ["Costs", "$3,052,000", "$3,391,000"]]


def test_corrected_keeps_the_answers_format_and_then_passes(verifier):
    answer = "Revenue was **$4.9 million** in 2024.\n\nRevenue grew 10.9% in 2024."
    mended = verifier.guard(answer, [YEARS]).corrected
    assert mended == answer.replace("4.9", "4.6").replace("10.9", "12.6")
    again = verifier.guard(mended, [YEARS])
    assert (again.status, again.corrected) == ("pass", None)


@pytest.mark.parametrize(
    "answer",
    [
        "Revenue fell 12.6% in 2024.",
        "Revenue was $4.9 million in 2024. Costs were lower in 2024 than in 2023.",
    ],
)
def test_no_figure_corrects_a_wrong_direction(verifier, answer):
    verdict = verifier.guard(answer, [YEARS])
    assert (verdict.status, verdict.corrected) == ("fail", None)


def test_feedback_quotes_the_fault_with_the_right_value_and_stays_short(verifier):
    feedback = verifier.guard(f"South had 44 orders. {WRONG}", [SALES]).feedback
    assert WRONG in feedback
    assert "1240" in feedback.replace(",", "")
    assert "44 orders" not in feedback
    assert "870 employees" in verifier.guard(f"{RIGHT} The company has 870 employees.", [SALES]).feedback
    lines = verifier.guard(f"{WRONG}\n\n" * 9, [SALES]).feedback.splitlines()
    assert (len(lines), lines[-1]) == (7, "- and 4 more.")


def test_the_verdict_as_json(verifier):
    found = json.loads(json.dumps(verifier.guard(WRONG, [SALES]).to_dict(), allow_nan=False))
    (claim,) = found.pop("claims")
    assert list(found) == ["status", "corrected", "feedback"]
    assert (claim["start"], claim["end"], claim["label"]) == (0, len(WRONG), "refuted")
    assert (claim["figures"][0]["expected"], found["corrected"]) == ("1,240", RIGHT)


@pytest.mark.parametrize(
    ("answer", "tables", "question"),
    [
        (None, [SALES], None),
        (RIGHT.encode(), [SALES], None),
        (f"{RIGHT} \ud800", [SALES], None),
        (RIGHT, [SALES], 3),
        (RIGHT, [SALES], "Why? " * 10_000),
        (RIGHT, [], None),
        (RIGHT, None, None),
        (RIGHT, "sales.csv", None),
        (RIGHT, [3], None),
    ],
    ids=range(9),
)
def test_bad_input(verifier, answer, tables, question):
    with pytest.raises(InputError):
        verifier.guard(answer, tables, question)
