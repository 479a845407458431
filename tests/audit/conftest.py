import pytest

from tabverify import Verifier
from tabverify.audit import audit_text


@pytest.fixture(scope="session")
def found(verifier):
    return lambda text, **options: audit_text(verifier, text, **options)


@pytest.fixture(scope="session")
def verifier():
    return Verifier(threads=1)


@pytest.fixture(scope="session")
def results():
    return [["", "2023", "2024"], ["Revenue", "4,125", "4,646"], ["Costs", "3,052", "3,391"]]


@pytest.fixture(scope="session")
def regions():
    return [["Region", "Stores", "Staff"], ["Europe", "182", "2,960"], ["Asia", "90", "1,310"]]
