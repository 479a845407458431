import json

import pytest

pa = pytest.importorskip("pyarrow")
pq = pytest.importorskip("pyarrow.parquet")

ROWS = [["City", "Rain"], ["Oslo", "763"]]


@pytest.mark.parametrize("table", [{"rows": ROWS, "html": None}, json.dumps({"rows": ROWS}), "rain.csv"])
def test_the_table_column_holds_a_struct_json_or_a_path(batch, tmp_path, table):
    (tmp_path / "rain.csv").write_text("City,Rain\nOslo,763\n")
    (tmp_path / "parts").mkdir()
    for id in (1, 2):
        rows = [{"id": id, "table": table, "statement": "Oslo is wet.", "other": b"\xff"}]
        pq.write_table(pa.Table.from_pylist(rows), tmp_path / "parts" / f"{id}.parquet")
    lines = "\n".join(
        json.dumps({"id": id, "table": {"rows": ROWS}, "statement": "Oslo is wet."}) for id in (1, 2)
    )
    found, expected = (
        [json.loads(line) | {"table_digest": None} for line in done.stdout.splitlines()]
        for done in (batch(tmp_path / "parts"), batch("-", input=lines))
    )
    assert found == expected and len(found) == 2


def test_parquet_output_resumes_and_holds_the_answers(batch, requests_file, serial, tmp_path):
    output, partial = tmp_path / "out.parquet", tmp_path / "out.parquet.partial"
    partial.write_bytes(serial[:-3000])
    assert batch(requests_file, "-o", output, "--resume").exit_code == 0
    assert list(tmp_path.iterdir()) == [output]
    rows = pq.read_table(output).to_pylist(maps_as_pydicts="strict")
    for number, (row, line) in enumerate(zip(rows, serial.splitlines(), strict=True)):
        row["program"] = json.loads(row["program"] or "null")
        assert row == dict.fromkeys(row) | json.loads(line) | {"request": number}
    assert "--overwrite" in batch(requests_file, "-o", output).stderr


def test_several_statements_become_several_rows(batch, tmp_path):
    requests = [{"id": "a\ud800", "statements": ["x", "y"]}, {"id": 7, "statement": "z"}]
    lines = "\n".join(json.dumps({"table": {"rows": ROWS}, **request}) for request in requests)
    batch("-", "-o", tmp_path / "out.parquet", input=lines)
    found = pq.read_table(tmp_path / "out.parquet", columns=["request", "id", "statement"]).to_pydict()
    assert found == {"request": [0, 0, 1], "id": ["a?", "a?", "7"], "statement": ["x", "y", "z"]}


def test_a_damaged_file_is_named(batch, tmp_path):
    (tmp_path / "in.parquet").write_text("not Parquet at all")
    assert "in.parquet is not a readable Parquet file" in batch(tmp_path / "in.parquet").stderr


def test_a_folder_is_read_as_arrow_reads_it(batch, tmp_path):
    folder = tmp_path / "_job" / "in.parquet"
    names = ["a.parquet", "day.parquet/b.parquet", "_temporary/0/a.parquet", "._a.parquet", "day/_c.parquet"]
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        rows = [{"id": name, "table": {"rows": ROWS}, "statement": "Oslo is wet."}]
        pq.write_table(pa.Table.from_pylist(rows), folder / name)
    found = [json.loads(line)["id"] for line in batch(folder).stdout.splitlines()]
    assert found == pq.read_table(folder)["id"].to_pylist() == names[:2]
