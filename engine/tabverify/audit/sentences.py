"""Prose into sentences, and a sentence into the facts that stand by themselves."""

import re
from collections.abc import Iterator
from itertools import pairwise

from tabverify.audit.wording import VERB, compares, has_figure, opens_with_verb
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
_NAMES_A_LETTER = re.compile(r"(?:[a-z\d]{3,} |\d ?°?)[A-Z]$")  # "plan B" and "300 K", unlike "Dr. J"
_JOINT = re.compile(
    r"(?P<bracket>[()\[\]])|; (?:and |but |however, |meanwhile, )?"
    r"|,? (?:and|but|while|whereas|although|though|yet) "
    r"|(?P<cause>,? (?:(?:primarily|mainly|largely|mostly|partly|partially|chiefly|principally|probably) )?"
    r"(?:because|(?:due|owing|thanks) to|(?:driven|helped|offset|boosted) by|as a result of|reflecting)\b)"
    r"|(?P<comment>, (?:an?|which|[a-z]{3,}ing) )(?=[^\d,;]{1,200}$)"
)
_NO_SUBJECT = re.compile(r"^(?:[$€£\d(]|(?:also|then|still) )|[,;(]| (?:which|that|who|and|but|while) ")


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


def facts(text: str, start: int, end: int) -> Iterator[Span]:
    """A sentence cut between its full clauses, each without the cause or comment that may follow it."""
    depth, stop = 0, None  # of brackets; where the present clause's cause begins
    for match in _JOINT.finditer(text, start, end):
        if match["bracket"]:
            depth = max(depth + (1 if match[0] in "([" else -1), 0)
        elif depth or match.start() <= start or match.end() >= end:
            continue
        elif match["cause"]:
            stop = stop or match.start()
        elif match["comment"]:
            rest = text[match.end() : end]
            if VERB.search(text, start, match.start()) and not (compares(rest) or has_figure(rest)):
                stop = stop or match.start()
        elif match[0][0] == ";" or (
            VERB.search(text, start, match.start()) and _opens_clause(text, match.end(), end)
        ):
            yield start, stop or match.start()
            start, stop = match.end(), None
    yield start, stop or end


def _opens_clause(text: str, start: int, end: int) -> bool:
    """Whether a verb comes next, with or without a subject, and not just a further item of a list."""
    if opens_with_verb(text[start:end]):
        return True
    verb = VERB.search(text, start, min(end, start + 80))
    return bool(verb and verb.start() > start and not _NO_SUBJECT.search(text[start : verb.start()]))
