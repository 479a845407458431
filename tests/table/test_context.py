import pytest

from tabverify import Table


def numbers(table, col=1):
    return [value and value.number for value in (table.value(row, col) for row in table.body_rows)]


@pytest.mark.parametrize(
    ("caption", "label", "cell", "amount", "unit"),
    [
        ("(in millions, except per share)", "Net loss", "(182)", -182e6, "$"),
        ("(in millions, except per share)", "Diluted earnings per share", "$2.10", 2.1, "$"),
        ("(in millions, except per share)", "Diluted shares", "40", 40e6, ""),
        ("(in millions, except per share)", "Shares used in per share amounts", "40", 40e6, ""),
        ("(in millions, except share and per share data)", "Diluted shares", "40", 40, ""),
        ("(in millions, except share and per share data)", "Share-based pay", "40", 40e6, "$"),
        ("(in millions, except shares in thousands)", "Weighted average shares", "40", 40e3, ""),
        ("(dollars in millions, shares in thousands)", "Basic shares", "40", 40e3, ""),
        ("(in millions, except vessels)", "Vessels", "40", 40, ""),
        ("(in millions, except employees)", "Employee costs", "40", 40e6, "$"),
        ("in millions", "Employees", "4,100", 4100, ""),
        ("USD millions", "Customers", "4,100", 4100, ""),
        ("in millions", "Payments to employees", "41", 41e6, "$"),
        ("in millions", "Net debt / EBITDA", "1.8", 1.8, ""),
        ("£m", "Dividend per share (p)", "5.1", 0.051, "£"),
        ("in millions", "Basic EPS", "0.14", 0.14, ""),
        ("in millions", "Diluted", "0.14", 0.14, ""),
        ("in millions", "Margin", "12.5%", 12.5, "%"),
        ("in millions", "Growth (%)", "12.5", 12.5, "%"),
        ("in millions", "Operating margin", "12.5", 12.5, ""),
        ("in millions", "Gross margin", "82", 82e6, "$"),
        ("in millions", "Current ratio", "1.5", 1.5, ""),
        ("in millions", "Interest rate swaps", "15", 15e6, "$"),
        ("in millions", "Tax at 21%", "15", 15e6, "$"),
        ("in millions", "Fixed price", "15", 15e6, "$"),
        ("in millions", "Year founded", "1999", 1999, ""),
        ("in millions", "Backlog", "$1.2bn", 1.2e9, "$"),
        ("in millions", "Orders (thousands)", "15", 15e3, ""),
        ("in millions", "Euro area", "15", 15e6, "$"),
        ("in millions", "Three to six months", "15", 15e6, "$"),
        ("Results (£ million)", "Rent", "15", 15e6, "£"),
        ("US$'000", "Rent", "15", 15e3, "$"),
        ("Deals over $5 million", "Rent", "15", 15, ""),
        ("Cases per million", "Rent", "15", 15, ""),
        ("Thousands flee the storm", "Rent", "15", 15, ""),
    ],
)
def test_scale_reaches_only_amounts(caption, label, cell, amount, unit):
    value = Table([["", "2024"], ["Sales", "$500"], [label, cell]], caption=caption).value(2, 1)
    assert (value.amount, value.unit) == (pytest.approx(amount), unit)


@pytest.mark.parametrize(
    ("heading", "cell", "amount", "unit"),
    [
        ("Population (millions)", "4.2", 4.2e6, ""),
        ("Params (M)", "95", 95e6, ""),
        ("Sales €m", "95", 95e6, "€"),
        ("Height (m)", "95", 95, "m"),
        ("Temperature (K)", "298", 298, "K"),
        ("latency_ms", "6", 6, "ms"),
        ("Lead (µg/L)", "3", 3, "µg/L"),
        ("Budget (USD)", "3", 3, "$"),
        ("Yield (%)", "41.2 ± 1.3", 41.2, "%"),
        ("Win %", ".733", 0.733, ""),
        ("Ratio (95% CI)", "0.68 (0.5–0.8)", 0.68, ""),
        ("1 to 3 years", "45", 45, ""),
        ("Author(s)", "3", 3, ""),
        ("Sales excluding fuel ($m)", "95", 95e6, "$"),
        ("Gold (koz)", "9", 9, "koz"),
        ("Coal (Mt)", "9", 9, "Mt"),
        ("Visits ('000)", "9", 9e3, ""),
        ("Gas (million m3)", "9", 9e6, "m³"),
        ("Revenue", "10m", 10e6, ""),
        ("Depth", "10m", 10, "m"),
    ],
)
def test_header_gives_scale_and_unit(heading, cell, amount, unit):
    value = Table([["Name", heading], ["Ash", cell]]).value(1, 1)
    assert (value.amount, value.unit) == (pytest.approx(amount), unit)


def test_scale_skips_percent_note_and_year_columns(build):
    table = build(
        "$ million|Note|2024|% change|Due // Rent|3|50|4.5|2027 // Pay|4|60|1.5|2030 // Tax|5|9|2.0|2031"
    )
    assert [table.value(1, col).amount for col in range(1, 5)] == [3, 50e6, 4.5, 2027]


def test_caption_scales_only_its_subject(build):
    table = build("Town|Population|Area // Ash|4.2|310", caption="Population in millions")
    assert (table.value(1, 1).amount, table.value(1, 2).amount) == (4.2e6, 310)


def test_section_of_per_share_figures(build):
    table = build("(in millions)|2024 // Per share:| // Book value|18.43 // Net income|420")
    assert (table.value(2, 1).amount, table.value(3, 1).amount) == (18.43, 420e6)


def test_line_that_a_total_adds_up_is_an_amount(build):
    assert build("$m|2024 // Stores|312 // Online|45 // Total|357").value(1, 1).amount == 312e6
    assert build("$m|2024 // Sales|357 // Stores|312").value(2, 1).amount == 312


def test_unit_column(build):
    table = build("Measure|Unit|2024 // Sales|$m|50 // Churn|%|4 // Water|million m3|9")
    assert [(v.amount, v.unit) for v in table.column_values(2)[1:]] == [(50e6, "$"), (4, "%"), (9e6, "m³")]


@pytest.mark.parametrize(
    "text", ["Event, n (%)|Drug|p // Rash", "|Drug|p // Female, n (%)", "|Drug|p // Female (%)"]
)
def test_count_with_its_percentage(build, text):
    table = build(f"{text}|54 (45.0)|0.16")
    value = table.value(1, 1)
    assert (value.number, value.unit, value.extras[0].unit, table.value(1, 2).unit) == (54, "", "%", "")


def test_percent_sign_carries_down_a_column_only(build):
    assert build("|2024 // Direct|70% // Dealers|30 // Total|100%").value(2, 1).unit == "%"
    assert build("|2024 // Growth|5% // Stores|30 // Margin|9%").value(2, 1).unit == ""


def test_free_is_a_price(build):
    assert numbers(build("Talk|Fee // A|Free // B|£45")) == [0, 45]
    assert numbers(build("Talk|Style // A|Free // B|Set")) == [None, None]


def test_bracketed_errors_are_not_negative(build):
    assert numbers(build("|Model // Age|1.22** // |(0.27) // Size|-0.31 // |(0.12)")) == [
        1.22,
        0.27,
        -0.31,
        0.12,
    ]
    assert numbers(build("|2024 // Gain|1.5 // Loss|(4.0) // Other|0.5 // |(2.0)")) == [1.5, -4, 0.5, -2]


@pytest.mark.parametrize(
    ("cells", "options", "expected"),
    [
        ("1.250 // b|47,3", {}, [1250, 47.3]),
        ("1,250 // b|47,3", {}, [1.25, 47.3]),
        ("1,250 // b|4.5", {}, [1250, 4.5]),
        ("1.250|8,05 // b|2.400|1,5", {}, [1250, 2400]),
        ("1,250|1,2 // b|2,400|3", {}, [1250, 2400]),
        ("1.250 // b|2.400", {"decimal": ","}, [1250, 2400]),
        ("1.250 // b|47,3", {"decimal": "."}, [1.25, None]),
    ],
)
def test_decimal_mark(build, cells, options, expected):
    table = build(f"Shop|A|B // a|{cells}", **options)
    assert (numbers(table), table.doubt(1)) == (expected, "")


def test_lone_three_digit_fraction_is_flagged(build):
    table = build("Shop|Rate // a|1.234 // b|2.500")
    assert numbers(table) == [1.234, 2.5]
    assert "decimal mark" in table.doubt(1)


@pytest.mark.parametrize(
    ("heading", "other", "date"),
    [
        ("Day", "25/03/2024", (2024, 2, 1)),
        ("Day", "03/25/2024", (2024, 1, 2)),
        ("Day (dd/mm/yyyy)", "03/04/2024", (2024, 2, 1)),
        ("Day", "03/04/2024", None),
    ],
)
def test_day_and_month_order(build, heading, other, date):
    table = build(f"Task|{heading} // a|01/02/2024 // b|{other}")
    value = table.value(1, 1)
    readings = [value.date, value.other.date] if value.other else [value.date]
    assert readings == ([date] if date else [(2024, 1, 2), (2024, 2, 1)])
    assert bool(table.doubt(1)) == bool(value.doubt) == (date is None)


def test_column_settles_what_a_cell_cannot(build):
    assert numbers(build("Arm|Cured // a|3/4 // b|7/12")) == [3, 7]
    assert numbers(build("Bolt|Size // a|3/4 // b|1/2")) == [0.75, 0.5]
    assert numbers(build("Rock|Mass // a|10² // b|9.8")) == [10, 9.8]
    assert numbers(build("Dish|Cells // a|10² // b|10⁴")) == [100, 10_000]
    assert build("Run|Month // a|2010-11 // b|2010-12").value(1, 1).date == (2010, 11, None)
    assert numbers(build("Train|Departs // a|09:15:00")) == [555]
