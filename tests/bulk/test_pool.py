import os
import signal
import subprocess
import sys
import threading
from itertools import count, islice

import pytest

from tabverify.bulk.answers import Answers
from tabverify.bulk.lines import Chunk, Line
from tabverify.bulk.pool import SOLO_LINES, answer_locally
from tabverify.errors import BundleError, TabverifyError

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="these workers are forked")


def numbered(numbers, more=True):
    return (Chunk([Line(number, b"")], more) for number in numbers)


def process_id(lines):
    return Answers(b"%d" % os.getpid(), lines[0].number, 0)


def test_workers_give_the_answers_of_one_process(batch, requests_file, serial):
    assert batch(requests_file, "--workers=3", "--batch-size=4").stdout_bytes == serial
    assert serial.count(b"\n") == 120 and serial.count(b'"error"') == 5


@pytest.mark.parametrize(
    ("lines", "more", "alone"), [(SOLO_LINES, True, True), (99, False, True), (99, True, False)]
)
def test_workers_start_only_when_lines_queue(lines, more, alone):
    found = list(answer_locally(process_id, numbered(range(lines), more), workers=2))
    assert [one.requests for one in found] == list(range(lines))
    assert (int(found[-1].text) == os.getpid()) == alone


def test_an_endless_input_is_read_only_a_little_ahead():
    numbers = count()
    answers = answer_locally(process_id, numbered(numbers), workers=2)
    assert len(list(islice(answers, 200))) == 200
    answers.close()
    assert next(numbers) <= 208


def test_a_killed_worker_is_an_error_and_no_gap():
    def dying(lines):
        if lines[0].number == 80:
            os.kill(os.getpid(), signal.SIGKILL)
        return process_id(lines)

    found = []
    with pytest.raises(TabverifyError, match="worker was killed"):
        found.extend(one.requests for one in answer_locally(dying, numbered(range(99)), workers=2))
    assert SOLO_LINES <= len(found) <= 80 and found == list(range(len(found)))


def test_a_workers_own_error_reaches_the_caller():
    def failing(lines):
        if lines[0].number == 80:
            raise BundleError("damaged bundle")
        return process_id(lines)

    with pytest.raises(BundleError, match="damaged bundle"):
        list(answer_locally(failing, numbered(range(99)), workers=2))


def test_stopping_does_not_wait_for_busy_workers():
    def stuck(lines):
        return signal.pause() if lines[0].number > SOLO_LINES else process_id(lines)

    answers = answer_locally(stuck, numbered(count()), workers=2)
    worker = int(list(islice(answers, SOLO_LINES + 1))[-1].text)
    with pytest.raises(KeyboardInterrupt):
        answers.throw(KeyboardInterrupt)
    with pytest.raises(ProcessLookupError):
        os.kill(worker, 0)


def test_a_pipe_is_answered_as_lines_arrive_and_workers_end_with_their_parent(requests_file, serial):
    requests, expected = requests_file.read_bytes().splitlines(True), serial.splitlines(True)
    command = [sys.executable, "-m", "tabverify", "batch", "-", "--workers=2", "--batch-size=4"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        watchdog = threading.Timer(120, process.kill)
        watchdog.start()
        try:
            for start, end in [(0, 1), (1, 119), (119, 120)]:  # before workers, a burst, with workers
                process.stdin.write(b"".join(requests[start:end]))
                process.stdin.flush()
                assert [process.stdout.readline() for _ in range(start, end)] == expected[start:end]
        finally:
            watchdog.cancel()
            process.kill()
        assert process.stdout.read() == b""  # it ends only when no worker holds it open
