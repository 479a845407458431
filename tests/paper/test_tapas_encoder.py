import numpy as np
import pytest
import transformers
from hypothesis import given, settings
from hypothesis import strategies as st

from tabverify import Table
from tabverify.scorers.base import Query
from tabverify.scorers.network import load_tokenizer
from tabverify.scorers.tapas.encoder import COLUMN, INVERSE_RANK, ROW, TYPE_SIZES, TapasEncoder
from tabverify.scorers.tapas.layout import FlatTable
from tabverify.scorers.tapas.pruning import select
from tabverify_export.paper.reference import tapas_frame

FIGURES = "1|2|-3|+4.50|.5|1,200|1,20|1e3|3rd|two|second|12 (4.5)|1999|2020|1990s|7-9|inf|٣|5²"
DATES = (
    "March|may 1999|4 May|May 4, 2001|4 march 2001|2001-05-04|2001-05|4.5.2001|Feb 29|Friday, May 4|Sept 4"
)
TEXTS = "|n/a|NaN|?|–|_|Oslo|Rains|café|雨|a_b|ΟΣ"
figures, dates, texts = (st.sampled_from(kind.split("|")) for kind in (FIGURES, DATES, TEXTS))
anything = st.one_of(figures, dates, texts, st.text("0123456789.,-+ est", max_size=7))


@st.composite
def tables(draw):
    n_rows = draw(st.integers(1, 4))
    kinds = draw(st.lists(st.sampled_from([figures, dates, anything]), min_size=1, max_size=3))
    rows = [["City", *(draw(texts) for _ in kinds)]]
    return Table(rows + [["Oslo", *map(draw, kinds)] for _ in range(n_rows)], header_rows=1)


@pytest.fixture(scope="module")
def encoder(vocabulary, tmp_path_factory):
    path = tmp_path_factory.mktemp("tokenizer") / "tokenizer.json"
    transformers.BertTokenizerFast(str(vocabulary)).backend_tokenizer.save(str(path))
    return TapasEncoder(load_tokenizer(path))


@pytest.fixture(scope="module")
def reference(vocabulary):
    return transformers.TapasTokenizer(str(vocabulary))


@settings(max_examples=150, derandomize=True, deadline=None)
@given(tables(), st.lists(anything, max_size=4))
def test_ids_equal_those_of_transformers(encoder, reference, table, words):
    statement = " ".join(["Oslo", *words])
    features, pruned = encoder.encode(Query(table, statement))
    expected = reference(table=tapas_frame(table.cached(FlatTable).texts), queries=statement)
    assert not pruned
    assert {name: features[name].tolist() for name in expected} == dict(expected)


def test_positions_restart_in_each_cell(encoder):
    table = Table([["City", "Rain"], ["Oslo", "763"]], header_rows=1)
    features, _ = encoder.encode(Query(table, "Oslo has rain"))
    assert features["position_ids"].tolist() == [0, 1, 2, 3, 4, 0, 0, 0, 0, 1, 2]


def test_headers_of_several_rows_are_merged():
    rows = [["City", "Rain", ""], ["", "March", "May"], ["Oslo", "1", "2"]]
    table = Table(rows, header_rows=2, spans=[(0, 1, 1, 2)])
    assert table.cached(FlatTable).texts == [("City", "Rain March", "Rain May"), ("Oslo", "1", "2")]


LONG = [["City", "Rain"], *([f"c{n}", str(n)] for n in range(900)), ["Lima", "5000"]]
WIDE = [[f"h{n}" for n in range(400)] + ["Rain"], [""] * 400 + ["Lima"]]
NARROW = [["City"], *(["a"] for _ in range(300)), ["Lima"]]


@pytest.mark.parametrize(
    ("rows", "statement"),
    [
        (LONG, "Lima has the most rain"),
        (WIDE, "Lima has the most rain"),
        (NARROW, "Lima is a city"),
        ([["City", "Rain"], ["Lima", "13"]], "Lima has rain " * 400),
        ([["City", "Rain"], ["Lima " * 5000, "13 " * 5000]], "Lima is a city"),
    ],
    ids=["long", "wide", "narrow", "long statement", "huge cells"],
)
def test_what_does_not_fit_is_pruned_to_what_the_statement_names(encoder, rows, statement):
    features, pruned = encoder.encode(Query(Table(rows, header_rows=1), statement))
    types = features["token_type_ids"]
    assert pruned
    assert len(types) <= 512 and (types < TYPE_SIZES).all()
    assert encoder.tokenizer.token_to_id("lima") in features["input_ids"][types[:, ROW] > 0]


def test_a_pruned_row_keeps_its_rank_in_the_whole_table(encoder):
    features, _ = encoder.encode(Query(Table(LONG, header_rows=1), "Lima has the most rain"))
    types = features["token_type_ids"]
    assert types[-1, [COLUMN, INVERSE_RANK]].tolist() == [2, 1]
    assert types[types[:, ROW] == 1][-1, INVERSE_RANK] == 255


def test_special_tokens_and_broken_unicode_in_a_cell_stay_text(encoder):
    features, _ = encoder.encode(Query(Table([["City"], ["a [SEP] b"]], header_rows=1), "Oslo \ud800"))
    assert features["input_ids"].tolist().count(encoder.tokenizer.token_to_id("[SEP]")) == 1


def test_columns_are_added_by_relevance_and_skipped_if_too_long():
    costs = np.array([[1, 1, 9, 1, 1]] * 2)
    rows, cols = select(costs, np.array([0.5, 0, 0, 0, 0.2]), np.zeros(2), 8)
    assert (rows.tolist(), cols.tolist()) == ([0, 1], [0, 1, 3, 4])
