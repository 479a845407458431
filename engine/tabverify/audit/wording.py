"""What a sentence's words tell before any table is consulted: its references, its figures, its verb."""

import re
from functools import cache
from pathlib import Path

from tabverify.audit.periods import PERIOD
from tabverify.matching import STOP_WORDS, stem, tokenize
from tabverify.matching.cues import CUE_OF
from tabverify.values import Value, is_year, scan_values
from tabverify.values.words import word_set


def _cued(*cues: str) -> frozenset[str]:
    return frozenset(word for word, cue in CUE_OF.items() if cue in cues)


_NUMBER = r"(?:[A-Z]?\d{1,4}(?:[.-]\d{1,3})?[A-Za-z]?|[IVX]{1,6}|[A-Z]|\?)(?!\w)"
_NUMBERS = rf"({_NUMBER}(?:(?:,| and| or) {_NUMBER})*)"
_TABLES = rf"(?i:(?:supplementary |appendix )?(?:tables?|tab\.|exhibits?)) ?{_NUMBERS}"
_BESIDE = r"(?i:the (?:following |preceding |above |next )?table(?: below| above)?)"
_ELSEWHERE = rf"(?i:(?:supplementary )?(?:fig(?:ure)?s?\.?|sections?|notes?|appendix|eq\.)) ?{_NUMBER}"
_PLACE = rf"(?:{_TABLES}|{_BESIDE}|{_ELSEWHERE})"
_SHOWS = r"(?:also )?(?:show|indicate|confirm|reveal|demonstrate|illustrate|suggest|report)s?"
_SHOWN = r"(?:shown|seen|reported|listed|summari[sz]ed|presented|given|set out)"
# Pointers and citations say where to look. Their numbers would be taken for claimed figures.
_ASIDES = re.compile(
    rf" ?[(\[](?i:see (?:also )?|cf\. )?{_PLACE}(?:(?:[,;]| and) {_PLACE})*[)\]]"
    rf"|(?:, )?\b(?i:as (?:can be |is )?{_SHOWN} in|according to|see) {_PLACE},?"
    rf"|(?:, )?\b[Aa]s {_PLACE} {_SHOWS},?|^{_PLACE} {_SHOWS} that\b|^(?:In|From|Per) {_PLACE},"
    rf"| in {_TABLES}(?=[,.]|$)|[,;] {_TABLES}(?=\))"
    r"| ?\[\d{1,3}(?:[,–-] ?\d{1,3})*\]|(?<=[a-z]{3}|.[a-z%)][.,])[⁰¹²³⁴-⁹][⁰¹²³⁴-⁹⁻,]*|^\(\d\d?\) "
    r"| ?\([A-Z][^()]{1,60}(?:et al\.,?|[a-z],) ?(?:19|20)\d\d[a-z]?\)|(?<=et al\.) \((?:19|20)\d\d[a-z]?\)"
    r"|^(?:However|Meanwhile|Moreover|Furthermore|Also|Still|But|And|[A-Z][a-z]{3,}ly(?=, )"
    r"(?<!Italy)(?<!Nationally)(?<!Globally)(?<!Historically)(?<!Previously)(?<!Typically)"
    r"|(?:In|By) (?:contrast|comparison|addition|summary|short)|As (?:a result(?! of)|expected))\b,?"
)
_REFERENCE = re.compile(rf"\b{_TABLES}")
_NO_QUANTITY = re.compile(rf"\b(?:{_TABLES}|{_ELSEWHERE})|\b[Oo]ne\b")
_INTRODUCES = re.compile(
    rf"(?:{_PLACE}|This table) (?:also )?(?:show|list|present|give|report|summari[sz]e|compare|set|provide)"
    rf"|.*\b(?:as follows|the following(?! year| quarter| month)|{_SHOWN} (?:below|in))\b"
)
_BELOW = re.compile(r"\b(?:table below|(?:following|next) table)\b", re.I)

OPENING = re.compile(
    r"(?:(?:In|For|At|By|During|On|Over|Across|Among|With|Without|As|After|From|Between|Compared|Of|Excluding"
    r"|Including)\b[^;]{1,60}?, |(?:In|By|During) \S{2,7} )?"
)
# A finite verb, as far as it can be told without a parser. What follows a determiner is a participle.
VERB = re.compile(
    r"(?<=[\w)%,] )(?<!\b[Tt]he )(?<!\bof )(?<!\band )(?<!\bin )(?<!\bfor )(?<!\b[Ii]ts )(?<!\ba )"
    r"(?:is|are|was|were|has|have|had|does|did|do|will|would|can|could|may"
    r"|rose|fell|grew|shrank|sank|stood|came|made|took|led|won|lost|sold|paid|spent|held|ran|saw|went|got"
    r"|gave|drew|beats?|hit|kept|brought|remain|account(?= for)|costs?(?= [$€£\d])"
    r"|(?:reache|achieve|score|take|need|use|remain|lead|outperform|weigh|come|make|stand|offer|run|rise|fall"
    r"|drop|improve|exceed|obtain|contain|hold|get|give|represent|account|employ|require|deliver|trail|last"
    r"|show|stay|grow|climb|look|include|provide|generate|produce|cover|serve|carrie|rank|add|contribute"
    r"|average)s|(?!compared|combined|based|related|diluted|\w+eed\b)[a-z]{2,}ed)\b"
)

_SUPERLATIVE = re.compile(r"(?!interest|harvest|forest|invest|request|suggest|\w*thwest)[a-z]{3,}est")
_COMPARING = (
    _cued("max", "min", "more", "less", "same", "only")
    | word_set(
        "than every none doubled tripled halved dropped climbed shrank improved worsened narrowed widened "
        "led leads beat beats outperformed outperform trailed exceeded peaked unchanged flat rise rises fall "
        "falls slipped jumped gained"
    )
) - word_set("after before later earlier both over under above below")
_RANGING = _cued("max", "min", "all", "rank", "sum", "range") | word_set(
    "no none only two three four five six seven eight nine ten total totalled totaled overall altogether "
    "across company averaged median add adds share full peaked led leads ranked steadily ranged others "
    "years quarters months"
)


def bare(sentence: str) -> str:
    """The sentence without its pointers, citations and opening connective."""
    text = " ".join(_ASIDES.sub(" ", sentence).split())
    return re.sub(r" (?=[.,)](?: |$))", "", text).lstrip(", ")


def references(sentence: str) -> list[str]:
    """The numbers of the tables that a sentence or a table's name refers to: "2", "s1"."""
    listed = (re.findall(_NUMBER, match[1]) for match in _REFERENCE.finditer(sentence))
    return [number.lower() for numbers in listed for number in numbers if number != "?"]


def points_below(sentence: str) -> bool:
    return bool(_BELOW.search(sentence))


def figures(text: str) -> dict[str, Value]:
    """A text's quantities, by how they are written. Years, dates and the numbers of tables are none."""
    text = _NO_QUANTITY.sub(" ", text)
    return {
        text[start:end]: value
        for start, end, value in scan_values(text)
        if value.kind == "number" and not (text[start:end].isdigit() and is_year(value))
    }


def has_figure(text: str) -> bool:
    return bool(figures(text) or re.search(r"\d\.\d+[a-z]", text))  # a unit that we do not know


def compares(text: str) -> bool:
    return any(word in _COMPARING or _SUPERLATIVE.fullmatch(word) for word in tokenize(text))


def ranges(text: str) -> bool:
    """Whether a text speaks of many rows or columns without naming them: a rank, a count, a total."""
    return any(word in _RANGING or _SUPERLATIVE.fullmatch(word) for word in tokenize(text))


def content_words(text: str) -> dict[str, str]:
    """The words that say what a text is about, each with its stem."""
    words = (word for word in tokenize(PERIOD.sub(" ", text)) if word.isalpha() and len(word) > 2)
    stems = {word: stem(word) for word in words if word not in STOP_WORDS and not compares(word)}
    return {word: root for word, root in stems.items() if root not in _plain_stems()}


@cache
def _plain_stems() -> frozenset[str]:
    text = Path(__file__).with_name("plain_words.txt").read_text("utf-8")
    return frozenset(map(stem, re.sub("#.*", "", text).split()))


def head(text: str) -> tuple[str, str]:
    """A sentence's opening phrase, and its subject: the words up to its verb or colon, if it has either."""
    opening = OPENING.match(text)[0]  # type: ignore[index]
    rest = text[len(opening) :]
    end = VERB.search(rest) or re.search(": ", rest)
    return opening, rest[: end.start()].rpartition(": ")[2].strip() if end else ""


def opens_with_verb(text: str) -> bool:
    """Whether a clause leaves its subject to the one before: "... and employed 31 staff"."""
    return bool(VERB.match(f"it {text[:40]}", 3))


def asserts(text: str) -> bool:
    """False for a question, a fragment, and a sentence that only introduces a table or a list."""
    introduces = text.endswith(":") or _INTRODUCES.match(text)
    return not text.endswith(("?", " is", " are", " was", " were")) and not (
        introduces and not has_figure(text)
    )
