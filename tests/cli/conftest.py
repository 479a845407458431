import pytest
from click.testing import CliRunner

from tabverify.cli import main


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Run the command in this process, in a folder that holds rain.csv."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "rain.csv").write_text("City,Rain,Sun\nOslo,763,1668\nRome,586,2473\nLima,16,1230\n")
    return lambda *args, input=None: CliRunner().invoke(main, list(args), input=input, catch_exceptions=False)
