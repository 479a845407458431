"""Read a whole cell or phrase as one value."""

import re
from functools import lru_cache

from tabverify.values.dates import date_value
from tabverify.values.figures import MINUS, is_year
from tabverify.values.scan import BOUNDS, STARTING_WORDS, read_value, scan_values, share_suffix, with_bound
from tabverify.values.units import CURRENCIES, CURRENCY_PATTERN, convert
from tabverify.values.value import Bound, Value

MAX_VALUE_CHARS = 120  # anything longer is prose

_STEPS = tuple(float(f"1e-{places}") for places in range(16))
_DIGITS = r"(?:[1-9][0-9]{0,14}|0|[1-9][0-9]{0,2}(?:,[0-9]{3}){1,4})(?:\.([0-9]{1,15}))?"
_PLAIN = re.compile(_DIGITS).fullmatch
_SIMPLE = re.compile(rf"([-−+]?)(?:([$€£]) ?)?(\()?({_DIGITS})(?(3)\))(%?)(?: ?[*∗]{{1,3}})?").fullmatch
_SHORT = r"(?:[1-9][0-9]{0,2}|0)(?:\.[0-9]{1,9})?"
_PAIR = re.compile(rf"({_SHORT})(?: ?± ?({_SHORT})| \(({_SHORT}%?)\))").fullmatch
_HALF_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_NIL = re.compile(rf"(?:({CURRENCY_PATTERN}) ?)?(?:[{MINUS}―_]{{1,3}}|(?i:nil))(?: ?(%))?")
_EMPHASIS = re.compile(r"\[(?:BOLD|ITALIC)\] ?|</?(?:bold|italic)>")
_FIRST_WORD = re.compile(r"[A-Za-z]+")
_WORD_BOUNDS: dict[str, Bound] = {
    **dict.fromkeys(("less than", "fewer than", "under", "below"), "<"),
    **dict.fromkeys(("more than", "greater than", "over", "above"), ">"),
    **dict.fromkeys(("at most", "up to", "no more than"), "<="),
    **dict.fromkeys(("at least", "no less than", "no fewer than"), ">="),
    **dict.fromkeys(("about", "around", "approx", "approximately", "roughly", "nearly", "almost", "ca"), ""),
    **BOUNDS,
}
_DAYS = "mon monday tue tues tuesday wed wednesday thu thur thurs thursday fri friday sat saturday sun sunday"
_OPENING = re.compile(
    r"(?:[npNP] ?(?:=|(?=[<>≤≥])) ?"  # "n = 27", "p < 0.05"
    rf"|[WLTDwltd],? (?=[0-9]+ ?[{MINUS}] ?[0-9])"  # a result before its score
    rf"|(?i:{'|'.join(_DAYS.split())})\.? ?,? )?"
    rf"(?:((?i:{'|'.join(sorted(_WORD_BOUNDS, key=len, reverse=True))}))(?:\.(?= ))? ?)?"
    r"[~≈∼*±#▲↑]{0,3} ?"
)
_OPENING_WORDS = frozenset({*"npwltd", *_DAYS.split(), *(phrase.split()[0] for phrase in _WORD_BOUNDS)})
_VALUE_WORDS = (
    STARTING_WORDS | _OPENING_WORDS | CURRENCIES.keys() | {"nil", "us", "au", "hk", "nz", "c", "s", "r"}
)
_INTERVAL = re.compile(rf"[(\[] ?(?=[^()\[\]]*[0-9] ?(?:[{MINUS};]|, |to ))|\[(?=[{MINUS}]?[0-9]*\.)")
_OPEN_END = re.compile(r" ?\+$| (?:or|and) (more|over|above|older|less|under|below|fewer)$")
_BRACKETED = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_WORDS = re.compile(r"[A-Za-z]{2,}")
_LINKS = frozenset(
    {"to", "and", "or", "of", "vs", "at", "out", "per", "present", "NS", "ns", "SD", "SE", "CI", "OT"}
)
_CITATIONS = re.compile(r"(?:\[[0-9]{1,3}\])+")
_MARKED = re.compile(r"([-−]?[0-9]*\.[0-9]+)(?:[a-f]{1,3}|NS|ns)")
_new = tuple.__new__
_REST = Value("number", 0.0)[6:]


def parse_value(text: str, decimal: str = ".") -> Value | None:
    """The value that a cell or phrase holds; None for a blank, "n/a" or plain text.

    `decimal` settles only numerals that can be read both ways, such as "1.234" and "1,234".
    """
    plain = _PLAIN(text)
    if plain and (decimal == "." or text.isdigit()):
        # Most cells end here. NamedTuple's own constructor would double the cost.
        step = _STEPS[len(plain[1])] if plain[1] else 1.0
        return _new(Value, ("number", float(text.replace(",", "")), 1.0, step, False, "", *_REST))
    if not text or len(text) > MAX_VALUE_CHARS:
        return None
    if decimal == "." and (simple := _SIMPLE(text)):
        sign, currency, bracket, digits, places, percent = simple.groups("")
        number = float(digits.replace(",", ""))
        if number and (sign != "+" if sign else bracket):
            number = -number
        return _new(Value, ("number", number, 1.0, _STEPS[len(places)], False, currency or percent, *_REST))
    if decimal == "." and (pair := _PAIR(text)):  # most of the other cells of a paper's tables
        first, second = parse_value(pair[1]), parse_value(pair[2] or pair[3])
        return first and second and first._replace(extras=(second,))
    if not text.isascii():
        text = text.translate(_HALF_WIDTH)
    word = _FIRST_WORD.match(text)
    if word and word[0].lower() not in _VALUE_WORDS:
        return None
    if "]" in text or "</" in text:
        text = _EMPHASIS.sub("", text)
    text = " ".join(text.split())
    if nil := _NIL.fullmatch(text):
        return Value("nil", 0.0, unit=nil[2] or (CURRENCIES.get(nil[1].lower(), "$") if nil[1] else ""))
    return _parse(text, decimal)


@lru_cache(maxsize=4096)  # a cell is read for its shape and then for its value
def _parse(text: str, decimal: str) -> Value | None:
    opening = _OPENING.match(text)
    assert opening  # every part of it is optional
    start = opening.end()
    if start == len(text):
        return None
    read = read_value(text, start, decimal, accounting=True)
    if not read:
        if interval := _INTERVAL.match(text, start):
            start = interval.end()
            read = read_value(text, start, decimal)
        elif marked := _MARKED.fullmatch(text, start):  # "4.1ab": a superscript that lost its height
            text = text[: marked.end(1)]
            read = read_value(text, start, decimal)
        if not read:
            return None
    value, end = read
    if opening[1]:
        value = with_bound(value, _WORD_BOUNDS.get(opening[1].lower(), ""))
    if end == len(text) or _CITATIONS.fullmatch(text, end):
        return value
    if text[end:] in ("-", "−") and value.kind == "number" and not is_year(value):  # as ledgers write it
        return value._replace(number=-abs(value.number))
    if open_end := _OPEN_END.match(text, end):
        return with_bound(value, "<=" if open_end[1] in ("less", "under", "below", "fewer") else ">=")
    return _with_rest(value, text, start, end, decimal)


def _with_rest(value: Value, text: str, start: int, end: int, decimal: str) -> Value | None:
    """Take further figures as extras. More than marks and a word or two makes the cell plain text."""
    further = scan_values(text, decimal, end)
    gaps = zip([end, *(f[1] for f in further)], [*(f[0] for f in further), len(text)], strict=True)
    rest = _BRACKETED.sub("", " ".join(text[a:b] for a, b in gaps))
    words = [word for word in _WORDS.findall(rest) if word not in _LINKS]
    if text[start].isalpha() and not text[start:end][-1].isdigit() and (words or rest.strip(" .*").isalpha()):
        is_count = value.kind == "number" and not value.unit and len(words) == 1 and words[0].islower()
        if not is_count and not (value.scaled or value.unit not in ("", "ordinal", "x", "fraction", "Q")):
            return None  # "First Solar", "May Smith", "Double room"
    if text[end] == "-" and text[end + 1 :].isalpha() and not further and not words:
        return None  # "8-K"
    if words and not _may_trail(value, words, text[end]):
        return None
    if not further:
        return value
    (_, _, value), second = share_suffix((start, end, value), further[0][2], text, further[0][0])
    extras = (second, *(extra for _, _, extra in further[1:]))
    factor = convert(second, value.unit) if value.unit and second.unit else None
    if factor and factor < 1 and text[end : further[0][0]] in ("", " ") and value.step == 1:
        # "5 ft 11 in" and "1 h 30 min" are one quantity.
        return value.settled()._replace(
            number=value.number + second.number * factor, step=factor, extras=extras[1:]
        )
    if value.kind == "date" and not value.unit and value.date and second.date and not value.date[0]:
        value = _in_year_of(value, second)
    return value._replace(extras=value.extras + extras)


def _may_trail(value: Value, words: list[str], joint: str) -> bool:
    """Whether words after a figure only qualify it ("12 users"), or make a name of it ("2004 World Cup")."""
    if joint == "-" or len(words) > 3:
        return False
    if value.kind == "date":
        return all(word.isupper() for word in words)  # a time zone
    if value.unit == "ordinal":
        return words in (["place"], ["overall"])
    if value.unit or value.scaled or value.kind == "time" or value.step < 1:
        return True
    if is_year(value):
        return len(words) == 1 and words[0].islower() and words[0].endswith("s")
    return len(words) <= 2 and all(word.islower() for word in words)


def _in_year_of(first: Value, last: Value) -> Value:
    """In "3 March – 5 April 2026" the year belongs to both days."""
    assert first.date and last.date
    (_, month, day), (year, last_month, _) = first.date, last.date
    if not year or not month or not last_month:
        return first
    return date_value(year - (month > last_month), month, day) or first
