"""From a document's passages to the claims worth checking, each with the tables to try it on."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from tabverify.audit import periods, wording
from tabverify.audit.discourse import Thread
from tabverify.audit.routing import Lately, Place, Router
from tabverify.audit.sentences import Span, facts, sentences
from tabverify.audit.vocabulary import Vocabulary
from tabverify.matching import terms
from tabverify.readers import Passage
from tabverify.readers.captions import split_label

LONGEST_SENTENCE = 2_000  # characters; a longer one is listed as unknown, without a check


class Attempt(NamedTuple):
    table: int
    statement: str


class Candidate(NamedTuple):
    """A stretch of a passage, with the ways to read it, likeliest first."""

    span: Span
    attempts: tuple[Attempt, ...]
    certain: bool = True  # that it is a claim, even if no table settles it
    topic: frozenset[str] = frozenset()  # the words of the headings above it
    obstacle: str = ""  # why there is no attempt


class ClaimFinder:
    """Reads one document's passages in order."""

    def __init__(self, router: Router) -> None:
        self._router = router
        self._headings: dict[int, str] = {}  # those above the present passage, by level
        self._heading_words: frozenset[str] = frozenset()
        self._fresh = Thread()  # what the headings alone tell
        self._thread = Thread()
        self._opening: Thread | None = None  # what the line before a list left
        self._lately = Lately()
        self.n_sentences = 0

    def read(self, passage: Passage, place: Place) -> Iterator[Candidate]:
        self._begin(passage)
        text = passage.text
        spans = sentences(text)
        if passage.role == "caption":  # its label and title name the table, and claim nothing
            title = len(text) - len(split_label(text)[1])
            spans = [span for span in spans if span[1] > title][1:]
        self.n_sentences += len(spans) * (passage.role != "heading")
        for start, end in spans:
            if end - start > LONGEST_SENTENCE:
                yield Candidate(
                    (start, end), (), obstacle=f"It is longer than {LONGEST_SENTENCE:,} characters."
                )
            elif passage.role != "heading" or wording.has_figure(text[start:end].lstrip("0123456789. ")):
                yield from self._sentence(text, start, end, place)
        if passage.role != "item":
            opens_list = text.endswith(":") or len(spans) == 1
            self._opening = replace(self._thread, topic=self._thread.words) if opens_list else None

    def _begin(self, passage: Passage) -> None:
        if passage.role == "heading":
            self._headings = {level: text for level, text in self._headings.items() if level < passage.level}
            self._headings[passage.level] = passage.text[:LONGEST_SENTENCE]
            above = list(self._headings.values())
            dated = [found[0] for text in above if len(found := periods.current(text)) == 1]
            self._heading_words = frozenset(terms(" ".join(above)))
            self._thread = self._fresh = Thread(
                period=dated[-1] if dated else "", topic=frozenset(terms(above[-1]))
            )
        if passage.role == "item" and self._opening:
            self._thread = replace(self._opening, topic=self._opening.topic | self._fresh.topic)
        else:
            # A pronoun may reach into the paragraph before. A period is too easily left behind.
            self._thread = replace(self._fresh, subject=self._thread.subject)
            self._lately = Lately()

    def _sentence(self, text: str, start: int, end: int, place: Place) -> Iterator[Candidate]:
        sentence = text[start:end]
        numbers = wording.references(sentence)
        below = self._router.adjacent(place, below=True) if wording.points_below(sentence) else []
        if mentioned := self._router.referred(numbers) or below:
            self._lately = Lately(mentioned, mentioned)
        whole = wording.bare(sentence)
        spans = list(facts(text, start, end))
        if len(spans) > 1 and not self._stand_alone([text[low:high] for low, high in spans], place):
            spans = [(start, spans[-1][1])]
        if len(spans) > 1 and len(periods.current(whole)) == 1:
            self._thread.note_period(whole)  # "Revenue rose and costs fell in 2024" dates both facts
        for low, high in spans:
            statement = self._thread.resolve(wording.bare(text[low:high]))
            cited = wording.references(text[low:high]) or (numbers if len(numbers) == 1 else [])
            candidate = self._candidate((low, high), statement, cited, place)
            if candidate and wording.asserts(whole) and wording.asserts(statement):
                yield candidate
            self._thread.note(statement, self._vocabulary(self._lately.recent))

    def _vocabulary(self, tables: Sequence[int]) -> Vocabulary | None:
        return self._router.vocabularies[tables[0]] if tables else None

    def _stand_alone(self, parts: Sequence[str], place: Place) -> bool:
        """Whether no part leans on the one before for a row or column. The reasoner reads those whole."""
        thread = replace(self._thread)
        table_before, axes_before = None, set[str]()
        # "Among those who stayed," governs every part.
        if wording.content_words(wording.head(wording.bare(parts[0]))[0]):
            return False
        for part in parts:
            statement = thread.resolve(wording.bare(part))
            if wording.opens_with_verb(statement):  # its subject was not found
                return False
            words = set(terms(statement))
            table = self._vocabulary(self._rank(words, [], place))
            thread.note(statement, table)
            if table and (wording.has_figure(statement) or wording.compares(statement)):
                axes = {label.axis for label in table.named(words)}
                unfinished = statement.rstrip(".").endswith(("er", " more", " less", " worse"))  # "is lower"
                if table is table_before and (unfinished or not axes >= axes_before):
                    return False
                table_before, axes_before = table, axes
        return True

    def _rank(self, words: set[str], cited: Sequence[str], place: Place) -> list[int]:
        topic = frozenset() if self._lately.mentioned else self._thread.topic  # a reference overrules it
        return self._router.rank(words, topic, place, self._router.referred(cited), self._lately)

    def _candidate(self, span: Span, statement: str, cited: Sequence[str], place: Place) -> Candidate | None:
        has_figure = wording.has_figure(statement)
        if self._router.lacks(cited):
            obstacle = f"There is no Table {cited[0].upper()} among the tables."
            return Candidate(span, (), obstacle=obstacle) if has_figure else None
        words = set(terms(statement))
        tables = self._rank(words, cited, place)
        if not (vocabulary := self._vocabulary(tables)):
            return None
        shared = words & vocabulary.words
        names = {word for word in shared - vocabulary.periods if not word[0].isdigit()}
        if has_figure or wording.compares(statement):
            if not (names or shared & vocabulary.periods or vocabulary.named(words)):
                return None
        elif len(names) < 2 or not wording.head(statement)[1]:  # "Roofing is done by the Civil team"
            return None
        self._lately = self._lately._replace(recent=tables[:1])
        dated = [
            Attempt(one, self._thread.dated(statement, self._router.vocabularies[one])) for one in tables
        ]
        guess = Attempt(tables[0], self._thread.completed(dated[0].statement, vocabulary))
        attempts = tuple(dict.fromkeys([guess, *dated]))
        certain = bool(names) if has_figure else len(names) > 1 and "than" in statement.split()
        return Candidate(span, attempts, certain, self._heading_words)
