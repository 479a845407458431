import json
import os
import subprocess
import sys
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tabverify.bulk.files import open_run
from tabverify.bulk.tables import Tables


def test_a_killed_run_resumes_with_nothing_lost_or_repeated(batch, requests_file, serial, tmp_path):
    output = tmp_path / "out.jsonl"
    command = [sys.executable, "-m", "tabverify", "batch", "-", "-o", output, "--workers=2", "--batch-size=2"]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as process:
        process.stdin.write(b"".join(requests_file.read_bytes().splitlines(True)[:110]))
        process.stdin.flush()
        while process.poll() is None and not (output.exists() and output.read_bytes().count(b"\n") >= 80):
            time.sleep(0.005)
        process.kill()
    assert 80 <= output.read_bytes().count(b"\n") <= 110
    for _ in range(2):  # the second finds nothing left to do
        done = batch(requests_file, "-o", output, "--resume")
        assert output.read_bytes() == serial and "5 of 120 requests failed" in done.stderr


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.data())
def test_a_cut_at_any_byte_resumes_at_the_right_line(requests_file, serial, data):
    kept = serial[: data.draw(st.integers(0, len(serial)))]
    output = requests_file.with_name("cut.jsonl")
    output.write_bytes(kept)
    with open_run(str(requests_file), output, "resume", data.draw(st.integers(1, 50)), Tables()) as run:
        left = [line.number for chunk in run.chunks for line in chunk.lines]
    assert left == list(range(kept.count(b"\n") + 1, 121))
    assert output.read_bytes() == kept[: kept.rfind(b"\n") + 1]


@pytest.mark.parametrize(
    "spoil",
    [
        lambda serial: serial.partition(b"\n")[2],
        lambda serial: serial.replace(b'"statement": "', b'"statement": "Not: '),
        lambda serial: serial + serial,
        lambda serial: b"my notes\n",
        lambda serial: b'{"settings": 1}',
    ],
)
def test_another_file_is_not_resumed_or_changed(batch, requests_file, serial, tmp_path, spoil):
    output = tmp_path / "out.jsonl"
    output.write_bytes(spoil(serial))
    done = batch(requests_file, "-o", output, "--resume")
    assert done.exit_code == 2 and "cannot resume" in done.stderr
    assert output.read_bytes() == spoil(serial)


def test_a_file_is_replaced_only_when_asked(batch, tmp_path):
    source, output = tmp_path / "in.jsonl", tmp_path / "out.jsonl"
    source.write_text("{}\n")
    output.write_text("hours of work")
    assert "--resume" in batch(source, "-o", output).stderr
    assert "is the input" in batch(source, "-o", source, "--overwrite").stderr
    assert batch(source, "-o", output, "--overwrite", "--bundle", tmp_path).exit_code == 2
    assert (source.read_text(), output.read_text()) == ("{}\n", "hours of work")
    batch(source, "-o", output, "--overwrite")
    assert output.read_text().startswith('{"error": "line 1: ')


@pytest.fixture
def job(batch, tmp_path):
    """A finished run whose third request is the first on rain.csv."""
    (tmp_path / "sun.csv").write_text("City,Rain\nOslo,763\nRome,586\n")
    (tmp_path / "rain.csv").write_text("City,Rain\nOslo,763\nRome,586\n")
    tables = ["sun.csv", "sun.csv", "rain.csv", "sun.csv", {"path": "rain.csv"}, "none.csv", "sun.csv"]
    source, output = tmp_path / "in.jsonl", tmp_path / "out.jsonl"
    requests = ({"table": table, "statement": "The rain in Oslo is 763."} for table in tables)
    source.write_text("".join(f"{json.dumps(request)}\n" for request in requests))
    batch(source, "-o", output)
    return source, output, tmp_path / "rain.csv"


@pytest.mark.parametrize("size", [1, 2, 32])
def test_answers_from_a_table_that_has_changed_are_not_kept(batch, job, size):
    source, output, table = job
    before, status = output.read_bytes(), table.stat()
    table.write_text(table.read_text())
    assert "changed" not in batch(source, "-o", output, "--resume").stderr
    table.write_text(table.read_text().replace("763", "367"))
    os.utime(table, ns=(status.st_atime_ns, status.st_mtime_ns))  # as a copy that keeps times does
    done = batch(source, "-o", output, "--resume", "--batch-size", size)
    assert "answering 5 requests again" in done.stderr and "1 of 7 requests failed" in done.stderr
    assert before != output.read_bytes() == batch(source).stdout_bytes


def test_a_changed_table_does_not_cost_another_runs_file_and_a_lost_one_costs_no_answer(batch, job):
    source, output, table = job
    output.write_bytes(kept := output.read_bytes() + b"my notes\n")
    table.write_text("City,Rain\nOslo,1\n")
    assert "line 8 of" in batch(source, "-o", output, "--resume").stderr
    table.unlink()
    assert "needs a table that is gone" in batch(source, "-o", output, "--resume").stderr
    assert output.read_bytes() == kept
