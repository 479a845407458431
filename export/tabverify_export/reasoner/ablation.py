"""Generate unknown statements: take a true one, and remove from its table a row or column that it needs."""

import random
from dataclasses import replace

from tabverify.reasoner.links.index import CELL, COLS
from tabverify.reasoner.links.mentions import Mention
from tabverify.reasoner.links.paraphrase import WordVectors
from tabverify.reasoner.proposer import propose
from tabverify.table import Table
from tabverify_export.reasoner.corpus import Annotated


def ablated(one: Annotated, vectors: WordVectors, chance: random.Random) -> Annotated | None:
    """The statement beside a table that no longer tells, or None if no such removal is plain."""
    table, marked = one.example.table, one.marked
    readings = [clause[0] for clause in propose(table, marked.text, marked.clauses, vectors)]
    ran = [(reading, reading.run()) for reading in readings]
    if one.example.label != "entailed" or not all(check.holds for _, check in ran):
        return None
    needed = [
        mention
        for reading, check in ran
        for mention in reading.mentions
        if mention.role in "MABS" and mention.labels and mention.labels[0].kind != CELL
        if any(cell[mention.axis] in _lines(mention) for cell in check.cells)
    ]
    if not needed:
        return None
    # A missing measure is harder to notice than a missing year or name, so it is drawn more often.
    mention = chance.choices(
        needed, [1 if m.span.text[-1].isdigit() or m.role != "M" else 2.5 for m in needed]
    )[0]
    gone = _lines(mention)
    if mention.axis == COLS:
        left = set(table.columns) - gone - set(table.label_cols)
        rows = [[text for col, text in enumerate(row) if col not in gone] for row in table.grid]
    else:
        left = set(table.body_rows) - gone - table.total_rows
        rows = [list(row) for at, row in enumerate(table.grid) if at not in gone]
    if not left or (mention.axis == COLS and not gone.isdisjoint(table.label_cols)):
        return None
    clauses = tuple(
        clause._replace(
            spans=tuple(s._replace(absent=1.0) if s.start == mention.span.start else s for s in clause.spans)
        )
        for clause in marked.clauses
    )
    smaller = Table(rows, caption=table.caption, header_rows=len(table.header_rows))
    return Annotated(
        replace(one.example, table=smaller, label="unknown"), marked._replace(clauses=clauses, paraphrases=())
    )


def _lines(mention: Mention) -> set[int]:
    best = max(mention.fits.values())
    return {line for line, fit in mention.fits.items() if fit > best - 0.2}
