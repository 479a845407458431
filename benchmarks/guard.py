"""The guard on chat answers, beside an NLI cross-encoder on the linearised table. See docs/accuracy.md.

python benchmarks/guard.py DATA [--nli cross-encoder/nli-deberta-v3-xsmall]
"""

import json
import time
from pathlib import Path
from statistics import fmean, median

import click

from tabverify import Verifier, read_table
from tabverify.text.sentences import sentences


def load(folder):
    return [json.loads(line) for line in (folder / "answers.jsonl").read_text("utf-8").splitlines()]


def refuted_at(verdict, error):
    """Whether a refuted figure overlaps the error or, where the error is in other words, a refuted claim
    does.
    """

    def overlaps(one):
        return one.start < error["end"] and error["start"] < one.end

    for claim in verdict.report.refuted:
        figures = [figure for figure in claim.figures if overlaps(figure)]
        if any(figure.status == "refuted" for figure in figures) or (overlaps(claim) and not figures):
            return True
    return False


def timed(judge, folder, answers):
    """Each answer's outcome, and the median milliseconds. The time includes reading the tables."""
    outcomes, times = [], []
    for one in answers:
        began = time.perf_counter()
        outcomes.append(
            judge(one["answer"], [read_table(folder / name) for name in one["tables"]], one["question"])
        )
        times.append((time.perf_counter() - began) * 1e3)
    return outcomes, median(times)


def nli_judge(name):
    """Fails an answer if a sentence is contradicted, and passes it if all are entailed."""
    from transformers import pipeline

    classify = pipeline("text-classification", name)

    def judge(answer, tables, question):
        rows = (
            ", ".join(
                f"{' '.join(table.header_path(col))} is {table.grid[row][col]}" for col in table.columns
            )
            for table in tables
            for row in table.body_rows
        )
        premise = f"{question} {'. '.join(rows)}"
        claims = [line[start:end] for line in answer.splitlines() for start, end in sentences(line.strip())]
        pairs = [{"text": premise, "text_pair": claim} for claim in claims]
        labels = {
            found["label"].lower() for found in classify(pairs, truncation="only_first", max_length=512)
        }
        return "fail" if "contradiction" in labels else "pass" if labels == {"entailment"} else "unverified"

    return judge


def shares(answers, statuses):
    right = [status for one, status in zip(answers, statuses, strict=True) if not one["error"]]
    wrong = [status for one, status in zip(answers, statuses, strict=True) if one["error"]]
    return {
        f"{name} answers that {status}": own.count(status) / len(own)
        for name, own in (("wrong", wrong), ("right", right))
        for status in ("pass", "fail")
    }


def show(title, figures, milliseconds):
    listed = "; ".join(f"{name} {share:.1%}" for name, share in figures.items())
    print(f"{title}: {listed}; p50 {milliseconds:.1f} ms")


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.option("--bundle", type=click.Path(exists=True, path_type=Path))
@click.option("--nli", help="A cross-encoder to run on the data folder's answers.")
def main(data, bundle, nli):
    verifier = Verifier(bundle)
    verifier.warm_up()
    for folder in (data / "answers", Path(__file__).parent / "fresh" / "answers"):
        answers = load(folder)
        verdicts, took = timed(verifier.guard, folder, answers)
        pairs = list(zip(answers, verdicts, strict=True))
        figures = [
            x for one, verdict in pairs if not one["error"] for claim in verdict.claims for x in claim.figures
        ]
        found = shares(answers, [verdict.status for verdict in verdicts]) | {
            "refuted at the error": fmean(
                refuted_at(verdict, one["error"]) for one, verdict in pairs if one["error"]
            ),
            "figures of right answers confirmed": fmean(figure.status == "confirmed" for figure in figures),
        }
        show(f"{folder.parent.name}, {len(answers)} answers", found, took)
        if nli and folder.parent == data:
            statuses, took = timed(nli_judge(nli), folder, answers)
            show(nli, shares(answers, statuses), took)


if __name__ == "__main__":
    main()
