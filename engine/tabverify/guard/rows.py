"""A table inside an answer, as one sentence a row, so that each of its cells is checked."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from tabverify.audit.claims import Finding, without_number
from tabverify.audit.prose import Sentence
from tabverify.audit.report import Claim
from tabverify.parse.context import context_of
from tabverify.parse.texts import Text, read_text
from tabverify.readers import Document, Found, Passage
from tabverify.table import Table

_CELLS = 8  # of one sentence; a wider row takes several


class RowSentence(NamedTuple):
    sentence: Sentence
    text: Text
    cells: Sequence[tuple[int, int]]  # where each cell starts: in the sentence, and in the answer


def row_text(name: str, cells: Sequence[tuple[str, str]]) -> tuple[str, list[int]]:
    """A row as a chat model would list it, and where each cell starts."""
    text, starts = f"{name}:" if name else "", list[int]()
    for heading, cell in cells:
        text += f"{',' if starts else ''} {heading} " if text else f"{heading} "
        starts.append(len(text))
        text += cell
    return text, starts


def row_sentences(
    document: Document, tables: Sequence[Table], prose: Sequence[Sentence], question: str
) -> Iterator[RowSentence]:
    answer, part = document.source.text, len(document.parts)
    for found, table in zip(document.tables, tables, strict=True):
        context = context_of(question, [one.text for one in prose if one.passage.start < found.start])
        places = _places(answer, found, table)
        for row in table.body_rows:
            label = next(
                (col for col in table.label_cols if table.value(row, col) is None or len(table.columns) > 1),
                None,
            )
            before = [
                col
                for col in table.columns
                if label is not None and col < label and table.grid[row][col].rstrip(".").isdigit()
            ]
            number = f"{table.grid[row][before[0]].rstrip('.')}. " if before else ""
            cols = [
                col
                for col in table.columns
                if col not in (*table.label_cols, *before) and table.grid[row][col]
            ]
            for first in range(0, max(len(cols), 1), _CELLS):
                own = cols[first : first + _CELLS]
                name = " ".join(table.row_label(row))
                text, starts = row_text(
                    name, [(" ".join(table.header_path(col)), table.grid[row][col]) for col in own]
                )
                start = min(places[row, col] for col in table.columns) if not first else places[row, own[0]]
                last = max(own or table.columns, key=lambda col: places[row, col])
                passage = Passage(text, start, places[row, last] + len(table.grid[row][last]), "item")
                sentence = Sentence(part := part + 1, passage, 0, len(text), "" if first else number, context)
                read = _with_units(
                    read_text(sentence.text),
                    table,
                    row,
                    {at + len(sentence.number): col for at, col in zip(starts, own, strict=True)},
                )
                yield RowSentence(
                    sentence,
                    read,
                    [(0, start), *((at, places[row, col]) for at, col in zip(starts, own, strict=True))],
                )


def _places(answer: str, found: Found, table: Table) -> dict[tuple[int, int], int]:
    """Where each cell's text stands in the answer. They come in order."""
    at, end = found.extent or (found.start, len(answer))
    places = {}
    for row in range(table.n_rows):
        for col, text in enumerate(table.grid[row]):
            start = answer.find(text, at, end)
            places[row, col] = at if start < 0 else start
            at = at if start < 0 else start + len(text)
    return places


def _with_units(text: Text, table: Table, row: int, cols: dict[int, int]) -> Text:
    """A cell's figure has the scale and unit that its heading gives it."""
    found = [
        one._replace(value=value._replace(scaled=value.scale != 1))
        if one.start in cols
        and (value := table.value(row, cols[one.start]))
        and value.kind == one.value.kind == "number"
        and value.number == one.value.number
        else one
        for one in text.mentions
    ]
    return text._replace(mentions=found)


def row_claim(row: RowSentence, finding: Finding, document: Document) -> Claim:
    result, passage = without_number(finding), row.sentence.passage
    figures = []
    for figure in result.figures:
        ours, theirs = max(cell for cell in row.cells if cell[0] <= figure.start)
        figures.append(replace(figure, start=figure.start + theirs - ours, end=figure.end + theirs - ours))
    span = (0, len(passage.text))
    return Claim(
        passage.text,
        passage.start,
        passage.end,
        document.source.line(passage.start),
        finding.table,
        result,
        row.sentence.part,
        span,
        tuple(figures),
        document.place(passage.start),
    )
