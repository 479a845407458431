import json
import os
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tabverify import Table, Verifier
from tabverify.errors import InputError
from tabverify.runtime.bundle import Bundle
from tabverify.scorers import load_scorer
from tabverify.scorers.base import Query

ROWS = [["City", "Rain", "Sun"], ["Oslo", "763", "1668"], ["Rome", "586", "2473"], ["Bern", "1059", "1682"]]
STATEMENTS = [
    "The rain of Oslo is 763.",
    "The rain of Oslo is 586.",
    "Bern has the highest rain.",
    "Rome has the highest rain, and is on the whole a good deal wetter than the other cities are.",
    "We thank the reviewers of this manuscript, whose comments on an earlier draft improved it greatly.",
]
TEXTS = st.sampled_from(["", "-", "7", "1e999", "Total", "Oslo", "most", "[SEP]", "İ½"]) | st.text(max_size=8)


@pytest.fixture(scope="module")
def verifier():
    return Verifier(threads=1)


def test_verdicts_and_evidence(verifier):
    results = verifier.check_many(Table(ROWS), STATEMENTS)
    assert [result.label for result in results[:3]] == ["entailed", "refuted", "entailed"]
    assert results[-1].label == "unknown"
    assert (1, 1, "763") in [(cell.row, cell.col, cell.text) for cell in results[0].evidence]


def test_no_member_depends_on_the_batch():
    queries = [Query(Table(ROWS), statement) for statement in STATEMENTS]
    for member in Bundle().members:
        scorer = load_scorer(member)
        assert scorer.score(queries) == [scorer.score([query])[0] for query in queries]


def test_threads_give_the_serial_results(verifier):
    shared, table = Verifier(threads=1), Table(ROWS)
    with ThreadPoolExecutor(6) as pool:
        results = list(pool.map(lambda statement: shared.check(table, statement), STATEMENTS * 4))
    assert results == verifier.check_many(ROWS, STATEMENTS) * 4


def test_pickle(verifier):
    copy = pickle.loads(pickle.dumps(verifier))
    assert copy.check_many(ROWS, STATEMENTS) == verifier.check_many(ROWS, STATEMENTS)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_child_answers_and_exits_quietly_without_torch():
    code = f"""
import logging, os, sys
from tabverify import Verifier
verifier = Verifier(threads=2)
verifier.warm_up()
before = verifier.check_many({ROWS}, {STATEMENTS})
if os.fork():
    assert os.wait()[1] == 0
assert verifier.check_many({ROWS}, {STATEMENTS}) == before
assert not logging.root.handlers and not {{"torch", "transformers", "lightgbm", "nltk"}} & set(sys.modules)
"""
    command = [sys.executable, "-W", "ignore::DeprecationWarning", "-c", code]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def test_confidence_turns_a_weaker_verdict_unknown(verifier):
    plain = verifier.check(ROWS, STATEMENTS[0])
    strict = Verifier(threads=1, confidence=1.0).check(ROWS, STATEMENTS[0])
    assert (strict.label, strict.reason, strict.probabilities) == (
        "unknown",
        "low_confidence",
        plain.probabilities,
    )


@pytest.mark.parametrize(
    "call",
    [
        lambda v: v.check(ROWS, " "),
        lambda v: v.check(ROWS, None),
        lambda v: v.check(ROWS, "Oslo is \ud800."),
        lambda v: v.check("table.csv", "Oslo is wet."),
        lambda v: v.check_many(ROWS, "Oslo is wet."),
        lambda v: Verifier(threads=0),
        lambda v: Verifier(confidence=1.5),
    ],
)
def test_bad_input(verifier, call):
    with pytest.raises(InputError):
        call(verifier)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.lists(TEXTS, max_size=4), max_size=4), st.lists(TEXTS, max_size=5))
def test_any_table_and_statement_give_a_sound_result(verifier, rows, words):
    table = Table([["City"], *rows])
    result = verifier.check(table, " ".join([*words, "."]))
    assert sum(result.probabilities.values()) == pytest.approx(1, abs=1e-3)
    assert all(table.grid[cell.row][cell.col] == cell.text for cell in result.evidence)
    json.dumps(result.to_dict(), allow_nan=False)
