"""tabverify audit"""

from __future__ import annotations

import json
import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tabverify.cli import REFUTED
from tabverify.cli.options import Engine, encoding_option, engine_options, json_option
from tabverify.errors import InputError
from tabverify.limits import MAX_BYTES

if TYPE_CHECKING:
    from tabverify.audit import Report
    from tabverify.table import Table


@click.command()
@click.argument("path", metavar="DOCUMENT")
@click.argument("beside", metavar="[TABLE]...", nargs=-1)
@click.option(
    "--table", "--tables", "more", metavar="FILE", multiple=True, help="A file of tables, as TABLE is."
)
@json_option
@click.option("--html", "page", type=click.Path(dir_okay=False), metavar="FILE", help="Write a page to read.")
@click.option("--format", metavar="NAME", help="markdown, text, html, latex, xml or docx.")
@click.option(
    "--flag-at", type=click.FloatRange(0, 1), metavar="P", help="Flag a claim when it is this probably wrong."
)
@encoding_option
@click.option("--decimal", type=click.Choice([".", ","]), help="The decimal mark of the tables.")
@engine_options
def audit(
    path: str,
    beside: tuple[str, ...],
    more: tuple[str, ...],
    as_json: bool,
    page: str | None,
    format: str | None,
    flag_at: float | None,
    engine: Engine,
    **reading: Any,
) -> None:
    """Check a document's prose against its tables.

    DOCUMENT is Markdown, text, HTML, LaTeX, JATS or DOCX, or - for Markdown on standard input. Each TABLE
    is a file of further tables. The exit status is 0 if nothing is refuted, 1 if something is, and 2 on an
    error.
    """
    from tabverify.audit import audit_file, audit_text
    from tabverify.output.files import protect, write_whole
    from tabverify.output.progress import progress

    beside += more
    if page:
        protect((path, *beside), page, "--html")
    options: dict[str, Any] = reading | {
        "tables": [table for file in beside for table in _tables(file, reading)],
        "progress": lambda total: progress("claims", total),
    }
    options |= {} if flag_at is None else {"flag_at": flag_at}
    if path == "-":
        text = sys.stdin.buffer.read(MAX_BYTES + 1)
        report = replace(
            audit_text(engine.load(), text, format=format or "markdown", **options), name="stdin"
        )
    else:
        report = audit_file(engine.load(), path, format=format, **options)
    if page:
        write_whole(page, report.to_html().encode())
    if as_json:
        for claim in report.claims:
            click.echo(json.dumps(claim.to_dict()))
    _print(report, quiet=as_json)
    if report.refuted:
        raise SystemExit(REFUTED)


def _tables(file: str, reading: dict[str, Any]) -> list[Table]:
    """A file's tables. One with no name takes the file's, for the report and for "Table 2" in table2.csv."""
    from tabverify.readers import find_tables, format_of
    from tabverify.readers.source import naming, read_bytes

    with naming(file):
        tables = find_tables(read_bytes(file), format_of(file), encoding=reading["encoding"])
        if not tables:
            raise InputError("no table found, or only an empty one")
        return [
            replace(found, name=found.name or Path(file).name).table(decimal=reading["decimal"])
            for found in tables
        ]


def _print(report: Report, quiet: bool) -> None:
    from tabverify.output.text import counted, printable

    for note in report.unread:
        click.echo(printable(f"{report.name}: {note}"), err=True)
    if quiet:
        return
    for claim in report.refuted:
        assert claim.table is not None
        place = click.style(printable(f"{report.name}:{claim.line}:"), bold=True)
        click.echo(f"{place} {click.style('refuted:', fg='red', bold=True)} {printable(claim.text)}")
        if claim.reworded:
            click.echo(printable(f"    Read as: {claim.result.statement}"))
        click.echo(printable(f"    {report.table_name(claim.table)}: {claim.result.explanation}") + "\n")
    counts = ", ".join(f"{report.counts[label]:,} {label}" for label in ("refuted", "entailed", "unknown"))
    checked = f"{counted(len(report.claims), 'claim')} in {counted(report.n_sentences, 'sentence')}"
    click.echo(f"{checked}, against {counted(len(report.tables), 'table')}: {counts}.")
