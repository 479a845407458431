"""The systems that latency.py and paper.py time, and the harness that runs each in its own process.

Run as a script, this is that process. It imports only what its one system needs, so that cold start and
peak memory are that system's own.
"""

import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

Case = dict[str, Any]
Check = Callable[[Case], object]

MAX_LENGTH = 512
CELL_BATCH = 32
WARM_UP = 3
COLUMNS = {
    "statements": "Statements",
    "p50_ms": "p50, ms",
    "p95_ms": "p95, ms",
    "per_second": "Statements/s",
    "peak_mb": "Peak memory, MB",
    "cold_start_s": "Cold start, s",
}
# No peer may report home.
os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1", NNCF_CI="1", CI="true")


def load_cases(data: Path, count: int | None) -> list[Case]:
    """Statements spread evenly over a labelled set, each with its table as plain lists."""
    from tabverify.evaluation import load_examples
    from tabverify.scorers.tapas.layout import FlatTable

    examples = spread(load_examples(data), count)
    return [
        {
            "statement": example.statement,
            "table": _arguments(example.table),
            "flat": example.table.cached(FlatTable).texts,  # the peers get their headers merged for free
        }
        for example in examples
    ]


def spread(items: Sequence[Any], count: int | None) -> list[Any]:
    count = min(max(2, count or len(items)), len(items))
    return [items[at * len(items) // count] for at in range(count)]


def _arguments(table: Any) -> dict[str, Any]:
    """What builds the table again. Its header rows are left to be located."""
    cells = ((row, col) for row in range(table.n_rows) for col in range(table.n_cols))
    ends = {table.origin(*cell): cell for cell in cells}
    spans = [(r, c, end[0] - r + 1, end[1] - c + 1) for (r, c), end in ends.items() if end != (r, c)]
    return {"rows": table.grid, "spans": spans, "caption": table.caption, "legend": table.legend}


def tabverify_system(bundle: str | None, threads: int, keep_tables: bool = False) -> Check:
    from tabverify import Table, Verifier

    verifier = Verifier(bundle, threads=threads)
    last: list[Any] = [None, None]

    def check(case: Case) -> object:
        if not keep_tables or last[0] != case["table"]:
            last[:] = case["table"], Table(**case["table"])
        return verifier.check(last[1], case["statement"])

    return check


def tapas_system(work: str, runtime: str, threads: int) -> Check:
    encode, run = tapas_tokenizer(Path(work) / "tapas"), network(Path(work), "tapas", runtime, threads)
    return lambda case: run(encode(case))


def three_networks_system(work: str, runtime: str, threads: int) -> Check:
    """The published pipeline as one would write it on transformers: every cell, in padded batches."""
    from transformers import AutoTokenizer

    tapas = tapas_system(work, runtime, threads)
    table_bert, cell_bert = (
        network(Path(work), name, runtime, threads) for name in ("table_bert", "cell_bert")
    )
    tokenizer = AutoTokenizer.from_pretrained(Path(work) / "cell_bert")
    options = {"truncation": True, "max_length": MAX_LENGTH, "padding": True, "return_tensors": "np"}

    def check(case: Case) -> object:
        statement, (header, *rows) = case["statement"], case["flat"]
        lines = ["; ".join(map(" is ".join, zip(header, row, strict=True))) + "." for row in rows]
        text = " ".join([case["table"]["caption"], case["table"]["legend"], *lines])
        answers = [tapas(case), table_bert(tokenizer(statement, text, **options))]
        premises = [
            f"{row[0]} {cell} {above}"
            for row in case["flat"]
            for cell, above in zip(row, header, strict=True)
            if cell
        ]
        for start in range(0, len(premises), CELL_BATCH):
            batch = premises[start : start + CELL_BATCH]
            answers.append(cell_bert(tokenizer(batch, [statement] * len(batch), **options)))
        return answers

    return check


def tapas_tokenizer(folder: Path) -> Callable[[Case], dict[str, Any]]:
    import numpy as np
    from transformers import TapasTokenizer

    from tabverify_export.paper.reference import tapas_frame

    tokenizer = TapasTokenizer.from_pretrained(folder)

    def encode(case: Case) -> dict[str, Any]:
        frame = tapas_frame(case["flat"][:256])  # it fails on more rows than the network has ids for
        inputs = dict(tokenizer(frame, case["statement"], truncation=True, return_tensors="np"))
        cells = inputs["token_type_ids"][0, :, 1:3] @ [256, 1]
        _, first, cell_of = np.unique(cells, return_index=True, return_inverse=True)
        return inputs | {"position_ids": (np.arange(len(cells)) - first[cell_of])[None]}

    return encode


def network(work: Path, name: str, runtime: str, threads: int) -> Callable[[Any], Any]:
    """From a tokenizer's output to logits, on the files that peer_models.py builds."""
    if runtime == "pytorch":
        import torch
        from transformers import AutoModelForSequenceClassification

        torch.set_num_threads(threads)
        torch.set_grad_enabled(False)
        model = AutoModelForSequenceClassification.from_pretrained(work / name)
        return lambda inputs: model(
            **{key: torch.from_numpy(ids) for key, ids in inputs.items()}
        ).logits.numpy()
    if runtime == "openvino":
        import openvino

        hints = {
            "PERFORMANCE_HINT": "LATENCY",
            "INFERENCE_NUM_THREADS": threads,
            "ENABLE_HYPER_THREADING": True,
        }
        compiled = openvino.Core().compile_model(work / f"{name}-openvino" / "model.xml", "CPU", hints)
        return lambda inputs: compiled(dict(inputs))[0]
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    session = onnxruntime.InferenceSession(work / f"{name}-optimum" / "model_quantized.onnx", options)
    return lambda inputs: session.run(None, dict(inputs))[0]


SYSTEMS: dict[str, Callable[..., Check]] = {
    "tabverify": tabverify_system,
    "tapas": tapas_system,
    "three_networks": three_networks_system,
}


def measure(system: str, cases: Sequence[Case], starts: int = 1, **options: Any) -> dict[str, float]:
    """Time a system in a new process. Cold start, to its first verdict, is the best of `starts`."""
    cold = []
    for timed in [[]] * (starts - 1) + [cases]:
        began = time.perf_counter()
        command = [sys.executable, __file__, system, json.dumps(options)]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as worker:
            assert worker.stdin and worker.stdout
            print(json.dumps(cases[0]), file=worker.stdin, flush=True)
            if not worker.stdout.readline():
                raise SystemExit(f"{system} with {options} failed")
            cold.append(time.perf_counter() - began)
            output, _ = worker.communicate(json.dumps(timed))
    seconds, peak = json.loads(output)
    percentiles = statistics.quantiles(seconds, n=20, method="inclusive")
    figures = len(seconds), percentiles[9] * 1e3, percentiles[18] * 1e3, 1 / statistics.fmean(seconds), peak
    return dict(zip(COLUMNS, (*figures, min(cold)), strict=True))


def _work(system: str, options: str) -> None:
    first = json.loads(sys.stdin.readline())
    check = SYSTEMS[system](**json.loads(options))
    check(first)
    print("ready", flush=True)
    cases = json.load(sys.stdin)
    for case in cases[-WARM_UP:]:
        check(case)
    seconds = []
    for case in cases:
        began = time.perf_counter()
        check(case)
        seconds.append(time.perf_counter() - began)
    # Linux's own figure: getrusage would report the parent's peak if that was higher.
    peak_kb = Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]
    print(json.dumps([seconds, int(peak_kb) * 1024 / 1e6]))


def report(rows: dict[str, dict[str, float]], notes: dict[str, Any], path: Path | None) -> None:
    """Print a Markdown table and the notes, and write both as JSON."""
    print(f"| System | {' | '.join(COLUMNS.values())} |\n|---{'|--:' * len(COLUMNS)}|")
    for name, row in rows.items():
        print(f"| {name} | {' | '.join(_figure(row[key]) for key in COLUMNS)} |")
    print()
    for name, value in notes.items():
        print(f"{name}: {_figure(value) if isinstance(value, float) else value}")
    if path:
        path.write_text(json.dumps({"systems": rows, **notes}, indent=1) + "\n")


def _figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def speed_ups(ours: dict[str, float], *peers: dict[str, float]) -> dict[str, float]:
    """Each against whichever peer is best at it."""
    return {
        "p50_speed_up": min(peer["p50_ms"] for peer in peers) / ours["p50_ms"],
        "p95_speed_up": min(peer["p95_ms"] for peer in peers) / ours["p95_ms"],
        "throughput_speed_up": ours["per_second"] / max(peer["per_second"] for peer in peers),
    }


if __name__ == "__main__":
    _work(*sys.argv[1:])
