"""Search for the likeliest programs of each figure of a sentence, and of the rest of it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tabverify.parse.encoding import Encoded
from tabverify.parse.grammar import (
    EXPR,
    FIGURE,
    KINDS,
    LABEL,
    MENTION,
    OPERATORS,
    SELECTOR,
    TEST,
    Step,
    after,
    fits,
)
from tabverify.runtime.session import Session
from tabverify.table.index import Label

BEAM = 6  # programs that are followed for one figure
LEAST = 0.01  # a less likely one is given up
TEMPER = 0.8  # the network is too sure of itself on new text; this power evens its chances
MAX_STEPS = 120
STATE, DEPTHS = 256, 8
OPERATOR_NAMES = list(OPERATORS)
OPERATOR_IDS = {name: at for at, name in enumerate(OPERATORS)}
POINTER, START = len(OPERATORS), len(OPERATORS) + 1  # the step before was a label or mention; there was none
OPERATOR_MASKS = np.array([[fits(operator, kind) for operator in OPERATORS.values()] for kind in KINDS])
_BY_LABEL = [KINDS.index(kind) for kind in (TEST, EXPR, SELECTOR, LABEL)]


class Draft(NamedTuple):
    """A program as far as it is written."""

    anchor: int  # the position of its figure; 0 for the rest of the sentence
    chance: float
    steps: tuple[Step, ...]
    wanted: str  # the kinds that it still needs


def wanted_id(wanted: str) -> int:
    return KINDS.index(wanted[0]) * DEPTHS + min(len(wanted), DEPTHS) - 1


def pointer_masks(encoded: Encoded) -> np.ndarray:
    """For each kind, the positions that can stand for it."""
    masks = np.zeros((len(KINDS), len(encoded.ids)), bool)
    labels = [at for at, target in encoded.targets.items() if isinstance(target, Label)]
    masks[KINDS.index(MENTION), list(encoded.targets)] = True
    masks[:, labels] = False
    masks[np.ix_(_BY_LABEL, labels)] = True
    return masks


def allowed_steps(pointable: np.ndarray) -> np.ndarray:
    """For each kind, what is added to the logit of each operator and position."""
    return np.where(np.hstack([OPERATOR_MASKS, pointable]), np.float32(0), np.float32(-1e4))


def decode(
    writer: Session, memory: Sequence[np.ndarray], encoded: Encoded, anchors: Sequence[int]
) -> dict[int, list[Draft]]:
    """For each anchor, its finished programs, likeliest first. All anchors take each step together."""
    allowed = allowed_steps(pointer_masks(encoded))
    feeds = dict(zip(("keys", "values", "targets", "pieces"), memory, strict=True))
    drafts = [Draft(anchor, 1.0, (), FIGURE if anchor else TEST) for anchor in anchors]
    last = [(START, 0)] * len(drafts)
    state = np.zeros((len(drafts), STATE), np.float32)
    done: dict[int, list[Draft]] = {anchor: [] for anchor in anchors}
    for _ in range(MAX_STEPS):
        steps = np.array(
            [
                (*before, draft.anchor, wanted_id(draft.wanted))
                for draft, before in zip(drafts, last, strict=True)
            ]
        )
        biases = allowed[steps[:, 3] // DEPTHS]
        chances, state = writer.run(feeds | {"steps": steps, "state": state, "allowed": biases})
        # A draft that wants a mention, where the text has none, ends here.
        chances = chances**TEMPER * (biases == 0)
        chances *= np.array([[draft.chance] for draft in drafts], np.float32) / (
            chances.sum(1, keepdims=True) + 1e-9
        )
        rows, columns = np.nonzero(chances >= LEAST)
        ranked = sorted(
            zip(chances[rows, columns].tolist(), rows.tolist(), columns.tolist(), strict=True), reverse=True
        )
        parents, drafts, last, sources = drafts, [], [], []
        room = dict.fromkeys(anchors, BEAM)
        for chance, row, column in ranked:
            parent, place = parents[row], column - len(OPERATORS)
            if room[parent.anchor]:
                room[parent.anchor] -= 1
                step = OPERATOR_NAMES[column] if place < 0 else encoded.targets[place]
                draft = Draft(parent.anchor, chance, (*parent.steps, step), after(parent.wanted, step))
                if draft.wanted:
                    drafts.append(draft)
                    last.append((column, 0) if place < 0 else (POINTER, place))
                    sources.append(row)
                else:
                    done[draft.anchor].append(draft)
        if not drafts:
            break
        state = state[sources]
    return {anchor: sorted(own, key=lambda draft: -draft.chance) for anchor, own in done.items()}
