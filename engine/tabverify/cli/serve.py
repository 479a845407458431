"""`tabverify serve`"""

import logging
from typing import Any

import click

from tabverify.cli.options import Engine, engine_options
from tabverify.errors import MissingExtraError
from tabverify.limits import MAX_BYTES
from tabverify.runtime.threads import available_cores
from tabverify.serve.settings import MIB, Settings

MOST_WORKERS = 8  # by default: each holds the bundle in memory


@click.command(context_settings={"show_default": True})
@click.option("--host", default=Settings.host, metavar="H", help="The address to listen on.")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=Settings.port, metavar="N", help="0 picks a free one."
)
@click.option(
    "--workers",
    type=click.IntRange(1, 256),
    metavar="N",
    show_default=f"one a core up to {MOST_WORKERS}; 1 on CUDA",
    help="Processes that verify. One more is kept for light requests.",
)
@click.option(
    "--queue", type=click.IntRange(1), default=Settings.queue, metavar="N", help="Requests that may wait."
)
@click.option(
    "--max-body",
    type=click.IntRange(1, MAX_BYTES // MIB),
    default=Settings.max_body // MIB,
    metavar="MIB",
    help="The largest request.",
)
@click.option(
    "--timeout",
    type=click.IntRange(1, 86_400),
    default=Settings.timeout,
    metavar="SECONDS",
    help="For each of a request's header, body, wait and check.",
)
@engine_options
def serve(engine: Engine, workers: int | None, max_body: int, **settings: Any) -> None:
    """Answer checks, audits and guards over HTTP."""
    try:
        from tabverify.serve.server import run
    except ModuleNotFoundError as error:
        raise MissingExtraError("tabverify serve", "serve") from error

    cores = engine.threads or available_cores()
    workers = workers or (1 if _on_cuda(engine.device) else min(cores, MOST_WORKERS))
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    run(
        Settings(workers=workers, max_body=max_body * MIB, **settings),
        engine._replace(threads=min(max(cores // workers, 1), 8))._asdict(),
        on_ready=lambda address: click.echo(f"Listening on {address}", err=True),
    )


def _on_cuda(device: str) -> bool:
    if device != "auto":
        return device == "cuda"
    from tabverify.runtime.session import resolve_device

    return resolve_device(device) == "cuda"
