import json
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
import torch
import transformers
from click.testing import CliRunner

from tabverify import Table, Verifier
from tabverify.errors import InputError
from tabverify.scorers.base import Query
from tabverify_export.cli import main
from tabverify_export.paper.evidence import training_evidence
from tabverify_export.paper.examples import balanced_cells, cell_encoder, load_set, verdict_inputs
from tabverify_export.paper.models import load_start, load_trained
from tabverify_export.paper.recipe import load_recipe
from tabverify_export.paper.smoothing import smooth_outliers
from tabverify_export.paper.training import train_network
from tabverify_export.trainer import predict

QUERY = Query(Table([["City", "Rain"], ["Oslo", "763"], ["Rome", "-"]], header_rows=1), "Oslo has 763 rain")
SETTINGS = """
[ensemble]
matcher = "cosine"
vectors = '{start}'
[tapas]
start = '{start}'
unknown_share = 0.5
stages = [{{ data = ["autogen"], sample = 6, {rest} }}, {{ data = ["dev"], {rest} }}]
[table_bert]
start = '{start}'
bigru_size = 8
stages = [{{ data = ["manual", "autogen_shared"], sample = 12, {rest} }}]
[cell_bert]
start = '{start}'
headers = ["column"]
stages = [{{ data = ["autogen", "manual", "dev"], sample = 16, {rest} }}]
"""


@pytest.fixture(scope="module")
def settings(checkpoint, tmp_path_factory):
    path = tmp_path_factory.mktemp("settings") / "tiny.toml"
    path.write_text(SETTINGS.format(start=checkpoint("BertModel"), rest="epochs = 1, learning_rate = [1e-3]"))
    return path


def test_one_command_trains_and_bundles_all_three(data, settings, tmp_path):
    options = ["--data", data, "--settings", settings, "--no-dev", "--precision", "fp32", tmp_path / "out"]
    result = CliRunner().invoke(
        main, ["bundle", "--recipe", "paper", *map(str, options)], catch_exceptions=False
    )
    assert result.exit_code == 0, result.output
    members = Verifier(tmp_path / "out").check(*QUERY).members
    assert list(members["tapas"]) == ["refuted", "entailed", "unknown"]
    for network in ("tapas", "table_bert"):
        trained = load_trained(network, str(tmp_path / "out.work" / network))
        assert "dev" not in trained.notes["data"]
        expected = torch.tensor(predict(trained.model, verdict_inputs(trained, [QUERY]))).softmax(1)[0]
        assert list(members[network].values()) == pytest.approx(expected.tolist(), abs=1e-4)
    manifest = json.loads((tmp_path / "out" / "manifest.json").read_text())
    assert manifest["members"][-1]["options"]["headers"] == ["column"]


def test_train_writes_a_transformers_checkpoint_and_resumes(data, settings, tmp_path):
    command = ["train", "tapas", "--data", str(data), "--settings", str(settings), str(tmp_path)]
    weights = []
    for _ in range(2):
        assert CliRunner().invoke(main, command, catch_exceptions=False).exit_code == 0
        weights.append((tmp_path / "model.safetensors").read_bytes())
    assert weights[0] == weights[1]
    assert transformers.TapasConfig.from_pretrained(tmp_path).tabverify["data"] == ["autogen", "dev"]


def test_training_leaves_a_foreign_folder_alone(data, settings, tmp_path):
    (tmp_path / "model.safetensors").write_text("mine")
    with pytest.raises(InputError, match="new or empty"):
        train_network("tapas", load_recipe(settings), data, tmp_path)


def test_tapas_from_bert_reads_a_sentence_as_bert_does(checkpoint):
    source = checkpoint()
    tapas = load_start("tapas", {"start": source, "cell_positions": True}).model.eval()
    bert = transformers.AutoModelForSequenceClassification.from_pretrained(source)
    ids = torch.tensor([[3, 10, 11, 12, 4]])
    torch.testing.assert_close(
        tapas(ids, token_type_ids=torch.zeros(1, 5, 7).long()).logits, bert(ids).logits
    )


def test_an_inference_head_keeps_its_outputs(checkpoint):
    source = checkpoint(id2label={0: "entailment", 1: "neutral", 2: "contradiction"})
    old = transformers.AutoModelForSequenceClassification.from_pretrained(source)
    new = load_start("table_bert", {"start": source}).model
    torch.testing.assert_close(new.classifier.weight, old.classifier.weight[[2, 0]])


def test_the_bigru_head_does_not_read_padding(checkpoint):
    start = load_start("table_bert", {"start": checkpoint(), "bigru_size": 8})
    (inputs,) = verdict_inputs(start, [QUERY])
    unpadded = start.model.eval()(**{name: torch.tensor(ids)[None] for name, ids in inputs.items()})
    np.testing.assert_allclose(predict(start.model, [inputs]), unpadded["logits"].detach(), atol=1e-5)


@pytest.mark.parametrize(
    ("headers", "premise"),
    [(["row", "column"], "Oslo 763 Rain"), (["row"], "Oslo 763"), (["column"], "763 Rain"), ([], "763")],
)
def test_header_ablations(checkpoint, headers, premise):
    start = load_start("cell_bert", {"start": checkpoint()})
    start.model.config.tabverify = {"headers": headers}
    assert [one.text for one in cell_encoder(start).premises(QUERY.table) if (1, 1) in one.cells] == [premise]


@pytest.mark.parametrize(("size", "each"), [(None, 36), (21, 10)])
def test_cells_are_sampled_in_balance(checkpoint, data, size, each):
    encoder = cell_encoder(load_start("cell_bert", {"start": checkpoint()}))
    cells = balanced_cells(encoder, {"dev": load_set(data, "dev")}, size, seed=0)
    assert Counter(label for _, _, label in cells) == {0: each, 1: each}


def test_evidence_to_train_on(data):
    example = load_set(data, "autogen")[0]
    cells = {(0, 1), (1, 0), (1, 1)}
    assert training_evidence("autogen", example) == cells
    assert training_evidence("manual", replace(example, evidence=())) == cells
    assert not training_evidence("autogen", replace(example, evidence=(frozenset({(0, 1), (2, 1)}),)))


def test_shared_statements_are_those_on_the_manual_tables(data):
    assert {example.table_id for example in load_set(data, "autogen_shared")} == {"1/Table 1"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[tapas]\nepoch = 3", "no setting tapas.epoch"),
        ("[tapas]\nbatch_size = 'six'", "must be like 6"),
        ("[tapas]\nstages = [{data = ['test'], epochs = 1, learning_rate = 1e-5}]", "autogen"),
        ("[tapas", "cannot use"),
    ],
)
def test_bad_settings_are_named(tmp_path, text, message):
    (tmp_path / "bad.toml").write_text(text)
    with pytest.raises(InputError, match=message):
        load_recipe(tmp_path / "bad.toml")


def test_the_small_settings_keep_dev_out():
    recipe = load_recipe("small")
    assert all("dev" not in stage.data for part in recipe.values() for stage in part.get("stages", ()))


def test_smoothing_shrinks_an_outlier_and_changes_no_answer(checkpoint):
    trained = load_trained("table_bert", checkpoint())
    layer, inputs = trained.model.bert.encoder.layer[0], verdict_inputs(trained, [QUERY])
    layer.attention.output.LayerNorm.bias.data[5] = 100
    expected, weights = predict(trained.model, inputs), layer.intermediate.dense.weight.detach().clone()
    smooth_outliers(trained.model, inputs)
    np.testing.assert_allclose(predict(trained.model, inputs), expected, atol=1e-4)
    assert (layer.intermediate.dense.weight / weights)[0, 5] > 5
