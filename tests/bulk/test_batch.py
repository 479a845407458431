import io
import json
import os
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tabverify import Table, Verifier, limits
from tabverify.bulk import tables
from tabverify.bulk.lines import read_lines

ROWS = [["City", "Rain"], ["Oslo", "763"], ["Rome", "586"]]
CLAIM = "The rain in Oslo is 763."


def lines(*requests):
    return "".join((one if isinstance(one, str) else json.dumps(one)) + "\n" for one in requests)


def request(table=None, **fields):
    return {"table": table or {"rows": ROWS}, "statement": CLAIM, **fields}


def answers(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_a_bad_line_costs_only_itself(batch):
    several = request(statement=None, statements=[CLAIM, CLAIM])
    done = batch("-", input=lines(request(), "{oops", "", request("absent.csv", id="q"), several))
    good, bad, absent, many = answers(done)
    assert good == Verifier().check(Table(ROWS), CLAIM).to_dict() and many == {"results": [good, good]}
    assert bad["error"].startswith("line 2: the request is not JSON")
    assert absent["id"] == "q" and absent["error"].startswith('line 4: "table": no such file')
    assert done.exit_code == 0 and "2 of 4 requests failed" in done.stderr


def test_a_file_of_another_kind_or_an_empty_one_does_not_pass_in_silence(batch):
    done = batch("-", input=json.dumps([request()], indent=1))
    assert done.exit_code == 2 and "each line must hold one whole request" in answers(done)[0]["error"]
    done = batch("-", input="\n")
    assert (done.exit_code, done.stdout, done.stderr) == (0, "", "The input holds no request.\n")


def test_a_fault_in_one_check_costs_only_its_line(batch, monkeypatch):
    stream = Verifier.stream

    def faulty(self, pairs):
        pairs = list(pairs)
        if any(text == "fault" for _, text in pairs):
            raise ZeroDivisionError
        return stream(self, pairs)

    monkeypatch.setattr(Verifier, "stream", faulty)
    first, second, third = answers(batch("-", input=lines(request(), request(statement="fault"), request())))
    assert first == third and "label" in first and "line 2: internal error" in second["error"]


def test_a_line_past_the_limit_is_refused_in_its_place(batch, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 1000)
    long, short = answers(batch("-", input=lines("x" * 3_000_000, request())))
    assert "larger than the limit" in long["error"] and "label" in short


class Trickle(io.BytesIO):
    def __init__(self, data, step):
        super().__init__(data)
        self.step = step

    def read1(self, size):
        return self.read(self.step)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text("ab \r\n\u2028").map(str.encode), st.integers(1, 9), st.integers(1, 4))
def test_lines_are_the_same_however_the_bytes_arrive(data, step, size):
    chunks = list(read_lines(Trickle(data, step), size))
    expected = [(number, line) for number, line in enumerate(data.split(b"\n"), 1) if line.strip()]
    assert [line for chunk in chunks for line in chunk.lines] == expected
    assert all(len(chunk.lines) <= size for chunk in chunks)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("job").mkdir()
    Path("job/rain.csv").write_text("City,Rain\nOslo,763\n")
    Path("rain.csv").write_text("City,Rain\nOslo,1\n")
    Path("sun.csv").write_bytes("City;Sun\nMalmö;1.592\n".encode("cp1252"))
    return Path("job")


def test_a_table_file_is_read_once_for_many_lines(batch, folder, monkeypatch):
    reads, read = [], tables.read_table
    monkeypatch.setattr(
        tables, "read_table", lambda path, **options: reads.append(path) or read(path, **options)
    )
    (folder / "in.jsonl").write_text(lines(*[request("rain.csv"), request("sun.csv")] * 5))
    found = answers(batch(folder / "in.jsonl", "--batch-size=2"))
    assert reads == [os.path.abspath("job/rain.csv"), os.path.abspath("sun.csv")]
    assert all("label" in one for one in found[::2]) and all(
        "--encoding" in one["error"] for one in found[1::2]
    )


def test_a_changed_file_is_read_again(folder):
    build = tables.Tables(folder)
    assert build("rain.csv").grid[1][1] == "763"
    (folder / "rain.csv").write_text("City,Rain\nOslo,1020\n")
    assert build("rain.csv").grid[1][1] == "1020"


def test_a_request_overrides_the_commands_reading_options(folder):
    build = tables.Tables(folder, {"encoding": "cp1252", "decimal": ",", "caption": "Weather"})
    assert build("sun.csv").value(1, 1).number == 1592
    assert build({"path": "sun.csv", "decimal": "."}).value(1, 1).number == 1.592
    assert build({"rows": ROWS}).caption == "Weather"
    with pytest.raises(ValueError, match=r'"table\.encoding" must be a string'):
        build({"path": "sun.csv", "encoding": 8})


def test_the_example_requests_are_all_answered(batch):
    found = answers(batch(Path(__file__).parents[2] / "examples" / "requests.jsonl"))
    assert len(found) == 4 and all("label" in one for one in found)


def test_a_pipe_that_says_it_can_seek_is_not_waited_for():
    class WindowsPipe(io.BufferedReader):
        def seekable(self):
            return True

    reading, writing = os.pipe()
    with WindowsPipe(io.FileIO(reading)) as pipe, io.FileIO(writing, "w") as writer:
        writer.write(b"{}\n")
        assert not next(read_lines(pipe, 8)).more
