import subprocess
import sys

import pytest

from tabverify.errors import InputError, MissingFileError
from tabverify.readers import read_table, read_tables


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_other_encodings_need_the_option(tmp_path, encoding):
    path = tmp_path / "towns.CSV"
    path.write_text("Town,Inns\nZürich,4", encoding=encoding)
    with pytest.raises(InputError, match=r"towns\.CSV: .*--encoding"):
        read_table(path)
    assert read_table(path, encoding=encoding).grid[1] == ("Zürich", "4")


def test_picking_a_table_and_overriding_what_it_says(tmp_path):
    path = tmp_path / "inns.html"
    path.write_text(
        "<table><tr><td>a<td>b</table><table id=inns><caption>Table 7. Inns</caption>"
        "<tr><th>Town<th>Beds<tr><td>name<td>mean<tr><td>Ely<td>1,250</table>"
    )
    with pytest.raises(InputError, match=r"--table: 1 'a \| b', 2 'Table 7'"):
        read_table(path)
    with pytest.raises(InputError, match="no table 3"):
        read_table(path, table=3)
    assert {read_table(path, table=choice).grid for choice in (2, "2", "table 7", "inns")} == {
        read_tables(path)[1].grid
    }
    table = read_table(path, table=2, header_rows=2, decimal=",", caption="Beds")
    assert (table.header_rows, table.value(2, 1).number, table.caption) == ((0, 1), 1.25, "Beds")


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("a.csv", {}, "empty"),
        ("a.dat", {}, "--format"),
        ("a.xls", {}, "save it as .xlsx"),
        ("a.csv", {"format": "dat"}, "not a table format"),
        ("a.csv", {"encoding": "klingon"}, "not a known"),
    ],
)
def test_refusals(tmp_path, name, options, cause):
    (tmp_path / name).write_text("\n")
    with pytest.raises(InputError, match=cause):
        read_table(tmp_path / name, **options)


def test_a_missing_file_and_a_folder(tmp_path):
    with pytest.raises(MissingFileError, match=r"gone\.csv"):
        read_table(tmp_path / "gone.csv")
    with pytest.raises(InputError, match="cannot read"):
        read_table(tmp_path)


def test_csv_loads_no_other_format_s_parser():
    code = (
        "import sys; from tabverify.readers import parse_table; parse_table('a,b', 'csv');"
        "print({'lxml', 'openpyxl', 'markdown_it', 'pylatexenc', 'narwhals'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
