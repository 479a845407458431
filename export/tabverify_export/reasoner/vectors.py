"""Static word vectors: distilled from a sentence encoder, and pulled together for table synonyms."""

import random
from collections.abc import Iterable, Sequence
from itertools import accumulate
from pathlib import Path

import numpy as np
import torch
from torch.nn.functional import cross_entropy, embedding_bag, normalize
from transformers import AutoModel, AutoTokenizer

from tabverify.reasoner.tagger import WordEncoder
from tabverify.reasoner.terms import is_figure, words

WIDTH = 128
STEPS, BATCH = 1500, 384
SHARPNESS = 10.0  # the inverse temperature of the contrast between synonyms and other phrases


def train_vectors(
    base: str, pieces: Sequence[str], labels: Iterable[str], groups: Sequence[Sequence[str]], encoder: WordEncoder, path: Path
) -> None:
    """Write one int8 vector for each of the tokenizer's pieces, with its scale."""
    chance = random.Random(0)
    groups = [kept for group in groups if len(kept := sorted({_plain(text) for text in group} - {""})) > 1]
    phrases = sorted({*map(_plain, labels), *(text for group in groups for text in group)} - {""})
    taught = _teacher(base, [piece.removeprefix("##") for piece in pieces] + phrases)
    taught -= taught.mean(0)
    taught = normalize(taught @ torch.linalg.svd(taught[::3], full_matrices=False).Vh[:WIDTH].T)
    ids = [[n] for n in range(len(pieces))] + [[n for word in text.split() for n in encoder.pieces(word)] for text in phrases]
    place = {text: len(pieces) + n for n, text in enumerate(phrases)}
    table = taught[: len(pieces)].clone().requires_grad_()
    optimizer = torch.optim.Adam([table], 4e-3, fused=True)

    def embed(places: Sequence[int]) -> torch.Tensor:
        starts = torch.tensor([0, *accumulate(len(ids[at]) for at in places)][:-1])
        return normalize(embedding_bag(torch.tensor([n for at in places for n in ids[at]]), table, starts, mode="sum"))

    for step in range(STEPS):
        optimizer.param_groups[0]["lr"] = 4e-3 * (1 - step / STEPS)
        copied = chance.sample(range(len(ids)), min(len(ids), 2 * BATCH))
        loss = 2 * (1 - (embed(copied) * taught[copied]).sum(1)).mean()
        pairs = [chance.sample(group, 2) for group in chance.sample(groups, min(len(groups), BATCH))]
        left, right = ([place[pair[side]] for pair in pairs] for side in (0, 1))
        first, second = embed(left), embed(right)
        loss += 0.1 * cross_entropy(SHARPNESS * first @ second.T, torch.arange(len(pairs)))
        loss += 0.5 * (1 - (first * second).sum(1)).mean() + 0.4 * (1 - (first * taught[left]).sum(1)).mean()
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()

    vectors = table.detach().numpy()
    scales = np.abs(vectors).max(1) / 127
    np.savez(path, table=np.round(vectors / scales[:, None]).astype(np.int8), scales=scales)


def _plain(text: str) -> str:
    return " ".join(word for word in words(text)[:8] if not is_figure(word))


@torch.no_grad()
def _teacher(base: str, texts: Sequence[str]) -> torch.Tensor:
    tokenizer, model = AutoTokenizer.from_pretrained(base), AutoModel.from_pretrained(base).eval()
    order = sorted(range(len(texts)), key=lambda at: len(texts[at]))
    vectors = torch.zeros(len(texts), model.config.hidden_size)
    for start in range(0, len(order), 256):
        batch = order[start : start + 256]
        inputs = tokenizer([texts[at] for at in batch], padding=True, return_tensors="pt")
        with torch.autocast("cpu", torch.bfloat16):
            states = model(**inputs).last_hidden_state.float()
        vectors[batch] = normalize((states * inputs["attention_mask"][..., None]).sum(1))
    return vectors
