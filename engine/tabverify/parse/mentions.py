"""The figures and periods that a text states."""

import re
from typing import NamedTuple

from tabverify.values import Value, convert, scan_values
from tabverify.values.periods import Period, period_of
from tabverify.values.scan import Found

# Elsewhere these are nouns or conjunctions. Here the network says whether they are figures.
_MULTIPLES = {"doubles": 2.0, "triples": 3.0, "halves": 0.5}
_COUNTS = {"once": 1.0, "both": 2.0, "single": 1.0}
_FURTHER = re.compile(rf"\b(?:{'|'.join(_MULTIPLES | _COUNTS)})\b", re.IGNORECASE)
_DIGITS = re.compile(
    r"(?:[0-9]{1,3}(?:([, \u202f\xa0])[0-9]{3})+(?![0-9])|[0-9]+|(?=\.[0-9]))(?:\.([0-9]+))?"
)
_SIGN = re.compile(r"[-−–+(]")


class Mention(NamedTuple):
    start: int
    end: int
    text: str
    value: Value
    period: Period | None  # what it names, if it is a date or could be a year or a day
    in_context: bool = False  # it stands in the question or the text before, and not in the sentence

    @property
    def has_digits(self) -> bool:
        return any(map(str.isdigit, self.text))

    @property
    def names_a_year(self) -> bool:
        return self.period is not None and self.period.months == 12


def mentions(text: str, in_context: bool = False) -> list[Mention]:
    found = scan_values(text)
    for match in _FURTHER.finditer(text):
        word = match[0].lower()
        if not any(start < match.end() and match.start() < end for start, end, _ in found):
            value = (
                Value("number", _COUNTS[word])
                if word in _COUNTS
                else Value("number", _MULTIPLES[word], unit="x")
            )
            found.append((*match.span(), value))
    found = _with_durations(sorted(found, key=lambda one: one[0]), text)
    days = [(start, period) for start, _, value in found if (period := period_of(value)) and period.day]
    return [
        Mention(start, end, text[start:end], value, period_of(value) or _day(value, start, days), in_context)
        for start, end, value in found
    ]


def _with_durations(found: list[Found], text: str) -> list[Found]:
    """ "3 min 34 s" and "6 ft 2 in" are one figure each, in the smaller unit."""
    joined: list[Found] = []
    for start, end, value in found:
        first, last, before = joined[-1] if joined else (0, 0, value)
        times = (
            convert(before, value.unit) if before.unit and value.unit and before.unit != value.unit else None
        )
        if (
            joined
            and times
            and value.amount < times < 100
            and text[last:start] in (" ", "", " and ")
            and before.kind == value.kind == "number"
        ):
            joined[-1] = first, end, value._replace(number=before.amount * times + value.amount)
        else:
            joined.append((start, end, value))
    return joined


def _day(value: Value, start: int, days: list[tuple[int, Period]]) -> Period | None:
    """In "from 3 to 9 March", the 3 is a day of the nearest date's month."""
    if not days or value.unit not in ("", "ordinal") or value.step != 1 or not 1 <= value.amount <= 31:
        return None
    return min(days, key=lambda day: abs(day[0] - start))[1]._replace(day=int(value.amount))


def restated(figure: Mention, amount: float) -> str:
    """Another amount in a figure's own format and precision."""
    value, written = figure.value, _DIGITS.search(figure.text)
    size = abs(amount) / value.scale
    if written is None:  # in words
        if value.unit == "fraction":
            return f"{amount:.0%}"
        plain = f"{amount:,.2f}".rstrip("0").rstrip(".")
        return f"{plain} times" if value.unit == "x" else plain
    decimals = len(written[2] or "")
    while 0 < size < 10.0**-decimals and decimals < 9:  # too small for the figure's precision
        decimals += 1
    text = f"{size:,.{decimals}f}".replace(",", written[1] or ("" if value.number >= 1000 else ","))
    before, after = figure.text[: written.start()], figure.text[written.end() :]
    if value.unit == "ordinal":
        after = "th" if 10 < size % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}.get(int(size % 10), "th")
    if (amount < 0) != (value.number < 0):
        is_signed = _SIGN.search(before)
        before, after = _SIGN.sub("", before), after.replace(")", "") if "(" in before else after
        before = ("-" if amount < 0 else "+" if is_signed else "") + before
    return before + text + after
