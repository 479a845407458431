"""Accuracy on prose that others wrote: filings, research articles and FeTaQA. See docs/accuracy.md.

python benchmarks/documents.py DATA
"""

import gzip
import json
import random
from collections import Counter
from itertools import islice
from pathlib import Path

import click

from tabverify import Verifier
from tabverify.audit import audit_text
from tabverify.audit.prose import sentences_of
from tabverify.parse.mentions import mentions
from tabverify.readers import table_from_json
from tabverify_export.documents import published
from tabverify_export.parser.mining import Miner, is_amount, is_plain
from tabverify_export.parser.slips import slipped

NEARBY = 3  # tables on each side of a sentence
PLANTED = 15  # slips in one document, each in another paragraph


def plainly_tied(document, tables):
    """Each figure of three digits or more that equals a cell of a nearby row that its sentence names."""
    for sentence in sentences_of(document):
        below, passage = sentence.passage.tables_before, sentence.passage
        near = tables[max(below - NEARBY, 0) : below + NEARBY]
        for figure in filter(is_amount, mentions(sentence.text)):
            if any(
                is_plain(figure, tie) for table in near for tie in table.cached(Miner).ties(figure, sentence)
            ):
                start = sentence.start + figure.start - len(sentence.number)
                span = [(start, start + len(figure.text))]
                yield (
                    sentence.part,
                    figure,
                    *document.source.locate(passage.text, passage.start, passage.end, span)[0],
                )


def statuses(report, spans):
    figures = [figure for claim in report.claims for figure in claim.figures]
    return [
        next((x.status for x in figures if x.start < end and start < x.end), "untraced")
        for start, end in spans
    ]


def on_documents(verifier, data, kind, split, limit, show):
    counts, chance = Counter(), random.Random(0)
    for one in islice(published(data, kind, split), limit):
        document, tables = one.read()
        if not tables:
            continue
        tied = list(plainly_tied(document, tables))
        report = audit_text(verifier, one.source, format=one.format)
        counts.update(documents=1, tied=len(tied), flags=len(report.refuted))
        counts["confirmed"] += statuses(report, [span[2:] for span in tied]).count("confirmed")
        for claim in report.refuted if show else ():
            print(f"{one.name}: {claim.text}\n    {claim.result.explanation}")
        source, spans = one.source, []
        plain = [span for span in tied if source[span[2] : span[3]] == span[1].text]
        by_paragraph = list({span[0]: span for span in chance.sample(plain, len(plain))}.values())
        for _, figure, start, end in by_paragraph[:PLANTED]:
            source = source[:start] + slipped(figure, chance) + source[end:]
            spans.append((start, end))
        if spans:
            counts.update(
                f"slips {status}"
                for status in statuses(audit_text(verifier, source, format=one.format), spans)
            )
            counts["slips"] += len(spans)
    print(
        f"{kind}, {counts['documents']} documents: "
        f"{counts['confirmed'] / counts['tied']:.1%} of {counts['tied']} tied "
        f"figures confirmed; of {counts['slips']} slips, "
        f"{counts['slips refuted'] / counts['slips']:.1%} refuted and "
        f"{counts['slips confirmed'] / counts['slips']:.1%} confirmed; "
        f"{counts['flags']} flags in the unchanged documents"
    )


def swapped(table, statement, chance):
    """The sentence with one evidence cell that it quotes replaced by another text of that column."""
    text = statement["text"]
    cells = [(row, col) for row, col in statement["evidence"] if row < table.n_rows and col < table.n_cols]
    used = {table.grid[row][col] for row, col in cells}
    for row, col in chance.sample(cells, len(cells)):
        own = table.grid[row][col]
        others = sorted({table.grid[r][col] for r in table.body_rows} - used)
        others = [other for other in others if len(other) > 2 and other not in text]
        if len(own) > 2 and text.count(own) == 1 and own not in table.caption and others:
            return text.replace(own, chance.choice(others))
    return None


def on_fetaqa(verifier, data):
    true, false, chance = Counter(), Counter(), random.Random(0)
    with gzip.open(data / "fetaqa" / "dev.jsonl.gz", "rt", encoding="utf-8") as file:
        for entry in map(json.loads, islice(file, 1, None, 2)):  # the even lines are trained on
            table = table_from_json(entry["table"])
            for statement in entry["statements"]:
                true[verifier.check(table, statement["text"]).label] += 1
                if twin := swapped(table, statement, chance):
                    false[verifier.check(table, twin).label] += 1
    for name, own in (("true sentences", true), ("with a cell swapped", false)):
        shares = ", ".join(f"{own[label] / own.total():.1%} {label}" for label in ("entailed", "refuted"))
        print(f"FeTaQA, {own.total()} {name}: {shares}")


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.option("--bundle", type=click.Path(exists=True, path_type=Path))
@click.option("--split", type=click.Choice(["test", "tune"]), default="test", show_default=True)
@click.option("--limit", type=int, help="Of documents of each kind.")
@click.option("--flags", "show", is_flag=True, help="Print the flags in the unchanged documents.")
def main(data, bundle, split, limit, show):
    verifier = Verifier(bundle)
    for kind in ("filings", "articles"):
        on_documents(verifier, data, kind, split, limit, show)
    if split == "test":
        on_fetaqa(verifier, data)


if __name__ == "__main__":
    main()
