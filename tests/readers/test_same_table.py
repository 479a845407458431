"""One table, saved in every format, is one Table, and its coordinates are the source's."""

import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tabverify import Verifier
from tabverify.readers import parse_table, read_table

NAMES = [
    "Alder",
    "Birch & Co",
    "NA",
    "Elm, East",
    'Oak "Old"',
    "Fir; Yew",
    "Ash | Box",
    "Zoë",
    "a_b <c>",
    "#4*",
]
MEASURES = ["Sales", "Cost", "Margin", "Staff", "Rent"]
FIGURES = [
    st.integers(-900, 1_500).map("{:,}".format),
    st.integers(10_000, 9_000_000).map("{:,}".format),
    st.integers(0, 999).map(lambda n: f"{n / 10:.1f}%"),
    st.integers(0, 9999).map(lambda n: f"${n / 100:.2f}"),
    st.integers(1, 999).map("({})".format),
    st.sampled_from(["02134", "<0.001", "4.1 ± 0.3", "12¹", "3–5"]),
]
quick = settings(derandomize=True, deadline=None, database=None, max_examples=25)


@st.composite
def flat_tables(draw, columns=(1, 4)):
    names = draw(st.lists(st.sampled_from(NAMES), min_size=2, max_size=6, unique=True))
    kinds = draw(st.lists(st.sampled_from(FIGURES), min_size=columns[0], max_size=columns[1]))
    body = [[name, *(draw(kind) for kind in kinds)] for name in names]
    if len(body) > 2 and len(kinds) > 1 and draw(st.booleans()):
        body[2][-1] = ""
    return [["Shop", *MEASURES[: len(kinds)]], *body]


@st.composite
def spanned_tables(draw):
    header, *body = draw(flat_tables(columns=(3, 5)))
    cut = draw(st.integers(2, len(header) - 1))
    top = ["Shop", "Spring", *[""] * (cut - 2), "Autumn", *[""] * (len(header) - cut - 1)]
    spans = [(0, 0, 2, 1), (0, 1, 1, cut - 1), (0, cut, 1, len(header) - cut)]
    if draw(st.booleans()):
        body[1][0] = ""
        spans.append((2, 0, 2, 1))
    return [top, ["", *header[1:]], *body], [span for span in spans if span[2:] != (1, 1)]


def understood(table):
    places = [(row, col) for row in range(table.n_rows) for col in range(table.n_cols)]
    return {
        "grid": table.grid,
        "header": (table.header_rows, [table.header_path(col) for col in table.columns]),
        "body": [(row, table.row_label(row)) for row in table.body_rows],
        "origins": [table.origin(*place) for place in places],
        "values": [table.value(*place) for place in places],
    }


def in_every_format(writers, rows, spans=()):
    tables = {
        name: parse_table(write(rows, spans, 2 if spans else 1), name.partition(".")[2])
        for name, (write, has_spans) in writers.items()
        if has_spans or not spans
    }
    if not spans:
        tables["pandas"] = read_table(pd.DataFrame(rows[1:], columns=rows[0]))
        tables["pandas index"] = read_table(pd.DataFrame(rows[1:], columns=rows[0]).set_index("Shop"))
        tables["polars"] = read_table(pl.DataFrame(rows[1:], schema=rows[0], orient="row"))
    return tables


@quick
@given(st.one_of(flat_tables().map(lambda rows: (rows, [])), spanned_tables()))
def test_every_format_gives_the_same_table(writers, drawn):
    rows, spans = drawn
    tables = in_every_format(writers, rows, spans)
    expected = understood(tables["table.html"])
    for name, table in tables.items():
        assert understood(table) == expected, name
        for row in range(len(rows)):
            for col in range(len(rows[0])):
                source_row, source_col = table.origin(row, col)
                assert table.grid[row][col] == rows[source_row][source_col], name


@pytest.fixture(scope="module")
def verifier():
    return Verifier()


@settings(quick, max_examples=10)
@given(st.one_of(flat_tables().map(lambda rows: (rows, [])), spanned_tables()))
def test_every_format_gives_the_same_verdicts_and_evidence_from_the_source(writers, verifier, drawn):
    rows, spans = drawn
    name, figure, *_ = rows[2 if spans else 1]
    statements = [f"{name} has sales of {figure}.", f"{name} has the highest sales.", "Rain fell in Oslo."]
    results = {
        format: verifier.check_many(table, statements)
        for format, table in in_every_format(writers, rows, spans).items()
    }
    for format, verdicts in results.items():
        assert verdicts == results["table.html"], format
    for result in results["table.html"]:
        assert result.evidence or result.label == "unknown"
        assert all(cell.text == rows[cell.row][cell.col] for cell in result.evidence)
