"""How often the header rows are located exactly, beside the top-down algorithm that is the baseline.

    python benchmarks/headers.py DATA_FOLDER [--errors] [--quick]

A table is right when the header ends on the labelled row. For HTML tables the label is the `thead`, which
is withheld. For TAT-QA it comes from tatqa_header_rows.json.
"""

import argparse
import gzip
import json
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tabverify import Table
from tabverify.readers.files import find_tables
from tabverify.values.dates import MONTH_NAMES

Case = tuple[Table, int]

_SCALE = re.compile(r"thousand|million|billion|percent", re.I)
_YEAR_OR_MONTH = re.compile(rf"\b(?:(?:19|20)[0-9][0-9]|{'|'.join(MONTH_NAMES)})\b", re.I)


def top_down(table: Table) -> int:
    """The published algorithm: go down until a row is not a header."""
    for count, row in enumerate(table.grid):
        text = " ".join(row)
        has_numbers = any(map(str.isdigit, text))
        if (_SCALE.search(text) and not has_numbers) or (any(map(str.isalpha, text)) and "$" not in text):
            continue
        if (has_numbers and not _YEAR_OR_MONTH.search(text)) or not any(row) or "-" in row:
            return count
    return table.n_rows


def top_down_by_cell(table: Table) -> int:
    """A kinder reading of it: row labels are not words, and years are not numbers."""
    for count, row in enumerate(table.grid):
        cells = [cell for cell in row[1:] if cell]
        text = " ".join(cells)
        has_words = any(map(str.isalpha, text)) and "$" not in text
        figures = any(any(map(str.isdigit, cell)) and not _YEAR_OR_MONTH.search(cell) for cell in cells)
        if not has_words and (figures or not cells or "-" in cells) and not _SCALE.search(row[0]):
            return count
    return table.n_rows


def located(table: Table) -> int:
    return max(table.header_rows, default=-1) + 1


def _lines(path: Path) -> Iterator[dict[str, Any]]:
    with gzip.open(path, "rt", encoding="utf-8") as file:
        yield from map(json.loads, file)


def _with_thead(documents: list[str]) -> list[Case]:
    found = (table for text in documents if "<thead" in text for table in find_tables(text, "html"))
    return [
        (Table(f.rows, spans=f.spans), len(f.header_rows)) for f in found if isinstance(f.header_rows, list)
    ]


def load(data: Path) -> dict[str, list[Case]]:
    with zipfile.ZipFile(data / "semtabfact/dev_html.zip") as archive:
        pages = [archive.read(name).decode() for name in sorted(archive.namelist())]
    health = [line["table"]["html"] for line in _lines(data / "pubhealthtab/dev.jsonl.gz")]
    reports = {line["id"]: line["table"]["rows"] for line in _lines(data / "tatqa/dev.jsonl.gz")}
    labels = json.loads(Path(__file__).with_name("tatqa_header_rows.json").read_text())
    sets = {"SEM-TAB-FACTS dev": _with_thead(pages), "PubHealthTab": _with_thead(health)}
    for sample in ("tuning", "held_out"):
        sets[f"TAT-QA, {sample}"] = [(Table(reports[id]), count) for id, count in labels[sample].items()]
    return sets


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the data folder")
    parser.add_argument("--errors", action="store_true", help="show the top of each table that is missed")
    parser.add_argument("--quick", action="store_true", help="ten tables a set")
    options = parser.parse_args()
    print(f"{'':20}{'tables':>8}{'top-down':>10}{'by cell':>10}{'tabverify':>11}")
    for name, cases in load(options.data).items():
        cases = cases[:10] if options.quick else cases
        right = [
            sum(find(table) == n for table, n in cases) for find in (top_down, top_down_by_cell, located)
        ]
        print(f"{name:20}{len(cases):8}{right[0]:10}{right[1]:10}{right[2]:11}")
        for table, n in cases if options.errors else ():
            if located(table) != n:
                print(f"  labelled {n}, located {located(table)}:")
                for row in table.grid[: max(n, located(table)) + 1]:
                    print("   ", ascii([cell[:24] for cell in row[:6]]))


if __name__ == "__main__":
    main()
