"""Which rows and columns of a large table are worth a screen."""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain

from tabverify.table import Table

MOST_ROWS = 16
_FEWEST_ROWS = 3


def rows_around(table: Table, focus: Iterable[int], most: int = MOST_ROWS) -> list[int]:
    """The header rows, and the whole body if it is short; else the `focus` rows and their neighbours.

    `focus` comes most important first. A row brings its section's heading along.
    """
    body: Sequence[int] = table.body_rows
    headers = table.header_rows[-most:]
    wanted = [row for row in dict.fromkeys(focus) if row not in headers][:most]
    if len(body) > most:
        in_body = set(body)
        near = (row + step for row in wanted for step in (-1, 1) if row + step in in_body)
        body = list(dict.fromkeys(chain(wanted, near)))[:most] or body[:_FEWEST_ROWS]
    sections = (table.section_row(row) for row in body)
    return sorted({*headers, *wanted, *body, *(row for row in sections if row is not None)})


def columns_within(
    table: Table, focus: Iterable[int], width_of: Callable[[int], int], width: int
) -> list[int]:
    """The first label column, then as many as fit: `focus`, most important first, and then the rest."""
    chosen: list[int] = []
    for col in dict.fromkeys(chain(table.label_cols[:1], focus, table.columns)):
        width -= width_of(col)
        if width < 0 and len(chosen) >= 2:
            break
        chosen.append(col)
    return sorted(chosen)
