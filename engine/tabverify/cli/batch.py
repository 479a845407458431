"""tabverify batch"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tabverify.cli import ERROR
from tabverify.cli.options import Engine, Reading, engine_options, reading_options
from tabverify.output.progress import progress
from tabverify.output.text import counted

if TYPE_CHECKING:
    from tabverify.bulk.answers import Answerer, Answers
    from tabverify.bulk.lines import Chunk
    from tabverify.bulk.tables import Tables

    Backend = Callable[[Iterator[Chunk]], Iterator[Answers]]

_LOCAL_LINES, _RAY_LINES = 32, 256  # each well above the cost of handing it to a worker


@click.command()
@click.argument("source", metavar="FILE")
@click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="Write to this file.")
@click.option("--resume", is_flag=True, help="Go on from where --output ends.")
@click.option("--overwrite", is_flag=True, help="Replace --output if it exists.")
@click.option("--workers", type=click.IntRange(1), metavar="N", help="Processes; by default one a core.")
@click.option("--batch-size", type=click.IntRange(1), metavar="N", help="Lines that a worker takes at once.")
@click.option("--ray", is_flag=True, help="Run on a local Ray.")
@click.option("--ray-address", metavar="ADDRESS", help="Run on the Ray cluster at this address.")
@reading_options
@engine_options
def batch(
    source: str,
    output: Path | None,
    resume: bool,
    overwrite: bool,
    workers: int | None,
    batch_size: int | None,
    ray: bool,
    ray_address: str | None,
    reading: Reading,
    engine: Engine,
) -> None:
    """Answer a file of requests, one a line, in order.

    FILE is JSON Lines, Parquet, or - for standard input. A line such as
    {"table": "sales.csv", "statement": "..."} gets its result, one such as
    {"tables": ["sales.csv"], "answer": "..."} a guard's verdict, and a bad one {"error": "..."}.
    An --output named *.parquet is written as Parquet.
    """
    from tabverify.bulk.files import Existing, open_run
    from tabverify.bulk.tables import Tables

    if resume and (overwrite or output is None):
        raise click.UsageError("--resume needs --output, and cannot go with --overwrite")
    existing: Existing = "resume" if resume else "overwrite" if overwrite else "refuse"
    tables = Tables(Path(source).parent, reading._asdict())
    if ray or ray_address:
        backend, size = _on_ray(engine, tables, workers, ray_address), batch_size or _RAY_LINES
    else:
        backend, size = _locally(engine, tables, workers), batch_size or _LOCAL_LINES

    # The backend first: a bad bundle or device must not cost the old output.
    with backend as answer, open_run(source, output, existing, size, tables) as run:
        if run.outdated:
            click.echo(
                f"A table file has changed: answering {counted(run.outdated, 'request')} again.", err=True
            )
        requests, errors = run.requests, run.errors
        with progress("requests", wanted=not run.sink.isatty()) as advance:
            advance(requests)
            for answers in answer(run.chunks):
                run.sink.write(answers.text)
                run.sink.flush()
                advance(answers.requests)
                requests += answers.requests
                errors += answers.errors
    if not requests:
        click.echo("The input holds no request.", err=True)
    elif errors:
        summary = f'{errors:,} of {counted(requests, "request")} failed: see "error" in the output.'
        click.echo(summary, err=True)
        if errors == requests:
            raise SystemExit(ERROR)


def _load(engine: Engine, tables: Tables) -> Answerer:
    from tabverify.bulk.answers import Answerer

    return Answerer(engine.load(), tables)


@contextmanager
def _locally(engine: Engine, tables: Tables, workers: int | None) -> Iterator[Backend]:
    from tabverify.bulk.pool import answer_locally
    from tabverify.runtime.session import resolve_device
    from tabverify.runtime.threads import available_cores

    cores = engine.threads or available_cores()
    if resolve_device(engine.device) == "cuda":
        if workers not in (None, 1):
            raise click.UsageError("CUDA takes one worker; for several GPUs use --ray")
        workers = 1
    workers = workers or cores
    if workers > 1:
        engine = engine._replace(threads=max(1, cores // workers))
    yield partial(answer_locally, _load(engine, tables), workers=workers)


@contextmanager
def _on_ray(engine: Engine, tables: Tables, workers: int | None, address: str | None) -> Iterator[Backend]:
    import logging

    from tabverify.bulk.cluster import Job, answer_on_ray, connected, has_gpu
    from tabverify.runtime.threads import available_cores

    logging.getLogger("ray.data").setLevel(logging.CRITICAL)  # a failure comes back as our own error
    bundle = engine.bundle and str(Path(engine.bundle).absolute())
    engine._replace(device="cpu").load()  # a bad bundle is named here, not in an actor's log
    with connected(address, engine.threads or available_cores()):
        gpu = engine.device == "cuda" or (engine.device == "auto" and has_gpu())
        job = Job(partial(_load, engine._replace(bundle=bundle, threads=1), tables), gpu)
        yield partial(answer_on_ray, job, workers=workers)
