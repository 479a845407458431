"""The ranking network's inputs, and the verdict that its outputs add up to."""

from collections.abc import Mapping, Sequence
from math import floor, log10
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tabverify.reasoner.links.mentions import Notes
from tabverify.reasoner.proposer import Reading
from tabverify.reasoner.scene import Check

OUTCOMES = {True: 0, False: 1, None: 2}  # in the order of the labels


class Belief(NamedTuple):
    """Probabilities that sum to 1. `unread` is the chance that no reading is the right one."""

    entailed: float
    refuted: float
    unknown: float
    unread: float


def outcome_notes(reading: Reading, check: Check) -> Notes:
    """What running a reading showed. It sets how far the reading is trusted, never which reading wins."""
    claims = reading.scene.claims("V", "VA", "VB", "N")
    digits = max(
        (
            floor(log10(abs(c.value.number) / c.value.step)) + 1
            for c in claims
            if c.value.step and c.value.number
        ),
        default=0,
    )
    exact = any(claim.relation in ("", "~") for claim in claims)
    holds = check.holds
    raw = None if holds is None else holds != reading.denied
    return {
        f"holds {holds}": 1.0,
        f"matches {raw}": 1.0,
        "digits matched": min(digits, 5) / 3 * (exact and raw is True),
        "digits missed": min(digits, 5) / 3 * (exact and raw is False),
        "near miss": max(0.0, 1 - check.miss * 25) * (raw is False),
        "far miss": min(check.miss, 1.0) * (raw is False and exact),
        "close call": max(0.0, 1 - check.miss * 25) * (raw is True and not exact),
        "loose match": min(1.0, check.miss * 8) * (raw is True and exact),
        "exactly": float(check.miss < 1e-9),
        "disagreeing": 1 - check.agreeing,
        "cells": min(len(check.cells) or len(check.rivals), 12) / 6,
    }


def matrix(notes: Sequence[Notes], columns: Mapping[str, int]) -> NDArray[np.float32]:
    """One row a reading. A note that the network was not trained with is left out."""
    rows = np.zeros((len(notes), len(columns) + 1), np.float32)
    for row, own in zip(rows, notes, strict=True):
        row[[columns.get(name, -1) for name in own]] = list(own.values())
    return rows[:, :-1]


def conjoin(clauses: Sequence[Belief]) -> Belief:
    """A statement is entailed if every clause is, and refuted if any is."""
    entailed = decided = unrefuted = 1.0
    for clause in clauses:
        entailed *= clause.entailed
        decided *= clause.entailed + clause.unread
        unrefuted *= 1 - clause.refuted
    return Belief(entailed, 1 - unrefuted, max(0.0, unrefuted - decided), decided - entailed)
