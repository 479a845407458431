import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager

import httpx
import psutil
import pytest
from prometheus_client.parser import text_string_to_metric_families

from tabverify import Verifier

COMMAND = [sys.executable, "-c", "from tabverify.cli import main; main()", "serve"]


class Server:
    """A real `tabverify serve` on a free loopback port."""

    def __init__(self, process):
        self.process = process
        line = process.stderr.readline()
        assert line.startswith("Listening on "), line
        self.url = line.split()[-1]
        self.port = int(self.url.rsplit(":", 1)[1])
        self.client = httpx.Client(base_url=self.url, timeout=60, trust_env=False, verify=False)

    @property
    def workers(self):
        return psutil.Process(self.process.pid).children()

    def metric(self, name, **labels):
        families = text_string_to_metric_families(self.client.get("/metrics").text)
        samples = [sample for family in families for sample in family.samples]
        return sum(one.value for one in samples if one.name == name and labels.items() <= one.labels.items())

    def wait_for(self, name, value):
        deadline = time.monotonic() + 60
        while self.metric(name) != value:
            assert time.monotonic() < deadline, f"{name} never reached {value}"
            time.sleep(0.02)

    def connect(self):
        return socket.create_connection(("127.0.0.1", self.port), timeout=60)

    @contextmanager
    def paused(self):
        """Workers that are stopped stand in for slow ones, with no dependence on timing."""
        workers = self.workers
        for worker in workers:
            worker.suspend()
        try:
            yield
        finally:
            for worker in workers:
                if worker.is_running():
                    worker.resume()


@contextmanager
def running(*options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    command = [*COMMAND, "--port", "0", "--threads", "1", *options]
    with subprocess.Popen(command, process_group=0, **pipes) as process:
        try:
            server = Server(process)
            with server.client:
                yield server
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)


@pytest.fixture(scope="session")
def server():
    with running("--max-body", "1", "--queue", "32") as shared:
        yield shared


@pytest.fixture
def start_server():
    with ExitStack() as stack:
        yield lambda *options: stack.enter_context(running(*options))


@pytest.fixture
def run_serve():
    return lambda *options: subprocess.run([*COMMAND, *options], capture_output=True, text=True, timeout=60)


@pytest.fixture(scope="session")
def verifier():
    return Verifier(threads=1)


@pytest.fixture
def rows():
    return [
        ["City", "Rain", "Sun"],
        ["Oslo", "763", "1668"],
        ["Rome", "586", "2473"],
        ["Bern", "1059", "1682"],
    ]


@pytest.fixture
def check(rows):
    return {"table": {"rows": rows}, "statement": "Bern has the highest rain."}
