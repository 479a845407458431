"""A stage's data as the engine's encoders give it to each network."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path

from tabverify.evaluation import Example
from tabverify.scorers.base import Query
from tabverify.scorers.cell_bert import CellEncoder
from tabverify.scorers.table_bert import TableEncoder
from tabverify.scorers.tapas.encoder import TapasEncoder
from tabverify_export import datasets
from tabverify_export.paper.evidence import training_evidence
from tabverify_export.paper.models import Checkpoint
from tabverify_export.paper.recipe import Stage
from tabverify_export.trainer import Features


def load_set(data: Path, name: str) -> list[Example]:
    if name != "autogen_shared":
        return datasets.load(data, name)
    manual = {f"{Path(example.file).stem}/{example.table.name}" for example in datasets.load(data, "manual")}
    return [example for example in datasets.load(data, "autogen") if example.table_id in manual]


def stage_examples(
    checkpoint: Checkpoint, stage: Stage, data: Path, unknown_share: float, seed: int
) -> list[tuple[Features, int]]:
    sets = {name: load_set(data, name) for name in stage.data}
    if checkpoint.network == "cell_bert":
        encoder = cell_encoder(checkpoint)
        return [
            (encoder.encode(premise, statement)[0], label)
            for premise, statement, label in balanced_cells(encoder, sets, stage.sample, seed)
        ]
    examples = [example for found in sets.values() for example in found if example.label in checkpoint.labels]
    examples = datasets.sample(examples, stage.sample or len(examples), seed)
    examples = datasets.with_unknown(examples, unknown_share, seed)
    inputs = verdict_inputs(checkpoint, [example.query for example in examples])
    return [
        (features, checkpoint.labels.index(str(e.label)))
        for features, e in zip(inputs, examples, strict=True)
    ]


def verdict_inputs(checkpoint: Checkpoint, queries: Sequence[Query]) -> list[Features]:
    options, tokenizer = checkpoint.options, checkpoint.engine_tokenizer()
    encoder = (
        TapasEncoder(tokenizer, options["max_length"], options["type_sizes"], options["cell_positions"])
        if checkpoint.network == "tapas"
        else TableEncoder(tokenizer, options["layout"], options["max_length"])
    )
    return [encoder.encode(query)[0] for query in queries]


def cell_encoder(checkpoint: Checkpoint) -> CellEncoder:
    options = checkpoint.options
    return CellEncoder(checkpoint.engine_tokenizer(), options["max_length"], options["headers"])


def balanced_cells(
    encoder: CellEncoder, sets: dict[str, list[Example]], size: int | None, seed: int
) -> list[tuple[str, str, int]]:
    """(premise, statement, relevant) for as many relevant cells as irrelevant ones, `size` at most in all."""
    chance = random.Random(seed)
    examples = [(name, example) for name, found in sets.items() for example in found]
    chance.shuffle(examples)
    # A sample takes a little from many statements, or a few long tables would fill it.
    each = None if size is None else max(2, -(-size // max(1, len(examples))))
    cells: list[tuple[str, str, int]] = []
    for name, example in examples:
        if size is not None and len(cells) >= size:
            break
        cells += _balanced(encoder, example, training_evidence(name, example), each, chance)
    return cells[: None if size is None else size - size % 2]


def _balanced(
    encoder: CellEncoder,
    example: Example,
    marked: frozenset[tuple[int, int]],
    most: int | None,
    chance: random.Random,
) -> Iterator[tuple[str, str, int]]:
    if not marked:
        return
    sides: tuple[list[str], list[str]] = [], []
    for premise in encoder.premises(example.table):
        sides[not marked.isdisjoint(premise.cells)].append(premise.text)
    count = min(*map(len, sides), most or len(marked))
    for pair in zip(*(chance.sample(side, count) for side in sides), strict=True):
        yield from ((premise, example.statement, label) for label, premise in enumerate(pair))
