import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tabverify import Verifier, read_table
from tabverify.cli import COMMANDS

TRUE, FALSE = "The rain in Oslo is 763.", "The rain in Oslo is 912."
COMMAND = [sys.executable, "-m", "tabverify"]


def test_json_is_the_result_of_the_python_api(run):
    done = run("check", "rain.csv", TRUE, FALSE, "--json")
    expected = Verifier().check_many(read_table("rain.csv"), [TRUE, FALSE])
    assert [json.loads(line) for line in done.stdout.splitlines()] == [one.to_dict() for one in expected]


@pytest.mark.parametrize(
    ("statements", "status", "word"), [([TRUE], 0, "ENTAILED"), ([TRUE, FALSE], 1, "REFUTED")]
)
def test_the_status_tells_whether_something_is_refuted(run, statements, status, word):
    done = run("check", "rain.csv", *statements)
    assert done.exit_code == status
    assert word in done.stdout and "▶ 763" in done.stdout


def test_confidence_withholds_a_verdict(run):
    done = run("check", "rain.csv", FALSE, "--confidence", "1", "--json")
    assert (done.exit_code, json.loads(done.stdout)["reason"]) == (0, "low_confidence")


def test_a_table_on_standard_input(run):
    piped = run("check", "-", TRUE, "--format", "csv", "--json", input=Path("rain.csv").read_text())
    assert piped.stdout == run("check", "rain.csv", TRUE, "--json").stdout


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["absent.csv", TRUE], "absent.csv"),
        (["\x1b[2Jtwo\nlines.csv", TRUE], "\\x1b[2Jtwo lines.csv"),
        (["empty.csv", TRUE], "empty"),
        (["broken.xml", TRUE], "malformed XML"),
        (["latin.csv", TRUE], "--encoding"),
        (["-", TRUE], "--format"),
        (["rain.csv", " "], "statement is empty"),
        (["rain.csv", TRUE, "--bundle", "."], "not a bundle"),
    ],
)
def test_an_error_is_one_line_that_names_its_cause(run, args, cause):
    Path("empty.csv").write_text("")
    Path("broken.xml").write_text("<document><table>")
    Path("latin.csv").write_bytes("City,Rain\nMalmö,600\n".encode("cp1252"))
    done = run("check", *args)
    assert (done.exit_code, done.stdout) == (2, "")
    assert cause in done.stderr and done.stderr.count("\n") == 1


@pytest.mark.parametrize(("error", "status"), [(ZeroDivisionError, 2), (KeyboardInterrupt, 130)])
def test_no_failure_looks_like_a_refutation(run, monkeypatch, error, status):
    def fail(*args):
        raise error

    monkeypatch.setattr(Verifier, "check_many", fail)
    assert run("check", "rain.csv", TRUE).exit_code == status


def test_help_lists_every_command(run):
    listed = run("--help").stdout.partition("Commands:")[2]
    assert [line.split()[0] for line in listed.strip().splitlines()] == list(COMMANDS)


def test_json_output_imports_no_display_or_training_library(run):
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], "check", "rain.csv", TRUE, "--json"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "onnxruntime" in imported
    assert not imported & {"rich", "torch", "transformers", "ray", "pyarrow"}


@pytest.mark.parametrize("options", [[], ["--json"]])
def test_a_closed_pipe_is_quiet(run, options):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*COMMAND, "show", "rain.csv", *options], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")
