import datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pytest

from tabverify.errors import InputError
from tabverify.readers import read_table


def test_cells_of_any_type_and_the_frame_unchanged():
    frame = pd.DataFrame(
        {
            "n": pd.array([1, None], dtype="Int64"),
            "x": np.array([0.1, np.nan], dtype="float32"),
            "day": pd.to_datetime(["2024-03-04", None]),
            "kind": pd.Categorical(["NA", None]),
            2024: [Decimal("1.50"), ["a", "b"]],
        }
    )
    before = frame.copy(deep=True)
    assert read_table(frame).grid == (
        ("n", "x", "day", "kind", "2024"),
        ("1", "0.1", "2024-03-04", "NA", "1.50"),
        ("", "", "", "", "a; b"),
    )
    pd.testing.assert_frame_equal(frame, before)


@pytest.mark.parametrize(
    ("index", "first_column"),
    [
        (None, ("v", "5", "6")),
        ([7, 3], ("v", "5", "6")),
        ([2023, 2024], ("", "2023", "2024")),
        (["a", "b"], ("", "a", "b")),
        (pd.Index([7, 3], name="id"), ("id", "7", "3")),
        (pd.period_range("2024Q1", periods=2, freq="Q"), ("", "2024Q1", "2024Q2")),
    ],
)
def test_an_index_is_a_column_unless_it_only_counts_rows(index, first_column):
    assert tuple(row[0] for row in read_table(pd.DataFrame({"v": [5, 6]}, index=index)).grid) == first_column


def test_multiindex_on_both_axes():
    frame = pd.DataFrame(
        [[1, 2], [3, 4]],
        index=pd.MultiIndex.from_tuples([("UK", "Oban"), ("UK", "Hull")], names=["Land", "Port"]),
        columns=pd.MultiIndex.from_tuples([("Ships", "In"), ("Ships", "Out")]),
    )
    table = read_table(frame)
    assert table.grid[1:] == (
        ("Land", "Port", "In", "Out"),
        ("UK", "Oban", "1", "2"),
        ("UK", "Hull", "3", "4"),
    )
    assert (table.header_rows, table.header_path(3), table.origin(0, 3)) == ((0, 1), ("Ships", "Out"), (0, 2))


def test_repeated_and_missing_column_names():
    assert read_table(pd.DataFrame([[1, 2]], columns=["a", "a"])).grid == (("a", "a"), ("1", "2"))
    bare = read_table(pd.DataFrame([["Port", "Ships"], ["Oban", 4]]))
    assert (bare.grid, bare.header_rows) == ((("Port", "Ships"), ("Oban", "4")), (0,))


def test_polars():
    frame = pl.DataFrame(
        {"x": pl.Series([0.1, None], dtype=pl.Float32), "day": [datetime.date(2024, 3, 4), None]}
    )
    assert read_table(frame).grid == (("x", "day"), ("0.1", "2024-03-04"), ("", ""))
    with pytest.raises(InputError, match="LazyFrame"):
        read_table(frame.lazy())
