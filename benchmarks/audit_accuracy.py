"""How many planted errors the audit flags, and how many true sentences: the figures of docs/audit.md.

python benchmarks/audit_accuracy.py --data DATA
"""

import argparse
import gzip
import json
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from tabverify import Table, Verifier, read_table
from tabverify.audit import Claim, Report, audit_text
from tabverify.audit.verdicts import FLAG_AT
from tabverify.readers import document_format_of

REPORTS = Path(__file__).parent / "reports"
HALVES = ("tuning", "held-out")


class Sentence(NamedTuple):
    wrong: bool
    start: int
    end: int


def unmarked(marked: str) -> tuple[str, list[Sentence]]:
    sentences = []
    for number, match in enumerate(re.finditer(r"⟦[^⟦⟧⟪⟫]*⟧|⟪[^⟦⟧⟪⟫]*⟫", marked)):
        sentences.append(
            Sentence(match[0][0] == "⟪", match.start() - 2 * number, match.end() - 2 * number - 2)
        )
    return re.sub("[⟦⟧⟪⟫]", "", marked), sentences


def describe(claim: Claim) -> str:
    chance = claim.result.members.get("reasoner", {}).get("refuted", 0)
    read = f"{claim.result.statement} | {claim.result.explanation}"
    return f"      {claim.label} {chance:.2f} [{claim.table}] {read}"


def planted(verifier: Verifier, half: str, flag_at: float, show: bool) -> str:
    count: Counter[str] = Counter()
    for path in sorted(path for path in (REPORTS / half).iterdir() if path.suffix != ".csv"):
        text, sentences = unmarked(path.read_text("utf-8"))
        tables = [read_table(file) for file in sorted(path.parent.glob(f"{path.stem}.*.csv"))]
        report = audit_text(verifier, text, format=document_format_of(path), tables=tables, flag_at=flag_at)
        for wrong, start, end in sentences:
            claims = [claim for claim in report.claims if claim.start < end and start < claim.end]
            labels = {claim.label for claim in claims}
            kind = "errors" if wrong else "true"
            count[kind] += 1
            count[f"{kind} flagged"] += "refuted" in labels
            count[f"{kind} confirmed"] += labels == {"entailed"}
            if show and wrong != ("refuted" in labels):
                print(f"  {'MISSED' if wrong else 'FALSE ALARM'} {path.name}: {text[start:end]!r}")
                print(*map(describe, claims), sep="\n")

    def share(key: str) -> str:
        total = count[key.split()[0]]
        return f"{count[key]} of {total} ({count[key] / total:.1%})"

    return (
        f"errors flagged {share('errors flagged')}, true sentences flagged {share('true flagged')}; "
        f"errors marked entailed {share('errors confirmed')}, true marked entailed {share('true confirmed')}"
    )


def tatqa_reports(
    verifier: Verifier, data: Path, half: str, flag_at: float, most: int | None
) -> Iterator[Report]:
    """The even entries are for tuning, the odd ones held out."""
    with gzip.open(data / "tatqa" / "dev.jsonl.gz", "rt", encoding="utf-8") as file:
        entries = [json.loads(line) for line in file][HALVES.index(half) :: 2][:most]
    for entry in entries:
        text = "\n\n".join(entry["paragraphs"])
        yield audit_text(
            verifier, text, format="text", tables=[Table(entry["table"]["rows"])], flag_at=flag_at
        )


def tatqa(reports: Iterator[Report], show: bool) -> str:
    n_reports = n_sentences = n_alarmed = 0
    count: Counter[str] = Counter()
    for report in reports:
        n_reports += 1
        n_sentences += report.n_sentences
        n_alarmed += bool(report.refuted)
        count.update(report.counts)
        for claim in report.refuted if show else ():
            print(f"  ALARM {n_reports - 1}: {claim.text}\n{describe(claim)}")
    return (
        f"{count['refuted']} flags in {n_sentences:,} sentences ({count['refuted'] / n_sentences:.1%}), "
        f"in {n_alarmed} of {n_reports} excerpts; "
        f"{count['entailed']} claims entailed, {count['unknown']} unknown"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="the data folder; without it TAT-QA is left out")
    parser.add_argument("--bundle")
    parser.add_argument("--flag-at", type=float, nargs="+", default=[FLAG_AT])
    parser.add_argument("--tuning", action="store_true", help="only the tuning halves, with their mistakes")
    parser.add_argument("--quick", action="store_true", help="only the tuning reports and ten excerpts")
    args = parser.parse_args()
    verifier = Verifier(args.bundle, threads=1)
    for flag_at in args.flag_at:
        print(f"Flagging at {flag_at}")
        show = args.tuning and len(args.flag_at) == 1
        for half in HALVES[: 1 if args.tuning or args.quick else 2]:
            print(f"Reports, {half}: {planted(verifier, half, flag_at, show)}")
            if args.data:
                reports = tatqa_reports(verifier, args.data, half, flag_at, 10 if args.quick else None)
                print(f"TAT-QA, {half}: {tatqa(reports, show)}")


if __name__ == "__main__":
    main()
