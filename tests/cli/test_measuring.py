"""semeval, eval and bench."""

import json
from pathlib import Path

import pytest
from lxml import etree

from tabverify import Result, Verifier
from tabverify.cli.eval import precision_at
from tabverify.readers.semtabfact import read_document

TRUE, FALSE = "The rain in Oslo is 763.", "The rain in Oslo is 912."


def write_document(path, versions=("",)):
    stubs = "".join(f'<evidence statement_id="{id}" type="" version="{v}"/>' for v in versions for id in "02")
    rows = "".join(
        f'<row row="{r}">'
        + "".join(
            f'<cell row-start="{r}" row-end="{r}" col-start="{c}" col-end="{c}" text="{text}">{stubs}</cell>'
            for c, text in enumerate(row)
        )
        + "</row>"
        for r, row in enumerate([["City", "Rain"], ["Oslo", "763"], ["Malmö", "586"]])
    )
    statements = "".join(
        f'<statement id="{id}" text="{text}" type=""/>' for id, text in enumerate([TRUE, FALSE, ""])
    )
    Path(path).parent.mkdir(exist_ok=True)
    xml = f'<document><table id="T1">{rows}<statements>{statements}</statements></table></document>'
    Path(path).write_text(xml, encoding="utf-8")


def write_claims():
    claims = [(TRUE, "entailed", "true"), (FALSE, "refuted", "false"), (FALSE, "entailed", "false")]
    lines = [
        {"table": "rain.csv", "statement": text, "label": label, "kind": kind} for text, label, kind in claims
    ]
    Path("claims.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))


@pytest.mark.parametrize("versions", [[""], ["0", "1"]])
def test_a_submission_fills_every_statement_and_stub(run, versions):
    write_document("in/a.xml", versions)
    assert run("semeval", "in", "out").exit_code == 0
    (filled,) = read_document("out/a.xml").tables
    assert filled.table.grid == read_document("in/a.xml").tables[0].table.grid
    assert [statement.label for statement in filled.statements] == ["entailed", "refuted", "unknown"]
    evidence = {(cell.row, cell.col) for cell in Verifier().check(filled.table, TRUE).evidence}
    assert filled.statements[0].evidence == (evidence,) and (1, 1) in evidence
    stubs = [(stub.get("type"), stub.get("version")) for stub in etree.parse("out/a.xml").iter("evidence")]
    assert len(stubs) == 12 and set(stubs) == {("relevant", "0"), ("irrelevant", "0")}

    report = json.loads(run("eval", "out", "--json").stdout)
    assert (report["three_way"], report["two_way"], report["evidence_f1"]) == (1, 1, 1)


def test_a_malformed_file_costs_only_itself(run):
    write_document("in/b.xml")
    Path("in/a.xml").write_text("<document>")
    done = run("semeval", "in", "out")
    assert done.exit_code == 2 and "a.xml: malformed XML" in done.stderr
    assert [path.name for path in Path("out").iterdir()] == ["b.xml"]


def test_a_submission_never_replaces_its_input(run):
    write_document("in/a.xml")
    before = Path("in/a.xml").read_bytes()
    assert run("semeval", "in", "in/../in").exit_code == 2
    assert Path("in/a.xml").read_bytes() == before


def test_eval_reports_confusion_kinds_and_coverage(run):
    write_claims()
    report = json.loads(run("eval", "claims.jsonl", "--json").stdout)
    assert report["confusion"]["entailed"] == {"entailed": 1, "refuted": 1, "unknown": 0}
    assert report["by_kind"] == {"false": [0.5, 2], "true": [1, 1]}
    assert report["coverage"][0] == {
        "confidence": 0,
        "coverage": 1,
        "precision": 2 / 3,
        "entailed_precision": 1,
    }
    text = run("eval", "claims.jsonl").stdout
    assert all(part in text for part in ["3-way", "0.667", "gold \\ predicted", "kind", "coverage"])


def test_eval_reads_table_files_as_the_options_say(run):
    write_claims()
    expected = run("eval", "claims.jsonl").stdout
    for path in map(Path, ["rain.csv", "claims.jsonl"]):
        path.write_text(path.read_text(), encoding="utf-16")
    assert "--encoding" in run("eval", "claims.jsonl").stderr
    assert run("eval", "claims.jsonl", "--encoding=utf-16").stdout == expected


def test_precision_counts_only_verdicts_at_the_confidence():
    said = [("entailed", 0.9), ("entailed", 0.6), ("refuted", 0.8), ("unknown", 0.99)]
    results = [Result("", label, {label: chance}, (), "") for label, chance in said]
    point = precision_at(0.8, ["entailed", "refuted", "unknown", "unknown"], results)
    assert point == {"confidence": 0.8, "coverage": 0.5, "precision": 0.5, "entailed_precision": 1.0}


def test_bench_sweeps_every_combination_on_the_users_data(run):
    write_claims()
    done = run(
        "bench", "claims.jsonl", "--threads=1,2", "--batch-size=1,64", "--device=cpu", "-o", "out.json"
    )
    report = json.loads(Path("out.json").read_text())
    assert "statements/s" in done.stdout and report["statements"] == 3
    assert [(one["threads"], one["batch_size"]) for one in report["runs"]] == [(1, 1), (1, 3), (2, 1), (2, 3)]
    assert all(0 < one["p50_ms"] <= one["p95_ms"] for one in report["runs"])
    assert "is the input" in run("bench", "claims.jsonl", "-o", "claims.jsonl").stderr


def test_bench_needs_no_data(run):
    assert json.loads(run("bench", "--limit=2", "--threads=1", "--json").stdout)["statements"] == 2


@pytest.fixture
def guessing(monkeypatch):
    """A verifier that decides only when it may guess."""

    def stream(self, pairs):
        label = "entailed" if self.guess else "unknown"
        chances = {"entailed": 0.6, "refuted": 0.1, "unknown": 0.3}
        return (Result(text, label, chances, (), "") for _, text in pairs)

    monkeypatch.setattr(Verifier, "stream", stream)


def test_eval_scores_both_ways(run, guessing):
    write_claims()
    for options, way in (([], "without_guess"), (["--guess"], "with_guess")):
        report = json.loads(run("eval", "claims.jsonl", "--json", *options).stdout)
        assert (report["without_guess"]["accuracy"], report["with_guess"]["accuracy"]) == (0, 2 / 3)
        assert report.items() >= report[way].items()


def test_check_guesses_when_asked_and_semeval_always(run, guessing):
    assert json.loads(run("check", "rain.csv", TRUE, "--json").stdout)["label"] == "unknown"
    assert json.loads(run("check", "rain.csv", TRUE, "--json", "--guess").stdout)["label"] == "entailed"
    write_document("in/a.xml")
    run("semeval", "in", "out")
    assert read_document("out/a.xml").tables[0].statements[1].label == "entailed"
