"""Several tables in one text, ditto marks, and columns that only spaces part."""

import random

import pytest

from tabverify.errors import InputError
from tabverify.readers import find_tables, parse_table

KILNS = "Kiln,Load\nNorth,12\nSouth,7\n"


def grids(text, format="csv"):
    return [[row for row in found.rows if any(row)] for found in find_tables(text, format)]


@pytest.mark.parametrize(
    "second",
    [
        "Fuel,Cost\nGas,40\nOil,55",
        "Kiln,Load\nNorth,14\nSouth,9",
        "Last year\nKiln,Load\nNorth,14",
        "Fuels\n\nFuel,Cost,Share\n\nGas,40,3%",
        ",2023,2024\nGas,40,45",
        "Crew,Shift\nAda,Night\nBo,Day",
    ],
)
@pytest.mark.parametrize("gap", ["\n", ",,\n", "\n\n", "\nSource: the log\n\n"])
@pytest.mark.parametrize("delimiter", ",\t;")
def test_two_tables_are_never_merged(second, gap, delimiter):
    text = (KILNS + gap + second).replace(",", delimiter)
    first, last = grids(text)
    assert first[:3] == [line.split(",") for line in KILNS.split()]
    assert last == [line.split(",") for line in second.split("\n") if line]
    with pytest.raises(InputError, match="2 tables"):
        parse_table(text, "csv")


@pytest.mark.parametrize(
    "text",
    [
        f"{KILNS}\nTotal,19",
        f"{KILNS}\nOld kilns\nEast,3\nWest,4",
        f"{KILNS}\nEast,n/a\nWest,4\nHill,5",
        f"{KILNS}\nSource,The log\nNote,Rounded\nKey,None",
        f"Site:,Ely\nYear:,2031\n\n{KILNS}",
        KILNS.replace("\n", "\n\n"),
        "Year,Load\n2021,4\n2022,5\n\n2023,6\n2024,7",
        "Crew,Shift\nAda,Night\nBo,Day\n\nCy,Day\nDi,Night\nEd,Day",
    ],
)
def test_a_blank_row_alone_parts_nothing(text):
    assert len(grids(text)) == 1


@pytest.mark.parametrize("delimiter", "\t,")
@pytest.mark.parametrize("n_dittos", [1, 2, 3])
def test_ditto_marks_repeat_the_cell_above(delimiter, n_dittos):
    text = "Kiln,Fuel,Crew,Load\nA,Gas,Ada,1\n" + 'B,",",2\n' * n_dittos + "C,Oil,Bo,3"
    assert grids(text.replace(",", delimiter))[0][2:] == [
        *[["B", "Gas", "Ada", "2"]] * n_dittos,
        ["C", "Oil", "Bo", "3"],
    ]


@pytest.mark.parametrize("cell", ["\nhot", "hot\n", ",", "\t"])
@pytest.mark.parametrize("delimiter", "\t,")
def test_a_quote_that_opens_a_cell_is_no_ditto(cell, delimiter):
    rows = [["Kiln", "Note", "Load"], ["A", f'"{cell}"', "1"], ["B", "cold", "2"]]
    assert grids("\n".join(map(delimiter.join, rows)))[0][1] == ["A", cell, "1"]


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        (
            "Kiln Load Crew\nNorth yard 1,200 4\nSouth 950 (3)",
            "Kiln|Load|Crew/North yard|1,200|4/South|950|(3)",
        ),
        (
            "In thousands 2024 2023\nNet fees $ 1,200 $ 900\nTax 12 % —",
            "In thousands|2024|2023/Net fees|$1,200|$900/Tax|12%|—",
        ),
        ("2024 2023\nFees 12 9\nTax 3 2", "|2024|2023/Fees|12|9/Tax|3|2"),
        ("Kiln Net load (t)\nNorth 12\nSouth 7", "Kiln|Net load (t)/North|12/South|7"),
        (
            "Kiln    Main fuel  Load\n----    ----\nNo 1    Gas          12\nNo 2                  7",
            "Kiln|Main fuel|Load/No 1|Gas|12/No 2||7",
        ),
        ("       load  crew\nNorth    12     4\nSouth     7     3", "|load|crew/North|12|4/South|7|3"),
        ("Kiln name\nKiln 1\nKiln 2", "Kiln name/Kiln 1/Kiln 2"),
        ("Load\n12 042\n11 630", "Load/12 042/11 630"),
        ("Kiln,   Load\nNorth,  12\nSouth,  7", "Kiln|Load/North|12/South|7"),
    ],
)
def test_columns_split_by_spaces(text, rows):
    assert grids(text, "text") == [[row.split("|") for row in rows.split("/")]]


@pytest.mark.parametrize(
    "text",
    [
        "Kiln Load Crew\nNorth 12 4\nSouth 7\nEast 9 3",
        "Kiln Load Crew\nNorth 1 200 4\nSouth 2 950 3",
        "Kiln Net Load Crew Size\nNorth 12 4\nSouth 7 3",
        "Kiln Load Fuel Crew\nNorth 12 Gas 4\nSouth 7 Oil 3",
        "Kiln  Load  Crew\nNorth  12  4\nThe south yard  7\nEast  9  3",
    ],
)
def test_spaces_that_leave_a_column_in_doubt_are_refused(text):
    with pytest.raises(InputError, match=r"line \d: spaces do not show .* a tab"):
        parse_table(text, "csv")


def test_lined_up_tables_are_read_back():
    rng = random.Random(0)
    for _ in range(100):
        width = rng.randint(2, 5)
        rows = [["Kiln", *(rng.choice(["Load", "Net cost"]) for _ in range(width))]]
        rows += [[f"Yard {n}", *(f"{rng.randint(0, 99_999):,}" for _ in range(width))] for n in range(4)]
        rows[rng.randint(1, 4)][rng.randint(1, width - 1)] = ""
        text = "\n".join(row[0].ljust(8) + "".join(cell.rjust(11) for cell in row[1:]) for row in rows)
        assert grids(text) == [rows]
