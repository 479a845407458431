"""Padding and length buckets, for CUDA and for training."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

BUCKET_STEP = 32  # few distinct shapes, all multiples of what tensor cores want
BATCH_TOKENS = 16_384


def pad(sequences: Sequence[Mapping[str, np.ndarray]], length: int | None = None) -> dict[str, np.ndarray]:
    """Stack sequences, with zeros up to `length` or the longest. The zeros of the mask hide the rest."""
    batch = {}
    for name, first in sequences[0].items():
        width = length or max(len(one[name]) for one in sequences)
        batch[name] = np.zeros((len(sequences), width, *first.shape[1:]), first.dtype)
        for row, one in zip(batch[name], sequences, strict=True):
            row[: len(one[name])] = one[name]
    return batch


def padded_batches(
    sequences: Sequence[Mapping[str, np.ndarray]],
) -> Iterator[tuple[list[int], dict[str, np.ndarray]]]:
    """Batches of similar length, each with the places of its sequences."""
    buckets = defaultdict(list)
    for place, one in enumerate(sequences):
        buckets[-(-len(one["input_ids"]) // BUCKET_STEP) * BUCKET_STEP].append(place)
    for length, places in buckets.items():
        size = max(1, BATCH_TOKENS // length)
        for start in range(0, len(places), size):
            chosen = places[start : start + size]
            yield chosen, pad([sequences[place] for place in chosen], length)
