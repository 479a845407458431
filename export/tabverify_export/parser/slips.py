"""Wrong figures, of the kinds that people and models write."""

import random
from collections.abc import Sequence

from tabverify.parse.mentions import Mention, mentions, restated
from tabverify.table import Table
from tabverify.table.index import COLS, Index
from tabverify.table.timeline import timelines

KINDS = ("slip", "other period", "other row", "scale")


def rewritten(figure: Mention, text: str) -> Mention | None:
    """The figure at the same place with another text; None if that is not one figure in the same unit."""
    found = mentions(text)
    if (
        len(found) != 1
        or found[0].value.kind != "number"
        or found[0].value.unit not in (figure.value.unit, "")
    ):
        return None
    return figure._replace(text=text, value=found[0].value._replace(unit=figure.value.unit))


def slipped(figure: Mention, chance: random.Random) -> str:
    """One digit changed, or two swapped."""
    text = list(figure.text)
    places = [at for at, letter in enumerate(text) if letter.isdigit()]
    at = chance.randrange(len(places))
    here, after = places[at], places[min(at + 1, len(places) - 1)]
    if chance.random() < 0.35 and text[here] != text[after] and (at or text[after] != "0"):
        text[here], text[after] = text[after], text[here]
    else:
        text[here] = chance.choice([digit for digit in "0123456789"[not at :] if digit != text[here]])
    return "".join(text)


def wrong(
    figure: Mention, kind: str, table: Table, cells: Sequence[tuple[int, int]], chance: random.Random
) -> str | None:
    """Another text for a right figure that rests on some cells; None if this kind of error does not apply."""
    amount, text = figure.value.amount, None
    if kind == "slip" and figure.has_digits:
        text = slipped(figure, chance)
    elif kind == "scale":
        swaps = (("million", "billion"), ("billion", "million"), ("thousand", "million"))
        text = next(
            (figure.text.replace(*swap) for swap in swaps if swap[0] in figure.text),
            restated(figure, amount * 10),
        )
    elif kind == "guess":
        text = restated(
            figure,
            amount * chance.choice((0.5, 0.8, 0.9, 0.95, 1.05, 1.1, 1.25, 1.5, 2, -1))
            + chance.choice((0, 1, -1)) * figure.value.step * figure.value.scale,
        )
    elif len(cells) == 1 and (own := table.value(*cells[0])) and own.number:
        (row, col), rows = cells[0], table.body_rows
        near = (
            [(r, col) for r in rows if 0 < abs(r - row) <= 2]
            if kind == "other row"
            else [(row, c) for c in table.cached(Index).data_cols if c != col]
        )
        others = [
            value
            for cell in near
            if (value := table.value(*cell)) and value.number and (value.unit == "%") == (own.unit == "%")
        ]
        if others:
            text = restated(figure, amount * abs(chance.choice(others[:3]).number / own.number))
    return text if text != figure.text else None


def shuffled(table: Table, chance: random.Random) -> Table:
    """The table with the same labels, and its figures in another order down each column or along each row."""
    index, grid = table.cached(Index), [list(row) for row in table.grid]
    rows = [row for row in table.body_rows if row not in table.total_rows]
    cols = [col for col in index.data_cols if index.is_numeric(col) and col not in table.total_cols]
    is_across = any(line.axis == COLS for line in table.cached(timelines)) and chance.random() < 0.7
    for line in (
        [[(r, c) for c in cols] for r in rows] if is_across else [[(r, c) for r in rows] for c in cols]
    ):
        for (row, col), text in zip(
            line, chance.sample([grid[r][c] for r, c in line], len(line)), strict=True
        ):
            grid[row][col] = text
    return Table(grid, caption=table.caption, header_rows=table.header_rows)
