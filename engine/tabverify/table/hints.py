"""What a caption, header or label says about the figures under it: their scale, unit and sort."""

import re
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from tabverify.table.names import name_words
from tabverify.table.sorts import SORT_CUES, Sort, sort_of
from tabverify.values.measures import COUNT_WORDS, MONEY_WORDS, PRICE_WORDS
from tabverify.values.units import (
    CURRENCIES,
    HUNDREDTHS,
    MONEY,
    PERCENTS,
    SCALE_LETTERS,
    SCALE_WORDS,
    unit_named,
)
from tabverify.values.words import word_set


class Hint(NamedTuple):
    scale: float = 0.0  # 0 where nothing is said
    unit: str = ""
    sort: Sort = ""
    pair: bool = False  # "n (%)": a count, then its percentage
    exceptions: tuple[tuple[str, float], ...] = ()  # "except shares in thousands": ("share", 1000.0)


NO_HINT = Hint()

_CODES = "|".join(name for name in CURRENCIES if name.isalpha() and len(name) == 3 and name != "yen")
_CURRENCY = re.compile(
    rf"[$€£¥₹₩₽](?! ?[1-9])|\b(?:{_CODES})(?=m?\b|bn\b|000)|\b(?:dollars|euros|yen|sterling)\b"
)
_AFTER_CODE = rf"(?<={_CODES})"
_SCALE = re.compile(
    # "in millions", but not "5 million" or "per million"
    r"(?<![0-9] )(?<![0-9])(?<!per[ -])(?:\b|(?<=\bin))(thousand|million|billion|trillion|lakh|crore)(s?)\b"
    rf"|(?:[$€£¥₹]|\b(?:{_CODES}))[ '’]?(k|mm?|mn|mio|bn?|tn)\b"  # "£m"
    r"|(?:(?<=[(\[_])|(?<=, )|(?<=in )|^)(k|mm?|mn|mio|bn?)"  # "(M€)", "(bn)"
    r"(?= ?[$€£]| (?:usd|eur|gbp)|(?<=[no])(?:[)\]]|$))"
    r"|(?<![0-9,./#-])(?<![0-9] )(?<!per )"  # "$'000" and "(x 1,000)", but not "PX1000" or "A000"
    rf"((?:(?<![a-z])|{_AFTER_CODE})000(?:,000)?"
    r"|(?:(?<=\b[x×] )|(?<=[(\[$€£][x×])|(?<=, [x×])|(?<=[ (]×)|(?<=\bin )|(?<=\bx)(?=1,)|(?<=[ (]× ))"
    r"1,?000(?:,?000)?)(?:['’]?s)?\b"
)
_SCALE_CUE = re.compile(r"illion|thousand|lakh|crore|000|[$€£¥₹]|(?:k|m|mn|mio|b|bn|tn)\b").search
_STATED = re.compile(rf"(?:^|[(\[,$€£¥₹'’]|\bin|\b(?:{_CODES}|dollars|euros))[ ]?$")
_EXCEPT = re.compile(r"\b(?:except|excluding|other than)\b([^)]*)")
_FILLER = word_set(
    "and or for the of in as which are is data amount figure information number where otherwise noted "
    "stated indicated reflected per value all"
)
_PER_SOMETHING = re.compile(r"\bper[ -]\w+")
_PAIR = re.compile(
    r"\b(?:n|no\.?|number|count|frequency)(?: of [\w ]+)?(?:/\w+)?,? ?[(\[](?:%|percent\w*)[)\]]|\bn,? ?%"
)
_PERCENT = re.compile(r"(?<![0-9])(?<![0-9] )(?:%|\bper ?cent(?:age)?s?\b(?! point))| pct\b|\bpct ")
_STATED_PERCENT = re.compile(
    r"[(\[] ?(?:%|per ?cent(?:age)?s?\b)|\bin (?:%|per ?cent)|\bas an? (?:%|percent)|, ?%|^%"
)
_UNIT_PLACES = re.compile(
    r"[(\[](?:in )?([^()\[\],;]{1,24})(?=[)\],;])|(?:, ?|\bin )([^(),;]{1,20})(?=$|[,;)]| \()"
    r"|[_ ]([^\s_()]{2,12}|(?<=_)[km])$"
)
_NOT_UNITS = word_set(
    "d l x y in second times bar min mi mo ha pp fold degree t pct year month week day hour"
)
_NOT_ALONE = _NOT_UNITS | word_set("yr hr wk m2 m3")  # as a whole heading: a year, heart rate, month 3
_SCALE_BEFORE_UNIT = re.compile(r"^(?:(?:thousand|million|billion)s?(?: of)?|['’]?000s?) ")
_TIMED = re.compile(r"time|durat|latenc|delay|period|cycle|elapsed|sec|^t\b")
_LASTING = re.compile(rf"{_TIMED.pattern}|\bage\b|tenure|life|term|sleep|wait|work")
_PERIODS = frozenset({"days", "yrs", "hrs", "mins", "secs", "feet"})
_WORD = re.compile(r"[a-z]+")
# A text with none of these marks and words says nothing, which spares most labels every pattern above.
_MARK = re.compile(r"[%(\[$€£¥₹₩₽,_/#°µμ²]|000").search
_CUES = SORT_CUES.union(
    SCALE_WORDS, CURRENCIES, word_set("in percent percentage percentages usdm eurm gbpm bps"), HUNDREDTHS
)
MAX_HINT_CHARS = 600
_SHORT_CAPTION = 140  # a longer one names units of many things, not of every figure


def merge(hints: list[Hint]) -> Hint:
    """Join hints, the nearest first."""
    hints = [hint for hint in hints if hint is not NO_HINT]
    if len(hints) < 2:
        return hints[0] if hints else NO_HINT
    near = hints[0]
    return Hint(
        # "% change" under "(in millions)" is not in millions.
        near.scale if near.unit in PERCENTS else next((hint.scale for hint in hints if hint.scale), 0.0),
        next((hint.unit for hint in hints if hint.unit), ""),
        next((hint.sort for hint in hints if hint.sort), ""),
        any(hint.pair for hint in hints),
        tuple(exception for hint in hints for exception in hint.exceptions),
    )


@lru_cache(maxsize=4096)
def read_hint(text: str, prose: bool = False) -> Hint:
    """Read a header or label; or, with `prose`, a caption, where only what is plainly stated counts."""
    if " " not in text and not text.istitle() and (words := name_words(text)) != text:
        # One spelling for CamelCase, snake_case and SUM(amount).
        text = "_".join(
            [word.lower() if word[1:].islower() and word.istitle() else word for word in words.split()]
        )
    if len(text) > MAX_HINT_CHARS:  # a scale is stated where a long text opens or closes
        text = f"{text[: MAX_HINT_CHARS // 2]} … {text[-MAX_HINT_CHARS // 2 :]}"
    if not _MARK(text):
        last = text.rpartition(" ")[2]
        if _CUES.isdisjoint(_WORD.findall(text.lower())) and not unit_named(last):
            return NO_HINT
    return _read(text, prose)


def _read(text: str, prose: bool) -> Hint:
    lower = text.lower().replace("_", " ")
    # Most texts that come this far state no scale, and its pattern is slow.
    first_scale = _SCALE.search(lower) if _SCALE_CUE(lower) else None
    excepted = first_scale and _EXCEPT.search(lower, first_scale.end())
    stated = lower[: excepted.start()] + lower[excepted.end() :] if excepted else lower
    matches = _SCALE.finditer(stated) if first_scale else ()
    scales = [match for match in matches if not prose or _is_stated(match, stated)]
    scale = _size(scales[0]) if scales else 0.0
    exceptions = _exceptions(excepted[1]) if excepted else []
    for before, match in pairwise(scales):  # "dollars in millions, shares in thousands"
        if _size(match) != scale:
            exceptions += _exceptions(stated[before.end() : match.end()])
    pair = ("%" in stated or "percent" in stated) and bool(_PAIR.search(stated))
    unit = ""
    if not pair:
        currency = _CURRENCY.search(stated)
        percent = (_STATED_PERCENT if prose else _PERCENT).search(stated)
        if currency and (scale or not prose or _STATED.search(stated, 0, currency.start())):
            unit = CURRENCIES[currency[0]]
        elif percent and not scale:
            unit = "%"
        if prose and len(text) > _SHORT_CAPTION:
            unit = "" if unit == "%" else unit
        elif not excepted and (not unit or (prose and unit == "%")):
            named = _named_units(text, lower, prose)
            if len({*named, *([(0.0, unit)] if unit else [])}) > 1 and prose:
                unit = ""  # a caption that names several units does not say which is where
            elif named:
                scale, unit = scale or named[0][0], named[0][1]
    has_sort = not prose and (
        "#" in stated or "/" in stated or not SORT_CUES.isdisjoint(_WORD.findall(stated))
    )
    hint = Hint(scale, unit, sort_of(stated) if has_sort else "", pair, tuple(exceptions))
    return NO_HINT if hint == NO_HINT else hint


def _is_stated(match: re.Match[str], text: str) -> bool:
    """Tell "in millions" and "(£ million)" from "a million people" and "thousands were lost"."""
    return not match[1] or (
        bool(_STATED.search(text, max(match.start() - 9, 0), match.start()))
        and (match.start() > 0 or text[match.end() : match.end() + 4] in ("", " of "))
    )


def _size(match: re.Match[str]) -> float:
    if match[5]:
        return 10.0 ** match[5].count("0")
    name = match[1] or match[3] or match[4]
    return SCALE_WORDS.get(name) or SCALE_LETTERS[name]


def _exceptions(clause: str) -> list[tuple[str, float]]:
    found = []
    for part in re.split(r";| and (?=per)", clause):
        scale = _SCALE.search(part)
        subjects = _WORD.findall(_PER_SOMETHING.sub("", part[: scale.start()] if scale else part))
        stems = (word.removesuffix("s") for word in subjects if word not in _FILLER)
        found += [
            (stem, _size(scale) if scale else 1.0) for stem in stems if stem not in _FILLER and len(stem) > 2
        ]
    return found


def _named_units(text: str, lower: str, prose: bool) -> list[tuple[float, str]]:
    """The scale and unit of "Mass (g)", "Age, years", "latency_ms" or "Params (M)"."""
    found = []
    for match in _UNIT_PLACES.finditer(text):
        name = _SCALE_BEFORE_UNIT.sub("", (match[1] or match[2] or match[3]).strip())
        if match[3] and not prose and (whole := _with_word_before(name, text[: match.start()])) != name:
            found += [(0.0, unit)] if (unit := unit_named(whole)) else []
            continue
        if (prose and (match[3] or len(name) == 1)) or not _could_be_unit(name, match, text):
            continue
        if name == "p" and re.search("share|eps|dividend|price", lower):
            name = "pence"
        if name.lower() in HUNDREDTHS:
            found.append((0.01, HUNDREDTHS[name.lower()]))
        elif _is_scale_letter(name, lower):
            found.append((SCALE_LETTERS[name.lower()], ""))
        elif (unit := unit_named(name)) and (match[1] or unit not in MONEY):
            found.append((0.0, unit))
    if not found and not prose and len(text) > 1 and lower not in _NOT_ALONE and (unit := unit_named(text)):
        found.append((0.0, unit))
    return found


def _with_word_before(name: str, before: str) -> str:
    """The whole of a unit that ends a name: "sq ft", "kg/m2". It is blank for "orders_per_yr"."""
    *earlier, word = before.lower().replace("_", " ").split() or [""]
    if not unit_named(name) or unit_named(name) in MONEY:
        return name
    if word == "per":
        return f"{earlier[-1]}/{name}" if earlier and earlier[-1] not in _NOT_UNITS - {"t"} else ""
    if unit_named(f"{word} {name}"):
        return f"{word} {name}"
    if (word not in _NOT_ALONE or (word, name) == ("t", "ha")) and unit_named(f"{word}/{name}"):
        return f"{word}/{name}"
    is_rate = PRICE_WORDS.fullmatch(word) and name not in SCALE_LETTERS and name != "mm"
    is_other = name in ("hr", "yr") and not _LASTING.search(" ".join([*earlier, word]))  # "avg_hr"
    return "" if is_rate or is_other else name


def _could_be_unit(name: str, match: re.Match[str], text: str) -> bool:
    before = text[match.start() - 1 : match.start()]
    if name in ("bp", "d", "l", "y"):  # base pairs, and footnote marks
        return False
    if match[1]:
        is_plural = name == "s" and (before.isalpha() or text.islower())  # "Author(s)"
        return not is_plural or bool(_TIMED.search(text.lower()))
    if match[0] == "_k":  # "revenue_k", but not "top_k"
        return bool(MONEY_WORDS.search(text.lower()) or COUNT_WORDS.search(text.lower()))
    if name.lower() in _NOT_UNITS or (len(name) == 1 and name in "kKMBT"):
        return False
    if match[3] and match[0][0] == " ":  # "1 to 3 years" and "Over 5 kg" name a class, and do not measure it
        is_initials = name.isupper() and name.isalpha() and name[-1] != "B"
        is_name = len(name) > 3 and name.istitle()  # "Long Acre"
        return not (is_initials or is_name or len(name) > 4 or name in _PERIODS or before.isdigit())
    return True


def _is_scale_letter(name: str, lower: str) -> bool:
    if name in ("m", "mm", "MM", "B", "T"):
        return bool(MONEY_WORDS.search(lower) or COUNT_WORDS.search(lower)) and (name != "mm" or "$" in lower)
    if name == "M":
        return "conc" not in lower
    return name == "k" or (name == "K" and not re.search(r"temp|^t|point", lower))


_NOTE_WORDS = word_set("of bn in amounts figures all s unaudited inthousands u k us m")


def is_unit_note(text: str) -> bool:
    """Whether a cell only states a scale or unit: "(in millions, except per share)", "£m", "%"."""
    hint = read_hint(text)
    if not (hint.scale or hint.unit or hint.pair):
        return False
    if text[0] in "([" and text[-1] in ")]":
        return True
    words = _WORD.findall(_EXCEPT.sub("", text.lower()))
    known = (
        word in _NOTE_WORDS or word in SCALE_WORDS or word in CURRENCIES or (hint.scale and unit_named(word))
        for word in words
    )
    return all(known) or bool(unit_named(text)) or bool(_PAIR.fullmatch(text.lower()))
