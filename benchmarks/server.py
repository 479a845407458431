"""A real `tabverify serve` on loopback: throughput against in-process, latency at rising load, and a soak.

python benchmarks/server.py DATA/semtabfact/dev.zip --json server.json

Without DATA the tables are invented. Every request builds its table anew, on both sides, and every answer
is compared with the in-process one. The clients share the server's cores. Needs the serve extra and psutil.
"""

import asyncio
import json
import multiprocessing
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path
from typing import Any, NamedTuple

import click
import numpy as np
import psutil
import uvloop

from tabverify import Verifier
from tabverify.bulk.timing import invented_requests
from tabverify.evaluation import load_examples
from tabverify.readers import table_from_json
from tabverify.runtime.threads import available_cores
from tabverify.serve.pool import MAX_BATCH

CLIENTS = 64
LADDER = (1, 2, 4, 8, 16, 32, 64, 128)
ROUNDS = 3  # of each side in turn, so that a drifting machine favours neither
SAMPLES = 10  # of memory, over the soak

Case = tuple[dict[str, Any], str]


class Exchange(NamedTuple):
    request: bytes
    answer: bytes


def load_cases(data: Path | None, limit: int) -> list[Case]:
    cases: Iterator[Case]
    if data is None:
        cases = (({"rows": rows}, statement) for rows, statement in invented_requests())
    else:
        queries = (example.query for example in load_examples(data))
        cases = (
            ({"rows": one.grid, "caption": one.caption, "legend": one.legend}, text) for one, text in queries
        )
    # The server ignores the number, but its table cache takes each table for a new one.
    return [({**table, "number": n}, text) for n, (table, text) in enumerate(islice(cases, limit))]


def exchanges(cases: list[Case], bundle: str | None) -> list[Exchange]:
    verifier = Verifier(bundle, threads=1)
    made = []
    for table, statement in cases:
        body = json.dumps({"table": table, "statement": statement}).encode()
        head = f"POST /v1/check HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body)}\r\n\r\n"
        result = verifier.check(table_from_json(table), statement).to_dict()
        made.append(Exchange(head.encode() + body, json.dumps(result, separators=(",", ":")).encode()))
    return made


def in_process(cases: list[Case], bundle: str | None, processes: int, threads: int, seconds: float) -> float:
    """Statements a second from `check_pairs`, with no JSON and no messages between the processes."""
    context = multiprocessing.get_context("spawn")
    with context.Manager() as manager, context.Pool(processes) as pool:
        arguments = (cases, bundle, threads, seconds, manager.Barrier(processes))
        return sum(pool.starmap(_check_for, [arguments] * processes, chunksize=1))


def _check_for(cases: list[Case], bundle: str | None, threads: int, seconds: float, barrier: Any) -> float:
    verifier = Verifier(bundle, threads=threads)
    pairs = ((table_from_json(table), statement) for table, statement in cycle(cases))
    verifier.check_pairs(islice(pairs, len(cases)))
    barrier.wait()
    done, began = 0, time.perf_counter()
    while time.perf_counter() - began < seconds:
        done += len(verifier.check_pairs(islice(pairs, MAX_BATCH)))
    return done / (time.perf_counter() - began)


@contextmanager
def server(bundle: str | None) -> Iterator[tuple[psutil.Process, int]]:
    command = [sys.executable, "-c", "from tabverify.cli import main; main()", "serve", "--port", "0"]
    command += ["--bundle", bundle] if bundle else []
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        assert process.stderr
        try:
            line = process.stderr.readline()
            if not line.startswith("Listening"):
                raise click.ClickException(f"the server did not start: {line}")
            yield psutil.Process(process.pid), int(line.rsplit(":", 1)[1])
        finally:
            process.terminate()
            click.echo(process.stderr.read(), nl=False, err=True)


async def load(port: int, work: list[Exchange], clients: int, seconds: float) -> dict[str, Any]:
    """Each client keeps a connection, and sends its next request as soon as it has an answer."""
    turns, latencies, faults = cycle(work), [], {"failed": 0, "wrong": 0}

    async def client() -> None:
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        while (sent := time.perf_counter()) < began + seconds:
            request, expected = next(turns)
            writer.write(request)
            head = await reader.readuntil(b"\r\n\r\n")
            answer = await reader.readexactly(int(head.split(b"content-length: ")[1].split(b"\r")[0]))
            latencies.append(time.perf_counter() - sent)
            if not head.startswith(b"HTTP/1.1 200"):
                faults["failed"] += 1
            elif answer != expected:
                faults["wrong"] += 1
        writer.close()

    began = time.perf_counter()
    await asyncio.gather(*(client() for _ in range(clients)))  # a broken connection ends the benchmark
    per_second = (len(latencies) - sum(faults.values())) / (time.perf_counter() - began)
    p50, p99 = np.percentile(latencies, [50, 99]) * 1000
    figures = {"per_second": round(per_second, 1), "p50_ms": round(p50, 2), "p99_ms": round(p99, 2)}
    return {"clients": clients, "requests": len(latencies), **faults, **figures}


async def soak(process: psutil.Process, port: int, work: list[Exchange], seconds: float) -> dict[str, Any]:
    running = asyncio.create_task(load(port, work, CLIENTS, seconds))
    memory = []
    for _ in range(SAMPLES):
        await asyncio.sleep(seconds / SAMPLES)
        resident = sum(one.memory_info().rss for one in (process, *process.children()))
        memory.append(round(resident / 1e6, 1))
    return {**await running, "seconds": seconds, "resident_mb_all_processes": memory}


@click.command(help=__doc__, context_settings={"show_default": True})
@click.argument("data", required=False, type=click.Path(exists=True, path_type=Path))
@click.option("--bundle", help="A bundle to serve in place of the default.")
@click.option("--seconds", default=5.0, help="For each round of throughput and each step of load.")
@click.option("--soak-seconds", default=300.0)
@click.option("--json", "json_path", type=click.Path(path_type=Path))
@click.option("--quick", is_flag=True, help="A few seconds, to see that it runs.")
def main(
    data: Path | None,
    bundle: str | None,
    seconds: float,
    soak_seconds: float,
    json_path: Path | None,
    quick: bool,
) -> None:
    if quick:
        seconds, soak_seconds = 0.3, 1.0
    cases, cores = load_cases(data, 50 if quick else 600), available_cores()
    work = exchanges(cases, bundle)
    with server(bundle) as (process, port):
        runs = [uvloop.run(load(port, work, CLIENTS, seconds))]  # to warm it up
        rates: dict[str, list[float]] = {"one_verifier": [], "process_a_core": [], "http": []}
        for _ in range(1 if quick else ROUNDS):
            rates["one_verifier"].append(in_process(cases, bundle, 1, cores, seconds))
            rates["process_a_core"].append(in_process(cases, bundle, cores, 1, seconds))
            runs.append(uvloop.run(load(port, work, CLIENTS, seconds)))
            rates["http"].append(runs[-1]["per_second"])
        ladder = [uvloop.run(load(port, work, clients, seconds)) for clients in LADDER]
        soaked = uvloop.run(soak(process, port, work, soak_seconds))
    medians = {name: round(float(np.median(values)), 1) for name, values in rates.items()}
    share = medians["http"] / max(medians["one_verifier"], medians["process_a_core"])
    report = {
        "data": data.name if data else "invented",
        "cores": cores,
        "statements_per_second": medians,
        "http_share_of_faster_in_process": round(share, 3),
        "rising_load": ladder,
        "soak": soaked,
    }
    for name, value in report.items():
        click.echo(f"{name}:")
        for line in value if isinstance(value, list) else [value]:
            click.echo(f"  {json.dumps(line)}")
    if json_path:
        json_path.write_text(json.dumps(report, indent=2))
    if faults := sum(run["failed"] + run["wrong"] for run in (*runs, *ladder, soaked)):
        raise click.ClickException(f"{faults} answers failed or were wrong")


if __name__ == "__main__":
    main()
