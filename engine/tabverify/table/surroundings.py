"""Gather what the whole table, each column and each row say about their figures."""

import re
from typing import TYPE_CHECKING, NamedTuple

from tabverify.table.hints import MONEY_WORDS, NO_HINT, Hint, is_unit_note, merge, read_hint
from tabverify.table.sheet import SAMPLE_ROWS, Read
from tabverify.values import Value, is_year
from tabverify.values.units import MONEY

if TYPE_CHECKING:
    from tabverify.table.table import Table

_STATES_FOR_ALL = re.compile(
    r"(?:^|[.;] )[^.;]{0,20}(?:amounts|figures|values|data|dollars|\(in)[^.;]*", re.I
)
_SUBJECT = re.compile(r"\b([a-z]{3,}?)s? \(?(?:in )?(?:[$€£] ?)?(?:thousand|million|billion|%|percent)")
_RATE_LIKE = re.compile(r"rate|margin|growth|ratio|share|percent|%|yield|change|return|volatil|accura", re.I)
_CURRENCY_STATED = re.compile(r"[$€£¥₹(_]|, |\bin ")


class Column(NamedTuple):
    hint: Hint
    heading: str  # lower-cased
    currency: str  # written on its first figure, and meant for the rest
    is_percent: bool  # likewise
    step: float  # of its first figure
    general: Hint  # what is stated for the whole table, if that applies here


def table_hint(table: "Table", read: Read) -> Hint:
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


def column_facts(table: "Table", read: Read, col: int, general: Hint) -> Column:
    path = table.header_path(col)
    hints = [read_hint(text) for text in reversed(path)]
    # "Year" higher up does not make every column below it a year.
    hints[1:] = [hint._replace(sort="") if hint.sort in ("year", "statistic") else hint for hint in hints[1:]]
    if hints and hints[0].sort == "statistic":  # a p-value is in no unit of the group above it
        del hints[1:]
    hint, heading = merge(hints), " ".join(path).lower()
    if col in table.label_cols:
        return Column(hint, heading, "", False, 1.0, NO_HINT)
    rows = table.body_rows[:SAMPLE_ROWS]
    figures = ((row, value) for row in rows if (value := read(row, col)) and value.kind == "number")
    row, first = next(figures, (0, None))
    if first is None:
        return Column(hint, heading, "", False, 1.0, general)
    rest = (value for _, value in figures)
    is_percent = first.unit == "%" and _carries_percent(first, list(rest), " ".join(table.row_label(row)))
    if (
        hint.unit == "%"
        and (table.grid[row][col].startswith(".") or "%" not in heading)
        and first.step < 0.01
    ):
        hint = hint._replace(unit="") if all(abs(v.number) <= 1 for v in (first, *rest)) else hint  # ".733"
    if general.scale or general.unit:
        is_years = (
            is_year(first) and "," not in table.grid[row][col] and len(rows) > 2 and all(map(is_year, rest))
        )
        if (is_years and not MONEY_WORDS.search(heading) and heading[-1:].isalpha()) or _is_beside_subject(
            table, heading
        ):
            general = NO_HINT
    return Column(hint, heading, first.unit if first.unit in MONEY else "", is_percent, first.step, general)


def _carries_percent(first: Value, rest: list[Value], label: str) -> bool:
    """Accounts write "%" on a column's first and last figures only. A lone row of rates is not that."""
    between = rest[:-1] if rest and rest[-1].unit == "%" else rest
    if not all(not v.unit and v.step == first.step and abs(v.number) <= 100 for v in between):
        return False
    is_closed = len(between) < len(rest) and (len(between) > 1 or rest[-1].number == 100)
    return is_closed or (first.step < 1 and len(between) > 1 and not _RATE_LIKE.search(label))


def _is_beside_subject(table: "Table", heading: str) -> bool:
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


def unit_col(table: "Table") -> int | None:
    """The column that states each row's unit, if there is one."""
    for col in table.columns[1:SAMPLE_ROWS]:
        if "".join(table.header_path(col)[-1:]).lower() in ("unit", "units", "uom"):
            texts = (table.grid[row][col] for row in table.body_rows[:SAMPLE_ROWS])
            return col if any(text and is_unit_note(text) for text in texts) else None
    return None


def label_hint(texts: tuple[str, ...]) -> Hint:
    """The hint of a row's labels or sections, given outermost first."""
    if len(texts) != 1:
        return merge([label_hint((text,)) for text in reversed(texts)])
    hint = read_hint(texts[0])
    if hint.unit and not hint.scale and hint.unit != "%":
        # "Euro area" and "50 mg" name their rows; they do not measure them.
        is_name = texts[0][0].isdigit() if hint.unit not in MONEY else not _CURRENCY_STATED.search(texts[0])
        return hint._replace(unit="") if is_name else hint
    return hint
