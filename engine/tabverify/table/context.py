"""Give a written value the scale, unit and sign that its caption, header, section and label imply."""

import re
from typing import TYPE_CHECKING

from tabverify.table import brackets
from tabverify.table.hints import COUNT_WORDS, MONEY_WORDS, NO_HINT, Hint, merge, read_hint
from tabverify.table.surroundings import Column, column_facts, label_hint, table_hint, unit_col
from tabverify.table.written import UNREAD, Written
from tabverify.values import Value, is_year
from tabverify.values.units import MONEY, PERCENTS

if TYPE_CHECKING:
    from tabverify.table.table import Table

_SMALL_COUNTS = re.compile(r"employee|headcount|staff|fte|store|branch|office|countr|site|compan")
_LENGTHS = re.compile(r"length|height|depth|width|distance|elevation|altitude")
_NOT_MONEY = ("shares", "count", "ratio", "rate")


class Context:
    """Values in context, each worked out when first asked for."""

    def __init__(self, table: "Table", written: Written) -> None:
        self._table, self._written = table, written
        self._body = frozenset(table.body_rows)
        self._general = table_hint(table, written.read)
        self._unit_col = unit_col(table)
        self._columns: dict[int, Column] = {}
        self._rows: dict[int, tuple[Hint, Hint]] = {}
        self._spreads: dict[int, bool] = {}
        self._values: dict[int, list[Value | None]] = {}
        self._whole_columns: dict[int, tuple[Value | None, ...]] = {}

    def column(self, col: int) -> tuple[Value | None, ...]:
        if col not in self._whole_columns:
            self._whole_columns[col] = tuple([self.value(row, col) for row in range(self._table.n_rows)])
        return self._whole_columns[col]

    def value(self, row: int, col: int) -> Value | None:
        values = self._values.get(col) or self._values.setdefault(col, [UNREAD] * self._table.n_rows)
        value = values[row]
        if value is UNREAD:
            value = values[row] = self._read(row, col)
        return value

    def _read(self, row: int, col: int) -> Value | None:
        table, value = self._table, self._written.read(row, col)
        if row not in self._body or (value is None and table.grid[row][col] not in ("Free", "free", "FREE")):
            return value
        column = self._columns.get(col)
        if column is None:
            column = self._columns[col] = column_facts(table, self._written.read, col, self._general)
        if value is None:
            return self._free(row, column)
        if value.kind == "date" or value.kind == "time":
            return value
        own, section = (
            (NO_HINT, NO_HINT) if col in table.label_cols else self._rows.get(row) or self._row(row)
        )
        if value.number < 0 and value.unit not in MONEY and self._is_not_negative(row, col, column, own):
            value = value._replace(number=-value.number)
        if value.unit == "m" and self._means_million(row, col, column, own):
            value = value._replace(unit="", scale=1e6, scaled=True)
        if own is section is column.hint is column.general is NO_HINT and not column.is_percent:
            return value
        return self._apply(value, row, col, column, (own, column.hint, section, column.general))

    def _row(self, row: int) -> tuple[Hint, Hint]:
        """The hints of a row's own label, and of its sections."""
        table = self._table
        section = label_hint(table.section_path(row)) if table.layout.heading_rows else NO_HINT
        own = label_hint(table.row_label(row))
        if self._unit_col is not None and (unit := table.grid[row][self._unit_col]):
            own = merge([read_hint(f"({unit})")._replace(sort=""), own])
        hints = self._rows[row] = own, section
        return hints

    def _free(self, row: int, column: Column) -> Value | None:
        """Among prices, "Free" is a price of nothing."""
        table = self._table
        along = [self._written.read(row, col) for col in table.columns[:20]] if table.transposed else None
        units = (
            [column.currency, column.hint.unit] if along is None else [value.unit for value in along if value]
        )
        return next((Value("number", 0.0, unit=unit) for unit in units if unit in MONEY), None)

    def _apply(self, value: Value, row: int, col: int, column: Column, nearest: tuple[Hint, ...]) -> Value:
        own, head, section, _ = nearest
        if (head.sort == "statistic" and not (head.unit or head.scale or head.pair)) or (
            own.sort == "statistic" and not own.unit and not own.pair
        ):
            return value
        if "year" in (own.sort, head.sort) and is_year(value):
            return value
        unit = own.unit if own.unit in PERCENTS else head.unit if head.unit in PERCENTS else ""
        text = self._table.grid[row][col]
        if next((hint.pair for hint in nearest if hint.pair or hint.unit), False):
            return _as_pair(value, text)
        if "%" in (unit, section.unit) and len(value.extras) == 1 and not value.unit and "(" in text:
            extra = value.extras[0]  # "Female (%)" over "54 (45.0)" is a count and its percentage too
            if value.step == 1 and (extra.step < 1 or extra.unit == "%" or value.number > 100):
                return _as_pair(value, text)
        if column.is_percent and not (unit or own.unit or own.scale):
            unit = "%"
        scale, is_general = 0.0, not unit
        if not unit:
            scale, unit = self._scale_and_unit(value, row, column, nearest)
        if unit in PERCENTS and (value.unit or value.scaled or (is_general and abs(value.number) > 100)):
            return value
        return _dressed(value, scale, unit) if scale or unit else value

    def _scale_and_unit(
        self, value: Value, row: int, column: Column, nearest: tuple[Hint, ...]
    ) -> tuple[float, str]:
        """Take the nearest scale, unless a nearer unit, an exception or the sort of figure keeps it away."""
        own, head, section, _ = nearest
        sort = own.sort or head.sort
        if own.sort in ("count", "price") and self._is_an_amount(value, row):
            sort = head.sort
        is_fine = section.sort in ("per", "rate", "ratio") and value.step < 1
        if sort in ("", "price") and (section.sort == "shares" or is_fine):
            sort = section.sort
        unit = ""
        for hint in nearest:
            if not unit and (hint is own or hint.unit not in MONEY or sort not in _NOT_MONEY):
                unit = hint.unit
            if not hint.scale:
                if unit and unit not in MONEY:
                    return 0.0, unit
                continue
            # A scale in the very text that names the sort is meant for it: "Shares (millions)".
            if not hint.exceptions and (hint is own or (sort and hint.sort == sort)):
                return hint.scale, unit
            scale = self._reaches(hint, sort, value, row, column)
            if scale == hint.scale and sort not in ("shares", "count"):
                return scale, unit or column.currency
            return scale, unit if sort in ("per", "price") or unit != hint.unit else ""
        return 0.0, unit

    def _is_an_amount(self, value: Value, row: int) -> bool:
        """Whether a line such as "Stores" or "Staff" is money: it has a currency, or a total adds it up."""
        table = self._table
        if "number of" in " ".join(table.row_label(row)).lower():
            return False
        return row in table.summed_rows or (value.unit in MONEY and value.step > 0.01)

    def _reaches(self, hint: Hint, sort: str, value: Value, row: int, column: Column) -> float:
        """The scale that a general statement such as "in millions, except shares" gives this figure."""
        if hint.scale < 1 or not (sort or hint.exceptions):
            return hint.scale
        if sort in ("per", "ratio"):
            return 0.0
        # "Fixed price" and "Diluted" may be amounts; written to the cent, they are for one unit or share.
        if sort == "price" and (column.hint.sort == sort or value.step <= 0.01 < column.step):
            return 0.0
        name = f"{' '.join(self._table.row_label(row))} {column.heading}".lower()
        if sort == "rate" and abs(value.number) <= 100 and value.unit not in MONEY:
            is_amount = "gross margin" in name and column.step == value.step
            return hint.scale if is_amount else 0.0
        for subject, scale in hint.exceptions:
            if sort == "shares" if subject == "share" else _names(name, subject):
                return scale if scale != 1 else 0.0
        if sort == "count":
            small = _SMALL_COUNTS.search(name)
            if hint.unit in MONEY or (small and small[0] not in self._table.caption[:600].lower()):
                return 0.0
        return hint.scale

    def _means_million(self, row: int, col: int, column: Column, own: Hint) -> bool:
        """Whether "10m" counts money or people, or stands among figures such as "2bn" and "500k"."""
        table = self._table
        name = f"{column.heading} {' '.join(table.row_label(row)).lower()}"
        if "m" in (column.hint.unit, own.unit) or _LENGTHS.search(name):
            return False
        if (
            column.currency
            or column.hint.unit in MONEY
            or MONEY_WORDS.search(name)
            or COUNT_WORDS.search(name)
        ):
            return True
        near = (
            [(row, c) for c in table.columns[:20]]
            if table.transposed
            else [(r, col) for r in table.body_rows[:20]]
        )
        return any(other and other.scaled for other in (self._written.read(*cell) for cell in near))

    def _is_not_negative(self, row: int, col: int, column: Column, own: Hint) -> bool:
        """Whether "(0.275)" is a standard error or the like, rather than a negative amount."""
        text = self._written.text(row, col)
        if not text.startswith("(") or text[1:3].lstrip()[:1] in "-−–":
            return False
        if "spread" in (column.hint.sort, own.sort) or brackets.is_column_of_shares(self._table, col):
            return True
        if row not in self._spreads:
            self._spreads[row] = brackets.is_row_of_spreads(self._table, self._body, row)
        return self._spreads[row]


def _names(label: str, subject: str) -> bool:
    """An exception for "employees" covers their number, not "Employee costs"."""
    return subject in label and not (MONEY_WORDS.search(label) and not MONEY_WORDS.search(subject))


def _as_pair(value: Value, text: str) -> Value:
    """Mark the percentage of "54 (45.0)" or "54/120 (45.0)"."""
    extras = value.extras
    if value.step != 1 or len(extras) != 1 + ("/" in text) or extras[-1].unit or "±" in text:
        return value
    return value._replace(extras=(*extras[:-1], extras[-1]._replace(unit="%")))


def _dressed(value: Value, scale: float, unit: str) -> Value:
    kind, number, own_scale, step, scaled, own_unit, bound, extras = value[:8]
    if kind in ("date", "time") or (own_unit and own_unit not in MONEY and own_unit != unit):
        return value
    if extras:
        extras = tuple([_dressed(extra, scale, unit) for extra in extras])
    return Value(
        kind, number, own_scale if scaled else scale or 1.0, step, scaled, own_unit or unit, bound, extras
    )
