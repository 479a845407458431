"""What a sentence's words tell before any table is consulted: its references, its figures, its verb."""

import re

from tabverify.matching import tokenize
from tabverify.matching.cues import CUE_OF
from tabverify.values import Value, is_year, scan_values

_NUMBER = r"(?:[A-Z]?\d{1,4}(?:[.-]\d{1,3})?[A-Za-z]?|[IVX]{1,6}|[A-Z]|\?)(?!\w)"
_TABLES = rf"(?i:(?:supplementary |appendix )?(?:tables?|tab\.|exhibits?)) ?({_NUMBER}(?:(?:,| and| or) {_NUMBER})*)"
_BESIDE = r"(?i:the (?:following |preceding |above |next )?table(?: below| above)?)"
_ELSEWHERE = (
    rf"(?i:(?:supplementary )?(?:fig(?:ure)?s?\.?|sections?|notes?|appendix|eq\.|charts?)) ?{_NUMBER}"
)
_PLACE = rf"(?:{_TABLES}|{_BESIDE}|{_ELSEWHERE})"
_SHOWS = r"(?:also )?(?:show|indicate|confirm|reveal|demonstrate|illustrate|suggest|report|make)s?(?: clear)?"
# Pointers and citations say where to look. Their numbers would be taken for claimed figures.
_ASIDES = re.compile(
    rf" ?[(\[](?i:see (?:also )?|cf\. )?{_PLACE}(?:(?:[,;]| and) {_PLACE})*[)\]]"
    rf"|(?:, )?\b(?i:as (?:can be |is )?(?:shown|seen|reported|listed|summari[sz]ed|set out) in|according to|see)"
    rf" {_PLACE},?"
    rf"|(?:, )?\b[Aa]s {_PLACE} {_SHOWS},?|^{_PLACE} {_SHOWS} that\b|^(?:In|From|Per) {_PLACE},"
    rf"| in {_TABLES}(?=[,.]|$)|[,;] {_TABLES}(?=\))"
    r"| ?\[\d{1,3}(?:[,–-] ?\d{1,3})*\]|(?<=[a-z]{3}|.[a-z%)][.,])[⁰¹²³⁴-⁹][⁰¹²³⁴-⁹⁻,]*"
    r"| ?\([A-Z][^()]{1,60}(?:et al\.|[a-z],) ?(?:19|20)\d\d[a-z]?\)|(?<=et al\.) \((?:19|20)\d\d[a-z]?\)"
    r"|^(?:However|Meanwhile|Moreover|Furthermore|Notably|Finally|Similarly|Additionally|Also|Still|But|And"
    r"|(?:In|By) (?:contrast|comparison|addition|summary|short)|As (?:a result|expected))\b,?"
)
_REFERENCE = re.compile(rf"\b{_TABLES}")
_INTRODUCES = re.compile(
    rf"(?:{_PLACE}|This table) (?:also )?(?:show|list|present|give|report|summari[sz]e|compare|set|provide|break|detail)"
    r"|.*\b(?:as follows|the following|(?:shown|summari[sz]ed|presented|listed|given) (?:below|in))\b"
)
_BELOW = re.compile(r"\b(?:table below|(?:following|next) table)\b", re.I)

_AUXILIARIES = "is|are|was|were|has|have|had|does|did|do|will|would|can|could|may"
_IRREGULAR = (
    "rose|fell|grew|shrank|sank|stood|came|made|took|led|won|lost|sold|paid|spent|held|ran|saw|went|got|gave|drew"
    "|beat|beats|hit|kept|brought|costs?(?= [$€£\\d])"
)
_PRESENT = (
    "(?:reache|achieve|score|take|need|use|remain|lead|outperform|weigh|come|make|stand|offer|run|rise|fall|drop"
    "|improve|exceed|obtain|contain|hold|get|give|represent|account|employ|require|deliver|trail|last)s"
)
# A finite verb, as far as it can be told without a parser. A participle follows a determiner or opens a phrase.
VERB = re.compile(
    rf"(?<=[\w)%] )(?<!\bthe )(?<!\bof )(?<!\band )(?<!\bin )(?<!\bfor )(?<!\b[Ii]ts )(?<!\ba )(?<!\bThe )"
    rf"(?:{_AUXILIARIES}|{_IRREGULAR}|{_PRESENT}|(?!compared|combined|based|related|diluted|\w+eed\b)[a-z]{{2,}}ed)\b"
)
_COMPARING = frozenset(
    {word for word, cue in CUE_OF.items() if cue in ("max", "min", "more", "less", "same", "only")}
    | set(
        """than every none doubled tripled halved dropped climbed shrank improved worsened narrowed widened led
        leads beat beats outperformed outperform trailed exceeded peaked unchanged flat rise rises fall falls
        cheapest fastest slowest oldest youngest newest strongest weakest busiest slipped jumped gained""".split()  # noqa: SIM905
    )
) - {"after", "before", "later", "earlier", "both", "over", "under", "above", "below"}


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


def figures(text: str) -> list[Value]:
    """The quantities in a text. Years, dates and the numbers of tables and sections are none."""
    text = re.sub(rf"\b(?:{_TABLES}|{_ELSEWHERE})|\b[Oo]ne\b", " ", text)
    return [
        value
        for start, end, value in scan_values(text)
        if value.kind == "number" and not (text[start:end].isdigit() and is_year(value))
    ]


def compares(text: str) -> bool:
    return any(word in _COMPARING or (word.endswith("iest")) for word in tokenize(text))


def asserts(text: str) -> bool:
    """False for a question, and for a sentence that only introduces a table."""
    return not text.endswith("?") and not (_INTRODUCES.match(text) and not figures(text))
