import pytest

from tabverify.readers import find_tables, parse_table

TABLE = "| Lake | Depth |\n|---|--:|\n| Tarn | 12 |\n"
ROWS = [["Lake", "Depth"], ["Tarn", "12"]]


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("**3.5** `m`", "3.5 m"),
        ("0.04**", "0.04**"),
        ("<0.01", "<0.01"),
        ("<LOD>", "<LOD>"),
        (r"a \| b", "a | b"),
        ("[Tarn](tarn.html) &amp; co", "Tarn & co"),
        (r"12<sup>1</sup><br>\*4", "12¹ *4"),
        ("12[^1]", "12¹"),
        ("m^2^", "m²"),
        (r"4.5 $\pm$ 0.2", "4.5 ± 0.2"),
        (r"$2 \times 10^{-3}$", "2 × 10⁻³"),
        ("$5_000 to $7", "$5_000 to $7"),
        ("deep_lake_2", "deep_lake_2"),
    ],
)
def test_cell_text(source, text):
    assert parse_table(f"| a | b |\n|-|-|\n| x | {source} |", "markdown").grid[1] == ("x", text)


@pytest.mark.parametrize(
    "text",
    [
        "Lake | Depth\n--- | ---\nTarn | 12",
        "Some words.\n" + TABLE + "More words.",
        "| Lake | Depth |\n| Tarn | 12 |",
        "| Lake | Depth |\n|---|\n| Tarn | 12",
        "+------+-------+\n| Lake | Depth |\n+======+=======+\n| Tarn | 12 |\n+------+-------+",
        "".join("    " + line for line in TABLE.splitlines(True)),
        "".join("> " + line for line in TABLE.splitlines(True)),
        f"```markdown\n{TABLE}```",
        TABLE.replace("\n", "\r\n"),
        "<table>\n<tr><th>Lake<th>Depth\n\n<tr><td>Tarn<td>12\n\n</table>\n\nWords.",
    ],
)
def test_ways_to_write_a_table(text):
    assert [found.rows for found in find_tables(text, "markdown")] == [ROWS]


def test_code_is_no_table():
    assert find_tables(f"```python\n{TABLE}```", "markdown") == []


def test_no_cell_or_row_is_dropped():
    table = parse_table(TABLE + "| Mere | 9 | dredged |\n| --- | --- |\n| - | - |", "markdown")
    assert table.grid[2:] == (("Mere", "9", "dredged"), ("-", "-", ""))


def test_names_captions_notes_and_positions():
    first = f"**Table 1.** Lakes\r\n\r\n*(in metres)*\r\n\r\n{TABLE}Source: survey.\n\n\\* Dry year.\n"
    second = f"## Ponds\n{TABLE}"
    third = f"{TABLE}\nTable 3: Pools\n"
    text = f"Intro.\n\n{first}\nIt is deep.\n\n{second}\nTable 1 shows lakes.\n\n{third}"
    tables = find_tables(text, "markdown")
    assert [(found.name, found.caption, found.legend) for found in tables] == [
        ("Table 1", "Lakes (in metres)", "Source: survey. * Dry year."),
        ("", "Ponds", ""),
        ("Table 3", "Pools", ""),
    ]
    assert [text[slice(*found.extent)] for found in tables] == [first, second, third]
    assert [text.splitlines()[found.line - 1] for found in tables] == ["| Lake | Depth |"] * 3


def test_a_caption_between_two_tables_is_the_second_one_s():
    assert [found.name for found in find_tables(f"{TABLE}\nTable 2. Ponds\n\n{TABLE}", "md")] == [
        "",
        "Table 2",
    ]


def test_captions_that_all_stand_below():
    tables = find_tables(f"{TABLE}\nTable 1. Lakes\n\n{TABLE}\nTable 2. Ponds\n", "md")
    assert [found.name for found in tables] == ["Table 1", "Table 2"]


@pytest.mark.parametrize("prose", ["**Tarn is the deepest lake.**", "*Tarn holds tens of millions of fish.*"])
def test_a_claim_after_or_before_a_table_is_not_its_caption_or_note(prose):
    (found,) = find_tables(f"{prose}\n\n{TABLE}\n{prose}", "markdown")
    assert (found.caption, found.legend) == ("", "")
