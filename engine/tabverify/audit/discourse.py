"""Make a sentence stand alone: fill in what "it", "this" and an unsaid period refer to."""

import re
from dataclasses import dataclass

from tabverify.audit import periods
from tabverify.audit.vocabulary import Label, Vocabulary
from tabverify.audit.wording import OPENING, VERB, head, opens_with_verb, ranges
from tabverify.matching import terms

_NOUNS = "figure|number|amount|total|value|rate|metric|measure|segment|region|division|line|item|unit"
_PRONOUN = re.compile(
    rf"{OPENING.pattern}(?i:(?P<owner>its|their|his|her)|(?P<personal>it|they|he|she)"
    rf"|(?P<pointing>(?:this|that|the) (?:{_NOUNS})|this|that|these))(?= |['’]s )"
)
_EMPTY_IT = re.compile(r" (?:is|was|seems|should be|must be|can be) (?:\w+ ){1,2}(?:that|to [a-z]|noting)")
_ADVERBS = re.compile(r"(?: (?:also|then|still|now|again|only|alone|nevertheless|thus|[a-z]{3,}ly))+$")
_CONTRACTED = re.compile(r"^['’]s ")
_DATED = re.compile(rf"(?:\b(?:in|for|during|at) )?(?:fiscal )?(?:{periods.PERIOD.pattern})")
_SAME_PERIOD = re.compile(
    r"\b(?:(?:in|during|for) )?(?:that|(?:that|the) same) (?:year|quarter|month|period)\b"
    r"(?! (?:last|of|in|a)\b)",
    re.I,
)
_OTHER_YEAR = re.compile(
    r"\b(?:(?:in|by) )?(?:the (?:following|next) year|(?:a|one|the) year (?:later|after)"
    r"|(?P<back>the (?:previous|prior|preceding) year|(?:a|one|the) year (?:earlier|before)))\b(?!['’])",
    re.I,
)
_ALL_PERIODS = re.compile(
    r"\b(?:(?:each|every|all|both|any|which|two|three|four|five|six|the \w+est|only|full)[ -](?:\w+ )?"
    r"(?:year|quarter|month)s?|over (?:the|this) (?:\w+ )?period"
    r"|throughout|peak\w*|steadily|consistently|n?ever)\b",
    re.I,
)
_PREPOSITIONS = (" from ", " on ", " over ", " with ", " to ")
_MOST_WORDS = 10  # in a subject; a longer one was not found rightly


@dataclass
class Thread:
    """What the text so far is about."""

    subject: str = ""
    period: str = ""
    words: frozenset[str] = frozenset()  # those before the last sentence's verb
    topic: frozenset[str] = frozenset()  # of the heading, or of the line that opens a list

    def resolve(self, text: str) -> str:
        """The sentence with its pronoun and its "that year" replaced by what they stand for."""
        if self.subject and opens_with_verb(text):
            text = f"{self.subject} {text}"
        elif self.subject and (match := _pronoun(text)):
            lead, rest = text[: match.start(match.lastgroup or 0)], text[match.end() :]
            owner = re.split(r"['’]s? ", self.subject)[0]
            text = (
                f"{lead}{owner}'s{rest}"
                if match["owner"]
                else f"{lead}{self.subject}{_CONTRACTED.sub(' is ', rest)}"
            )
        if self.period:
            text = _SAME_PERIOD.sub(f"in {self.period}", text)
        if match := _OTHER_YEAR.search(text):
            lead = text[: match.start()]
            base = periods.current(lead)[-1:] if periods.PERIOD.search(text) else [self.period]
            if base and periods.YEAR.search(base[0]):
                joint = "" if lead.endswith(_PREPOSITIONS) else "in " if lead else "In "
                year = periods.shifted(base[0], -1 if match["back"] else 1)
                text = f"{lead}{joint}{year}{text[match.end() :]}"
        return text

    def dated(self, text: str, table: Vocabulary) -> str:
        """The sentence with the period that it implies, if the table tells periods apart."""
        own = periods.current(text)
        implied = self.period
        if own:  # "in Q3" may still want its year
            year = periods.YEAR.search(implied)
            implied = year[0] if year and not periods.YEAR.search(text) else ""
        if not implied or implied in text or _ALL_PERIODS.search(text) or not table.tells_apart(implied):
            return text
        if own:
            return text.replace(own[0], f"{own[0]} {implied}", 1)
        return f"In {implied}, {_lowered(text)}"

    def completed(self, text: str, table: Vocabulary) -> str:
        """A guess: the sentence with the row or column that it leaves unsaid and the text before it names."""
        said = {label.axis for label in table.named(set(terms(text)))}
        if not said or ranges(text):
            return text
        for earlier in (self.words, self.topic):
            unsaid: dict[str, list[Label]] = {}
            for label in table.named(set(earlier)):
                if label.axis not in said and label.terms <= earlier:
                    unsaid.setdefault(label.axis, []).append(label)
            if names := [labels[0].text for labels in unsaid.values() if len(labels) == 1]:
                return f"For {' '.join(names)}, {_lowered(text)}"
        return text

    def note(self, text: str, table: Vocabulary | None) -> None:
        """Take in a resolved sentence, and the table that it is about."""
        opening, subject = head(text)
        self.words = frozenset(terms(f"{opening} {subject or text}"))
        self.subject = _ADVERBS.sub("", " ".join(_DATED.sub("", subject.split(", ")[0]).split()))
        unusable = len(self.subject.split()) > _MOST_WORDS or _pronoun(f"{self.subject} was")
        if unusable or not terms(self.subject):  # "We", "There", or no verb was found
            self.subject = table.first_named(text) if table else ""
        self.note_period(text)

    def note_period(self, text: str) -> None:
        if own := periods.current(text):
            year = periods.YEAR.search(self.period)
            only = own[0] if periods.YEAR.search(own[0]) or not year else f"{own[0]} {year[0]}"
            self.period = only if len(own) == 1 else ""


def _pronoun(text: str) -> re.Match[str] | None:
    """The pronoun that a sentence has for its subject: not the "this" of "this increase"."""
    match = _PRONOUN.match(text)
    if not match or _EMPTY_IT.match(rest := text[match.end() :]):
        return None
    verb = VERB.search(f"it{rest}")
    verb_follows = _CONTRACTED.match(rest) or (verb and not _ADVERBS.sub("", rest[: verb.start() - 3]))
    return match if verb_follows or not match["pointing"] else None


def _lowered(text: str) -> str:
    """Only a function word loses its capital: any other word may be a name."""
    first = text.partition(" ")[0]
    return text if terms(first) or first == "I" else text[:1].lower() + text[1:]
