"""The cells that a reading shows: those that decided, and the headers and names that locate them."""

from collections.abc import Collection, Iterator
from itertools import islice

from tabverify.reasoner.links.index import COLS, ROWS
from tabverify.reasoner.links.mentions import Mention
from tabverify.reasoner.proposer import Reading
from tabverify.reasoner.scene import MAX_CELLS, Check
from tabverify.reasoner.view import Cell
from tabverify.table import Table

HEADING = 0.9  # the relevance of a cell that only locates a deciding one


def evidence(reading: Reading, check: Check) -> dict[Cell, float]:
    """Each cell's relevance, with the deciding cells first."""
    table = reading.scene.table
    deciding = check.cells[:MAX_CELLS]
    by_rows = [mention for mention in reading.mentions if mention.axis == ROWS and mention.role != "K"]
    rows = dict.fromkeys(row for row, _ in deciding if row not in table.header_rows)
    if (
        not deciding and not check.rivals and check.holds and by_rows
    ):  # the claim is that these names stand together
        rows = dict.fromkeys(
            r for r in islice(by_rows[0].fits, MAX_CELLS) if all(r in m.fits for m in by_rows)
        )
    picking = [cell for mention in by_rows for cell in _picking(table, mention, rows)]
    cols = dict.fromkeys(col for _, col in (*deciding, *check.rivals))
    cols |= dict.fromkeys(col for row, col in picking if row in rows and col not in table.label_cols)
    said = (mention for mention in reading.mentions if mention.axis == COLS and not mention.loose)
    cols |= dict.fromkeys(
        col for mention in said for col in table.label_cols if rows and mention.fits.get(col, 0) > 0.9
    )

    cells = {table.origin(*cell): 1.0 for cell in (*deciding, *check.rivals)}
    names = (cell for row in rows for cell in table.label_cells(row))
    for cell in (*picking, *names, *(cell for col in cols for cell in table.header_cells(col))):
        cells.setdefault(table.origin(*cell), HEADING)
    return cells


def _picking(table: Table, mention: Mention, rows: Collection[int]) -> Iterator[Cell]:
    """The cells by which a mention picked some of these rows."""
    if mention.filtered:
        yield from ((row, col) for row in rows if row in mention.fits for col in mention.sources)
    for label in mention.labels[:MAX_CELLS]:
        picked = [
            row for row in rows if row in mention.fits and (len(mention.labels) == 1 or row in label.lines)
        ]
        if label.source >= 0:
            yield from ((row, label.source) for row in picked)
        elif picked and (at := table.section_row(picked[0])) is not None:
            yield at, next(col for col, text in enumerate(table.grid[at]) if text)
