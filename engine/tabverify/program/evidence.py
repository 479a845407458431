"""The cells that show a trace's facts."""

from collections.abc import Sequence

from tabverify.program.trace import MAX_CELLS, Place, Trace
from tabverify.table import Table


def evidence(traces: Sequence[Trace], table: Table) -> tuple[list[Place], list[Place]]:
    """The cells that decided, and then the headers, names and filter cells that locate them."""
    steps = [step for trace in traces for step in trace.walk() if step.cells]
    deciding = list(dict.fromkeys(table.origin(*cell) for step in steps for cell in step.cells))[:MAX_CELLS]
    kept, locating = set(deciding), list[Place]()
    for step in steps:
        for row, col in (cell for cell in step.cells if cell in kept and cell[0] not in table.header_rows):
            picking = [other for other in step.picked_by if other not in table.label_cols]
            locating += [*table.label_cells(row), *((row, other) for other in picking)]
            locating += [cell for other in (col, *picking) for cell in table.header_cells(other, row)]
            if step.in_section and (heading := table.section_row(row)) is not None:
                locating.append((heading, next(at for at, text in enumerate(table.grid[heading]) if text)))
    return deciding, [
        cell for cell in dict.fromkeys(table.origin(*cell) for cell in locating) if cell not in kept
    ]
