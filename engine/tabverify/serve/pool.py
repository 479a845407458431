"""A bounded queue in front of the worker processes.

Light tasks (a short check on a small table) go out in batches, to any worker. Heavy ones go out alone,
and never to all workers at once, so that they cannot hold up the light ones.
"""

import asyncio
import logging
from collections import deque
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from math import ceil
from time import monotonic
from typing import Any

from tabverify.errors import TabverifyError
from tabverify.serve.messages import Progress, Reply, Task, error_reply
from tabverify.serve.metrics import Metrics
from tabverify.serve.process import Worker, WorkerLost
from tabverify.serve.settings import Settings

MAX_BATCH = 16
BUSY = error_reply(503, "the server is busy: try again shortly")

log = logging.getLogger(__name__)


@dataclass(slots=True, eq=False)
class Job:
    task: Task
    tell: Callable[[Progress], None]
    reply: asyncio.Future[Reply] = field(default_factory=asyncio.Future)
    arrived: float = field(default_factory=monotonic)
    retried: bool = False
    worker: Worker | None = None  # while it runs

    def answer(self, reply: Reply) -> None:
        if not self.reply.done():
            self.reply.set_result(reply)


class Pool:
    """Lives on one event loop, so it needs no locks."""

    def __init__(self, settings: Settings, options: Mapping[str, Any], metrics: Metrics) -> None:
        self.settings, self.options, self.metrics = settings, options, metrics
        self.size = settings.workers + 1
        self.loaded: dict[str, str] = {}
        self.alive: set[Worker] = set()
        self._idle: list[Worker] = []  # a stack: the worker used last is likeliest to have the next table
        self._light: deque[Job] = deque()
        self._heavy: deque[Job] = deque()
        self._heavy_running = 0
        self._running: set[asyncio.Task[None]] = set()
        metrics.waiting.set_function(lambda: self.waiting)
        metrics.workers.set_function(lambda: len(self.alive))

    @property
    def waiting(self) -> int:
        return len(self._light) + len(self._heavy)

    def has_room(self, heavy: bool) -> bool:
        """Heavy tasks may fill only half of the queue."""
        if heavy and 2 * len(self._heavy) >= self.settings.queue:
            return False
        return bool(self.alive) and self.waiting < self.settings.queue

    async def submit(self, task: Task, tell: Callable[[Progress], None] = lambda progress: None) -> Reply:
        """Cancelling this frees the task's place in the queue, or the worker that runs it alone."""
        if not self.has_room(task.heavy):
            return BUSY
        job = Job(task, tell)
        (self._heavy if task.heavy else self._light).append(job)
        self._dispatch()
        try:
            return await job.reply
        except asyncio.CancelledError:
            for lane in (self._light, self._heavy):
                if job in lane:
                    lane.remove(job)
            if job.worker and job.task.heavy:
                job.worker.kill()
            raise

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Start every worker, and stop them all on the way out."""
        starting = [asyncio.create_task(self._add_worker()) for _ in range(self.size)]
        try:
            for worker in await asyncio.gather(*starting):
                self._running.add(asyncio.create_task(self._keep_alive(worker)))
            yield
        finally:
            tasks = [*starting, *self._running]
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
            await asyncio.gather(*(worker.stop() for worker in self.alive))

    async def _add_worker(self) -> Worker:
        worker = await Worker.start(self.options)
        self.loaded = worker.loaded
        self.alive.add(worker)
        self._idle.append(worker)
        self._dispatch()
        return worker

    async def _keep_alive(self, worker: Worker) -> None:
        while True:
            log.warning("A worker ended with status %s; starting another", await worker.process.wait())
            self.metrics.restarts.inc()
            self.alive.discard(worker)
            if worker in self._idle:
                self._idle.remove(worker)
            while worker not in self.alive:
                try:
                    worker = await self._add_worker()
                except (TabverifyError, OSError) as error:
                    log.error("Cannot start a worker: %s", error)
                    self._refuse_stale()
                    await asyncio.sleep(5)

    def _dispatch(self) -> None:
        self._refuse_stale()
        while self._idle and (jobs := self._next_batch()):
            self._heavy_running += jobs[0].task.heavy
            run = asyncio.create_task(self._run(self._idle.pop(), jobs))
            self._running.add(run)
            run.add_done_callback(self._running.discard)

    def _refuse_stale(self) -> None:
        oldest = monotonic() - self.settings.timeout
        for lane in (self._light, self._heavy):
            while lane and (lane[0].arrived < oldest or not self.alive):
                lane.popleft().answer(BUSY)

    def _next_batch(self) -> list[Job]:
        light, heavy = self._light, self._heavy
        may_start = heavy and self._heavy_running < self.settings.workers
        if may_start and not (light and light[0].arrived < heavy[0].arrived):
            return [heavy.popleft()]
        # Only what is already waiting, shared between the workers: nothing is delayed to fill a batch.
        return [light.popleft() for _ in range(min(ceil(len(light) / self.size), MAX_BATCH))]

    async def _run(self, worker: Worker, jobs: list[Job]) -> None:
        heavy = jobs[0].task.heavy
        self.metrics.batch.observe(len(jobs))
        try:
            async with asyncio.timeout(self.settings.timeout):
                replies = await self._ask(worker, jobs)
        except (TimeoutError, WorkerLost) as error:
            await worker.stop()
            for job in jobs:
                self._recover(job, timed_out=isinstance(error, TimeoutError))
        else:
            if worker in self.alive:
                self._idle.append(worker)
            for job, reply in zip(jobs, replies, strict=True):
                if reply is None:
                    self._run_alone(job)
                else:
                    job.answer(reply)
        self._heavy_running -= heavy
        self._dispatch()

    async def _ask(self, worker: Worker, jobs: list[Job]) -> list[Reply | None]:
        jobs[0].worker = worker
        try:
            return await worker.ask([job.task for job in jobs], jobs[0].tell)
        finally:
            jobs[0].worker = None

    def _recover(self, job: Job, timed_out: bool) -> None:
        """The job may not have been the cause, so it gets one more run, alone."""
        if job.reply.cancelled():
            return
        if timed_out and job.task.heavy:
            job.answer(error_reply(504, f"the request took longer than {self.settings.timeout} seconds"))
        elif job.retried:
            job.answer(error_reply(500, "the request ended its worker twice, perhaps for lack of memory"))
        else:
            job.retried = True
            job.task = job.task._replace(heavy=True)
            self._heavy.appendleft(job)

    def _run_alone(self, job: Job) -> None:
        job.task = job.task._replace(heavy=True)
        if self.has_room(heavy=True):
            self._heavy.append(job)
        else:
            job.answer(BUSY)
