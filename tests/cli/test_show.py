import json
from pathlib import Path


def understood(run, *args):
    table = json.loads(run("show", *args, "--json").stdout)
    return table, {(cell["row"], cell["col"]): cell for cell in table["cells"]}


def test_json_gives_each_figure_signed_and_unscaled(run):
    Path("t.csv").write_text('Results (in millions),,\n,2024,Paid\nProfit,"(1,820)",2024-03-05\n')
    table, cells = understood(run, "t.csv")
    assert table["header_rows"] == [1] and len(cells) == 9
    assert (cells[2, 1]["text"], cells[2, 1]["number"], cells[2, 1]["scale"]) == ("(1,820)", -1820, 1e6)
    assert (cells[2, 2]["number"], cells[2, 2]["date"]) == (None, [2024, 3, 5])
    assert (cells[2, 0]["number"], cells[1, 1]["number"]) == (None, 2024)


def test_options_override_the_reading(run):
    Path("t.dat").write_bytes("Town;Area\nall;land\nMalmö;1.234\n".encode("cp1252"))
    options = ["--format=csv", "--encoding=cp1252", "--header-rows=2", "--decimal=,", "--caption=Towns"]
    table, cells = understood(run, "t.dat", *options)
    assert (table["header_rows"], table["caption"]) == ([0, 1], "Towns")
    assert (cells[2, 0]["text"], cells[2, 1]["number"]) == ("Malmö", 1234)


def test_one_of_several_tables_is_picked_or_they_are_listed(run):
    Path("t.md").write_text("| a | b |\n|-|-|\n| x | 1 |\n\ntext\n\n| c | d |\n|-|-|\n| y | 2 |\n")
    assert "--table" in run("show", "t.md").stderr
    for option in ("--table", "--sheet"):
        assert understood(run, "t.md", option, "2")[1][1, 1]["number"] == 2


def test_the_overview_names_roles_and_what_it_leaves_out(run):
    rows = "".join(f"part {n},2%\n" for n in range(50))
    Path("t.csv").write_text(f"Item,Share\n{rows}Total,100%\n")
    text = run("show", "t.csv").stdout
    assert all(part in text for part in ["header 0", "total 51", "number (%)", "Not shown: 19 rows."])
    everything = run("show", "t.csv", "--all").stdout
    assert "Not shown" not in everything and "part 40" in everything
