"""The immutable table that every reader builds and every scorer reads."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Literal, TypeVar

from tabverify.table.grid import Cell, Span, build_grid, clean
from tabverify.values import Value, parse_value

T = TypeVar("T")


class Table:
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
    ) -> None:
        if hasattr(rows, "columns"):
            from tabverify.readers.frames import frame_grid

            rows, n_header_rows, spans = frame_grid(rows)
            header_rows = range(n_header_rows) if header_rows is None else header_rows
        self.grid, self._origins = build_grid(rows, spans)
        self.n_rows, self.n_cols, self.name = len(self.grid), len(self.grid[0]), name
        self.caption, self.legend = clean(caption), clean(legend)
        self.context = f"{self.caption} {self.legend}".strip()
        header_rows = 1 if header_rows is None else header_rows
        self.header_rows = tuple(range(header_rows) if isinstance(header_rows, int) else header_rows)
        start = max(self.header_rows, default=-1) + 1
        self.body_rows = tuple(r for r in range(start, self.n_rows) if any(self.grid[r]))
        self.columns = tuple(range(self.n_cols))
        self.label_cols = (0,)
        self.total_rows = frozenset(r for r in self.body_rows if self.grid[r][0].lower().startswith("total"))
        self.total_cols: frozenset[int] = frozenset()
        self.transposed = False
        self._decimal = decimal or "."
        self._memo: dict[Any, Any] = {}

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_memo": {}}

    def origin(self, row: int, col: int) -> Cell:
        return self._origins.get((row, col), (row, col))

    def header_cells(self, col: int) -> tuple[Cell, ...]:
        return tuple({self.grid[r][col]: self.origin(r, col) for r in self.header_rows if self.grid[r][col]}.values())

    def header_path(self, col: int) -> tuple[str, ...]:
        return tuple(self.grid[r][c] for r, c in self.header_cells(col))

    def label_cells(self, row: int) -> tuple[Cell, ...]:
        return tuple(self.origin(row, c) for c in self.label_cols if self.grid[row][c])

    def row_label(self, row: int) -> tuple[str, ...]:
        return tuple(self.grid[r][c] for r, c in self.label_cells(row))

    def section_row(self, row: int) -> int | None:
        return None

    def section(self, row: int) -> str:
        return ""

    def value(self, row: int, col: int) -> Value | None:
        return parse_value(self.grid[row][col], self._decimal)

    def column_values(self, col: int) -> Sequence[Value | None]:
        return [self.value(r, col) for r in range(self.n_rows)]

    def cached(self, build: Callable[["Table"], T]) -> T:
        if build not in self._memo:
            self._memo[build] = build(self)
        return self._memo[build]
