"""Overload, lost workers and shutdown, on real servers."""

import json
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from tabverify.serve.settings import MIB

BATCHES = "tabverify_batch_size_count"


def post_head(length):
    return f"POST /v1/check HTTP/1.1\r\nHost: x\r\nContent-Length: {length}\r\n\r\n".encode()


def test_a_full_queue_refuses_at_once_and_then_drains_in_batches(server, check):
    before = server.metric(BATCHES)
    with ThreadPoolExecutor(34) as pool:
        with server.paused():
            # Two for the workers and 32 for the queue.
            admitted = [pool.submit(server.client.post, "/v1/check", json=check) for _ in range(34)]
            server.wait_for("tabverify_queue_length", 32)
            refused = server.client.post("/v1/check", json=check)
            assert (refused.status_code, refused.headers["retry-after"]) == (503, "1")
            assert server.client.get("/health").status_code == 200
        assert {one.result().status_code for one in admitted} == {200}
    assert server.metric(BATCHES) - before < 17


def test_stalled_uploads_are_bounded_in_bytes_and_hold_up_nobody(server, check):
    large = {**check, "meta": " " * (MIB // 2)}
    with ExitStack() as stack:
        for _ in range(8):
            stack.enter_context(server.connect()).sendall(post_head(MIB) + b" " * (MIB - 1))
        server.wait_for("tabverify_body_bytes", 8 * (MIB - 1))
        assert server.client.post("/v1/check", json=large).status_code == 503
        assert server.client.post("/v1/check", json=check).status_code == 200
    server.wait_for("tabverify_body_bytes", 0)
    assert server.client.post("/v1/check", json=large).status_code == 200


def test_a_killed_worker_costs_no_answer(server, check):
    expected, batches = server.client.post("/v1/check", json=check).json(), server.metric(BATCHES)
    with ThreadPoolExecutor(2) as pool:
        with server.paused():
            answers = [pool.submit(server.client.post, "/v1/check", json=check) for _ in range(2)]
            server.wait_for(BATCHES, batches + 2)
            server.workers[0].kill()
            server.wait_for("tabverify_worker_restarts_total", 1)
        assert [one.result().json() for one in answers] == [expected] * 2
    server.wait_for("tabverify_workers", 2)


def test_sigterm_finishes_what_is_in_flight_and_logs_no_table(start_server, check):
    server, body = start_server(), json.dumps(check).encode()
    workers = server.workers
    server.client.post("/v1/check?Oslo", json={**check, "statement": ["Oslo"]})
    with ThreadPoolExecutor(5) as pool, server.connect() as uploading:
        with server.paused():
            uploading.sendall(post_head(len(body)) + body[:10])
            answers = [pool.submit(server.client.post, "/v1/check", content=body) for _ in range(5)]
            server.wait_for("tabverify_queue_length", 3)
            with server.connect() as idle:
                idle.sendall(b"HEAD /health HTTP/1.1\r\nHost: x\r\n\r\n")
                idle.recv(1000)
                os.killpg(server.process.pid, signal.SIGTERM)  # workers too, as systemd does
                assert idle.recv(1) == b""  # so the shutdown has begun
        uploading.sendall(body[10:])
        assert uploading.recv(12) == b"HTTP/1.1 200"
        assert {one.result().status_code for one in answers} == {200}
    assert server.process.communicate(timeout=60) == ("", "")
    assert server.process.returncode == 0
    assert not any(worker.is_running() for worker in workers)


def test_workers_do_not_outlive_a_killed_server(start_server):
    server = start_server()
    assert len(server.workers) == 2
    server.process.kill()
    # They hold the server's standard error until they exit.
    assert server.process.communicate(timeout=60) == ("", "")


def test_a_port_in_use_is_one_line(server, run_serve):
    done = run_serve("--port", str(server.port))
    assert done.returncode == 2
    assert done.stderr == f"Error: cannot listen on 127.0.0.1 port {server.port}: Address already in use\n"


@pytest.mark.parametrize(
    ("option", "cause"), [("--bundle=nowhere", "no such bundle"), ("--host=", "host is empty")]
)
def test_a_bad_option_is_one_line(run_serve, option, cause):
    done = run_serve("--port=0", "--threads=1", option)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert cause in done.stderr


def test_a_missing_extra_is_named():
    code = "import sys; sys.modules['uvicorn'] = None; from tabverify.cli import main; main(['serve'])"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=60)
    assert done.returncode == 2
    assert ".[serve]" in done.stderr


def test_the_timeout_covers_an_unfinished_header(start_server):
    server, whole = start_server("--timeout", "1"), b"HEAD /health HTTP/1.1\r\nHost: x\r\n\r\n"
    with server.connect() as silent, server.connect() as first, server.connect() as second:
        first.sendall(whole[:-2])
        second.sendall(whole)
        assert second.recv(1000).startswith(b"HTTP/1.1 200")
        second.sendall(whole[:-2])
        for connection in (first, second):
            reply = connection.makefile("rb").read()
            assert reply.startswith(b"HTTP/1.1 408") and b"the header did not arrive" in reply
        assert silent.recv(1) == b""
