"""A check from the server's page: files or pasted text in; the report, the ledger and the tables as read out.

The page and this module change together, so their fields are no public API. Errors speak of its controls.
"""

import base64
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from tabverify.audit import Report, audit_text
from tabverify.errors import InputError
from tabverify.inputs import tables_in
from tabverify.output.html_report import page
from tabverify.output.ledger import ledger_csv, ledger_xlsx
from tabverify.output.overview import readings
from tabverify.output.text import counted
from tabverify.readers import document_format_of, read_document
from tabverify.readers.source import naming
from tabverify.requests import check_fields, within_limit
from tabverify.serve.pasted import is_only_a_table, pasted_tables
from tabverify.table import Table
from tabverify.verifier import Verifier

_TEXTS = ("text", "table", "question", "decimal", "encoding")
_MOST_LISTED = 60  # columns, or total rows, of one table
_SWAPPED = "The boxes seem to be swapped: the table is under Text, and the text under Tables."
# The readers' advice names options of the command line.
_ADVICE = {
    r"name its encoding with --encoding.*": "choose its encoding under Options",
    r"give the decimal mark with --decimal.*": "choose the decimal mark under Options",
    r"give --format \((.*)\)": r"save it with the ending of its format (\1)",
    r"give it beside a document": "choose it under Tables",
    r"the document has no table.*": "the text has no table of its own: choose or paste one under Tables",
}
File = tuple[str, bytes]


def review(verifier: Verifier, fields: Mapping[str, Any], progress: Any) -> dict[str, Any]:
    try:
        report, html = _check(verifier, fields, progress)
    except InputError as error:
        message = str(error)
        for advice, ours in _ADVICE.items():
            message = re.sub(advice, ours, message)
        raise type(error)(message) from None
    return {
        "report": html,
        "xlsx": base64.b64encode(ledger_xlsx(report)).decode(),
        "csv": base64.b64encode(ledger_csv(report)).decode(),
        "tables": [_understood(report.table_name(n), table) for n, table in enumerate(report.tables)],
    }


def _check(verifier: Verifier, fields: Mapping[str, Any], progress: Any) -> tuple[Report, str]:
    check_fields(fields, (*_TEXTS, "document", "files"))
    texts = [fields.get(name) or "" for name in _TEXTS]
    if any(type(text) is not str for text in texts) or not isinstance(fields.get("files") or [], list):
        raise InputError("the request did not come from this page: reload it")
    text, pasted, question, decimal, encoding = texts
    reading: dict[str, Any] = {"encoding": encoding or "utf-8", "decimal": decimal or None}
    document = _file(fields["document"]) if fields.get("document") else None
    if not (document or text.strip()):
        raise InputError("Choose a document or paste some text under Text.")
    if not document and is_only_a_table(text):
        swapped = pasted.strip() and not is_only_a_table(pasted)
        raise InputError(
            _SWAPPED if swapped else "The Text box holds only a table: add what is said about it."
        )
    tables = list(within_limit(_tables(pasted, map(_file, fields.get("files") or []), reading)))
    if question.strip():
        if not tables:
            raise InputError("An answer is checked only against tables beside it: add one under Tables.")
        verdict = verifier.guard(
            _answer(document, reading["encoding"]) if document else text, tables, question
        )
        report = replace(verdict.report, name=document[0] if document else "Answer")
        return report, page(report, verdict, question)
    if document:
        with naming(document[0]):
            format = document_format_of(document[0])
            report = audit_text(
                verifier, document[1], format=format, tables=tables, progress=progress, **reading
            )
    else:
        report = audit_text(verifier, text, format=_format(text), tables=tables, progress=progress, **reading)
    report = replace(report, name=document[0] if document else "Pasted text")
    return report, page(report)


def _format(text: str) -> str:
    """Of pasted text. Markdown covers plain text, and HTML tables within it."""
    if re.match(r"\s*<(?:!doctype|html|body|div|p|h\d)\b", text, re.I):
        return "html"
    return "latex" if "\\begin{" in text else "markdown"


def _file(given: Any) -> File:
    try:
        return str(given["name"]), base64.b64decode(given["data"], validate=True)
    except (TypeError, KeyError, ValueError):
        raise InputError("a file did not arrive whole: choose it again") from None


def _tables(pasted: str, files: Iterator[File], reading: dict[str, Any]) -> Iterator[Table]:
    for name, content in files:
        yield from tables_in(name, content, **reading)
    if pasted.strip():
        yield from pasted_tables(pasted, reading["decimal"])


def _answer(document: File, encoding: str) -> str:
    name, content = document
    with naming(name):
        if (format := document_format_of(name)) not in ("markdown", "text"):
            raise InputError("with a question, the answer must be pasted, or a .md or .txt file")
        return read_document(content, format, encoding).source.text


def _understood(name: str, table: Table) -> dict[str, Any]:
    cols, totals = table.columns[:_MOST_LISTED], sorted(table.total_rows)[:_MOST_LISTED]
    columns = [
        [
            " > ".join(table.header_path(col)) or "(no heading)",
            *readings(table, col, table.body_rows),
            table.doubt(col),
        ]
        for col in cols
    ]
    notes = {
        "Caption": table.caption,
        "Total rows": "; ".join(", ".join(table.row_label(row)) or f"row {row + 1}" for row in totals),
        "Columns not listed": str(len(table.columns) - len(cols) or ""),
    }
    size = f"{counted(len(table.body_rows), 'row')}, {counted(len(table.columns), 'column')}"
    return {
        "name": name,
        "size": f"{size}, {counted(len(table.header_rows), 'header row')}",
        "notes": [f"{label}: {note}" for label, note in notes.items() if note],
        "columns": columns,
    }
