"""tabverify audit"""

from __future__ import annotations

import json
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tabverify.cli import REFUTED
from tabverify.cli.options import Engine, decimal_option, encoding_option, engine_options, json_option
from tabverify.errors import InputError
from tabverify.limits import MAX_BYTES

if TYPE_CHECKING:
    from tabverify.audit import Report


@click.command()
@click.argument("path", metavar="DOCUMENT")
@click.argument("beside", metavar="[TABLE]...", nargs=-1)
@click.option(
    "--table", "--tables", "more", metavar="FILE", multiple=True, help="A file of tables, as TABLE is."
)
@json_option
@click.option("--html", "page", type=click.Path(dir_okay=False), metavar="FILE", help="Write a page to read.")
@click.option(
    "--ledger", type=click.Path(dir_okay=False), metavar="FILE", help="List the figures in .xlsx or .csv."
)
@click.option("--format", metavar="NAME", help="The document's format, where its extension does not tell.")
@click.option(
    "--flag-at", type=click.FloatRange(0, 1), metavar="P", help="Flag a claim when it is this probably wrong."
)
@encoding_option
@decimal_option
@engine_options
def audit(
    path: str,
    beside: tuple[str, ...],
    more: tuple[str, ...],
    as_json: bool,
    page: str | None,
    ledger: str | None,
    format: str | None,
    flag_at: float | None,
    engine: Engine,
    **reading: Any,
) -> None:
    """Check a document's prose against its tables.

    DOCUMENT is Markdown, text, HTML, LaTeX, JATS, DOCX, PDF or a notebook, or - for Markdown on standard
    input. Each TABLE is a file of further tables. The exit status is 0 if nothing is refuted, 1 if something
    is, and 2 on an error.
    """
    from tabverify.audit import audit_file, audit_text
    from tabverify.inputs import tables_in
    from tabverify.output.files import write_whole
    from tabverify.output.progress import progress

    beside += more
    outputs = _outputs(page, ledger, inputs=(path, *beside))
    options: dict[str, Any] = reading | {
        "tables": [table for file in beside for table in tables_in(file, **reading)],
        "progress": lambda total: progress("sentences", total),
    }
    options |= {} if flag_at is None else {"flag_at": flag_at}
    if path == "-":
        text = sys.stdin.buffer.read(MAX_BYTES + 1)
        report = replace(
            audit_text(engine.load(), text, format=format or "markdown", **options), name="stdin"
        )
    else:
        report = audit_file(engine.load(), path, format=format, **options)
    for output, render in outputs.items():
        write_whole(output, render(report))
    if as_json:
        for claim in report.claims:
            click.echo(json.dumps(claim.to_dict()))
    _print(report, quiet=as_json)
    if report.refuted:
        raise SystemExit(REFUTED)


def _outputs(
    page: str | None, ledger: str | None, inputs: Sequence[str]
) -> dict[str, Callable[[Report], bytes]]:
    """Each file to write, and how. A bad name is refused before the work."""
    from tabverify.output.files import protect

    outputs: dict[str, Callable[[Report], bytes]] = {}
    if page:
        protect(inputs, page, "--html")
        outputs[page] = lambda report: report.to_html().encode()
    if ledger:
        from tabverify.output.ledger import writer_for

        protect(inputs, ledger, "--ledger")
        if page and Path(page).resolve() == Path(ledger).resolve():
            raise InputError("--html and --ledger name the same file")
        outputs[ledger] = writer_for(ledger)
    return outputs


def _print(report: Report, quiet: bool) -> None:
    from tabverify.output.findings import figure_summary, flag_lines
    from tabverify.output.text import counted, printable

    for note in report.unread:
        click.echo(printable(f"{report.name}: {note}"), err=True)
    if quiet:
        return
    for claim in report.refuted:
        # A line number finds nothing in a PDF, a Word file or minified HTML.
        is_on_a_line = claim.place.line and not claim.place.file and claim.place.cell is None
        where = f"{report.name}:{claim.line}:" if is_on_a_line else f"{report.name}, {claim.place}:"
        place = click.style(printable(where), bold=True)
        click.echo(f"{place} {click.style('refuted:', fg='red', bold=True)} {printable(claim.text)}")
        click.echo("".join(f"    {printable(line)}\n" for line in flag_lines(report, claim)))
    click.echo(figure_summary(report.claims))
    counts = ", ".join(f"{report.counts[label]:,} {label}" for label in ("refuted", "entailed", "unknown"))
    checked = f"{counted(len(report.claims), 'claim')} in {counted(report.n_sentences, 'sentence')}"
    click.echo(f"{checked}, against {counted(len(report.tables), 'table')}: {counts}.")
