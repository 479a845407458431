"""tabverify semeval"""

from pathlib import Path

import click

from tabverify.cli import ERROR, complain
from tabverify.cli.options import Engine, engine_options
from tabverify.errors import InputError, MissingFileError
from tabverify.output.progress import progress
from tabverify.output.text import counted, printable


@click.command()
@click.argument("in_dir", type=click.Path(path_type=Path))
@click.argument("out_dir", type=click.Path(path_type=Path))
@engine_options
def semeval(in_dir: Path, out_dir: Path, engine: Engine) -> None:
    """Write a SEM-TAB-FACTS submission.

    Each XML file of IN_DIR is copied to OUT_DIR with its verdicts and evidence filled in. It always
    guesses, as the task scores every statement. A file that
    cannot be read is named, the others are still written, and the exit status is 2.
    """
    from tabverify.output.files import write_whole
    from tabverify.output.submission import submission
    from tabverify.readers.semtabfact import read_document
    from tabverify.readers.source import naming

    if not in_dir.is_dir():
        raise MissingFileError(f"no such folder: {in_dir}")
    # macOS adds a hidden twin of every file.
    files = sorted(f for f in in_dir.iterdir() if f.suffix.lower() == ".xml" and not f.name.startswith("."))
    if not files:
        raise InputError(f"{in_dir} holds no XML file")
    if out_dir.exists() and out_dir.samefile(in_dir):
        raise InputError("OUT_DIR must differ from IN_DIR, whose files would be overwritten")
    verifier = engine._replace(guess=True).load()
    out_dir.mkdir(parents=True, exist_ok=True)
    failures = []
    with progress("files", len(files)) as advance:
        for file in files:
            try:
                document = read_document(file)
                with naming(file):
                    filled = submission(document, verifier)
                write_whole(out_dir / file.name, filled)
            except InputError as error:
                failures.append(error)
            advance(1)
    for failure in failures:
        complain(failure)
    if failures:
        raise SystemExit(ERROR)
    click.echo(printable(f"Wrote {counted(len(files), 'file')} to {out_dir}."))
