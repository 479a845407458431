"""The pretrained model that the network starts from."""

from collections.abc import Iterable
from pathlib import Path

import torch
from transformers import AutoModel

from tabverify_export.vocabulary import write_pruned_tokenizer

BASE, REVISION = "sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
VOCABULARY = 20_000
_PARTS = {
    "mixed": "attention.output.dense",
    "first_norm": "attention.output.LayerNorm",
    "up": "intermediate.dense",
    "down": "output.dense",
    "second_norm": "output.LayerNorm",
}


def write_base(texts: Iterable[str], tokenizer: Path, weights: Path) -> None:
    """Its tokenizer, cut to the pieces that the texts need most, and its weights under the
    network's names.
    """
    kept = write_pruned_tokenizer(BASE, texts, VOCABULARY, tokenizer, REVISION)
    base = AutoModel.from_pretrained(BASE, revision=REVISION)
    theirs = base.state_dict()
    ours = {
        "pieces.weight": theirs["embeddings.word_embeddings.weight"][kept],
        "positions.weight": theirs["embeddings.position_embeddings.weight"]
        + theirs["embeddings.token_type_embeddings.weight"][0],
    }
    for end in ("weight", "bias"):
        ours[f"norm.{end}"] = theirs[f"embeddings.LayerNorm.{end}"]
        for at in range(base.config.num_hidden_layers):
            layer = f"encoder.layer.{at}"
            ours[f"layers.{at}.qkv.{end}"] = torch.cat(
                [theirs[f"{layer}.attention.self.{x}.{end}"] for x in ("query", "key", "value")]
            )
            ours |= {
                f"layers.{at}.{name}.{end}": theirs[f"{layer}.{part}.{end}"] for name, part in _PARTS.items()
            }
    torch.save({f"reader.{name}": weight.half() for name, weight in ours.items()}, weights)
