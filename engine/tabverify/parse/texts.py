"""A sentence or its context, as words and mentions."""

from collections.abc import Sequence
from typing import NamedTuple

from tabverify.parse.mentions import Mention, mentions
from tabverify.text.words import Word, words
from tabverify.values.periods import period_name


class Text(NamedTuple):
    """A sentence or its context, read once for any number of tables."""

    text: str
    words: Sequence[Word]
    mentions: Sequence[Mention]
    terms: frozenset[str]
    joined: str  # the terms in order, between spaces


def read_text(text: str, in_context: bool = False) -> Text:
    """A date in digits becomes the words that a label would have."""
    found, own = mentions(text, in_context), words(text)
    for mention in found:
        if mention.value.date and mention.period and not any(map(str.isalpha, mention.text)):
            spelled = [
                w._replace(start=mention.start, end=mention.end) for w in words(period_name(mention.period))
            ]
            own = [
                *(w for w in own if w.end <= mention.start),
                *spelled,
                *(w for w in own if w.start >= mention.end),
            ]
    terms = [word.term for word in own if word.term]
    return Text(text, own, found, frozenset(terms), f" {' '.join(terms)} ")
