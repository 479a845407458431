import json
from itertools import islice

import pytest
from click.testing import CliRunner

from tabverify.bulk.timing import invented_requests
from tabverify.cli import main


@pytest.fixture(scope="session")
def batch():
    """Run `tabverify batch` in this process."""

    def run(*args, input=None):
        return CliRunner().invoke(main, ["batch", *map(str, args)], input=input, catch_exceptions=False)

    return run


@pytest.fixture(scope="session")
def requests_file(tmp_path_factory):
    """More requests than are answered before workers start. Every 25th lacks its statement."""
    path = tmp_path_factory.mktemp("requests") / "requests.jsonl"
    with path.open("w") as file:
        for id, (rows, statement) in enumerate(islice(invented_requests(), 120)):
            request = {"id": id, "table": {"rows": rows}, "statement": statement if id % 25 else None}
            print(json.dumps(request), file=file)
    return path


@pytest.fixture(scope="session")
def serial(batch, requests_file):
    """The answers of one process."""
    return batch(requests_file, "--threads=1").stdout_bytes
