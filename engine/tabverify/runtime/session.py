"""ONNX Runtime sessions that are quiet, idle without spinning, and survive fork and pickle."""

import ctypes
import os
from collections.abc import Mapping, Sequence
from contextlib import redirect_stdout
from functools import cache
from io import StringIO
from pathlib import Path
from typing import Any, Literal
from weakref import WeakSet

import numpy as np

from tabverify.errors import BundleError, DeviceError, InputError
from tabverify.runtime.batching import padded_batches
from tabverify.runtime.lazy import Lazy

# Read when the library loads, so it must be set before the import.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
import onnxruntime as ort

ort.disable_telemetry_events()

Device = Literal["cpu", "cuda"]
Feeds = Mapping[str, np.ndarray]

_CPU, _CUDA = "CPUExecutionProvider", "CUDAExecutionProvider"
_WARNING, _FATAL = 2, 4  # log levels; the first is the default
_NO_CUDA = (
    "CUDA is not available: it needs an NVIDIA GPU, and onnxruntime-gpu in place of onnxruntime, "
    'with the CUDA libraries that it was built for (pip install "onnxruntime-gpu[cuda,cudnn]")'
)
# One Identity node. A provider can be listed and still fail to load, which only opening a session shows.
_PROBE = bytes.fromhex(
    "08083a330a100a017812017922084964656e746974791201675a0d0a017812080a06080112020a00"
    "620d0a017912080a06080112020a0042021011"
)
# One MatMulInteger node, 2x4 by 4x2.
_INT8_PROBE = bytes.fromhex(
    "08083a5c0a180a01610a0162120179220d4d61744d756c496e74656765721201675a130a0161120e0a0c080212080a02"
    "08020a0208045a130a0162120e0a0c080312080a0208040a02080262130a0179120e0a0c080612080a0208020a020802"
    "42040a001011"
)


def resolve_device(device: str) -> Device:
    """Settle "auto", and refuse "cuda" where it would end on the CPU."""
    if device not in ("cpu", "cuda", "auto"):
        raise InputError(f'device must be "cpu", "cuda" or "auto", not {device!r}')
    if device != "cpu" and _cuda_loads():
        return "cuda"
    if device == "cuda":
        raise DeviceError(_NO_CUDA)
    return "cpu"


def _cuda_loads() -> bool:
    if _CUDA not in ort.get_available_providers():
        return False
    # A failure is reported by printing and by the process-wide logger, which no session option reaches.
    ort.set_default_logger_severity(_FATAL)
    try:
        if hasattr(ort, "preload_dlls"):  # finds CUDA libraries that pip installed; from 1.21
            with redirect_stdout(StringIO()):
                ort.preload_dlls()
        return _CUDA in _open(_PROBE, "cuda", 1).get_providers()
    except Exception:  # ONNX Runtime's errors share no base class
        return False
    finally:
        ort.set_default_logger_severity(_WARNING)


@cache
def _int8_saturates() -> bool:
    """Tried, because ONNX Runtime's remedy also applies on some CPUs with VNNI, at nearly twice the time."""
    options = ort.SessionOptions()
    options.intra_op_num_threads = 1
    feeds = {"a": np.full((2, 4), 255, np.uint8), "b": np.full((4, 2), 127, np.int8)}
    (product,) = ort.InferenceSession(_INT8_PROBE, options, providers=[_CPU]).run(None, feeds)
    return bool((product != 4 * 255 * 127).any())


def _open(model: str | bytes, device: Device, threads: int) -> Any:
    options = ort.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = _FATAL
    # Workers spin between the operators of one run, where waking them costs more, and never between runs.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    # On x86 without VNNI, signed 8-bit weights saturate; there, this makes them unsigned on loading.
    if _int8_saturates():
        options.add_session_config_entry("session.x64quantprecision", "1")
    # A memory pattern is kept for every input shape seen, and lengths vary.
    options.enable_mem_pattern = False
    providers = [_CUDA, _CPU] if device == "cuda" else [_CPU]
    return ort.InferenceSession(model, options, providers=providers, enable_fallback=False)


class Session:
    """One ONNX graph on one device, opened on first use. Safe to share between threads."""

    def __init__(self, path: Path, device: Device = "cpu", threads: int = 1, small: bool = False) -> None:
        self.path, self.device, self.threads, self._small = path, device, threads, small
        self._native = Lazy(self._load)
        self._opened: Any = None
        _sessions.add(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return Session, (self.path, self.device, self.threads, self._small)

    @property
    def inputs(self) -> tuple[str, ...]:
        """The names that the graph must be fed."""
        return tuple(node.name for node in self._native().get_inputs())

    def run(self, feeds: Feeds) -> list[np.ndarray]:
        """Every output of the graph, in order."""
        native = self._native()
        if self.device == "cpu":
            return native.run(None, feeds)
        binding = native.io_binding()
        for name, array in feeds.items():
            binding.bind_cpu_input(name, np.ascontiguousarray(array))
        for output in native.get_outputs():
            binding.bind_output(output.name)  # logits: so few that they come straight back to the host
        native.run_with_iobinding(binding)
        return binding.copy_outputs_to_cpu()

    def run_sequences(self, sequences: Sequence[Feeds]) -> np.ndarray:
        """The first output for each unpadded sequence (arrays with length first, no batch axis).

        Dynamic int8 takes its scales from the whole input, so on the CPU each sequence runs alone and
        its result cannot depend on the others. CUDA computes in fp16, in batches of similar length.
        """
        names = self.inputs
        if self.device == "cpu":
            return np.array([self.run({name: one[name][None] for name in names})[0][0] for one in sequences])
        rows: dict[int, np.ndarray] = {}
        for places, batch in padded_batches(sequences):
            rows.update(zip(places, self.run({name: batch[name] for name in names})[0], strict=True))
        return np.array([rows[place] for place in range(len(sequences))])

    def _load(self) -> Any:
        try:
            native = _open(str(self.path), self.device, self.threads)
        except Exception as error:
            cause = " ".join(str(error).split())
            raise BundleError(f"ONNX Runtime cannot load {self.path} on {self.device}: {cause}") from error
        if self.device == "cuda" and _CUDA not in native.get_providers():
            raise DeviceError(_NO_CUDA)
        self._opened = native
        return native

    def _after_fork(self) -> None:
        # A small graph is opened again too: that costs little, and another thread may have held its locks.
        if self._opened is None or (self.threads == 1 and self.device == "cpu" and not self._small):
            return  # it has no workers to lose, and its weights stay shared with the parent
        # The workers did not come along, and the destructor would wait for them: never let it run.
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(self._opened))
        self._opened, self._native = None, Lazy(self._load)


_sessions: WeakSet[Session] = WeakSet()


def _reopen_sessions() -> None:
    for session in _sessions:
        session._after_fork()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_reopen_sessions)
