"""Answer chunks in order on the cores of this machine."""

from __future__ import annotations

import gc
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import TYPE_CHECKING

from tabverify.bulk.answers import Answers
from tabverify.bulk.lines import Chunk, Line
from tabverify.errors import TabverifyError

if TYPE_CHECKING:
    from concurrent.futures import Future

Answer = Callable[[Sequence[Line]], Answers]

# Answered before any worker starts. They load the models and the first tables, which workers then share.
SOLO_LINES = 64
_AHEAD = 4  # chunks in flight for each worker: enough to ride out a slow one, and the bound on memory

_answer: Answer  # in a worker


def answer_locally(answer: Answer, chunks: Iterable[Chunk], workers: int) -> Iterator[Answers]:
    """Processes, not threads, since most of a check is Python. They start only if lines are queueing."""
    chunks, done = iter(chunks), 0
    for chunk in chunks:
        if workers > 1 and done >= SOLO_LINES and chunk.lines and chunk.more:
            yield from _in_workers(answer, chain([chunk], chunks), workers)
        elif chunk.lines:
            yield answer(chunk.lines)
            done += len(chunk.lines)


def _in_workers(answer: Answer, chunks: Iterable[Chunk], workers: int) -> Iterator[Answers]:
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
    from multiprocessing import get_context

    context = get_context("fork" if sys.platform == "linux" else "spawn")
    pool = ProcessPoolExecutor(workers, context, _start_worker, (answer,))
    pending: deque[Future[Answers]] = deque()
    try:
        for chunk in chunks:
            if chunk.lines:
                pending.append(pool.submit(_work, chunk.lines))
            while pending and (not chunk.more or len(pending) >= _AHEAD * workers or pending[0].done()):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    except BrokenExecutor:
        raise TabverifyError(
            "a worker was killed, perhaps for lack of memory: run again with fewer --workers, "
            "and with --resume if there is an --output"
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(answer: Answer) -> None:
    global _answer
    _answer = answer
    gc.freeze()  # a collection would touch, and so copy, every page shared with the parent
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent handles Ctrl-C
    threading.Thread(target=_follow_parent, daemon=True).start()


def _follow_parent() -> None:
    """A parent that is killed cannot stop its workers, and they would wait for work forever."""
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _work(lines: Sequence[Line]) -> Answers:
    return _answer(lines)
