"""Numbers written in words: cardinals, ordinals, fractions and multiples."""

import re

from tabverify.values.units import SCALE_WORDS, unit_named
from tabverify.values.value import Value

_ONES = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_CARDINALS = {word: n for n, word in enumerate(f"{_ONES} seventeen eighteen nineteen".split())}
_CARDINALS |= {word: 20 + 10 * n for n, word in enumerate(_TENS.split())}
_IRREGULAR = {1: "first", 2: "second", 3: "third", 5: "fifth", 8: "eighth", 9: "ninth", 12: "twelfth"}
ORDINALS = {_IRREGULAR.get(n, re.sub("y$", "ie", word) + "th"): n for word, n in _CARDINALS.items() if n}
_PARTS = {word: n for word, n in ORDINALS.items() if n > 2} | {"half": 2, "quarter": 4, "hundredth": 100}
_PARTS |= {word + "s": n for word, n in _PARTS.items()}
_MULTIPLES = {"twice": 2.0, "thrice": 3.0, "hundredfold": 100.0}
_MULTIPLES |= {word + "fold": float(n) for word, n in _CARDINALS.items()}
for _stem, _times in {"doubl": 2, "tripl": 3, "trebl": 3, "quadrupl": 4, "quintupl": 5, "halv": 0.5}.items():
    _MULTIPLES |= {_stem + ending: float(_times) for ending in ("e", "ed", "es", "ing")}
del _MULTIPLES["doubles"], _MULTIPLES["triples"], _MULTIPLES["halves"]  # more often nouns
_LARGE = {word: SCALE_WORDS[word] for word in ("thousand", "million", "billion", "trillion")}
_GROUPS = {"single": 1.0, "pair": 2.0, "couple": 2.0}
_YEARS = {"decade": 10, "decades": 10, "century": 100, "centuries": 100}
_AFTER_A = {"hundred", "dozen", *_LARGE, *_PARTS, *_YEARS}

FIRST_WORDS = frozenset({*_CARDINALS, *ORDINALS, *_MULTIPLES, "a", "an", "half", "halfway"})
_PHRASE = re.compile(r"[A-Za-z]+(?:[ -][A-Za-z]+){0,15}(?![^\W_])")


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def read_words(text: str, start: int) -> tuple[Value, int] | None:
    """Read the number at `start`, and say where it ends. A single scale word is left for the caller."""
    phrase = _PHRASE.match(text, start)
    if not phrase:
        return None
    words = phrase[0].lower().replace("-", " ").split()
    found = _number([*words, *[""] * 5])
    return found and (found[0], start + len(" ".join(words[: found[1]])))


def _number(words: list[str]) -> tuple[Value, int] | None:
    first = words[0]
    if first in _MULTIPLES:
        return Value("number", _MULTIPLES[first], unit="x", step=1.0 if _MULTIPLES[first] > 1 else 0.1), 1
    if first in ORDINALS:
        return Value("number", float(ORDINALS[first]), unit="ordinal"), 1
    if first in ("half", "halfway"):
        return _fraction(0.5, words, 1)
    if first in ("a", "an"):
        if words[1] in _GROUPS:
            return Value("number", _GROUPS[words[1]]), 2
        if words[1] not in _AFTER_A and not _is_unit(words[1]):
            return None
        words = ["one", *words[1:]]
    count, used = _cardinal(words)
    if not used:
        return None
    following = words[used]
    if count % 10 == 0 and count >= 20 and ORDINALS.get(following, 10) < 10 and following != "second":
        return Value("number", count + ORDINALS[following], unit="ordinal"), used + 1
    # "Three quarters" is a fraction; "four quarters" and "two third places" are counts.
    parts = _PARTS.get(following, 0)
    if 0 < count < parts and following.endswith("s") == (count > 1) and (count, parts) != (2, 4):
        return _fraction(count / parts, words, used + 1)
    if following == "and" and words[used + 1] in ("a", "one") and words[used + 2] in ("half", "quarter"):
        part = 1 / _PARTS[words[used + 2]]
        return Value("number", count + part, step=0.1 if part == 0.5 else 0.01), used + 3
    if following in _YEARS:
        return Value("number", count * _YEARS[following], unit="year"), used + 1
    if words[used + 1 : used + 4] == ["and", "a", "half"] and _is_unit(following):
        return Value("number", count + 0.5, step=0.1, unit=unit_named(following) or ""), used + 4
    link = 1 if following == "in" else 2 if words[used : used + 2] == ["out", "of"] else 0
    if link:  # "three in ten" keeps its two counts as extras
        link += words[used + link] in ("every", "a")
        rest = words[used + link :]
        whole, size = _cardinal(["one", *rest] if rest[0] == "hundred" else rest)
        end = used + link + size - (rest[0] == "hundred")
        if size and count < whole and words[end] not in _LARGE:
            counts = (Value("number", count), Value("number", whole))
            return Value("number", count / whole, step=0.0, unit="fraction", extras=counts), end
    if following == "point":
        digits = ""
        while _CARDINALS.get(words[used + 1 + len(digits)], 10) < 10:
            digits += str(_CARDINALS[words[used + 1 + len(digits)]])
        if digits:
            number = float(f"{count:.0f}.{digits}")
            return Value("number", number, step=10.0 ** -len(digits)), used + 1 + len(digits)
    return Value("number", count), used


def _is_unit(word: str) -> bool:
    """Whether a word after "a" is a unit, as in "a metre" and unlike in "a second try"."""
    return (
        len(word) > 2
        and word not in ("second", "bar", "fold", "times", "min", "degree")
        and bool(unit_named(word))
    )


def _fraction(share: float, words: list[str], used: int) -> tuple[Value, int]:
    """A fraction, or an amount if it is of a scale or unit: "half a million", "a quarter of an hour"."""
    if words[used] in _LARGE and share in (0.5, 0.25):  # "a half-million"
        return Value("number", share, step=0.1 if share == 0.5 else 0.01), used
    after = used + (words[used] == "of")
    if words[after] in ("a", "an"):
        if words[after + 1] == "dozen":
            return Value("number", share * 12), after + 2
        if words[after + 1] in (*_LARGE, "percentage", "second") or _is_unit(words[after + 1]):
            return Value("number", share, step=0.1 if share == 0.5 else 0.01), after + 1
    return Value("number", share, step=0.0, unit="fraction"), used


def _hundreds(words: list[str], at: int) -> tuple[int, int]:
    count, end = _tens(words, at)
    if end > at and words[end] == "dozen":
        return count * 12, end + 1
    if end > at and words[end] == "hundred":
        after = end + 1 + (words[end + 1] == "and")
        rest, rest_end = _tens(words, after)
        joins = rest_end > after and words[rest_end] != "hundred"
        return (count * 100 + rest, rest_end) if joins else (count * 100, end + 1)
    return count, end


def _tens(words: list[str], at: int) -> tuple[int, int]:
    if words[at] not in _CARDINALS:
        return 0, at
    count = _CARDINALS[words[at]]
    if count >= 20 and 0 < _CARDINALS.get(words[at + 1], 0) < 10:
        return count + _CARDINALS[words[at + 1]], at + 2
    return count, at + 1


def _cardinal(words: list[str]) -> tuple[float, int]:
    group, used = _hundreds(words, 0)
    total = 0.0
    while used and words[used] in _LARGE:
        size = _LARGE[words[used]]
        after = used + 1 + (words[used + 1] == "and" and size == 1e3)
        rest, end = _hundreds(words, after)
        if end == after or _LARGE.get(words[end], 0) >= size:
            return (total + group * size, used + 1) if total else (float(group), used)
        total, group, used = total + group * size, rest, end
    return total + group, used
