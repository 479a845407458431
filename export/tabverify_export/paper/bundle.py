"""Trained checkpoints to the `paper` bundle."""

import random
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from tabverify.errors import InputError
from tabverify.scorers.base import Query
from tabverify.scorers.network import softmax
from tabverify_export import datasets
from tabverify_export.bundling import Credit, check_target, write_bundle, write_member
from tabverify_export.exporter import export_network
from tabverify_export.paper.examples import cell_encoder, verdict_inputs
from tabverify_export.paper.models import Checkpoint, load_trained
from tabverify_export.paper.probes import probe_queries
from tabverify_export.paper.recipe import NETWORKS, Recipe, load_recipe
from tabverify_export.paper.smoothing import smooth_outliers
from tabverify_export.paper.tapas_onnx import TapasOnnxConfig
from tabverify_export.paper.training import train_network
from tabverify_export.paper.vectors import write_vectors
from tabverify_export.trainer import Features, predict

PROBES = 128
_LICENCE = "as its publisher states"
_DESCRIPTIONS = {
    "tapas": "TAPAS: a verdict from the statement and the table with its structure.",
    "table_bert": "TableBERT: a verdict from the statement and the table written as text.",
    "cell_bert": "CellBERT: each cell's relevance, from the cell and its headers.",
}


def build_bundle(
    out: Path,
    *,
    tapas: str | Path | None = None,
    table_bert: str | Path | None = None,
    cell_bert: str | Path | None = None,
    precision: str = "int8",
    data: Path | None = None,
    work: Path | None = None,
    settings: str | Path | None = None,
    no_dev: bool = False,
) -> None:
    """Bundle the checkpoints that are named. If none is, train all three into `work` first."""
    recipe = load_recipe(settings)
    check_target(out)
    named = zip(NETWORKS, (tapas, table_bert, cell_bert), strict=True)
    sources = {network: str(source) for network, source in named if source}
    if not sources:
        if data is None:
            raise InputError("name a checkpoint (--tapas, --table-bert), or give --data to train all three")
        work = work or Path(f"{out.absolute()}.work")
        for network in NETWORKS:
            train_network(network, recipe, data, work / network, no_dev=no_dev)
            sources[network] = str(work / network)
    if list(sources) == ["cell_bert"]:
        raise InputError("CellBERT gives no verdict: add --tapas or --table-bert")

    # All are loaded first, so that a refusal does not wait for the exports before it.
    checkpoints = [load_trained(network, source) for network, source in sources.items()]
    dev = [example.query for example in datasets.load(data, "dev")] if data else []
    ensemble = recipe["ensemble"]
    with TemporaryDirectory() as scratch:
        members = [_write_similarity(Path(scratch) / "similarity", ensemble)]
        for source in sources.values():
            checkpoint = checkpoints.pop(0)
            members.append(Path(scratch) / checkpoint.network)
            _write_network(members[-1], checkpoint, source, recipe, precision, dev)
        write_bundle(
            out,
            "paper",
            members,
            thresholds={"evidence": ensemble["evidence_threshold"]},
            description=f"The system of TablEval (SemEval-2021 Task 9), with weights in {precision}.",
        )


def _write_similarity(folder: Path, ensemble: Mapping[str, Any]) -> Path:
    folder.mkdir()
    credits = []
    if ensemble["matcher"] in ("cosine", "euclidean"):
        write_vectors(ensemble["vectors"], folder)
        credits.append(Credit(_public_name(ensemble["vectors"]), _LICENCE, "word vectors"))
    return write_member(
        folder,
        "similarity",
        options={key: ensemble[key] for key in ("matcher", "table_threshold", "cell_threshold")},
        weights={"gate": 1.0, "cells": ensemble["cells"]["similarity"]},
        description="Word matching: the gate for `unknown`, and the cells that the statement names.",
        credits=credits,
    )


def _write_network(
    folder: Path, checkpoint: Checkpoint, source: str, recipe: Recipe, precision: str, dev: Sequence[Query]
) -> None:
    network, model, ensemble = checkpoint.network, checkpoint.model, recipe["ensemble"]
    samples = _inputs(checkpoint, dev) if dev else _clear_probes(checkpoint)
    if precision == "int8":
        smooth_outliers(model, samples)
    report = export_network(
        model,
        folder,
        samples,
        precision,
        TapasOnnxConfig(model.config, task="text-classification") if network == "tapas" else None,
        first_token_only=not getattr(model.config, "bigru_size", 0),
    )
    checkpoint.save_tokenizer(folder)
    options, role = checkpoint.options, "verdict"
    if network == "cell_bert":
        options, role = options | {key: ensemble[key] for key in ("min_matches", "max_premises")}, "cells"
    sets = dict.fromkeys(name.removesuffix("_shared") for name in checkpoint.notes.get("data", ()))
    base = Credit(_public_name(checkpoint.notes.get("start", source)), _LICENCE, "base model")
    write_member(
        folder,
        network,
        options=options,
        weights={role: ensemble[role][network]},
        description=f"{_DESCRIPTIONS[network]} Checked on {'dev' if dev else 'made-up queries'}.",
        credits=[base, *(datasets.CREDITS[name] for name in sets)],
        scores=report,
    )


def _inputs(checkpoint: Checkpoint, queries: Sequence[Query]) -> list[Features]:
    """One input a query: for CellBERT, one of its table's cells."""
    if checkpoint.network != "cell_bert":
        return verdict_inputs(checkpoint, queries)
    encoder, chance = cell_encoder(checkpoint), random.Random(0)
    return [encoder.encode(chance.choice(encoder.premises(table)).text, text)[0] for table, text in queries]


def _clear_probes(checkpoint: Checkpoint) -> list[Features]:
    """The half of the probes that the model is surest of. Among so few, one flipped tie would fail it."""
    inputs = _inputs(checkpoint, probe_queries(PROBES))
    confidence = softmax(predict(checkpoint.model, inputs)).max(axis=1)
    return [inputs[place] for place in np.argsort(-confidence)[: PROBES // 2]]


def _public_name(source: str) -> str:
    """A hub name whole, but only the last part of a path: a bundle gets shared."""
    return Path(source).resolve().name if Path(source).exists() else source
