"""What is understood of a grid before its figures get their scale: its parts, headings and labels."""

from bisect import bisect_right, insort
from collections.abc import Iterable
from operator import itemgetter

import numpy as np

from tabverify.table import graph, totals
from tabverify.table.grid import Cell, Grid
from tabverify.table.layout import Layout, lay_out
from tabverify.table.lazy import lazy
from tabverify.table.names import are_database_names
from tabverify.table.orientation import is_transposed
from tabverify.table.sheet import Sheet
from tabverify.table.written import Written


class Structure:
    """The base of Table, which sets these attributes."""

    n_rows: int
    n_cols: int
    _sheet: Sheet
    _caption: str
    _legend: str
    _header_rows: int | tuple[int, ...] | None
    _decimal: str | None
    _meanings: dict[int, str]

    @lazy
    def grid(self) -> Grid:
        """The text of every cell. A long DataFrame's rows are made as they are read."""
        return self._sheet.grid

    @lazy
    def is_long(self) -> bool:
        """Whether the table is so long that it is taken for a list, and is best read through its arrays."""
        return self._sheet.is_long

    @lazy
    def is_records(self) -> bool:
        """Whether the table is a query's result or a program's data, where a blank cell is a null."""
        if self._sheet.is_records or len(self.header_rows) != 1 or self.layout.heading_rows:
            return self._sheet.is_records
        return are_database_names(self.grid[self.header_rows[0]])

    @lazy
    def _written(self) -> Written:
        return Written(self._sheet, self.layout, self._decimal)

    # The parts of the grid

    @lazy
    def layout(self) -> Layout:
        """The part that each row and column plays."""
        return lay_out(self._sheet, self._header_rows)

    @lazy
    def caption(self) -> str:
        """The caption, then any title rows."""
        return self._joined(self._caption, self.layout.title_rows)

    @lazy
    def legend(self) -> str:
        """The legend, then any footnote rows."""
        return self._joined(self._legend, self.layout.note_rows)

    @lazy
    def context(self) -> str:
        return f"{self.caption} {self.legend}".strip()

    def _joined(self, text: str, rows: Iterable[int]) -> str:
        return " ".join(
            filter(None, dict.fromkeys([text, *(cell for row in rows for cell in self.grid[row])]))
        )

    @lazy
    def header_rows(self) -> tuple[int, ...]:
        return self.layout.header_rows

    @lazy
    def body_rows(self) -> tuple[int, ...]:
        """Data rows, totals included; no title, header, section, empty or footnote rows."""
        return self.layout.body_rows

    @lazy
    def body_array(self) -> np.ndarray:
        """`body_rows` as a read-only array."""
        rows = self.body_rows
        is_unbroken = rows and rows[-1] - rows[0] == len(rows) - 1
        array = np.arange(rows[0], rows[-1] + 1) if is_unbroken else np.array(rows, dtype=np.intp)
        array.flags.writeable = False
        return array

    @lazy
    def other_rows(self) -> frozenset[int]:
        """Every row that is not in `body_rows`."""
        if not self.is_long:
            return frozenset(range(self.n_rows)).difference(self.body_rows)
        is_other = np.ones(self.n_rows, dtype=bool)
        is_other[self.body_array] = False
        return frozenset(np.flatnonzero(is_other).tolist())

    @lazy
    def columns(self) -> tuple[int, ...]:
        """Columns with content; no spacers, and none that hold only "$" or ")"."""
        return self.layout.columns

    @lazy
    def label_cols(self) -> tuple[int, ...]:
        """The leading columns that name rows. A rank before them is not one."""
        return self.layout.label_cols

    @lazy
    def total_rows(self) -> frozenset[int]:
        """Totals, subtotals and summary lines."""
        return frozenset(self._totals)

    @lazy
    def summed_rows(self) -> frozenset[int]:
        """The rows that some total is seen to add up."""
        return frozenset(
            row for total, first in self._totals.items() for row in range(first, total)
        ).intersection(self.body_rows)

    def first_summed(self, total: int) -> int:
        """The first of the rows that a total is seen to add up, or else itself."""
        return self._totals[total]

    @lazy
    def _totals(self) -> dict[int, int]:
        return totals.total_rows(self._sheet, self.layout, self._written)

    @lazy
    def total_cols(self) -> frozenset[int]:
        return totals.total_cols(self._sheet, self.layout, self._header_paths, self._written.read)

    @lazy
    def transposed(self) -> bool:
        """Whether entities run across the columns, and their attributes down the rows."""
        return is_transposed(self._sheet, self.layout, self._written.read)

    def origin(self, row: int, col: int) -> Cell:
        """The top-left cell of the span that covers this one."""
        return self._sheet.origin(row, col)

    # The header graph

    @lazy
    def _header_cells(self) -> list[tuple[Cell, ...]]:
        return graph.header_cells(self._sheet, self.layout, self.header_rows)

    @lazy
    def _panels(self) -> list[tuple[int, list[tuple[Cell, ...]]]]:
        """The first row of each header further down, and the cells that head each column under it."""
        return graph.panels(self._sheet, self.layout, self._header_cells)

    @lazy
    def _header_paths(self) -> list[tuple[str, ...]]:
        return [tuple([self.grid[row][col] for row, col in cells]) for cells in self._header_cells]

    @lazy
    def _filled_labels(self) -> dict[Cell, int]:
        return graph.filled_labels(self._sheet, self.layout)

    @lazy
    def _sections(self) -> dict[int, tuple[int, ...]]:
        return graph.sections(self._sheet, self.layout, self._totals) if self.layout.heading_rows else {}

    def panel(self, row: int) -> int:
        """How many further headers stand above a row, as where one table is stacked on another."""
        return bisect_right(self._panels, row, key=itemgetter(0)) if self.layout.panel_rows else 0

    def header_path(self, col: int, row: int = 0) -> tuple[str, ...]:
        """The headings over a column, from the top down; with `row`, those nearest above that row."""
        if not row or not self.panel(row):
            return self._header_paths[col]
        return tuple([self.grid[r][c] for r, c in self.header_cells(col, row)])

    def meaning(self, col: int) -> str:
        """What the caller says that a column means; blank if nothing."""
        return self._meanings.get(col, "")

    def header_cells(self, col: int, row: int = 0) -> tuple[Cell, ...]:
        """Where the texts of `header_path` stand."""
        panel = self.panel(row)
        return (self._panels[panel - 1][1] if panel else self._header_cells)[col]

    @lazy
    def _wrapped_labels(self) -> dict[int, list[int]]:
        """For each row whose label is wrapped, the rows that hold its lines."""
        lines: dict[int, list[int]] = {}
        for row, owner in self.layout.wrapped_rows:
            insort(lines.setdefault(owner, [owner]), row)
        return lines

    def text(self, row: int, col: int) -> str:
        """The cell's text as it is understood: a wrapped label whole, a group's label on each of its rows."""
        if row in self._wrapped_labels and col == self.columns[0]:
            return " ".join([self.grid[line][col] for line in self._wrapped_labels[row]])
        return self.grid[self._filled_labels.get((row, col), row)][col]

    def rewrites(self, col: int) -> bool:
        """Whether `text` differs from the grid anywhere in a column."""
        is_wrapped = bool(self._wrapped_labels) and col == self.columns[0]
        return is_wrapped or any(col == filled for _, filled in self._filled_labels)

    def row_label(self, row: int) -> tuple[str, ...]:
        """The texts that name a row, a group's label included where the row leaves it blank."""
        if len(self.label_cols) == 1 or row in self._wrapped_labels:
            return tuple(filter(None, [self.text(row, col) for col in self.label_cols]))
        return tuple([self.grid[r][c] for r, c in self.label_cells(row)])

    def label_cells(self, row: int) -> tuple[Cell, ...]:
        """Where the texts of `row_label` stand. A wrapped label has a cell for each line."""
        cells = [self._sheet.origin(self._filled_labels.get((row, col), row), col) for col in self.label_cols]
        if row in self._wrapped_labels and self.label_cols[0] == self.columns[0]:
            cells[:1] = [self._sheet.origin(line, self.columns[0]) for line in self._wrapped_labels[row]]
        return tuple([cell for cell in dict.fromkeys(cells) if self.grid[cell[0]][cell[1]]])

    def section_rows(self, row: int) -> tuple[int, ...]:
        """The heading rows of the sections that hold a row, outermost first."""
        return self._sections.get(row, ())

    def section_path(self, row: int) -> tuple[str, ...]:
        return tuple([next(filter(None, self.grid[heading])) for heading in self._sections.get(row, ())])

    def section_row(self, row: int) -> int | None:
        """The heading row of the innermost section that holds a row."""
        return self._sections.get(row, (None,))[-1]

    def section(self, row: int) -> str:
        return self.section_path(row)[-1] if row in self._sections else ""
