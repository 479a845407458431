"""The immutable table that every reader builds and every scorer reads."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Generic, Literal, TypeVar

import numpy as np

from tabverify.errors import InputError
from tabverify.table import graph, totals
from tabverify.table.context import Context
from tabverify.table.grid import Cell, Grid, Span, build_grid, clean
from tabverify.table.layout import Layout, check_header_rows, lay_out
from tabverify.table.orientation import is_transposed
from tabverify.table.sheet import Sheet
from tabverify.table.written import Written
from tabverify.values import Value

T = TypeVar("T")

_GIVEN = (
    "grid",
    "n_rows",
    "n_cols",
    "name",
    "_sheet",
    "_caption",
    "_legend",
    "_header_rows",
    "_decimal",
    "_meanings",
)


class _lazy(Generic[T]):
    """`functools.cached_property` without the lock that, before Python 3.12, all instances share."""

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self._compute = compute
        self.__doc__ = compute.__doc__

    def __get__(self, table: Any, owner: type | None = None) -> T:
        if table is None:
            return self  # type: ignore[return-value]
        # Threads that race compute equal results, and all get the first.
        return table.__dict__.setdefault(self._compute.__name__, self._compute(table))


class Table:
    """A grid of text, and what is understood of it. Everything derived is computed on first use and kept.

    Rows and columns count from 0 in the grid as given, title and empty rows included.

    Args:
        rows: Lists of cells, header rows included, or a pandas or polars DataFrame.
        header_rows: How many rows after any title are headers, or which rows are. None locates them.
        spans: Merged cells as (row, col, n_rows, n_cols), each with its text in its top-left cell.
        decimal: The decimal mark. None decides it for each column.
        name: What a document calls the table, such as "Table 3".
        columns: What columns mean, by their heading: {"cnt": "number of orders"}.
    """

    grid: Grid
    n_rows: int
    n_cols: int
    name: str
    _sheet: Sheet
    _caption: str
    _legend: str
    _header_rows: int | tuple[int, ...] | None
    _decimal: str | None
    _meanings: dict[int, str]

    def __init__(
        self,
        rows: Any,
        *,
        caption: str = "",
        legend: str = "",
        header_rows: int | Sequence[int] | None = None,
        spans: Iterable[Span] = (),
        decimal: Literal[".", ","] | None = None,
        name: str = "",
        columns: Mapping[str, str] | None = None,
    ) -> None:
        if decimal not in (None, ".", ","):
            raise InputError(f'the decimal mark must be "." or ",", not {decimal!r}')
        for option, text in (("caption", caption), ("legend", legend), ("name", name)):
            if not isinstance(text, str | None):
                raise InputError(f"a table's {option} must be text, not {type(text).__name__}")
        if hasattr(type(rows), "columns"):
            from tabverify.readers.frames import frame_grid

            rows, n_header_rows, spans = frame_grid(rows)
            if header_rows is None and n_header_rows is not None:
                header_rows = range(n_header_rows)
        sheet = Sheet(*build_grid(rows, spans))
        self.__dict__.update(
            grid=sheet.grid,
            n_rows=sheet.n_rows,
            n_cols=sheet.n_cols,
            name=clean(name or ""),
            _sheet=sheet,
            _caption=clean(caption or ""),
            _legend=clean(legend or ""),
            _header_rows=check_header_rows(header_rows, sheet.n_rows),
            _decimal=decimal,
            _meanings={},
        )
        if columns is not None:
            self._meanings.update(graph.meanings(columns, self._header_paths))

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("a Table cannot be changed: build a new one")

    def __delattr__(self, name: str) -> None:
        self.__setattr__(name, None)

    def __getstate__(self) -> dict[str, Any]:
        return {key: self.__dict__[key] for key in _GIVEN}

    def __repr__(self) -> str:
        return f"<Table {self.name!r}, {self.n_rows} rows by {self.n_cols} columns>".replace(" '',", "")

    def cached(self, build: Callable[["Table"], T]) -> T:
        """`build(self)`, computed once for this table. It is not pickled."""
        memo = self._memo
        return memo[build] if build in memo else memo.setdefault(build, build(self))

    @_lazy
    def _memo(self) -> dict[Any, Any]:
        return {}

    # The parts of the grid

    @_lazy
    def layout(self) -> Layout:
        """The part that each row and column plays."""
        return lay_out(self._sheet, self._header_rows)

    @_lazy
    def caption(self) -> str:
        """The caption, then any title rows."""
        return self._joined(self._caption, self.layout.title_rows)

    @_lazy
    def legend(self) -> str:
        """The legend, then any footnote rows."""
        return self._joined(self._legend, self.layout.note_rows)

    @_lazy
    def context(self) -> str:
        return f"{self.caption} {self.legend}".strip()

    def _joined(self, text: str, rows: Iterable[int]) -> str:
        return " ".join(
            filter(None, dict.fromkeys([text, *(cell for row in rows for cell in self.grid[row])]))
        )

    @_lazy
    def header_rows(self) -> tuple[int, ...]:
        return self.layout.header_rows

    @_lazy
    def body_rows(self) -> tuple[int, ...]:
        """Data rows, totals included; no title, header, section, empty or footnote rows."""
        return self.layout.body_rows

    @_lazy
    def columns(self) -> tuple[int, ...]:
        """Columns with content; no spacers, and none that hold only "$" or ")"."""
        return self.layout.columns

    @_lazy
    def label_cols(self) -> tuple[int, ...]:
        """The leading columns that name rows. A rank before them is not one."""
        return self.layout.label_cols

    @_lazy
    def total_rows(self) -> frozenset[int]:
        """Totals, subtotals and summary lines."""
        return frozenset(self._totals)

    @_lazy
    def summed_rows(self) -> frozenset[int]:
        """The rows that some total is seen to add up."""
        return frozenset(
            row for total, first in self._totals.items() for row in range(first, total)
        ).intersection(self.body_rows)

    @_lazy
    def _totals(self) -> dict[int, int]:
        return totals.total_rows(self._sheet, self.layout, self._written.read)

    @_lazy
    def total_cols(self) -> frozenset[int]:
        return totals.total_cols(self._sheet, self.layout, self._header_paths, self._written.read)

    @_lazy
    def transposed(self) -> bool:
        """Whether entities run across the columns, and their attributes down the rows."""
        return is_transposed(self._sheet, self.layout, self._written.read)

    def origin(self, row: int, col: int) -> Cell:
        """The top-left cell of the span that covers this one."""
        return self._sheet.origin(row, col)

    # The header graph

    @_lazy
    def _header_cells(self) -> list[tuple[Cell, ...]]:
        return graph.header_cells(self._sheet, self.layout)

    @_lazy
    def _header_paths(self) -> list[tuple[str, ...]]:
        return [tuple([self.grid[row][col] for row, col in cells]) for cells in self._header_cells]

    @_lazy
    def _filled_labels(self) -> dict[Cell, int]:
        return graph.filled_labels(self._sheet, self.layout)

    @_lazy
    def _sections(self) -> dict[int, tuple[int, ...]]:
        return graph.sections(self._sheet, self.layout, self._totals) if self.layout.heading_rows else {}

    def header_path(self, col: int) -> tuple[str, ...]:
        """The headings over a column, from the top down."""
        return self._header_paths[col]

    def meaning(self, col: int) -> str:
        """What the caller says that a column means; blank if nothing."""
        return self._meanings.get(col, "")

    def header_cells(self, col: int) -> tuple[Cell, ...]:
        """Where the texts of `header_path` stand."""
        return self._header_cells[col]

    def row_label(self, row: int) -> tuple[str, ...]:
        """The texts that name a row, a group's label included where the row leaves it blank."""
        if len(self.label_cols) == 1:
            text = self.grid[row][self.label_cols[0]]
            return (text,) if text else ()
        return tuple([self.grid[r][c] for r, c in self.label_cells(row)])

    def label_cells(self, row: int) -> tuple[Cell, ...]:
        """Where the texts of `row_label` stand."""
        cells = [self._sheet.origin(self._filled_labels.get((row, col), row), col) for col in self.label_cols]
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

    # Values

    @_lazy
    def _written(self) -> Written:
        return Written(self._sheet, self.layout, self._decimal)

    @_lazy
    def _context(self) -> Context:
        return Context(self, self._written)

    def value(self, row: int, col: int) -> Value | None:
        """The cell's value, with the decimal mark, scale and unit that the table gives it."""
        return self._context.value(row, col)

    def column_values(self, col: int) -> Sequence[Value | None]:
        """The values of one column, indexed by row."""
        return self._context.column(col)

    def numbers(self, col: int) -> np.ndarray:
        """The amounts of one column, indexed by row, and NaN where there is no value. It is read-only."""
        key = ("numbers", col)
        if key not in self._memo:
            amounts = np.array([value.amount if value else np.nan for value in self.column_values(col)])
            amounts.flags.writeable = False
            self._memo.setdefault(key, amounts)
        return self._memo[key]

    def codes(self, col: int) -> tuple[np.ndarray, Sequence[str]]:
        """For each row a code, and the distinct texts of the column that the codes index."""
        key = ("codes", col)
        if key not in self._memo:
            texts: dict[str, int] = {}
            codes = np.array([texts.setdefault(line[col], len(texts)) for line in self.grid])
            codes.flags.writeable = False
            self._memo.setdefault(key, (codes, tuple(texts)))
        return self._memo[key]

    def doubt(self, col: int) -> str:
        """What is ambiguous about a column's values, and how they were read; blank if nothing is."""
        key = ("doubt", col)
        return self._memo[key] if key in self._memo else self._memo.setdefault(key, self._written.doubt(col))
