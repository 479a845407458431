"""Give a written value the scale, unit and sign that its caption, header, section and label imply."""

from tabverify.table import brackets, rates
from tabverify.table.scales import scale_and_unit
from tabverify.table.structure import Structure
from tabverify.table.surroundings import UNNAMED_ROW, Column, Row, Surroundings
from tabverify.table.written import UNREAD, Written
from tabverify.values import Value, is_year
from tabverify.values.measures import basis_points, in_millions, metres_or_millions
from tabverify.values.units import MONEY, PERCENTS


class Context:
    """Values in context, each worked out when first asked for."""

    def __init__(self, table: Structure, written: Written) -> None:
        self._table, self._written = table, written
        self._around = Surroundings(table, written)
        self.naming_cols = self._around.naming_cols
        self._label_cols = table.label_cols if len(table.columns) > 1 else ()
        self._not_body = table.other_rows
        self._spreads: dict[int, bool] = {}
        self._values: dict[tuple[int, int], Value | None] = {}
        self._whole_columns: dict[int, tuple[Value | None, ...]] = {}

    def column(self, col: int) -> tuple[Value | None, ...]:
        if col not in self._whole_columns:
            self._whole_columns[col] = tuple([self.read(row, col) for row in range(self._table.n_rows)])
        return self._whole_columns[col]

    def value(self, row: int, col: int) -> Value | None:
        if col in self._whole_columns:
            return self._whole_columns[col][row]
        value = self._values.get((row, col), UNREAD)
        if value is UNREAD:
            value = self._values[row, col] = self.read(range(self._table.n_rows)[row], col)
        return value

    def keeps_amounts(self, col: int) -> bool:
        """Whether nothing around a column can change the size of its plain numbers."""
        column = self._around.column(col, 0)
        is_scaled = column.hint.scale or column.general.scale or column.fractions
        return not is_scaled and (col in self._label_cols or not self.naming_cols)

    def read(self, row: int, col: int) -> Value | None:
        """The value, which is not kept."""
        value = self._written.read(row, col)
        if row in self._not_body:
            return value
        if value is None:
            is_free = self._table.grid[row][col] in ("Free", "free", "FREE")
            return self._free(row, self._around.column(col, row)) if is_free else None
        if value.kind == "date" or value.kind == "time":
            return value
        column = self._around.column(col, row)
        line = UNNAMED_ROW if col in self._label_cols else self._around.row(row)
        if value.number < 0 and value.unit not in MONEY and self._is_not_negative(row, col, column, line):
            value = value._replace(number=-value.number)
        if value.unit == "m" and not value.scaled:
            value = self._metres_or_millions(value, row, col, column, line)
        elif value.other and value.unit == "pp":
            value = basis_points(value, f"{column.heading} {line.name} {self._table.caption[:600].lower()}")
        if column.is_plain and line.is_plain:
            return value
        return self._apply(value, row, col, column, line)

    def _free(self, row: int, column: Column) -> Value | None:
        """Among prices, "Free" is a price of nothing."""
        table = self._table
        along = [self._written.read(row, col) for col in table.columns[:20]] if table.transposed else None
        units = (
            [column.currency, column.hint.unit] if along is None else [value.unit for value in along if value]
        )
        return next((Value("number", 0.0, unit=unit) for unit in units if unit in MONEY), None)

    def _apply(self, value: Value, row: int, col: int, column: Column, line: Row) -> Value:
        own, head, section = line.own, column.hint, line.section
        if (head.sort == "statistic" and not (head.unit or head.scale or head.pair)) or (
            own.sort == "statistic" and not own.unit and not own.pair
        ):
            return value
        if "year" in (own.sort, head.sort) and is_year(value):
            return value
        if (column.fractions or line.rate) and (fractions := self._as_fraction(value, col, column, line)):
            return rates.as_percent(value, fractions)
        unit = own.unit if own.unit in PERCENTS else head.unit if head.unit in PERCENTS else ""
        nearest = (own, head, section, column.general)
        is_pair = next((hint.pair for hint in nearest if hint.pair or hint.unit), False)
        if is_pair or (len(value.extras) == 1 and "%" in (unit, section.unit) and not value.unit):
            text = self._table.grid[row][col]
            if is_pair or _is_count_and_percent(value, text):
                return _as_pair(value, text)
        if column.is_percent and not (unit or own.unit or own.scale):
            unit = "%"
        scale, other, is_general = 0.0, 0.0, not unit
        if not unit:
            scale, unit, other = scale_and_unit(self._table, value, line, column)
        if unit in PERCENTS and (value.unit or value.scaled or (is_general and abs(value.number) > 100)):
            return value
        dressed = _dressed(value, scale, unit) if scale or unit else value
        if other and not value.scaled and not value.other:
            doubt = f"the table's scale may or may not apply to {self._written.text(row, col)}"
            return dressed.or_else(_dressed(value, other, ""), doubt)
        return dressed

    def _as_fraction(self, value: Value, col: int, column: Column, line: Row) -> rates.Fractions:
        if value.kind != "number" or value.unit or value.scaled or line.own.scale or is_year(value):
            return ""
        if column.fractions:
            return "" if line.own.unit else column.fractions
        if column.hint.unit or column.hint.sort or "%" in (line.section.unit, column.general.unit):
            return ""
        return self._around.row_fractions(line.rate, col)

    def _metres_or_millions(self, value: Value, row: int, col: int, column: Column, line: Row) -> Value:
        """Settle "10m" by its heading and label, or by figures such as "2bn" and "3km" beside it."""
        table = self._table
        if "m" in (column.hint.unit, line.own.unit):
            return value.settled()
        if column.currency or column.hint.unit in MONEY:
            return in_millions(value)
        value = metres_or_millions(value, f"{column.heading} {line.name}")
        if not value.other:
            return value
        near = (
            [(row, c) for c in table.columns[:20]]
            if table.transposed
            else [(r, col) for r in table.body_rows[:20]]
        )
        others = [other for cell in near if (other := self._written.read(*cell))]
        if any(other.scaled for other in others):
            return in_millions(value)
        if any(other.unit in ("m", "km", "cm", "ft") and not other.other for other in others):
            return value.settled()
        # A caption speaks of every column, so its "revenue" may be another's.
        by_caption = metres_or_millions(value, table.caption[:600].lower())
        return by_caption if by_caption.unit == "m" or len(table.columns) <= 2 else value

    def _is_not_negative(self, row: int, col: int, column: Column, line: Row) -> bool:
        """Whether "(0.275)" is a standard error or the like, rather than a negative amount."""
        text = self._written.text(row, col)
        if not text.startswith("(") or text[1:3].lstrip()[:1] in "-−–":
            return False
        if "spread" in (column.hint.sort, line.own.sort) or brackets.is_column_of_shares(self._table, col):
            return True
        if row not in self._spreads:
            self._spreads[row] = not self._table.is_long and brackets.is_row_of_spreads(self._table, row)
        return self._spreads[row]


def _is_count_and_percent(value: Value, text: str) -> bool:
    """As "54 (45.0)" is beside "Female (%)"."""
    extra = value.extras[0]
    return "(" in text and value.step == 1 and (extra.step < 1 or extra.unit == "%" or value.number > 100)


def _as_pair(value: Value, text: str) -> Value:
    """Mark the percentage of "54 (45.0)" or "54/120 (45.0)"."""
    extras = value.extras
    if value.step != 1 or len(extras) != 1 + ("/" in text) or extras[-1].unit or "±" in text:
        return value
    return value._replace(extras=(*extras[:-1], extras[-1]._replace(unit="%")))


def _dressed(value: Value, scale: float, unit: str) -> Value:
    kind, number, own_scale, step, scaled, own_unit, bound, extras, _, other, doubt, shown = value
    if kind in ("date", "time") or (own_unit and own_unit not in MONEY and own_unit != unit):
        return value
    if extras:
        extras = tuple([_dressed(extra, scale, unit) for extra in extras])
    other, shown = other and _dressed(other, scale, unit), shown and _dressed(shown, scale, unit)
    scale = own_scale if scaled else scale or own_scale
    return Value(
        kind, number, scale, step, scaled, own_unit or unit, bound, extras, None, other, doubt, shown
    )
