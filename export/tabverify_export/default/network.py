"""The default bundle's table network: a small BERT that reads a digest of the table."""

import random
from pathlib import Path
from typing import Any

import torch
from tqdm import tqdm
from transformers import AutoModelForSequenceClassification

from tabverify.evaluation import Example
from tabverify.scorers.network import load_tokenizer
from tabverify.scorers.table_bert import Mark, TableEncoder
from tabverify_export import datasets
from tabverify_export.bundling import Credit, write_member
from tabverify_export.default.job import VERDICTS, Job, verdict_scores
from tabverify_export.exporter import export_network
from tabverify_export.trainer import Settings, train
from tabverify_export.vocabulary import write_pruned_tokenizer

BASE = "cross-encoder/ms-marco-MiniLM-L6-v2"  # already reads two texts against each other
VOCABULARY = 13_000
MAX_LENGTH = 96
# Statements drawn from each set, stage after stage. The last stages are most like the target.
STAGES = (
    {"tabfact": 8_000, "tabfact_natural": 11_000, "autogen": 3_000, "manual": 4_506},
    {"tabfact_natural": 4_000, "manual": 4_506},
    {"tabfact_natural": 2_000, "manual": 4_506},
)
SETTINGS = Settings(learning_rate=1.5e-4, batch_size=32, shuffle=False, bf16=True, freeze_embeddings=True)


def build(job: Job, folder: Path) -> None:
    examples = _curriculum(job)
    tables = {id(example.table): example.table for example in examples}.values()
    texts = [example.statement for example in examples] + [" ".join(table.grid[0]) for table in tables]
    kept = write_pruned_tokenizer(BASE, texts, VOCABULARY, folder / "tokenizer.json")

    encoder = TableEncoder(load_tokenizer(folder / "tokenizer.json"), "digest", MAX_LENGTH)
    data = [(encoder.encode(one.query)[0], VERDICTS.index(one.label)) for one in tqdm(examples, "encoding")]
    model = _small_model(kept)
    train(model, data, SETTINGS, job.work / "checkpoints" / f"{folder.name}.pt")
    model.save_pretrained(job.work / "checkpoints" / folder.name)
    checks = export_network(model, folder, [encoder.encode(one.query)[0] for one in job.load("dev")])
    sets = dict.fromkeys(name for stage in STAGES for name in stage)
    member: dict[str, Any] = {
        "options": {"labels": VERDICTS, "layout": "digest", "max_length": MAX_LENGTH},
        "weights": {"verdict": 0.5},
        "description": "A six-layer BERT in int8 over the statement and a digest of the cells it names.",
        "credits": [Credit(BASE, "Apache-2.0", "base model"), *(datasets.CREDITS[name] for name in sets)],
    }
    write_member(folder, "table_bert", **member, scores=checks)
    write_member(folder, "table_bert", **member, scores=verdict_scores(job, folder) | checks)


def _curriculum(job: Job) -> list[Example]:
    examples = []
    for seed, stage in enumerate(STAGES):
        drawn = [one for name, n in stage.items() for one in datasets.sample(job.load(name), n, seed)]
        examples += random.Random(seed).sample(drawn, len(drawn))
    return examples


def _small_model(kept: list[int]) -> Any:
    torch.manual_seed(SETTINGS.seed)
    model = AutoModelForSequenceClassification.from_pretrained(
        BASE,
        id2label=dict(enumerate(VERDICTS)),
        label2id={label: number for number, label in enumerate(VERDICTS)},
        ignore_mismatched_sizes=True,
        attn_implementation="eager",
        # Most statements are seen once, so dropout would only cost time.
        hidden_dropout_prob=0.0,
        attention_probs_dropout_prob=0.0,
    )
    layer, config = model.bert.embeddings, model.config
    # Each mark starts near the segment that it lies in, but far enough to be told from it at once.
    segments = layer.token_type_embeddings.weight.detach()
    marks = segments[[int(mark in (Mark.TABLE, Mark.MATCHED)) for mark in Mark]]
    marks[2:] += 0.04 * torch.randn_like(marks[2:])
    embedding = torch.nn.Embedding.from_pretrained
    layer.token_type_embeddings = embedding(marks, freeze=False)
    layer.word_embeddings = embedding(layer.word_embeddings.weight.detach()[kept], freeze=False)
    config.vocab_size, config.type_vocab_size = len(kept), len(Mark)
    return model
