"""The audit, end to end: read, find claims, route, check, report."""

import os
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from itertools import groupby
from typing import Any

from tabverify.audit.claims import Candidate, ClaimFinder
from tabverify.audit.report import Claim, Report
from tabverify.audit.routing import Place, Router
from tabverify.audit.verdicts import FLAG_AT, Judge, Verdict
from tabverify.errors import InputError
from tabverify.readers import Document, Passage, document_format_of, read_document
from tabverify.readers.found import DecimalMark
from tabverify.readers.source import StrPath, naming, read_bytes
from tabverify.result import Result
from tabverify.table import Table
from tabverify.verifier import Verifier

# Given the number of claims, yields a function to call with the number of further claims checked.
Progress = Callable[[int], AbstractContextManager[Callable[[int], None]]]


def audit_file(
    verifier: Verifier,
    path: StrPath,
    *,
    format: str | None = None,
    tables: Iterable[Table | Any] = (),
    **options: Any,
) -> Report:
    """Audit a file, whose format its extension tells. The options are those of `audit_text`."""
    tables = _beside(tables)
    with naming(path):
        report = audit_text(
            verifier, read_bytes(path), format=format or document_format_of(path), tables=tables, **options
        )
    return replace(report, name=os.fspath(path))


def audit_text(
    verifier: Verifier,
    text: str | bytes,
    *,
    format: str = "markdown",
    tables: Iterable[Table | Any] = (),
    flag_at: float = FLAG_AT,
    encoding: str = "utf-8",
    decimal: DecimalMark = None,
    progress: Progress = lambda total: nullcontext(lambda count: None),
) -> Report:
    """Check a document's prose against its own tables and those given beside it.

    tables: Tables, DataFrames or lists of rows.
    flag_at: how probable a calculation must make a refutation for the claim to be flagged.
    decimal: the decimal mark of the document's own tables.
    """
    if not (isinstance(flag_at, int | float) and 0 <= flag_at <= 1):
        raise InputError(f"flag_at must be a number from 0 to 1, not {flag_at!r}")
    document = read_document(text, format, encoding)
    own: list[Table] = []
    parts: list[Passage | int] = []
    places, place = [], Place(0, 0, "")
    for order, part in enumerate(document.parts):
        if isinstance(part, Passage):
            place = Place(order, order, part.text) if part.role == "heading" else place
            parts.append(part)
        else:
            parts.append(len(own))
            own.append(part.table(decimal=decimal))
        places.append(place._replace(order=order))
    every = [*own, *_beside(tables)]
    if not every:
        raise InputError("the document has no table: give the tables beside it (--table)")
    if len(parts) == len(own):
        raise InputError("the document has no prose to check")

    router = Router(every, [place for place in places if isinstance(parts[place.order], int)])
    finder = ClaimFinder(router)
    found = [
        (place.order, candidate)
        for part, place in zip(parts, places, strict=True)
        if isinstance(part, Passage)
        for candidate in finder.read(part, place)
    ]
    with progress(len(found)) as advance:
        verdicts = Judge(verifier, every, router, flag_at).decide(
            [candidate for _, candidate in found], advance
        )
    kept = [
        (*one, verdict) for one, verdict in zip(found, verdicts, strict=True) if _is_claim(one[1], verdict)
    ]
    claims = [
        claim
        for order, group in groupby(kept, key=lambda one: one[0])
        for claim in _claims(document, order, [one[1:] for one in group])
    ]
    unread = tuple(document.unread)
    return Report(tuple(claims), tuple(every), finder.n_sentences, unread, document.source.text, tuple(parts))


def _beside(tables: Iterable[Table | Any]) -> list[Table]:
    if isinstance(tables, str | os.PathLike | Table) or hasattr(type(tables), "columns"):
        tables = [tables]
    tables = list(tables)
    if any(isinstance(table, str | os.PathLike) for table in tables):
        raise InputError("a table must be a Table, rows or a DataFrame: read a file with read_table")
    return [table if isinstance(table, Table) else Table(table) for table in tables]


def _is_claim(candidate: Candidate, verdict: Verdict | None) -> bool:
    """A sentence with no figure or comparison, which no table settles, was never a claim about one."""
    if verdict is None or candidate.certain:
        return True
    return verdict[1].label != "unknown" or verdict[1].reason == "low_confidence"


def _claims(
    document: Document, order: int, judged: list[tuple[Candidate, Verdict | None]]
) -> Iterable[Claim]:
    passage = document.parts[order]
    assert isinstance(passage, Passage)
    source = document.source
    located = source.locate(passage.text, passage.start, passage.end, [one.span for one, _ in judged])
    for (candidate, verdict), (start, end) in zip(judged, located, strict=True):
        text = passage.text[slice(*candidate.span)]
        table, result = (verdict[0].table, verdict[1]) if verdict else (None, _unchecked(text, candidate))
        yield Claim(text, start, end, source.line(start), table, result, order, candidate.span)


def _unchecked(text: str, candidate: Candidate) -> Result:
    chances = {"entailed": 0.0, "refuted": 0.0, "unknown": 1.0}
    return Result(text, "unknown", chances, (), candidate.obstacle, reason="not_in_table")
