"""Answer chunks in order on Ray Data, with one Verifier in each actor.

The driver reads and writes the files, so the nodes need no shared storage for them.
"""

import logging
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from typing import Any
from unittest.mock import patch

from tabverify.bulk.answers import Answers
from tabverify.bulk.lines import Chunk, Line
from tabverify.bulk.pool import Answer
from tabverify.errors import DeviceError, MissingExtraError, TabverifyError

# Ray would otherwise report its use over the network.
os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
# Its core logs an error about every actor of Ray Data's, though they restart well.
os.environ.setdefault("RAY_BACKEND_LOG_LEVEL", "fatal")
try:
    import pyarrow as pa
    import ray
    import ray.data
except ImportError:
    raise MissingExtraError("--ray", "ray") from None

# Ray Data takes no open-ended stream, so a longer input runs as several data sets, one after another.
WINDOW_BYTES = 256 * 2**20
_WINDOW_BLOCKS = 8192
RETRIES = 3  # of a block whose worker died; Ray's default is for ever
_LINES = pa.schema({"number": pa.int64(), "data": pa.large_binary()})
_ANSWERS = pa.schema({"text": pa.large_binary(), "requests": pa.int64(), "errors": pa.int64()})


@dataclass(frozen=True)
class Job:
    """What each actor loads, on its own node, and what it needs there."""

    load: Callable[[], Answer]
    gpu: bool = False


@contextmanager
def connected(address: str | None, cores: int) -> Iterator[None]:
    """Join the cluster at `address`, or else start a Ray of our own on `cores` cores."""
    if ray.is_initialized():
        yield
        return
    quiet: dict[str, Any] = {"log_to_driver": False, "logging_level": logging.ERROR}
    try:
        with redirect_stdout(sys.stderr):
            if address:
                ray.init(address, **quiet)
            else:
                with _private():
                    ray.init("local", num_cpus=cores, include_dashboard=False, **quiet)
    except (ConnectionError, ValueError) as error:
        raise TabverifyError(f"cannot reach Ray at {address or 'this machine'}: {error}") from None
    try:
        yield
    finally:
        ray.shutdown()


@contextmanager
def _private() -> Iterator[None]:
    """Keep a Ray that starts now off the network.

    By default it takes work from any host. Without a dashboard its API server only collects usage
    statistics, and asks cloud metadata addresses where it runs even when those are turned off.
    Ray has no public switch for either.
    """
    with (
        patch.dict(os.environ, RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0"),
        patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False),
        patch("ray._private.node.Node.start_api_server"),
    ):
        yield


def has_gpu() -> bool:
    return bool(ray.cluster_resources().get("GPU"))


def answer_on_ray(job: Job, chunks: Iterable[Chunk], workers: int | None = None) -> Iterator[Answers]:
    """Ray restarts an actor that dies and runs its blocks again; each block's answers arrive once."""
    resource = "GPU" if job.gpu else "CPU"
    needs: dict[str, Any] = {"num_cpus": 1, "num_gpus": int(job.gpu), "max_task_retries": RETRIES}
    room = int(ray.cluster_resources().get(resource, 0))
    if not room:
        raise DeviceError(f"the Ray cluster has no {resource} for a worker")
    for blocks in _windows(chunks):
        requests = ray.data.from_blocks(blocks)
        context = requests.context
        context.execution_options.preserve_order = True
        context.enable_progress_bars = context.print_on_execution_start = False
        # A pool that may shrink to one actor starts at once on a cluster that is partly busy.
        most = min(workers or room, len(blocks))
        pool = ray.data.ActorPoolStrategy(min_size=1, max_size=most, initial_size=min(most, room))
        answers = requests.map_batches(
            _Actor, fn_constructor_args=[job], compute=pool, batch_size=None, batch_format="pyarrow", **needs
        )
        done = 0
        try:
            for batch in answers.iter_batches(batch_size=None, batch_format="pyarrow"):
                yield from (Answers(**row) for row in batch.to_pylist())
                done += batch.num_rows
        except ray.exceptions.RayActorError as error:
            if getattr(error, "actor_init_failed", False):
                raise TabverifyError(f"a Ray worker could not start: {_cause(error)}") from None
            line = blocks[min(done, len(blocks) - 1)]["number"][0]
            raise TabverifyError(
                f"a request at or after line {line} ended its Ray worker {RETRIES + 1} times, "
                "perhaps for lack of memory: the answers before that line are written"
            ) from None
        except ray.exceptions.RayError as error:
            raise TabverifyError(f"a Ray worker failed: {_cause(error)}") from None


def _cause(error: Exception) -> str:
    return str(error).strip().splitlines()[-1]


class _Actor:
    def __init__(self, job: Job) -> None:
        self._answer = job.load()

    def __call__(self, block: pa.Table) -> pa.Table:
        answers = self._answer([Line(**row) for row in block.to_pylist()])
        return pa.Table.from_pylist([answers._asdict()], _ANSWERS)


def _windows(chunks: Iterable[Chunk]) -> Iterator[list[pa.Table]]:
    blocks: list[pa.Table] = []
    size = 0
    for chunk in chunks:
        if chunk.lines:
            blocks.append(pa.Table.from_pylist([line._asdict() for line in chunk.lines], _LINES))
            size += blocks[-1].nbytes
        if size >= WINDOW_BYTES or len(blocks) == _WINDOW_BLOCKS:
            yield blocks
            blocks, size = [], 0
    if blocks:
        yield blocks
