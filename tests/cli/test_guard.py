import json
from pathlib import Path

import pytest

from tabverify import Verifier

RIGHT, WRONG, VAGUE = "The rain in Oslo is 763.", "The rain in Oslo is 736.", "Thanks for asking!"


@pytest.mark.parametrize(
    ("answer", "status", "code"), [(RIGHT, "pass", 0), (WRONG, "fail", 1), (VAGUE, "unverified", 3)]
)
def test_the_answer_is_a_file_standard_input_or_the_text(run, answer, status, code):
    Path("answer.md").write_text(answer, "utf-8-sig")
    runs = [run("guard", given, "rain.csv", "--json", input=answer) for given in ("answer.md", "-", answer)]
    assert {(done.exit_code, done.stdout) for done in runs} == {(code, runs[0].stdout)}
    assert json.loads(runs[0].stdout)["status"] == status
    done = run("guard", "answer.md", "rain.csv")
    assert done.exit_code == code and done.stdout.splitlines()[-1].startswith(f"{status}: ")


def test_the_question_and_every_table_reach_the_guard(run, monkeypatch):
    seen, guard = [], Verifier.guard
    monkeypatch.setattr(Verifier, "guard", lambda self, *given: seen.append(given) or guard(self, *given))
    Path("sun.tsv").write_text("City\tDays\nBern\t80\n")
    run("guard", RIGHT, "rain.csv", "sun.tsv", "--question", "How wet is Oslo?")
    ((answer, tables, question),) = seen
    assert (answer, question) == (RIGHT, "How wet is Oslo?")
    assert [table.name for table in tables] == ["rain.csv", "sun.tsv"]


def test_escape_codes_do_not_reach_the_terminal(run):
    done = run("guard", "-", "rain.csv", input=f"{WRONG}\x1b\x07")
    assert "736" in done.stdout and "\x1b" not in done.stdout and "\x07" not in done.stdout


@pytest.mark.parametrize(
    "args",
    [
        ["anwser.md", "rain.csv"],
        ["my answer.txt", "rain.csv"],
        ["out/a.json", "rain.csv"],
        [RIGHT, "none.csv"],
    ],
)
def test_a_missing_file_is_an_error(run, args):
    done = run("guard", *args)
    assert done.exit_code == 2 and "no such file" in done.stderr
