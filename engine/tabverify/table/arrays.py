"""Whole columns as arrays. In a long table, one row is read for all the rows that must be read alike."""

from collections.abc import Sequence

import numpy as np

from tabverify.table.context import Context
from tabverify.table.sheet import Codes, Sheet, factorize
from tabverify.table.structure import Structure
from tabverify.table.written import Written, amount_of
from tabverify.values import Value
from tabverify.values.figures import FIRST_YEAR, LAST_YEAR


def codes(table: Structure, sheet: Sheet, col: int) -> Codes:
    if not table.rewrites(col):
        return sheet.codes(col)
    found = factorize([table.text(row, col) for row in range(table.n_rows)])
    found[0].flags.writeable = False
    return found


def amounts(table: Structure, written: Written, context: Context, col: int) -> tuple[np.ndarray, np.ndarray]:
    """The column's amounts under the first reading of each value, and under the second."""
    if not table.is_long:
        first, second = _readings(context.column(col))
    elif table.layout.heading_rows or table.layout.panel_rows or written.varies_by_row(col):
        first, second = _readings([context.read(row, col) for row in range(table.n_rows)])
    else:
        first, second = _by_group(table, written, context, col)
    first.flags.writeable = second.flags.writeable = False
    return first, second


def examples(table: Structure, written: Written, context: Context, col: int) -> Sequence[int]:
    """Body rows that between them show every way in which a column's cells are read."""
    rows, layout = table.body_array, table.layout
    if not table.is_long or layout.heading_rows or layout.panel_rows or written.varies_by_row(col):
        return table.body_rows
    plain = written.plain(col)
    if plain is not None and (written.sheet.kind(col) == "date" or context.keeps_amounts(col)):
        return [int(rows[np.isnan(plain[rows]).argmin()])]
    keys = _keys(table, written, context, col)
    found = np.zeros(keys.max() + 1, dtype=np.intp) - 1
    found[keys[rows]] = rows
    return np.sort(found[found >= 0]).tolist()


def _keys(table: Structure, written: Written, context: Context, col: int) -> np.ndarray:
    """For each row a key, which the rows that must be read alike share."""
    plain = written.plain(col)
    keys = written.sheet.codes(col)[0] if plain is None else _classes(plain)
    for label_col in context.naming_cols:
        label_codes, texts = codes(table, written.sheet, label_col)
        keys = np.unique(keys * len(texts) + label_codes, return_inverse=True)[1]
    return keys


def _readings(values: Sequence[Value | None]) -> tuple[np.ndarray, np.ndarray]:
    first = np.array([amount_of(value) for value in values])
    if not any(value and value.other for value in values):
        return first, first
    return first, np.array([amount_of(value and (value.other or value)) for value in values])


def _by_group(
    table: Structure, written: Written, context: Context, col: int
) -> tuple[np.ndarray, np.ndarray]:
    sheet, rest = written.sheet, list(table.other_rows)
    plain = written.plain(col)
    if plain is not None and (sheet.kind(col) == "date" or context.keeps_amounts(col)):
        first = second = plain.copy()
    else:
        keys = _keys(table, written, context, col)
        read = np.zeros(keys.max() + 1, dtype=np.intp)
        read[keys[table.body_array]] = table.body_array
        readings = _readings([context.read(row, col) for row in read.tolist()])
        if plain is None:
            spread = [reading[keys] for reading in readings]
        else:
            spread = [plain * _factors(reading, plain[read])[keys] for reading in readings]
        first, second = spread[0], spread[readings[0] is not readings[1]]
    others = _readings([context.read(row, col) for row in rest])
    first[rest] = others[0]
    if others[0] is not others[1] and second is first:
        second = first.copy()
    second[rest] = others[1]
    return first, second


def _classes(numbers: np.ndarray) -> np.ndarray:
    """All that context asks of a plain number: whether it is zero, over 100, a year, whole or in tenths."""
    is_whole = numbers == np.rint(numbers)
    is_year = is_whole & (numbers >= FIRST_YEAR) & (numbers <= LAST_YEAR)
    in_tenths = np.abs(numbers * 10 - np.rint(numbers * 10)) <= np.abs(numbers) * 1e-14
    classes = np.zeros(len(numbers), dtype=np.uint8)
    for test in (np.isnan(numbers), numbers == 0, np.abs(numbers) > 100, is_year, is_whole, in_tenths):
        classes += classes + test
    return classes.astype(np.intp)


def _factors(amounts: np.ndarray, numbers: np.ndarray) -> np.ndarray:
    """The power of ten that context gave each example."""
    with np.errstate(all="ignore"):
        return np.nan_to_num(10.0 ** np.rint(np.log10(np.abs(amounts / numbers))), nan=1.0)
