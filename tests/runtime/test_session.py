import os

import numpy as np
import pytest

from tabverify.errors import BundleError, DeviceError, InputError
from tabverify.runtime import session, threads
from tabverify.runtime.batching import padded_batches
from tabverify.runtime.session import Session, resolve_device

without_gpu = pytest.mark.skipif(resolve_device("auto") == "cuda", reason="CUDA works here")


@without_gpu
def test_cuda_is_never_a_silent_cpu_run():
    with pytest.raises(DeviceError, match="onnxruntime-gpu"):
        resolve_device("cuda")


@without_gpu
@pytest.mark.filterwarnings("ignore:Specified provider")
def test_nor_is_a_provider_that_is_listed_and_does_not_load(monkeypatch, tmp_path):
    (tmp_path / "model.onnx").write_bytes(session._PROBE)
    with pytest.raises(DeviceError):
        Session(tmp_path / "model.onnx", "cuda").run({"x": np.zeros(1, np.float32)})
    monkeypatch.setattr(session.ort, "get_available_providers", lambda: ["CUDAExecutionProvider"])
    assert resolve_device("auto") == "cpu"


def test_an_unknown_device():
    with pytest.raises(InputError, match="tpu"):
        resolve_device("tpu")


def test_telemetry_is_off():
    assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"


def test_sessions_guard_against_saturation_and_idle_spinning(monkeypatch):
    monkeypatch.setattr(session, "_int8_saturates", lambda: True)
    options = session._open(session._PROBE, "cpu", 2).get_session_options()
    for entry in ("session.x64quantprecision", "session.force_spinning_stop"):
        assert options.get_session_config_entry(entry) == "1"


def test_a_file_that_is_no_graph(tmp_path):
    (tmp_path / "model.onnx").write_text("not a graph")
    with pytest.raises(BundleError, match="cannot load"):
        Session(tmp_path / "model.onnx").run({})


def test_buckets_hold_every_sequence_once_with_little_padding():
    lengths = [3, 200, 33, 32, 5, 64]
    seen = []
    for places, batch in padded_batches([{"input_ids": np.ones(n, np.int64)} for n in lengths]):
        assert batch["input_ids"].sum(axis=1).tolist() == [lengths[place] for place in places]
        assert batch["input_ids"].shape[1] - min(lengths[place] for place in places) < 32
        seen += places
    assert sorted(seen) == list(range(len(lengths)))


@pytest.mark.parametrize(
    ("own", "files", "quotas"),
    [
        ("0::/", {"cpu.max": "150000 100000"}, [1.5]),
        ("0::/pod/app", {"pod/cpu.max": "200000 100000", "pod/app/cpu.max": "max 100000"}, [2]),
        (
            "3:cpu,cpuacct:/docker/1",
            {"cpu/cpu.cfs_quota_us": "50000", "cpu/cpu.cfs_period_us": "100000"},
            [0.5],
        ),
        ("1:cpu:/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, []),
    ],
)
def test_container_quotas(tmp_path, own, files, quotas):
    for name, text in {"own": own, **files}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    assert list(threads.cpu_quotas(tmp_path, tmp_path / "own")) == quotas


def test_half_a_core_is_one_thread(monkeypatch):
    monkeypatch.setattr(threads, "cpu_quotas", lambda: [0.5])
    assert threads.available_cores() == 1
