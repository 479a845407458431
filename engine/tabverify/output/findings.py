"""What a reviewer goes through: each figure, and each claim whose figures do not tell its verdict."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from rapidfuzz.distance import LCSseq
from rapidfuzz.fuzz import partial_ratio_alignment

from tabverify.output.text import counted
from tabverify.readers import Passage

if TYPE_CHECKING:
    from tabverify.audit import Claim, Report
    from tabverify.result import Figure

STATUSES = ("refuted", "confirmed", "untraced")
STATUS_OF = {"refuted": "refuted", "entailed": "confirmed", "unknown": "untraced"}
Cell = tuple[int, int, int]  # table, row, col


class Finding(NamedTuple):
    claim: Claim
    figure: Figure | None = None  # None for the claim as a whole

    @property
    def status(self) -> str:
        return self.figure.status if self.figure else STATUS_OF[self.claim.label]

    @property
    def word(self) -> str:
        """The status as the JSON has it: a claim is entailed where a figure is confirmed."""
        return self.figure.status if self.figure else self.claim.label

    @property
    def calculation(self) -> str:
        if self.figure and (self.figure.calculation or self.figure.cells):
            return self.figure.calculation or ""
        return self.claim.result.explanation

    @property
    def cells(self) -> list[Cell]:
        """Those that decide, without the headers that lead to them."""
        if self.figure:
            return [(table, row, col) for table, row, col in self.figure.cells]
        table, evidence = self.claim.table, self.claim.result.evidence
        deciding = [cell for cell in evidence if cell.role == "value"] or evidence
        return [] if table is None else [(table, cell.row, cell.col) for cell in deciding]


def findings_of(claim: Claim) -> list[Finding]:
    """ "Asia led with 90 stores" can be refuted though its figure is right, and is then a finding too."""
    figures = [Finding(claim, figure) for figure in sorted(claim.figures, key=lambda one: one.start)]
    told = STATUS_OF[claim.label] in {finding.status for finding in figures}
    return figures if told else [*figures, Finding(claim)]


def findings(claims: Sequence[Claim]) -> list[Finding]:
    return [finding for claim in claims for finding in findings_of(claim)]


def figure_counts(claims: Sequence[Claim]) -> Counter[str]:
    return Counter(figure.status for claim in claims for figure in claim.figures)


def figure_summary(claims: Sequence[Claim]) -> str:
    counts = figure_counts(claims)
    each = ", ".join(f"{counts[status]:,} {status}" for status in STATUSES)
    return f"{counted(counts.total(), 'figure')}: {each}."


def flag_lines(report: Report, claim: Claim) -> Iterator[str]:
    """Why a claim is not entailed, for a terminal."""
    table = "" if claim.table is None else f"{report.table_name(claim.table)}: "
    yield table + claim.result.explanation
    for figure in claim.figures:
        if figure.status == "refuted" and figure.expected:
            yield f"{figure.text} should be {figure.expected}."
    if untraced := [figure.text for figure in claim.figures if figure.status == "untraced"]:
        yield f"Untraced: {'; '.join(untraced)}"


def not_checked(report: Report) -> Iterator[str]:
    """What a report's silence does not vouch for."""
    figures, claims = figure_counts(report.claims), report.counts
    if not (figures["confirmed"] or figures["refuted"] or claims["entailed"] or claims["refuted"]):
        yield "Nothing in this text could be checked against the tables."
    if figures["untraced"]:
        yield f"{counted(figures['untraced'], 'figure')} could not be traced to a table, and may be wrong."
    if claims["unknown"]:
        yield f"{counted(claims['unknown'], 'claim')} could not be decided as a whole."
    prose = {
        n
        for n, part in enumerate(report.parts)
        if isinstance(part, Passage) and part.role in ("paragraph", "item")
    }
    if silent := len(prose - {claim.part for claim in report.claims}):
        yield f"No claim was found in {silent:,} of {counted(len(prose), 'paragraph')}."
    yield from report.unread


def figure_span(source: str, claim: Claim, figure: Figure, after: int) -> tuple[int, int]:
    """Where a figure, whose offsets are into the source, stands in the text that a reader sees."""
    text, size = claim.text, len(figure.text)
    if source[claim.start : claim.end] == text and after <= figure.start - claim.start:
        return figure.start - claim.start, min(figure.end - claim.start, len(text))
    before, rest = source[claim.start : figure.start], source[figure.end : claim.end]
    starts = [match.start() for match in re.compile(f"(?={re.escape(figure.text)})").finditer(text, after)]
    if starts:
        # The text is the source without its markup, so at the right place both sides fit best.
        start = max(
            starts,
            key=lambda at: LCSseq.similarity(text[:at], before) + LCSseq.similarity(text[at + size :], rest),
        )
        return start, start + size
    near = partial_ratio_alignment(figure.text, text[after:])
    return (after + near.dest_start, after + near.dest_end) if near else (after, after)
