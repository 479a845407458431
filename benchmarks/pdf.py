"""How much of a document survives being printed to PDF by Chromium and read back.

    python benchmarks/pdf.py FOLDER... [--sample 10] [--skip 0] [--cache DIR]

Each folder holds HTML or JATS files. A file is printed in several styles, and the PDF's reading is compared
with that of the HTML that was printed. A triple is a figure with its row label and its header path.
The reader was tuned on the first 28 files of each folder; docs/formats.md reports --skip 28 --sample 8.
"""

import argparse
import os
import random
import re
import shutil
import subprocess
import tempfile
import unicodedata
from collections import Counter
from pathlib import Path

from lxml import etree

from tabverify.readers import Document, open_document, read_document
from tabverify.readers.source import parse_xml
from tabverify.table.sheet import Shape, shape_of

STYLES = {
    "plain": "",  # the browser's own, with its page headers and footers
    "ruled": "body{font:10pt sans-serif} table{border-collapse:collapse;margin:1em 0;font-size:8pt}"
    "td,th{border:1px solid #888;padding:2px 4px;vertical-align:top}",
    "typeset": "body{font:10pt serif} p{text-align:justify;text-indent:1.5em;margin:0}"
    "table{border-collapse:collapse;margin:1em 0;width:100%;font-size:8pt;border-block:1px solid}"
    "td,th{padding:0 3px;vertical-align:bottom} td+td{text-align:right} td+td[colspan]{text-align:center}",
    "two columns": "body{font:9pt serif;columns:2;gap:2em} p{text-align:justify}"
    "table,figure{column-span:all;margin:1em 0} table{border-collapse:collapse;font-size:8pt}"
    "thead{border-block:1px solid} td,th{padding:1px 5px}",
}
_JATS = {
    **{"sec": "section", "title": "h3", "italic": "i", "bold": "b", "break": "br", "list": "ul"},
    **{"list-item": "li", "table-wrap": "figure", "table-wrap-foot": "div", "fn": "div", "body": "div"},
}
_KEPT = {"p", "table", "thead", "tbody", "tfoot", "tr", "td", "th", "sup", "sub", "figcaption"}
_FLAGS = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
_FLAGS += " --disable-component-update --disable-sync --disable-pdf-tagging"


def as_html(path):
    if path.suffix != ".xml":
        return path.read_text("utf-8")
    body = parse_xml(path.read_bytes()).find("body")
    etree.strip_elements(body, "fig", "object-id", "supplementary-material", "{*}math", with_tail=False)
    for caption in body.iterfind(".//table-wrap/caption"):
        label = caption.getparent().find("label")
        caption.tag, caption.text = (
            "figcaption",
            "" if label is None else f"{label.text or ''}".rstrip(".") + ". ",
        )
        for part in caption:
            part.tag, part.tail = "span", " "
        if label is not None:
            label.clear()
    for element in body.iter(etree.Element):
        element.tag = _JATS.get(element.tag, element.tag if element.tag in _KEPT else "span")
    return "<!doctype html><meta charset=utf-8>" + etree.tostring(body, encoding="unicode", method="html")


def printed(html, pdf):
    if not pdf.exists():
        page = pdf.with_suffix(".html")
        page.write_text(html, "utf-8")
        as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
            options = [*_FLAGS.split(), *as_root, f"--user-data-dir={profile}", f"--print-to-pdf={pdf}"]
            subprocess.run(
                [shutil.which("chromium"), *options, page.as_uri()], check=True, capture_output=True
            )
    return pdf


def squeezed(*texts):
    return re.sub(r"\W", "", unicodedata.normalize("NFKC", "".join(texts))).lower()


def has_one_header(table):
    """Filings put several tables in one element. Read from the HTML, the later ones have the wrong header."""
    cols = [col for col in table.columns if col not in table.label_cols]
    for row in range(max(table.header_rows, default=table.n_rows) + 1, table.n_rows):
        shapes = [shape_of(table.grid[r][c]) for r, c in {table.origin(row, col) for col in cols} if r == row]
        if Shape.FIGURE not in shapes and shapes.count(Shape.TEXT) + shapes.count(Shape.PERIOD) > 1:
            return False
    return bool(table.header_rows)


def triples(document: Document, wanted=lambda table: True):
    found = Counter()
    for table in filter(wanted, (one.table() for one in document.tables)):
        for row in table.body_rows:
            for col in set(table.columns) - set(table.label_cols):
                value = table.value(row, col)
                is_own = table.origin(row, col) == (row, col) and any(map(str.isdigit, table.grid[row][col]))
                if value and value.kind == "number" and is_own:
                    found[
                        squeezed(*table.row_label(row)), squeezed(*table.header_path(col)), value.number
                    ] += 1
    return found


def compare(source: Document, read: Document):
    wanted, got = triples(source), triples(read)
    pairs = [Counter((label, number) for label, _, number in one.elements()) for one in (wanted, got)]
    prose = [Counter(squeezed(p.number, p.text) for p in one.passages) for one in (source, read)]
    sentences = [
        Counter(
            squeezed(sentence)
            for passage in one.passages
            for sentence in re.split(r"(?<=[a-z)]\.) (?=[A-Z])", f"{passage.number} {passage.text}")
            if sentence.endswith(".") and any(map(str.isdigit, sentence))
        )
        for one in (source, read)
    ]
    kinds = {
        "triples": (wanted, got),
        "under one header": (triples(source, has_one_header), got),
        "label and figure": pairs,
        "paragraphs": prose,
        "sentences with figures": sentences,
    }
    return {kind: ((theirs & ours).total(), theirs.total()) for kind, (theirs, ours) in kinds.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--sample", type=int, default=10, help="files from each folder")
    parser.add_argument(
        "--skip", type=int, default=0, help="files to pass over first, such as those tuned on"
    )
    parser.add_argument("--cache", type=Path, help="a folder that keeps the PDFs between runs")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        cache = (args.cache or Path(scratch)).resolve()
        cache.mkdir(exist_ok=True)
        for folder in args.folders:
            files = sorted(path for path in folder.iterdir() if path.stat().st_size < 200_000)
            random.Random(0).shuffle(files)
            for style, css in STYLES.items():
                kept, total = Counter(), Counter()
                for path in files[args.skip : args.skip + args.sample]:
                    html = f"{as_html(path)}<style>{css}</style>"
                    pdf = printed(html, cache / f"{path.stem}.{style.split()[0]}.pdf")
                    for kind, (n_kept, n) in compare(read_document(html, "html"), open_document(pdf)).items():
                        kept[kind] += n_kept
                        total[kind] += n
                shares = (f"{kind} {kept[kind] / max(n, 1):.1%} of {n:,}" for kind, n in total.items())
                print(f"{folder.name}, {style}: {'; '.join(shares)}", flush=True)


if __name__ == "__main__":
    main()
