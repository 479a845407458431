"""The default bundle's accuracy by set, by member and against coverage: the figures of docs/accuracy.md.

python benchmarks/accuracy.py DATA --work WORK --json accuracy.json

WORK is the folder that built the bundle. It holds the twins that never saw a fold of SEM-TAB-FACTS dev.
"""

import json
import shutil
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean, median
from tempfile import TemporaryDirectory

import click

from tabverify import Result, Table, Verifier
from tabverify.cli.eval import precision_at
from tabverify.evaluation import Example, load_examples, score
from tabverify.runtime.bundle import DEFAULT_BUNDLE, MANIFEST, sha256
from tabverify_export import datasets
from tabverify_export.default.job import FOLDS

HERE = Path(__file__).parent
UNSEEN = "fresh set-e"  # the one set of its kind whose errors nobody has read
ABLATIONS = {
    "Whole bundle": (),
    "Without table_bert": ("table_bert",),
    "Without match_trees": ("match_trees",),
    "Without the gate": ("gate",),
    "Without cell_trees": ("cell_trees",),
    "The reasoner alone": ("table_bert", "match_trees", "gate", "cell_trees"),
    "Without the reasoner": ("reasoner",),
}


def variant(bundle: Path, out: Path, without: Sequence[str] = (), tagger: Path | None = None) -> Verifier:
    """A bundle less some members, or with another graph for its tagger."""
    manifest = json.loads((bundle / MANIFEST).read_bytes())
    manifest["members"] = [member for member in manifest["members"] if member["name"] not in without]
    shutil.rmtree(out, ignore_errors=True)
    shutil.copytree(bundle, out)
    for path in tagger.iterdir() if tagger else ():
        shutil.copy(path, out / "reasoner")
        entry = {"bytes": path.stat().st_size, "sha256": sha256(path)}
        next(m for m in manifest["members"] if m["name"] == "reasoner")["files"][path.name] = entry
    (out / MANIFEST).write_text(json.dumps(manifest))
    verifier = Verifier(out)
    verifier.warm_up()
    return verifier


def timed(verifier: Verifier, examples: Sequence[Example]) -> tuple[list[Result], list[float]]:
    """Each result and its milliseconds. The time includes building the table afresh."""
    results, times = [], []
    for one in examples:
        began = time.perf_counter()
        verifier.check(
            Table(one.table.grid, caption=one.table.caption, legend=one.table.legend), one.statement
        )
        times.append((time.perf_counter() - began) * 1e3)
        results.append(verifier.check(*one.query))
    return results, times


def on_dev(
    dev: Sequence[Example], work: Path, scratch: Path, without: Sequence[str]
) -> dict[str, float | None]:
    examples, results, times = [], [], []
    for fold in range(FOLDS):
        part = [one for one, own in zip(dev, datasets.folds(dev, FOLDS), strict=True) if own == fold]
        found, took = timed(variant(work / "folds" / str(fold) / "bundle", scratch, without), part)
        examples, results, times = examples + part, results + found, times + took
    report = score(examples, results)
    figures = {
        "dev 2-way": report.two_way,
        "dev 3-way": report.three_way,
        "dev evidence F1": report.evidence_f1,
    }
    return figures | {"dev p50 ms": median(times), "dev mean ms": fmean(times)}


def exact_evidence(example: Example, result: Result, gold: Sequence[Sequence[int]]) -> bool:
    """Every deciding cell is there, and nothing else but headers, row labels and section headings."""
    table = example.table
    found = {(cell.row, cell.col) for cell in result.evidence}
    wanted = {table.origin(row, col) for row, col in gold}
    own = {cell for row, col in wanted for cell in (*table.header_cells(col), *table.label_cells(row))}
    own |= {cell for col in table.label_cols for cell in table.header_cells(col)}
    sections = {table.section_row(row) for row, _ in wanted}
    return wanted <= found and all(cell in own or cell[0] in sections for cell in found - wanted)


def calibration_error(examples: Sequence[Example], results: Sequence[Result]) -> float:
    """The mean gap between confidence and accuracy, in ten bins."""
    gaps = [0.0] * 10
    for example, result in zip(examples, results, strict=True):
        confidence = result.probabilities[result.label]
        gaps[min(int(confidence * 10), 9)] += confidence - (result.label == example.label)
    return sum(map(abs, gaps)) / len(examples)


def show(title: str, rows: dict[str, dict]) -> dict[str, dict]:
    columns = list(dict.fromkeys(name for row in rows.values() for name in row))
    print(f"\n| {title} | {' | '.join(columns)} |\n|---{'|--:' * len(columns)}|")
    for name, row in rows.items():
        cells = (
            f"{x:.3f}" if isinstance(x := row.get(column), float) else str(x or "") for column in columns
        )
        print(f"| {name} | {' | '.join(cells)} |", flush=True)
    return rows


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.option("--work", required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--json", "json_path", type=click.Path(path_type=Path))
def main(data: Path, work: Path, json_path: Path | None) -> None:
    sets = {f"fresh {path.parent.name}": path for path in sorted(HERE.glob("fresh/*/claims.jsonl"))}
    sets |= {f"analyst {name}": data / "analyst" / f"{name}.jsonl" for name in ("claims", "twins")}
    sets |= {name: data / datasets.FILES[name] for name in ("tabfact_val", "scitab", "pubhealthtab")}
    examples = {name: load_examples(path) for name, path in sets.items()}
    verifier = Verifier()
    results = {name: verifier.check_pairs(one.query for one in own) for name, own in examples.items()}
    reports = {name: score(examples[name], results[name]) for name in sets}
    fields = ("statements", "accuracy", "entailed_precision", "binary_accuracy", "balanced_accuracy")
    rows = {name: {field: getattr(report, field) for field in fields} for name, report in reports.items()}
    figures = {"sets": show("Set", rows)}

    kinds = {name: report.by_kind for name, report in reports.items() if report.by_kind}
    show("Kind", {k: {name: own[k][0] for name, own in kinds.items()} for k in kinds["analyst claims"]})
    claims, answers = examples["analyst claims"], results["analyst claims"]
    labelled = json.loads((HERE / "analyst_cells.json").read_bytes())
    exact = fmean(exact_evidence(claims[int(n)], answers[int(n)], gold) for n, gold in labelled.items())
    print(f"\nExact evidence on {len(labelled)} analyst statements: {exact:.3f}")

    unseen, answers = examples[UNSEEN], results[UNSEEN]
    labels = [one.label for one in unseen]
    show(
        "Confidence", {str(at): precision_at(at, labels, answers) for at in (0.0, 0.6, 0.8, 0.9, 0.95, 0.99)}
    )
    print(f"\nCalibration error on those {len(unseen)} statements: {calibration_error(unseen, answers):.3f}")

    dev = datasets.load(data, "dev")
    with TemporaryDirectory() as folder:
        scratch, rows = Path(folder) / "bundle", {}
        for name, without in ABLATIONS.items():
            found = variant(DEFAULT_BUNDLE, scratch, without).check_pairs(one.query for one in unseen)
            rows[name] = {"unseen 3-way": score(unseen, found).accuracy} | on_dev(dev, work, scratch, without)
        figures["ablations"] = show("Members", rows)
        both = [one.query for one in (*unseen, *dev)]
        wide = variant(DEFAULT_BUNDLE, scratch, tagger=work / "fp32" / "reasoner").check_pairs(both)
        differ = fmean(a.label != b.label for a, b in zip(verifier.check_pairs(both), wide, strict=True))
        print(f"\nVerdicts that change with the tagger in fp32, of {len(both)}: {differ:.3f}")
    if json_path:
        json_path.write_text(json.dumps(figures, indent=1))


if __name__ == "__main__":
    main()
