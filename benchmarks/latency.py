"""The default bundle (a new Table, verdict and evidence) beside TAPAS-base (verdict only), in one run.

python benchmarks/latency.py DATA/semtabfact/dev.zip --work WORK --json latency.json

Needs Linux, the export extra and pandas. OpenVINO joins if openvino is installed (and nncf, to build it).
"""

import subprocess
import sys
import timeit
from importlib.util import find_spec
from pathlib import Path

import click
import peer_models
from peers import load_cases, measure, report, speed_ups, spread

from tabverify.runtime.threads import available_cores

PYTORCH_STATEMENTS = 60  # it is far from the fastest peer, and would take most of the run


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.option("--work", required=True, type=click.Path(path_type=Path), help="Keeps the built peers.")
@click.option("--bundle", help="A bundle to time in place of the default.")
@click.option("--statements", default=600, show_default=True, help="At most, spread evenly over DATA.")
@click.option("--threads", default=available_cores(), show_default=True)
@click.option("--json", "json_path", type=click.Path(path_type=Path))
@click.option("--quick", is_flag=True, help="Three statements, to see that it runs.")
def main(
    data: Path,
    work: Path,
    bundle: str | None,
    statements: int,
    threads: int,
    json_path: Path | None,
    quick: bool,
) -> None:
    cases = load_cases(data, 3 if quick else statements)
    peer_models.optimum_int8(work, "tapas")
    peers = {"TAPAS-base, ONNX Runtime fused int8": ("onnxruntime", cases)}
    if find_spec("openvino") and (find_spec("nncf") or (work / "tapas-openvino").exists()):
        peer_models.openvino_int8(work, spread(cases, 8))
        peers["TAPAS-base, OpenVINO int8"] = ("openvino", cases)
    peers["TAPAS-base, PyTorch"] = ("pytorch", spread(cases, PYTORCH_STATEMENTS))

    ours = measure("tabverify", cases, starts=1 if quick else 5, bundle=bundle, threads=threads)
    kept = measure("tabverify", cases, bundle=bundle, threads=threads, keep_tables=True)
    theirs = {
        name: measure("tapas", some, work=str(work), runtime=runtime, threads=threads)
        for name, (runtime, some) in peers.items()
    }
    command = [sys.executable, "-c", "import numpy, onnxruntime"]
    floor = min(timeit.repeat(lambda: subprocess.run(command, check=True), number=1, repeat=5))
    notes = {
        "data": data.name,
        "threads": threads,
        **speed_ups(ours, *theirs.values()),
        "throughput_speed_up_tables_kept": speed_ups(kept, *theirs.values())["throughput_speed_up"],
        "import_numpy_onnxruntime_s": floor,
        "cold_start_over_import": ours["cold_start_s"] / floor,
    }
    rows = {"tabverify, a new Table for each statement": ours, "tabverify, each Table built once": kept}
    report(rows | theirs, notes, json_path)


if __name__ == "__main__":
    main()
