"""Find every value in running text."""

import re

from tabverify.values.dates import MONTHS, PERIOD_WORDS, read_date
from tabverify.values.figures import MINUS, VULGAR, is_year, read_figure, read_suffix
from tabverify.values.measures import basis_points, in_millions, metres_or_millions
from tabverify.values.units import CURRENCIES, CURRENCY_PATTERN, MONEY
from tabverify.values.value import Bound, Value
from tabverify.values.words import FIRST_WORDS, read_words

Found = tuple[int, int, Value]

BOUNDS: dict[str, Bound] = {
    "<": "<",
    "<=": "<=",
    "≤": "<=",
    "⩽": "<=",
    ">": ">",
    ">=": ">=",
    "≥": ">=",
    "⩾": ">=",
}
_SIGN_WORDS = frozenset({"minus", "negative"})
_NOON = {"noon": 720.0, "midday": 720.0, "midnight": 0.0}
STARTING_WORDS = frozenset({*FIRST_WORDS, *MONTHS, *PERIOD_WORDS, *_SIGN_WORDS, *_NOON})
_START = re.compile(
    rf"(?P<bound>[<>]=?|[≤≥⩽⩾]) ?|(?P<mark>[{MINUS}+(]|{CURRENCY_PATTERN}(?= ?[{MINUS}(.0-9]))"
    rf"|(?P<digits>(?:(?<![\w.)])\.)?[0-9]+(?:[.,][0-9]+)*|[{VULGAR}])|(?P<word>[^\W\d_]+)\w*"
)
# After one of these a figure is expected, so "(5)" and "- 5" are negative rather than an aside or a dash.
_EXPECTS_FIGURE = re.compile(
    r"(?:^|[=:,;(\[]|\b(?:of|is|was|were|are|be|at|to|from|than|by|with|and|or|a)) ?$", re.I
)
_COPULA = re.compile(r"\b(?:of|is|was|were|be|to|from|than) $", re.I)
_BEFORE_MONTH = re.compile(
    r"\b(?:in|of|on|by|for|from|to|and|since|until|before|after|during|than|between) $", re.I
)
_NEARBY = 60  # characters within which a word speaks of a figure
_ITEM = re.compile(r"[0-9]{1,4}(?:\.([0-9]{1,9}))?")
_LIST = re.compile(rf"{_ITEM.pattern}(?:,{_ITEM.pattern})+")
_ACRONYM = re.compile(r"[A-Z][A-Za-z]*[A-Z]-$")
_LIST_MARK = re.compile(r"\([0-9]\) [^\W\d]|\([0-9]{1,3}\) ?[$€£]? ?[0-9]")
_RANGE = re.compile(rf" ?(?:[{MINUS}~±]|\+/-) ?| to ")


def scan_values(text: str, decimal: str = ".", start: int = 0) -> list[Found]:
    """Every value in a sentence as (start, end, value), in order. A range gives a value for each end."""
    found: list[Found] = []
    at = start
    while match := _START.search(text, at):
        at = match.end()
        begin = match.start()
        kind = match.lastgroup
        if kind == "word":
            word = match["word"].lower()
            read = read_value(text, begin, decimal) if word in STARTING_WORDS else None
            is_rate = word in ("a", "an") and bool(found) and found[-1][1] == begin - 1  # "$12 a month"
            if read and (is_rate or _is_plain_english(word, read, text, begin)):
                continue
        elif kind == "bound":
            read = read_value(text, at, decimal) if at < len(text) else None
            read = read and (with_bound(read[0], BOUNDS[match["bound"]]), read[1])
        elif kind == "mark" and match[0] in MINUS + "+" and not _is_sign(text, begin, found):
            continue
        elif kind == "digits" and text[begin - 1 : begin] == "-" and _ends_a_name(text, begin, match[0]):
            at = _skip_name(text, at)
            continue
        else:
            accounting = text[begin] == "(" and _is_negative(text, begin)
            read = read_value(text, begin, decimal, accounting)
            if not read and kind == "digits":
                if _LIST.fullmatch(match[0]):
                    found += _items(text, begin, at, found)
                at = _skip_name(text, at)
        if read:
            value, at = read
            if value.other and value.unit in ("m", "pp"):
                settle = metres_or_millions if value.unit == "m" else basis_points
                value = settle(value, _words_about(text, begin, at, found))
            if found:
                found[-1], value = share_suffix(found[-1], value, text, begin)
            found.append((begin, at, value))
    return found


def read_value(text: str, start: int, decimal: str, accounting: bool = False) -> tuple[Value, int] | None:
    """Read one value of any kind at `start`, and say where it ends."""
    first = text[start]
    if not first.isalpha():
        if first.isdigit():
            return read_date(text, start) or read_figure(text, start, decimal, accounting)
        if first in "+-−" and ":" in text[start : start + 6]:  # a gap in a race: "+ 3:14.399"
            after = start + 1 + text.startswith(" ", start + 1)
            if (gap := read_date(text, after)) and gap[0].unit == "s":
                return gap[0]._replace(number=gap[0].number * (1 if first == "+" else -1)), gap[1]
        return read_figure(text, start, decimal, accounting)
    word = text[start : start + 9].lower().partition(" ")[0]
    if word in _SIGN_WORDS:
        after = start + len(word) + 1
        rest = text[after : after + 8].lower()
        read = read_value(text, after, decimal) if rest and not rest.startswith(tuple(_SIGN_WORDS)) else None
        if not read or read[0].kind != "number" or read[0].unit == "ordinal":
            return None
        value, number = read[0], -abs(read[0].number) + 0.0
        return value._replace(number=number, other=value.other and value.other._replace(number=number)), read[
            1
        ]
    if (word := word.rstrip(".,;)")) in _NOON:
        return Value("time", _NOON[word]), start + len(word)
    if date := read_date(text, start):
        return date
    if words := read_words(text, start):
        return words if words[0].unit else read_suffix(words[0], text, words[1])
    return read_figure(text, start, decimal, accounting)


def _words_about(text: str, start: int, end: int, found: list[Found]) -> str:
    """The words near a figure, less those of the figure before it: "10m users in a 10m pool"."""
    first = max(start - _NEARBY, 0)
    if found and not is_year(found[-1][2]) and len(between := text[found[-1][1] : start].split()) > 1:
        first = max(first, text.index(between[0], found[-1][1]) + len(between[0]))
    return text[first : end + _NEARBY // 3].lower()


def with_bound(value: Value, bound: Bound) -> Value:
    return value._replace(bound=bound, other=value.other and value.other._replace(bound=bound))


def _items(text: str, start: int, end: int, found: list[Found]) -> list[Found]:
    """The figures of "1,2,3" or "−0.2,0.13", which is no one number."""
    items = []
    for item in _ITEM.finditer(text, start, end):
        is_negative = (
            item.start() == start > 0 and text[start - 1] in MINUS and _is_sign(text, start - 1, found)
        )
        number = -float(item[0]) + 0.0 if is_negative else float(item[0])
        value = Value("number", number, step=float(f"1e-{len(item[1] or '')}"))
        items.append((item.start() - is_negative, item.end(), value))
    return items


def _ends_a_name(text: str, at: int, digits: str) -> bool:
    """As in "COVID-19" and "IL-6", but not "top-3" or "YTD-2024"."""
    name = _ACRONYM.search(text, max(at - 12, 0), at)
    return bool(name and not is_year(digits) and name[0][:-1].lower() not in (*CURRENCIES, "top"))


def _is_negative(text: str, at: int) -> bool:
    """Whether a bracket opens a negative figure, rather than an aside, an item's number or an area code."""
    return bool(_COPULA.search(text, max(at - 6, 0), at)) and not _LIST_MARK.match(text, at)


def _skip_name(text: str, at: int) -> int:
    """Pass the rest of a name such as "3D12" or "4x100"."""
    while at < len(text) and text[at].isalnum():
        at += 1
    return at


def _is_sign(text: str, at: int, found: list[Found]) -> bool:
    """Whether a dash or plus is a sign, rather than a hyphen or the middle of a range."""
    before, after = text[at - 1 : at], text[at + 1 : at + 2]
    if before.isalnum() or (before and before in "%)") or text[at] == "—" or text.endswith("+/", 0, at):
        return False
    if after != " ":
        return True
    return not (found and found[-1][1] >= at - 1) and bool(_EXPECTS_FIGURE.search(text, max(at - 6, 0), at))


def _is_plain_english(word: str, read: tuple[Value, int], text: str, at: int) -> bool:
    value, end = read
    before = text[max(at - 10, 0) : at]
    if word in MONTHS and value.date and value.date[0] is None and value.date[2] is None:
        is_name = text[at].isupper() and at > 0
        return len(word) <= 4 and word[:2] != "ju" and not is_name and not _BEFORE_MONTH.search(before)
    if word == "second":
        return before.endswith("per ")
    if word == "half":
        is_part = before.lower().endswith(("first ", "second ", "first-", "second-"))
        return not value.scaled and (is_part or text.startswith("-", end))
    if word == "double":  # "double-digit" multiplies nothing
        return text.startswith("-", end)
    return False


def share_suffix(previous: Found, value: Value, text: str, begin: int) -> tuple[Found, Value]:
    """Let both ends of "$3 to 5 million" or "between 10 and 20%" have the scale and the unit."""
    start, end, first = previous
    if first.kind != "number" or value.kind != "number" or is_year(first) or is_year(value):
        return previous, value
    joint = text[end:begin]
    between = joint == " and " and text[max(start - 8, 0) : start].lower() == "between "
    if not between and not _RANGE.fullmatch(joint):
        return previous, value
    if first.unit in MONEY and not value.unit and text[begin].isdigit():  # unlike "$5m to seven schools"
        value = value._replace(unit=first.unit)
    is_spread = joint.strip() in ("±", "+/-")
    # "Rose by $3 to $50 million" is a change and a level, not a range.
    widest = 3 if text.endswith("by ", 0, start) else 100
    alike = is_spread or abs(first.number) / 20 <= abs(value.number) <= abs(first.number) * widest
    if value.scaled and not first.scaled and first.unit in ("", value.unit) and alike:
        first = first._replace(scale=value.scale, scaled=True)
    if not first.unit and value.unit not in ("ordinal", "fraction") and first.scale == value.scale:
        first = first._replace(unit=value.unit)
        if value.other and value.unit == "m":
            first = first.or_else(in_millions(first), value.doubt)
    return (start, end, first), value
