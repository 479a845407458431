"""The normal form in which a statement's words meet a table's."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from tabverify.matching.tokens import STOP_WORDS, stem
from tabverify.values.dates import MONTH_NAMES

MONTHS = tuple(name[:3] for name in MONTH_NAMES)
_CARDINALS = "zero one two three four five six seven eight nine ten eleven twelve"
_ORDINALS = "zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_SAME = {
    **dict(zip(MONTH_NAMES, MONTHS, strict=True)),
    **{word: str(n) for words in (_CARDINALS, _ORDINALS) for n, word in enumerate(words.split())},
    **dict.fromkeys(("%", "percent", "percentage", "percentages", "pct"), "percent"),
    **dict.fromkeys(("fiscal", "fy"), "fy"),
    **dict.fromkeys(("quarter", "quarters", "qtr"), "q"),
    **dict.fromkeys(("without", "w/o"), "without"),
    **dict.fromkeys(("lost", "lose", "loses", "losing"), "loss"),
    "sept": "sep",
    "w/": "with",
    "#": "number",
    "&": "and",
}
# Words that rarely tell labels apart count for little, but for more than nothing: "Catalyst A", "Catalyst B".
_LIGHT = frozenset(map(stem, STOP_WORDS)) - {
    "no",
    "not",
    "non",
    "without",
    "other",
    "may",
    "all",
    "us",
    "our",
}
_LIGHT |= {"total", "number", "valu", "amount", "fy", "percent", "+"}
LIGHT_WEIGHT = 0.15

_WORD = re.compile(r"(\d+(?:[.,]\d+)*|(?<![\w.])\.\d+)(?:st\b|nd\b|rd\b|th\b)?|(\bw/o?|[^\W\d_]+|[%#&+])")
_POSSESSIVE = re.compile(r"\s?['’]s\b")
_SHORT_YEAR = re.compile(r"(\bfy ?['’]?|\b[qh][1-4](?: ?['’]| (?=[12]\d\b))|\b[1-4]q)(\d\d)\b")
_CAMEL = re.compile(r"(?<=[a-z]{3})(?=[A-Z][a-z]{2})")
_ACCENTS = re.compile("[\u0300-\u036f]")
_FOOTNOTE = re.compile("[ᵃᵇᶜᵈᵉᶠᵍ]")


def words(text: str) -> list[str]:
    """The lower-case words and figures of a text; letters part from digits, so "FY2021" holds 2021."""
    if not text.isascii():
        text = _ACCENTS.sub("", unicodedata.normalize("NFKD", _FOOTNOTE.sub("", text)))
    text = text.lower()
    if "'" in text or "’" in text:
        text = _POSSESSIVE.sub("", text)
    if "fy" in text or "q" in text:
        text = _SHORT_YEAR.sub(r"\1 20\2", text)
    return [figure or word for figure, word in _WORD.findall(text)]


def term(word: str) -> str:
    """A word's stem, or a figure's plain form."""
    if word.isdecimal():  # these would only churn the cache
        return word.lstrip("0") or "0"
    return _term(word) if len(word) < 40 else word


@lru_cache(maxsize=20_000)
def _term(word: str) -> str:
    if word[0] in ".0123456789":
        plain = stem(word).lstrip("0")
        return "0" + plain if plain[:1] in ("", ".") else plain
    return _SAME.get(word) or stem(word)


def terms(text: str) -> tuple[str, ...]:
    return tuple(map(term, words(text)))


def name_parts(text: str) -> tuple[str, ...]:
    """The terms of the parts of a name such as "UnitPrice", or nothing."""
    parted = _CAMEL.sub(" ", text)
    return terms(parted) if len(parted) > len(text) else ()


def weight(term_: str) -> float:
    return LIGHT_WEIGHT if term_ in _LIGHT else 1.0


def is_figure(term_: str) -> bool:
    return term_[0].isdigit()


def is_fixed(term_: str) -> bool:
    """Whether a term has no synonym: a figure or a month."""
    return is_figure(term_) or term_ in MONTHS


def figures_out_of_order(said: Sequence[str], label: Sequence[str]) -> bool:
    """Whether a score's figures do not run as in the label: 3 - 1 is not 1 - 3. A date has no one order."""
    ours = [term_ for term_ in said if is_figure(term_)]
    if len(ours) < 2 or len(ours) < len(said) - 1 or any(map(is_year, ours)):
        return False
    return f" {' '.join(ours)} " not in f" {' '.join(filter(is_figure, label))} "


def is_year(word: str) -> bool:
    return len(word) == 4 and word.isdecimal() and "1700" <= word <= "2100"
