"""tabverify bench"""

import json
import platform
from itertools import product
from pathlib import Path
from typing import Any

import click

from tabverify import __version__
from tabverify.cli.options import (
    DEVICES,
    Engine,
    Reading,
    bundle_option,
    guess_option,
    json_option,
    reading_options,
)
from tabverify.output.progress import progress
from tabverify.output.text import counted


class _Several(click.ParamType):
    """Values with commas between them."""

    name = "list"

    def __init__(self, each: click.ParamType) -> None:
        self._each = each

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> list[Any]:
        items = value.split(",") if isinstance(value, str) else value
        return [self._each.convert(str(item).strip(), param, ctx) for item in items]


_COUNTS = _Several(click.IntRange(1, 1024))


@click.command()
@click.argument("data", required=False)
@click.option("--threads", type=_COUNTS, help="Thread counts; by default 1, 2, 4... up to the cores.")
@click.option("--batch-size", type=_COUNTS, default="1,8,64", show_default=True, help="Statements a call.")
@click.option("--device", type=_Several(DEVICES), default="cpu,auto", show_default=True, help="Devices.")
@click.option(
    "--limit", type=click.IntRange(1), default=256, metavar="N", help="Time the first N statements."
)
@bundle_option
@guess_option
@json_option
@click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="Also save the JSON.")
@reading_options
def bench(
    data: str | None,
    threads: list[int] | None,
    batch_size: list[int],
    device: list[str],
    limit: int,
    bundle: str | None,
    guess: bool,
    as_json: bool,
    output: Path | None,
    reading: Reading,
) -> None:
    """Measure latency and throughput on this machine.

    Every combination of device, threads and batch size is timed on DATA: anything that `batch` or `eval`
    reads, or by default invented tables. Each statement's table is built anew, and that is timed too.
    """
    from tabverify.bulk.files import protect_input
    from tabverify.bulk.tables import Tables
    from tabverify.bulk.timing import load_workload, measure
    from tabverify.output.files import write_whole
    from tabverify.runtime.session import resolve_device
    from tabverify.runtime.threads import available_cores

    cores = available_cores()
    threads = threads or sorted({*(2**power for power in range(cores.bit_length())), cores})
    settings = list(product(dict.fromkeys(map(resolve_device, device)), threads))
    workload = load_workload(data, Tables(Path(data or "").parent, reading._asdict()), limit)
    if data and output:
        protect_input(data, output)
    batch_size = sorted({min(size, len(workload)) for size in batch_size})
    runs = []
    with progress("runs", len(settings) * len(batch_size)) as advance:
        for where, n_threads in settings:
            verifier = Engine(bundle, where, n_threads, guess=guess).load()
            measure(verifier, workload, max(batch_size))  # so that no run pays for loading what others reuse
            for size in batch_size:
                runs.append(measure(verifier, workload, size))
                advance(1)
    report = {
        "version": __version__,
        "bundle": verifier.bundle.name,
        "machine": {"platform": platform.platform(), "python": platform.python_version(), "cores": cores},
        "guess": guess,
        "data": data,
        "statements": len(workload),
        "runs": runs,
    }
    if as_json:
        click.echo(json.dumps(report))
    else:
        _print(report)
    if output:
        write_whole(output, f"{json.dumps(report, indent=2)}\n".encode())


def _print(report: dict[str, Any]) -> None:
    from tabverify.output.scores import print_figures
    from tabverify.output.terminal import console, plain

    out = console()
    statements, cores = (
        counted(report["statements"], "statement"),
        counted(report["machine"]["cores"], "core"),
    )
    out.print(plain(f"{statements} of {report['data'] or 'invented tables'}, {cores}, one process"))
    rows = [
        (
            *(run["device"], run["threads"], run["batch_size"]),
            *(f"{run['p50_ms']:.2f}", f"{run['p95_ms']:.2f}", round(run["statements_per_second"])),
        )
        for run in report["runs"]
    ]
    print_figures(out, ["device", "threads", "batch size", "p50 ms", "p95 ms", "statements/s"], rows)
