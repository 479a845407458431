"""What a host application relies on. tests/runtime covers a plain fork, pickle and container quotas."""

import asyncio
import gc
import os
import subprocess
import sys
import weakref
from itertools import islice

import pytest

from tabverify import Table, Verifier
from tabverify.bulk.timing import invented_requests

REQUESTS = list(islice(invented_requests(), 24))
linux = pytest.mark.skipif(sys.platform != "linux", reason="needs fork and CPU affinity")


def run(code):
    command = [sys.executable, "-c", f"REQUESTS = {REQUESTS[:6]}\n{code}"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    return done.returncode, done.stdout, done.stderr


@pytest.fixture
def frequent_switches():
    before = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    yield
    sys.setswitchinterval(before)


def test_asyncio_tasks_sharing_a_cold_verifier_and_cold_tables_get_the_serial_results(frequent_switches):
    verifier = Verifier(threads=1)
    tables = [Table(rows) for rows, _ in REQUESTS[:4]]
    pairs = [(table, statement) for table in tables for _, statement in REQUESTS[:12]]

    async def together():
        return await asyncio.gather(*(asyncio.to_thread(verifier.check, *pair) for pair in pairs))

    shared, serial = asyncio.run(together()), Verifier(threads=1)
    assert shared == [serial.check(table.grid, statement) for table, statement in pairs]


def test_the_verifier_keeps_no_table_alive():
    verifier, tables = Verifier(threads=1), [Table(rows) for rows, _ in REQUESTS]
    verifier.check_pairs(zip(tables, [statement for _, statement in REQUESTS], strict=True))
    watched = list(map(weakref.ref, tables))
    del tables
    gc.collect()
    assert [table() for table in watched] == [None] * len(REQUESTS)


@linux
def test_default_threads_follow_the_affinity():
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        assert Verifier().threads == 1
    finally:
        os.sched_setaffinity(0, cores)


@linux
def test_a_fork_while_other_threads_are_checking():
    code = """
import os, signal, threading, warnings
from tabverify import Verifier
warnings.simplefilter("ignore", DeprecationWarning)  # about this very thing
verifier, done = Verifier(threads=2), threading.Event()
expected = verifier.check_pairs(REQUESTS)
def keep_busy():
    while not done.is_set():
        verifier.check_pairs(REQUESTS)
threading.Thread(target=keep_busy).start()
statuses = []
for _ in range(3):
    if os.fork() == 0:
        signal.alarm(60)
        os._exit(verifier.check_pairs(REQUESTS) != expected)
    statuses.append(os.wait()[1])
done.set()
print(statuses)
"""
    assert run(code) == (0, "[0, 0, 0]\n", "")


def test_the_library_prints_nothing_and_leaves_the_host_as_it_was():
    code = """
import gc, logging, signal, sys
def state():
    handlers = [signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)]
    return logging.root.handlers[:], logging.root.level, handlers, sys.excepthook, gc.get_threshold()
before = state()
from tabverify import TabverifyError, Verifier
from tabverify.readers import parse_table
verifier = Verifier(device="auto")
verifier.check_pairs(REQUESTS)
sources = {
    "csv": "City,Rain\\nOslo,1e999\\nRome,0",
    "html": "<table><tr><td>Rain<b><tr><td>763</i>",
    "latex": r"\\begin{tabular}{ll} \\unheard{City} & $Rain \\\\ Oslo & 763 \\end{tabular}",
    "markdown": "no table",
}
for format, text in sources.items():
    try:
        verifier.check(parse_table(text, format), "Oslo has twice the rain of Rome.")
    except TabverifyError:
        pass
assert state() == before and gc.isenabled()
ours = [logging.getLogger(name) for name in logging.root.manager.loggerDict if name.startswith("tabverify")]
assert not any(logger.handlers or logger.level for logger in ours)
"""
    assert run(code) == (0, "", "")
