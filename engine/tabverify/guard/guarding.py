"""The guard, end to end."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal

from tabverify.audit.claims import Checker, findings, located
from tabverify.audit.prose import sentences_of
from tabverify.audit.report import Report
from tabverify.errors import InputError
from tabverify.guard.joins import joined
from tabverify.guard.repair import corrected, feedback
from tabverify.guard.rows import row_claim, row_sentences
from tabverify.guard.verdict import Verdict
from tabverify.limits import check_statement
from tabverify.parse.texts import read_text
from tabverify.readers import Passage, read_document
from tabverify.table import Table, as_tables


def guard(verifier: Checker, answer: str, tables: Any, question: str | None = None) -> Verdict:
    if not isinstance(answer, str):
        raise InputError(f"an answer must be text, not {type(answer).__name__}")
    if not isinstance(question, str | None):
        raise InputError(f"a question must be text, not {type(question).__name__}")
    question = " ".join(check_statement(question).split()) if question and question.strip() else ""
    sources = as_tables(tables)
    if not sources:
        raise InputError("a guard needs at least one table")
    document = read_document(answer, "markdown")
    prose = list(sentences_of(document, question))
    shown = [found.table() for found in document.tables]
    rows = list(row_sentences(document, shown, prose, question))
    join = joined(sources)
    every: Sequence[Table] = [*sources, join.table] if join else sources
    sentences = [*prose, *(row.sentence for row in rows)]
    texts = [*(read_text(sentence.text) for sentence in prose), *(row.text for row in rows)]
    found = list(findings(verifier, sentences, every, 0, "answers", None, texts, question))
    found = [one and join.undone(one) for one in found] if join else found
    claims = list(located(document, [one for one in found[: len(prose)] if one]))
    claims += [
        row_claim(row, one, document) for row, one in zip(rows, found[len(prose) :], strict=True) if one
    ]
    claims.sort(key=lambda claim: claim.start)

    labels = {claim.label for claim in claims}
    is_backed = labels == {"entailed"} and not document.unread
    status: Literal["pass", "fail", "unverified"] = (
        "fail" if "refuted" in labels else "pass" if is_backed else "unverified"
    )
    # The answer's own tables are claims and no sources, so the report shows their rows as prose.
    passages = [
        *(part for part in document.parts if isinstance(part, Passage)),
        *(row.sentence.passage for row in rows),
    ]
    parts = tuple(sorted(passages, key=lambda passage: passage.start))
    owners = {sentence.part: sentence.passage for sentence in sentences}
    places = {id(passage): at for at, passage in enumerate(parts)}
    claims = [replace(claim, part=places[id(owners[claim.part])]) for claim in claims]
    report = Report(tuple(claims), tuple(sources), len(sentences), tuple(document.unread), answer, parts)
    return Verdict(
        status, report.claims, corrected(answer, claims), "" if status == "pass" else feedback(claims), report
    )
