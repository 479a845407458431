"""The default bundle's accuracy on single statements: the figures of docs/accuracy.md.

python benchmarks/accuracy.py DATA [--public]
"""

from pathlib import Path

import click

from tabverify import Verifier
from tabverify.evaluation import load_examples, score
from tabverify_export import datasets

FRESH = Path(__file__).parent / "fresh"
SURE = 0.99


def share(pairs, counted, among):
    """Of the statements whose gold label is one of `among`, those that got the label `counted`."""
    labels = [result.label for example, result in pairs if example.label in among]
    return labels.count(counted) / len(labels) if labels else None


def figures(pairs):
    report = score(*zip(*pairs, strict=True))
    sure = [
        (one, result)
        for one, result in pairs
        if result.label != "unknown" and result.probabilities[result.label] > SURE
    ]
    return {
        "Statements": len(pairs),
        "3-way": report.accuracy,
        "Precision of entailed": report.entailed_precision,
        "Untrue entailed": share(pairs, "entailed", ("refuted", "unknown")),
        "True refuted": share(pairs, "refuted", ("entailed",)),
        "True entailed": share(pairs, "entailed", ("entailed",)),
        "False refuted": share(pairs, "refuted", ("refuted",)),
        "Right above 99%": f"{sum(one.label == result.label for one, result in sure)} of {len(sure)}",
    }


def show(rows):
    columns = list(next(iter(rows.values())))
    print(f"\n| Set | {' | '.join(columns)} |\n|---{'|--:' * len(columns)}|")
    for name, row in rows.items():
        cells = (f"{x:.3f}" if isinstance(x, float) else str(x or "") for x in row.values())
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


def checked(verifier, path):
    examples = load_examples(path)
    return list(zip(examples, verifier.check_pairs(one.query for one in examples), strict=True))


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.option("--bundle", type=click.Path(exists=True, path_type=Path))
@click.option("--public", is_flag=True, help="Also score the public sets, with guesses.")
def main(data, bundle, public):
    verifier = Verifier(bundle)
    paths = {"probes": data / "probes.jsonl.gz"}
    paths |= {f"analyst {name}": data / "analyst" / f"{name}.jsonl" for name in ("claims", "twins")}
    paths |= {name: FRESH / name / "claims.jsonl" for name in ("set-e", "pairs")}
    sets = {name: checked(verifier, path) for name, path in paths.items()}
    for kind in ("one step", "several steps"):
        sets[f"pairs, {kind}"] = [pair for pair in sets["pairs"] if pair[0].kind == kind]
    show({name: figures(pairs) for name, pairs in sets.items()})
    if public:
        guesser, rows = Verifier(bundle, guess=True), {}
        for name in ("tabfact_val", "scitab", "pubhealthtab"):
            report = score(*zip(*checked(guesser, data / datasets.FILES[name]), strict=True))
            rows[name] = {
                "2-way": report.binary_accuracy,
                "Balanced": report.balanced_accuracy,
                "3-way": report.accuracy,
            }
        show(rows)


if __name__ == "__main__":
    main()
