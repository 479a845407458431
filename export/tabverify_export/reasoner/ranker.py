"""Train the ranker by marginal likelihood: over every reading of every clause, from the verdict alone."""

import random
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from tabverify.reasoner.links.mentions import Notes
from tabverify.reasoner.ranker import OUTCOMES, matrix
from tabverify.result import LABELS

MEMBERS, HIDDEN = 4, 48  # several small networks, averaged, are steadier than one large one
STEPS, BATCH = 2500, 256
# What an unread clause is worth in training: a coin toss, with a small share for "unknown".
UNREAD = (0.46, 0.46, 0.08)


class Ran(NamedTuple):
    """One reading after it was run."""

    notes: Notes
    outcome: Notes
    holds: bool | None


class Case(NamedTuple):
    clauses: list[list[Ran]]
    label: str
    weight: float = 1.0
    two_way: bool = (
        False  # from a set that has no unknown, where the table sometimes does not tell all the same
    )


class Ranker(nn.Module):
    """A score for each reading from its notes alone; and, knowing its outcome too, how far to trust it."""

    def __init__(self, n_notes: int, n_outcomes: int) -> None:
        super().__init__()

        def network(inputs: int, outputs: int) -> nn.Module:
            return nn.Sequential(
                nn.Linear(inputs, HIDDEN), nn.ReLU(), nn.Dropout(0.1), nn.Linear(HIDDEN, outputs)
            )

        self.prior = nn.Linear(n_notes, 1)
        self.scores = nn.ModuleList(network(n_notes, 1) for _ in range(MEMBERS))
        self.trusts = nn.ModuleList(network(n_notes + n_outcomes, 3) for _ in range(MEMBERS))

    def members(self, notes: Tensor, outcomes: Tensor) -> tuple[Tensor, Tensor]:
        both = torch.cat([notes, outcomes], 1)
        scores = torch.stack([(self.prior(notes) + network(notes))[:, 0] for network in self.scores])
        return scores, torch.stack([network(both).softmax(1) for network in self.trusts])

    def forward(self, notes: Tensor, outcomes: Tensor) -> tuple[Tensor, Tensor]:
        """For one clause: each reading's chance, and whether it decides, lacks data or misreads."""
        scores, trusts = self.members(notes, outcomes)
        return scores.softmax(1).mean(0), trusts.mean(0)


def train_ranker(cases: Sequence[Case], path: Path) -> dict[str, list[str]]:
    """Write the ONNX graph, and return the names of its two inputs' columns."""
    readings = [ran for case in cases for clause in case.clauses for ran in clause]
    uses = Counter(name for ran in readings for name, value in ran.notes.items() if value)
    names = {
        "notes": sorted(name for name, n in uses.items() if n >= 20),
        "outcomes": sorted({n for r in readings for n in r.outcome}),
    }
    columns = {key: {name: n for n, name in enumerate(found)} for key, found in names.items()}
    notes = torch.from_numpy(matrix([ran.notes for ran in readings], columns["notes"]).copy())
    outcomes = torch.from_numpy(matrix([ran.outcome for ran in readings], columns["outcomes"]).copy())
    held = nn.functional.one_hot(torch.tensor([OUTCOMES[ran.holds] for ran in readings]), 3).float()
    sizes = [np.array([len(clause) for clause in case.clauses]) for case in cases]
    starts = np.cumsum([0, *(size.sum() for size in sizes)])
    labels = torch.tensor([LABELS.index(case.label) for case in cases])
    two_way = torch.tensor([case.two_way for case in cases])

    torch.manual_seed(0)
    chance = random.Random(0)
    cumulative = np.cumsum([case.weight for case in cases]).tolist()
    model = Ranker(len(names["notes"]), len(names["outcomes"]))
    optimizer = torch.optim.AdamW(model.parameters(), weight_decay=0.08, fused=True)
    for step in range(STEPS):
        optimizer.param_groups[0]["lr"] = 6e-3 * min((step + 1) / 50, 1 - step / STEPS)
        batch = chance.choices(range(len(cases)), cum_weights=cumulative, k=BATCH)
        rows = np.concatenate([np.arange(starts[n], starts[n + 1]) for n in batch])
        size = np.concatenate([sizes[n] for n in batch])
        clause = torch.from_numpy(np.repeat(np.arange(len(size)), size))
        case = torch.from_numpy(np.repeat(np.arange(BATCH), [len(sizes[n]) for n in batch]))
        verdicts = _verdicts(*model.members(notes[rows], outcomes[rows]), held[rows], clause, case)
        likelihood = verdicts[:, torch.arange(BATCH), labels[batch]]
        likelihood = likelihood + two_way[batch] * 0.45 * verdicts[..., 2]
        # The floor keeps a wrong label from forcing a misreading.
        loss = -(likelihood + 0.01).log().mean()
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()

    dynamic = {name: {0: "readings"} for name in ("notes", "outcomes", "chances", "trusts")}
    arguments = (notes[:3], outcomes[:3])
    torch.onnx.export(
        model.eval(),
        arguments,
        path,
        input_names=list(names),
        output_names=["chances", "trusts"],
        dynamic_axes=dynamic,
        dynamo=False,
        opset_version=17,
    )
    return names


def _verdicts(scores: Tensor, trusts: Tensor, held: Tensor, clause: Tensor, case: Tensor) -> Tensor:
    """For each member and statement, the probability of each label."""
    powers = scores.clamp(-30, 30).exp()
    n_clauses, n_cases = len(case), int(case[-1]) + 1
    chances = powers / torch.zeros(MEMBERS, n_clauses).index_add(1, clause, powers)[:, clause]
    each = (
        trusts[..., :1] * held
        + trusts[..., 1:2] * torch.tensor([0.0, 0.0, 1.0])
        + trusts[..., 2:] * torch.tensor(UNREAD)
    )
    clauses = torch.zeros(MEMBERS, n_clauses, 3).index_add(1, clause, chances[..., None] * each)

    def product(values: Tensor) -> Tensor:
        return torch.zeros(MEMBERS, n_cases).index_add(1, case, values.clamp_min(1e-6).log()).exp()

    entailed, unrefuted = product(clauses[..., 0]), product(1 - clauses[..., 1])
    return torch.stack([entailed, 1 - unrefuted, (unrefuted - entailed).clamp_min(0)], 2)
