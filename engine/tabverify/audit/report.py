"""What an audit returns."""

from dataclasses import dataclass, field
from typing import Any

from tabverify.readers import Passage, Place
from tabverify.result import LABELS, Figure, Label, Result
from tabverify.table import Table


@dataclass(frozen=True, slots=True)
class Claim:
    """A stretch of prose and the verdict on it."""

    text: str  # as a reader sees it
    start: int  # character offsets into the report's source
    end: int
    line: int  # from 1
    table: int | None  # an index into the report's tables
    result: Result  # its statement is `text`
    part: int = field(repr=False)  # an index into the report's parts
    span: tuple[int, int] = field(repr=False)  # within that passage's text
    figures: tuple[Figure, ...] = ()  # those of `result`, in order, with offsets into the source
    place: Place = field(default_factory=Place)  # where a person finds it: page, cell, line, section

    @property
    def label(self) -> Label:
        return self.result.label

    def to_dict(self) -> dict[str, Any]:
        place: dict[str, Any] = {"start": self.start, "end": self.end, "line": self.line, "table": self.table}
        place |= {"figures": [figure.to_dict() for figure in self.figures], "place": str(self.place)}
        return self.result.to_dict() | {"read_as": self.result.statement} | place


@dataclass(frozen=True, slots=True)
class Report:
    """The claims of a document, in reading order."""

    claims: tuple[Claim, ...]
    tables: tuple[Table, ...]  # the document's own, then those given beside it
    n_sentences: int
    unread: tuple[str, ...]  # parts of the document that were left out, and why
    source: str = field(repr=False)  # for DOCX, the paragraphs, one a line
    parts: tuple[Passage | int, ...] = field(
        repr=False
    )  # the passages, and the indexes of the tables between
    name: str = ""

    @property
    def refuted(self) -> list[Claim]:
        return [claim for claim in self.claims if claim.label == "refuted"]

    @property
    def counts(self) -> dict[Label, int]:
        return {label: sum(claim.label == label for claim in self.claims) for label in LABELS}

    def table_name(self, index: int) -> str:
        """What the document calls a table; failing that, its caption or its place."""
        table = self.tables[index]
        return table.name or (table.caption if 0 < len(table.caption) <= 60 else f"Table no. {index + 1}")

    def to_dict(self) -> dict[str, Any]:
        return {
            "document": self.name,
            "summary": {"sentences": self.n_sentences, "claims": len(self.claims), **self.counts},
            "tables": [{"name": table.name, "caption": table.caption} for table in self.tables],
            "unread": list(self.unread),
            "results": [claim.to_dict() for claim in self.claims],
        }

    def to_html(self) -> str:
        """One page that needs nothing else."""
        from tabverify.output.html_report import page

        return page(self)
