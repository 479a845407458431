import subprocess
import sys
from pathlib import Path

import pytest

from tabverify.output.files import write_whole

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX limits, links and modes")


def test_a_page_that_cannot_be_written_whole_leaves_the_earlier_one(run):
    Path("a.md").write_text("The rain in Oslo is 763.")
    Path("page.html").write_text("the earlier page")
    code = "import resource as r, tabverify.cli as c; r.setrlimit(r.RLIMIT_FSIZE, (2000, 2000)); c.main()"
    command = [sys.executable, "-Bc", code, "audit", "a.md", "rain.csv", "--html", "page.html"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr) == (2, "Error: page.html: File too large\n")
    assert Path("page.html").read_text() == "the earlier page"
    assert {path.name for path in Path().iterdir()} == {"a.md", "page.html", "rain.csv"}


def test_a_link_and_a_private_mode_are_kept(tmp_path):
    target, link = tmp_path / "page.html", tmp_path / "latest.html"
    target.touch(0o600)
    link.symlink_to(target)
    write_whole(link, b"new")
    assert (link.is_symlink(), target.read_bytes(), target.stat().st_mode & 0o777) == (True, b"new", 0o600)


def test_an_audit_writes_its_ledger_and_refuses_a_bad_name_first(run):
    Path("a.md").write_text("The rain in Oslo is 736.")
    assert run("audit", "a.md", "rain.csv", "--ledger", "ledger.csv").exit_code == 1
    assert "refuted" in Path("ledger.csv").read_text("utf-8").splitlines()[1]
    run("audit", "a.md", "rain.csv", "--ledger", "ledger.XLSX")
    assert Path("ledger.XLSX").read_bytes().startswith(b"PK")
    assert "would overwrite rain.csv" in run("audit", "a.md", "rain.csv", "--ledger", "rain.csv").stderr
    assert ".xlsx or .csv" in run("audit", "none.md", "--ledger", "ledger.ods").stderr
