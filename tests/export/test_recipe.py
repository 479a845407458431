import json
from dataclasses import replace

import pytest
from click.testing import CliRunner

from tabverify import Table, Verifier
from tabverify.errors import InputError
from tabverify.evaluation import Example
from tabverify_export import datasets, default
from tabverify_export.bundling import Credit, write_bundle, write_member
from tabverify_export.cli import main
from tabverify_export.default.job import Job


def examples():
    """Lookups on ten files: true, false, and beside the point."""
    for file in range(10):
        table = Table([["Town", "Mills"], *([f"Town{file}x{n}", 100 + 7 * n] for n in range(6))])
        for row in range(1, 7):
            name, mills = table.grid[row]
            true = Example(table, f"{name} has {mills} mills.", "entailed", str(file), str(file))
            yield replace(true, evidence=(frozenset({(0, 1), (row, 0), (row, 1)}),))
            yield replace(true, statement=f"{name} has {row} mills.", label="refuted")
        for _ in range(4):
            yield replace(
                true, statement="We thank our patient colleagues for their advice.", label="unknown"
            )


@pytest.fixture
def data(tmp_path, monkeypatch):
    dev = list(examples())
    decided = [example for example in dev if example.label != "unknown"]
    monkeypatch.setattr(datasets, "load", lambda _, name: dev if name == "dev" else decided)
    return tmp_path


def test_the_recipe_builds_a_working_bundle_and_reassembles_it_without_training(data, monkeypatch):
    command = ["bundle", "--data", str(data), str(data / "out")]
    command += ["--member", "gate", "--member", "match_trees", "--member", "cell_trees"]
    assert CliRunner().invoke(main, command, catch_exceptions=False).exit_code == 0
    result = Verifier(data / "out").check(
        [["Town", "Mills"], ["Alby", "12"], ["Bray", "40"]], "Bray has 40 mills."
    )
    assert (result.label, {cell.text for cell in result.evidence}) == ("entailed", {"Mills", "Bray", "40"})

    before = (data / "out" / "manifest.json").read_text()
    monkeypatch.setattr("tabverify_export.trees.fit", None)
    assert CliRunner().invoke(main, command, catch_exceptions=False).exit_code == 0
    assert (data / "out" / "manifest.json").read_text() == before


def test_the_network_step_prunes_trains_and_exports(data, tiny_bert, monkeypatch):
    from transformers import BertTokenizerFast

    from tabverify_export.default import network

    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "has", "mills", "unused", *"0123456789."]
    (data / "vocab.txt").write_text("\n".join(words + [f"##{digit}" for digit in range(10)]))
    BertTokenizerFast(str(data / "vocab.txt")).save_pretrained(data / "base")
    tiny_bert().save_pretrained(data / "base")
    monkeypatch.setattr(network, "BASE", str(data / "base"))
    monkeypatch.setattr(network, "VOCABULARY", 28)
    monkeypatch.setattr(network, "STAGES", [{"manual": 120}])
    settings = replace(
        network.SETTINGS, epochs=16, learning_rate=3e-3, bf16=False, device="cpu", batch_size=16
    )
    monkeypatch.setattr(network, "SETTINGS", settings)
    job = Job(data, data / "work")
    default.run_step(job, "table_bert")
    folder = job.member("table_bert")
    assert "unused" not in json.loads((folder / "tokenizer.json").read_text())["model"]["vocab"]
    assert (
        json.loads((folder / "member.json").read_text())["scores"]["2-way on SEM-TAB-FACTS dev, alone"] > 0.9
    )


def test_folds_never_split_a_file():
    dev = list(examples())
    assert len(set(zip((example.file for example in dev), datasets.folds(dev), strict=True))) == 10


def test_borrowed_statements_come_from_other_files():
    decided = [example for example in examples() if example.label != "unknown"]
    added = datasets.with_unknown(decided, 0.5)[len(decided) :]
    assert len(added) > 40
    assert all(one.label == "unknown" and f"Town{one.file}x" not in one.statement for one in added)


def test_a_bundle_credits_its_sources_and_replaces_only_a_bundle(tmp_path):
    member = write_member(
        tmp_path / "gate", "similarity", weights={"gate": 1}, credits=[Credit("A set", "MIT")]
    )
    for _ in range(2):
        write_bundle(tmp_path / "out", "mine", [member])
    assert "A set; licence: MIT" in (tmp_path / "out" / "README.md").read_text()
    (tmp_path / "out" / "notes.txt").write_text("keep me")
    with pytest.raises(InputError, match="not a bundle's"):
        write_bundle(tmp_path / "out", "mine", [member])
    assert (tmp_path / "out" / "notes.txt").read_text() == "keep me"


def test_a_data_folder_without_the_sets_gives_one_line(tmp_path):
    result = CliRunner().invoke(main, ["bundle", "--data", str(tmp_path), str(tmp_path / "out")])
    assert (result.exit_code, len(result.output.splitlines())) == (2, 1)
    assert "no such file" in result.output.lower()
