"""Writers that save one table in every format, for the property and fuzz tests."""

import csv
import html
import io
import json
import re

import pytest
from openpyxl import Workbook


def cells_of(rows, spans):
    """Each row's (col, text, n_rows, n_cols), without the places that a span covers."""
    sizes = {(row, col): (n_rows, n_cols) for row, col, n_rows, n_cols in spans}
    covered = {(row + r, col + c) for (row, col), (h, w) in sizes.items() for r in range(h) for c in range(w)}
    return [
        [
            (c, text, *sizes.get((r, c), (1, 1)))
            for c, text in enumerate(row)
            if (r, c) in sizes or (r, c) not in covered
        ]
        for r, row in enumerate(rows)
    ]


def delimited(delimiter):
    def write(rows, spans, n_header):
        csv.writer(file := io.StringIO(), delimiter=delimiter).writerows(rows)
        return file.getvalue()

    return write


def markdown(rows, spans, n_header):
    lines = [" | ".join(re.sub(r"[|*_`\[<&$]", r"\\\g<0>", text) for text in row) for row in rows]
    lines.insert(1, " | ".join(["---"] * len(rows[0])))
    return "".join(f"| {line} |\n" for line in lines)


def sections(lines, n_header):
    return f"<thead>{''.join(lines[:n_header])}</thead><tbody>{''.join(lines[n_header:])}</tbody>"


def html_table(rows, spans, n_header):
    lines = [
        "<tr>"
        + "".join(f'<td rowspan="{h}" colspan="{w}">{html.escape(t)}</td>' for _, t, h, w in row)
        + "</tr>\n"
        for row in cells_of(rows, spans)
    ]
    return f"<table>{sections(lines, n_header)}</table>"


def jats(rows, spans, n_header):
    return f"<article><table-wrap>{html_table(rows, spans, n_header)}</table-wrap></article>"


def cals(rows, spans, n_header):
    entry = '<entry namest="c{}" nameend="c{}" morerows="{}">{}</entry>'.format
    lines = [
        "<row>" + "".join(entry(c, c + w - 1, h - 1, html.escape(t)) for c, t, h, w in row) + "</row>\n"
        for row in cells_of(rows, spans)
    ]
    columns = "".join(f'<colspec colname="c{c}"/>' for c in range(len(rows[0])))
    return f"<table><tgroup>{columns}{sections(lines, n_header)}</tgroup></table>"


def semtabfact(rows, spans, n_header):
    cell = '<cell row-start="{}" row-end="{}" col-start="{}" col-end="{}" text="{}"/>'.format
    lines = [
        "<row>" + "".join(cell(r, r + h - 1, c, c + w - 1, html.escape(t)) for c, t, h, w in row) + "</row>\n"
        for r, row in enumerate(cells_of(rows, spans))
    ]
    return f"<document><table>{''.join(lines)}</table></document>"


def latex(rows, spans, n_header):
    lines = []
    for row in cells_of(rows, spans):
        cells, col = [], 0
        for c, text, h, w in row:
            text = re.sub(r"[%$&#_]", r"\\\g<0>", text)
            text = rf"\multirow{{{h}}}{{*}}{{{text}}}" if h > 1 else text
            cells += [""] * (c - col) + [rf"\multicolumn{{{w}}}{{c}}{{{text}}}" if w > 1 else text]
            col = c + w
        lines.append(" & ".join(cells) + " \\\\\n")
    lines.insert(n_header, "\\midrule\n")
    return (
        f"\\begin{{tabular}}{{{'l' * len(rows[0])}}}\\toprule\n{''.join(lines)}\\bottomrule\\end{{tabular}}"
    )


NUMBERS = [  # what a cell shows, its number format, and the stored number as a share of the shown one
    (r"-?[1-9]\d{0,2}(,\d{3})*", "#,##0", 1),
    (r"\d+\.\d%", "0.0%", 0.01),
    (r"\$\d+\.\d\d", '"$"0.00', 1),
    (r"\(\d+\)", "0;(0)", -1),
]


def xlsx(rows, spans, n_header):
    book = Workbook()
    for r, row in enumerate(rows, 1):
        for c, text in enumerate(row, 1):
            cell = book.active.cell(r, c, text or None)
            for pattern, code, factor in NUMBERS:
                if re.fullmatch(pattern, text):
                    cell.value, cell.number_format = float(re.sub(r"[^-\d.]", "", text)) * factor, code
    for row, col, h, w in spans:
        book.active.merge_cells(None, row + 1, col + 1, row + h, col + w)
    book.save(file := io.BytesIO())
    return file.getvalue()


def records(rows):
    return [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]


@pytest.fixture(scope="session")
def writers():
    """File name -> (writer, whether the format can hold spans and several header rows)."""
    return {
        "comma.csv": (delimited(","), False),
        "semicolon.csv": (delimited(";"), False),
        "pipe.csv": (delimited("|"), False),
        "table.tsv": (delimited("\t"), False),
        "table.md": (markdown, False),
        "table.json": (lambda rows, *_: json.dumps(records(rows)), False),
        "table.jsonl": (lambda rows, *_: "\n".join(map(json.dumps, records(rows))), False),
        "table.html": (html_table, True),
        "jats.xml": (jats, True),
        "cals.xml": (cals, True),
        "semtabfact.xml": (semtabfact, True),
        "table.tex": (latex, True),
        "table.xlsx": (xlsx, True),
    }
