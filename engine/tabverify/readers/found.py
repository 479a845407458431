"""What every reader returns: a table as it stands in its source, before it is understood."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from tabverify.errors import InputError
from tabverify.limits import check_cells
from tabverify.table import Table
from tabverify.table.grid import clean

Span = tuple[int, int, int, int]  # row, col, n_rows, n_cols
HeaderRows = int | Sequence[int] | None
DecimalMark = Literal[".", ","] | None


@dataclass
class Found:
    """One table of a file or document, and where it stands."""

    rows: Sequence[Sequence[Any]]
    spans: Sequence[Span] = ()
    header_rows: HeaderRows = None  # None where the markup does not say
    name: str = ""  # what a reader of the document calls it: "Table 3", a sheet's name
    id: str = ""  # what links call it: "tab:results", an id attribute
    caption: str = ""
    legend: str = ""
    needs_decimal: str = ""  # why the table cannot be read until the user names the decimal mark
    line: int | None = None  # from 1
    start: int = 0  # in a Document: the offset in its source
    # Markdown and LaTeX: character offsets of the table with its caption and notes.
    extent: tuple[int, int] | None = None
    # HTML and XML: the table's element, any wrapper, then those that gave its caption and notes.
    elements: Sequence[Any] = field(default=(), repr=False)

    def table(
        self,
        *,
        header_rows: HeaderRows = None,
        decimal: DecimalMark = None,
        caption: str | None = None,
        legend: str | None = None,
    ) -> Table:
        """Build the Table; an option that is given overrides the source."""
        if self.needs_decimal and decimal is None:
            raise InputError(self.needs_decimal)
        return Table(
            self.rows,
            caption=self.caption if caption is None else caption,
            legend=self.legend if legend is None else legend,
            header_rows=self.header_rows if header_rows is None else header_rows,
            spans=self.spans,
            decimal=decimal,
            name=self.name or self.id,
        )

    def has_text(self) -> bool:
        return any(cell is not None and clean(str(cell)) for row in self.rows for cell in row)


def within_limit(tables: Iterable[Found]) -> list[Found]:
    """The tables of one source. The limit on cells holds for all of them together."""
    kept = []
    n_cells = 0
    for found in tables:
        n_cells += len(found.rows) * max(map(len, found.rows), default=0)
        check_cells(n_cells)
        kept.append(found)
    return kept
