"""Make a sentence stand alone: fill in what "it", "this" and an unsaid period refer to."""

import re
from dataclasses import dataclass

from tabverify.audit import periods
from tabverify.audit.routing import Label, Vocabulary
from tabverify.audit.wording import VERB
from tabverify.matching import terms

_OPENING = r"(?:(?:In|For|At|By|During|On|Over|Across|Among|With|As|After|From|Between|Compared|A year|The year)\b[^;]{1,60}?, |(?:In|By|During) \S{2,7} )?"
_LEAD = re.compile(_OPENING)
_NOUNS = (
    "figure|number|amount|total|value|rate|metric|measure|segment|region|group|model|division|line|item|unit"
)
_PRONOUN = re.compile(
    rf"{_OPENING}(?i:(?P<owner>its|their|his|her)(?= )|(?P<noun>(?:this|that|the) (?:{_NOUNS}))"
    rf"|(?P<alone>it|they|he|she|this|that|these))(?= |['’]s )"
)
_EMPTY_IT = re.compile(
    r" (?:is|was|seems|should be|must be|can be) (?:\w+ ){1,2}(?:that|to (?![$€£\d])|noting)"
)
_ADVERBS = re.compile(r"(?: (?:also|then|still|now|again|only|alone|\w{3,}ly))+$")
_SAME_PERIOD = re.compile(
    r"\b(?:(?:in|during|for) )?(?:that|(?:that|the) same) (?:year|quarter|month|period)\b(?! (?:last|of|in|a)\b)",
    re.I,
)
_OTHER_YEAR = re.compile(
    r"\b(?:(?:in|by) )?(?:(?P<back>the (?:previous|prior|preceding) year|(?:a|one|the) year (?:earlier|before))"
    r"|the (?:following|next) year|(?:a|one|the) year (?:later|after))\b",
    re.I,
)
_ALL_PERIODS = re.compile(
    r"\b(?:(?:each|every|all|both|any|which|two|three|four|five|six|the \w+est|only) (?:\w+ )?(?:year|quarter|month)s?"
    r"|over (?:the|this) (?:\w+ )?period|throughout|peak\w*|steadily|consistently|ever|never)\b",
    re.I,
)
_ALL_LINES = re.compile(
    r"\b(?:total\w*|overall|altogether|combined|average\w*|all|each|every|no|none|any|across|company|most|\w{3,}est)\b",
    re.I,
)
_MOST_WORDS = 10  # in a subject; a longer one was not found rightly


@dataclass
class Thread:
    """What the text so far is about."""

    subject: str = ""
    period: str = ""
    words: frozenset[str] = frozenset()  # of the sentence before
    topic: frozenset[str] = frozenset()  # of the heading, or of the line that opens a list

    def resolve(self, text: str) -> str:
        """The sentence with its pronoun and its "that year" replaced by what they stand for."""
        if self.subject and (match := _PRONOUN.match(text)):
            start, rest = match.start(match.lastgroup or 0), text[match.end() :]
            if match["owner"]:
                text = f"{text[:start]}{re.split(r'''['’]s? ''', self.subject)[0]}'s{rest}"
            elif not _EMPTY_IT.match(rest) and (
                _verb_opens(rest) or match[0].lower().endswith(("it", "they"))
            ):
                text = f"{text[:start]}{self.subject}{re.sub(r'''^['’]s ''', ' is ', rest)}"
        if self.period:
            text = _SAME_PERIOD.sub(f"in {self.period}", text)
            match = _OTHER_YEAR.search(text)
            if match and periods.YEAR.search(self.period) and not periods.PERIOD.search(text):
                year = periods.shifted(self.period, -1 if match["back"] else 1)
                lead = text[: match.start()]
                joint = (
                    ""
                    if lead.endswith(("from ", "on ", "over ", "with ", "to "))
                    else "in "
                    if lead
                    else "In "
                )
                text = f"{lead}{joint}{year}{text[match.end() :]}"
        return text

    def dated(self, text: str, table: Vocabulary) -> str:
        """The sentence with the period that it implies, if the table has that period among others."""
        own = periods.current(text)
        implied = self.period
        if own:  # "in Q3" may still want its year
            year = periods.YEAR.search(implied)
            implied = year[0] if year and not periods.YEAR.search(text) else ""
        wanted = set(terms(implied))
        if not implied or implied in text or _ALL_PERIODS.search(text) or not _has_choice(table, wanted):
            return text
        if own:
            return text.replace(own[0], f"{own[0]} {implied}", 1)
        return f"In {implied}, {_lowered(text)}"

    def completed(self, text: str, table: Vocabulary) -> str:
        """A guess: the sentence with the row or column that it leaves unsaid and the text before it names."""
        said = {label.axis for label in table.named(set(terms(text)))}
        if not said or _ALL_LINES.search(text):
            return text
        for earlier in (self.words, self.topic):
            unsaid: dict[str, list[Label]] = {}
            for label in table.named(set(earlier)):
                unsaid.setdefault(label.axis, []).append(label)
            if names := [
                labels[0].text for axis, labels in unsaid.items() if axis not in said and len(labels) == 1
            ]:
                return f"For {' '.join(names)}, {_lowered(text)}"
        return text

    def note(self, text: str) -> None:
        """Take in a resolved sentence."""
        self.words = frozenset(terms(text))
        self.subject = _subject(text)
        if own := periods.current(text):
            year = periods.YEAR.search(self.period)
            only = own[0] if periods.YEAR.search(own[0]) or not year else f"{own[0]} {year[0]}"
            self.period = only if len(own) == 1 else ""


def _has_choice(table: Vocabulary, period: set[str]) -> bool:
    """Whether the period matters to this table. One that it lacks does: the claim is then not about it."""
    years = {term for term in table.periods if periods.YEAR.fullmatch(term.upper())}
    return (
        bool(years and any(periods.YEAR.fullmatch(term.upper()) for term in period)) or period < table.periods
    )


def _verb_opens(rest: str) -> bool:
    verb = VERB.search(f"it{rest}")
    return rest.startswith(("'s", "’s")) or bool(verb and not _ADVERBS.sub("", rest[: verb.start() - 3]))


def _subject(text: str) -> str:
    """The words between any opening phrase and the verb, without their period."""
    start = _LEAD.match(text).end()  # type: ignore[union-attr]
    verb = VERB.search(text, start)
    subject = text[start : verb.start()].split(", ")[0] if verb else text[start:].partition(": ")[0]
    subject = re.sub(rf"(?:\b(?:in|for|during|at) )?(?:fiscal )?(?:{periods.PERIOD.pattern})", "", subject)
    subject = _ADVERBS.sub("", " ".join(subject.split()))
    if (
        len(subject.split()) > _MOST_WORDS
        or _PRONOUN.match(f"{subject} ")
        or subject.lower() in ("we", "there")
    ):
        return ""
    return subject.rstrip(".")


def _lowered(text: str) -> str:
    """Only a function word loses its capital: any other word may be a name."""
    first = text.partition(" ")[0]
    return text if terms(first) or first == "I" else text[:1].lower() + text[1:]
