"""The audit, end to end: read, trace, report."""

import os
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from typing import Any

from tabverify.audit.claims import Checker, findings, located
from tabverify.audit.prose import sentences_of
from tabverify.audit.report import Report
from tabverify.errors import InputError
from tabverify.readers import Document, Passage, open_document, read_document
from tabverify.readers.found import DecimalMark
from tabverify.readers.source import StrPath, naming
from tabverify.table import Table, as_tables

# Given the number of sentences, yields a function to call with the number of further sentences checked.
Progress = Callable[[int], AbstractContextManager[Callable[[int], None]]]


def _no_progress(total: int) -> AbstractContextManager[Callable[[int], None]]:
    return nullcontext(lambda count: None)


def audit_file(
    verifier: Checker,
    path: StrPath,
    *,
    format: str | None = None,
    tables: Iterable[Table | Any] = (),
    encoding: str = "utf-8",
    **options: Any,
) -> Report:
    """Audit a file, whose format its extension tells. The options are those of `audit_text`."""
    tables = as_tables(tables)
    document = open_document(path, format=format, encoding=encoding)
    with naming(path):
        report = _audit(verifier, document, tables, **options)
    return replace(report, name=os.fspath(path))


def audit_text(
    verifier: Checker,
    text: str | bytes,
    *,
    format: str = "markdown",
    tables: Iterable[Table | Any] = (),
    flag_at: float | None = None,
    encoding: str = "utf-8",
    decimal: DecimalMark = None,
    progress: Progress = _no_progress,
) -> Report:
    """Check a document's prose against its own tables and those given beside it.

    tables: Tables, DataFrames or lists of rows.
    flag_at: how probable a refutation must be for the claim to be flagged; by default, as the bundle says.
    decimal: the decimal mark of the document's own tables.
    """
    return _audit(
        verifier, read_document(text, format, encoding), as_tables(tables), flag_at, decimal, progress
    )


def _audit(
    verifier: Checker,
    document: Document,
    beside: list[Table],
    flag_at: float | None = None,
    decimal: DecimalMark = None,
    progress: Progress = _no_progress,
) -> Report:
    if flag_at is not None and not (isinstance(flag_at, int | float) and 0 <= flag_at <= 1):
        raise InputError(f"flag_at must be a number from 0 to 1, not {flag_at!r}")
    own = [found.table(decimal=decimal) for found in document.tables]
    every = [*own, *beside]
    if not every:
        unread = "".join(f"; {note}" for note in document.unread[:3])
        raise InputError(f"the document has no table: give the tables beside it (--table){unread}")
    if not document.passages:
        raise InputError("the document has no prose to check")
    sentences = list(sentences_of(document))
    found = []
    with progress(len(sentences)) as advance:
        for finding in findings(verifier, sentences, every, len(own), "documents", flag_at):
            found += [finding] if finding else []
            advance(1)
    numbers = iter(range(len(own)))
    parts = tuple(part if isinstance(part, Passage) else next(numbers) for part in document.parts)
    n_sentences = sum(sentence.passage.role != "heading" for sentence in sentences)
    claims = tuple(located(document, found))
    return Report(claims, tuple(every), n_sentences, tuple(document.unread), document.source.text, parts)
