"""The queue's rules, on stand-in workers whose speed the test decides."""

import asyncio

import pytest

from tabverify.errors import BundleError
from tabverify.serve.messages import Reply, Task
from tabverify.serve.metrics import Metrics
from tabverify.serve.pool import Pool
from tabverify.serve.process import WorkerLost
from tabverify.serve.settings import Settings


class Echo:
    """Answers with the body. b"slow" is heavy and never ends; b"crash" ends the worker."""

    def __init__(self):
        self.process, self.loaded, self.ended = self, {}, asyncio.Event()

    @classmethod
    async def start(cls, options):
        if options.get("broken"):
            raise BundleError("damaged bundle")
        return cls()

    async def ask(self, tasks, tell):
        await asyncio.sleep(0)
        if any(task.body == b"crash" for task in tasks):
            raise WorkerLost
        if any(task.body == b"slow" and task.heavy for task in tasks):
            await self.ended.wait()
            raise WorkerLost
        return [None if task.body == b"slow" else Reply(200, task.body) for task in tasks]

    async def wait(self):
        await self.ended.wait()

    def kill(self):
        self.ended.set()

    async def stop(self):
        self.kill()


@pytest.fixture
def play(monkeypatch):
    monkeypatch.setattr("tabverify.serve.pool.Worker", Echo)

    async def play(scene, settings):
        pool = Pool(settings, {}, Metrics())
        async with asyncio.timeout(60), pool.running():
            return await scene(pool)

    return lambda scene, **settings: asyncio.run(play(scene, Settings(**settings)))


def send(pool, *bodies, heavy=False):
    return asyncio.gather(*(pool.submit(Task("check", body, heavy)) for body in bodies))


@pytest.mark.parametrize("known_heavy", [True, False])
def test_slow_requests_take_neither_every_worker_nor_the_whole_queue(play, known_heavy):
    async def scene(pool):
        slow = [send(pool, b"slow", heavy=known_heavy) for _ in range(30)]
        for _ in range(100):
            await asyncio.sleep(0)
        quick = await send(pool, b"a", b"b", b"c", b"d")
        return [reply.body for reply in quick], sum(not one.done() for one in slow)

    assert play(scene, workers=2, queue=8) == ([b"a", b"b", b"c", b"d"], 2 + 4)


def test_a_request_that_ends_workers_fails_alone(play):
    bodies = [b"a", b"b", b"c", b"crash", b"d", b"e", b"f", b"g"]
    replies = play(lambda pool: send(pool, *bodies), workers=1)
    assert [reply.status for reply in replies] == [200, 200, 200, 500, 200, 200, 200, 200]


def test_past_the_timeout_a_run_is_stopped_and_a_wait_is_refused(play):
    async def scene(pool):
        late = await send(pool, b"slow", b"behind it", heavy=True)
        return [reply.status for reply in [*late, *await send(pool, b"next", heavy=True)]]

    assert play(scene, workers=1, timeout=0.2) == [504, 503, 200]


def test_without_workers_requests_are_refused_not_kept_waiting(play):
    async def scene(pool):
        pool.options = {"broken": True}
        return [reply.status for reply in await send(pool, b"crash", b"crash", b"a")]

    assert play(scene, workers=1) == [503, 503, 503]


def test_cancelling_frees_the_worker_and_the_queue(play):
    async def scene(pool):
        running, waiting = (send(pool, b"slow", heavy=True) for _ in range(2))
        for _ in range(10):
            await asyncio.sleep(0)
        waiting.cancel()
        running.cancel()
        await asyncio.gather(running, waiting, return_exceptions=True)
        return pool.waiting, (await send(pool, b"next", heavy=True))[0].body

    assert play(scene, workers=1) == (0, b"next")
