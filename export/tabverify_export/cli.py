"""`tabverify-export`: train, export and bundle. Each command imports what it needs."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from tabverify.errors import MissingExtraError, TabverifyError
from tabverify_export.paper import commands as paper

_EXTRA = {"lightgbm", "onnx", "optimum", "torch", "tqdm", "transformers"}
FOLDER = click.Path(file_okay=False, path_type=Path)
EXISTING_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


class _Failure(click.ClickException):
    exit_code = 2


class _Group(click.Group):
    """Turns the errors that users can act on into one line."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except ModuleNotFoundError as error:
            if (error.name or "").partition(".")[0] not in _EXTRA:
                raise
            raise _Failure(str(MissingExtraError("tabverify-export", "export"))) from None
        except (TabverifyError, OSError) as error:
            raise _Failure(" ".join(str(error).split())) from None


@click.group(cls=_Group)
def main() -> None:
    """Train tabverify's networks, export them to ONNX and build bundles."""


main.add_command(paper.train)


def _checkpoint(name: str) -> Callable[[Any], Any]:
    return click.option(name, metavar="X", help="paper: a hub name or a local transformers checkpoint.")


@main.command()
@click.argument("out", type=FOLDER)
@click.option("--recipe", type=click.Choice(["default", "paper"]), default="default", show_default=True)
@click.option("--data", type=EXISTING_FOLDER, help="The data folder.")
@click.option("--work", type=FOLDER, help="Keeps checkpoints and finished members.  [default: OUT.work]")
@click.option("--member", "members", multiple=True, help="default: bundle only these members.")
@click.option("--redo", multiple=True, help="default: train this member again.")
@_checkpoint("--tapas")
@_checkpoint("--table-bert")
@_checkpoint("--cell-bert")
@click.option("--precision", type=click.Choice(["int8", "fp16", "fp32"]), help="paper.  [default: int8]")
@paper.settings_option
@paper.no_dev_option
def bundle(
    out: Path,
    recipe: str,
    data: Path | None,
    work: Path | None,
    members: tuple[str, ...],
    redo: tuple[str, ...],
    **paper_options: Any,
) -> None:
    """Build a bundle in the folder OUT. Run it again to go on after an interruption."""
    if recipe == "paper":
        if members or redo:
            raise click.UsageError("--member and --redo belong to the default recipe")
        from tabverify_export.paper.bundle import build_bundle

        paper_options["precision"] = paper_options["precision"] or "int8"
        build_bundle(out, data=data, work=work, **paper_options)
    else:
        if any(paper_options.values()):
            raise click.UsageError(
                "checkpoints, --precision, --settings and --no-dev belong to --recipe paper"
            )
        if data is None:
            raise click.UsageError("the default recipe needs the data folder: give --data")
        from tabverify_export import default

        click.echo(default.build_bundle(out, data, work or Path(f"{out.absolute()}.work"), members, redo))
    click.echo(f"Wrote {out}")


@main.command()
@click.argument("wordnet", type=EXISTING_FOLDER)
@click.argument("vocabulary", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("out", type=click.Path(dir_okay=False, path_type=Path))
def stems(wordnet: Path, vocabulary: Path, out: Path) -> None:
    """Write the engine's list of stems, from WordNet's *.exc files and a file of words."""
    from tabverify_export.stems import write_stems

    write_stems(wordnet, vocabulary.read_text("utf-8").split(), out)
