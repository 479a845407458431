"""Resident memory of one Verifier over many requests, each with a table and words never seen before.

python benchmarks/memory.py --json memory.json

The word caches fill in the first fifth of a full run, so growth is counted from there. Needs psutil.
"""

import json
import random
import string
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import click
import psutil

from tabverify import Verifier
from tabverify.bulk.timing import invented_requests

SAMPLES = 10


def distinct_requests() -> Iterator[tuple[list[list[str]], str]]:
    """Every store gets a new name, so that a cache keyed by word or cell cannot hide behind repeats."""
    chance = random.Random(0)
    for rows, statement in invented_requests():
        for row in rows[1:]:
            name = "".join(chance.choices(string.ascii_lowercase, k=9)).title()
            statement, row[0] = statement.replace(row[0], name), name
        yield rows, statement


@click.command(help=__doc__)
@click.option("--requests", "count", default=100_000, show_default=True, type=click.IntRange(SAMPLES))
@click.option("--bundle", help="A bundle to use in place of the default.")
@click.option("--json", "json_path", type=click.Path(path_type=Path))
@click.option("--quick", is_flag=True, help="200 requests, to see that it runs.")
def main(count: int, bundle: str | None, json_path: Path | None, quick: bool) -> None:
    verifier, requests, step = Verifier(bundle), distinct_requests(), (200 if quick else count) // SAMPLES
    resident = {}
    for done in range(step, (SAMPLES + 1) * step, step):
        for rows, statement in islice(requests, step):
            verifier.check(rows, statement)
        resident[done] = round(psutil.Process().memory_info().rss / 1e6, 1)
        click.echo(f"{done:>9,} requests {resident[done]:>8.1f} MB")
    growth = round(resident[SAMPLES * step] - resident[2 * step], 1)
    click.echo(f"Growth after the first {2 * step:,}: {growth:+.1f} MB")
    if json_path:
        json_path.write_text(json.dumps({"resident_mb": resident, "growth_mb": growth}, indent=2))


if __name__ == "__main__":
    main()
