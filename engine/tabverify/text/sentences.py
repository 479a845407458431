"""Prose into sentences."""

import re
from itertools import pairwise

from tabverify.values.words import word_set

Span = tuple[int, int]

# A full stop, with the quotes, brackets and note marks that may follow it.
_END = re.compile(r"""(?<![.!?…])[.!?…]++["'”’)\]]*+(?:[⁰¹²³⁴-⁹⁻,]++|\[[\d,–\- ]{1,20}\])?(?= (\S+))""")
_WORD = re.compile(r"[\w.]*$")
_NEVER_LAST = word_set("e.g i.e cf vs viz approx ca dr mr mrs prof incl excl avg est fig figs eq eqs tab tbl")
_TITLES = word_set("Ms St Mt")  # in lower case these are units
_BEFORE_A_NUMBER = word_set(
    "no nos vol p pp sec sect ch ref refs art c exp min max jan feb mar apr jun jul aug sep sept oct nov dec"
)
_SOMETIMES_LAST = re.compile(r"al|etc|inc|corp|co|ltd|plc|bros|jr|dept|suppl|(?:[a-z]\.)+[a-z]")
_OPENERS = word_set("The This That These Those It Its They Their We Our In On At By For A An However Table")
_NAMES_A_LETTER = re.compile(r"\d ?°?[A-Z]$")  # "300 K", unlike the initial of a name


def sentences(text: str) -> list[Span]:
    """The spans of the sentences in a passage whose white space is single spaces."""
    ends = [match.end() for match in _END.finditer(text) if _ends_sentence(text, match)]
    return [(start + 1, end) for start, end in pairwise([-1, *ends, len(text)]) if start + 1 < end]


def _ends_sentence(text: str, match: re.Match[str]) -> bool:
    following = match[1].lstrip("\"'“‘([")
    before = text[max(match.start() - 24, 0) : match.start()]
    word = _WORD.search(before)[0]  # type: ignore[index]
    if following[:1].islower() and following.islower():  # "iPhone" and "mRNA" do open one
        return word[-1:].isdigit() or before.endswith("%") or (len(word) > 6 and match[0] == ".")
    if match[0][0] != "." or match[0][:2] == "..":
        return True
    if word.lower() in _NEVER_LAST or (word in _TITLES and not before[-4:-3].isdigit()):
        return False
    if word.lower() in _BEFORE_A_NUMBER:
        return not following[:1].isdigit()
    if _SOMETIMES_LAST.fullmatch(word.lower()):
        return following.rstrip(",") in _OPENERS
    if len(word) == 1 and word.isupper():
        return following.rstrip(",") in _OPENERS or bool(_NAMES_A_LETTER.search(before))
    return True
