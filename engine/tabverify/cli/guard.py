"""tabverify guard"""

from __future__ import annotations

import json
import os
import sys
from collections import Counter
from typing import TYPE_CHECKING, Any

import click

from tabverify.cli import REFUTED, UNVERIFIED
from tabverify.cli.options import Engine, decimal_option, encoding_option, engine_options, json_option
from tabverify.errors import MissingFileError
from tabverify.limits import MAX_BYTES, check_bytes
from tabverify.output.text import counted, printable

if TYPE_CHECKING:
    from tabverify.guard import Verdict

_STATUS = {"pass": 0, "fail": REFUTED, "unverified": UNVERIFIED}
_COLOURS = {"pass": "green", "fail": "red", "refuted": "red"}


@click.command()
@click.argument("answer")
@click.argument("files", metavar="TABLE...", nargs=-1, required=True)
@click.option("--question", metavar="Q", help="What was asked.")
@json_option
@encoding_option
@decimal_option
@engine_options
def guard(
    answer: str, files: tuple[str, ...], question: str | None, as_json: bool, engine: Engine, **reading: Any
) -> None:
    """Check an LLM's answer against the tables that it was written from.

    ANSWER is a file, - for standard input, or the answer itself. The exit status is 0 for pass, 1 for fail,
    3 for unverified, and 2 on an error.
    """
    from tabverify.inputs import tables_in

    text = _text(answer, reading["encoding"])
    tables = [table for file in files for table in tables_in(file, **reading)]
    verdict = engine.load().guard(text, tables, question)
    if as_json:
        click.echo(json.dumps(verdict.to_dict()))
    else:
        _print(verdict)
    raise SystemExit(_STATUS[verdict.status])


def _text(answer: str, encoding: str) -> str:
    from tabverify.readers.source import decode, naming, read_bytes

    if answer == "-":
        data = sys.stdin.buffer.read(MAX_BYTES + 1)
        check_bytes(len(data), "the answer")
        return decode(data, encoding)
    if os.path.exists(answer):
        with naming(answer):
            return decode(read_bytes(answer), encoding)
    # A mistyped file name must not be guarded as if it were the answer.
    extension = os.path.splitext(answer)[1][1:].lower()
    if extension in ("md", "markdown", "txt") or (extension.isalpha() and " " not in answer):
        raise MissingFileError(f"no such file: {answer}")
    return answer


def _print(verdict: Verdict) -> None:
    from tabverify.output.findings import figure_summary, flag_lines

    for claim in verdict.claims:
        if claim.label != "entailed":
            click.echo(f"{_styled(claim.label)}: {printable(claim.text)}")
            click.echo("".join(f"    {printable(line)}\n" for line in flag_lines(verdict.report, claim)))
    if verdict.corrected is not None:
        lines = "".join(f"    {printable(line)}\n" for line in verdict.corrected.splitlines())
        click.echo(f"Corrected:\n{lines}")
    if verdict.feedback:
        click.echo(f"Feedback: {printable(verdict.feedback)}\n")
    click.echo(figure_summary(verdict.claims))
    labels = Counter(claim.label for claim in verdict.claims)
    each = "".join(f", {labels[label]:,} {label}" for label in ("refuted", "unknown") if labels[label])
    click.echo(f"{_styled(verdict.status)}: {counted(len(verdict.claims), 'claim')}{each}.")


def _styled(word: str) -> str:
    return click.style(word, fg=_COLOURS.get(word, "yellow"), bold=True)
