"""A document as the audit sees it: passages of prose, and tables between them."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from tabverify.audit.documents.source import Source
from tabverify.readers import Found

Role = Literal["paragraph", "item", "heading", "caption"]


class Passage(NamedTuple):
    """A paragraph's text as a reader sees it, and the stretch of the source that it came from."""

    text: str
    start: int
    end: int
    role: Role = "paragraph"
    level: int = 0  # of a heading, from 1


@dataclass
class Document:
    source: Source
    parts: list[Passage | Found]  # in reading order
    unread: list[str] = field(default_factory=list)  # what was left out, for the user to know


def in_order(passages: list[Passage], tables: list[tuple[int, Found]]) -> list[Passage | Found]:
    """Passages and tables merged by their offsets."""
    placed: list[tuple[int, Passage | Found]] = [(passage.start, passage) for passage in passages]
    return [part for _, part in sorted([*placed, *tables], key=lambda pair: pair[0])]
