"""Tell whether a table's entities run across its columns."""

from collections.abc import Sequence

from tabverify.table.layout import ATTRIBUTES, Layout
from tabverify.table.sheet import Read, Shape, Sheet, shape_of
from tabverify.values.units import MONEY

_SAMPLE = 10

Form = tuple[str, str, float]


def is_transposed(sheet: Sheet, layout: Layout, read: Read) -> bool:
    """An attribute keeps one form, so transposed cells resemble their row more than their column."""
    cols = [col for col in layout.columns if col > layout.label_cols[-1]][:_SAMPLE]
    rows = layout.body_rows[:_SAMPLE]
    if len(cols) < 2 or len(rows) < 2 or sheet.is_long:
        return False

    if any(
        all(shape_of(sheet.grid[row][col]) is Shape.PERIOD for col in cols[:2]) for row in layout.header_rows
    ):
        return False  # periods are not entities

    def form(row: int, col: int) -> Form | None:
        value = read(row, col)
        if value is None:
            return ("text", "", 0) if sheet.grid[row][col] else None
        if value.kind == "nil":
            return None
        # Accounts write the currency on their first and last lines only.
        unit = "" if value.unit in MONEY else value.unit
        return value.kind, unit, (value.step or 1.0) if value.kind == "number" else 0

    forms = [[form(row, col) for col in cols] for row in rows]
    along_rows, along_cols = _variety(forms), _variety(list(zip(*forms, strict=True)))
    if any(ATTRIBUTES.match(sheet.grid[row][layout.label_cols[0]]) for row in layout.header_rows):
        return along_rows <= along_cols
    return along_cols >= 0.25 and along_rows <= along_cols / 2


def _variety(lines: Sequence[Sequence[Form | None]]) -> float:
    """The share of cells that differ from the commonest form of their line."""
    odd = total = 0
    for line in lines:
        forms = [form for form in line if form]
        total += len(forms)
        odd += len(forms) - max(map(forms.count, set(forms)), default=0)
    return odd / max(total, 1)
