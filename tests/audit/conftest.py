from types import SimpleNamespace

import pytest

from tabverify import Result, Verifier
from tabverify.audit import audit_text


class Agreeing:
    """Finds every statement entailed, so that a test sees the claims as found and not as judged."""

    bundle = SimpleNamespace(members=[])

    def stream(self, pairs):
        return (Result(statement, "entailed", {"entailed": 1.0}, (), "") for _, statement in pairs)


@pytest.fixture(scope="session")
def found():
    return lambda text, **options: audit_text(Agreeing(), text, **options)


@pytest.fixture(scope="session")
def verifier():
    return Verifier(threads=1)


@pytest.fixture(scope="session")
def results():
    return [["", "2023", "2024"], ["Revenue", "4,125", "4,646"], ["Costs", "3,052", "3,391"]]


@pytest.fixture(scope="session")
def regions():
    return [["Region", "Stores", "Staff"], ["Europe", "182", "2,960"], ["Asia", "90", "1,310"]]
