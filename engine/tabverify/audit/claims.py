"""From sentences to the claims of a report."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple, Protocol

from tabverify.audit.prose import Sentence
from tabverify.audit.report import Claim
from tabverify.audit.routing import Router
from tabverify.audit.tracing import Tracer, amounts, settled
from tabverify.ensemble import Ensemble
from tabverify.parse.reasoner import not_understood
from tabverify.parse.texts import Text, read_text
from tabverify.parse.verdict import Settled, result_of
from tabverify.readers import Document
from tabverify.result import Figure, Result
from tabverify.scorers.base import Query
from tabverify.table import Table

_GUESSED_AT = 0.5  # what a flag needs from a bundle that has no reasoner


class Checker(Protocol):
    """What an audit needs of a Verifier."""

    ensemble: Ensemble
    confidence: float


class Finding(NamedTuple):
    sentence: Sentence
    result: Result  # of the sentence with its list number
    table: int | None


def findings(
    verifier: Checker,
    sentences: Sequence[Sentence],
    tables: Sequence[Table],
    n_own: int,
    kind: str,
    flag_at: float | None = None,
    texts: Sequence[Text] = (),
    question: str = "",
) -> Iterator[Finding | None]:
    """For each sentence, its verdict; None if it claims nothing of the tables.

    kind: "documents", where most sentences speak of other things, or "answers", where each must be backed.
    texts: the sentences as read, if the caller knows their figures better.
    """
    texts = texts or [read_text(sentence.text) for sentence in sentences]
    reasoner = verifier.ensemble.reasoner
    if reasoner is None:
        router = Router(tables, n_own)
        yield from (
            _guessed(verifier, router, tables, *one, flag_at) for one in zip(sentences, texts, strict=True)
        )
        return
    least = dict(reasoner.least[kind]) | ({} if flag_at is None else {"refuted": flag_at})
    tracer, asked = Tracer(reasoner.parser, tables, n_own, texts), read_text(question)
    for sentence, text in zip(sentences, texts, strict=True):
        is_prose = sentence.passage.role != "heading" and not sentence.text.endswith("?")
        if not (amounts(text) or is_prose or (kind == "answers" and not sentence.text.endswith("?"))):
            yield None
        elif not reasoner.can_read(text):
            yield _too_long(sentence, text) if text.words else None
        elif claims := [
            _unasked(one, asked) for one in settled(reasoner, tracer.tried(sentence, text), kind, least)
        ]:
            result, table = result_of(sentence.text, claims, least)
            result = verifier.ensemble.signed(result).if_confident(verifier.confidence)
            # A document's sentence with no figure is listed only if a table settles it.
            is_open = kind == "answers" and any(one.status for one in claims)
            is_listed = result.figures or result.label != "unknown" or is_open
            yield Finding(sentence, result, table if table >= 0 else None) if is_listed else None
        else:
            yield None


def _unasked(claim: Settled, question: Text) -> Settled:
    """A figure that repeats the question is no claim of the answer, unless the tables settle it."""
    figure, proof = claim.judged.part.figure, claim.proof
    is_false_bound = (
        claim.status and proof and proof.steps[0] not in ("equals", "about") and proof.holds is False
    )
    asked = {(one.value.amount, one.value.unit) for one in question.mentions}
    is_asked = figure and (figure.value.amount, figure.value.unit) in asked
    return (
        claim.dismissed() if is_asked and claim.status in (None, "untraced") and not is_false_bound else claim
    )


def _untraced(text: Text) -> tuple[Figure, ...]:
    return tuple(Figure(one.start, one.end, one.text, "untraced") for one in amounts(text))


def _too_long(sentence: Sentence, text: Text) -> Finding:
    result = not_understood(sentence.text, None, "The sentence is too long to read.")
    return Finding(sentence, replace(result, figures=_untraced(text)), None)


def _guessed(
    verifier: Checker,
    router: Router,
    tables: Sequence[Table],
    sentence: Sentence,
    text: Text,
    flag_at: float | None,
) -> Finding | None:
    routes = router.routes(sentence, amounts(text))
    if not routes or sentence.passage.role == "heading":
        return None
    results = verifier.ensemble.decide([Query(tables[route.table], sentence.text) for route in routes])
    order = ("entailed", "refuted", "unknown")
    result, route = min(zip(results, routes, strict=True), key=lambda one: order.index(one[0].label))
    least = (_GUESSED_AT if flag_at is None else flag_at) if result.label == "refuted" else 0.0
    result = replace(result.if_confident(max(least, verifier.confidence)), figures=_untraced(text))
    return Finding(sentence, result, route.table)


def located(document: Document, found: Sequence[Finding]) -> Iterator[Claim]:
    """The findings as claims, with their own and their figures' offsets into the source."""
    source = document.source
    for _, group in groupby(found, key=lambda one: one.sentence.part):
        own = [(one, without_number(one)) for one in group]
        passage = own[0][0].sentence.passage
        spans = [(one.sentence.start, one.sentence.end) for one, _ in own]
        figures = [
            (one.sentence.start + x.start, one.sentence.start + x.end)
            for one, result in own
            for x in result.figures
        ]
        places, figure_places = (
            iter(source.locate(passage.text, passage.start, passage.end, part) if part else ())
            for part in (spans, figures)
        )
        for (one, result), span, (start, end) in zip(own, spans, places, strict=True):
            placed = tuple(_bare(figure, *next(figure_places), source.text) for figure in result.figures)
            yield Claim(
                result.statement,
                start,
                end,
                source.line(start),
                one.table,
                result,
                one.sentence.part,
                span,
                placed,
                document.place(start),
            )


def without_number(finding: Finding) -> Result:
    """A list number is read with its item, but is no part of the item's text, nor a figure."""
    result, skip = finding.result, len(finding.sentence.number)
    figures = tuple(
        replace(x, start=x.start - skip, end=x.end - skip) for x in result.figures if x.start >= skip
    )
    return replace(result, statement=result.statement[skip:], figures=figures) if skip else result


def _bare(figure: Figure, start: int, end: int, source: str) -> Figure:
    """A figure at its place in the source, less any emphasis around it."""
    at = source.find(figure.text, start, end)
    return (
        replace(figure, start=start, end=end)
        if at < 0
        else replace(figure, start=at, end=at + len(figure.text))
    )
