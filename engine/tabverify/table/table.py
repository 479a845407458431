"""The immutable table that every reader builds and every scorer reads."""

import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal, TypeVar

import numpy as np

from tabverify.errors import InputError
from tabverify.table import arrays, graph
from tabverify.table.context import Context
from tabverify.table.grid import Span, clean
from tabverify.table.layout import check_header_rows
from tabverify.table.lazy import lazy
from tabverify.table.sources import open_sheet
from tabverify.table.structure import Structure
from tabverify.values import Value

T = TypeVar("T")

_GIVEN = (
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


class Table(Structure):
    """A grid of text, and what is understood of it. Everything derived is computed on first use and kept.

    Rows and columns count from 0 in the grid as given, title and empty rows included.

    Args:
        rows: Lists of cells, header rows included; a list of dicts; a DB-API cursor; or a DataFrame or
            Series of pandas, polars or Arrow.
        header_rows: How many rows after any title are headers, or which rows are. None locates them.
        spans: Merged cells as (row, col, n_rows, n_cols), each with its text in its top-left cell.
        decimal: The decimal mark. None decides it for each column.
        name: What a document calls the table, such as "Table 3".
        columns: What columns mean, by their heading: {"cnt": "number of orders"}.
    """

    name: str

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
        sheet, n_header_rows = open_sheet(rows, spans)
        if header_rows is None and n_header_rows is not None:
            header_rows = range(n_header_rows)
        self.__dict__.update(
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
        if columns is not None and n_header_rows != 0:  # an empty list of records has no names to match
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

    @lazy
    def _memo(self) -> dict[Any, Any]:
        return {}

    @lazy
    def _context(self) -> Context:
        # Without a cycle, a table is freed as soon as it is dropped.
        return Context(weakref.proxy(self), self._written)

    def value(self, row: int, col: int) -> Value | None:
        """The cell's value, with the decimal mark, scale and unit that the table gives it."""
        return self._context.value(row, col)

    def column_values(self, col: int) -> Sequence[Value | None]:
        """The values of one column, indexed by row."""
        return self._context.column(col)

    def numbers(self, col: int, other: bool = False) -> np.ndarray:
        """The amounts of one column, indexed by row, and NaN where there is no value. It is read-only.

        With `other`, each value that has a second reading takes it. Where none has, it is the same array.
        """
        key = ("numbers", col)
        if key not in self._memo:
            self._memo.setdefault(key, arrays.amounts(self, self._written, self._context, col))
        return self._memo[key][other]

    def examples(self, col: int) -> Iterator[tuple[int, Value | None]]:
        """Body rows and their values, which between them show every way that a column's cells are read."""
        rows = arrays.examples(self, self._written, self._context, col)
        return ((row, self._context.read(row, col)) for row in rows)

    def is_typed(self, col: int) -> bool:
        """Whether a long DataFrame keeps this column as an array of numbers or dates."""
        return bool(self._sheet.kind(col))

    def holds_dates(self, col: int) -> bool:
        """Whether a long DataFrame keeps this column as an array of dates."""
        return self._sheet.kind(col) == "date"

    def codes(self, col: int) -> tuple[np.ndarray, Sequence[str]]:
        """For each row a code, and the distinct texts of the column, as `text` gives them."""
        key = ("codes", col)
        if key not in self._memo:
            self._memo.setdefault(key, arrays.codes(self, self._sheet, col))
        return self._memo[key]

    def doubt(self, col: int) -> str:
        """What can be read two ways in a column, and how to settle it; blank if nothing can."""
        first, second = self.numbers(col), self.numbers(col, other=True)
        if first is second:
            return ""
        value = self.value(int(np.argmax((first != second) & ~np.isnan(first))), col)
        return f"{value.doubt}; {_remedy(value, value.other)}" if value and value.other else ""


def _remedy(value: Value, other: Value) -> str:
    if value.kind == "date":
        hint = ', or put "dd/mm" or "mm/dd" in the header' if other.kind == "date" else ""
        return f"write dates as 2024-02-01{hint}"
    if value.scale == other.scale and value.unit != "%":
        return 'set the decimal mark to "." or ","'
    return "state the unit or scale in the header or label"
