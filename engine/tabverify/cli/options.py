"""Options that several commands share. Each group reaches its command as one argument."""

from __future__ import annotations

import sys
from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from tabverify.errors import InputError
from tabverify.limits import MAX_BYTES

if TYPE_CHECKING:
    from tabverify.table import Table
    from tabverify.verifier import Verifier

Command = Callable[..., Any]
DEVICES = click.Choice(["cpu", "cuda", "auto"])


class Engine(NamedTuple):
    """The arguments of Verifier."""

    bundle: str | None = None
    device: str = "cpu"
    threads: int | None = None
    confidence: float = 0.0
    guess: bool = False

    def load(self) -> Verifier:
        from tabverify.verifier import Verifier

        return Verifier(*self)


class Reading(NamedTuple):
    """The keyword arguments of read_table."""

    format: str | None = None
    table: str | None = None
    encoding: str = "utf-8"
    header_rows: int | None = None
    decimal: str | None = None
    caption: str | None = None

    def read(self, path: str) -> Table:
        """The table in a file, or for "-" in standard input."""
        from tabverify.readers import parse_table, read_table

        if path != "-":
            return read_table(path, **self._asdict())
        if self.format is None:
            raise InputError("a table on standard input needs --format")
        return parse_table(sys.stdin.buffer.read(MAX_BYTES + 1), **self._asdict())


def _group(name: str, record: Any, *options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        @wraps(command)
        def gathered(**values: Any) -> Any:
            gathered_values = record(*(values.pop(field) for field in record._fields))
            return command(**{name: gathered_values}, **values)

        decorated: Command = gathered
        for option in reversed(options):
            decorated = option(decorated)
        return decorated

    return decorate


json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
bundle_option = click.option("--bundle", metavar="DIR", help="A bundle folder, in place of the packaged one.")
encoding_option = click.option(
    "--encoding", default="utf-8", show_default=True, metavar="NAME", help="The text encoding of table files."
)
decimal_option = click.option(
    "--decimal", type=click.Choice([".", ","]), help="The decimal mark of the tables."
)
guess_option = click.option(
    "--guess", is_flag=True, help="Give the likeliest label, even with no calculation."
)

engine_options = _group(
    "engine",
    Engine,
    bundle_option,
    click.option("--device", type=DEVICES, default="cpu", show_default=True, help="Where the networks run."),
    click.option("--threads", type=click.IntRange(1, 1024), metavar="N", help="How many cores to use."),
    click.option(
        "--confidence",
        type=click.FloatRange(0, 1),
        default=0.0,
        metavar="P",
        help="Answer unknown where the verdict is less probable than this.",
    ),
    guess_option,
)

reading_options = _group(
    "reading",
    Reading,
    click.option("--format", metavar="NAME", help="The file's format, where its extension does not tell."),
    click.option(
        "--table", "--sheet", "table", metavar="NAME", help="One of several, by name or by number from 1."
    ),
    encoding_option,
    click.option("--header-rows", type=click.IntRange(0), metavar="N", help="How many rows are headers."),
    decimal_option,
    click.option("--caption", metavar="TEXT", help='The caption, such as "in millions of euros".'),
)
