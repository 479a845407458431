import datetime
import decimal
import json
import pickle
import random

import numpy as np
import pytest

from tabverify import Table, limits
from tabverify.errors import InputError, LimitError
from tabverify.table import describe, name_words

ROWS = [["Shop", "Sales"], ["North", "1,200"], ["South", "(80)"]]


def test_grid_is_rectangular_clean_text():
    cells = [None, float("nan"), 0.1 + 0.2, 7.0, decimal.Decimal("1.50"), datetime.datetime(2024, 5, 1), "NA"]
    table = Table([[" a\u00a0\n b\u200b "], cells])
    assert table.grid == (("a b", *[""] * 6), ("", "", "0.3", "7", "1.50", "2024-05-01", "NA"))


def test_spans_are_filled_and_lead_back():
    table = Table([["Team", "Home"], ["", "W", "L"], ["Ada", 1, 2]], spans=[(0, 0, 2, 1), (0, 1, 1, 2)])
    assert table.grid[:2] == (("Team", "Home", "Home"), ("Team", "W", "L"))
    assert (table.origin(0, 2), table.origin(1, 0), table.origin(2, 2)) == ((0, 1), (0, 0), (2, 2))


def test_span_overwrites_no_text():
    assert Table([["a", "b"], [1, 2]], spans=[(0, 0, 1, 2)]).grid[0] == ("a", "b")


@pytest.mark.parametrize(
    ("rows", "options", "cause"),
    [
        ([[]], {}, "empty"),
        ([[" ", None]], {}, "empty"),
        ("a,b", {}, "list of lists"),
        (["ab"], {}, "row 0"),
        ([[["a"]]], {}, "a cell must be"),
        (ROWS, {"spans": [(9, 0, 1, 2)]}, "span"),
        (ROWS, {"header_rows": 9}, "header_rows"),
        (ROWS, {"header_rows": [3]}, "header_rows"),
        (ROWS, {"header_rows": "1"}, "header_rows"),
        (ROWS, {"decimal": ";"}, "decimal"),
        (ROWS, {"caption": 3}, "caption"),
    ],
)
def test_bad_input_names_its_cause(rows, options, cause):
    with pytest.raises(InputError, match=cause):
        Table(rows, **options)


@pytest.mark.parametrize(
    ("rows", "spans"),
    [(ROWS, [(0, 0, 1, 10**9)]), (ROWS, [(0, 10**9, 1, 2)]), ([["x"] * 3000] + [[]] * 3000, [])],
)
def test_oversized_table_is_refused(rows, spans):
    with pytest.raises(LimitError):
        Table(rows, spans=spans)


def test_statement_limits():
    assert limits.check_statement("x" * limits.MAX_STATEMENT_CHARS)
    for bad in ("x" * (limits.MAX_STATEMENT_CHARS + 1), " ", 3):
        with pytest.raises(InputError):
            limits.check_statement(bad)


def test_immutable_and_picklable_without_its_memo():
    table = Table(ROWS, caption="in millions")
    build = lambda _: object()  # noqa: E731  (a lambda cannot be pickled)
    assert table.cached(build) is table.cached(build)
    assert describe(pickle.loads(pickle.dumps(table))) == describe(table)
    with pytest.raises(AttributeError):
        table.caption = ""


def test_column_values_are_indexed_by_row():
    table = Table(ROWS)
    assert [value and value.number for value in table.column_values(1)] == [None, 1200, -80]
    assert table.column_values(1) is table.column_values(1)


def test_numbers_and_codes_are_indexed_by_row():
    table = Table([*ROWS, ["North", "n/a"]], caption="in thousands")
    np.testing.assert_array_equal(table.numbers(1), [np.nan, 1_200_000, -80_000, np.nan])
    codes, texts = table.codes(0)
    assert ([texts[code] for code in codes], len(texts)) == (["Shop", "North", "South", "North"], 3)
    assert table.numbers(1) is table.numbers(1) and table.codes(0)[0] is codes


def test_a_caller_says_what_a_column_means():
    table = pickle.loads(pickle.dumps(Table(ROWS, columns={"sales": "takings after refunds"})))
    assert (table.meaning(0), table.meaning(1)) == ("", "takings after refunds")
    with pytest.raises(InputError, match="'cnt', but the table has 'Shop', 'Sales'"):
        Table(ROWS, columns={"cnt": "orders"})


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("NetProfitAmount", "Net Profit Amount"),
        ("customerID", "customer ID"),
        ("isActive", "is Active"),
        ("YoYGrowth", "YoY Growth"),
        ("Q1Sales2024", "Q1 Sales 2024"),
        ("avg_aov_usd", "avg aov usd"),
        ("SUM(o.freight_cost)", "sum freight cost"),
        ("ROUND(AVG(UnitPrice), 2)", "avg Unit Price"),
        ("COUNT(*)", "count"),
        ("count_star()", "count"),
        ("COUNT(DISTINCT user_id)", "count DISTINCT user id"),
        *[(name, name) for name in ("McDonald", "iPhone", "PX1000", "PX2024", "mAh", "HbA1c", "Author(s)")],
        *[(name, name) for name in ("Views on YouTube", "Weight (g)", "_", "")],
    ],
)
def test_database_names_become_words(name, words):
    assert name_words(name) == words


def test_describe():
    shown = describe(Table(ROWS, caption="in millions"))
    assert shown["header_rows"] == [0]
    assert shown["cells"][4] == {"row": 2, "col": 0, "text": "South", "number": None}
    assert [shown["cells"][5][key] for key in ("text", "number", "scale")] == ["(80)", -80, 1e6]


CELLS = [
    *[
        "",
        "",
        "",
        "",
        "$",
        ")",
        "(",
        "%",
        "-",
        "n/a",
        "Total",
        "Net",
        "Mean",
        "Unit",
        "Costs:",
        "Note: x",
        "2024",
    ],
    *[
        "1",
        "2",
        "3",
        "(4",
        "(0.5)",
        "5%",
        "1.234",
        "4,5",
        "01/02/2024",
        "3/4",
        "10²",
        "10m",
        "Free",
        "5 (2.5)",
    ],
    *["(in millions, except shares)", "n (%)", "Year ended", "p", "Rank", "Ash", "Elm", "1e280", "1e-280 bn"],
]


def test_any_grid_is_understood_consistently():
    rng = random.Random(2)
    for _ in range(2500):
        height, width = rng.randint(1, 7), rng.randint(1, 5)
        pool = rng.sample(CELLS, rng.randint(3, 14))
        rows = [rng.choices(pool, k=width) for _ in range(height)]
        if not any(map(any, rows)):
            continue
        spans = [
            (rng.randrange(height), rng.randrange(width), rng.randint(1, 2), rng.randint(1, 3))
        ] * rng.randint(0, 1)
        header = rng.choice([None, None, None, 0, 1, [0], [height - 1]])
        table = Table(rows, spans=spans, header_rows=header, caption=rng.choice(["", "in thousands"]))
        json.dumps(describe(table), allow_nan=False)
        # Every row with text has exactly one part: nothing is dropped.
        layout = table.layout
        parts = [row for part in layout[:5] for row in part] + [row for row, _ in layout.wrapped_rows]
        parts += set(layout.panel_rows) - set(layout.heading_rows)
        repeats = {table.grid[row] for row in table.header_rows}
        lost = {row for row, line in enumerate(table.grid) if any(line) and line not in repeats} - set(parts)
        assert not lost and len(parts) == len(set(parts)), (rows, spans, header)
        assert table.total_rows <= set(table.body_rows)
        assert set(table.label_cols) <= set(table.columns)
        for col in range(table.n_cols):
            assert table.header_path(col) == tuple(table.grid[r][c] for r, c in table.header_cells(col))
