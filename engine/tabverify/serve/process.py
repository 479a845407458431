"""The server's end of one worker process."""

import asyncio
import pickle
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from tabverify.errors import TabverifyError
from tabverify.serve.messages import LENGTH, Progress, frame


class WorkerLost(TabverifyError):
    """The process ended without answering."""


class Worker:
    def __init__(self, process: asyncio.subprocess.Process) -> None:
        self.process = process
        self.loaded: dict[str, str] = {}

    @classmethod
    async def start(cls, options: Mapping[str, Any]) -> "Worker":
        """A new process with `Verifier(**options)` loaded. Not forked: it would inherit clients' sockets."""
        pipe = asyncio.subprocess.PIPE
        command = (sys.executable, "-P", "-m", "tabverify.serve.worker")
        worker = cls(await asyncio.create_subprocess_exec(*command, stdin=pipe, stdout=pipe))
        try:
            loaded = await worker.ask(dict(options))
            if isinstance(loaded, TabverifyError):
                raise loaded
        except BaseException:
            await worker.stop()
            raise
        worker.loaded = loaded
        return worker

    async def ask(self, message: Any, tell: Callable[[Progress], None] = lambda progress: None) -> Any:
        inbox, outbox = self.process.stdin, self.process.stdout
        assert inbox and outbox
        try:
            inbox.write(frame(message))
            while True:
                header = await outbox.readexactly(LENGTH.size)
                reply = pickle.loads(await outbox.readexactly(*LENGTH.unpack(header)))
                if not isinstance(reply, Progress):
                    return reply
                tell(reply)
        except (EOFError, OSError, RuntimeError):  # uvloop raises the last on a closed pipe
            raise WorkerLost("a worker process ended without answering") from None

    def kill(self) -> None:
        # It holds nothing that needs saving.
        with suppress(ProcessLookupError):
            self.process.kill()

    async def stop(self) -> None:
        self.kill()
        await self.process.wait()
