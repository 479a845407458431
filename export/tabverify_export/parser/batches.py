"""Lessons as arrays."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from tabverify.parse.decoding import OPERATOR_IDS, OPERATOR_MASKS, pointer_masks, wanted_id
from tabverify.parse.encoding import FEATURES, N_LINKS, OFFSETS, Encoder
from tabverify.parse.grammar import FIGURE, KINDS, TEST, after
from tabverify.parse.texts import read_text
from tabverify.table.index import Label
from tabverify_export.parser.lessons import REST, Lesson, Pointer
from tabverify_export.parser.model import POINTER, POSITIONS, START

MAX_STEPS = 56
_LINK = list(FEATURES).index("link")


class Sample(NamedTuple):
    ids: np.ndarray
    features: np.ndarray
    ties: np.ndarray
    pointable: np.ndarray
    unbacked: np.ndarray  # for each piece: 1, 0, or -1 for no target
    programs: list[tuple[int, list[tuple[int, int, int, int, int]]]]  # the anchor; the steps


def encoder_in(folder: Path) -> Encoder:
    return Encoder(folder / "tokenizer.json", folder / "vectors.npz")


def sample_of(lesson: Lesson, encoder: Encoder, chance: random.Random, room: float = 1.0) -> Sample | None:
    sentence, context = read_text(lesson.text), read_text(lesson.context, True)
    if not sentence.words or not encoder.fits(sentence):
        return None
    schema = lesson.schema._replace(entries=lesson.entries or lesson.schema.entries)
    encoded = encoder.encode(sentence, context, schema, set(lesson.labels()), room)
    if len(encoded.ids) > POSITIONS:
        return None
    places = {
        x if isinstance(x, Label) else Pointer(x.start, x.in_context): at for at, x in encoded.targets.items()
    }
    programs = []
    for key, steps in lesson.programs.items():
        anchor = 0 if key == REST else places.get(Pointer(key, False))
        if (
            anchor is None
            or len(steps) > MAX_STEPS
            or any(x not in places for x in steps if not isinstance(x, str))
        ):
            continue
        rows, wanted, before, pointed = [], TEST if key == REST else FIGURE, START, 0
        for step in steps:
            gold = OPERATOR_IDS[step] if isinstance(step, str) else len(OPERATOR_IDS) + places[step]
            rows.append((before, pointed, wanted_id(wanted), KINDS.index(wanted[0]), gold))
            before, pointed = (gold, 0) if isinstance(step, str) else (POINTER, places[step])
            wanted = after(wanted, step)
        programs.append((anchor, rows))
    unbacked = np.full(len(encoded.ids), -1, np.float32)
    if lesson.unbacked is not None:
        for word, at in zip(sentence.words, encoded.word_places, strict=True):
            unbacked[at] = any(start < word.end and word.start < end for start, end in lesson.unbacked)
    # A link only binds two places, so no number may come to mean more than another.
    shuffled = np.array([0, *chance.sample(range(1, N_LINKS + 1), N_LINKS)]) + OFFSETS[_LINK]
    encoded.features[:, _LINK] = shuffled[encoded.features[:, _LINK] - OFFSETS[_LINK]]
    return (
        Sample(encoded.ids, encoded.features, encoded.ties, pointer_masks(encoded), unbacked, programs)
        if programs
        else None
    )


def collate(samples: Sequence[Sample]) -> dict[str, torch.Tensor]:
    """Pieces by sentence; the decoder's inputs by program; its targets by sentence again, with `slots`
    between.
    """

    def padded(rows: Sequence[np.ndarray], fill: int = 0) -> np.ndarray:
        size = -(-max(map(len, rows)) // 8) * 8
        block = np.full((len(rows), size, *rows[0].shape[1:]), fill, rows[0].dtype)
        for line, row in zip(block, rows, strict=True):
            line[: len(row)] = row
        return block

    programs = [
        (owner, anchor, np.array(rows)) for owner, one in enumerate(samples) for anchor, rows in one.programs
    ]
    steps = padded([rows for _, _, rows in programs])
    slots: list[list[np.ndarray]] = [[] for _ in samples]
    for number, (owner, _, rows) in enumerate(programs):
        slots[owner].append(number * steps.shape[1] + np.arange(len(rows)))
    places = padded([np.concatenate(own) for own in slots], -1)
    flat = steps.reshape(-1, steps.shape[2])[places.clip(0)]
    ids = padded([one.ids for one in samples])
    ties = np.zeros((*ids.shape, ids.shape[1]), np.float16)
    for square, one in zip(ties, samples, strict=True):
        square[: len(one.ids), : len(one.ids)] = one.ties
    arrays = {
        "ids": ids,
        "ties": ties,
        "features": padded([one.features for one in samples]),
        "mask": padded([np.ones(len(one.ids), bool) for one in samples]),
        "pointable": padded([one.pointable.T for one in samples]).transpose(0, 2, 1),
        "unbacked": padded([one.unbacked for one in samples], -1),
        "owners": np.array([owner for owner, _, _ in programs]),
        "anchors": np.array([anchor for _, anchor, _ in programs]),
        **{name: steps[..., at] for at, name in enumerate(("before", "pointed", "wanted"))},
        "slots": places.clip(0),
        "kinds": flat[..., 3],
        "gold": np.where(places < 0, -1, flat[..., 4]),
        "operators": OPERATOR_MASKS,
    }
    return {name: torch.from_numpy(np.ascontiguousarray(array)) for name, array in arrays.items()}


def batched(samples: list[Sample], size: int, chance: random.Random) -> Iterator[dict[str, torch.Tensor]]:
    """Batches of similar length, in a random order."""
    samples.sort(key=lambda one: len(one.ids))
    starts = list(range(0, len(samples), size))
    for start in chance.sample(starts, len(starts)):
        yield collate(samples[start : start + size])
