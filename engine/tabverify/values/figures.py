"""One figure with what belongs to it: sign, currency, exponent, scale and unit."""

import math
import re
import unicodedata

from tabverify.values.measures import in_millions
from tabverify.values.numerals import NUMERAL, PLAIN_DIGITS, SUPERSCRIPTS, read_numeral
from tabverify.values.units import (
    CURRENCIES,
    CURRENCY_PATTERN,
    HUNDREDTHS,
    MONEY,
    SCALE_LETTERS,
    SCALE_WORDS,
    unit_named,
)
from tabverify.values.value import Value

FIRST_YEAR, LAST_YEAR = 1800, 2100
MINUS = "-−–—‐‑‒﹣－"
VULGAR = "½⅓⅔¼¾⅕⅛⅜⅝⅞"
POWER = rf"(?:[⁻⁺]?[{SUPERSCRIPTS}]{{1,3}}| ?\^ ?[({{]?[-−–+]?[0-9]{{1,3}}[)}}]?)"
_SIGN = rf"[{MINUS}+]"
_FIGURE = re.compile(
    rf"(?P<outer>\( ?)?(?P<sign>{_SIGN} ?)?(?:(?P<currency>{CURRENCY_PATTERN}) ?)?"
    rf"(?P<inner>\( ?)?(?P<late_sign>{_SIGN} ?)?"
    rf"(?:(?:(?P<whole>[0-9]{{1,9}}) ?)?(?P<vulgar>[{VULGAR}])"
    r"|(?:(?P<units>[0-9]{1,9}) )?(?P<top>[1-9][0-9]?)[/⁄](?P<bottom>[2-9]|10|16|32)(?![0-9/]|[.,][0-9])"
    rf"|10(?!¹(?![{SUPERSCRIPTS}]))(?P<ten>{POWER})"
    rf"|(?P<digits>{NUMERAL})"
    rf"(?:[eE](?P<e>[-−–+]?[0-9]{{1,3}})(?![0-9])| ?[×x*·⋅] ?10(?P<power>{POWER}"
    rf"| ?[-−–] ?[0-9]{{1,3}}| [0-9]{{1,2}}$))?)"
)
_INTEGER = re.compile(r"[0-9]+")
_NEXT_DIGIT = re.compile(r" ?[0-9]")
_OPEN_QUOTE = re.compile(r'(?:^|[ (])"[^"]*$')
_GOES_ON = re.compile(r"[ .,;)]?[^\W_]| ['‘’\"“$€£¥#]")  # a word, or the like of '82 or $5
_CLOSE = re.compile(r" ?\)")
_WORD = re.compile(r"( ?|-)([^\W\d_]+)(?![^\W_]|-[A-Za-z]{2})")
_SCALE_IN_COMPOUND = re.compile(r"( ?|-)((?<=[0-9])[KMB]|[mb]illion)(?=-[a-z]{3})")  # "10M-parameter"
_UNIT_WORD = r"[A-Za-zµμł]+(?:[²³]|(?<=m)[23]\b)?"
_UNIT = re.compile(
    r"( ?|-)(?:([%‰$€£¥₹¢℃℉″′]|[°º] ?[CF]\b|°|(?<=[0-9])[\"”]|(?<=[0-9])['’](?= ?[0-9])"
    r"|×(?! ?[0-9]))(-? ?points?\b)?"
    rf"|({_UNIT_WORD})((?: ?/ ?| per )(?:100 ?)?{_UNIT_WORD}(?:/{_UNIT_WORD})?)?(?:[ -]({_UNIT_WORD}))?)"
)
_COUNTED = re.compile(
    r" (?:people|users|shares|units|customers|subscribers|visitors|viewers|residents|passengers|copies|"
    r"parameters|tokens|tonnes|tons|euros?|dollars?|pounds|in (?:sales|revenue|profit))\b"
)
_ORDINAL_ENDINGS = frozenset({"st", "nd", "rd", "th"})
# After a number these are more often an English word or a label than a unit.
_WEAK_UNITS = frozenset({"in", "d", "y", "t", "l", "x", "second", "bar", "sterling"})


def is_year(figure: Value | str | float) -> bool:
    """Whether a value, a word or a number could be a bare year."""
    if isinstance(figure, Value):
        return figure[:1] + figure[2:7] == ("number", 1, 1, False, "", "") and is_year(figure.number)
    if isinstance(figure, str):
        return len(figure) == 4 and figure.isascii() and figure.isdigit() and is_year(int(figure))
    return FIRST_YEAR <= figure <= LAST_YEAR and figure % 1 == 0


def read_figure(text: str, start: int, decimal: str, accounting: bool) -> tuple[Value, int] | None:
    """Read the figure at `start`, and say where it ends. With `accounting`, "(5)" is minus five."""
    match = _FIGURE.match(text, start)
    if not match:
        return None
    size = _size(match, decimal)
    if size is None and match["top"]:  # "7/5" is two figures
        digits = _INTEGER.match(text, match.start("units" if match["units"] else "top"))
        assert digits
        value, end = Value("number", float(digits[0])), digits.end()
    elif size is None:
        return None
    else:
        value, end = size, match.end()
    if match["currency"]:
        value = value._replace(unit=CURRENCIES.get(match["currency"].lower().rstrip("."), "$"))
    sign = match["sign"] or match["late_sign"]
    negative = bool(sign) and sign[0] != "+"
    if match["outer"] or match["inner"]:
        inside = read_suffix(value, text, end)
        close = inside and _CLOSE.match(text, inside[1])
        if not inside or not close:
            return None
        value, end = inside[0], close.end()
        # An aside never leaves its scale or percent sign outside the bracket.
        after = _WORD.match(text, end)
        is_suffixed = text.startswith("%", end) or (after and after[2].lower() in SCALE_WORDS)
        if not (accounting or (match["inner"] and match["currency"]) or is_suffixed):
            return None
        negative = negative or not sign
    found = read_suffix(value, text, end)
    if not found:
        return None
    value, end = found
    if negative and value.number:
        value = value._replace(number=-value.number)
    if value.unit == "pp" and text.endswith("bp", 0, end):
        pairs = value._replace(unit="", scale=1.0, scaled=False)
        value = value.or_else(pairs, f"{text[start:end]} may be basis points or base pairs")
    if value.unit == "m" and not value.scaled and text[end - 1] == "m" and text[end - 2].isdigit():
        value = value.or_else(in_millions(value), f"{text[start:end]} may be metres or millions")
    return value, end


def _size(match: re.Match[str], decimal: str) -> Value | None:
    if match["digits"]:
        numeral = read_numeral(match["digits"], decimal)
        if not numeral:
            return None
        power = _exponent(match["e"] or match["power"])
        number = float(f"{numeral[0]}e{power}")
        step = float(f"1e{power - numeral[1]}")
        return Value("number", number, 1.0, step) if number < 1e290 and 0 < step < 1e290 else None
    if match["ten"]:
        power = _exponent(match["ten"])
        return Value("number", float(f"1e{power}"), step=float(f"1e{power}")) if abs(power) < 290 else None
    whole = int(match["whole"] or match["units"] or 0)
    if match["vulgar"]:
        part = unicodedata.numeric(match["vulgar"])
    else:
        top, bottom = int(match["top"]), int(match["bottom"])
        if top >= bottom or math.gcd(top, bottom) > 1:
            return None
        part = top / bottom
    return Value("number", whole + part, step=0.0, unit="" if whole else "fraction")


def _exponent(text: str | None) -> int:
    return int(text.translate(PLAIN_DIGITS).strip(" ^(){}").replace(" ", "")) if text else 0


def read_suffix(value: Value, text: str, end: int) -> tuple[Value, int] | None:
    """Add the scale and unit that follow a number. None if it runs into other letters, as in "3D"."""
    if end == len(text):
        return value, end
    if not value.scaled and (word := _WORD.match(text, end) or _SCALE_IN_COMPOUND.match(text, end)):
        if not word[1] and word[2].lower() in _ORDINAL_ENDINGS and value.step == 1:
            return value._replace(unit="ordinal"), word.end()
        if scale := _scale(value, word, text):
            unit = "" if value.unit == "fraction" else value.unit
            value, end = value._replace(scale=scale, scaled=True, unit=unit), word.end()
    if match := _UNIT.match(text, end):
        value, end = _with_unit(value, match, text) or (value, end)
    glued = text[end : end + 1]
    if glued.isascii() and glued.isalpha() and text[end - 1].isdigit():
        return None
    return value, end


def _scale(value: Value, word: re.Match[str], text: str) -> float | None:
    name = word[2]
    scale = SCALE_WORDS.get(name.lower())
    if scale or name.lower() not in SCALE_LETTERS:
        return scale
    touches = not word[1]
    if (
        value.unit in MONEY
        or name == "k"
        or (touches and name in ("K", "M", "MM", "B", "T"))
        or (name in ("M", "B") and not text[word.end() : word.end() + 2].strip(" .,;)").isalpha())
        or (name in ("m", "M", "B") and _COUNTED.match(text, word.end()))
        or text[word.end() : word.end() + 2].strip()[:1] in ("€", "£", "$")
    ):
        return SCALE_LETTERS[name.lower()]
    return None


def _with_unit(value: Value, match: re.Match[str], text: str) -> tuple[Value, int] | None:
    gap, symbol, points, word, rate, second = match.groups()
    if symbol:
        if symbol in MONEY and _NEXT_DIGIT.match(text, match.end(2)) and (gap or text[match.end(2)] != " "):
            return None  # it opens the next figure
        if symbol == "′" and value.number in (3, 5) and not _NEXT_DIGIT.match(text, match.end(2)):
            return None  # an end of a strand of DNA
        if symbol in ('"', "”") and _is_in_quotes(text, match.start()):
            return None
        if symbol == "%" and points:
            return value._replace(unit="pp"), match.end()
        names = [(symbol.replace(" ", ""), match.end(2))]
    else:
        names = [(f"{word} {second}", match.end())] if second and not rate else []
        names += [(word + rate, match.end(5))] if rate else []
        names += [(word, match.end(4))]
    for name, end in names:
        name = "pence" if name == "p" and not gap and not value.unit and not _is_resolution(value) else name
        if not value.scaled and name.lower() in HUNDREDTHS:
            return value._replace(scale=0.01, scaled=True, unit=HUNDREDTHS[name.lower()]), end
        unit = unit_named(name)
        if not unit or (value.unit in MONEY and unit not in MONEY) or value.unit in ("ordinal", "x"):
            continue
        if gap == "-" and name in ("K", "M"):  # "Form 10-K"
            continue
        if name in _WEAK_UNITS and gap and _GOES_ON.match(text, end):
            continue
        if word and is_year(value) and _belongs_to_year(name, gap):
            continue
        return value._replace(unit=value.unit if value.unit in MONEY else unit), end
    return None


def _is_in_quotes(text: str, at: int) -> bool:
    before = text[max(at - 60, 0) : at]
    return before.rfind("“") > before.rfind("”") or bool(_OPEN_QUOTE.search(before))


def _is_resolution(value: Value) -> bool:
    return value.number in (240, 360, 480, 576, 720, 1080, 1440, 2160)


def _belongs_to_year(name: str, gap: str) -> bool:
    """The "1990s" and the "2024 year" are not durations."""
    return (name == "s" and not gap) or name in ("year", "month", "week", "day", "second", "in", "dollar")
