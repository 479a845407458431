"""A text's words, each with the term by which it meets a table's."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from tabverify.text.stems import STOP_WORDS, listed_stems
from tabverify.values.dates import MONTH_NAMES

LONGEST_WORD = 40
MONTH_TERMS = tuple(name[:3] for name in MONTH_NAMES)
_CARDINALS = "zero one two three four five six seven eight nine ten eleven twelve"
_ORDINALS = "zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_SAME = {
    **dict(zip(MONTH_NAMES, MONTH_TERMS, strict=True)),
    **{word: str(n) for words in (_CARDINALS, _ORDINALS) for n, word in enumerate(words.split())},
    **dict.fromkeys(("%", "percent", "percentage", "pct"), "%"),
    **dict.fromkeys(("quarter", "quarters", "qtr"), "q"),
    "sept": "sep",
}
# Letters part from digits, so that "FY2021" holds 2021. Asterisks, backticks and raised marks say nothing.
_WORD = re.compile(r"[0-9]+(?:[.,][0-9]+)*|[^\W\d_²³¹⁰-⁹ᵃ-ᶻ]+|[^\s*`_²³¹⁰-⁹ᵃ-ᶻ]")
_ACCENTS = re.compile("[\u0300-\u036f]")


class Word(NamedTuple):
    text: str
    term: str  # its stem or plain number; empty for punctuation
    start: int
    end: int


def words(text: str) -> list[Word]:
    return [Word(match[0], term(match[0]), *match.span()) for match in _WORD.finditer(text)]


def terms(text: str) -> list[str]:
    return [found for word in _WORD.findall(text) if (found := term(word))]


def term(word: str) -> str:
    if "0" <= word[0] <= "9":  # figures would only churn the cache
        plain = word.replace(",", "")
        return (plain.rstrip("0").rstrip(".") if "." in plain else plain.lstrip("0")) or "0"
    return _term(word[:LONGEST_WORD])


@lru_cache(maxsize=20_000)
def _term(word: str) -> str:
    word = word.lower()
    if not word.isascii():
        word = _ACCENTS.sub("", unicodedata.normalize("NFKD", word))
    if word in _SAME or not word.isalpha():
        return _SAME.get(word, "")
    stems = listed_stems()
    singular = word[:-1] if len(word) > 3 and word[-1] == "s" else word
    return stems.get(word) or stems.get(singular, singular)


_FUNCTION_TERMS = frozenset(stem for word in STOP_WORDS if not (stem := _term(word)).isdigit()) - {
    "mai",
    "may",
}


def is_content(term_: str) -> bool:
    """Whether a term can tell one label from another."""
    return bool(term_) and term_ not in _FUNCTION_TERMS
