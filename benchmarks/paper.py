"""The `paper` bundle at base size beside the same three networks in PyTorch and stock optimum int8.

python benchmarks/paper.py DATA/semtabfact/dev.zip --work WORK --json paper.json

Every system gives a verdict and evidence, on a table that it has not seen. Needs Linux, the export extra
and pandas. With --parity, it compares each member's probabilities with PyTorch's instead.
"""

import json
import os
import shutil
from pathlib import Path

import click
import peer_models
from peer_models import NETWORKS
from peers import Case, load_cases, measure, network, report, speed_ups, spread, tapas_tokenizer

from tabverify.runtime.threads import available_cores
from tabverify.scorers.tapas.layout import FlatTable

PYTORCH_STATEMENTS = 10  # seconds each


def without_shortlist(bundle: Path, out: Path) -> None:
    """The same bundle, with CellBERT reading every cell."""
    shutil.copytree(bundle, out, copy_function=os.link, dirs_exist_ok=True)
    manifest = json.loads((bundle / "manifest.json").read_text())
    next(member for member in manifest["members"] if member["kind"] == "cell_bert")["options"][
        "min_matches"
    ] = 0
    (out / "manifest.json").unlink()
    (out / "manifest.json").write_text(json.dumps(manifest))


def parity(work: Path, cases: list[Case], precision: str, threads: int) -> dict[str, float]:
    """Each member's largest difference in probability from PyTorch on transformers' own tokenizers.

    transformers has no linearisation, so TableBERT gets the engine's ids.
    """
    from transformers import AutoTokenizer

    from tabverify import Table
    from tabverify.runtime.bundle import Bundle
    from tabverify.scorers import load_scorer
    from tabverify.scorers.base import Query
    from tabverify.scorers.network import softmax

    members = Bundle(peer_models.paper_bundle(work, precision), threads=threads).members
    scorers = {member.name: load_scorer(member) for member in members}
    models = {name: network(work, name, "pytorch", threads) for name in NETWORKS}
    tapas, bert = tapas_tokenizer(work / "tapas"), AutoTokenizer.from_pretrained(work / "cell_bert")
    queries = [Query(Table(**case["table"]), case["statement"]) for case in cases]
    errors: dict[str, list[float]] = {name: [] for name in NETWORKS}

    def compare(name: str, ours: float, inputs: dict) -> None:
        errors[name].append(abs(ours - softmax(models[name](inputs))[0, 1]))

    opinions = zip(*(scorers[name].score(queries) for name in NETWORKS), strict=True)
    for case, query, (by_tapas, by_table, by_cell) in zip(cases, queries, opinions, strict=True):
        if not by_tapas.pruned:  # transformers cuts a long table in another way
            flat = query.table.cached(FlatTable).texts
            compare("tapas", by_tapas.probabilities["entailed"], tapas(case | {"flat": flat}))
        ids, _ = scorers["table_bert"].encoder.encode(query)
        compare("table_bert", by_table.probabilities["entailed"], {key: ids[key][None] for key in ids})
        read = [
            one for one in scorers["cell_bert"].encoder.premises(query.table) if one.cells[0] in by_cell.cells
        ]
        for premise in read[:4]:
            inputs = bert(premise.text, query.statement, return_tensors="np")
            compare("cell_bert", by_cell.cells[premise.cells[0]], inputs)
    return {
        f"{name}, {len(found)} inputs": max(found, default=float("nan")) for name, found in errors.items()
    }


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.option("--work", required=True, type=click.Path(path_type=Path), help="Keeps the built models.")
@click.option("--statements", default=52, show_default=True, help="Spread evenly over DATA.")
@click.option("--threads", default=available_cores(), show_default=True)
@click.option("--json", "json_path", type=click.Path(path_type=Path))
@click.option("--parity", "precision", type=click.Choice(["fp32", "fp16", "int8"]))
@click.option("--quick", is_flag=True, help="Two statements, to see that it runs.")
def main(
    data: Path,
    work: Path,
    statements: int,
    threads: int,
    json_path: Path | None,
    precision: str | None,
    quick: bool,
) -> None:
    cases = load_cases(data, 2 if quick else statements)
    if precision:
        for name, error in parity(work, cases, precision, threads).items():
            print(f"{name}: largest difference in probability {error:.2g}")
        return
    for name in NETWORKS:
        peer_models.optimum_int8(work, name)
    bundle = peer_models.paper_bundle(work, "int8")
    every_cell = peer_models.built(work / "paper-int8-every-cell", lambda out: without_shortlist(bundle, out))

    def peer(runtime: str, some: list[Case]) -> dict[str, float]:
        return measure("three_networks", some, work=str(work), runtime=runtime, threads=threads)

    ours = measure("tabverify", cases, bundle=str(bundle), threads=threads)
    unlisted = measure("tabverify", cases, bundle=str(every_cell), threads=threads)
    stock = peer("onnxruntime", cases)
    rows = {
        "tabverify, paper bundle, int8": ours,
        "the same, CellBERT on every cell": unlisted,
        "stock optimum int8": stock,
        "PyTorch": peer("pytorch", spread(cases, PYTORCH_STATEMENTS)),
    }
    report(rows, {"data": data.name, "threads": threads, **speed_ups(ours, stock)}, json_path)


if __name__ == "__main__":
    main()
