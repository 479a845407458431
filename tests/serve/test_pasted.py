"""Tables as the clipboard holds them."""

import pytest

from tabverify.errors import InputError
from tabverify.serve.pasted import is_only_a_table, pasted_tables

GRID = (("City", "Rain"), ("San Remo", "1,763"), ("Rome", "586"))
PASTES = {
    "Excel on Windows": "City\tRain\r\nSan Remo\t1,763\r\nRome\t586\r\n",
    "Excel, accounting format": "City\t Rain \r\nSan Remo\t 1,763 \r\nRome\t 586 \r\n",
    "Excel, a wrapped cell": 'City\tRain\r\n"San\nRemo"\t1,763\r\nRome\t586\r\n',
    "Google Sheets": "City\tRain\nSan Remo\t1,763\nRome\t586",
    "CSV": 'City,Rain\nSan Remo,"1,763"\nRome,586',
    "padded CSV": 'City,      Rain\nSan Remo,  "1,763"\nRome,      586',
    "a terminal": "City       Rain\nSan Remo  1,763\nRome        586\n",
    "a PDF viewer": "City Rain\nSan Remo 1,763\nRome 586",
    "Markdown": "| City | Rain |\n|---|--:|\n| San Remo | 1,763 |\n| Rome | 586 |",
    "HTML": "<table><tr><th>City<th>Rain<tr><td>San Remo<td>1,763<tr><td>Rome<td>586</table>",
    "LaTeX": r"\begin{tabular}{lr} City & Rain \\ San Remo & 1,763 \\ Rome & 586 \end{tabular}",
    "JSON": '[{"City": "San Remo", "Rain": "1,763"}, {"City": "Rome", "Rain": "586"}]',
}


@pytest.mark.parametrize("source", PASTES)
def test_every_paste_gives_the_same_table(source):
    (table,) = pasted_tables(PASTES[source], None)
    assert table.grid == GRID


@pytest.mark.parametrize(
    ("text", "grid"),
    [
        ("\t2023\t2024\r\nRevenue\t5\t6\r\n", (("", "2023", "2024"), ("Revenue", "5", "6"))),
        ("         2023  2024\nRevenue     5     6", (("", "2023", "2024"), ("Revenue", "5", "6"))),
        ("count\n42", (("count",), ("42",))),
        ("Month,Sales\nJan 2024,5", (("Month", "Sales"), ("Jan 2024", "5"))),
        ("Name,Role\nAnn Lee,Chair", (("Name", "Role"), ("Ann Lee", "Chair"))),
    ],
)
def test_a_blank_corner_one_column_or_no_figures_is_still_a_table(text, grid):
    assert pasted_tables(text, None)[0].grid == grid


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Item 2023 2024\nRevenue 4,125 4,646\nOther income 52\nCosts 3,052 3,391", "spaces do not show"),
        ("asdf", "does not read as a table"),
        ("asdf qwer\nzxcv\nuiop", "does not read as a table"),
        ("Revenue was 4,125 in 2023.\nIn 2024, it was 4,646.", "does not read as a table"),
    ],
)
def test_what_cannot_be_read_gets_a_plain_message(text, message):
    with pytest.raises(InputError, match=message):
        pasted_tables(text, None)


def test_a_table_is_told_from_prose():
    assert all(is_only_a_table(PASTES[source]) for source in ("Google Sheets", "CSV", "Markdown"))
    prose = [
        f"{PASTES['Markdown']}\n\nRome has 586",
        "Oslo, 763",
        "- North: $1.2M, up 12%\n- South: $0.9M, down 4%",
        "In 2023, sales were 5\nIn 2024, sales were 6",
    ]
    assert not any(map(is_only_a_table, prose))
