"""Small inputs that ask for enormous tables are refused before they take memory."""

import io
import tracemalloc
import zipfile

import pytest

from tabverify import limits
from tabverify.errors import LimitError
from tabverify.readers import find_tables, read_table

HUGE = 10**9
DEEP = limits.MAX_DEPTH + 1


def tabular(body):
    return rf"\begin{{tabular}}{{l}}{body}\end{{tabular}}"


def refused_in_little_memory(content, format):
    tracemalloc.start()
    try:
        with pytest.raises(LimitError, match="limit"):
            find_tables(content, format)
        return tracemalloc.get_traced_memory()[1] < 64 * 2**20
    finally:
        tracemalloc.stop()


CASES = {
    "colspan": ("html", f"<table><tr><td colspan={HUGE}>a"),
    "long colspan": ("html", f"<table><tr><td colspan={'9' * 5000}>a"),
    "rowspan": ("html", f"<table><tr><td rowspan={HUGE}>a"),
    "one wide row": ("html", "<table><tr><td colspan=50000>a" + "<tr><td>b" * 200),
    "many wide tables": ("html", ("<table><tr><td colspan=50000>a" + "<tr>" * 60 + "</table>") * 50),
    "html depth": ("html", "<table><tr><td>" + "<div>" * DEEP + "a"),
    "depth past the parser's own": ("html", "<table><tr><td>" + "<div>" * 5000 + "a"),
    "xml depth": ("xml", "<a>" * 5000 + "</a>" * 5000),
    "colnum": (
        "xml",
        f'<tgroup><colspec colname="a" colnum="{HUGE}"/><row><entry colname="a"/></row></tgroup>',
    ),
    "col-end": ("xml", f'<table><row><cell text="a" col-start="0" col-end="{HUGE}"/></row></table>'),
    "multicolumn": ("latex", tabular(rf"\multicolumn{{{HUGE}}}{{c}}{{a}}")),
    "braces": ("latex", tabular("{" * DEEP + "}" * DEEP)),
    "endless macro": ("latex", r"\newcommand{\a}{\a\a}" + tabular(r"\a")),
    "doubling macro": ("latex", r"\newcommand{\a}[1]{#1#1}" + tabular(r"\a{" * 60 + "x" + "}" * 60)),
    "csv": ("csv", "a," * 5000 + "\n" + "b\n" * 5000),
    "markdown": ("markdown", "|a" * 5000 + "\n" + "|b\n" * 5000),
    "json depth": ("json", "[" * 100_000),
    "json keys": ("json", str([{f"k{n}": 1} for n in range(3000)]).replace("'", '"')),
}


@pytest.mark.parametrize("name", CASES)
def test_text_past_a_limit(name):
    format, content = CASES[name]
    assert refused_in_little_memory(content, format)


@pytest.mark.parametrize(
    "rows",
    [
        b'<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>',
        b" " * 10_000_000,
    ],
    ids=["far cell", "expands"],
)
def test_a_workbook_past_a_limit(writers, rows):
    source = zipfile.ZipFile(io.BytesIO(writers["table.xlsx"][0]([["a"]], [], 1)))
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name in source.namelist():
            archive.writestr(name, source.read(name).replace(b"</sheetData>", rows + b"</sheetData>"))
    assert refused_in_little_memory(file.getvalue(), "xlsx")


def test_a_file_past_the_limit_on_bytes(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 10)
    (tmp_path / "a.csv").write_text("a,b\n" * 3)
    with pytest.raises(LimitError, match=r"a\.csv"):
        read_table(tmp_path / "a.csv")


def test_a_million_cells_are_within_the_limits():
    (found,) = find_tables(("a," * 99 + "a\n") * 10_000, "csv")
    assert sum(map(len, found.rows)) == 1_000_000
