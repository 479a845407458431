import datetime
import io
import pickle
import re
import zipfile

import pytest
from openpyxl import Workbook
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH

from tabverify.errors import InputError
from tabverify.readers import parse_table
from tabverify.readers.number_formats import display

ACCOUNTING = '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)'


def read(book, **options):
    book.save(file := io.BytesIO())
    return parse_table(file.getvalue(), "xlsx", **options)


@pytest.mark.parametrize(
    ("number", "code", "text"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (0.125, "0.0%", "12.5%"),
        (0.125, "0%", "13%"),
        (12.5, '0.0"%"', "12.5%"),
        (2.675, "0.00", "2.68"),
        (0.5, "#.0#", "0.5"),
        (-1234.5, "#,##0.00", "-1,234.50"),
        (-0.001, "0.0", "0.0"),
        (-1234.5, "#,##0_);[Red](#,##0)", "(1,235)"),
        (-3, "0.0;[Red]0.0", "-3.0"),
        (0.03, "+0%;-0%", "+3%"),
        (-0.03, "+0%;-0%", "-3%"),
        (-0.03, '"▲"0%;"▼"0%', "-3%"),
        (1200, ACCOUNTING, "$1,200.00"),
        (-1200, ACCOUNTING, "$(1,200.00)"),
        (0, ACCOUNTING, "$-"),
        (9.5, "#,##0.00\\ [$€-407]", "9.50 €"),
        (9.5, "#,##0.00 USD", "9.50 USD"),
        (4_250_000, '0.0,,"M"', "4.3M"),
        (4_250, '[>=1000000]0.0,,"M";[>=1000]0.0,"K";0', "4.3K"),
        (2134, "00000", "02134"),
        (5551234, "000-0000", "555-1234"),
        (0.00031, "0.0E+00", "3.1E-04"),
        (1.25, "# ?/?", "1 1/4"),
        (1.5, "# ?/8", "1 4/8"),
        (7, "@", "7"),
        (7, ";;;", "7"),
        (45355, "mm-dd-yy", "2024-03-04"),
        (45355, "[$-809]d mmmm yyyy;@", "4 March 2024"),
        (45355, "mmm-yy", "Mar 2024"),
        (45355.5, "dd/mm/yyyy hh:mm", "2024-03-04 12:00"),
        (45355, '"Q1 "yyyy', "Q1 2024"),
        (45355, '"FY"yy', "FY2024"),
        (45355, '"Week of "dd/mm/yyyy', "Week of 2024-03-04"),
        (45355, 'yyyy"年"m"月"d"日"', "2024-03-04"),
        (45355.5, 'yyyy-mm-dd"T"hh:mm', "2024-03-04 12:00"),
        (-5, '0.0" (est)";[Red]0.0" (est)"', "-5.0 (est)"),
        (-5, '0;[Red]0" y-o-y"', "-5 y-o-y"),
        (-5, '0;"(est) "0', "-(est) 5"),
        (-5, "0;0-", "5-"),
        (-5, '"USD "0;"USD "(0)', "USD (5)"),
        (0.75, "h:mm AM/PM", "6:00 PM"),
        (1.5, "[h]:mm:ss", "36:00:00"),
        (83.45 / 86400, "mm:ss.00", "1:23.45"),
    ],
)
def test_numbers_read_as_displayed(number, code, text):
    assert display(number, code, WINDOWS_EPOCH) == text


def column(*cells, **options):
    book = Workbook()
    book.active.append(["Name", "Figure", "Bays"])
    for number, code in cells:
        book.active.append(["a", number, "1,2"])
        book.active.cell(book.active.max_row, 2).number_format = code
    return read(book, **options)


@pytest.mark.parametrize(
    ("number", "code", "amount", "shown", "unit"),
    [
        (0.116, "0%", 11.6, 12, "%"),
        (0.12, "0.0%", 12, None, "%"),
        (1.125, "General", 1.125, None, ""),
        (1.125, "0.000", 1.125, None, ""),
        (-1234.56, ACCOUNTING.replace(".00", ""), -1234.56, -1235, "$"),
        (4_250_000, '0.0,,"M"', 4_250_000, 4_300_000, ""),
        (4_250_000, '0.0,,"m"', 4_250_000, 4_300_000, ""),
        (4_250_400, "#,##0,", 4_250_400, 4_250_000, ""),
        (-0.4, "0", -0.4, 0, ""),
        (-5, '0;"(est) "0', -5, None, ""),
        (7.25, '"Level "0', 7.25, None, ""),
    ],
)
def test_a_cell_has_its_stored_value_and_its_displayed_form(number, code, amount, shown, unit):
    value = pickle.loads(pickle.dumps(column((number, code)))).value(1, 1)
    assert (value.amount, value.shown and value.shown.amount, value.unit) == (amount, shown, unit)


def test_a_caption_scales_both_forms_once():
    value = column((4.26, "0.0"), caption="in millions").value(1, 1)
    assert (value.amount, value.shown.amount) == (4.26e6, 4.3e6)
    assert column((4_250_000, "#,##0,"), caption="in thousands").value(1, 1).amount == 4_250_000


def test_a_code_is_no_number():
    assert column((2134, "00000")).value(1, 1) is None


def test_a_day_keeps_the_year_and_time_that_its_format_leaves_out():
    value = column((datetime.datetime(2024, 3, 4, 18), "d-mmm")).value(1, 1)
    assert (value.number % 1, value.date, value.shown.date) == (0.75, (2024, 3, 4), (None, 3, 4))


@pytest.mark.parametrize(("format_id", "serial", "text"), [(31, 45355, "2024-03-04"), (55, 0.5, "12:00:00")])
def test_east_asian_built_in_formats(format_id, serial, text):
    book = Workbook()
    book.active.append([serial])
    book.active["A1"].number_format = "0.00"
    book.active["A1"]._style.numFmtId = format_id
    assert read(book).grid == ((text,),)


@pytest.mark.parametrize("epoch", [WINDOWS_EPOCH, MAC_EPOCH])
def test_a_sheet_keeps_its_place_merges_and_formats(epoch):
    book = Workbook()
    book.epoch = epoch
    sheet = book.active
    sheet["B2"], sheet["B3"], sheet["C3"] = "Hives", datetime.date(2024, 3, 4), 0.125
    sheet["B4"], sheet["C4"] = True, CellRichText("12", TextBlock(InlineFont(vertAlign="superscript"), "1"))
    sheet["C3"].number_format = sheet["XFD1048576"].number_format = "0.0%"
    sheet.merge_cells("B2:H2")
    table = read(book)
    assert table.grid == (
        ("", "", ""),
        ("", "Hives", "Hives"),
        ("", "2024-03-04", "12.5%"),
        ("", "TRUE", "12¹"),
    )
    assert table.origin(1, 2) == (1, 1)


def test_sheets_are_listed_or_picked_and_hidden_or_empty_ones_do_not_count():
    book = Workbook()
    for name in ("2024", "1", "Lookup"):
        book.create_sheet(name).append([f"in {name}"])
    book["Lookup"].sheet_state = "hidden"
    with pytest.raises(InputError, match=r"2 tables; .*--table: 1 '2024', 2 '1'$"):
        read(book)
    assert [read(book, table=choice).name for choice in ("2024", "1", 1, "2")] == ["2024", "1", "2024", "1"]


def with_formula(saved_value, calculate_on_opening):
    book = Workbook()
    book.active.append([0, "=A1*2"])
    book.calculation.fullCalcOnLoad = calculate_on_opening
    book.save(file := io.BytesIO())
    source = zipfile.ZipFile(file)
    with zipfile.ZipFile(edited := io.BytesIO(), "w") as archive:
        for name in source.namelist():
            archive.writestr(
                name, re.sub(rb"</f>.*?</c>", b"</f><v>%b</v></c>" % saved_value, source.read(name))
            )
    return edited.getvalue()


def test_a_formula_gives_its_saved_value():
    assert parse_table(with_formula(b"0", False), "xlsx").grid == (("0", "0"),)


@pytest.mark.parametrize("placeholder", [b"", b"0"])
def test_a_formula_that_was_never_calculated_is_neither_blank_nor_zero(placeholder):
    with pytest.raises(InputError, match="formula in B1"):
        parse_table(with_formula(placeholder, True), "xlsx")


@pytest.mark.parametrize(("data", "cause"), [(b"a,b", "not an XLSX"), (b"\xd0\xcf\x11\xe0", "password")])
def test_other_files_are_refused(data, cause):
    with pytest.raises(InputError, match=cause):
        parse_table(data, "xlsx")
