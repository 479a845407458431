"""The server's end of one worker process."""

import asyncio
import pickle
import sys
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from tabverify.errors import TabverifyError
from tabverify.serve.messages import LENGTH, frame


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

    async def ask(self, message: Any) -> Any:
        inbox, outbox = self.process.stdin, self.process.stdout
        assert inbox and outbox
        try:
            inbox.write(frame(message))
            header = await outbox.readexactly(LENGTH.size)
            return pickle.loads(await outbox.readexactly(*LENGTH.unpack(header)))
        except (EOFError, OSError, RuntimeError):  # uvloop raises the last on a closed pipe
            raise WorkerLost("a worker process ended without answering") from None

    async def stop(self) -> None:
        # It holds nothing that needs saving.
        with suppress(ProcessLookupError):
            self.process.kill()
        await self.process.wait()
