"""A spreadsheet's number as its format code displays it (ECMA-376 part 1, 18.8.31)."""

import datetime
import operator
import re
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from openpyxl.utils.datetime import from_excel

from tabverify.table.typed import Number, float_text, with_value
from tabverify.values import Value, parse_value
from tabverify.values.dates import MONTH_NAMES
from tabverify.values.measures import in_millions

_TOKEN = re.compile(r'"[^"]*"|[\\_*].|\[[^\[\]]*\]|general|am/pm|a/p|e[+-]|y+|m+|d+|h+|s+|.', re.I | re.S)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)(-?\d{1,20}(?:\.\d{1,20})?)\]")
_TESTS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "<>": operator.ne,
}
_ELAPSED = re.compile(r"\[(h+|m+|s+)\]", re.I)
# A minus before the first digit or after the last, or a bracket around the figure, and not one in "(est)".
_CURRENCY = r"(?:[A-Z]{1,3}[^\w)]*)?"
_SIGNED = re.compile(rf"[^\w(]*(?:[A-Za-z]+[^\w(]*)?[-−(][^\w)]*{_CURRENCY}[0-9]|.*[0-9] ?[-−]$")
_PLACES = ("0", "#", "?")
_EXACT = Context(prec=1000, rounding=ROUND_HALF_UP)
_MAX_CODE = 255  # Excel's own limit
_DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")


class _Section(NamedTuple):
    tokens: tuple[str, ...]
    condition: tuple[str, float] | None
    is_date: bool


def cell(number: float, code: str, epoch: datetime.datetime) -> str:
    """The displayed text, carrying the stored value where the text rounds or shortens it."""
    if code == "General":
        return float_text(number)
    text = display(number, code, epoch)
    if not text or len(code) > _MAX_CODE or abs(number) > 1e290:
        return Number(text)
    section, _ = _choose(_sections(code), number)
    shown = parse_value(text)
    value = _stored_day(number, shown, epoch) if section.is_date else _stored(number, shown, section.tokens)
    if value is None or value == shown:
        return text if section.is_date else Number(text)
    return with_value(text, value)


def _stored(number: float, shown: Value | None, tokens: tuple[str, ...]) -> Value | None:
    places = [index for index, token in enumerate(tokens) if token in _PLACES]
    core = tokens[places[0] : places[-1]] if places else ()
    is_padded = "".join(core).partition(".")[0].count("0") > 1 and "," not in core
    if not places or is_padded or ("/" not in core and set(core) - set("0#?,.") - {"E+", "E-", "e+", "e-"}):
        return None  # a word in the number's place, or a code such as 02134 or 555-1234
    thousands = len(list(takewhile(",".__eq__, tokens[places[-1] + 1 :])))
    digits = Decimal(_general(number)).scaleb(2 * tokens.count("%") - 3 * thousands)
    step = min(10.0 ** int(digits.normalize().as_tuple().exponent), 1.0)
    if shown is None or shown.kind != "number" or shown.extras:  # words of the format hide the figure
        unit = "%" if "%" in tokens else ""
        return Value("number", float(digits), 1e3**thousands, step, unit=unit) if number else None
    if thousands and not shown.scaled:
        # A scale that the caption states takes the place of this one.
        is_millions = shown.unit == "m"
        shown = in_millions(shown) if is_millions else shown._replace(scale=1e3**thousands)
    if float(digits) == shown.number:
        return shown
    return shown.settled()._replace(number=float(digits), step=min(step, shown.step or step), shown=shown)


def _stored_day(serial: float, shown: Value | None, epoch: datetime.datetime) -> Value | None:
    """A day keeps the year and time that its format leaves out. A month or quarter is only that."""
    if (
        not shown
        or not shown.date
        or not shown.date[2]
        or not isinstance(day := from_excel(serial, epoch), datetime.datetime)
    ):
        return None
    value = parse_value(day.isoformat(timespec="seconds"))
    return value._replace(shown=shown) if value and value.number != shown.number else None


def display(number: float, code: str, epoch: datetime.datetime) -> str:
    if code == "General" or len(code) > _MAX_CODE:
        return _general(number)
    sections = _sections(code)
    section, signed = _choose(sections, number)
    if section.is_date:
        return _date(number, section.tokens, epoch)
    text = _number(abs(number), section.tokens)
    if not text.strip():  # a format that hides a figure does not remove it from the table
        return _general(number) if number else ""
    # Colour or an arrow may be the only sign that a format gives a loss.
    if number < 0 and re.search("[1-9]", text) and (signed or not _SIGNED.match(text)):
        return f"-{text.lstrip(' ▼▽↓')}".strip()
    return text.strip()


def _general(number: float) -> str:
    return f"{number:.15g}"


@lru_cache(maxsize=1024)
def _sections(code: str) -> tuple[_Section, ...]:
    groups: list[list[str]] = [[]]
    for token in _TOKEN.findall(code):
        if token == ";":
            groups.append([])
        else:
            groups[-1].append(token)
    sections: list[_Section] = []
    for tokens in groups[:3]:
        condition = next(filter(None, map(_CONDITION.fullmatch, tokens)), None)
        # The letters of "0.00 USD" are text. The zeros of "ss.00" are parts of a second.
        first = next((token for token in tokens if token in _PLACES or _is_date_code(token)), "0")
        is_date = first not in _PLACES
        if "@" not in tokens or not sections:
            sections.append(
                _Section(tuple(tokens), (condition[1], float(condition[2])) if condition else None, is_date)
            )
    return tuple(sections)


def _is_date_code(token: str) -> bool:
    return token[0] in "ymdhsYMDHS" or bool(_ELAPSED.fullmatch(token))


def _choose(sections: tuple[_Section, ...], number: float) -> tuple[_Section, bool]:
    """The section that shows this number, and whether it leaves the minus sign to us."""
    if any(section.condition for section in sections):
        for section in sections:
            if section.condition is None or _TESTS[section.condition[0]](number, section.condition[1]):
                return section, False
        return _Section(("General",), None, False), True
    index = 1 if number < 0 else 2 if number == 0 else 0
    return (sections[index], False) if index < len(sections) else (sections[0], True)


def _literal(token: str) -> str:
    if token[0] == "[":  # [$€-407] is a currency; a colour, locale or condition is not shown
        return token[2:-1].partition("-")[0] if token.startswith("[$") else ""
    if len(token) > 1 and token[0] in '"\\_*':
        return {'"': token[1:-1], "\\": token[1], "_": "", "*": ""}[token[0]]
    return token


def _number(number: float, tokens: tuple[str, ...]) -> str:
    places = [index for index, token in enumerate(tokens) if token in _PLACES]
    if not places or (number == 0 and {tokens[index] for index in places} == {"?"}):  # padding after a dash
        tokens = tuple(token for token in tokens if token != "?")
        return "".join(_general(number) if t.lower() in ("general", "@") else _literal(t) for t in tokens)
    start, end = places[0] - (tokens[places[0] - 1 : places[0]] == (".",)), places[-1] + 1
    value = Decimal(_general(number)).scaleb(2 * tokens.count("%"))
    while tokens[end : end + 1] == (",",):  # each trailing comma divides by a thousand
        value, end = value.scaleb(-3), end + 1
    core = tokens[start:end]
    suffix = "".join(map(_literal, tokens[end:]))
    if "/" in core or (denominator := re.match(r"/[1-9]\d{0,5}", suffix)):
        text = _fraction(value, "".join(core) + suffix)
        suffix = "" if "/" in core else suffix[denominator.end() :]  # type: ignore[union-attr]
    elif exponent := next((i for i, token in enumerate(core) if token.lower() in ("e+", "e-")), 0):
        text = f"{float(value):.{len(''.join(core[:exponent]).partition('.')[2])}E}"
    else:
        text = _digits(value, core)
    return "".join(map(_literal, tokens[:start])) + text + suffix


def _digits(value: Decimal, core: tuple[str, ...]) -> str:
    point = core.index(".") if "." in core else len(core)
    whole_code, part_code = core[:point], [token for token in core[point:] if token in _PLACES]
    whole, _, part = f"{value.quantize(Decimal(1).scaleb(-len(part_code)), context=_EXACT):f}".partition(".")
    whole = whole.zfill(whole_code.count("0"))
    part = part.rstrip("0").ljust(part_code.count("0"), "0")
    if "," in whole_code:
        whole = f"{int(whole):,}"
    elif set(whole_code) - set(_PLACES):  # text among the digits, as in 000-0000
        digits, pieces = list(whole), []
        for token in reversed(whole_code):
            pieces.append((digits.pop() if digits else "") if token in _PLACES else _literal(token))
        whole = "".join(digits + pieces[::-1]).strip()
    return f"{whole}.{part}" if part else whole


def _fraction(value: Decimal, code: str) -> str:
    above, _, below = code.partition("/")
    if fixed := re.match(r"[1-9]\d{0,5}", below):
        denominator = int(fixed[0])
    else:
        denominator = (
            Fraction(value).limit_denominator(10 ** max(sum(map(below.count, _PLACES)), 1) - 1).denominator
        )
    numerator = round(value * denominator)
    whole, numerator = divmod(numerator, denominator) if " " in above else (0, numerator)
    return f"{whole or ''} {numerator}/{denominator}".strip() if numerator else str(whole)


def _date(serial: float, tokens: tuple[str, ...], epoch: datetime.datetime) -> str:
    """Month names are kept. Dates in figures become ISO, as their order depends on who opens the file."""
    codes = [token.lower().strip("[]") for token in tokens if _is_date_code(token)]
    kinds = [code[0] for code in codes]
    for index, kind in enumerate(kinds):  # "m" is minutes after hours or before seconds
        if kind == "m" and (kinds[index - 1 : index] == ["h"] or kinds[index + 1 : index + 2] == ["s"]):
            kinds[index] = "n"
    if not 0 <= serial < 2_950_000:
        return _general(serial)
    clock = _clock(serial, kinds, tokens)
    if not {"y", "m", "d"} & set(kinds):
        return clock
    day = from_excel(int(serial), epoch)
    if not isinstance(day, datetime.datetime):
        return _general(serial)
    fields = [code for code, kind in zip(codes, kinds, strict=True) if kind in "ymd"]
    if any(len(code) > 2 and code[0] != "y" for code in fields):
        text = " ".join(_date_field(day, code) for code in fields)
    elif {"m", "d"} <= set(kinds):
        text = day.date().isoformat()
    else:
        text = " ".join(_date_field(day, "mmm" if code[0] == "m" else code) for code in fields)
    return " ".join(filter(None, [_worded(tokens, day) or text, clock]))


def _worded(tokens: tuple[str, ...], day: datetime.datetime) -> str:
    """The date with the words that its format adds, as in "Q1 "yyyy; blank if it adds none."""
    ends = [at for at, token in enumerate(tokens) if token[0] in "hH" or _ELAPSED.fullmatch(token)]
    tokens = tokens[: ends[0]] if ends else tokens
    words = "".join(_literal(token) for token in tokens if not _is_date_code(token))
    if not re.search("[A-Za-z0-9]", words) or words.strip(" -/.,") in ("T", "at"):
        return ""
    codes = [token.lower() for token in tokens if _is_date_code(token)]
    if any(code in ("m", "mm") for code in codes) and any(code in ("d", "dd") for code in codes):
        first, *_, last = (at for at, token in enumerate(tokens) if _is_date_code(token))
        parts = [*map(_literal, tokens[:first]), day.date().isoformat(), *map(_literal, tokens[last + 1 :])]
    else:
        parts = [
            _date_field(day, token.lower()) if _is_date_code(token) else _literal(token) for token in tokens
        ]
    return "".join(parts).strip()


def _date_field(day: datetime.datetime, code: str) -> str:
    if code[0] == "y":
        return str(day.year)  # in full, or "Mar-24" would read as a day
    if code[0] == "d" and len(code) < 3:
        return str(day.day)
    name = _DAYS[day.weekday()] if code[0] == "d" else MONTH_NAMES[day.month - 1].title()
    return name if len(code) == 4 else name[:3]


def _clock(serial: float, kinds: list[str], tokens: tuple[str, ...]) -> str:
    if not {"h", "n", "s"} & set(kinds):
        return ""
    twelve_hour = any(token.lower() in ("am/pm", "a/p") for token in tokens)
    days = serial if any(map(_ELAPSED.fullmatch, tokens)) else serial % 1
    places = min(tokens.count("0"), 3)
    seconds, part = divmod(round(days * 86400 * 10**places), 10**places)
    minutes, seconds = divmod(seconds, 60) if {"h", "n"} & set(kinds) else (0, seconds)
    hours, minutes = divmod(minutes, 60) if "h" in kinds else (0, minutes)
    fields = {"h": (hours - 1) % 12 + 1 if twelve_hour else hours, "n": minutes, "s": seconds}
    first, *rest = (number for kind, number in fields.items() if kind in kinds)
    text = ":".join([str(first), *(f"{number:02}" for number in rest)]) + (
        f".{part:0{places}}" if places else ""
    )
    return f"{text} {'AM' if hours < 12 else 'PM'}" if twelve_hour else text
