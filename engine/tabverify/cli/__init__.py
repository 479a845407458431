"""The `tabverify` command. Each subcommand is the function of its name in the module of its name."""

import io
import os
import sys
from importlib import import_module
from typing import Any

import click

from tabverify import __version__
from tabverify.errors import TabverifyError
from tabverify.output.text import printable

COMMANDS = ("check", "audit", "guard", "show", "batch", "serve", "mcp", "semeval", "eval", "bench")

# Status 1 means "refuted", so no failure may end with it, as it would under click's and Python's defaults.
REFUTED, ERROR, UNVERIFIED, INTERRUPTED, BROKEN_PIPE = 1, 2, 3, 130, 141


def complain(error: Exception) -> None:
    """Print an error's cause on one line."""
    message = str(error)
    if isinstance(error, OSError) and error.strerror:
        message = f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    click.echo(f"Error: {printable(message)}", err=True)


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        return getattr(import_module(f"tabverify.cli.{name}"), name) if name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            try:
                return super().invoke(ctx)
            finally:
                sys.stdout.flush()
        except (click.ClickException, click.exceptions.Exit):
            raise
        except BrokenPipeError:
            # Python flushes standard output again as it exits, and would report the pipe then.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            ctx.exit(BROKEN_PIPE)
        except (KeyboardInterrupt, click.Abort):
            ctx.exit(INTERRUPTED)
        except (TabverifyError, OSError) as error:
            complain(error)
        except Exception:
            sys.excepthook(*sys.exc_info())
        ctx.exit(ERROR)


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="tabverify")
def main() -> None:
    """Check English statements against tables."""
    # These libraries would each start a thread a core, whatever --threads says, and gain nothing by it.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
