import pandas as pd
import pytest

from tabverify.errors import InputError
from tabverify.readers import parse_table, table_from_json

GRID = (("bird", "mass"), ("wren", "9.5"), ("rook", ""))


@pytest.mark.parametrize("orient", ["records", "columns", "index", "split", "table"])
def test_what_pandas_writes(orient):
    frame = pd.DataFrame({"bird": ["wren", "rook"], "mass": [9.5, None]})
    assert (
        parse_table(frame.to_json(orient=orient, index=False if orient == "table" else None), "json").grid
        == GRID
    )


@pytest.mark.parametrize(
    "text",
    [
        '[{"bird": "wren", "mass": 9.5}, {"bird": "rook"}]',
        '{"bird": "wren", "mass": 9.5}\n\n{"mass": NaN, "bird": "rook"}',
        '{"bird": "wren", "mass": 9.5}\r{"bird": "rook"}',
        '```json\n[{"bird": "wren", "mass": 9.5}, {"bird": "rook"}]\n```',
        '{"bird": ["wren", "rook"], "mass": [9.5, null]}',
        '{"count": 2, "results": [["bird", "mass"], ["wren", 9.5], ["rook"]]}',
    ],
)
def test_other_shapes(text):
    assert parse_table(text, "json").grid == GRID


def test_numbers_stay_as_written_and_nested_objects_become_header_levels():
    table = parse_table('[{"id": "007", "egg": {"min": 1.50, "max": 2}}, {"id": true, "egg": null}]', "json")
    assert table.grid[2:] == (("007", "1.50", "2"), ("true", "", ""))
    assert [table.header_path(col) for col in range(3)] == [("id",), ("egg", "min"), ("egg", "max")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [('[{"a": 1, "a": 2}]', "twice"), ("[\n{", "line 2"), ("[1, 2]", "rows"), ("[]", "no table")],
)
def test_bad_json_names_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_table(text, "json")


@pytest.mark.parametrize(
    "content",
    [
        {"rows": [["bird", "mass"], ["wren", 9.5], ["rook", None]]},
        {"rows": [{"bird": "wren", "mass": 9.5}, {"bird": "rook"}]},
        {"csv": "bird,mass\nwren,9.5\nrook,"},
        {"markdown": "bird|mass\n-|-\nwren|9.5\nrook|"},
        {"html": "<table><tr><th>bird<th>mass<tr><td>wren<td>9.5<tr><td>rook</table>"},
    ],
)
def test_a_request_s_table(content):
    table = table_from_json({**content, "caption": "Birds", "legend": "In grams"})
    assert (table.grid, table.caption, table.legend) == (GRID, "Birds", "In grams")


@pytest.mark.parametrize(
    ("spec", "field"),
    [
        ("birds.csv", '"table"'),
        ({"path": "birds.csv"}, '"table"'),
        ({"rows": [["a"]], "csv": "a"}, '"table"'),
        ({"rows": "a"}, '"table.rows"'),
        ({"rows": [[]]}, '"table.rows"'),
        ({"rows": [[["a"]]]}, '"table.rows"'),
        ({"html": 3}, '"table.html"'),
        ({"html": "<p>"}, '"table.html"'),
        ({"csv": "a", "caption": 3}, '"table.caption"'),
        ({"csv": "a", "header_rows": "1"}, '"table.header_rows"'),
        ({"csv": "a", "decimal": ";"}, '"table.decimal"'),
    ],
)
def test_a_bad_request_names_the_field(spec, field):
    with pytest.raises(InputError, match=field):
        table_from_json(spec)


@pytest.mark.filterwarnings("ignore:.*epoch")
@pytest.mark.parametrize("date_format", ["epoch", "iso"])
@pytest.mark.parametrize("orient", ["records", "columns", "split"])
def test_dates_ids_and_floats_that_pandas_writes(orient, date_format):
    frame = pd.DataFrame(
        {
            "id": [1001, None],
            "due": pd.to_datetime(["2024-03-04", "2024-03-05"]),
            "sent_at": pd.to_datetime(["2024-03-04 06:00", None]),
            "mass": [1.125, 987],
            "bytes": [1709510400001, 1709510400002],
        }
    )
    table = parse_table(frame.to_json(orient=orient, date_format=date_format), "json")
    day = frame["due"][0].toordinal()
    assert [table.numbers(col)[1] for col in range(1, 5)] == [day, day + 0.25, 1.125, 1709510400001]
    assert (table.grid[1][0], table.doubt(3)) == ("1001", "")
