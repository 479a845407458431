import datetime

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
        ("avg_aov_usd", "9", 9, "$"),
        ("RevenueMillions", "9", 9e6, ""),
        ("LatencyMs", "9", 9, "ms"),
        ("SUM(amount_eur)", "9", 9, "€"),
        ("Cases (x1000)", "9", 9e3, ""),
        ("Cases x 1,000", "9", 9e3, ""),
        ("USD000", "9", 9e3, "$"),
        ("Revenue", "10m", 10e6, ""),
        ("Revenue", "10 m", 10e6, ""),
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


@pytest.mark.parametrize(
    ("text", "first", "second"),
    [
        ("Shop|Sales // a|1.234 // b|987", 1.234, 1234),
        ("Shop|Visitors // a|1.234 // b|2.500", 1.234, 1234),
        ("Shop|Mass // a|1.234 // b|2.500", 1.234, None),
        ("Shop|Mass // a|1.234 // b|987 // c|0.5", 1.234, None),
        ("Shop|Mass|Size // a|1.234|4.5 // b|987|2", 1.234, None),
        ("Shop|Sales // a|1,234 // b|987", 1234, None),
        ("Name|Size // a|10m // b|4m", 10, 10e6),
        ("Name|Size // a|10m // b|4km", 10, None),
        ("Name|Size // a|10m // b|4bn", 10e6, None),
        ("Name|Size // a|10 m // b|4 m", 10, None),
        ("Name|Date // a|45355 // b|45356", datetime.date(2024, 3, 4).toordinal(), 45355),
        ("Name|order_date // a|20240304 // b|20240305", datetime.date(2024, 3, 4).toordinal(), None),
        ("Name|Sales to date // a|45355 // b|45356", 45355, None),
        ("in millions|2024 // Vessels|40 // Revenue|500 // Profit|61", 40e6, 40),
        ("in millions|2024 // Customers|40 // Revenue|500 // Profit|61", 40e6, 40),
        ("in millions|2024 // Americas|40 // Other sales|500 // Total revenue|540", 40e6, None),
        ("in millions|2024 // Vessels|$40 // Revenue|500 // Profit|61", 40e6, None),
        ("in millions|2024 // Cyclists|40 // Drivers|500", 40e6, None),
        ("in millions|Depots|Revenue // North|40|500 // South|12|61", 40e6, 40),
        ("region|growth_pct // a|0.25 // b|0.42", 25, 0.25),
    ],
)
def test_a_value_keeps_both_readings_only_where_the_table_does_not_tell(build, text, first, second):
    table = build(text)
    value = table.value(1, 1)
    assert (value.amount, value.other and value.other.amount) == (first, second)
    assert bool(value.doubt) == bool(table.doubt(1)) == (second is not None)
    assert (table.numbers(1)[1], table.numbers(1, other=True)[1]) == (first, second or first)


def test_a_figure_finer_than_the_amounts_may_be_a_ratio(build):
    value = build("$m|2024 // Revenue|500 // Profit|61 // Book-to-bill|1.2").value(3, 1)
    assert (value.amount, value.other.amount) == (1.2e6, 1.2)


@pytest.mark.parametrize(
    ("text", "number", "unit"),
    [
        ("region|crash_rate // a|0.0312 // b|0.054", 3.12, "%"),
        ("region|GrossMargin // a|0.31 // b|-0.05", 31, "%"),
        ("region|pct_of_total // a|0.4 // b|0.6", 40, "%"),
        ("|2023|2024 // Margin|0.124|0.116 // Costs|5|6", 12.4, "%"),
        ("metric|value // churn_rate|0.031 // orders|410", 3.1, "%"),
        ("region|GrossMarginPct // a|31 // b|42", 31, "%"),
        ("region|Rate (%) // a|0.31 // b|0.05", 0.31, "%"),
        ("region|crash_rate // a|0.31 // b|4.2", 0.31, ""),
        ("run|learning_rate // a|0.001 // b|0.01", 0.001, ""),
        ("day|Exchange rate // a|0.92 // b|0.94", 0.92, ""),
        ("region|Rate per 1,000 // a|0.92 // b|0.94", 0.92, ""),
        ("|2023|2024 // Earnings per share|0.12|0.16", 0.12, ""),
        ("|2023|2024 // Growth|0.4|2.5", 0.4, ""),
    ],
)
def test_a_fraction_under_a_rate_s_name_is_a_percentage(build, text, number, unit):
    value = build(text).value(1, 1)
    assert (value.number, value.unit, value.other) == (number, unit, None)


@pytest.mark.parametrize("label", ["PX1000", "X1000", "Model x1000", "A000", "SKU-000"])
def test_a_name_with_digits_is_no_scale(build, label):
    assert build(f"Parcel|Weight // {label}|380").value(1, 1).amount == 380


@pytest.mark.parametrize(
    ("heading", "cells", "date", "days"),
    [
        ("month", "2024-02-01 // b|2024-03-01", (2024, 2, None), 29),
        ("order_month", "2024-02-29 // b|2024-03-31", (2024, 2, None), 29),
        ("Quarter", "2024-04-01 // b|2024-07-01", (2024, 4, None), 91),
        ("month", "2011-12", (2011, 12, None), 31),
        ("date", "2024-02-01 // b|2024-03-01", (2024, 2, 1), 1),
        ("month", "2024-02-01 // b|2024-03-05", (2024, 2, 1), 1),
    ],
)
def test_days_that_stand_for_their_period(build, heading, cells, date, days):
    value = build(f"name|{heading} // a|{cells}").value(1, 1)
    assert (value.date, value.step) == (date, days)


def test_timestamps_keep_their_time(build):
    table = build(
        "job|started // a|2024-03-04 09:00:00 // b|2024-03-04T18:00:00.000Z // c|4 March 2024, 6 am"
    )
    assert list(table.numbers(1)[1:] - datetime.date(2024, 3, 4).toordinal()) == [0.375, 0.75, 0.25]


def test_signs_in_cells_of_their_own_join_the_figure(build):
    table = build("|2024|||Change|| // Sales|$|86||(4.6||)% // Margin||7.5|%|(1.2|)pp| // Staff||7||3||")
    assert table.columns == (0, 2, 4)
    cells = [(1, 2), (1, 4), (2, 2), (2, 4), (3, 2)]
    assert [(v.number, v.unit) for v in (table.value(*cell) for cell in cells)] == [
        (86, "$"),
        (-4.6, "%"),
        (7.5, "%"),
        (-1.2, "pp"),
        (7, ""),
    ]


def test_a_currency_reaches_the_lines_of_a_sum(build):
    table = build("|2024 // Goods|$312 // Fees|45 // Total|357 // Depots|9")
    assert [table.value(row, 1).unit for row in table.body_rows] == ["$", "$", "$", ""]


def test_what_a_caller_says_of_a_column_gives_its_scale():
    value = Table([{"shop": "a", "rev": 12}], columns={"rev": "revenue in thousands of dollars"}).value(1, 1)
    assert (value.amount, value.unit) == (12_000, "$")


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
