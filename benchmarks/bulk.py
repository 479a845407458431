"""How `tabverify batch` scales with cores, and its memory as the input grows. Linux only.

    python benchmarks/bulk.py [--data semtabfact/dev.zip] [--ray] [--quick]

Times are of the whole command, start-up included, pinned to that many cores; the best of the repeats.
"""

import argparse
import hashlib
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path
from typing import Any, NamedTuple

from tabverify.bulk.timing import invented_requests
from tabverify.evaluation import load_examples
from tabverify.runtime.threads import available_cores


class Run(NamedTuple):
    seconds: float
    peak_mb: float  # of the largest process
    digest: str


def requests(data: str | None) -> Iterator[dict[str, Any]]:
    if data is None:
        yield from ({"table": {"rows": rows}, "statement": text} for rows, text in invented_requests())
        return
    examples = load_examples(data)
    for _ in count():
        for one in examples:
            table = {"rows": one.table.grid, "caption": one.table.caption, "legend": one.table.legend}
            yield {"table": table, "statement": one.statement}


def write_requests(folder: Path, data: str | None, lines: int) -> Path:
    path = folder / f"{lines}.jsonl"
    with path.open("w") as file:
        file.writelines(json.dumps(request) + "\n" for request in islice(requests(data), lines))
    return path


def run(source: Path, cores: int, *options: str) -> Run:
    allowed = sorted(os.sched_getaffinity(0))[:cores]
    command = [sys.executable, "-m", "tabverify", "batch", str(source), *options]
    with tempfile.TemporaryFile() as output:
        began = time.perf_counter()
        process = subprocess.Popen(
            command, stdout=output, preexec_fn=lambda: os.sched_setaffinity(0, allowed)
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - began
        if status:
            raise SystemExit(f"{' '.join(command)} failed")
        output.seek(0)
        return Run(seconds, usage.ru_maxrss / 1024, hashlib.file_digest(output, "sha256").hexdigest())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", help="labelled statements to repeat; by default distinct invented tables")
    parser.add_argument("--lines", type=int, default=30_000)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--ray", action="store_true", help="also run on a local Ray")
    parser.add_argument("--quick", action="store_true", help="a smoke test, not a measurement")
    args = parser.parse_args()
    lines, repeats = (200, 1) if args.quick else (args.lines, args.repeats)
    most = available_cores()
    counts = sorted({*(2**power for power in range(most.bit_length())), most})
    settings = [(cores, ()) for cores in counts] + [(most, ("--ray",))] * args.ray

    with tempfile.TemporaryDirectory() as folder:
        long, short = (write_requests(Path(folder), args.data, size) for size in (lines, lines // 10))
        # Interleaved, so that a slow spell of the machine falls on every setting.
        rounds = [[run(long, cores, *options) for cores, options in settings] for _ in range(repeats)]
        small = run(short, most)
    if len({one.digest for runs in rounds for one in runs}) != 1:
        raise SystemExit("the runs gave different answers")

    best = [min(runs) for runs in zip(*rounds, strict=True)]
    print(f"{lines:,} requests of {args.data or 'invented tables'}; every run gave the same bytes\n")
    print("| Cores | Seconds | Requests a second | Against one core | Largest process, MB |")
    print("|---|---:|---:|---:|---:|")
    for (cores, options), (seconds, peak_mb, _) in zip(settings, best, strict=True):
        figures = f"{seconds:.1f} | {lines / seconds:,.0f} | {best[0].seconds / seconds:.2f} | {peak_mb:.0f}"
        print(f"| {' '.join([str(cores), *options])} | {figures} |")
    print(f"\nWith a tenth of the requests on {most} cores, the largest process is {small.peak_mb:.0f} MB.")


if __name__ == "__main__":
    main()
