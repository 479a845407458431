"""A document's prose as sentences, each with what it is read with."""

from collections.abc import Iterator
from typing import NamedTuple

from tabverify.errors import InputError
from tabverify.parse.context import context_of
from tabverify.readers import Document, Passage
from tabverify.readers.captions import split_label
from tabverify.text.sentences import sentences


class Sentence(NamedTuple):
    part: int  # an index into the document's parts
    passage: Passage
    start: int  # in the passage's text
    end: int
    number: str  # "2. " before the first sentence of a numbered item: its place in a ranking may be a claim
    context: str

    @property
    def text(self) -> str:
        return self.number + self.passage.text[self.start : self.end]


def sentences_of(document: Document, question: str = "") -> Iterator[Sentence]:
    """Every sentence in reading order, headings included. A caption's title names a table and is left out."""
    before: list[str] = []
    for part, passage in enumerate(document.parts):
        if not isinstance(passage, Passage):
            continue
        try:
            passage.text.encode()
        except UnicodeEncodeError:
            raise InputError(
                f"the text is not valid Unicode from line {document.source.line(passage.start)}"
            ) from None
        spans = sentences(passage.text)
        if passage.role == "heading" and spans[1:] and passage.text[: spans[0][1]].replace(".", "").isdigit():
            spans = spans[1:]  # the "2." of "2. Results" is no figure
        if passage.role == "caption":
            title = len(passage.text) - len(split_label(passage.text)[1])
            spans = [span for span in spans if span[1] > title][1:]
        # A question holds for the whole answer, and a heading is then one more line before.
        topic = question or (passage.headings[-1] if passage.headings else "")
        for start, end in spans:
            number = f"{passage.number} " if passage.number[:1].isdigit() and not start else ""
            sentence = Sentence(part, passage, start, end, number, context_of(topic, before))
            yield sentence
            before = [] if passage.role == "heading" and not question else [*before[-40:], sentence.text]
