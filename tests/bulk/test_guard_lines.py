import json

import pytest

from tabverify import Verifier
from tabverify.bulk.tables import Tables
from tabverify.errors import InputError
from tabverify.requests import parse_guard

ROWS = [["City", "Rain"], ["Oslo", "763"], ["Rome", "586"]]
RIGHT, WRONG = "The rain in Oslo is 763.", "The rain in Oslo is 736."
REQUESTS = [
    {"answer": RIGHT, "question": "How much rain does Oslo get?", "tables": [{"rows": ROWS}]},
    {"statement": RIGHT, "table": {"rows": ROWS}},
    {"id": 3, "answer": WRONG, "tables": ["rain.csv"]},
    {"answer": WRONG, "tables": [{"rows": ROWS}, "none.csv"]},
]


def write(path, requests):
    path.with_name("rain.csv").write_text("City,Rain\nOslo,763\nRome,586\n")
    path.write_text("".join(f"{json.dumps(request)}\n" for request in requests))
    return path


def test_guards_and_checks_share_a_file(batch, tmp_path):
    right, check, wrong, bad = map(json.loads, batch(write(tmp_path / "in", REQUESTS)).stdout.splitlines())
    expected = Verifier().guard(RIGHT, [ROWS], REQUESTS[0]["question"]).to_dict()
    assert right.items() >= json.loads(json.dumps(expected)).items() and right["status"] == "pass"
    assert (check["label"], wrong["id"], wrong["status"]) == ("entailed", 3, "fail")
    assert bad["error"].startswith('line 4: "tables[1]": no such file')


def test_guards_resume_but_not_for_another_answer(batch, tmp_path):
    source, output = write(tmp_path / "in", REQUESTS), tmp_path / "out"
    whole = batch(source).stdout_bytes
    for cut in (5, len(whole) - 5):
        output.write_bytes(whole[:cut])
        batch(source, "-o", output, "--resume")
        assert output.read_bytes() == whole
    write(source, [REQUESTS[0] | {"answer": WRONG}, *REQUESTS[1:]])
    assert "answers another input" in batch(source, "-o", output, "--resume").stderr


@pytest.mark.parametrize(
    "tables", [[{"rows": ROWS}], [json.dumps({"rows": ROWS})], '["rain.csv"]', ["rain.csv"]]
)
def test_guards_in_parquet(batch, tmp_path, tables):
    pa, pq = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    source, output = write(tmp_path / "in.parquet", []), tmp_path / "out.parquet"
    pq.write_table(
        pa.Table.from_pylist([{"answer": text, "tables": tables} for text in (RIGHT, WRONG)]), source
    )
    batch(source, "-o", output)
    right, wrong = pq.read_table(output).to_pylist()
    assert (right["status"], wrong["status"]) == ("pass", "fail")
    assert json.loads(wrong["claims"])[0]["label"] == "refuted"


def test_columns_say_what_a_column_means_inline_or_for_a_file(tmp_path):
    write(tmp_path / "in", [])
    columns = {"Rain": "rainfall in mm"}
    tables = [{"rows": ROWS, "columns": columns}, {"path": "rain.csv", "columns": columns}, "rain.csv"]
    request = parse_guard({"answer": RIGHT, "tables": tables}, Tables(tmp_path))
    assert [table.meaning(1) for table in request.tables] == ["rainfall in mm", "rainfall in mm", ""]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"answer": None}, '"answer" is missing'),
        ({"answer": 42}, '"answer" must be a string, not a number'),
        ({"question": ["Why?"]}, '"question" must be a string'),
        ({"tables": []}, '"tables" must hold at least one'),
        ({"tables": {"rows": ROWS}}, '"tables" must be a list'),
        ({"tables": ["rain.csv"]}, r'"tables\[0\]" must be an object'),
        ({"tables": [{"rows": ROWS, "columns": {"Sun": "hours"}}]}, r'"tables\[0\].columns".*Sun'),
        ({"tables": [{"rows": ROWS, "columns": ["City"]}]}, r'"tables\[0\].columns"'),
        ({"statement": RIGHT}, 'unknown field "statement"'),
    ],
)
def test_an_error_names_the_field(fields, message):
    with pytest.raises(InputError, match=message):
        parse_guard(REQUESTS[0] | fields)
