import pytest

from tabverify import Table


@pytest.fixture
def build():
    """Build a Table from rows separated by " // ", with cells separated by "|"."""
    return lambda text, **options: Table([row.split("|") for row in text.split(" // ")], **options)
