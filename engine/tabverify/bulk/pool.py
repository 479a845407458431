"""Answer chunks in order on the cores of this machine."""

from __future__ import annotations

import gc
import signal
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from itertools import chain
from typing import TYPE_CHECKING, Any

from tabverify.bulk.answers import Answers
from tabverify.bulk.lines import Chunk, Line
from tabverify.errors import TabverifyError

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

Answer = Callable[[Sequence[Line]], Answers]

# Answered before any worker starts. They load the models and the first tables, which workers then share.
SOLO_LINES = 64
_AHEAD = 4  # unwritten chunks for each worker: enough to ride out a slow one, and the bound on memory
_KILLED = (
    "a worker was killed, perhaps for lack of memory: run again with fewer --workers, "
    "and with --resume if there is an --output"
)


def answer_locally(answer: Answer, chunks: Iterable[Chunk], workers: int) -> Iterator[Answers]:
    """Processes, not threads, since most of a check is Python. They start only if lines are queueing."""
    chunks, done = iter(chunks), 0
    for chunk in chunks:
        if workers > 1 and done >= SOLO_LINES and chunk.lines and chunk.more:
            with ExitStack() as stack:
                pool = _Pool([_start_worker(answer, stack) for _ in range(workers)])
                yield from _in_order(pool, chain([chunk], chunks), _AHEAD * workers)
        elif chunk.lines:
            yield answer(chunk.lines)
            done += len(chunk.lines)


def _in_order(pool: _Pool, chunks: Iterable[Chunk], most_ahead: int) -> Iterator[Answers]:
    sent = written = 0
    for chunk in chain(chunks, [Chunk([], more=False)]):
        if chunk.lines:
            pool.send(sent, chunk.lines)
            sent += 1
        while written < sent and (written in pool.done or not chunk.more or sent - written >= most_ahead):
            while written not in pool.done:
                pool.collect()
            yield pool.done.pop(written)
            written += 1


class _Pool:
    """A pipe to each worker, with one chunk on it at a time, so a death on either side is an end of file.

    The standard pools share their queues: they can hang on a killed worker or a second Ctrl-C, and their
    workers outlive a killed parent.
    """

    def __init__(self, pipes: list[Connection]) -> None:
        self.done: dict[int, Answers] = {}
        self._idle = pipes
        self._busy: dict[Any, int] = {}

    def send(self, number: int, lines: Sequence[Line]) -> None:
        if not self._idle:
            self.collect()
        pipe = self._idle.pop()
        self._busy[pipe] = number
        with suppress(OSError):  # `collect` reports a dead worker
            pipe.send(lines)

    def collect(self) -> None:
        """Wait for at least one worker to finish."""
        from multiprocessing.connection import wait

        ready: list[Any] = wait(self._busy)
        for pipe in ready:
            try:
                reply = pipe.recv()
            except (EOFError, OSError):
                raise TabverifyError(_KILLED) from None
            if isinstance(reply, TabverifyError):
                raise reply
            self.done[self._busy.pop(pipe)] = reply
            self._idle.append(pipe)


def _start_worker(answer: Answer, stack: ExitStack) -> Connection:
    from multiprocessing import get_context

    context: Any = get_context("fork" if sys.platform == "linux" else "spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_work, args=(answer, theirs, ours), daemon=True)
    with theirs:
        process.start()
    stack.callback(process.join)
    stack.callback(process.kill)
    return stack.enter_context(ours)


def _work(answer: Answer, pipe: Connection, parents_end: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent handles Ctrl-C
    parents_end.close()
    gc.freeze()  # a collection would touch, and so copy, every page shared with the parent
    with suppress(EOFError, ConnectionError):
        while True:
            try:
                pipe.send(answer(pipe.recv()))
            except TabverifyError as error:
                pipe.send(error)
