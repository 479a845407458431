import random

import pytest

from tabverify import Table
from tabverify.evaluation import Example
from tabverify.reasoner.links.paraphrase import WordVectors
from tabverify.reasoner.ranker import matrix
from tabverify.reasoner.tagger import N_FLAGS, OUTPUTS, WordEncoder
from tabverify.runtime.bundle import DEFAULT_BUNDLE
from tabverify.runtime.session import Session
from tabverify.scorers.network import load_tokenizer
from tabverify_export.reasoner.ablation import ablated
from tabverify_export.reasoner.corpus import Annotated
from tabverify_export.reasoner.markup import parse
from tabverify_export.reasoner.variation import Variations, to_words

TOKENIZER = load_tokenizer(DEFAULT_BUNDLE / "reasoner" / "tokenizer.json")
ENCODER = WordEncoder(TOKENIZER)
TABLE = Table([["Shop", "Sales", "Staff"], ["Hill", "410", "7"], ["Dale", "380", "9"], ["Glen", "95", "2"]])


def annotated(line):
    marked = parse(line)
    return Annotated(Example(TABLE, marked.text, "entailed"), marked)


def test_a_variation_changes_its_labels_with_its_words():
    sentence = to_words(annotated("<is> [M Hill] has more than [V> 5] [M staff]"), ENCODER, True)
    variations, seen = Variations([sentence], random.Random(0)), set()
    for _ in range(300):
        varied = variations.vary(sentence)
        if not any(word.opens for word in varied):
            text = " ".join(word.text for word in varied)
            relation = next(word.relation for word in varied if word.role == "V")
            assert varied[0].head.negated == ("not have" in text or "t have" in text)
            assert "at most" not in text or relation == "<="
            seen.add(relation)
    assert seen == {"~", ">", "<", ">=", "<="}


@pytest.mark.parametrize("seed", range(4))
def test_an_ablated_table_lacks_what_the_statement_needs(seed):
    vectors = WordVectors(DEFAULT_BUNDLE / "reasoner" / "vectors.npz", ENCODER.pieces)
    less = ablated(annotated("<is> [M Hill] had [M sales] of [V 410]."), vectors, random.Random(seed))
    (absent,) = (span.text for span in less.marked.clauses[0].spans if span.absent)
    cells = {text.lower() for row in less.example.table.grid for text in row}
    assert less.example.label == "unknown"
    assert cells.isdisjoint({absent.lower(), "410"})


def test_the_ranker_learns_the_right_reading_from_verdicts_alone(tmp_path, monkeypatch):
    ranker = pytest.importorskip("tabverify_export.reasoner.ranker")
    monkeypatch.setattr(ranker, "STEPS", 120)
    chance, cases = random.Random(0), []
    for _ in range(100):
        truth, noise = chance.random() < 0.5, chance.random() < 0.5
        readings = [
            ranker.Ran({name: 1.0}, {"ran": 1.0}, holds) for name, holds in (("idle", noise), ("apt", truth))
        ]
        cases.append(ranker.Case([readings], "entailed" if truth else "refuted"))
    names = ranker.train_ranker(cases, tmp_path / "ranker.onnx")
    notes = matrix([{"idle": 1.0}, {"apt": 1.0}], {name: n for n, name in enumerate(names["notes"])})
    feeds = {"notes": notes, "outcomes": matrix([{"ran": 1.0}] * 2, {"ran": 0})}
    assert Session(tmp_path / "ranker.onnx").run(feeds)[0][1] > 0.9


def test_the_tagger_exports_with_pytorchs_answers(tmp_path):
    torch, transformers = pytest.importorskip("torch"), pytest.importorskip("transformers")
    tagger = pytest.importorskip("tabverify_export.reasoner.tagger")
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 64}
    config = transformers.BertConfig(
        TOKENIZER.get_vocab_size(), type_vocab_size=N_FLAGS, num_labels=sum(OUTPUTS.values()), **sizes
    )
    model = transformers.AutoModelForTokenClassification.from_config(
        config, attn_implementation="eager"
    ).eval()
    model.classifier.bias.data[1] = 1  # an untrained model has no likeliest role to agree on
    lines = [
        "<is> [M Hill] sold [V 410].",
        "<top is up> Of them all, [S Dale] has the most [M staff] by far.",
    ]
    samples = [tagger.features(to_words(annotated(line), ENCODER, True), ENCODER) for line in lines]
    report = tagger.export_tagger(model, tmp_path, tmp_path / "fp32", samples)
    assert report["fp32_logit_error"] < 1e-4
    assert (tmp_path / "fp32" / "model.onnx").exists()
