"""A report's findings as a sheet, one a row. A spreadsheet must never take users' text for a formula."""

from __future__ import annotations

import csv
import io
import os
import re
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import TYPE_CHECKING

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Alignment, Font
from openpyxl.utils import get_column_letter

from tabverify.errors import InputError
from tabverify.output.findings import Cell, findings
from tabverify.output.text import counted

if TYPE_CHECKING:
    from tabverify.audit import Report

# Each column's heading, and its width in a workbook.
_COLUMNS = {
    "Place": 24,
    "Figure": 14,
    "Status": 12,
    "Expected": 14,
    "Calculation": 44,
    "Table": 28,
    "Cells": 44,
    "Claim": 60,
    "Verdict on the claim": 14,
}
_MOST_CELLS = 20
_LONGEST = 32_767  # characters in a workbook's cell
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def writer_for(path: str) -> Callable[[Report], bytes]:
    writers = {".csv": ledger_csv, ".xlsx": ledger_xlsx}
    if writer := writers.get(os.path.splitext(path)[1].lower()):
        return writer
    raise InputError(f"the ledger's name must end in .xlsx or .csv, not {path}")


def ledger_csv(report: Report) -> bytes:
    """CSV has no types, so text that starts like a formula gets an apostrophe before it."""
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(
        [f"'{cell}" if cell.lstrip().startswith(_FORMULA_STARTS) else cell for cell in row]
        for row in _rows(report)
    )
    return text.getvalue().encode("utf-8-sig")  # Excel needs the mark to read UTF-8


def ledger_xlsx(report: Report) -> bytes:
    book = Workbook(write_only=True)
    sheet = book.create_sheet("Ledger")
    sheet.freeze_panes = "A2"
    for number, width in enumerate(_COLUMNS.values(), 1):
        sheet.column_dimensions[get_column_letter(number)].width = width
    bold, wrapped = Font(bold=True), Alignment(wrap_text=True, vertical="top")
    rows = list(_rows(report))
    sheet.auto_filter.ref = f"A1:{get_column_letter(len(_COLUMNS))}{len(rows)}"
    for row in rows:
        cells = [WriteOnlyCell(sheet, _fitting(text)) for text in row]
        for cell in cells:
            cell.data_type, cell.number_format, cell.alignment = "s", "@", wrapped
            if row is rows[0]:
                cell.font = bold
        sheet.append(cells)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def _fitting(text: str) -> str:
    note = " [cut: longer than a cell holds]"
    return text if len(text) <= _LONGEST else text[: _LONGEST - len(note)] + note


def _rows(report: Report) -> Iterator[list[str]]:
    """What was left out of the audit is listed too, since the ledger travels without the report."""
    yield list(_COLUMNS)
    for finding in findings(report.claims):
        claim, figure, cells = finding.claim, finding.figure, finding.cells
        row = [
            str(claim.place),
            figure.text if figure else "",
            finding.word,
            (figure and figure.expected) or "",
            finding.calculation,
            "; ".join(_title(report, table) for table, _ in groupby(sorted(cell[0] for cell in cells))),
            _listed(report, cells),
            claim.text,
            claim.label,
        ]
        yield [_NOT_XML.sub("\ufffd", text) for text in row]
    for note in report.unread:
        yield ["", "", "not read", "", _NOT_XML.sub("\ufffd", note), "", "", "", ""]


def _title(report: Report, index: int) -> str:
    return ": ".join(dict.fromkeys(filter(None, [report.table_name(index), report.tables[index].caption])))


def _listed(report: Report, cells: list[Cell]) -> str:
    entries = []
    for index, row, col in cells[:_MOST_CELLS]:
        table = report.tables[index]
        labels = () if col in table.label_cols else table.row_label(row)
        name = ", ".join([*labels, *table.header_path(col)]) or f"row {row}, column {col}"
        entries.append(f"{name}: {table.grid[row][col]}")
    more = len(cells) - len(entries)
    return "; ".join(entries) + (f"; and {counted(more, 'more cell')}" if more else "")
