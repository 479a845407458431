"""The public sets in the data folder, by name, and ways to draw from them."""

import random
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from tabverify.evaluation import Example, load_examples
from tabverify_export.bundling import Credit

FILES = {
    "manual": "semtabfact/train.zip",
    "autogen": "semtabfact/autogen.jsonl.gz",
    "dev": "semtabfact/dev.zip",
    "tabfact": "tabfact/train.jsonl.gz",
    "tabfact_natural": "tabfact/train_natural.jsonl.gz",
    "tabfact_val": "tabfact/val.jsonl.gz",
    "scitab": "scitab/dev.jsonl.gz",
    "pubhealthtab": "pubhealthtab/dev.jsonl.gz",
}
CREDITS = {
    "manual": Credit("SEM-TAB-FACTS, crowd-written training set (Wang et al. 2021)", "CC BY 4.0"),
    "autogen": Credit("SEM-TAB-FACTS, auto-generated training set (Wang et al. 2021)", "CC BY 4.0"),
    "dev": Credit("SEM-TAB-FACTS, development set (Wang et al. 2021)", "CC BY 4.0"),
    "tabfact": Credit("TabFact, training set (Chen et al. 2020)", "MIT"),
    "tabfact_natural": Credit("TabFact, training pairs before lemmatisation (Chen et al. 2020)", "MIT"),
}


def load(data: Path, name: str) -> list[Example]:
    return load_examples(data / FILES[name])


def sample(examples: Sequence[Example], n: int, seed: int = 0) -> list[Example]:
    return random.Random(seed).sample(examples, min(n, len(examples)))


def folds(examples: Sequence[Example], k: int = 5) -> list[int]:
    """The fold of each example. A file is never split, and the same files always give the same folds."""
    fold_of = {file: number % k for number, file in enumerate(sorted({example.file for example in examples}))}
    return [fold_of[example.file] for example in examples]


def with_unknown(examples: Sequence[Example], share: float, seed: int = 0) -> list[Example]:
    """Add `share` times as many unknown statements, borrowed from other files as the paper does.

    Half were entailed there and half refuted, so that their wording says nothing of their new label.
    """
    chance = random.Random(seed)
    pools = [pool for label in ("entailed", "refuted") if (pool := [e for e in examples if e.label == label])]
    added = []
    for number in range(round(share * len(examples))):
        lender, host = chance.choice(pools[number % len(pools)]), chance.choice(examples)
        if lender.file != host.file:
            added.append(replace(host, statement=lender.statement, label="unknown", evidence=()))
    return [*examples, *added]
