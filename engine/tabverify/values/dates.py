"""Dates, fiscal periods, times of day and durations."""

import datetime
import re

from tabverify.values.value import Value
from tabverify.values.words import ORDINALS

_MONTH_NAMES = "january february march april may june july august september october november december"
MONTH_NAMES = _MONTH_NAMES.split()
MONTHS = {name[:size]: n for n, name in enumerate(MONTH_NAMES, 1) for size in (3, 9)} | {"sept": 9}
PERIOD_WORDS = frozenset({"q", "h", "fy", "fiscal", "financial", "first", "second", "third", "fourth"})
DAY_SECONDS = 86400
NO_YEAR = 4  # a leap year that no real date has, so that dates without a year still sort

_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)([a-z]{0,6})\b"
_END = r"(?![\w%]|[.,:][0-9])"
_DAY = r"([0-3]?[0-9])(?:st|nd|rd|th)?"
_YEAR = (
    rf"(?:\.?(?: ?, ?| ?- ?| of | |/)((?:1[0-9]|2[01])[0-9][0-9]){_END}|\.?(?:-| ?['’])([0-9][0-9]){_END})?"
)
_MONTH_FIRST = re.compile(rf"{_MONTH}(?:\.? {_DAY}(?:(?=, ?[0-9]{{4}})|{_END}))?{_YEAR}", re.I)
_DAY_FIRST = re.compile(
    rf"{_DAY}(?: ?[-–] ?{_DAY})?(?:\.? of |\.? |[-/])?{_MONTH}(?! (?:be|have|not)\b){_YEAR}", re.I
)
_ISO = re.compile(r"([12][0-9]{3}) ?([-/.]) ?([01]?[0-9]) ?\2 ?([0-3]?[0-9])(?![0-9]|[.,/-][0-9])")
_YEAR_MONTH = re.compile(rf"((?:19|20)[0-9][0-9])-(0[1-9]|1[0-2]){_END}")
_MONTH_YEAR = re.compile(rf"(0[1-9]|1[0-2])/((?:19|20)[0-9][0-9]){_END}")
NUMERIC_DATE = re.compile(
    r"([0-3]?[0-9]) ?(?:([-/.]) ?([0-3]?[0-9]) ?\2 ?([12][0-9]{3})"
    r"|/([0-3]?[0-9])/([0-9][0-9]))(?![0-9]|[./-][0-9])"
)
_FISCAL = r"(?:fy ?['’-]?|(?:fiscal|financial)(?: year)? )"
_PERIOD_YEAR = r"((?:19|20)[0-9][0-9]|(?<=[yqh'’-])[0-9][0-9]|(?<=fy )[0-9][0-9])"
_FISCAL_YEAR = re.compile(rf"{_FISCAL}{_PERIOD_YEAR}(?:[/–-]((?:20)?[0-9][0-9]))?{_END}", re.I)
_PART = (
    r"(q[1-4]|h[12]|[1-4]q|[12]h(?=[0-9]{2}\b| 20)"
    r"|(?:first|second|third|fourth|1st|2nd|3rd|4th)[ -](?:quarter|half))"
)
_PART_FIRST = re.compile(rf"{_PART}(?:(?:,? of |,? | ?[-/'’])?{_FISCAL}?{_PERIOD_YEAR}{_END}|\b)", re.I)
_YEAR_FIRST = re.compile(rf"{_FISCAL}?{_PERIOD_YEAR}[ -]?(q[1-4]|h[12])\b", re.I)
_CLOCK = re.compile(
    r"([0-9]{1,3})(?::([0-5][0-9])(?::([0-5][0-9]))?(\.[0-9]{1,9})?|\.([0-5][0-9])(?= ?[ap]\.?m))?"
    r"(?: ?([ap])(?:m\b|\.m\b\.?))?(?![0-9]|:[0-9])",
    re.I,
)
_TIME_AFTER_DAY = re.compile(r"T|,? (?:at )?(?=[0-9]{1,2}(?::[0-9]| ?[ap]\.?m\b))", re.I)
_ZONE = re.compile(r"Z\b|[+-][01][0-9](?::?[0-9]{2})?\b| (?:UTC|GMT)\b")
# What follows the first digits of any date or time: most figures fail this one quick test.
_AFTER_DIGITS = re.compile(r"[0-9]{1,4}(?: ?[-–/:]|\.[0-9]+(?:\.| ?[ap])|\.? ?[adfhjmnopqs]|rd|th)", re.I)


def date_value(year: int | None, month: int | None, day: int | None, unit: str = "") -> Value | None:
    """The period as a value whose `step` is its length in days; None if there is no such day."""
    try:
        first = datetime.date(year or NO_YEAR, month or 1, day or 1)
    except ValueError:
        return None
    months = first.month - 1 + {"Q": 3, "H": 6}.get(unit, 1 if month else 12)
    days = 1 if day else (datetime.date(first.year + months // 12, months % 12 + 1, 1) - first).days
    return Value("date", float(first.toordinal()), step=float(days), unit=unit, date=(year, month, day))


def day_value(ordinal: float) -> Value | None:
    """The day that an ordinal falls on, with any fraction as its time."""
    moment = datetime.datetime.min + datetime.timedelta(seconds=round((ordinal - 1) * DAY_SECONDS))
    found = read_date(moment.isoformat(), 0)
    return found and found[0]


def _year(text: str | None) -> int | None:
    if not text:
        return None
    return int(text) if len(text) == 4 else int(text) + (2000 if int(text) < 69 else 1900)


def numeric_date(match: re.Match[str]) -> tuple[Value | None, Value | None]:
    """The month-first and day-first readings of a NUMERIC_DATE. With points, the day comes first."""
    first, second, year = int(match[1]), int(match[3] or match[5]), _year(match[4] or match[6])
    if not first or not second:
        return None, None
    return None if match[2] == "." else date_value(year, first, second), date_value(year, second, first)


def _named_month(month: str, day: str | None, year: str | None) -> Value | None:
    if month.lower() not in MONTHS or (day and not int(day)):
        return None
    return date_value(_year(year), MONTHS[month.lower()], int(day) if day else None)


def _part_of_year(part: str, year: str | None) -> Value | None:
    part = part.lower()
    index = ORDINALS.get(re.split("[ -]", part)[0]) or int(part[0] if part[0].isdigit() else part[1])
    if "q" in part:
        return date_value(_year(year), 3 * index - 2, None, "Q")
    # Without a year, "H1" is as often a hypothesis, and "second half" part of a game.
    return date_value(_year(year), 6 * index - 5, None, "H") if year and index < 3 else None


def _clock(match: re.Match[str]) -> Value | None:
    hours, minutes, seconds, fraction, dotted, half = match.groups()
    if half:
        if not 1 <= int(hours) <= 12:
            return None
        hour = int(hours) % 12 + 12 * (half in "pP")
        return Value("time", hour * 60.0 + int(minutes or dotted or 0) + int(seconds or 0) / 60)
    if not minutes:
        return None
    total = int(hours) * 60 + int(minutes)
    if not seconds and not fraction and total <= 24 * 60:
        return Value("time", float(total))
    if seconds:
        total = total * 60 + int(seconds)
    return Value(
        "number", float(f"{total}{fraction or ''}"), step=10.0 ** (1 - len(fraction or ".")), unit="s"
    )


def read_date(text: str, start: int) -> tuple[Value, int] | None:
    """Read the date, period, time or duration at `start`, and say where it ends."""
    value = None
    if not text[start].isdigit():
        if match := _MONTH_FIRST.match(text, start):
            value = _named_month(match[1] + match[2], match[3], match[4] or match[5])
        elif match := _YEAR_FIRST.match(text, start):
            value = _part_of_year(match[2], match[1])
        elif match := _FISCAL_YEAR.match(text, start):
            value = date_value(_year(match[2] or match[1]), None, None, "FY")
        elif match := _PART_FIRST.match(text, start):
            value = _part_of_year(match[1], match[2])
    elif not _AFTER_DIGITS.match(text, start):
        return None
    elif match := _ISO.match(text, start):
        value = date_value(int(match[1]), int(match[3]) or 13, int(match[4]) or 32)
    elif match := NUMERIC_DATE.match(text, start):
        month_first, day_first = numeric_date(match)
        value = month_first or day_first
        if month_first and day_first and month_first != day_first:
            value = month_first.or_else(day_first, f"{match[0]} may be day or month first")
    elif match := _DAY_FIRST.match(text, start):
        month, year = match[3] + match[4], match[5] or match[6]
        value = _named_month(month, match[1], year)
        if value and match[2] and (last := _named_month(month, match[2], year)):
            value = value._replace(extras=(last,))
    elif match := _YEAR_MONTH.match(text, start):
        is_season = int(match[2]) == (int(match[1]) + 1) % 100  # "2010-11"
        value = None if is_season else date_value(int(match[1]), int(match[2]), None)
    elif match := _MONTH_YEAR.match(text, start):
        value = date_value(int(match[2]), int(match[1]), None)
    elif match := _YEAR_FIRST.match(text, start):
        value = _part_of_year(match[2], match[1])
    elif match := _PART_FIRST.match(text, start):
        value = _part_of_year(match[1], match[2])
    elif match := _CLOCK.match(text, start):
        value = _clock(match)
    if not value or not match:
        return None
    is_day = value.date and value.date[0] and value.date[2] and not value.extras
    return (_with_time(value, text, match.end()) if is_day else None) or (value, match.end())


def _with_time(day: Value, text: str, end: int) -> tuple[Value, int] | None:
    """A day with the time that follows it, on the clock as written."""
    joint = _TIME_AFTER_DAY.match(text, end)
    match = joint and _CLOCK.match(text, joint.end())
    if not match or not (time := _clock(match)) or (time.kind != "time" and not match[3]):
        return None
    seconds = time.number * (60 if time.kind == "time" else 1)
    if seconds >= DAY_SECONDS:
        return None
    zone = _ZONE.match(text, match.end()) if match[3] or text[match.end() :][:1] != "-" else None
    end = zone.end() if zone else match.end()
    if not seconds:  # how programs write a plain date
        return day, end
    step = (1 if match[3] else 60) / DAY_SECONDS

    def at_time(value: Value) -> Value:
        clock = Value("time", seconds / 60, step=step * DAY_SECONDS / 60)
        return value._replace(number=value.number + seconds / DAY_SECONDS, step=step, extras=(clock,))

    return at_time(day)._replace(other=day.other and at_time(day.other)), end
