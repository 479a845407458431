import pytest

from tabverify import Verifier


@pytest.fixture(scope="session")
def verifier():
    return Verifier(threads=1)
