"""The one training loop: seeded, resumable, for any classifier over the engine's encodings."""

import hashlib
import random
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch
from torch.nn.functional import cross_entropy
from tqdm import tqdm

from tabverify.errors import DeviceError, InputError
from tabverify.runtime.batching import pad, padded_batches

Features = Mapping[str, np.ndarray]

SORTED_BATCHES = 30  # batches cut from one sorted stretch: little padding, and still well shuffled


@dataclass(frozen=True)
class Settings:
    epochs: int = 1
    # One peak rate, with warm-up and linear decay; or a constant rate for each epoch.
    learning_rate: float | tuple[float, ...] = 5e-5
    batch_size: int = 16
    warmup: float = 0.06
    weight_decay: float = 0.01
    seed: int = 0
    shuffle: bool = True  # False keeps the data's coarse order, for a curriculum
    bf16: bool = False
    freeze_embeddings: bool = False
    device: str = "auto"
    save_seconds: float = 120


def train(
    model: torch.nn.Module, data: Sequence[tuple[Features, int]], settings: Settings, checkpoint: Path
) -> None:
    """Train in place, going on from `checkpoint` if it exists. The model ends on the CPU, in eval mode.

    The loss is the cross-entropy of its logits, unless it returns a "loss" of its own.
    """
    if not data:
        raise InputError("there is nothing to train on")
    device = _device(settings.device)
    model.to(device).train()
    for name, parameter in model.named_parameters():
        if "word_embeddings" in name:
            parameter.requires_grad_(not settings.freeze_embeddings)
    tuned = [parameter for parameter in model.parameters() if parameter.requires_grad]
    optimizer = torch.optim.AdamW(
        [
            {"params": [p for p in tuned if p.ndim > 1], "weight_decay": settings.weight_decay},
            {"params": [p for p in tuned if p.ndim <= 1], "weight_decay": 0.0},
        ],
        fused=True,
    )
    batches = [batch for epoch in range(settings.epochs) for batch in _batches(data, settings, epoch)]
    run, done = _fingerprint(data, settings), 0
    if checkpoint.exists():
        state = torch.load(checkpoint, map_location="cpu", weights_only=True)
        if state["run"] != run:
            raise InputError(f"{checkpoint} was trained on other data or settings: delete it to start again")
        model.load_state_dict(state["model"])
        optimizer.load_state_dict(state["optimizer"])
        done = state["step"]

    saved, mean_loss = time.monotonic(), None
    progress = tqdm(range(done, len(batches)), checkpoint.stem, len(batches), initial=done, mininterval=1)
    for step in progress:
        # Seeded by step, so that dropout after a resume is what it would have been without one.
        torch.manual_seed(settings.seed * 1_000_003 + step)
        for group in optimizer.param_groups:
            group["lr"] = _learning_rate(settings, step, len(batches))
        features, labels = zip(*(data[index] for index in batches[step]), strict=True)
        with torch.autocast(device.type, torch.bfloat16, enabled=settings.bf16):
            output = _forward(model, pad(features), device)
        loss = output.get("loss")
        if loss is None:
            loss = cross_entropy(output["logits"].float(), torch.tensor(labels, device=device))
        loss.backward()
        torch.nn.utils.clip_grad_norm_(tuned, 1.0)
        optimizer.step()
        optimizer.zero_grad()
        mean_loss = loss.item() if mean_loss is None else 0.98 * mean_loss + 0.02 * loss.item()
        progress.set_postfix(loss=f"{mean_loss:.3f}", refresh=False)
        if step + 1 == len(batches) or time.monotonic() - saved >= settings.save_seconds:
            state = {"model": model.state_dict(), "optimizer": optimizer.state_dict()}
            _save(state | {"run": run, "step": step + 1}, checkpoint)
            saved = time.monotonic()
    model.cpu().eval()


@torch.inference_mode()
def predict(model: torch.nn.Module, features: Sequence[Features]) -> np.ndarray:
    """The logits of each sequence, in full precision."""
    device = next(model.eval().parameters()).device
    rows: dict[int, np.ndarray] = {}
    for places, batch in padded_batches(features):
        rows.update(zip(places, _forward(model, batch, device)["logits"].cpu().numpy(), strict=True))
    return np.array([rows[place] for place in range(len(features))])


def _forward(model: torch.nn.Module, batch: Features, device: torch.device) -> Mapping[str, torch.Tensor]:
    output = model(**{name: torch.from_numpy(array).to(device) for name, array in batch.items()})
    return output if isinstance(output, Mapping) else {"logits": output}


def _device(name: str) -> torch.device:
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    if name.startswith("cuda") and not torch.cuda.is_available():
        raise DeviceError("PyTorch finds no CUDA device to train on")
    return torch.device(name)


def _batches(data: Sequence[tuple[Features, int]], settings: Settings, epoch: int) -> list[list[int]]:
    chance = random.Random(f"{settings.seed}/{epoch}")
    order = list(range(len(data)))
    if settings.shuffle:
        chance.shuffle(order)
    size, batches = settings.batch_size, []
    for start in range(0, len(order), size * SORTED_BATCHES):
        stretch = sorted(
            order[start : start + size * SORTED_BATCHES], key=lambda i: len(data[i][0]["input_ids"])
        )
        cut = [stretch[at : at + size] for at in range(0, len(stretch), size)]
        batches += chance.sample(cut, len(cut))
    return batches


def _learning_rate(settings: Settings, step: int, steps: int) -> float:
    rate = settings.learning_rate
    if not isinstance(rate, int | float):
        return rate[min(step * settings.epochs // steps, len(rate) - 1)]
    warm = max(1.0, settings.warmup * steps)
    return rate * min((step + 1) / warm, (steps - step) / max(1.0, steps - warm), 1.0)


def _fingerprint(data: Sequence[tuple[Features, int]], settings: Settings) -> str:
    digest = hashlib.sha256(repr(replace(settings, device="", save_seconds=0)).encode())
    for features, label in data:
        digest.update(b"".join(array.tobytes() for array in features.values()) + bytes([label]))
    return digest.hexdigest()


def _save(state: dict[str, object], checkpoint: Path) -> None:
    checkpoint.parent.mkdir(parents=True, exist_ok=True)
    partial = checkpoint.with_suffix(".partial")
    torch.save(state, partial)
    partial.replace(checkpoint)
