"""Read each cell as it is written, settling from its column what one cell cannot tell."""

import re
from collections.abc import Sequence

from tabverify.table.layout import Layout
from tabverify.table.sheet import PREFIXES, SUFFIXES, Sheet
from tabverify.values import Value, parse_value
from tabverify.values.dates import NUMERIC_DATE, numeric_date
from tabverify.values.numerals import SUPERSCRIPTS, decimal_evidence

_EITHER_WAY = re.compile(r"\D{0,4}[1-9][0-9]{0,2}\.[0-9]{3}\D{0,4}")
_ONE_FIGURE = re.compile(r"(?:\W{0,3}|[A-Z]{3} )[0-9][0-9., ]*(?:\D{0,8}| ?[(±].*)")
_RATIO = re.compile(r"([0-9]+) ?/ ?([0-9]+)")
_SEASON = re.compile(r"[0-9]{4}-[0-9]{2}")
_TEN_WITH_MARK = re.compile(rf"10[{SUPERSCRIPTS}]")
_DAY_FIRST, _MONTH_FIRST = re.compile(r"\bdd?[/.-]mm?\b", re.I), re.compile(r"\bmm?[/.-]dd?\b", re.I)
_TIME_OF_DAY = re.compile(r"start|\bend|depart|arriv|clock|stamp|open|clos|kick", re.I)
UNREAD = Value("nil", 0.0, unit="unread")


class Written:
    """Values without the scale or unit of their surroundings. Cells are parsed when first asked for."""

    def __init__(self, sheet: Sheet, layout: Layout, decimal: str | None) -> None:
        self._sheet, self._layout, self._decimal = sheet, layout, decimal
        self._content = frozenset(layout.columns)
        self._has_affixes = len(layout.columns) < sheet.n_cols
        self._values: dict[int, list[Value | None]] = {}
        self._facts: dict[tuple[str, int | None], int] = {}
        self._marks: dict[int, str] = {}

    def read(self, row: int, col: int) -> Value | None:
        column = self._values.get(col)
        if column is None:
            column = self._values.setdefault(col, [UNREAD] * self._sheet.n_rows)
        value = column[row]
        if value is UNREAD:
            value = column[row] = self._parse(row, col)
        return value

    def text(self, row: int, col: int) -> str:
        """The cell's text, joined to a "$" or ")" that stands in a cell of its own."""
        line = self._sheet.grid[row]
        text = line[col]
        if not text or not self._has_affixes:
            return text
        before, after = col - 1, col + 1
        while before >= max(col - 2, 0) and before not in self._content and line[before] in PREFIXES:
            text, before = line[before] + text, before - 1
        while after < min(col + 3, len(line)) and after not in self._content and line[after] in SUFFIXES:
            text, after = text + line[after], after + 1
        return text

    def _parse(self, row: int, col: int) -> Value | None:
        text = self.text(row, col) if self._has_affixes else self._sheet.grid[row][col]
        if text.isdigit() and text.isascii():
            return parse_value(text)
        if not text:
            return None
        if self._decimal == "." and "," in text and decimal_evidence(text) > 0:
            return None  # the user ruled out decimal commas
        # Only three digits after a mark need the column's habit; finding it reads the whole column.
        needs_mark = self._marks.get(col) != "." and _GROUP_OR_FRACTION.search(text)
        value = parse_value(text, self.decimal(col) if needs_mark else ".")
        if value is None:
            line = self._sheet.grid[row]
            if "(" in text and line[col + 1 : col + 2] and line[col + 1] in SUFFIXES:
                return parse_value(text + line[col + 1], self.decimal(col))
            return parse_value(line[col], self.decimal(col)) if text != line[col] else None
        if value.extras or value.other or value.unit or (value.number >= 100 and text[:2] == "10"):
            return self._settle(value, text, col)
        return value

    def _settle(self, value: Value, text: str, col: int) -> Value | None:
        if value.kind == "date" and (match := NUMERIC_DATE.match(text)):
            month_first, day_first = numeric_date(match)
            if month_first and day_first and month_first != day_first:
                order = self.day_first(col)
                return value if order is None else day_first if order else month_first
        elif value.unit == "fraction" and (ratio := _RATIO.match(text)) and self._fact("ratios", col):
            # "3/4" among "7/12" and "4/4" is three out of four.
            return Value("number", float(ratio[1]), extras=(Value("number", float(ratio[2])), *value.extras))
        elif _SEASON.fullmatch(text) and self._fact("months", col) > 0:  # "2010-11" among other months
            return parse_value(f"{text[5:]}/{text[:4]}") or value
        elif _TEN_WITH_MARK.fullmatch(text) and self._fact("powers", col) < 0:  # ten with a footnote
            return Value("number", 10.0)
        elif value.unit == "s" and text.count(":") == 2 and value.number < 86400 and self._fact("clock", col):
            return Value("time", value.number / 60, step=1 / 60)
        return value

    def _cells(self, col: int | None) -> Sequence[str]:
        grid, rows = self._sheet.grid, self._layout.body_rows
        return (
            [text for row in rows for text in grid[row]] if col is None else [grid[row][col] for row in rows]
        )

    def _fact(self, name: str, col: int | None) -> int:
        """What a whole column, or with None the whole table, shows; counted once."""
        key = (name, col)
        if key not in self._facts:
            grid = self._sheet.grid
            heading = "" if col is None else " ".join(grid[row][col] for row in self._layout.header_rows)
            self._facts[key] = _FACTS[name](self._cells(col), heading)
        return self._facts[key]

    def decimal(self, col: int) -> str:
        """The column's decimal mark: the user's, the column's own, the table's, or else a point."""
        if col not in self._marks:
            commas = False
            if not self._decimal:
                # Decimal commas seldom have three digits after them, so those that do take more to outweigh.
                needed = min(self._fact("groups", col), 3) or 1
                own = self._fact("commas", col)
                commas = own >= needed or (
                    own >= 0 and self._fact("commas", None) >= (3 if needed > 1 else 1)
                )
            self._marks[col] = self._decimal or ("," if commas else ".")
        return self._marks[col]

    def day_first(self, col: int) -> bool | None:
        """Whether the column writes the day before the month; None if nothing in the table tells."""
        order = self._fact("day first", col) or self._fact("day first", None)
        if not order and (self._decimal == "," or self._fact("commas", None) > 0):
            return True
        return order > 0 if order else None

    def doubt(self, col: int) -> str:
        """What could not be settled about a column, and what was done about it; blank if nothing."""
        cells = [text for text in self._cells(col) if text]
        for text in cells:
            if (
                (match := NUMERIC_DATE.match(text))
                and len(set(readings := numeric_date(match))) == 2
                and all(readings)
            ):
                if self.day_first(col) is not None:
                    break
                return (
                    f"{match[0]} may be day or month first and nothing in the table tells; "
                    'write such dates as 2024-02-01, or put "dd/mm" or "mm/dd" in the header'
                )
        figures = [text for text in cells if any(map(str.isdigit, text))]
        either_way = any("." in text for text in figures) and all(
            _EITHER_WAY.fullmatch(text) or (text.isdigit() and len(text) < 4) for text in figures
        )
        if either_way and not self._decimal and not self._fact("commas", None):
            example = next(text for text in figures if "." in text)
            return (
                f"{example} is read with a decimal point; "
                'if the point groups thousands, set the decimal mark to ","'
            )
        return ""


def _commas(cells: Sequence[str], _: str) -> int:
    """Numerals that need a decimal comma, less those that need a point, among the first that tell."""
    balance = 0
    for text in cells:
        if ("," in text or "." in text) and _ONE_FIGURE.fullmatch(text):
            balance += decimal_evidence(text)
            if abs(balance) >= 20:
                break
    return balance


def _day_first(cells: Sequence[str], heading: str) -> int:
    if _DAY_FIRST.search(heading) or _MONTH_FIRST.search(heading):
        return 1 if _DAY_FIRST.search(heading) else -1
    dates = [match for text in cells if (match := NUMERIC_DATE.match(text)) and match[2] != "."]
    return any(int(match[1]) > 12 for match in dates) - any(int(match[3] or match[5]) > 12 for match in dates)


def _ratios(cells: Sequence[str], _: str) -> int:
    values = (parse_value(text) for text in cells if _RATIO.match(text))
    return any(value and value.unit != "fraction" for value in values)


def _months(cells: Sequence[str], _: str) -> int:
    values = (parse_value(text) for text in cells if _SEASON.fullmatch(text))
    return any(value and value.kind == "date" for value in values)


def _powers(cells: Sequence[str], _: str) -> int:
    others = [value for text in cells if not _TEN_WITH_MARK.fullmatch(text) and (value := parse_value(text))]
    alone = sum(bool(_TEN_WITH_MARK.fullmatch(text)) for text in set(cells)) == 1
    return -1 if alone and others and all(0.1 <= abs(v.number) < 100 or not v.number for v in others) else 1


_GROUP_OR_FRACTION = re.compile(r"[.,][0-9]{3}(?![0-9])")
_COMMA_GROUP = re.compile(r"(?<![0-9.,])[1-9][0-9]{0,2},[0-9]{3}(?![0-9])")
_FACTS = {
    "commas": _commas,
    "groups": lambda cells, _: len(_COMMA_GROUP.findall("\n".join(cells))),
    "day first": _day_first,
    "ratios": _ratios,
    "months": _months,
    "powers": _powers,
    "clock": lambda _, heading: int(bool(_TIME_OF_DAY.search(heading))),
}
