import csv
import io

import pytest
from openpyxl import load_workbook

from tabverify import Table
from tabverify.output.ledger import ledger_csv, ledger_xlsx


def csv_rows(report):
    return list(csv.reader(io.StringIO(ledger_csv(report).decode("utf-8-sig"))))


def cells(report):
    return list(load_workbook(io.BytesIO(ledger_xlsx(report))).active.iter_rows())


def test_each_figure_is_a_row_and_so_is_a_claim_that_its_figures_do_not_tell(report):
    rows = csv_rows(report)
    assert rows == [[cell.value or "" for cell in row] for row in cells(report)]
    assert [row[1:3] for row in rows[1:]] == [
        ["4,000,000", "confirmed"],
        ["4,011,000", "confirmed"],
        ["3,101,000", "refuted"],
        ["more", "confirmed"],
        ["31%", "untraced"],
        ["49", "confirmed"],
        ["", "refuted"],
        ["", "not read"],
    ]
    flag = dict(zip(rows[0], rows[3], strict=True))
    assert (flag["Place"], flag["Expected"]) == ("line 67, “Findings”", "3,011,000")
    assert flag["Table"] == "Table 1: Results, in dollars"
    assert flag["Cells"] == "Cost of sales, December 2024: 3,011,000"


@pytest.mark.parametrize("text", ["=1+1", "+5.3%", "-4", "@SUM(A1)", "#N/A", "007", "1/2", "a\x07b"])
def test_users_text_stays_text(make_report, text):
    table = Table([["a", "b"], ["c", "1"]], name=text)
    figure = (text, "refuted", text, text, [(0, 1, 1)])
    report = make_report(f"It is {text}", [table], [(text, "refuted", "", [figure])], "text")
    shown = text.replace("\x07", "\ufffd")
    row = cells(report)[1]
    assert [row[n].value for n in (1, 3, 4, 7)] == [shown] * 4
    assert {cell.data_type for cell in row} == {"s"}
    assert csv_rows(report)[1][1] == (f"'{text}" if text[0] in "=+-@" else shown)
