"""pandas, polars and Arrow frames and series as a sheet. The frame is only read."""

from itertools import groupby
from typing import Any

from tabverify.errors import InputError
from tabverify.limits import check_cells
from tabverify.table.frame_sheet import FrameSheet
from tabverify.table.grid import Span, build_grid, cell_text
from tabverify.table.names import are_database_names
from tabverify.table.series import NarwhalsSeries, PandasSeries, Series
from tabverify.table.sheet import LONG_ROWS, Sheet
from tabverify.values import is_year

Header = list[list[str]]


def is_frame(source: object) -> bool:
    kind = type(source)
    return hasattr(kind, "columns") or hasattr(kind, "to_frame")


def frame_sheet(frame: Any) -> tuple[Sheet, int | None]:
    """The sheet, and how many of its rows are the header; None if the frame does not say."""
    header, spans, columns = _pandas_parts(frame) if hasattr(frame, "iloc") else _narwhals_parts(frame)
    if not columns:
        return Sheet.empty(), 0
    check_cells(len(header) + len(columns[0]), len(columns))
    # Blank headings come of a title above the real header, which is then among the rows.
    if len(columns[0]) > LONG_ROWS and header and 2 * sum(map(bool, header[-1])) >= len(columns):
        return FrameSheet(*build_grid(header, spans), columns), len(header)
    rows = [*header, *zip(*(column.texts() for column in columns), strict=True)]
    is_records = len(header) == 1 and are_database_names(header[0])
    return Sheet(*build_grid(rows, spans), is_records), len(header) or None


def _narwhals_parts(frame: Any) -> tuple[Header, list[Span], list[Series]]:
    import narwhals

    try:
        frame = narwhals.from_native(frame, eager_only=True, allow_series=True)
    except TypeError:
        raise InputError(f"a {type(frame).__name__} is not rows or an in-memory DataFrame") from None
    if isinstance(frame, narwhals.Series):
        frame = frame.alias(frame.name or "value").to_frame()
    columns: list[Series] = [NarwhalsSeries(column) for column in frame.clone().iter_columns()]
    return [list(map(cell_text, frame.columns))], [], columns


def _pandas_parts(frame: Any) -> tuple[Header, list[Span], list[Series]]:
    if frame.ndim == 1:
        frame = frame.to_frame("value" if frame.name is None else frame.name)
    index = frame.index
    n_labels = 0 if _is_positions(index) else index.nlevels
    check_cells(len(frame), n_labels + frame.shape[1])
    natives = [index.get_level_values(level).to_series() for level in range(n_labels)]
    # The copy keeps the table as it is when the frame is changed later.
    natives += [column.copy() if len(frame) > LONG_ROWS else column for _, column in frame.items()]
    columns: list[Series] = list(map(PandasSeries, natives))
    if frame.columns.name is None and list(frame.columns) == list(range(frame.shape[1])):
        return [], [], columns  # built from bare rows, so any header is among them

    levels = [list(map(cell_text, frame.columns.get_level_values(n))) for n in range(frame.columns.nlevels)]
    header = [[""] * n_labels + level for level in levels]
    header[-1][:n_labels] = map(cell_text, index.names[:n_labels])
    if n_labels == 1 and index.name is None:
        header[-1][0] = cell_text(frame.columns.names[-1])
    spans = []
    for row in range(len(levels) - 1):
        col = n_labels
        for path, run in groupby(zip(*levels[: row + 1], strict=True)):
            width = len(list(run))
            if width > 1 and path[-1]:
                spans.append((row, col, 1, width))
            col += width
    return header, spans, columns


def _is_positions(index: Any) -> bool:
    """Unnamed whole numbers are positions, perhaps sorted or filtered, unless they are years."""
    if index.nlevels > 1 or index.name is not None or index.dtype.kind not in "iu":
        return not len(index) and index.names == [None]
    return not (len(index) and is_year(index.min()) and is_year(index.max()))
