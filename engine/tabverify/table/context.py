"""Give a written value the scale, unit and sign that its caption, header, section and label imply."""

import re
from typing import TYPE_CHECKING, NamedTuple

from tabverify.table.hints import COUNT_WORDS, MONEY_WORDS, NO_HINT, Hint, is_unit_note, read_hint
from tabverify.table.sheet import SAMPLE_ROWS
from tabverify.table.written import UNREAD, Written
from tabverify.values import Value, is_year
from tabverify.values.units import MONEY, PERCENTS

if TYPE_CHECKING:
    from tabverify.table.table import Table

_IN_BRACKETS = re.compile(
    r"(?:errors?|deviations?|[tzp][- ](?:stat|val|ratio)\w*|\bs[de]s?)\b[^.]{0,60}\b(?:parenthes|bracket)"
    r"|(?:parenthes|bracket)[^.]{0,40}(?:errors?|deviations?|[tzp][- ](?:stat|val|ratio))",
    re.I,
)
_STATES_FOR_ALL = re.compile(
    r"(?:^|[.;] )[^.;]{0,20}(?:amounts|figures|values|data|dollars|\(in|in )[^.;]*", re.I
)
_SUBJECT = re.compile(r"([a-z]{4,}?)s? \(?(?:in )?(?:[$€£] ?)?(?:thousand|million|billion)")
_RATE_LIKE = re.compile(r"rate|margin|growth|ratio|share|percent|%|yield|change|return|volatil|accura", re.I)
_SMALL_COUNTS = re.compile(r"employee|headcount|staff|fte|store|branch|office|countr|site|compan|employer")
_STARRED = ("*", "∗", "⁎")


class _Column(NamedTuple):
    hint: Hint
    heading: str  # lower-cased
    currency: str  # written on its first figure, and meant for the rest
    is_percent: bool  # likewise
    takes_table: bool  # what is stated for the whole table applies


def _merge(hints: list[Hint]) -> Hint:
    """Join hints, the nearest first."""
    hints = [hint for hint in hints if hint is not NO_HINT]
    if len(hints) < 2:
        return hints[0] if hints else NO_HINT
    near = hints[0]
    # "% change" under "(in millions)" is not in millions.
    scale = near.scale if near.unit in PERCENTS else next((hint.scale for hint in hints if hint.scale), 0.0)
    return Hint(
        scale,
        next((hint.unit for hint in hints if hint.unit), ""),
        next((hint.sort for hint in hints if hint.sort), ""),
        any(hint.pair for hint in hints),
        tuple(exception for hint in hints for exception in hint.exceptions),
    )


class Context:
    def __init__(self, table: "Table", written: Written) -> None:
        self._table, self._written = table, written
        self._columns: dict[int, _Column] = {}
        self._rows: dict[int, tuple[Hint, Hint]] = {}
        self._values: dict[int, list[Value | None]] = {}
        self._whole_columns: dict[int, tuple[Value | None, ...]] = {}
        self._spreads: dict[int, bool] = {}
        self._body = frozenset(table.body_rows)
        self._labels = frozenset(table.label_cols)
        self._whole = self._table_hint()

    def _table_hint(self) -> Hint:
        table = self._table
        hints = []
        stub = table.label_cols[0]
        for text in reversed(table.header_path(stub)):
            hint = read_hint(text)
            if is_unit_note(text) or hint.pair:
                hints.append(hint._replace(sort=""))
            elif hint.scale > 1 and not any(self._written.read(row, stub) for row in table.body_rows[:3]):
                hints.append(read_hint(text, prose=True))
        if table.caption:
            hints.append(read_hint(table.caption, prose=True))
        # A legend speaks of many things; only "Amounts in millions" and the like are meant for every figure.
        for sentence in _STATES_FOR_ALL.findall(table.legend[:2000]):
            hint = read_hint(sentence.lstrip(".; "), prose=True)
            if hint.scale > 1 or hint.pair:
                hints.append(hint)
        return _merge(hints)

    def _column(self, col: int) -> _Column:
        table = self._table
        path = table.header_path(col)
        hints = [read_hint(text) for text in reversed(path)]
        # "Year ended" or "Number of shares" higher up does not make every column below it a year or a count.
        hints[1:] = [h._replace(sort="") if h.sort in ("year", "statistic") else h for h in hints[1:]]
        heading = " ".join(path).lower()
        rows = table.body_rows[:SAMPLE_ROWS]
        figures = ((row, v) for row in rows if (v := self._written.read(row, col)) and v.kind == "number")
        first_row, first = next(figures, (0, None))
        is_percent = False
        if first and first.unit == "%" and not table.transposed:
            rest = [value for _, value in figures]
            alike = all(
                v.unit == "%" or (not v.unit and v.step == first.step and abs(v.number) <= 100) for v in rest
            )
            closes = bool(rest) and rest[-1].unit == "%" and all(not v.unit for v in rest[:-1])
            only_first = all(not v.unit for v in rest) and not _RATE_LIKE.search(
                " ".join(table.row_label(first_row))
            )
            is_percent = alike and (closes or only_first)
        takes_table = col not in self._labels
        if self._whole.scale and takes_table:
            is_years = bool(first and is_year(first)) and "," not in table.grid[first_row][col]
            takes_table = not (
                is_years
                and len(rows) > 2
                and all(is_year(v) for _, v in figures)
                and not MONEY_WORDS.search(heading)
                and not heading[-1:].isdigit()
            )
            takes_table = takes_table and self._is_subject(heading)
        column = _Column(
            _merge(hints),
            heading,
            first.unit if first and first.unit in MONEY else "",
            is_percent,
            takes_table,
        )
        return self._columns.setdefault(col, column)

    def _is_subject(self, heading: str) -> bool:
        """ "Population in millions" scales the population column, and not the area beside it."""
        table = self._table
        subject = _SUBJECT.search(table.caption[:600].lower())
        if (
            not subject
            or subject[1] in heading
            or (MONEY_WORDS.search(subject[1]) and MONEY_WORDS.search(heading))
        ):
            return True
        if not re.search("[a-z]{4}", heading) or re.search("total|change", heading):
            return True
        cols = [col for col in table.columns[:SAMPLE_ROWS] if col not in self._labels]
        return not any(subject[1] in text.lower() for col in cols for text in table.header_path(col)[-1:])

    def _row(self, row: int) -> tuple[Hint, Hint]:
        """The hints of a row's own label, and of its sections."""
        table = self._table
        line = table.grid[row]
        if len(table.label_cols) == 1:
            text = line[table.label_cols[0]]
            own = NO_HINT if text[:1].isdigit() else read_hint(text)
        else:
            own = _merge(
                [read_hint(text) for text in reversed(table.row_label(row)) if not text[0].isdigit()]
            )
        sections = table.section_path(row)
        hints = self._rows[row] = (
            own,
            _merge([read_hint(text) for text in reversed(sections)]) if sections else NO_HINT,
        )
        return hints

    def column(self, col: int) -> tuple[Value | None, ...]:
        if col not in self._whole_columns:
            self._whole_columns[col] = tuple([self.value(row, col) for row in range(self._table.n_rows)])
        return self._whole_columns[col]

    def value(self, row: int, col: int) -> Value | None:
        values = self._values.get(col)
        if values is None:
            values = self._values.setdefault(col, [UNREAD] * self._table.n_rows)
        value = values[row]
        if value is UNREAD:
            value = values[row] = self._read(row, col)
        return value

    def _read(self, row: int, col: int) -> Value | None:
        value = self._written.read(row, col)
        if row not in self._body:
            return value
        column = self._columns.get(col) or self._column(col)
        if value is None:
            if self._table.grid[row][col] in ("Free", "free", "FREE") and (
                column.currency or column.hint.unit in MONEY
            ):
                return Value("number", 0.0, unit=column.currency or column.hint.unit)
            return None
        if value.kind == "date" or value.kind == "time":
            return value
        own, section = (NO_HINT, NO_HINT) if col in self._labels else self._rows.get(row) or self._row(row)
        if value.number < 0 and self._is_bracketed_spread(row, col, column, own):
            return value._replace(number=-value.number)
        if value.unit == "m" and self._means_million(row, col, column, own):
            value = value._replace(unit="", scale=1e6, scaled=True)
        if own is section is column.hint is self._whole is NO_HINT and not column.is_percent:
            return value
        return self._apply(value, row, col, column, own, section)

    def _apply(self, value: Value, row: int, col: int, column: _Column, own: Hint, section: Hint) -> Value:
        head = column.hint
        if head.sort == "statistic" and not (head.unit or head.scale or head.pair):
            return value
        if (own.sort == "statistic" and not own.unit) or ("year" in (own.sort, head.sort) and is_year(value)):
            return value
        whole = self._whole if column.takes_table else NO_HINT
        nearest = (own, head, section, whole)
        unit = next((hint.unit for hint in nearest[:2] if hint.unit in PERCENTS), "")
        is_pair = next((hint.pair for hint in nearest if hint.pair or hint.unit), False)
        if not is_pair and (unit or section.unit == "%") and len(value.extras) == 1 and not value.unit:
            # "Female (%)" over "54 (45.0)" is a count and its percentage too.
            extra = value.extras[0]
            is_pair = (
                value.step == 1
                and "(" in self._table.grid[row][col]
                and (extra.step < 1 or extra.unit == "%" or value.number > 100)
            )
        if is_pair:
            if (
                value.step == 1
                and len(value.extras) in (1, 2)
                and not value.extras[-1].unit
                and "±" not in self._table.grid[row][col]
            ):
                if len(value.extras) == 1 or "/" in self._table.grid[row][col]:
                    return value._replace(extras=(*value.extras[:-1], value.extras[-1]._replace(unit="%")))
            return value
        if not unit and column.is_percent and not own.unit and not own.scale:
            unit = "%"
        scale = 0.0
        if not unit:
            scale, unit = self._scale_and_unit(value, row, column, nearest)
        if unit in PERCENTS and (value.unit or value.scaled):
            return value
        if value.scaled or (value.unit and value.unit not in MONEY and value.unit != unit):
            scale = 0.0
        if not scale and (value.unit or not unit):
            return value
        extras = tuple(_dressed(extra, scale, unit) for extra in value.extras)
        return (
            _dressed(value, scale, unit)._replace(extras=extras) if extras else _dressed(value, scale, unit)
        )

    def _scale_and_unit(
        self, value: Value, row: int, column: _Column, nearest: tuple[Hint, ...]
    ) -> tuple[float, str]:
        """Take the nearest scale, unless a nearer unit, an exception or the sort of figure keeps it away."""
        own, head, section, _ = nearest
        sort = own.sort or head.sort
        if not sort and (
            section.sort == "shares" or (section.sort in ("per", "rate", "ratio") and value.step < 1)
        ):
            sort = section.sort
        unit = ""
        for hint in nearest:
            if (
                hint.unit
                and not unit
                and not (
                    hint.unit in MONEY and hint is not own and sort in ("shares", "count", "ratio", "rate")
                )
            ):
                unit = hint.unit
            if not hint.scale:
                if unit and unit not in MONEY:
                    return 0.0, unit
                continue
            # A scale in the very text that names the sort is meant for it: "Shares (millions)".
            if (
                (hint is own or (hint.sort == sort and not own.sort))
                and not hint.exceptions
                and (sort or hint is own)
            ):
                return hint.scale, unit
            scale = self._reaches(hint, sort, value, row, column)
            if scale and not unit and sort not in ("shares", "count") and scale == hint.scale:
                unit = column.currency
            if not scale and sort != "per" and hint.unit == unit:
                unit = ""
            return scale, unit
        return 0.0, unit

    def _reaches(self, hint: Hint, sort: str, value: Value, row: int, column: _Column) -> float:
        """The scale that a general statement such as "in millions, except shares" gives this figure."""
        if hint.scale < 1:
            return hint.scale
        if sort in ("per", "ratio"):
            return 0.0
        if not sort and not hint.exceptions:
            return hint.scale
        name = f"{' '.join(self._table.row_label(row))} {column.heading}".lower()
        if sort == "rate" and abs(value.number) <= 100 and value.unit not in MONEY:
            first = self._written.read(self._table.body_rows[0], self._table.columns[-1])
            if "gross margin" not in name or not first or first.step != value.step:
                return 0.0
        for subject, scale in hint.exceptions:
            if (
                sort == "shares"
                if subject == "share"
                else re.search(rf"\b{subject}s?\b(?! (?:cost|benefit|comp|exp))", name)
            ):
                return scale if scale != 1 else 0.0
        if sort == "count":
            small = _SMALL_COUNTS.search(name)
            if hint.unit in MONEY or (small and small[0] not in self._table.caption.lower()):
                return 0.0
        return hint.scale

    def _means_million(self, row: int, col: int, column: _Column, own: Hint) -> bool:
        """ "10m" is millions where its column or row counts money or people, or holds "2bn" or "500k" too."""
        table = self._table
        if column.hint.unit == "m" or own.unit == "m":
            return False
        name = f"{column.heading} {' '.join(table.row_label(row)).lower()}"
        if (
            column.currency
            or column.hint.unit in MONEY
            or MONEY_WORDS.search(name)
            or COUNT_WORDS.search(name)
        ):
            return not re.search("length|height|depth|width|distance|elevation|altitude", name)
        near = (
            [(row, c) for c in table.columns[:20]]
            if table.transposed
            else [(r, col) for r in table.body_rows[:20]]
        )
        return any(other and other.scaled for other in (self._written.read(*cell) for cell in near))

    def _is_bracketed_spread(self, row: int, col: int, column: _Column, own: Hint) -> bool:
        """Whether "(0.275)" is a standard error or the like, rather than a negative amount."""
        text = self._written.text(row, col)
        if not text.startswith("(") or text[1:2] in "-−–" or self._written.read(row, col).unit in MONEY:  # type: ignore[union-attr]
            return False
        if "spread" in (column.hint.sort, own.sort):
            return True
        table = self._table
        if column.heading.endswith("%)") and column.heading.rpartition(" ")[2] == "(%)" and col:
            return table.header_path(col)[-1] == "(%)" and bool(
                re.fullmatch(r"n|no\.?|number", "".join(table.header_path(col - 1)[-1:]).lower())
            )
        if row not in self._spreads:
            self._spreads[row] = self._hangs(row) and (
                bool(_IN_BRACKETS.search(table.context[:4000]))
                or any(text.endswith(_STARRED) for text in table.grid[row - 1][1:])
                or self._hangs(row - 2)
                or self._hangs(row + 2)
            )
        return self._spreads[row]

    def _hangs(self, row: int) -> bool:
        """Whether a row is only bracketed figures, with no label of its own, under a row of open ones."""
        table = self._table
        if row not in self._body or row - 1 not in self._body:
            return False
        line, above = table.grid[row], table.grid[row - 1]
        label = table.label_cols[-1]
        cols = [col for col in table.columns if col > label and line[col]]
        return line[label] in ("", above[label]) and all(
            line[c][0] == "(" and above[c][:1] != "(" for c in cols
        )


def _dressed(value: Value, scale: float, unit: str) -> Value:
    if value.kind in ("date", "time") or (value.unit and value.unit not in MONEY and value.unit != unit):
        return value
    return value._replace(scale=value.scale if value.scaled else scale or 1.0, unit=value.unit or unit)
