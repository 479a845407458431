"""Numbers and dates as TAPAS was pretrained to see them, and the ranks and relations built on them.

This is deliberately not `tabverify.values`. A checkpoint gives PyTorch's answers only on the ids it
was trained with, so the quirks stay: a year after 2016 is no date, and "(182)" is positive.
"""

import math
import re
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

import numpy as np

Date = tuple[int | None, int | None, int | None]
Numeric = float | Date

EQUAL, LESS, GREATER = 1, 2, 4  # how a figure of the statement stands to a cell; they add up
_TYPED_SHARE = 0.7  # a column is numeric when this share of its cells hold one kind of value
_YEARS = range(1700, 2017)
_LONGEST_DATE = 5  # words

_NUMBER = re.compile(r"(?:(?:^|\s)[+-])?(?:\.\d+|\d+(?:,\d{3})*(?:\.\d*)?)")
_WORD = re.compile(r"[^\W_]+")
_ORDINAL_ENDING = re.compile(r"(?:st|nd|rd|th)$")
_NUMBER_WORDS = {
    word: float(number)
    for words in (
        "zero one two three four five six seven eight nine ten eleven twelve",
        "zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth",
    )
    for number, word in enumerate(words.split())
}

_DATE_FORMATS = (
    *("%B", "%Y", "%Ys", "%b %Y", "%B %Y", "%B %d", "%b %d", "%d %b", "%d %B", "%B %d, %Y", "%b %d, %Y"),
    *("%d %B %Y", "%d %b %Y", "%m-%d-%Y", "%Y-%m-%d", "%Y-%m", "%d.%m.%Y", "%A, %b %d", "%A, %B %d"),
)
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
_FIELDS = {"%A": r"\w+", "%B": _MONTH + r"\w*", "%b": _MONTH, "%Y": r"\d{4}", "%m": r"\d\d?", "%d": r"\d\d?"}
# strptime is slow, so it only sees text of the right shape.
_DATE_SHAPES = {
    form: re.compile(re.sub("%.", lambda field: _FIELDS[field[0]], re.escape(form))) for form in _DATE_FORMATS
}
_DATE_HINT = re.compile(r"\d{4}|" + _MONTH)


def _number(text: str) -> float | None:
    try:
        number = float(_ORDINAL_ENDING.sub("", text).replace(",", ""))
    except ValueError:
        return _NUMBER_WORDS.get(text)
    return None if math.isnan(number) or number == math.inf else number


def _date(text: str) -> Date | None:
    for form, shape in _DATE_SHAPES.items():
        if not shape.fullmatch(text):
            continue
        try:
            day = datetime.strptime(text, form)
        except ValueError:
            continue
        if day.year in _YEARS:
            return (
                day.year if "%Y" in form else None,
                None if form in ("%Y", "%Ys") else day.month,
                day.day if "%d" in form else None,
            )
    return None


def _dates(text: str, words: Sequence[tuple[int, int]]) -> Iterator[tuple[tuple[int, int], Date]]:
    for first, (start, _) in enumerate(words):
        for _, end in words[first : first + _LONGEST_DATE]:
            if _DATE_HINT.search(text, start, end) and (date := _date(text[start:end])):
                yield (start, end), date


def find_numerics(text: str) -> list[Numeric]:
    """The numbers and dates of a text, in order. "1999" is both."""
    text = " ".join(text.lower().split())
    words = [word.span() for word in _WORD.finditer(text)]
    found: dict[tuple[int, int], list[Numeric]] = {}
    for start, end in [figure.span() for figure in _NUMBER.finditer(text)] + words:
        if (start, end) not in found and (number := _number(text[start:end])) is not None:
            found[start, end] = [number]
    if _DATE_HINT.search(text):
        for span, date in _dates(text, words):
            found.setdefault(span, []).append(date)

    values: list[Numeric] = []
    reached = 0
    for start, end in sorted(found, key=lambda span: (span[0], -span[1])):
        if end > reached:  # not inside a longer value
            values += found[start, end]
            reached = end
    return values


def _sort_keys(dates: np.ndarray, fields: np.ndarray) -> np.ndarray:
    """Dates as numbers that order by the given fields alone."""
    return dates[..., fields] @ np.array([10_000.0, 100.0, 1.0])[fields]


class NumericColumn(NamedTuple):
    """The cells of one column that hold its commonest kind of value."""

    rows: np.ndarray
    values: np.ndarray  # a number a row, or (year, month, day) with NaN for what is not written

    @classmethod
    def read(cls, texts: Sequence[str]) -> "NumericColumn":
        parsed = {text: find_numerics(text) for text in set(texts)}
        dates: dict[int, Numeric] = {}
        numbers: dict[int, Numeric] = {}
        for row, text in enumerate(texts):
            for value in parsed[text]:
                (dates if isinstance(value, tuple) else numbers).setdefault(row, value)
        chosen = max(dates, numbers, key=len)
        if len(chosen) < len(texts) * _TYPED_SHARE:
            chosen = {}
        return cls(np.array(list(chosen), dtype=np.intp), np.array(list(chosen.values()), dtype=float))

    def ranks(self) -> tuple[np.ndarray, np.ndarray]:
        """Dense ranks from the smallest and from the largest, counted from 1; 0 if there is no order."""
        keys = self.values
        if keys.ndim == 2:
            fields = ~np.isnan(keys).any(axis=0)
            if not fields.any():
                return np.zeros_like(self.rows), np.zeros_like(self.rows)
            keys = _sort_keys(keys, fields)
        distinct, rank = np.unique(keys, return_inverse=True)
        return rank + 1, len(distinct) - rank

    def relations(self, figures: Sequence[Numeric]) -> np.ndarray:
        """For each cell, which of EQUAL, LESS and GREATER some figure of the statement is."""
        relations = np.zeros_like(self.rows)
        for figure in figures:
            keys, key = self.values, np.array(figure, dtype=float)
            if key.ndim != keys.ndim - 1:
                continue
            if key.ndim:
                fields = ~(np.isnan(keys).any(axis=0) | np.isnan(key))
                if not fields.any():
                    continue
                keys, key = _sort_keys(keys, fields), _sort_keys(key, fields)
            relations |= EQUAL * (key == keys) + LESS * (key < keys) + GREATER * (key > keys)
        return relations
