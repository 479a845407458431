import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from tabverify.cli import main

EXAMPLE = Path(__file__).parents[2] / "examples" / "report.md"


@pytest.fixture
def audit(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("rain.csv").write_text("City,Rain\nOslo,763\nRome,586\nLima,16\n")
    return lambda *args, input=None: CliRunner().invoke(main, ["audit", *map(str, args)], input=input)


def test_refuted_claims_come_with_file_line_and_calculation(audit):
    done = audit(EXAMPLE, "--html", "page.html")
    assert done.exit_code == 1
    assert f"{EXAMPLE}:3: refuted: Revenue grew 10.9% in 2024." in done.stdout
    assert "12.6%" in done.stdout
    assert "2 refuted" in done.stdout.splitlines()[-1]
    assert "Alder Cycles" in Path("page.html").read_text("utf-8")


def test_json_has_one_result_a_line_with_offsets(audit):
    source = EXAMPLE.read_text("utf-8")
    results = [json.loads(line) for line in audit(EXAMPLE, "--json").stdout.splitlines()]
    assert len(results) > 5
    assert all(" ".join(source[one["start"] : one["end"]].split()) == one["statement"] for one in results)


@pytest.mark.parametrize("tables", [["rain.csv"], ["--table", "rain.csv"]])
def test_an_answer_on_standard_input_with_its_table(audit, tables):
    done = audit("-", *tables, input="The rain in Oslo is 763.")
    assert (done.exit_code, "1 entailed" in done.stdout) == (0, True)


def test_escape_codes_do_not_reach_the_terminal(audit):
    done = audit("-", "rain.csv", "--format", "text", input="The rain in Oslo is 736.\x1b\x07")
    assert done.exit_code == 1
    assert "736.\\x1b\\x07" in done.stdout


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["none.md"], "no such file"),
        (["a.md"], "no table"),
        (["a.md", "none.csv"], "no such file: none.csv"),
        (["a.md", "rain.csv", "--html", "a.md"], "would overwrite"),
        (["a.md", "rain.csv", "--html", "none/page.html"], "none/page.html"),
        (["rain.csv"], "no prose"),
    ],
)
def test_errors_take_one_line_and_status_2(audit, args, message):
    Path("a.md").write_text("The rain in Oslo is 763.")
    done = audit(*args)
    assert (done.exit_code, len(done.stderr.splitlines())) == (2, 1)
    assert message in done.stderr
    assert Path("a.md").read_text() == "The rain in Oslo is 763."
