"""Where a table's rows or columns stand in time."""

import datetime
import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from tabverify.table.index import COLS, ROWS, Axis, Index, spread
from tabverify.table.names import name_words
from tabverify.table.table import Table
from tabverify.values.periods import Period, merged, period_in, period_of

_SAMPLE = 8  # cells read to tell whether a column is dated
_ISO_DAYS = re.compile(r"(?:(?:[12][0-9]{3}-[0-9]{2}-[0-9]{2}(?:[ T][0-9:.Z+-]*)?)?\n)*+")
_SHORT_YEAR = re.compile(r"^([QH][1-4]) (?=[0-9]{2}$)")
_UNIX_EPOCH = datetime.date(1970, 1, 1).toordinal()


class Timeline(NamedTuple):
    """The period of each line of one axis, as a code into `periods`."""

    axis: Axis
    sources: tuple[int, ...]  # of the labels that date the lines
    codes: np.ndarray  # by line
    periods: Sequence[Period | None]
    other: "Timeline | None" = None  # the second reading, where dates can be read two ways
    doubt: str = ""

    def where(self, lines: np.ndarray, test: Callable[[Period], bool]) -> np.ndarray:
        passes = np.array([period is not None and test(period) for period in self.periods])
        return lines[passes[self.codes[lines]]]

    def period(self, line: int) -> Period | None:
        return self.periods[self.codes[line]]

    def periods_of(self, lines: np.ndarray) -> list[Period]:
        """The distinct periods of some lines."""
        present = np.flatnonzero(np.bincount(self.codes[lines])).tolist()
        return list(dict.fromkeys(period for code in present if (period := self.periods[code])))


def timelines(table: Table) -> list[Timeline]:
    """The header's timeline if it has one, then those of the dated columns and sections."""
    index = table.cached(Index)
    down = [*(_of_column(index, col) for col in table.columns), _of_sections(index)]
    dated = [one for one in down if one]
    return [one for one in (_of_header(index), _of_years_and_parts(dated), *dated) if one]


def in_time_order(periods: Iterable[Period]) -> list[Period]:
    """Distinct periods, given in the table's order, from the oldest. Months with no year may wrap around."""
    given = list(dict.fromkeys(periods))
    ordered = sorted(given)
    if len({bool(period.year) for period in given}) > 1:
        return given
    if given == ordered or given[0].year:
        return ordered
    gaps = [(period.month - ordered[at - 1].month) % 12 for at, period in enumerate(ordered)]
    turns = [ordered[at:] + ordered[:at] for at in range(len(ordered))]
    likely = [turn for turn, gap in zip(turns, gaps, strict=True) if gap == max(gaps)]
    # Any order of three is some turn, forwards or backwards, so it takes more to show one.
    shown = (turn for turn in (turns if len(given) > 4 else likely) if given in (turn, turn[::-1]))
    return next(shown, likely[0])


def _of_label(text: str) -> Period | None:
    """In prose "Q1 24" may be a quarter and a figure. As a label it has a year."""
    return period_in(_SHORT_YEAR.sub(r"\1'", text))


def _of_header(index: Index) -> Timeline | None:
    labels = (label for label in index.headers if label not in index.panel_rows)
    dated = {label: period for label in labels if (period := _of_label(name_words(label.text)))}
    if not dated:
        return None
    cols = range(index.table.n_cols)
    periods = [merged(map(dated.get, index.headers_of.get(col, ()))) for col in cols]
    return Timeline(COLS, tuple({label.source for label in dated}), np.arange(len(cols)), periods)


def _of_sections(index: Index) -> Timeline | None:
    sections = {label: period for label in index.groups if (period := period_in(label.text))}
    if not sections:
        return None
    codes = np.zeros(index.table.n_rows, np.intp)
    for code, label in enumerate(sections, 1):
        codes[index.lines(label)] = code
    return Timeline(ROWS, (next(iter(sections)).source,), codes, [None, *sections.values()])


def _of_years_and_parts(down: Sequence[Timeline]) -> Timeline | None:
    """One timeline from "year" beside "month" or "quarter"."""
    years = next((one for one in down if all(not p or not p.month for p in one.periods)), None)
    parts = next((one for one in down if all(not p or not p.year for p in one.periods)), None)
    if not (years and parts):
        return None
    pairs, codes = np.unique(years.codes * len(parts.periods) + parts.codes, return_inverse=True)
    both = [divmod(pair, len(parts.periods)) for pair in pairs.tolist()]
    joined = [merged((years.periods[year], parts.periods[part])) for year, part in both]
    return Timeline(ROWS, years.sources + parts.sources, codes, joined)


def _of_column(index: Index, col: int) -> Timeline | None:
    table = index.table

    def period(row: int) -> Period | None:
        value = table.value(row, col)
        if col not in table.label_cols or (value and not _SHORT_YEAR.match(table.text(row, col))):
            return value and period_of(value)
        return _of_label(table.text(row, col))

    # A long table's rows are made as they are read, so it shares the index's sample.
    rows = spread(table.body_rows) if table.is_long else spread(table.body_rows, _SAMPLE)
    sample = [period(row) for row in rows if table.grid[row][col] and row not in table.total_rows]
    if not sample or 3 * sum(map(bool, sample)) < 2 * len(sample):
        return None
    if table.is_long and all(one and one.day for one in sample) and (days := _days(table, col)) is not None:
        return _of_days(col, days)
    codes, texts = table.codes(col)
    body = index.all[ROWS]
    first = np.full(len(texts), -1)
    first[codes[body][::-1]] = body[::-1]
    examples = first.tolist()
    line = Timeline(ROWS, (col,), codes, [period(row) if row >= 0 else None for row in examples])
    values = [table.value(row, col) if row >= 0 else None for row in examples]
    if doubt := next((value.doubt for value in values if value and value.other), ""):
        pairs = zip(values, line.periods, strict=True)
        others = [period_of(value.other) if value and value.other else same for value, same in pairs]
        return line._replace(other=line._replace(periods=others), doubt=doubt)
    return line


def _days(table: Table, col: int) -> np.ndarray | None:
    """Each row's date as an ordinal, or NaN, if that can be had without reading each one."""
    if table.holds_dates(col):
        return table.numbers(col)
    codes, texts = table.codes(col)
    in_body = np.bincount(codes[table.body_array], minlength=len(texts)).astype(bool).tolist()
    dates = [text if is_own else "" for text, is_own in zip(texts, in_body, strict=True)]
    if not _ISO_DAYS.fullmatch("\n".join([*dates, ""])):
        return None
    try:
        days = np.array(dates, "U10").astype("datetime64[D]")
    except ValueError:  # there is no such day
        return None
    return ((days - np.datetime64(0, "D")) / np.timedelta64(1, "D") + _UNIX_EPOCH)[codes]


def _of_days(col: int, ordinals: np.ndarray) -> Timeline:
    days = np.fmax(ordinals, 0).astype(np.intp)  # 0 for a row with no date
    is_present = np.bincount(days).astype(bool)
    present = np.flatnonzero(is_present)
    places = np.zeros(len(is_present), np.intp)
    places[present] = np.arange(len(present))
    dates = (datetime.date.fromordinal(day) if day else None for day in present.tolist())
    periods = [Period(day.year, day.month, day.day, 0) if day else None for day in dates]
    return Timeline(ROWS, (col,), places[days], periods)
