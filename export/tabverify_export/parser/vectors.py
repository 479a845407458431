"""Static word vectors: distilled from a sentence encoder, then taught which related words mean the same.

A sentence encoder puts "rent" as near to "price" as "cost" is. Here synonyms are pulled together, and
different measures of one topic are pushed apart, so that a cosine says whether a table has the thing named.
"""

import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import accumulate
from pathlib import Path

import numpy as np
import torch
from torch.nn.functional import embedding_bag, normalize, softplus
from transformers import AutoModel, AutoTokenizer

from tabverify.parse.pieces import Pieces
from tabverify.text.words import is_content, terms, words
from tabverify_export.parser.base import BASE, REVISION
from tabverify_export.parser.variation import Topic

WIDTH = 96
STEPS, BATCH, RATE = 1500, 512, 8e-3
SAME, DIFFERENT = 0.75, 0.3  # the cosines aimed above and below


def train_vectors(
    labels: Iterable[str],
    topics: Sequence[Topic],
    encoder: Pieces,
    path: Path,
) -> None:
    """Write an int8 vector for each word piece, and for each word of the topics that is no piece."""
    chance, pieces = random.Random(0), encoder.vocabulary()
    topics = [
        [kept for thing in topic if (kept := sorted(set(map(_plain, thing)) - {""}))] for topic in topics
    ]
    things = [thing for topic in topics for thing in topic]
    named = sorted({text for thing in things for text in thing})
    whole = sorted({word for text in named for word in text.split() if len(encoder.of(word)) > 1})
    units = {word: [len(pieces) + n] for n, word in enumerate(whole)}
    phrases = named + sorted(set(map(_plain, labels)) - {"", *named})
    size = len(pieces) + len(whole)
    place = {text: size + n for n, text in enumerate(phrases)}
    ids = [[n] for n in range(size)]
    ids += [[n for word in text.split() for n in units.get(word) or encoder.of(word)] for text in phrases]

    taught = _teacher([piece.removeprefix("##") for piece in pieces] + whole + phrases)
    taught -= taught.mean(0)
    taught = normalize(taught @ torch.linalg.svd(taught[::3], full_matrices=False).Vh[:WIDTH].T)
    same = [(place[a], place[b]) for thing in things for a in thing for b in thing if a < b]
    # A thing with many names has many pairs; weigh them so that every thing is seen alike.
    weights = list(accumulate(1 / len(thing) for thing in things for a in thing for b in thing if a < b))
    different = [
        (place[a], place[b]) for a, b in _different(topics, named, taught[size : size + len(named)], chance)
    ]
    table = taught[:size].clone().requires_grad_()
    optimizer = torch.optim.Adam([table], fused=True)

    for step in range(STEPS):
        optimizer.param_groups[0]["lr"] = RATE * (1 - step / STEPS)
        pairs = chance.choices(same, cum_weights=weights, k=BATCH) + chance.choices(different, k=BATCH)
        places = [at for side in zip(*pairs, strict=True) for at in side] + chance.choices(
            range(len(ids)), k=BATCH
        )
        starts = torch.tensor([0, *accumulate(len(ids[at]) for at in places)][:-1])
        vectors = normalize(
            embedding_bag(torch.tensor([n for at in places for n in ids[at]]), table, starts, mode="sum")
        )
        cosines = (vectors[: 2 * BATCH] * vectors[2 * BATCH : 4 * BATCH]).sum(1)
        loss = softplus(SAME - cosines[:BATCH], 10).mean() + softplus(cosines[BATCH:] - DIFFERENT, 10).mean()
        loss += 0.6 * (1 - (vectors * taught[places]).sum(1)).mean()
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()

    learned = table.detach().numpy()
    scales = np.abs(learned).max(1) / 127
    stored = np.round(learned / scales[:, None]).astype(np.int8)
    np.savez(path, table=stored, scales=scales, words=np.frombuffer(" ".join(whole).encode(), np.uint8))


def _different(
    topics: Sequence[Topic], named: Sequence[str], vectors: torch.Tensor, chance: random.Random
) -> list[tuple[str, str]]:
    """Pairs to keep apart: two things of one topic, and the teacher's neighbours that no list joins."""
    synonyms: dict[str, set[str]] = defaultdict(set)
    for thing in (thing for topic in topics for thing in topic):
        for text in thing:
            synonyms[text].update(thing)
    within = [
        (chance.choice(a), chance.choice(b))
        for topic in topics
        for a in topic
        for b in topic
        for _ in range(3)
        if a is not b
    ]
    nearest = torch.cat(
        [(part @ vectors.T).topk(min(12, len(named))).indices for part in vectors.split(2000)]
    ).tolist()
    mined = [
        (a, named[n])
        for a, row in zip(named, nearest, strict=True)
        for n in row
        if synonyms[a].isdisjoint(synonyms[named[n]])
    ]
    stems = {text: set(terms(text)) for text in named}
    return [
        (a, b)
        for a, b in within + mined
        if b not in synonyms[a] and not (stems[a] <= stems[b] or stems[b] <= stems[a])
    ]


def _plain(text: str) -> str:
    return " ".join(
        word.text.lower() for word in words(text)[:8] if is_content(word.term) and word.text.isalpha()
    )


@torch.no_grad()
def _teacher(texts: Sequence[str]) -> torch.Tensor:
    tokenizer, model = (kind.from_pretrained(BASE, revision=REVISION) for kind in (AutoTokenizer, AutoModel))
    order = sorted(range(len(texts)), key=lambda at: len(texts[at]))
    vectors = torch.zeros(len(texts), model.config.hidden_size)
    for start in range(0, len(order), 256):
        batch = order[start : start + 256]
        inputs = tokenizer([texts[at] for at in batch], padding=True, return_tensors="pt")
        with torch.autocast("cpu", torch.bfloat16):
            states = model(**inputs).last_hidden_state.float()
        vectors[batch] = normalize((states * inputs["attention_mask"][..., None]).sum(1))
    return vectors
