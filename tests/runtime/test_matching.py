import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tabverify import Table
from tabverify.runtime.bundle import Member
from tabverify.scorers import load_scorer
from tabverify.scorers.base import Query
from tabverify.scorers.linearise import digest
from tabverify.scorers.matching import stem, terms, tokenize
from tabverify.scorers.matching.focus import KEPT, _recent, focus_on
from tabverify.scorers.matching.similarity import cell_similarity, edit_matcher
from tabverify.scorers.matching.tokens import porter

WEATHER = [
    ["City", "Rain", "Sun"],
    ["Oslo", "763", "1668"],
    ["Rome", "586", "2473"],
    ["Bern", "1059", "1682"],
]
WORDS = st.sampled_from(
    ["the", "mouse", "mice", "rising", "rose", "1,200", "1200.0", "zorbly", "zorbs", "no", "-"]
)
TEXTS = st.lists(WORDS, max_size=4).map(" ".join)


@pytest.mark.parametrize(
    ("one", "other"),
    [("rose", "rising"), ("mice", "mouse"), ("1,200.50", "1200.5"), ("zorblings", "zorbling")],
)
def test_forms_of_a_word_share_a_stem(one, other):
    assert stem(one) == stem(other)


@pytest.mark.parametrize(
    ("one", "other"), [("100", "10"), ("47,3", "473"), ("best", "better"), ("1.5", "15")]
)
def test_different_things_do_not(one, other):
    assert stem(one) != stem(other)


def test_tokens_lose_case_and_accents_but_a_footnote_mark_joins_no_number():
    assert tokenize("ZÜRICH's CO2: 12¹") == ["zurich", "s", "co2", "12", "1"]


def test_the_stemmer_is_nltks():
    from nltk.stem.porter import PorterStemmer

    words = ["flibbertings", "gravitationally", "oscillators", "skies", "zy", "ünlikenesses"]
    assert list(map(porter(), words)) == list(map(PorterStemmer().stem, words))


def test_only_an_unlisted_word_imports_nltk():
    code = "import sys, tabverify.scorers.matching as m; assert m.stem('rising') == 'rise'"
    code += "; assert 'nltk' not in sys.modules; assert m.stem('zorbs') == 'zorb'"
    subprocess.run([sys.executable, "-c", code], check=True)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.lists(TEXTS, min_size=2, max_size=2), max_size=4), TEXTS)
def test_similarity_is_the_papers_double_loop(rows, statement):
    table = Table([["mouse", "zorb"], *rows])
    expected = [[sum(term in terms(cell) for term in terms(statement)) for cell in row] for row in table.grid]

    def same_stem(ours, theirs):
        return np.array([[stem(one) == stem(other) for other in theirs] for one in ours], float)

    assert cell_similarity(table, statement).tolist() == expected
    assert cell_similarity(table, statement, same_stem).tolist() == expected


def test_edit_distance_forgives_a_typo():
    table = Table([["Drug"], ["naproxen"], ["aspirin"]])
    assert not cell_similarity(table, "naproxan").any()
    assert cell_similarity(table, "naproxan", edit_matcher).ravel().tolist() == [0, 0.875, 0]


def test_focus_finds_a_row_deep_in_a_long_table():
    table = Table([["Part", "Units", "Price"], *([f"Part {n}", 5000 + n, 9000 + n] for n in range(2000))])
    focus = focus_on(table, "Part 1777 has 12345 units.")
    assert (focus.rows[0], focus.cols) == (1778, [1])


def test_a_comparison_follows_the_order_of_mention():
    table = Table(WEATHER)
    assert focus_on(table, "Oslo has more rain than Rome.").order(table) == 1
    assert focus_on(table, "Rome has more rain than Oslo.").order(table) == -1


def test_the_digest_says_what_a_superlative_needs():
    table = Table(WEATHER)
    text = digest(table, focus_on(table, "Oslo has the most rain."))
    assert "Oslo: Rain 763 middle" in text
    assert "highest Rain: Bern 1059" in text


def test_a_table_keeps_few_statements():
    table = Table(WEATHER)
    for number in range(2 * KEPT + 1):
        focus_on(table, f"Oslo has {number}.")
    assert len(table.cached(_recent)) <= KEPT


def test_the_papers_gate_and_cells(tmp_path):
    gate = load_scorer(Member(tmp_path, {"name": "similarity", "kind": "similarity", "files": {}}))
    enough, too_little = gate.score(
        [Query(Table(WEATHER), text) for text in ("It rains in Oslo.", "Oslo is big.")]
    )
    assert (enough.probabilities, enough.cells) == ({"unknown": 0}, {(0, 1): 1, (1, 0): 1})
    assert too_little.probabilities == {"unknown": 1}


def test_a_number_that_names_a_column_picks_no_row():
    table = Table(
        [["No.", "Name", "Dose 1", "Dose 2"], ["1", "Ada", "5.5", "7.5"], ["2", "Ben", "6.5", "8.5"]]
    )
    assert focus_on(table, "Ada had the lowest dose 2.").rows == [1]
