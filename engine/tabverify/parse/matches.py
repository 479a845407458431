"""Which labels a text names, word for word or by their period."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from tabverify.parse.mentions import Mention
from tabverify.parse.schema import Entry
from tabverify.parse.texts import Text
from tabverify.text.words import is_content

# A period that is no label: in the table's span, outside it, or the table has none. They follow the ranks.
_WITHIN, _OUTSIDE, _UNDATED = 7, 8, 9


def naming(entry: Entry, text: Text) -> int:
    """0 if the text has none of a label's words; 4 if it has all; 5 if also in a row."""
    shared = len(entry.content & text.terms)
    if not shared:
        return 0
    if shared < len(entry.content):
        return 1 + int(3 * shared / len(entry.content) - 0.01)
    return 4 + (f" {' '.join(w.term for w in entry.words if w.term)} " in text.joined)


def foreign(sentence: Text, known: Collection[str], entries: Sequence[Entry]) -> tuple[int, int]:
    periods = [one for one in sentence.mentions if one.period and time_outside(entries, one) != _WITHIN]
    names = [word for word in sentence.words[1:] if word.text[0].isupper() and is_content(word.term)]
    unknown = [
        one
        for one in periods
        if any(w.term and w.term not in known for w in sentence.words if one.start <= w.start < one.end)
    ]
    return len(unknown), sum(word.term not in known for word in names)


def naming_words(entry: Entry, at: int, spoken: Sequence[tuple[int, str, int | None]]) -> list[int]:
    """The positions of the words that name a label: those in a row if there are any, or else all."""
    found = [place for place, _, dated in spoken if dated == at]
    own = [word.term for word in entry.words if word.term]
    starts = (first for first, (_, term, _) in enumerate(spoken) if own and term == own[0])
    for first in starts if not found else ():
        if [term for _, term, _ in spoken[first : first + len(own)]] == own:
            found += [place for place, _, _ in spoken[first : first + len(own)]]
    return found or [place for place, term, _ in spoken if term in entry.content]


def dated_labels(entries: Sequence[Entry], found: Sequence[Mention]) -> dict[Mention, int]:
    """For each period in the text, the label that is that period, or is alone within it."""
    dated = {}
    for mention in found:
        if period := mention.period:
            within = [
                at for at, entry in enumerate(entries) if entry.period and period.order(entry.period) == 0
            ]
            same = [at for at in within if entries[at].period == period]
            if len(same or within) == 1 or same:
                dated[mention] = (same or within)[0]
    return dated


def time_ranks(entries: Sequence[Entry]) -> list[int]:
    """Each dated label's place among its peers: 1 for the latest, up to 4; 5 for any other; 6 for the
    first.
    """
    peers: dict[tuple[int, int], list[int]] = defaultdict(list)
    for at, entry in enumerate(entries):
        if entry.period:
            peers[entry.label.axis, entry.label.source].append(at)
    times = [0] * len(entries)
    for own in peers.values():
        if all((period := entries[at].period) and period.year for at in own):
            own.sort(key=lambda at: entries[at].period or ())
        for back, at in enumerate(reversed(own)):
            times[at] = 6 if back == len(own) - 1 > 1 else min(back + 1, 5)
    return times


def time_outside(entries: Sequence[Entry], mention: Mention) -> int:
    assert mention.period
    orders = {mention.period.order(entry.period) for entry in entries if entry.period} - {None}
    return _UNDATED if not orders else _WITHIN if 0 in orders or len(orders) > 1 else _OUTSIDE
