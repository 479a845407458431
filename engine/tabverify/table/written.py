"""Read each cell as it is written, settling from its column what one cell cannot tell."""

import math
import re
from collections.abc import Callable, Iterable
from itertools import chain

import numpy as np

from tabverify.table import date_columns
from tabverify.table.hints import NO_HINT, read_hint
from tabverify.table.layout import Layout
from tabverify.table.sheet import PREFIXES, SUFFIXES, Sheet
from tabverify.table.typed import Number, Typed
from tabverify.values import Value, parse_value
from tabverify.values.dates import DAY_SECONDS, NUMERIC_DATE
from tabverify.values.measures import COUNT_WORDS
from tabverify.values.numerals import SUPERSCRIPTS, decimal_evidence

_EITHER_WAY = re.compile(r"\D{0,4}[1-9][0-9]{0,2}\.[0-9]{3}\D{0,4}")
_UNGROUPED = re.compile(r"\D{0,4}([0-9]{1,3})\D{0,4}")
_ONE_FIGURE = re.compile(r"(?:\W{0,3}|[A-Z]{3} )[0-9][0-9., ]*(?:\D{0,8}| ?[(±].*)")
_RATIO = re.compile(r"([0-9]+) ?/ ?([0-9]+)")
_SEASON = re.compile(r"[0-9]{4}-[0-9]{2}")
_TEN_WITH_MARK = re.compile(rf"10[{SUPERSCRIPTS}]")
_DAY_FIRST, _MONTH_FIRST = re.compile(r"\bdd?[/.-]mm?\b", re.I), re.compile(r"\bmm?[/.-]dd?\b", re.I)
_TIME_OF_DAY = re.compile(r"start|\bend|depart|arriv|clock|stamp|open|clos|kick", re.I)
_GROUP_OR_FRACTION = re.compile(r"[.,][0-9]{3}(?![0-9])")
_COMMA_GROUP = re.compile(r"(?<![0-9.,])[1-9][0-9]{0,2},[0-9]{3}(?![0-9])")
_SIGNS = PREFIXES | SUFFIXES
UNREAD = Value("nil", 0.0, unit="unread")

Fact = Callable[[Iterable[str], str], int]  # of a column's texts and its heading


def amount_of(value: Value | None) -> float:
    return value.number * value.scale if value else math.nan


class Written:
    """Values without the scale or unit of their surroundings. Cells are parsed when first asked for."""

    def __init__(self, sheet: Sheet, layout: Layout, decimal: str | None) -> None:
        self.sheet, self._layout, self._decimal = sheet, layout, decimal
        self._content = frozenset(layout.columns)
        self._has_signs = not sheet.is_records and (
            len(layout.columns) < sheet.n_cols
            if sheet.is_long
            else not all(map(_SIGNS.isdisjoint, sheet.grid))
        )
        # A long table's values are not kept: its arrays are.
        self._values: list[list[Value | None]] = (
            [] if sheet.is_long else [[UNREAD] * sheet.n_cols for _ in sheet.grid]
        )
        self._has_commas = sheet.is_long or "," in "".join(map("".join, sheet.grid))
        self._facts: dict[tuple[Fact, int | None], int] = {}
        self._marks: dict[int, str] = {}
        self._coded: dict[int, bool] = {}
        self._periods: dict[int, int] = {}
        self._plain: dict[int, np.ndarray | None] = {}
        self._amounts: dict[int, np.ndarray] = {}

    def read(self, row: int, col: int) -> Value | None:
        if self._values and (value := self._values[row][col]) is not UNREAD:
            return value
        value = self._parse(row, col)
        if value and (value.number >= date_columns.LEAST_CODE or value.date):
            value = self._dated(value, col)
        if self._values:
            self._values[row][col] = value
        return value

    def varies_by_row(self, col: int) -> bool:
        """Whether two cells of a column may have the same text and different values."""
        return self._has_signs or self.sheet.has_stored_values(col)

    def plain(self, col: int) -> np.ndarray | None:
        """The body's amounts by row, if they can be had without reading each cell."""
        if col not in self._plain:
            sheet = self.sheet
            floats = None if self._has_signs else sheet.floats(col, self._layout.body_rows)
            if floats is None or sheet.kind(col) == "date":
                is_plain = floats is not None and not self._period_months(col)
            else:
                is_plain = not self._has_coded_days(col) and (
                    bool(sheet.kind(col)) or (self.decimal(col) == "." and not self._is_point_unsure(col))
                )
            self._plain[col] = floats if is_plain else None
        return self._plain[col]

    def amounts(self, col: int) -> np.ndarray:
        """The body's amounts by row, NaN where there is none."""
        if col not in self._amounts:
            found = self.plain(col) if self.sheet.is_long else None
            if found is None and self.sheet.is_long and not self.varies_by_row(col):
                codes, texts = self.sheet.codes(col)
                examples = np.zeros(len(texts), dtype=np.intp)
                examples[codes] = np.arange(len(codes))
                found = np.array([amount_of(self.read(row, col)) for row in examples.tolist()])[codes]
            elif found is None:
                found = np.array([amount_of(self.read(row, col)) for row in range(self.sheet.n_rows)])
            self._amounts[col] = found
        return self._amounts[col]

    def text(self, row: int, col: int) -> str:
        """The cell's text, joined to a "$" or ")" that stands in a cell of its own."""
        line = self.sheet.grid[row]
        text = line[col]
        if not text or not self._has_signs or text in _SIGNS:
            return text
        before, after = self._signs(row, col, -1, PREFIXES), self._signs(row, col, 1, SUFFIXES)
        return f"{before}{text}{after}" if before or after else text

    def _signs(self, row: int, col: int, way: int, signs: frozenset[str]) -> str:
        """The signs on one side of a cell, past its own span and at most two blanks."""
        sheet, line = self.sheet, self.sheet.grid[row]
        found: list[str] = []
        blanks, origin = 0, sheet.origin(row, col)
        for other in range(col + way, len(line) if way > 0 else -1, way):
            if sheet.origins and sheet.origin(row, other) == origin:
                continue
            origin = sheet.origin(row, other)
            if line[other] in signs and not self._has_own_heading(other, col):
                found.append(line[other])
            elif line[other] or found or (blanks := blanks + 1) > 2:
                break
        return "".join(found[:3][::way])

    def _has_own_heading(self, col: int, beside: int) -> bool:
        headings = [self.sheet.grid[row] for row in self._layout.header_rows[-1:]]
        return col in self._content and any(line[col] not in ("", line[beside]) for line in headings)

    def _dated(self, value: Value, col: int) -> Value | None:
        if not value.date:
            return (self._has_coded_days(col) and date_columns.coded_day(value)) or value
        months = self._period_months(col)
        return date_columns.period_of(value, months) if months and not value.other else value

    def _parse(self, row: int, col: int) -> Value | None:
        cell = self.sheet.grid[row][col]
        if not cell:
            return None
        if type(cell) is Typed:
            return cell.value
        text = self.text(row, col) if self._has_signs else cell
        if type(cell) is Number or (text.isdigit() and text.isascii()):
            return parse_value(text)
        if self._decimal == "." and "," in text and decimal_evidence(text) > 0:
            return None  # the user ruled out decimal commas
        # Only three digits after a mark need the column's habit; finding it reads the whole column.
        needs_mark = _GROUP_OR_FRACTION.search(text) if len(text) > 3 else None
        value = parse_value(text, self.decimal(col) if needs_mark else ".")
        if value is None:
            return parse_value(cell, self.decimal(col)) if text != cell else None
        if (
            needs_mark
            and needs_mark[0][0] == "."
            and self._is_point_unsure(col)
            and (other := parse_value(text, ","))
        ):
            return value.or_else(other, f"the point in {text} may mark decimals or thousands")
        if value.extras or value.other or value.unit or (value.number >= 100 and text[:2] == "10"):
            return self._settle(value, text, col)
        return value

    def _settle(self, value: Value, text: str, col: int) -> Value | None:
        if value.date and value.other:
            order = self._is_day_first(col)
            return value if order is None else value.other if order else value.settled()
        if value.unit == "fraction" and (ratio := _RATIO.match(text)) and self._fact(_ratios, col):
            # "3/4" among "7/12" and "4/4" is three out of four.
            return Value("number", float(ratio[1]), extras=(Value("number", float(ratio[2])), *value.extras))
        if _SEASON.fullmatch(text) and self._fact(_months, col):  # "2010-11" among other months
            return parse_value(f"{text[5:]}/{text[:4]}") or value
        if _TEN_WITH_MARK.fullmatch(text) and self._fact(_powers, col) < 0:  # ten with a footnote
            return Value("number", 10.0)
        is_clock = value.unit == "s" and text.count(":") == 2 and value.number < DAY_SECONDS
        if is_clock and _TIME_OF_DAY.search(self._heading(col)):
            return Value("time", value.number / 60, step=1 / 60)
        return value

    def _heading(self, col: int) -> str:
        return " ".join([self.sheet.grid[row][col] for row in self._layout.header_rows])

    def _fact(self, fact: Fact, col: int | None) -> int:
        """What a whole column, or with None the whole table, shows; counted once."""
        if (fact, col) not in self._facts:
            cols = self._layout.columns if col is None else (col,)
            texts = chain.from_iterable(self.sheet.untyped(c, self._layout.body_rows) for c in cols)
            self._facts[fact, col] = fact(texts, "" if col is None else self._heading(col))
        return self._facts[fact, col]

    def decimal(self, col: int) -> str:
        """The column's decimal mark: the user's, the column's own, the table's, or else a point."""
        if col not in self._marks:
            commas = False
            if not self._decimal and self._has_commas and (own := self._fact(_commas, col)) >= 0:
                # Decimal commas seldom have three digits after them, so those that do take more to outweigh.
                needed = min(self._fact(_groups, col), 3) or 1
                commas = own >= needed or self._fact(_commas, None) >= (3 if needed > 1 else 1)
            self._marks[col] = self._decimal or ("," if commas else ".")
        return self._marks[col]

    def _is_point_unsure(self, col: int) -> bool:
        if self._decimal or not self._fact(_reads_either_way, col):
            return False
        return not self._fact(_commas, None) and not self._fact(_groups, None)

    def _is_day_first(self, col: int) -> bool | None:
        """Whether the column writes the day before the month; None if nothing in the table tells."""
        order = self._fact(_day_first, col) or self._fact(_day_first, None)
        if not order and (self._decimal == "," or self._fact(_commas, None) > 0):
            return True
        return order > 0 if order else None

    def _has_coded_days(self, col: int) -> bool:
        if col not in self._coded:
            values = (parse_value(text) for text in self._distinct(col))
            self._coded[col] = date_columns.names_a_date(self._heading(col)) and all(
                value.date or date_columns.coded_day(value) for value in values if value
            )
        return self._coded[col]

    def _period_months(self, col: int) -> int:
        """The length of the periods that the column's days stand for; 0 if they are only days."""
        if col not in self._periods:
            months = date_columns.period_months(self._heading(col))
            values = (value for text in self._distinct(col) if (value := parse_value(text)))
            self._periods[col] = months if months and date_columns.are_period_ends(values, months) else 0
        return self._periods[col]

    def _distinct(self, col: int) -> Iterable[str]:
        """The column's distinct texts, which are not gathered until one is asked for."""
        yield from self.sheet.codes(col)[1]


def _commas(cells: Iterable[str], _: str) -> int:
    """Numerals that need a decimal comma, less those that need a point, among the first that tell."""
    balance = 0
    for text in cells:
        if ("," in text or "." in text) and _ONE_FIGURE.fullmatch(text):
            balance += decimal_evidence(text)
            if abs(balance) >= 20:
                break
    return balance


def _groups(cells: Iterable[str], _: str) -> int:
    return len(_COMMA_GROUP.findall("\n".join(cells)))


def _reads_either_way(cells: Iterable[str], heading: str) -> int:
    """Whether figures such as 1.234 look as much like thousands: they count things, or stand beside 987."""
    has_point = has_zero = False
    largest = 0
    for text in cells:
        if _EITHER_WAY.fullmatch(text):
            has_point, has_zero = True, has_zero or text.endswith("0")
        elif whole := _UNGROUPED.fullmatch(text):
            largest = max(largest, 0 if "." in text else int(whole[1]))
        elif _ONE_FIGURE.fullmatch(text):
            return 0
    # A program that writes 5 does not write 1.250.
    is_counted = COUNT_WORDS.search(heading.lower()) and read_hint(heading) is NO_HINT
    return has_point and bool(largest >= 10 or (has_zero and largest > 1) or is_counted)


def _day_first(cells: Iterable[str], heading: str) -> int:
    if _DAY_FIRST.search(heading) or _MONTH_FIRST.search(heading):
        return 1 if _DAY_FIRST.search(heading) else -1
    dates = [match for text in cells if (match := NUMERIC_DATE.match(text)) and match[2] != "."]
    return any(int(match[1]) > 12 for match in dates) - any(int(match[3] or match[5]) > 12 for match in dates)


def _ratios(cells: Iterable[str], _: str) -> int:
    values = (parse_value(text) for text in cells if _RATIO.match(text))
    return any(value and value.unit != "fraction" for value in values)


def _months(cells: Iterable[str], heading: str) -> int:
    """Whether none is a range that no month could be, and some or the heading say months."""
    seasons = {text for text in cells if _SEASON.fullmatch(text)}
    if any(not 1 <= int(text[5:]) <= 12 for text in seasons):
        return 0
    values = map(parse_value, seasons)
    return date_columns.period_months(heading) == 1 or any(value and value.date for value in values)


def _powers(cells: Iterable[str], _: str) -> int:
    texts = set(cells)
    others = [value for text in texts if not _TEN_WITH_MARK.fullmatch(text) and (value := parse_value(text))]
    alone = sum(bool(_TEN_WITH_MARK.fullmatch(text)) for text in texts) == 1
    return -1 if alone and others and all(0.1 <= abs(v.number) < 100 or not v.number for v in others) else 1
