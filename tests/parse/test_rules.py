"""The verdict rules, apart from the networks: programs and beliefs are made by hand."""

import pytest

from tabverify import Table
from tabverify.errors import BundleError
from tabverify.parse.judge import Belief, Judge, Surroundings, features
from tabverify.parse.reading import Part, Reading, run
from tabverify.parse.schema import schema_of
from tabverify.parse.texts import read_text
from tabverify.parse.verdict import Judged, result_of, settle
from tabverify.runtime.bundle import DEFAULT_BUNDLE

TABLE = Table([["Shop", "Sales", "Staff"], ["Hill", "410", "7"], ["Dale", "380", "9"]])
LABELS = {entry.label.text: entry.label for entry in schema_of(TABLE).entries}
LEAST = {"confirmed": 0.6, "refuted": 0.7, "idle": 0.5, "entailed": 0.55}
TRUE, FALSE, OPEN, IDLE = (Belief(*(0.97 if at == one else 0.01 for at in range(4))) for one in range(4))
HILL, DALE = "equals Hill Sales .", "equals Dale Sales ."


def judged(statement, *claims, table=0):
    """claims: for each figure and then for the rest, a belief and its programs. `#0` is the first figure."""
    text = read_text(statement)
    known = LABELS | {f"#{at}": one for at, one in enumerate(text.mentions)}
    claims = [*claims, (IDLE, "nothing")][: len(text.mentions) + 1]
    parts = [
        Part(
            figure,
            [
                run(TABLE, figure, [known.get(step, step) for step in one.split()], 1 / len(own))
                for one in own
            ],
        )
        for figure, (_, *own) in zip([*text.mentions, None], claims, strict=True)
    ]
    reading = Reading(TABLE, text, parts, [float(word.text == "Glen") for word in text.words], {}, (0, 0))
    return [Judged(part, belief, reading, table) for part, (belief, *_) in zip(parts, claims, strict=True)]


def verdict(statement, *claims):
    result, _ = result_of(statement, [settle([one], LEAST) for one in judged(statement, *claims)], LEAST)
    assert sum(result.probabilities.values()) == pytest.approx(1)
    return result


@pytest.mark.parametrize(
    ("claim", "label", "reason", "status"),
    [
        ((TRUE, HILL), "entailed", None, "confirmed"),
        ((FALSE, DALE), "refuted", None, "refuted"),
        ((TRUE, DALE, HILL), "entailed", None, "confirmed"),
        ((Belief(0.5, 0.0, 0.5, 0.0), HILL), "unknown", "low_confidence", "untraced"),
        ((Belief(0.0, 0.65, 0.35, 0.0), DALE), "unknown", "low_confidence", "untraced"),
        # However strong, a belief is no verdict without a program that has that outcome.
        ((TRUE, DALE), "unknown", "low_confidence", "untraced"),
        ((FALSE, HILL), "unknown", "low_confidence", "untraced"),
        ((TRUE, "lacks"), "unknown", "not_in_table", "untraced"),
        ((TRUE, "other"), "unknown", "not_understood", "untraced"),
    ],
)
def test_a_verdict_needs_a_program_and_a_belief(claim, label, reason, status):
    result = verdict("Sales were 410.", claim)
    assert (result.label, result.reason, [one.status for one in result.figures]) == (label, reason, [status])
    assert (result.program is None, not result.evidence) == (label == "unknown",) * 2


@pytest.mark.parametrize(
    ("first", "second", "rest", "label"),
    [
        ((TRUE, HILL), (TRUE, DALE), (IDLE, "nothing"), "entailed"),
        ((TRUE, HILL), (FALSE, HILL), (IDLE, "nothing"), "refuted"),
        ((TRUE, HILL), (OPEN, "lacks"), (IDLE, "nothing"), "unknown"),
        ((OPEN, "lacks"), (FALSE, HILL), (IDLE, "nothing"), "refuted"),
        ((TRUE, HILL), (TRUE, DALE), (OPEN, "lacks"), "unknown"),
        ((TRUE, HILL), (TRUE, DALE), (FALSE, "Sales top Dale ."), "refuted"),
        ((IDLE, "name"), (IDLE, "name"), (IDLE, "nothing"), "unknown"),
    ],
)
def test_every_claim_must_hold_and_any_refutes(first, second, rest, label):
    assert verdict("Sales were 410 and 380.", first, second, rest).label == label


def test_doubts_add_up_over_a_sentence():
    doubtful = Belief(0.7, 0.0, 0.3, 0.0)
    result = verdict("Sales were 410 and 380.", (doubtful, HILL), (doubtful, DALE))
    assert (result.label, result.reason) == ("unknown", "low_confidence")
    assert [one.status for one in result.figures] == ["confirmed"] * 2


def test_a_plausible_true_reading_in_another_table_stops_a_refutation():
    false = judged("Sales were 410.", (FALSE, DALE))[0]
    for true, expected in ((0.1, ("refuted", 0)), (0.4, ("untraced", 0)), (0.9, ("confirmed", 1))):
        other = judged("Sales were 410.", (Belief(true, 0.0, 1 - true, 0.0), HILL), table=1)[0]
        found = settle([false, other], LEAST)
        assert (found.status, found.judged.table) == expected


def test_a_threshold_stands_with_the_claim_that_uses_it_and_is_open_if_none_does():
    used = verdict("Hill sold over 400.", (IDLE, "operand"), (TRUE, "gt Hill Sales . stated #0"))
    assert (used.label, used.figures[0].status) == ("entailed", "confirmed")
    unused = verdict("Hill sold over 400.", (IDLE, "operand"), (TRUE, "Sales top Hill ."))
    assert (unused.label, unused.figures[0].status) == ("unknown", "untraced")


def test_unknown_names_the_words_in_the_way():
    assert '"Glen"' in verdict("Glen sold 410.", (OPEN, "lacks")).explanation


@pytest.mark.parametrize(
    ("program", "mendable"),
    [
        ("equals Sales diff Hill . Dale .", True),
        ("equals Sales diff Dale . Hill .", False),
        ("under Hill Sales .", False),
    ],
)
def test_another_figure_mends_neither_a_direction_nor_a_bound(program, mendable):
    result = verdict("It sold 20 more.", (FALSE, program))
    assert (result.label, result.mendable) == ("refuted", mendable)


@pytest.mark.parametrize("kind", ["statements", "documents"])
def test_a_judge_takes_its_own_features_and_no_others(kind):
    around = Surroundings(0, False, 20, 0, frozenset(), frozenset()) if kind == "documents" else None
    rows = features(judged("Sales were 410.", (TRUE, HILL, DALE))[0].reading, around)
    judge = Judge(DEFAULT_BUNDLE / "reasoner" / f"{kind}.npz")
    assert [sum(belief) for belief in judge.beliefs(rows)] == pytest.approx([1, 1], abs=1e-5)
    items = list(rows[0].items())
    for other in ([*items, ("new", 0.0)], items[1:], items[::-1]):
        with pytest.raises(BundleError, match="other features"):
            judge.beliefs([dict(other)])
