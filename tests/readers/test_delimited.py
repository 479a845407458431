import pytest

from tabverify.errors import InputError
from tabverify.readers import parse_table

PLAIN = (("Kiln", "Load"), ("North", "12"), ("South", "7"))


@pytest.mark.parametrize(
    "text",
    [
        "Kiln,Load\nNorth,12\nSouth,7",
        "Kiln;Load\r\nNorth;12\r\nSouth;7\r\n",
        "Kiln\tLoad\rNorth\t12\rSouth\t7\r",
        "Kiln | Load\nNorth | 12\nSouth | 7\n\n\n",
        "\ufeffKiln,Load\nNorth,12\nSouth,7",
        "sep=:\nKiln:Load\nNorth:12\nSouth:7",
        '\ufeff"sep=;"\r\nKiln;Load\nNorth;12\nSouth;7',
        '"Kiln", "Load"\n"North", "12"\n"South", "7"',
        '"Kiln" , "Load" \n"North" , "12" \n"South" , "7" ',
    ],
)
@pytest.mark.parametrize("format", ["csv", "tsv"])
def test_dialects(text, format):
    assert parse_table(text.encode(), format).grid == PLAIN


@pytest.mark.parametrize(
    ("text", "last_row"),
    [
        ("Kiln;Load\nNorth;12,5\nSouth;7,25", ("South", "7,25")),
        ("Load, gross;Load, net\n1,5;2,5\n3,5;4,5", ("3,5", "4,5")),
        ("Kilns, by site\nMay, 2031\nKiln;Load\nNorth;1,5", ("North", "1,5")),
        ("Kiln,Fuels\nNorth,gas;oil;wood\nSouth,gas;oil;coal", ("South", "gas;oil;coal")),
        ('Kiln,"Fuel; main"\nNorth,"gas; oil"\nSouth,"gas; coal"', ("South", "gas; coal")),
        ('Kiln;"Fuel, main"\nNorth;"gas, oil"', ("North", "gas, oil")),
        ("Load\n1,200\n3,400", ("3,400",)),
        ("Kiln,Load,Note\nNorth,12,hot\nSouth", ("South", "", "")),
        ("Kiln,Load\nNorth,12\nSouth,7,relined", ("South", "7", "relined")),
        ('Kiln,Note\nNorth,"a ""big""\nload"', ("North", 'a "big" load')),
        ('Kiln,Flue\nNorth,12"\nSouth,8"', ("South", '8"')),
        ('Kiln\tNote\nNorth\t"Big" one\nSouth\t"Old', ("South", '"Old')),
        ('Zone,Code,Post\nNA,02134,="00501"', ("NA", "02134", "00501")),
    ],
)
def test_cells_are_split_where_meant(text, last_row):
    assert parse_table(text, "csv").grid[-1] == last_row


def test_title_and_empty_rows_keep_their_place():
    assert parse_table("Kiln report\n\nKiln,Load\n\nNorth,12", "csv").grid[4] == ("North", "12")


def test_a_code_fence_is_not_part_of_the_table():
    assert parse_table("```csv\nKiln,Load\nNorth,12\nSouth,7\n```\n", "csv").grid[1:] == PLAIN


def test_among_semicolons_a_lone_point_before_three_digits_needs_evidence_or_the_option():
    text = "Kiln;Load\nNorth;1.250\nSouth;980"
    with pytest.raises(InputError, match=r"row 2: .*1\.250.*--decimal"):
        parse_table(text, "csv")
    assert parse_table(text, "csv", decimal=",").value(1, 1).number == 1250
    assert parse_table(text + ",5", "csv").value(1, 1).number == 1250
    assert parse_table(text + ".5", "csv").value(1, 1).number == 1.25


def test_a_stray_quote_does_not_swallow_rows():
    with pytest.raises(InputError, match=r"line 3: .*quote"):
        parse_table('Kiln,Load\nNorth,12\n"South,7\nEast,9\n', "csv")


def test_an_unquoted_thousands_comma_is_refused():
    with pytest.raises(InputError, match=r"row 3 .*1,200"):
        parse_table("Kiln,Load,Crew\nNorth,900,4\nSouth,1,200,5\nEast,750,3", "csv")
