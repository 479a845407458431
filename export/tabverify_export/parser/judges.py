"""Train a judge."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch

from tabverify_export.parser.cases import Case

MEMBERS, HIDDEN = 4, 32  # several small networks, averaged, are steadier than one large one
STEPS, BATCH = 2500, 512


def train_judge(cases: Sequence[Case], path: Path) -> None:
    rows = torch.tensor([list(case.features.values()) for case in cases])
    outcomes = torch.tensor([case.outcome for case in cases])
    weights = torch.tensor([case.weight for case in cases])
    torch.manual_seed(0)
    shapes = {
        "first": (rows.shape[1], HIDDEN),
        "first_bias": (1, HIDDEN),
        "second": (HIDDEN, 4),
        "second_bias": (1, 4),
    }
    layers = {name: (0.1 * torch.randn(MEMBERS, *shape)).requires_grad_() for name, shape in shapes.items()}
    first, first_bias, second, second_bias = layers.values()
    optimizer = torch.optim.AdamW(layers.values(), weight_decay=0.1, fused=True)
    for step in range(STEPS):
        optimizer.param_groups[0]["lr"] = 1e-2 * min((step + 1) / 50, 1 - step / STEPS)
        batch = torch.randint(len(rows), (MEMBERS, BATCH))
        logits = (rows[batch] @ first + first_bias).relu() @ second + second_bias
        losses = torch.nn.functional.cross_entropy(logits.transpose(1, 2), outcomes[batch], reduction="none")
        optimizer.zero_grad()
        (losses * weights[batch]).mean().backward()
        optimizer.step()
    arrays: dict[str, Any] = {name: layer.detach().numpy() for name, layer in layers.items()}
    np.savez(path, features=np.array(list(cases[0].features)), **arrays)
