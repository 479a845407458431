"""Text to words, and words to stems, with no data download."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache, lru_cache

from tabverify.text.stems import STOP_WORDS, listed_stems

LONGEST_WORD = 40  # anything longer is a code or a sequence: not stemmed, and not worth caching

# A number with its separators, or a run of letters with any digits after it ("co2", "q4").
TOKEN = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_][^\W_]*")
_ACCENTS = re.compile("[\u0300-\u036f]")
_SUPERSCRIPTS = re.compile(
    "[\u00b2\u00b3\u00b9\u02b0-\u02b8\u02e1-\u02e3\u1d2c-\u1d61\u1d9c-\u1dbf\u2070-\u207f]+"
)
_GROUPED = re.compile(r"\d{1,3}(?:,\d{3})+(?:\.\d+)?")


def tokenize(text: str) -> list[str]:
    """The words and numbers of a text, in lower case and without accents."""
    if not text.isascii():
        # A footnote mark must not become a digit of the number before it.
        text = _ACCENTS.sub("", unicodedata.normalize("NFKD", _SUPERSCRIPTS.sub(r" \g<0> ", text)))
    return TOKEN.findall(text.lower())


def terms(text: str) -> list[str]:
    """What the paper matches on: the stems of a text's tokens, stop words left out."""
    return [stem(word) for word in tokenize(text) if word not in STOP_WORDS]


def stem(word: str) -> str:
    """The Porter stem of a lower-case word's lemma ("rose", "rising": "rise"), or a number's plain form."""
    if known := listed_stems().get(word):
        return known
    if word.isalpha():
        return _unlisted_stem(word) if len(word) <= LONGEST_WORD else word
    if "," in word and _GROUPED.fullmatch(word):
        word = word.replace(",", "")
    return word.rstrip("0").rstrip(".") if word.count(".") == 1 else word


@lru_cache(maxsize=20_000)
def _unlisted_stem(word: str) -> str:
    return porter()(word)


@cache
def porter() -> Callable[[str], str]:
    """nltk's Porter stemmer. It is slow to import, and only a word outside the shipped list needs it."""
    from nltk.stem import PorterStemmer

    return PorterStemmer().stem
