import gzip
import json
import zipfile

import pytest

from tabverify import Evidence, Result, Table
from tabverify.errors import InputError, MissingFileError
from tabverify.evaluation import Example, load_examples, score

TABLE = Table([["Weather", ""], ["Oslo", "763"]], spans=[(0, 0, 1, 2)])
ROWS = [["City", "Rain"], ["Oslo", "763"]]
XML = """<document><table id="Table 1">
<row row="0"><cell row-start="0" row-end="0" col-start="0" col-end="0" text="Oslo">
<evidence statement_id="0" version="0" type="relevant"/></cell></row>
<statements><statement id="0" text="Oslo is listed." type="entailed"/>
<statement id="1" text="Unlabelled." type=""/>
</statements></table></document>"""


def said(label, cells=(), entailed=None):
    entailed = float(label == "entailed") if entailed is None else entailed
    chances = {"entailed": entailed, "refuted": float(label == "refuted"), "unknown": 0.0}
    return Result("", label, chances, tuple(Evidence(*cell, "", 1.0) for cell in cells), "")


def test_official_scores_average_over_tables():
    gold = [("a", "entailed"), ("a", "refuted"), ("a", "unknown"), ("a", "unknown"), ("b", "entailed")]
    examples = [Example(TABLE, "It is.", label, table_id=id, kind=id) for id, label in gold]
    results = [
        said("entailed"),
        said("refuted"),
        said("unknown"),
        said("entailed"),
        said("unknown", entailed=0.1),
    ]
    report = score(examples, results)
    assert (report.three_way, report.two_way, report.accuracy) == (0.375, 0.5, 0.6)
    assert (report.binary_accuracy, report.entailed_precision, report.evidence_f1) == (1, 0.5, None)
    assert report.confusion["unknown"] == {"entailed": 1, "refuted": 0, "unknown": 1}
    assert report.by_kind == {"a": (0.75, 4), "b": (0, 1)}


def test_evidence_takes_the_best_version_and_counts_a_span_once():
    versions = (frozenset({(1, 0)}), frozenset({(0, 0), (1, 0), (1, 1)}))
    example = Example(TABLE, "It is.", "entailed", evidence=versions)
    assert score([example], [said("entailed", [(0, 0), (0, 1), (1, 1)])]).evidence_f1 == 0.8


def test_refuting_every_negation_is_chance_when_balanced():
    gold = [("It is.", "entailed")] * 5 + [("It isn't.", "refuted")] * 5
    gold += [("It is.", "refuted"), ("It is not.", "entailed")]
    results = [said("entailed" if text == "It is." else "refuted") for text, _ in gold]
    report = score([Example(TABLE, *pair) for pair in gold], results)
    assert (report.binary_accuracy, report.balanced_accuracy) == (10 / 12, 0.5)


def test_xml_as_a_file_a_folder_and_a_zip(tmp_path):
    (tmp_path / "1.xml").write_text(XML)
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.writestr("dev/1.xml", XML)
        archive.writestr("__MACOSX/dev/._1.xml", "\0")
    for source in (tmp_path / "1.xml", tmp_path, tmp_path / "all.zip"):
        (example,) = load_examples(source)
        assert (example.statement, example.label, example.evidence) == (
            "Oslo is listed.",
            "entailed",
            ({(0, 0)},),
        )


def test_both_shapes_of_json_lines(tmp_path):
    statement = {"text": "Oslo has 763.", "label": "entailed", "evidence": [[1, 1]]}
    grouped = {"id": "paper/1", "table": {"rows": ROWS}, "statements": [statement]}
    (tmp_path / "a.jsonl.gz").write_bytes(gzip.compress(json.dumps(grouped).encode()))
    (tmp_path / "rain.csv").write_text("City,Rain\nOslo,763\n")
    single = {"table": "rain.csv", "statement": "Oslo has 763.", "label": "entailed", "kind": "lookup"}
    (tmp_path / "b.jsonl").write_text(json.dumps(single) + "\n\n")
    (first,), (second,) = load_examples(tmp_path / "a.jsonl.gz"), load_examples(tmp_path / "b.jsonl")
    assert first.table.grid == second.table.grid
    assert (first.file, first.evidence, second.kind) == ("paper", ({(1, 1)},), "lookup")


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.jsonl", "\n{", "line 2: not JSON"),
        ("a.jsonl", "[1]", "line 1: not an object"),
        ("a.jsonl", json.dumps({"table": {"rows": ROWS}, "statement": "It is."}), 'no "label"'),
        ("a.jsonl", json.dumps({"table": {"rows": ROWS}, "statement": "It is.", "label": "yes"}), "'yes'"),
        ("a.jsonl", "", "no labelled statement"),
        ("a.xml", "<document>", "malformed XML"),
        ("a.zip", "text", "damaged archive"),
        ("a.jsonl.gz", "text", "damaged archive"),
    ],
)
def test_bad_data_names_its_cause(tmp_path, name, text, cause):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=cause):
        load_examples(tmp_path / name)


def test_missing_data(tmp_path):
    with pytest.raises(MissingFileError):
        load_examples(tmp_path / "absent.zip")
