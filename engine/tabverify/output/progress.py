"""A progress bar on standard error, for terminals only."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_PATIENCE = 0.5  # seconds of work before a bar appears
_INTERVAL = 0.1


@contextmanager
def progress(unit: str, total: int | None = None, *, wanted: bool = True) -> Iterator[Callable[[int], None]]:
    """Yield a function to call with the number of further items done."""
    if not (wanted and sys.stderr.isatty()):
        yield lambda count: None
        return

    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn, TimeRemainingColumn

    clock = TimeRemainingColumn() if total else TimeElapsedColumn()
    # Drawn by the caller's thread: a refreshing thread could hold a lock while workers are forked.
    bar = Progress(
        *(BarColumn(), MofNCompleteColumn(), unit, clock),
        console=Console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
    )
    task = bar.add_task(unit, total=total)
    due = time.monotonic() + _PATIENCE

    def advance(count: int) -> None:
        nonlocal due
        bar.advance(task, count)
        if time.monotonic() >= due:
            due = time.monotonic() + _INTERVAL
            bar.start()
            bar.refresh()

    try:
        yield advance
    finally:
        bar.stop()
