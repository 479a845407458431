"""Open a batch's input and output by their names, without losing a file that is already there."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedIOBase
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import BinaryIO, Literal, NamedTuple, cast

from tabverify.bulk.journal import Journal
from tabverify.bulk.lines import Chunk, read_lines
from tabverify.bulk.tables import Tables
from tabverify.errors import InputError

Existing = Literal["refuse", "resume", "overwrite"]
_SPOOL_BYTES = 2**24  # past this, requests to answer again wait on disk


class Run(NamedTuple):
    """What is left to answer, where the answers go, and what an earlier run had written."""

    chunks: Iterator[Chunk]
    sink: BinaryIO
    requests: int = 0
    errors: int = 0
    outdated: int = 0  # answers dropped because a table file had changed


@contextmanager
def open_requests(source: str, size: int) -> Iterator[Iterator[Chunk]]:
    path = Path(source)
    if source == "-":
        yield read_lines(cast(BufferedIOBase, sys.stdin.buffer), size)
    elif _is_parquet(path) or (path.is_dir() and any(path.rglob("*.parquet"))):
        from tabverify.bulk.parquet import read_parquet

        yield read_parquet(path, size)
    else:
        with path.open("rb") as file:
            yield read_lines(file, size)


@contextmanager
def open_run(
    source: str, output: Path | None, existing: Existing, size: int, tables: Tables
) -> Iterator[Run]:
    with open_requests(source, size) as chunks:
        if output is None:
            yield Run(chunks, sys.stdout.buffer)
            return
        protect_input(source, output)
        if not _is_parquet(output):
            with _lines_run(output, chunks, existing, tables) as run:
                yield run
            return

        from tabverify.bulk.parquet import write_parquet

        # A Parquet file is unreadable until it is closed, so answers gather in one that can be resumed.
        partial = output.with_name(f"{output.name}.partial")
        if _holds_data(output) and existing != "overwrite" and not partial.exists():
            raise InputError(f"{output} exists, and is not an unfinished run: --overwrite replaces it")
        with _lines_run(partial, chunks, existing, tables) as run:
            yield run
        write_parquet(partial, output)
        partial.unlink()


def protect_input(source: str, output: Path) -> None:
    if output.exists() and os.path.samestat(output.stat(), os.stat(0 if source == "-" else source)):
        raise InputError(f"{output} is the input: choose another --output")


@contextmanager
def _lines_run(path: Path, chunks: Iterator[Chunk], existing: Existing, tables: Tables) -> Iterator[Run]:
    if existing == "resume":
        with SpooledTemporaryFile(_SPOOL_BYTES) as spool:
            journal = Journal(path, chunks, tables, spool)
            with journal.reopen() as sink:
                yield Run(journal.remaining, sink, journal.requests, journal.errors, journal.outdated)
        return
    if existing == "refuse" and _holds_data(path):
        raise InputError(f"{path} exists: --resume goes on from it, --overwrite replaces it")
    with path.open("wb") as sink:
        yield Run(chunks, sink)


def _is_parquet(path: Path) -> bool:
    return path.suffix.lower() == ".parquet"


def _holds_data(path: Path) -> bool:
    return path.is_file() and path.stat().st_size > 0
