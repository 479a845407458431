"""Latency and throughput of a Verifier on a workload, for `tabverify bench`."""

import random
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from tabverify.bulk.answers import line_fields
from tabverify.bulk.files import open_requests
from tabverify.bulk.tables import Tables
from tabverify.errors import InputError
from tabverify.evaluation import load_examples
from tabverify.readers.source import naming
from tabverify.requests import parse_request
from tabverify.table import Table
from tabverify.verifier import Verifier

Pair = tuple[Table, str]
Workload = Sequence[tuple[Callable[[], Table], str]]


def load_workload(source: str | None, tables: Tables, limit: int) -> Workload:
    """The first statements of the data, each with a way to build its table anew, with nothing cached."""
    if source is None:
        pairs: Iterator[Pair] = ((Table(rows), statement) for rows, statement in invented_requests())
    elif Path(source).suffix.lower() in (".xml", ".zip", ".gz") or any(Path(source).glob("*.xml")):
        pairs = (example.query for example in load_examples(source))
    else:
        pairs = _requested(source, tables)
    workload = [
        (partial(Table, one.grid, caption=one.caption, legend=one.legend, header_rows=one.header_rows), text)
        for one, text in islice(pairs, limit)
    ]
    if not workload:
        raise InputError(f"{source} holds no statement")
    return workload


def measure(verifier: Verifier, workload: Workload, batch_size: int) -> dict[str, Any]:
    """One pass. The percentiles are of whole batches, which is what a caller waits for."""
    seconds = []
    for start in range(0, len(workload), batch_size):
        began = time.perf_counter()
        verifier.check_pairs((build(), text) for build, text in workload[start : start + batch_size])
        seconds.append(time.perf_counter() - began)
    full = seconds[: len(workload) // batch_size] or seconds  # the last batch may be short
    p50, p95 = np.percentile(full, [50, 95]) * 1000
    return {
        "device": verifier.device,
        "threads": verifier.threads,
        "batch_size": batch_size,
        "p50_ms": float(p50),
        "p95_ms": float(p95),
        "statements_per_second": len(workload) / sum(seconds),
    }


def invented_requests() -> Iterator[tuple[list[list[str]], str]]:
    """Endless distinct sales tables, each with one statement; the same on every run."""
    chance = random.Random(0)
    cities = ["Lisbon", "Oslo", "Porto", "Graz", "Turin", "Ghent", "Lyon", "Leeds", "Malmo", "Brno"]
    while True:
        names = chance.sample(cities, chance.randint(4, len(cities)))
        rows = [[name, *(f"{chance.randint(200, 9000):,}" for _ in range(3))] for name in names]
        one, other = chance.sample(rows, 2)
        statements = [
            f"{one[0]} sold {one[2]} units in 2024.",
            f"{one[0]} sold more units than {other[0]} in 2023.",
            f"{one[0]} had the most visitors.",
            f"Units sold in {one[0]} grew {chance.randint(2, 40)}% in 2024.",
            f"{chance.randint(2, 4)} stores had more than 4,000 visitors.",
        ]
        yield [["Store", "Units sold 2023", "Units sold 2024", "Visitors"], *rows], chance.choice(statements)


def _requested(source: str, tables: Tables) -> Iterator[Pair]:
    with open_requests(source, 1) as chunks:
        for line in (line for chunk in chunks for line in chunk.lines):
            with naming(f"{source}: line {line.number}"):
                request = parse_request(line_fields(line), tables)
            yield from ((request.table, statement) for statement in request.statements)
