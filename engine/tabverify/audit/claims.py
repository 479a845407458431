"""From a document's passages to the claims worth checking, each with the tables to try it on."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from tabverify.audit import periods, wording
from tabverify.audit.discourse import Thread
from tabverify.audit.documents import Passage
from tabverify.audit.routing import Place, Router
from tabverify.audit.sentences import Span, facts, sentences
from tabverify.matching import terms
from tabverify.readers.captions import split_label

LONGEST_SENTENCE = 2_000  # characters; a longer one is listed as not understood, without a check


class Attempt(NamedTuple):
    table: int
    statement: str


class Candidate(NamedTuple):
    """A stretch of a passage. Its first attempt is the likeliest reading; the others may only clear it."""

    span: Span
    attempts: tuple[Attempt, ...]
    has_figure: bool = True
    obstacle: str = ""  # why there is no attempt


class ClaimFinder:
    """Reads one document's passages in order."""

    def __init__(self, router: Router) -> None:
        self._router = router
        self._headings: dict[int, str] = {}  # those above the present passage, by level
        self._thread = Thread()
        self._opening: Thread | None = None  # what the line before a list left
        self._recent: list[int] = []
        self.n_sentences = 0

    def read(self, passage: Passage, place: Place) -> Iterator[Candidate]:
        self._begin(passage)
        text = passage.text
        spans = sentences(text)
        if passage.role == "caption":  # its label and title name the table, and claim nothing
            title = len(text) - len(split_label(text)[1])
            spans = [span for span in spans if span[1] > title][1:]
        self.n_sentences += len(spans)
        for start, end in spans:
            if end - start > LONGEST_SENTENCE:
                yield Candidate(
                    (start, end), (), obstacle=f"It is longer than {LONGEST_SENTENCE:,} characters."
                )
            elif passage.role != "heading" or wording.figures(text.lstrip("0123456789. ")):
                yield from self._sentence(text, start, end, place)
        if passage.role != "item":
            opens_list = text.endswith(":") or len(spans) == 1
            self._opening = replace(self._thread, topic=self._thread.words) if opens_list else None

    def _begin(self, passage: Passage) -> None:
        if passage.role == "heading":
            self._headings = {level: text for level, text in self._headings.items() if level < passage.level}
            self._headings[passage.level] = passage.text[:LONGEST_SENTENCE]
        above = list(self._headings.values())
        named = [found for text in above if len(found := periods.current(text)) == 1]
        fresh = Thread(period=named[-1][0] if named else "", topic=frozenset(terms(" ".join(above[-1:]))))
        if passage.role == "item" and self._opening:
            self._thread = replace(self._opening, words=frozenset(), topic=self._opening.topic | fresh.topic)
        else:
            # A pronoun may reach into the paragraph before. A period is too easily left behind.
            self._thread = replace(fresh, subject="" if passage.role == "heading" else self._thread.subject)
            self._recent = []

    def _sentence(self, text: str, start: int, end: int, place: Place) -> Iterator[Candidate]:
        sentence = text[start:end]
        if wording.points_below(sentence):
            self._recent = self._router.beside(place, below=True)
        asserted = wording.asserts(wording.bare(sentence))
        numbers = wording.references(sentence)
        self._recent = self._router.referred(numbers) or self._recent
        spans = list(facts(text, start, end))
        if len(spans) > 1 and not self._stand_alone([text[low:high] for low, high in spans], place):
            spans = [(start, spans[-1][1])]
        # "Revenue rose and costs fell in 2024" dates both of its facts.
        if len(own := periods.current(wording.bare(sentence))) == 1 and len(spans) > 1:
            self._thread.note(own[0]) if not self._thread.period else None
        for low, high in spans:
            statement = self._thread.resolve(wording.bare(text[low:high]))
            cited = wording.references(text[low:high]) or (numbers if len(numbers) == 1 else [])
            if asserted and (candidate := self._candidate((low, high), statement, cited, place)):
                yield candidate
            self._thread.note(statement)

    def _stand_alone(self, parts: Sequence[str], place: Place) -> bool:
        """Whether no part leans on the one before it for a row or column. The reasoner reads those together."""
        thread = replace(self._thread)
        before: tuple[list[int], set[str]] = ([], set())
        for part in parts:
            statement = thread.resolve(wording.bare(part))
            thread.note(statement)
            if wording.figures(statement) or wording.compares(statement):
                words = set(terms(statement))
                tables = self._rank(words, [], place)[:1]
                axes = {label.axis for one in tables for label in self._router.vocabularies[one].named(words)}
                if tables == before[0] and not axes >= before[1]:
                    return False
                before = tables, axes
        return True

    def _rank(self, words: set[str], cited: Sequence[str], place: Place) -> list[int]:
        topic = set(self._thread.topic)
        return self._router.rank(words, topic, place, self._router.referred(cited), self._recent)

    def _candidate(self, span: Span, statement: str, cited: Sequence[str], place: Place) -> Candidate | None:
        has_figure = bool(wording.figures(statement))
        if self._router.lacks(cited):
            obstacle = f"There is no Table {cited[0].upper()} among the tables."
            return Candidate(span, (), obstacle=obstacle) if has_figure else None
        words = set(terms(statement))
        tables = self._rank(words, cited, place)
        if not tables:
            return None
        vocabulary = self._router.vocabularies[tables[0]]
        shared = sum(
            word in vocabulary.weights for word in words - vocabulary.periods if not word[0].isdigit()
        )
        # A figure needs one word of the table to be about it, and a comparison too; a bare statement needs two.
        if shared < (1 if has_figure or wording.compares(statement) else 2) and not (
            has_figure and vocabulary.named(words)
        ):
            return None
        self._recent = tables[:1]
        dated = [
            Attempt(one, self._thread.dated(statement, self._router.vocabularies[one])) for one in tables
        ]
        guess = Attempt(tables[0], self._thread.completed(dated[0].statement, vocabulary))
        return Candidate(span, tuple(dict.fromkeys([guess, *dated])), has_figure)
