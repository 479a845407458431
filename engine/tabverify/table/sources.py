"""Whatever a caller holds a table in, as a sheet."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import Any

from tabverify import limits
from tabverify.errors import InputError
from tabverify.table.frames import frame_sheet, is_frame
from tabverify.table.grid import Span, build_grid
from tabverify.table.records import cursor_rows, is_record, record_rows
from tabverify.table.sheet import Sheet


def open_sheet(source: Any, spans: Iterable[Span]) -> tuple[Sheet, int | None]:
    """The sheet, and how many of its rows are the header; None if the source does not say."""
    if hasattr(source, "fetchmany"):
        return Sheet(*build_grid(cursor_rows(source), spans), is_records=True), 1
    if is_frame(source):
        return frame_sheet(source)
    if isinstance(source, str | bytes | Mapping) or not isinstance(source, Iterable):
        raise InputError(
            "a table must be a list of lists or of dicts, a DataFrame or a database cursor, "
            f"not {type(source).__name__}"
        )
    rest: Iterator[Any] = iter(source)
    first = list(islice(rest, 1))
    if not first:  # a query that found nothing
        return Sheet.empty(), 0
    if not is_record(first[0]):
        return Sheet(*build_grid(chain(first, rest), spans)), None
    rows, depth = record_rows([*first, *islice(rest, limits.MAX_CELLS)])
    return Sheet(*build_grid(rows, spans), is_records=True), depth
