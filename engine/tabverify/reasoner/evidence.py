"""The cells that a reading shows: those that decided, and the headers and names that locate them."""

from itertools import islice

from tabverify.reasoner.links.index import ROWS
from tabverify.reasoner.proposer import Reading
from tabverify.reasoner.scene import MAX_CELLS, Check
from tabverify.reasoner.view import Cell

HEADING = 0.9  # the relevance of a header, as a share of its cell's


def evidence(reading: Reading, check: Check) -> dict[Cell, float]:
    """Each cell's relevance, with the deciding cells first."""
    table = reading.scene.table
    check = check._replace(cells=check.cells[:MAX_CELLS])
    cells = {table.origin(*cell): 1.0 for cell in check.cells}
    rows = dict.fromkeys(row for row, _ in check.cells if row not in table.header_rows)
    mentions = [mention for mention in reading.mentions if mention.axis == ROWS and mention.role != "K"]
    if not check.cells and check.holds:  # the claim is that these names stand together
        rows = dict.fromkeys(
            row
            for m in mentions[:1]
            for row in islice(m.fits, MAX_CELLS)
            if all(row in x.fits for x in mentions)
        )
    placed = []
    for mention in mentions:  # the cells by which the statement picked these rows
        if mention.filtered:
            placed += [(row, col) for row in rows if row in mention.fits for col in mention.sources]
        for label in mention.labels if len(mention.labels) <= 50 else ():
            if label.source >= 0:
                placed += [(row, label.source) for row in label.lines if row in rows]
            elif (
                not rows.keys().isdisjoint(label.lines)
                and (at := table.section_row(label.lines[0])) is not None
            ):
                cells.setdefault((at, next(c for c, text in enumerate(table.grid[at]) if text)), HEADING)
    placed = [cell for cell in placed if cell[1] not in table.label_cols]
    headings = [
        cell
        for col in dict.fromkeys(col for _, col in (*check.cells, *placed))
        for cell in table.header_cells(col)
    ]
    for cell in (*placed, *(cell for row in rows for cell in table.label_cells(row)), *headings):
        cells.setdefault(table.origin(*cell), HEADING)
    return cells
