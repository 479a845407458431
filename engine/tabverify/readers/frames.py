"""pandas, polars and Arrow frames as a grid. The frame is only read."""

from collections.abc import Iterable
from itertools import groupby
from typing import Any

from tabverify.errors import InputError
from tabverify.limits import check_cells
from tabverify.readers.found import Span

_YEARS = range(1800, 2200)


def frame_grid(frame: Any) -> tuple[list[list[Any]], int | None, list[Span]]:
    """The rows, header included; how many are header rows, or None if the frame has none; the spans."""
    if hasattr(frame, "iloc"):
        return _pandas_grid(frame.to_frame() if frame.ndim == 1 else frame)
    import narwhals

    try:
        frame = narwhals.from_native(frame, eager_only=True)
    except TypeError:
        raise InputError(f"a {type(frame).__name__} is not rows or an in-memory DataFrame") from None
    check_cells(frame.shape[0] + 1, frame.shape[1])
    columns = [
        _shortest(column.to_numpy()) if column.dtype == narwhals.Float32 else map(_scalar, column.to_list())
        for column in frame.iter_columns()
    ]
    return [list(frame.columns), *map(list, zip(*columns, strict=True))], 1, []


def _pandas_grid(frame: Any) -> tuple[list[list[Any]], int | None, list[Span]]:
    index = frame.index
    n_labels = 0 if _is_positions(index) else index.nlevels
    check_cells(len(frame) + frame.columns.nlevels, n_labels + frame.shape[1])
    columns = [_cells(index.get_level_values(level)) for level in range(n_labels)]
    columns += [_cells(column) for _, column in frame.items()]
    body = [list(row) for row in zip(*columns, strict=True)]
    if _is_positions(frame.columns):  # built from bare rows, so any header is among them
        return body, None, []

    levels = [_headings(frame.columns.get_level_values(level)) for level in range(frame.columns.nlevels)]
    header = [[None] * n_labels + level for level in levels]
    header[-1][:n_labels] = index.names[:n_labels]
    if n_labels == 1 and index.name is None:
        header[-1][0] = frame.columns.names[-1]
    spans = []
    for row in range(len(levels) - 1):
        col = n_labels
        for path, run in groupby(zip(*levels[: row + 1], strict=True)):
            width = len(list(run))
            if width > 1 and path[-1] not in (None, ""):
                spans.append((row, col, 1, width))
            col += width
    return header + body, len(header), spans


def _is_positions(index: Any) -> bool:
    """Unnamed whole numbers are positions, perhaps sorted or filtered, unless they are years."""
    if index.nlevels > 1 or index.name is not None or index.dtype.kind not in "iu":
        return False
    return not (len(index) and index.min() in _YEARS and index.max() in _YEARS)


def _headings(level: Any) -> list[Any]:
    # read_csv and read_excel write "Unnamed: 0" for a blank heading.
    return [None if isinstance(h, str) and h.startswith("Unnamed: ") else h for h in _cells(level)]


def _cells(column: Any) -> list[Any]:
    if str(column.dtype).lower() in ("float16", "float32"):
        return _shortest(column.to_numpy(dtype=str(column.dtype).lower(), na_value=float("nan")))
    cells = zip(column.tolist(), column.isna().tolist(), strict=True)
    return [None if gap else _scalar(cell) for cell, gap in cells]


def _scalar(cell: Any) -> Any:
    if isinstance(cell, list | tuple):
        return "; ".join(map(str, cell))
    return str(cell) if isinstance(cell, dict) else cell


def _shortest(narrow_floats: Iterable[Any]) -> list[Any]:
    """Widening would turn 0.1 into 0.10000000149."""
    return [float(str(number)) for number in narrow_floats]
