"""tabverify check"""

import json

import click

from tabverify.cli import REFUTED
from tabverify.cli.options import Engine, Reading, engine_options, reading_options


@click.command()
@click.argument("path", metavar="TABLE")
@click.argument("statements", metavar="STATEMENT...", nargs=-1, required=True)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON result a line.")
@reading_options
@engine_options
def check(path: str, statements: tuple[str, ...], as_json: bool, reading: Reading, engine: Engine) -> None:
    """Check statements against a table.

    TABLE is a file, or - for standard input. The exit status is 0 if nothing is refuted, 1 if something
    is, and 2 on an error.
    """
    table = reading.read(path)
    results = engine.load().check_many(table, statements)
    if as_json:
        for result in results:
            click.echo(json.dumps(result.to_dict()))
    else:
        from tabverify.output.terminal import console, print_result

        out = console()
        for number, result in enumerate(results):
            if number:
                out.print()
            print_result(out, table, result)
    if any(result.label == "refuted" for result in results):
        raise SystemExit(REFUTED)
