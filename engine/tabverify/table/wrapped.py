"""Labels that run over more than one row."""

import re

from tabverify.table.hints import is_unit_note
from tabverify.table.sheet import SAMPLE_ROWS, Sheet

UNFINISHED = re.compile(r"(?:\b(?:and|or|of|for|to|from|by|in|on|with|the|before)|[,&/])$")
_LOWER_CASE = re.compile(r"\(?[a-z]{2,}\b")  # not "iPhone" or "e-commerce"


def wrapped_labels(sheet: Sheet, rows: list[int], lone: dict[int, int], stub: int) -> dict[int, int]:
    """For each row that holds only a line of a label, the row with that label's figures.

    Among labels that open with a capital, one that opens in lower case goes on from the row above.
    """
    grid = sheet.grid
    labels = [grid[row][stub] for row in rows[:SAMPLE_ROWS]]
    has_capitals = sum(label[:1].isupper() for label in labels) > sum(label[:1].islower() for label in labels)
    present = set(rows)

    def is_line(row: int) -> bool:
        return row in present and lone.get(row, stub + 1) <= stub and bool(grid[row][stub])

    def goes_on(row: int) -> bool:
        if row not in present or row - 1 not in present or sheet.origin(row, stub)[0] != row:
            return False
        above, label = grid[row - 1][stub], grid[row][stub]
        if not above or not label or above.endswith((":", ".")) or is_unit_note(label):
            return False
        return (has_capitals and bool(_LOWER_CASE.match(label))) or (
            is_line(row - 1) and bool(UNFINISHED.search(above)) and not label[0].isupper()
        )

    found: dict[int, int] = {}
    for first in rows:
        if not (is_line(first) or is_line(first + 1)) or goes_on(first):
            continue
        lines = [first]
        while goes_on(lines[-1] + 1):
            lines.append(lines[-1] + 1)
        # Several rows with figures are the items of a section, written in lower case.
        owners = [row for row in lines if row not in lone]
        if len(owners) == 1 and not grid[lines[-1]][stub].endswith(":"):
            found |= {row: owners[0] for row in lines if row != owners[0]}
    return found
