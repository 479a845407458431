"""One real Ray, started on loopback, serves all of these tests."""

import json
import os
import signal
import subprocess
import sys
from importlib.util import find_spec

import pytest

from tabverify import Verifier
from tabverify.bulk.answers import Answerer, Answers
from tabverify.bulk.files import open_requests
from tabverify.bulk.lines import Chunk, Line
from tabverify.bulk.tables import Tables
from tabverify.errors import DeviceError, TabverifyError

pytestmark = pytest.mark.skipif(find_spec("ray") is None, reason="needs the ray extra")


@pytest.fixture(scope="module")
def cluster():
    from tabverify.bulk import cluster

    with cluster.connected(None, cores=2):
        yield cluster


def test_answers_equal_one_process_when_a_worker_is_killed(cluster, requests_file, serial, tmp_path):
    marker = tmp_path / "killed"

    def load():
        answer = Answerer(Verifier(threads=1), Tables())

        def dying(lines):
            if lines[0].number == 41 and not marker.exists():
                marker.touch()
                os.kill(os.getpid(), signal.SIGKILL)
            return answer(lines)

        return dying

    with open_requests(str(requests_file), 10) as chunks:
        found = b"".join(answers.text for answers in cluster.answer_on_ray(cluster.Job(load), chunks))
    assert marker.exists() and found == serial


def test_a_block_that_always_ends_its_worker_is_reported(cluster, tmp_path):
    tries = tmp_path / "tries"

    def dying(lines):
        if lines[0].number == 7:
            with tries.open("a") as file:
                file.write("x")
            os.kill(os.getpid(), signal.SIGKILL)
        return Answers(b"", 1, 0)

    with pytest.raises(TabverifyError, match="line 7 ended its Ray worker"):
        list(cluster.answer_on_ray(cluster.Job(lambda: dying), [Chunk([Line(7, b"")])]))
    assert 2 <= len(tries.read_text()) <= cluster.RETRIES + 1


def test_a_worker_that_cannot_load_is_reported(cluster):
    def load():
        raise DeviceError("CUDA did not load")

    with pytest.raises(TabverifyError, match="CUDA did not load"):
        list(cluster.answer_on_ray(cluster.Job(load), [Chunk([Line(1, b"")])]))


def test_the_command_joins_a_cluster_by_address_with_parquet(cluster, batch, requests_file, tmp_path):
    import pyarrow as pa
    import pyarrow.parquet as pq

    address = cluster.ray.get_runtime_context().gcs_address
    assert address.startswith("127.0.0.1:")
    source, here, there = (tmp_path / f"{name}.parquet" for name in ("in", "here", "there"))
    requests = [json.loads(line) for line in requests_file.read_text().splitlines()[:10]]
    pq.write_table(pa.Table.from_pylist(requests), source)
    batch(source, "-o", here)
    command = [sys.executable, "-m", "tabverify", "batch", source, "-o", there, "--ray-address", address]
    loopback = os.environ | {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
    done = subprocess.run(command, env=loopback, capture_output=True, text=True, timeout=300)
    assert (done.returncode, done.stdout) == (0, ""), done.stderr
    assert pq.read_table(there).equals(pq.read_table(here))


def test_guard_lines_are_answered_as_in_one_process(cluster):
    table = {"rows": [["City", "Rain"], ["Oslo", 763], ["Rome", 586]]}
    requests = [{"tables": [table], "answer": f"The rain in Oslo is {rain}."} for rain in (763, 736)]
    lines = [Line(number, json.dumps(request).encode()) for number, request in enumerate(requests, 1)]

    def load():
        return Answerer(Verifier(threads=1), Tables())

    (found,) = cluster.answer_on_ray(cluster.Job(load), [Chunk(lines)])
    assert found == load()(lines) and found.errors == 0


def test_cuda_without_a_gpu_is_refused(cluster):
    if cluster.has_gpu():
        pytest.skip("this machine has a GPU")
    with pytest.raises(DeviceError, match="no GPU"):
        next(cluster.answer_on_ray(cluster.Job(list, gpu=True), []))


def test_a_long_input_is_split_into_bounded_windows(cluster, monkeypatch):
    monkeypatch.setattr(cluster, "WINDOW_BYTES", 2000)
    windows = cluster._windows(Chunk([Line(number, b"x" * 1000)]) for number in range(5))
    assert [[block["number"][0].as_py() for block in window] for window in windows] == [[0, 1], [2, 3], [4]]
