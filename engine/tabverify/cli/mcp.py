"""tabverify mcp"""

from pathlib import Path

import click

from tabverify.cli.options import Engine, engine_options
from tabverify.errors import MissingExtraError


@click.command()
@click.option(
    "--files",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="DIR",
    help="Let a table be the path of a file in this folder.",
)
@engine_options
def mcp(files: Path | None, engine: Engine) -> None:
    """Serve check and guard as MCP tools, on standard input and output."""
    try:
        from tabverify.serve.mcp import run
    except ModuleNotFoundError as error:
        raise MissingExtraError("tabverify mcp", "mcp") from error

    run(engine.load(), files)
