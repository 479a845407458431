import json

import pytest
import torch
import transformers
from click.testing import CliRunner

from tabverify import Table, Verifier
from tabverify.runtime.bundle import Bundle
from tabverify.scorers import load_scorer
from tabverify.scorers.base import Query
from tabverify_export.cli import main
from tabverify_export.paper.examples import verdict_inputs
from tabverify_export.paper.models import load_trained
from tabverify_export.paper.reference import tapas_frame

ROWS = [["City", "Rain", "Snow"], ["Oslo", "763", "90"], ["Rome", "586", "n/a"], ["Lima", "13", "0"]]
CASES = [
    (ROWS, "Oslo has the most rain"),
    (ROWS[:2], "Oslo has 763 rain in March"),
    (ROWS + ROWS[1:] * 9, "Rome has more rain than Lima, " * 5 + "in total 586"),
]
QUERIES = [Query(Table(rows, header_rows=1), statement) for rows, statement in CASES]


def run(*arguments):
    return CliRunner().invoke(
        main, ["bundle", "--recipe", "paper", *map(str, arguments)], catch_exceptions=False
    )


@pytest.fixture(scope="module")
def sources(checkpoint):
    return {
        "tapas": checkpoint("TapasForSequenceClassification"),
        "table_bert": checkpoint(id2label={0: "SUPPORTS", 1: "REFUTES"}),
        "cell_bert": checkpoint(),
    }


@pytest.fixture(scope="module")
def bundle(sources, tmp_path_factory):
    out = tmp_path_factory.mktemp("bundle")
    named = [part for name, source in sources.items() for part in (f"--{name.replace('_', '-')}", source)]
    result = run(*named, "--precision", "fp32", out)
    assert result.exit_code == 0, result.output
    return out


@torch.no_grad()
def pytorch(source, inputs):
    model = transformers.AutoModelForSequenceClassification.from_pretrained(source)
    return (
        model(**{name: torch.tensor([list(ids)]) for name, ids in inputs.items()})
        .logits.softmax(1)[0]
        .tolist()
    )


def cell_scorer(bundle):
    return load_scorer(next(member for member in Bundle(bundle).members if member.kind == "cell_bert"))


@pytest.mark.parametrize("batch", [1, 3, 7])
def test_verdict_members_equal_pytorch(sources, bundle, batch):
    tokenizer = transformers.TapasTokenizer.from_pretrained(sources["tapas"])
    table_bert = verdict_inputs(load_trained("table_bert", sources["table_bert"]), QUERIES)
    results = Verifier(bundle).check_pairs((QUERIES * 3)[:batch])
    for result, (rows, statement), inputs in zip(results[:3], CASES, table_bert, strict=False):
        refuted, entailed = pytorch(sources["tapas"], tokenizer(table=tapas_frame(rows), queries=statement))
        assert result.members["tapas"] == pytest.approx({"entailed": entailed, "refuted": refuted}, abs=1e-4)
        supports, _ = pytorch(sources["table_bert"], inputs)
        assert result.members["table_bert"]["entailed"] == pytest.approx(supports, abs=1e-4)
        assert result.probabilities["entailed"] == pytest.approx(0.7 * entailed + 0.3 * supports, abs=1e-4)


def test_cell_bert_equals_pytorch_on_row_header_cell_and_column_header(sources, bundle):
    tokenizer = transformers.AutoTokenizer.from_pretrained(sources["cell_bert"])
    for opinion, (_, statement) in zip(cell_scorer(bundle).score(QUERIES), CASES, strict=True):
        for cell, premise in {(1, 1): "Oslo 763 Rain", (0, 1): "City Rain Rain"}.items():
            _, relevant = pytorch(sources["cell_bert"], tokenizer(premise, statement))
            assert opinion.cells[cell] == pytest.approx(relevant, abs=1e-4)


def test_cell_bert_reads_each_premise_once_and_skips_unrelated_ones(bundle):
    scorer = cell_scorer(bundle)
    assert len(scorer.encoder.premises(QUERIES[2].table)) == 12
    (opinion,) = scorer.score(QUERIES[:1])
    assert set(opinion.cells) == {(1, 0), (1, 1), (1, 2), (0, 1), (2, 1), (3, 1)}
    scorer.max_premises = 1
    (opinion,) = scorer.score(QUERIES[:1])
    assert opinion.pruned and set(opinion.cells) == {(1, 1)}


def test_the_gate_answers_without_the_verdict_networks(bundle):
    result = Verifier(bundle).check(ROWS, "Oslo is a capital.")
    assert result.label == "unknown" and "tapas" not in result.members


def test_a_result_says_when_the_table_was_pruned(bundle):
    verifier = Verifier(bundle)
    assert not verifier.check(*QUERIES[0]).pruned
    assert verifier.check(ROWS + ROWS[1:] * 200, "Oslo has the most rain").pruned


@pytest.mark.parametrize("precision", ["int8", "fp16"])
def test_tapas_alone_needs_no_data(sources, bundle, tmp_path, precision):
    result = run("--tapas", sources["tapas"], "--precision", precision, tmp_path)
    assert result.exit_code == 0, result.output
    verifier = Verifier(tmp_path)
    alone, expected = verifier.check(*QUERIES[0]), Verifier(bundle).check(*QUERIES[0])
    assert alone.probabilities["entailed"] == pytest.approx(expected.members["tapas"]["entailed"], abs=0.05)
    assert alone.evidence and alone == verifier.check_pairs(QUERIES)[0]
    manifest = (tmp_path / "manifest.json").read_text()
    assert json.loads(manifest)["members"][1]["scores"]["fused_attentions"] == 2
    assert sources["tapas"] not in manifest


@pytest.mark.parametrize(
    ("option", "kind", "config", "message"),
    [
        ("--table-bert", "BertModel", {}, "tabverify-export train table-bert --start"),
        ("--tapas", "TapasForQuestionAnswering", {}, "tabverify-export train tapas --start"),
        ("--tapas", "BertForSequenceClassification", {}, "not a TAPAS checkpoint"),
        ("--table-bert", "TapasForSequenceClassification", {}, "pass it as --tapas"),
        ("--table-bert", "BertForSequenceClassification", {"num_labels": 3}, "id2label"),
        ("--cell-bert", "BertForSequenceClassification", {}, "gives no verdict"),
    ],
)
def test_a_checkpoint_that_cannot_serve_is_refused(checkpoint, tmp_path, option, kind, config, message):
    result = run(option, checkpoint(kind, **config), tmp_path / "out")
    assert result.exit_code == 2 and message in result.output
    assert not (tmp_path / "out").exists()


def test_a_folder_that_is_no_checkpoint_gets_one_line(tmp_path):
    result = run("--tapas", tmp_path, tmp_path / "out")
    assert result.exit_code == 2 and len(result.output.splitlines()) == 1 and "cannot load" in result.output
