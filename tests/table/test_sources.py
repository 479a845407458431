import collections
import datetime
import gc
import pickle
import random
import sqlite3
import weakref
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from tabverify import Table
from tabverify.errors import InputError
from tabverify.table import describe
from tabverify.table.sheet import LONG_ROWS

GRID = (("shop", "sales"), ("North", "1.125"), ("South", ""))


def query(sql, row_factory=None):
    database = sqlite3.connect(":memory:")
    database.row_factory = row_factory
    database.executescript(
        "create table t(shop, sales); insert into t values ('North', 1.125), ('South', null)"
    )
    return database.execute(sql)


Sale = collections.namedtuple("Sale", ["shop", "sales"])


@pytest.mark.parametrize(
    "source",
    [
        lambda: [{"shop": "North", "sales": 1.125}, {"shop": "South"}],
        lambda: iter([{"shop": "North", "sales": Decimal("1.125")}, {"shop": "South", "sales": None}]),
        lambda: [Sale("North", np.float32(1.125)), Sale("South", np.nan)],
        lambda: query("select * from t"),
        lambda: query("select * from t", sqlite3.Row),
        lambda: query("select * from t", sqlite3.Row).fetchall(),
        lambda: query("select * from t", lambda _, row: dict(zip(GRID[0], row, strict=True))),
        lambda: pd.Series([1.125, None], pd.Index(["North", "South"], name="shop"), name="sales"),
        lambda: pa.table({"shop": ["North", "South"], "sales": pa.array([1.125, None], pa.float32())}),
    ],
)
def test_results_are_taken_as_they_are(source):
    table = Table(source(), decimal=",")
    assert (table.grid, table.header_rows, table.body_rows) == (GRID, (0,), (1, 2))
    assert table.value(1, 1).number == 1.125


@pytest.mark.parametrize(
    ("source", "header"),
    [
        (lambda: query("select * from t where 0"), ("shop",)),
        (lambda: pd.DataFrame(columns=["shop", "sales"]), ("shop",)),
        (lambda: pl.DataFrame(schema={"shop": pl.String}), ("shop",)),
        (lambda: [["shop", "sales"]], ("shop",)),
        (list, ()),
        (pd.DataFrame, ()),
    ],
)
def test_a_result_with_no_rows_is_a_table(source, header):
    table = Table(source())
    assert (table.header_path(0), table.body_rows, table.total_rows) == (header, (), set())
    assert np.isnan(table.numbers(0)).all() and describe(table)["rows"] == []


@pytest.mark.parametrize("source", [lambda: query("select count(*) from t"), lambda: [["COUNT(*)"], ["2"]]])
def test_one_header_and_one_cell(source):
    table = Table(source())
    assert (table.header_rows, table.body_rows, table.value(1, 0).number) == ((0,), (1,), 2)


def test_a_cursor_without_a_result_is_refused():
    with pytest.raises(InputError, match="no result"):
        Table(query("delete from t"))


@pytest.mark.parametrize("library", [list, pd.DataFrame])
def test_a_row_of_nulls_is_a_record_and_a_null_is_not_filled(library):
    rows = [("Ash", "S", 1), (None, "L", 2), ("Elm", None, None), ("Oak", "S", 3)]
    table = Table(library([dict(zip(("model", "size", "score"), row, strict=True)) for row in rows]))
    assert (table.body_rows, table.row_label(2), table.section(4)) == ((1, 2, 3, 4), ("L",), "")


def test_typed_scalars():
    cells = [
        True,
        1234567890123456.0,
        datetime.time(9, 15),
        datetime.timedelta(days=1, hours=2),
        Decimal("1E+2"),
    ]
    table = Table([list("abcde"), cells], header_rows=1)
    assert table.grid[1] == ("True", "1234567890123456", "09:15:00", "1 day, 2:00:00", "100")
    assert [table.value(1, col)[:2] for col in (2, 3)] == [("time", 555), ("number", 93_600)]


@pytest.mark.parametrize(("name", "heading"), [(None, "value"), ("Sales", "Sales")])
def test_a_series_is_its_index_and_its_values(name, heading):
    table = Table(pd.Series({"North": 5, "South": 7}, name=name))
    assert (table.header_path(1), table.body_rows, table.row_label(2)) == ((heading,), (1, 2), ("South",))
    assert Table(pl.Series(name, [5, 7])).grid == ((heading,), ("5",), ("7",))


def test_long_format_gives_each_measure_its_scale():
    measures = {"Sales ($m)": 12.5, "churn_rate": 0.031, "Staff": 40}
    frame = pd.DataFrame({"metric": list(measures) * LONG_ROWS, "value": [*measures.values()] * LONG_ROWS})
    np.testing.assert_allclose(Table(frame).numbers(1)[-3:], [12.5e6, 3.1, 40])


def test_whole_numbers_as_column_labels_are_a_header():
    table = Table(pd.DataFrame({1: [5, 6], 2: [7, 8]}, index=["a", "b"]))
    assert (table.header_path(2), table.body_rows) == (("2",), (1, 2))


def long_columns(rng, size):
    def some(*pool):
        return [rng.choice([*pool, None]) for _ in range(size)]

    start = datetime.datetime(2024, 1, 1)
    return {
        "metric": rng.choices(["Sales ($m)", "churn_rate", " churn_rate", "Staff", "Price", "Year"], k=size),
        "id": [f"A{n}" for n in range(size)],
        "value": some(0.0, 0.25, 0.5, 2024.0, 7.0, 7.5, -7.25, 310.0),
        "revenue_k": some(0, 3, 2024, 40_000),
        "crash_rate": some(0.031, 0.5, 0.0),
        "written": some("1.234", "987", "n/a", "NaN"),
        "money": some("$1,200", "(80)", "10m", "—"),
        "month": some(start, start.replace(month=2)),
        "seen_at": some(start, start.replace(hour=6)),
        "order_date": some(45355, 45356),
        "active": some(True, False),
        "nothing": [None] * size,
    }


@pytest.mark.parametrize("caption", ["", "in thousands"])
@pytest.mark.parametrize("library", [pd.DataFrame, pl.DataFrame, pa.table, None])
def test_a_long_table_s_arrays_agree_with_its_cells(library, caption):
    columns = long_columns(random.Random(5), LONG_ROWS + 50)
    plain = Table([list(columns), *zip(*columns.values(), strict=True)], caption=caption)
    table = pickle.loads(pickle.dumps(Table(library(columns), caption=caption))) if library else plain
    assert table.grid == plain.grid and table.layout == plain.layout
    for col in range(table.n_cols):
        values = plain.column_values(col)
        assert table.column_values(col) == values
        for other in (False, True):
            expected = [((v.other or v) if other else v).amount if v else np.nan for v in values]
            np.testing.assert_allclose(table.numbers(col, other), expected, rtol=1e-14)
        codes, texts = table.codes(col)
        assert [texts[code] for code in codes] == [line[col] for line in plain.grid]
        assert len(set(texts)) == len(texts) == len(set(codes))


@pytest.mark.parametrize("dtype", ["float32", "Float32", "float32[pyarrow]"])
@pytest.mark.parametrize("size", [1, LONG_ROWS])
def test_narrow_floats_keep_their_digits(dtype, size):
    table = Table(pd.DataFrame({"x": pd.Series([0.1, None] * size, dtype=dtype), "n": 1}))
    assert (table.grid[1][0], table.grid[2][0], table.numbers(0)[1]) == ("0.1", "", 0.1)


def arrow_backed(columns):
    return pa.table(columns).to_pandas(types_mapper=pd.ArrowDtype)


@pytest.mark.parametrize("library", [pd.DataFrame, pl.DataFrame, arrow_backed])
def test_a_long_frame_s_lists_are_text(library):
    codes, texts = Table(library({"tags": [["a", "b"], ["c"]] * LONG_ROWS})).codes(0)
    assert [texts[code] for code in codes[:3]] == ["tags", "a; b", "c"]


@pytest.mark.parametrize("library", [pd.DataFrame, pl.DataFrame, pa.table, arrow_backed])
def test_a_long_frame_s_times_are_on_the_clock_as_written(library):
    moment = datetime.datetime(2024, 3, 4, 6, tzinfo=datetime.UTC)
    table = Table(library({"at": [moment] * (LONG_ROWS + 1), "day": [moment.date()] * (LONG_ROWS + 1)}))
    assert table.numbers(0)[1] == table.value(1, 0).number == table.numbers(1)[1] + 0.25


def test_a_long_frame_is_not_turned_into_text_and_does_not_follow_later_changes():
    frame = pd.DataFrame({"shop": ["a", "b"] * 10_000, "sales": np.arange(20_000.0)})
    table = Table(frame)
    frame.loc[15_000, "sales"] = -1
    codes, texts = table.codes(0)
    sums = np.bincount(codes[table.body_array], table.numbers(1)[table.body_array])
    assert (sums[texts.index("b")], table.total_rows) == (10_000**2, set())
    assert table.grid[15_001] == ("a", "15000") and len(table.grid._blocks) < 10


@pytest.mark.parametrize("library", [pd.DataFrame, pl.DataFrame])
def test_totals_and_notes_of_a_long_frame(library):
    sales = [100 + n % 77 for n in range(1200)]
    shops = [f"Shop {n}" for n in range(1200)]
    frame = {
        "shop": [*shops[:600], "North total", *shops[600:], "South", "Company", "Source: our own books"],
        "sales": [*sales[:600], sum(sales[:600]), *sales[600:], sum(sales[600:]), sum(sales), None],
    }
    table = Table(library(frame))
    assert (table.total_rows, table.legend) == ({601, 1202, 1203}, "Source: our own books")


@pytest.mark.parametrize("size", [3, LONG_ROWS + 1])
def test_a_table_is_freed_without_the_cycle_collector(size):
    table = Table(pd.DataFrame({"shop": ["a"] * size, "sales": 1.5}), caption="in millions")
    assert describe(table) and table.codes(1) and table.numbers(1)[1] == 1.5e6
    parts = [weakref.ref(part) for part in (table, table._sheet, table._written, table._context)]
    gc.disable()
    try:
        del table
        assert not any(part() for part in parts)
    finally:
        gc.enable()
