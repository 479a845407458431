"""Gather what the whole table, each column and each row say about their figures."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tabverify.table import rates
from tabverify.table.hints import NO_HINT, Hint, is_unit_note, merge, read_hint
from tabverify.table.sheet import SAMPLE_ROWS, Read
from tabverify.table.structure import Structure
from tabverify.table.written import Written
from tabverify.values import Value, is_year
from tabverify.values.measures import MONEY_WORDS
from tabverify.values.units import MONEY, unit_named

_STATES_FOR_ALL = re.compile(
    r"(?:^|[.;] )[^.;]{0,20}(?:amounts|figures|values|data|dollars|\(in)[^.;]*", re.I
)
_SUBJECT = re.compile(r"\b([a-z]{3,}?)s? \(?(?:in )?(?:[$€£] ?)?(?:thousand|million|billion|%|percent)")
_RATE_LIKE = re.compile(r"rate|margin|growth|ratio|share|percent|%|yield|change|return|volatil|accura", re.I)
_CURRENCY_STATED = re.compile(r"[$€£¥₹(_]|, |\bin ")
_UNIT_STATED = re.compile(r"[(\[%]|, ?|\bin ")
_HEADS_MEASURES = re.compile(r"^$|metric|measure|kpi|indicator|stat|param|spec|propert|attrib|item", re.I)
_PERIOD_LENGTH = re.compile(r"\b(?:three|six|nine|twelve|[369]|12)[ -]months\b")


class Column(NamedTuple):
    hint: Hint
    heading: str  # lower-cased
    general: Hint = NO_HINT  # what is stated for the whole table, if that applies here
    currency: str = ""  # written on its first figure, and meant for the rest
    is_percent: bool = False  # likewise
    step: float = 1.0  # of its first figure
    fractions: rates.Fractions = ""
    among_money_rows: bool = False  # the rows are measures, and many are money
    among_money_cols: bool = False  # a column beside it is money
    is_plain: bool = False  # nothing above changes a value


class Row(NamedTuple):
    number: int
    own: Hint  # of its label
    section: Hint
    name: str  # lower-cased
    section_name: str
    rate: str  # the rate that its label names, if any
    is_plain: bool


UNNAMED_ROW = Row(-1, NO_HINT, NO_HINT, "", "", "", True)


class Surroundings:
    """The facts of each row and column, gathered when first asked for."""

    def __init__(self, table: Structure, written: Written) -> None:
        self._table, self._written = table, written
        self._general = _table_hint(table, written.read)
        self._unit_col = _unit_col(table)
        self._has_panels = bool(table.layout.panel_rows)
        self._columns: dict[tuple[int, int], Column] = {}
        self._rows: dict[int, Row] = {}
        self._row_fractions: dict[tuple[str, int], rates.Fractions] = {}
        self._measured: bool | None = None
        self._money: tuple[bool, bool] | None = None
        # The columns whose text can bear on a row's figures, in a long table.
        self.naming_cols: list[int] = []
        if table.is_long:
            self.naming_cols = [
                col for col in table.label_cols if _names_measures(written.sheet.sample(col, table.body_rows))
            ]
            self.naming_cols += [] if self._unit_col is None else [self._unit_col]

    def row(self, row: int) -> Row:
        found = self._rows.get(row)
        if found is None:
            found = self._row(row)
            if not self._table.is_long:
                self._rows[row] = found
        return found

    def _row(self, row: int) -> Row:
        table = self._table
        sections = table.section_path(row) if table.layout.heading_rows else ()
        if not table.is_long:
            labels = table.row_label(row)
        elif self.naming_cols or sections:
            labels = tuple([table.text(row, col) for col in self.naming_cols if col != self._unit_col])
        else:
            return UNNAMED_ROW
        own, section = _label_hint(labels), _label_hint(sections) if sections else NO_HINT
        if own.unit and own.unit != "%" and not own.scale and not self._measures_row(labels):
            own = NO_HINT if own == Hint(unit=own.unit) else own._replace(unit="")
        rate = next(filter(None, map(rates.rate_name, labels)), "")
        if self._unit_col is not None and (unit := table.grid[row][self._unit_col]):
            own, rate = merge([read_hint(f"({unit})")._replace(sort=""), own]), ""
        is_plain = own is section is NO_HINT and not rate
        return Row(row, own, section, " ".join(labels).lower(), " ".join(sections).lower(), rate, is_plain)

    def _measures_row(self, labels: Sequence[str]) -> bool:
        """Whether a label's unit is that of its figures. "GB" may be a country, "age_days" a feature."""
        table = self._table
        named = [text for text in labels if read_hint(text).unit]
        if any(map(_UNIT_STATED.search, named)):
            return True
        heading = "".join(table.header_path(table.label_cols[-1])[-1:])
        is_bare = any(map(unit_named, named))
        if not is_bare and (_HEADS_MEASURES.search(heading) or "_" not in "".join(named)):
            return True
        if self._measured is None:
            others = {table.row_label(row) for row in table.body_rows[:SAMPLE_ROWS]}
            with_unit = sum(bool(_label_hint(other).unit) for other in others)
            self._measured = with_unit > 1 and 2 * with_unit > len(others)
        return self._measured

    def column(self, col: int, row: int) -> Column:
        """A column's facts, which differ under a second header further down."""
        key = (col, self._table.panel(row) if self._has_panels else 0)
        found = self._columns.get(key)
        if found is None:
            found = self._column(col, row)
            changes = found.is_percent or found.fractions or found.currency
            if found.hint is found.general is NO_HINT and not changes:
                found = found._replace(is_plain=True)
            self._columns[key] = found
        return found

    def _column(self, col: int, row: int) -> Column:
        table, read, general = self._table, self._written.read, self._general
        path = table.header_path(col, row)
        if self._has_panels:  # a second header seldom repeats the scale
            path = (*(text for text in table.header_path(col) if read_hint(text).scale > 1), *path)
        if meaning := table.meaning(col):
            path = (*path, meaning)
        heading = " ".join(path).lower()
        hint = _heading_hint(path, heading)
        rows: Sequence[int] = table.body_rows
        if self._has_panels:
            rows = [other for other in rows if table.panel(other) == table.panel(row)]
        rows = rows[:SAMPLE_ROWS]
        fractions = self._fractions(col, path, hint, rows)
        if col in table.label_cols and len(table.columns) > 1:
            return Column(hint, heading, fractions=fractions)
        figures = ((row, value) for row in rows if (value := read(row, col)) and value.kind == "number")
        row, first = next(figures, (0, None))
        if first is None:
            return Column(hint, heading, general)
        rest = (value for _, value in figures)
        is_percent = first.unit == "%" and _carries_percent(first, list(rest), " ".join(table.row_label(row)))
        if hint.unit == "%" and table.grid[row][col].startswith(".") and first.step < 0.01:  # ".733"
            hint = hint._replace(unit="") if all(abs(v.number) <= 1 for v in (first, *rest)) else hint
        if general.scale or general.unit:
            is_years = (
                is_year(first)
                and "," not in table.grid[row][col]
                and len(rows) > 2
                and all(map(is_year, rest))
            )
            is_named = not MONEY_WORDS.search(heading) and heading[-1:].isalpha()
            if (is_years and is_named) or _is_beside_subject(table, heading):
                general = NO_HINT
        money_rows, money_cols = self._money_names() if general.scale or hint.scale else (False, False)
        currency = first.unit if first.unit in MONEY else ""
        money_cols = money_cols and not hint.scale
        return Column(
            hint, heading, general, currency, is_percent, first.step, fractions, money_rows, money_cols
        )

    def _fractions(self, col: int, path: Sequence[str], hint: Hint, rows: Sequence[int]) -> rates.Fractions:
        name = next(filter(None, map(rates.rate_name, reversed(path))), "")
        if not name or hint.scale or hint.pair or hint.sort in ("statistic", "count"):
            return ""
        if "%" in "".join(path) or self._general.unit == "%" or hint.unit not in ("", "%"):
            return ""
        values = (value for row in rows if (value := self._written.read(row, col)))
        if any(value.unit or value.kind in ("date", "time") or abs(value.amount) > 1 for value in values):
            return ""
        return rates.judge(name, self._written.amounts(col)[self._table.body_array])

    def row_fractions(self, rate: str, col: int) -> rates.Fractions:
        """Whether the rows that name a rate hold fractions: all across, or in a long table down a column."""
        table, written = self._table, self._written
        key = (rate, col if table.is_long else 0)
        if key not in self._row_fractions:
            if table.is_long:
                rows = [
                    row
                    for at in self.naming_cols
                    for row in written.sheet.rows_where(at, lambda text: rates.rate_name(text) == rate)
                ]
                figures = written.amounts(col)[rows]
            else:
                rows = [row for row in table.body_rows if self.row(row).rate == rate]
                values = (
                    written.read(r, c) for r in rows for c in table.columns if c not in table.label_cols
                )
                numbers = [
                    value for value in values if value and value.kind == "number" and not is_year(value)
                ]
                figures = np.array([np.inf if value.unit else value.amount for value in numbers])
            self._row_fractions[key] = rates.judge(rate, figures)
        return self._row_fractions[key]

    def _money_names(self) -> tuple[bool, bool]:
        """Whether many of the rows are named for money, and whether a column is."""
        if self._money is None:
            table = self._table
            labels = [" ".join(table.row_label(row)).lower() for row in table.body_rows[:SAMPLE_ROWS]]
            cols = [col for col in table.columns[:SAMPLE_ROWS] if col not in table.label_cols]
            self._money = (
                2 * sum(bool(MONEY_WORDS.search(label)) for label in labels) >= len(labels),
                any(MONEY_WORDS.search(text.lower()) for col in cols for text in table.header_path(col)[-1:]),
            )
        return self._money


def _names_measures(labels: list[str]) -> bool:
    """Whether labels recur and say what their rows measure, as in a table of long format."""
    distinct = set(labels)
    return 2 * len(distinct) <= len(labels) and any(
        _label_hint((text,)) is not NO_HINT or rates.rate_name(text) for text in distinct
    )


def _heading_hint(path: Sequence[str], heading: str) -> Hint:
    hints = [read_hint(text) for text in reversed(path)]
    # "Year" higher up does not make every column below it a year.
    hints[1:] = [hint._replace(sort="") if hint.sort in ("year", "statistic") else hint for hint in hints[1:]]
    if hints and hints[0].sort == "statistic":  # a p-value is in no unit of the group above it
        del hints[1:]
    hint = merge(hints)
    if not hint.sort and len(path) > 1:  # a heading may be wrapped over rows: "Number" and "of Shares"
        sort = read_hint(" ".join(text for text in path if not is_unit_note(text))).sort
        hint = hint._replace(sort=sort) if sort in ("shares", "per", "count") else hint
    # "Three" over "Months" is a period that was wrapped, not a unit.
    return hint._replace(unit="") if hint.unit == "month" and _PERIOD_LENGTH.search(heading) else hint


def _table_hint(table: Structure, read: Read) -> Hint:
    hints = []
    stub = table.label_cols[0]
    for text in reversed(table.header_path(stub)):
        hint = read_hint(text)
        if hint is NO_HINT:
            continue
        if hint.pair or is_unit_note(text):
            hints.append(hint._replace(sort=""))
        elif hint.scale > 1 and not any(
            (v := read(row, stub)) and not is_year(v) for row in table.body_rows[:3]
        ):
            hints.append(read_hint(text, prose=True))
    if table.caption:
        hints.append(read_hint(table.caption, prose=True))
    # A legend speaks of many things; only "Amounts in millions" and the like are meant for every figure.
    for sentence in _STATES_FOR_ALL.findall(table.legend[:2000]):
        hint = read_hint(sentence.lstrip(".; "), prose=True)
        if hint.scale > 1 or hint.pair:
            hints.append(hint)
    return merge(hints)


def _carries_percent(first: Value, rest: list[Value], label: str) -> bool:
    """Accounts write "%" on a column's first and last figures only. A lone row of rates is not that."""
    between = rest[:-1] if rest and rest[-1].unit == "%" else rest
    if not all(not v.unit and v.step == first.step and abs(v.number) <= 100 for v in between):
        return False
    is_closed = len(between) < len(rest) and (len(between) > 1 or rest[-1].number == 100)
    return is_closed or (first.step < 1 and len(between) > 1 and not _RATE_LIKE.search(label))


def _is_beside_subject(table: Structure, heading: str) -> bool:
    """A caption's "Population in millions" scales the population column, and not the area beside it."""
    subject = _SUBJECT.search(table.caption[:600].lower())
    if (
        not subject
        or subject[1] in heading
        or (MONEY_WORDS.search(subject[1]) and MONEY_WORDS.search(heading))
    ):
        return False
    if not re.search("[a-z]{3}", heading) or re.search("total|change", heading):
        return False
    cols = [col for col in table.columns[:SAMPLE_ROWS] if col not in table.label_cols]
    return any(subject[1] in text.lower() for col in cols for text in table.header_path(col)[-1:])


def _unit_col(table: Structure) -> int | None:
    """The column that states each row's unit, if there is one."""
    for col in table.columns[1:SAMPLE_ROWS]:
        if "".join(table.header_path(col)[-1:]).lower() in ("unit", "units", "uom"):
            texts = (table.grid[row][col] for row in table.body_rows[:SAMPLE_ROWS])
            return col if any(text and is_unit_note(text) for text in texts) else None
    return None


def _label_hint(texts: tuple[str, ...]) -> Hint:
    """The hint of a row's labels or sections, given outermost first."""
    if len(texts) != 1:
        return merge([_label_hint((text,)) for text in reversed(texts)])
    hint = read_hint(texts[0])
    if hint.unit and not hint.scale and hint.unit != "%":
        # "Euro area" and "50 mg" name their rows; they do not measure them.
        is_name = texts[0][0].isdigit() if hint.unit not in MONEY else not _CURRENCY_STATED.search(texts[0])
        return hint._replace(unit="") if is_name else hint
    return hint
