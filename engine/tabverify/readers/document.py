"""A document as read: passages of prose, the tables between them, and where a person finds each."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from tabverify.readers.captions import split_label
from tabverify.readers.found import Found
from tabverify.readers.offsets import Source

Role = Literal["paragraph", "item", "heading", "caption", "note"]


class Passage(NamedTuple):
    """A paragraph's text as a reader sees it, and the stretch of the source that it came from."""

    text: str
    start: int
    end: int
    role: Role = "paragraph"
    level: int = 0  # of a heading, from 1
    number: str = ""  # of an item in a numbered list, as it is shown: "3.", "(b)". It is not in the text
    # The Document fills in the rest.
    headings: tuple[str, ...] = ()  # those above it, outermost first
    tables_before: int = 0  # so the table above it is `tables_before - 1`, and the one below `tables_before`
    table: int | None = None  # the table that it is the caption or a note of


class Place(NamedTuple):
    """Where a person finds something. Numbers count from 1, and are None where the format has none."""

    file: str = ""  # a file that the document includes; empty for the document itself
    page: int | None = None
    cell: int | None = None  # of a notebook
    line: int | None = None
    section: str = ""  # the nearest heading above
    paragraph: int | None = None  # within the section

    def __str__(self) -> str:
        numbers = {"page": self.page, "cell": self.cell, "line": self.line}
        numbered = [f"{name} {number}" for name, number in numbers.items() if number]
        paragraph = f"paragraph {self.paragraph}" if self.paragraph and not numbered else ""
        return ", ".join(
            filter(None, [self.file, *numbered, self.section and f"“{self.section}”", paragraph])
        )


Region = tuple[int, Place]  # where a page, cell or file starts in the source, and the place of that start


@dataclass
class Document:
    source: Source
    parts: list[Passage | Found]  # in reading order
    unread: list[str] = field(default_factory=list)  # what was left out, for the user to know
    regions: Sequence[Region] = ((0, Place(line=1)),)

    def __post_init__(self) -> None:
        _attach(self.parts)
        self._places: list[Place] = []  # of each part
        starts: list[tuple[int, int]] = []  # of each passage, with its index among the parts
        above: dict[int, str] = {}
        n_tables, place = 0, Place()
        for index, part in enumerate(self.parts):
            if isinstance(part, Found):
                n_tables += 1
                self._places.append(self._locate(part.start, place._replace(paragraph=None)))
                continue
            if part.role == "heading":
                above = {level: text for level, text in above.items() if level < part.level}
            self.parts[index] = part._replace(headings=tuple(above.values()), tables_before=n_tables)
            if part.role == "heading":
                above[part.level], place = part.text, Place(section=part.text)
            else:
                place = place._replace(paragraph=(place.paragraph or 0) + 1)
            self._places.append(place)
            starts.append((part.start, index))
        self._starts = sorted(starts)

    @property
    def passages(self) -> list[Passage]:
        return [part for part in self.parts if isinstance(part, Passage)]

    @property
    def tables(self) -> list[Found]:
        return [part for part in self.parts if isinstance(part, Found)]

    def place(self, offset: int) -> Place:
        """Where a person finds the prose at this offset of the source."""
        before = bisect_right(self._starts, (offset, len(self.parts)))
        return self._locate(offset, self._places[self._starts[before - 1][1]] if before else Place())

    def table_places(self) -> list[Place]:
        """Where a person finds each table."""
        return [
            place for part, place in zip(self.parts, self._places, strict=True) if isinstance(part, Found)
        ]

    def _locate(self, offset: int, within: Place) -> Place:
        start, place = self.regions[max(bisect_right(self.regions, offset, key=lambda one: one[0]) - 1, 0)]
        line = place.line and place.line + self.source.line(offset) - self.source.line(start)
        return place._replace(line=line, section=within.section, paragraph=within.paragraph)


def in_order(passages: Iterable[Passage], tables: Iterable[Found]) -> list[Passage | Found]:
    """Passages and tables merged by their offsets."""
    return sorted([*passages, *tables], key=lambda part: part.start)


def written_out(parts: Iterable[Passage | Found]) -> tuple[Source, list[Passage | Found]]:
    """For a format whose file is not text: a source that holds the passages, one a line.

    A table is an empty line.
    """
    lines, placed, offset = [], [], 0
    for part in parts:
        if isinstance(part, Passage):
            part = part._replace(start=offset, end=offset + len(part.text))
            lines.append(part.text)
            offset = part.end + 1
        else:
            part.start, part.line, part.extent = offset, None, None
            lines.append("")  # so that it has an offset, and a page, of its own
            offset += 1
        placed.append(part)
    return Source("\n".join(lines)), placed


def _attach(parts: list[Passage | Found]) -> None:
    """Mark the passages beside each table that gave it its caption and notes."""
    tables = [(index, part) for index, part in enumerate(parts) if isinstance(part, Found)]
    for number, (index, found) in enumerate(tables):
        for step in (-1, 1):
            at = index + step
            while 0 <= at < len(parts) and isinstance(part := parts[at], Passage):
                name, title = split_label(part.text)
                if part.role == "heading":
                    break
                if step > 0 and (part.role == "note" or part.text in found.legend):
                    role: Role = "note"
                elif part.table is None and (title in found.caption if title else name == found.name):
                    role = part.role if part.text.endswith(".") else "caption"  # a sentence may claim
                else:
                    break
                parts[at] = part._replace(role=role, table=number)
                at += step
