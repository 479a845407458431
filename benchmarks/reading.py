"""Reading time and memory for each format at 10,000 and 100,000 rows.

    python benchmarks/reading.py [--quick] [--json FILE]

Each measurement runs in a fresh process, after a small file has loaded the reader. It covers the file,
the grid and the table's structure. Linear growth gives ratios near 10. Linux and macOS only.
"""

import argparse
import json
import multiprocessing
import resource
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from tabverify import read_table

Rows = list[list[str]]


def make_rows(n_rows: int) -> Rows:
    body = (
        [f"Item {n}", f"Zone {n % 17}", str(n * 37 % 9973), f"{n * 13 % 8191 / 100:.2f}", str(n % 101)]
        for n in range(n_rows)
    )
    return [["Item", "Zone", "Units", "Price", "Returns"], *body]


def joined(rows: Iterable[list[str]], before: str, between: str, after: str) -> str:
    return "".join(f"{before}{between.join(row)}{after}\n" for row in rows)


TEXT_FORMATS: dict[str, Callable[[Rows], str]] = {
    "csv": lambda rows: joined(rows, "", ",", ""),
    "md": lambda rows: joined([rows[0], ["---"] * len(rows[0]), *rows[1:]], "| ", " | ", " |"),
    "html": lambda rows: f"<table>{joined(rows, '<tr><td>', '</td><td>', '</td></tr>')}</table>",
    "xml": lambda rows: (
        f"<tgroup>{joined(rows, '<row><entry>', '</entry><entry>', '</entry></row>')}</tgroup>"
    ),
    "tex": lambda rows: r"\begin{tabular}{llrrr}" + joined(rows, "", " & ", r" \\") + r"\end{tabular}",
    "json": lambda rows: json.dumps([dict(zip(rows[0], row, strict=True)) for row in rows[1:]]),
}


def write(path: Path, n_rows: int) -> None:
    rows = make_rows(n_rows)
    if path.suffix != ".xlsx":
        path.write_text(TEXT_FORMATS[path.suffix[1:]](rows), encoding="utf-8")
        return
    from openpyxl import Workbook

    book = Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in rows:
        sheet.append([float(cell) if cell[0].isdigit() else cell for cell in row])
    book.save(path)


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def measure(warm_up: Path, path: Path, n_rows: int) -> dict[str, float]:
    len(read_table(warm_up).body_rows)
    before, start = peak_megabytes(), time.process_time()
    n_read = len(read_table(path).body_rows)
    seconds = time.process_time() - start
    if n_read != n_rows:
        raise RuntimeError(f"{path.name}: read {n_read} of {n_rows} rows")
    return {"rows": n_rows, "seconds": seconds, "megabytes": peak_megabytes() - before}


def in_fresh_process(function: Callable[..., Any], *arguments: Any) -> Any:
    # Files are written in a child too: a child's peak memory starts from its parent's.
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(function, arguments)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--quick", action="store_true", help="500 and 5,000 rows")
    parser.add_argument("--json", type=Path, help="also write the figures to this file")
    options = parser.parse_args()
    sizes = (500, 5_000) if options.quick else (10_000, 100_000)

    print(f"| Format | CPU seconds, {sizes[0]:,} / {sizes[1]:,} rows | Ratio | Added peak MB | Ratio |")
    print("|---|---|---|---|---|")
    results = {}
    with tempfile.TemporaryDirectory() as folder:
        for format in (*TEXT_FORMATS, "xlsx"):
            paths = {n_rows: Path(folder, f"{n_rows}.{format}") for n_rows in (10, *sizes)}
            for n_rows, path in paths.items():
                in_fresh_process(write, path, n_rows)
            small, large = results[format] = [
                in_fresh_process(measure, paths[10], paths[n], n) for n in sizes
            ]
            cells = [format]
            for key, digits in (("seconds", 2), ("megabytes", 0)):
                ratio = f"{large[key] / small[key]:.1f}" if small[key] else "-"
                cells += [f"{small[key]:.{digits}f} / {large[key]:.{digits}f}", ratio]
            print(f"| {' | '.join(cells)} |", flush=True)
    if options.json:
        options.json.write_text(json.dumps(results, indent=2))


if __name__ == "__main__":
    main()
