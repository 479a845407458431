"""One network through its stages, to a transformers checkpoint."""

from dataclasses import replace
from pathlib import Path

import torch

from tabverify.errors import InputError
from tabverify_export.paper.examples import stage_examples
from tabverify_export.paper.models import load_start
from tabverify_export.paper.recipe import Recipe
from tabverify_export.trainer import Settings, train

PROGRESS = "progress"


def train_network(
    network: str, recipe: Recipe, data: Path, out: Path, *, no_dev: bool = False, device: str = "auto"
) -> None:
    """Train into `out`, going on from the progress that an earlier call left there."""
    if out.exists() and not (out / PROGRESS).is_dir() and (out.is_file() or any(out.iterdir())):
        raise InputError(f"{out} holds files that are not from this training: name a new or empty folder")
    settings, common = recipe[network], recipe["training"]
    stages = [
        replace(stage, data=names)
        for stage in settings["stages"]
        if (names := [name for name in stage.data if not (no_dev and name == "dev")])
    ]
    if not stages:
        raise InputError(f"{network} has no stage to train")
    torch.manual_seed(common["seed"])
    checkpoint = load_start(network, settings)
    earlier = checkpoint.notes
    checkpoint.model.config.tabverify = {
        "start": earlier.get("start", settings["start"]),
        "data": sorted({*earlier.get("data", ()), *(name for stage in stages for name in stage.data)}),
        **{key: settings[key] for key in ("max_length", "headers") if key in settings},
    }
    for number, stage in enumerate(stages, 1):
        examples = stage_examples(checkpoint, stage, data, settings.get("unknown_share", 0), common["seed"])
        rate = stage.learning_rate
        run = Settings(
            epochs=stage.epochs,
            learning_rate=tuple(rate) if isinstance(rate, list) else rate,
            batch_size=settings["batch_size"],
            device=device,
            **common,
        )
        train(checkpoint.model, examples, run, out / PROGRESS / f"{network}-{number}.pt")
    checkpoint.tokenizer.save_pretrained(out)
    checkpoint.model.save_pretrained(out)
