"""Generate further training statements from annotated ones: other names, added negations, joined clauses."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tabverify.reasoner.links.index import LabelIndex
from tabverify.reasoner.syntax import Head
from tabverify.reasoner.tagger import WordEncoder
from tabverify_export.reasoner.corpus import Annotated

_NEGATIONS = {
    **{verb: (f"{verb} not",) for verb in ("is", "was", "are", "were", "be")},
    "has": ("does not have", "doesn ' t have"),
    "had": ("did not have", "didn ' t have"),
    "have": ("do not have", "don ' t have"),
}
_JOINERS = ("and", ", and", ", while", ", but", ";", ", whereas", "and")


_RELATIONS = {
    "~": "about, around, roughly, approximately, nearly, almost, close to, some, just about, circa",
    ">": "more than, over, above, greater than, in excess of, upwards of, higher than, just over, well over",
    "<": "less than, under, below, fewer than, lower than, smaller than, just under, well below, short of",
    ">=": "at least, no less than, no fewer than, a minimum of, not less than",
    "<=": "at most, no more than, up to, a maximum of, not more than, no higher than",
}
# Words that can stand in for each other, by the direction that they give the clause.
_DIRECTIONS = (
    {
        "up": "rose, grew, increased, climbed, jumped, surged, expanded, gained, advanced, soared, "
        "widened, spiked, swelled, ballooned, went up, edged up, picked up, rebounded, accelerated",
        "down": "fell, dropped, decreased, declined, slipped, shrank, contracted, slid, dipped, "
        "plunged, narrowed, tumbled, sank, eased, slumped, went down, dwindled, retreated, slowed",
    },
    {"up": "rise, increase, grow, climb, jump", "down": "fall, decrease, drop, decline, shrink, dip"},
    {
        "up": "rising, increasing, growing, climbing",
        "down": "falling, decreasing, declining, shrinking, dropping",
    },
    {"up": "risen, grown, increased", "down": "fallen, shrunk, decreased, declined"},
    {"up": "rises, increases, grows, climbs", "down": "falls, decreases, drops, declines, shrinks"},
    {
        "up": "raised, lifted, boosted, hiked, scaled up",
        "down": "cut, reduced, lowered, trimmed, scaled back, slashed",
    },
    {
        "up": "higher, larger, greater, bigger, longer, later, heavier, wider, taller",
        "down": "lower, smaller, shorter, earlier, lighter, narrower",
        "better": "better",
        "worse": "worse, poorer",
    },
    {"up": "more", "down": "less, fewer"},
    {
        "up": "highest, largest, greatest, biggest, longest, maximum, widest, latest",
        "down": "lowest, smallest, shortest, minimum, narrowest, earliest, fewest",
        "better": "best",
        "worse": "worst, poorest",
    },
    {
        "up": "exceeded, surpassed, topped, outstripped, was above",
        "down": "was below, fell short of, was under",
        "better": "outperformed, beat, did better than, was superior to",
        "worse": "underperformed, did worse than, was inferior to",
    },
    {"better": "improved", "worse": "worsened, deteriorated"},
)


class Word(NamedTuple):
    """A word with everything that the tagger is to say of it."""

    text: str
    flag: int
    head: Head
    opens: bool = False
    role: str = ""
    relation: str = ""
    begins: bool = False
    absent: int | None = None  # None where the source does not say


Sentence = list[Word]


def to_words(one: Annotated, encoder: WordEncoder, marks_absence: bool) -> Sentence:
    text, clauses = one.marked.text, one.marked.clauses
    words = encoder.words(text, one.example.table.cached(LabelIndex))
    sentence: Sentence = []
    last = None, None
    for (start, end), flag in zip(words.offsets, words.flags, strict=True):
        clause = next(clause for clause in reversed(clauses) if clause.start <= start)
        span = next((span for span in clause.spans if span.start < end and span.end > start), None)
        word = Word(
            text[start:end].lower(), flag, clause.heads[0][0], bool(sentence) and clause is not last[0]
        )
        if span:
            absent = int(span.absent) if marks_absence else None
            word = word._replace(
                role=span.role, relation=span.relation, begins=span is not last[1], absent=absent
            )
        sentence.append(word)
        last = clause, span  # type: ignore[assignment]
    return sentence


class Variations:
    """Varies sentences of one source with names and clauses drawn from that source."""

    def __init__(self, sentences: Sequence[Sentence], chance: random.Random) -> None:
        self._chance = chance
        self._single = [one for one in sentences if len(one) < 16 and not any(word.opens for word in one)]
        self._names: dict[tuple[object, ...], list[Sentence]] = defaultdict(list)
        for sentence in sentences:
            for run in _runs(sentence):
                if kind := _kind(run):
                    self._names[kind].append(run)

    def vary(self, sentence: Sentence) -> Sentence:
        draw = self._chance.random
        sentence = [word for run in _runs(sentence) for word in (self._renamed(run) if draw() < 0.4 else run)]
        if draw() < 0.5:
            sentence = self._related(sentence)
        if draw() < 0.4:
            sentence = self._redirected(sentence)
        if draw() < 0.07:
            sentence = self._negated(sentence)
        if draw() < 0.04 and len(sentence) < 16:
            sentence = self._joined(sentence, self._chance.choice(self._single))
        if draw() < 0.2 and sentence[-1].text == "." and len(sentence) > 1:
            sentence = sentence[:-1]
        # A flag is often lost to a paraphrase, and set by chance in a table full of words.
        return [
            word._replace(flag=0 if word.flag else 1 << self._chance.randrange(4), absent=None)
            if draw() < (0.06 if word.flag else 0.01) and word.text.isalpha()
            else word
            for word in sentence
        ]

    def _renamed(self, run: Sentence) -> Sentence:
        if not (kind := _kind(run)):
            return run
        like = run[0]
        other = self._chance.choice(self._names[kind])
        return [
            word._replace(head=like.head, role=like.role, relation=like.relation, opens=like.opens and not at)
            for at, word in enumerate(other)
        ]

    def _related(self, sentence: Sentence) -> Sentence:
        """Another relation for one figure: "more than 5" becomes "at most 5"."""
        places = [
            at for at, word in enumerate(sentence) if word.begins and word.relation and word.role in "VFN"
        ]
        if len(places) != 1:
            return sentence
        at = places[0]
        before = [word.text for word in sentence[:at]]
        phrases = sorted(
            (phrase.split() for phrase in _RELATIONS[sentence[at].relation].split(", ")), key=len
        )
        old = next((phrase for phrase in reversed(phrases) if before[-len(phrase) :] == phrase), None)
        if old is None or sentence[at - len(old)].opens:
            return sentence
        relation = self._chance.choice(list(_RELATIONS))
        new = [Word(text, 0, sentence[at].head) for text in self._pick(_RELATIONS[relation])]
        figure = next(_runs(sentence[at:]))
        return (
            sentence[: at - len(old)]
            + new
            + [w._replace(relation=relation) for w in figure]
            + sentence[at + len(figure) :]
        )

    def _redirected(self, sentence: Sentence) -> Sentence:
        """Another word of direction, where one word alone gives the clause its direction."""
        head = sentence[0].head
        found = [
            (at, kind)
            for at, word in enumerate(sentence)
            for kind in _DIRECTIONS
            if not word.role and word.text in kind.get(head.direction, "").split(", ")
        ]
        if len({at for at, _ in found}) != 1 or any(
            word.opens or word.relation.strip("~") for word in sentence
        ):
            return sentence
        at, kind = found[0]
        if head.quantifier == "top" and not sentence[at].text.endswith(("st", "mum")):
            return sentence
        head = head._replace(direction=self._chance.choice(list(kind)))
        new = [Word(text, 0, head) for text in self._pick(kind[head.direction])]
        return [word._replace(head=head) for word in (*sentence[:at], *new, *sentence[at + 1 :])]

    def _pick(self, phrases: str) -> list[str]:
        return self._chance.choice(phrases.split(", ")).split()

    def _negated(self, sentence: Sentence) -> Sentence:
        head = sentence[0].head
        verbs = [at for at, word in enumerate(sentence) if word.text in _NEGATIONS and not word.role]
        plain = not head.negated and head.quantifier != "none" and not any(word.opens for word in sentence)
        if (
            not plain
            or len(verbs) != 1
            or not {"that", "which", "who", "no"}.isdisjoint(w.text for w in sentence)
        ):
            return sentence
        at = verbs[0]
        added = [Word(text, 0, head) for text in self._chance.choice(_NEGATIONS[sentence[at].text]).split()]
        return [
            word._replace(head=head._replace(negated=True))
            for word in (*sentence[:at], *added, *sentence[at + 1 :])
        ]

    def _joined(self, first: Sentence, second: Sentence) -> Sentence:
        *marks, joiner = self._chance.choice(_JOINERS).split()
        first = first[:-1] if first[-1].text == "." else first
        first = first + [Word(mark, 0, first[-1].head) for mark in marks]
        return [*first, Word(joiner, 0, second[0].head, opens=True), *second]


def _runs(sentence: Sentence) -> Iterator[Sentence]:
    """Each span's words together, and every other word alone."""
    run: Sentence = []
    for word in sentence:
        if run and (word.begins or not word.role):
            yield run
            run = []
        run.append(word)
    yield run


def _kind(run: Sentence) -> tuple[object, ...] | None:
    """Runs of one kind can stand in for each other. "Cheapest" also carries the head, so it stays."""
    first = run[0]
    if first.role in ("M", "A", "B", "S", "P"):
        if any(word.text.isdigit() for word in run):
            return "with a figure", len(run) == 1 and len(first.text) == 4
        if (first.absent or all(word.flag for word in run)) and not any(
            w.text.endswith(("est", "er", "ed")) for w in run
        ):
            return "name", first.role == "M", first.flag & 1
    if first.role in ("K", "X"):
        return (first.role,)
    if first.role in ("V", "VA", "VB", "F") and any(word.text[0].isdigit() for word in run):
        return "figure", first.head.measure if first.role == "V" else "is"
    return None
