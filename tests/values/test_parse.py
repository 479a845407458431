import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tabverify.values import convert, is_year, parse_value

seeded = settings(derandomize=True, max_examples=150, deadline=None, database=None)


@pytest.mark.parametrize(
    ("text", "number", "scale", "step", "unit"),
    [
        ("1,200", 1200, 1, 1, ""),
        ("4.20", 4.2, 1, 0.01, ""),
        (".733", 0.733, 1, 0.001, ""),
        ("2 600 000", 2.6e6, 1, 1, ""),
        ("1'234.5", 1234.5, 1, 0.1, ""),
        ("12,34,567", 1234567, 1, 1, ""),
        ("47,3", 47.3, 1, 0.1, ""),
        ("1.250,60", 1250.6, 1, 0.01, ""),
        ("１２５０．５", 1250.5, 1, 0.1, ""),
        ("−4", -4, 1, 1, ""),
        ("- 5", -5, 1, 1, ""),
        ("+17", 17, 1, 1, ""),
        ("1,234-", -1234, 1, 1, ""),
        ("(5,600)", -5600, 1, 1, ""),
        ("(1950)", -1950, 1, 1, ""),
        ("(119 )", -119, 1, 1, ""),
        ("(−1.89)", -1.89, 1, 0.01, ""),
        ("$(0.14)", -0.14, 1, 0.01, "$"),
        ("-$7", -7, 1, 1, "$"),
        ("($5m)", -5, 1e6, 1, "$"),
        ("$ (1.2) million", -1.2, 1e6, 0.1, "$"),
        ("(21)%", -21, 1, 1, "%"),
        ("(3.0%)", -3, 1, 0.1, "%"),
        ("12 per cent", 12, 1, 1, "%"),
        ("3 percentage points", 3, 1, 1, "pp"),
        ("150 basis points", 150, 0.01, 1, "pp"),
        ("$1.2 billion", 1.2, 1e9, 0.1, "$"),
        ("1.2bn", 1.2, 1e9, 0.1, ""),
        ("50k", 50, 1e3, 1, ""),
        ("70M", 70, 1e6, 1, ""),
        ("£10m", 10, 1e6, 1, "£"),
        ("10m", 10, 1, 1, "m"),
        ("298 K", 298, 1, 1, "K"),
        ("USD 5,000", 5000, 1, 1, "$"),
        ("42,80 €", 42.8, 1, 0.01, "€"),
        ("50 euros", 50, 1, 1, "€"),
        ("$12/month", 12, 1, 1, "$"),
        ("14 cents", 14, 0.01, 1, ""),
        ("1.2 kg", 1.2, 1, 0.1, "kg"),
        ("18.6 mg/l", 18.6, 1, 0.1, "mg/L"),
        ('13.3"', 13.3, 1, 0.1, "in"),
        ("1h 30min", 1.5, 1, 1 / 60, "h"),
        ("6'3\"", 6.25, 1, 1 / 12, "ft"),
        ("1:23.4", 83.4, 1, 0.1, "s"),
        ("2:05:30", 7530, 1, 1, "s"),
        ("3e-4", 3e-4, 1, 1e-4, ""),
        ("4.2E+04", 42000, 1, 1000, ""),
        ("3.0 × 10⁻⁴", 3e-4, 1, 1e-5, ""),
        ("6.7 × 10 − 4", 6.7e-4, 1, 1e-5, ""),
        ("10^6", 1e6, 1, 1e6, ""),
        ("12¹", 12, 1, 1, ""),
        ("4.1ᵃ", 4.1, 1, 0.1, ""),
        ("0.996**", 0.996, 1, 0.001, ""),
        ("-0.06NS", -0.06, 1, 0.01, ""),
        ("~230", 230, 1, 1, ""),
        ("5 users", 5, 1, 1, ""),
        ("twenty-five", 25, 1, 1, ""),
        ("one hundred and five", 105, 1, 1, ""),
        ("two and a half", 2.5, 1, 0.1, ""),
        ("three point five", 3.5, 1, 0.1, ""),
        ("a billion", 1, 1e9, 1, ""),
        ("half a million", 0.5, 1e6, 0.1, ""),
        ("two million three hundred thousand", 2.3e6, 1, 1, ""),
        ("minus 4", -4, 1, 1, ""),
        ("a third", 1 / 3, 1, 0, "fraction"),
        ("two-thirds", 2 / 3, 1, 0, "fraction"),
        ("3/4", 0.75, 1, 0, "fraction"),
        ("1½", 1.5, 1, 0, ""),
        ("three in ten", 0.3, 1, 0, "fraction"),
        ("two out of five", 0.4, 1, 0, "fraction"),
        ("one in a hundred", 0.01, 1, 0, "fraction"),
        ("halfway", 0.5, 1, 0, "fraction"),
        ("a pair", 2, 1, 1, ""),
        ("a dozen", 12, 1, 1, ""),
        ("a kilo", 1, 1, 1, "kg"),
        ("half a kilometre", 0.5, 1, 0.1, "km"),
        ("an hour and a half", 1.5, 1, 0.1, "h"),
        ("a decade", 10, 1, 1, "year"),
        ("R1 billion", 1, 1e9, 1, "ZAR"),
        ("twice", 2, 1, 1, "x"),
        ("doubled", 2, 1, 1, "x"),
        ("three times", 3, 1, 1, "x"),
        ("fourfold", 4, 1, 1, "x"),
        ("2.5x", 2.5, 1, 0.1, "x"),
        ("second", 2, 1, 1, "ordinal"),
        ("twenty-first", 21, 1, 1, "ordinal"),
        ("3rd", 3, 1, 1, "ordinal"),
    ],
)
def test_figure(text, number, scale, step, unit):
    value = parse_value(text)
    assert (value.kind, value.unit) == ("number", unit)
    assert (value.number, value.scale, value.step) == pytest.approx((number, scale, step))
    assert value.scaled == (scale != 1)


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("1.224 (0.275)", [1.224, 0.275]),
        ("54 (45.0%)", [54, 45]),
        ("61.4 ± 9.2", [61.4, 9.2]),
        ("4.16 +/- 3.41", [4.16, 3.41]),
        ("0.68 (0.56–0.83)", [0.68, 0.56, 0.83]),
        ("0.4 (-0.3 to 1.1)", [0.4, -0.3, 1.1]),
        ("[−0.62; −0.35]", [-0.62, -0.35]),
        ("13–2", [13, 2]),
        ("6 - 0", [6, 0]),
        ("w 108 - 101", [108, 101]),
        ("174/182", [174, 182]),
        ("2010-11", [2010, 11]),
        ("09:00–12:00", [540, 720]),
    ],
)
def test_further_figures(text, numbers):
    value = parse_value(text)
    assert [value.number, *(extra.number for extra in value.extras)] == numbers


@pytest.mark.parametrize(
    ("text", "bound"),
    [("<0.001", "<"), ("p < 0.05", "<"), ("≥ 86", ">="), ("55+", ">="), ("up to 3", "<="), ("about 3", "")],
)
def test_bound(text, bound):
    assert parse_value(text).bound == bound


@pytest.mark.parametrize(
    ("text", "date", "days"),
    [
        ("3 March 2026", (2026, 3, 3), 1),
        ("may 11 , 1919", (1919, 5, 11), 1),
        ("Sat, Feb. 12th", (None, 2, 12), 1),
        ("2026-02-02T00:00:00", (2026, 2, 2), 1),
        ("13/02/2024", (2024, 2, 13), 1),
        ("01.02.2024", (2024, 2, 1), 1),
        ("3-Mar-26", (2026, 3, 3), 1),
        ("April", (None, 4, None), 30),
        ("Feb-2024", (2024, 2, None), 29),
        ("Q3 2024", (2024, 7, None), 92),
        ("2024 Q3", (2024, 7, None), 92),
        ("third quarter of 2024", (2024, 7, None), 92),
        ("H2 2024", (2024, 7, None), 184),
        ("FY24", (2024, None, None), 366),
        ("FY 2018/19", (2019, None, None), 365),
    ],
)
def test_date(text, date, days):
    value = parse_value(text)
    assert (value.kind, value.date, value.step) == ("date", date, days)


def test_ambiguous_date_carries_its_other_reading():
    value = parse_value("01/02/2024")
    assert (value.date, value.other.date) == ((2024, 1, 2), (2024, 2, 1))


@pytest.mark.parametrize(
    ("text", "minutes"), [("6 pm", 1080), ("12:15 a.m.", 15), ("13:30", 810), ("noon", 720)]
)
def test_time(text, minutes):
    assert parse_value(text)[:2] == ("time", minutes)


@pytest.mark.parametrize("text", ["-", "—", "$ -", "—%", "nil"])
def test_nil(text):
    assert parse_value(text)[:2] == ("nil", 0)


@pytest.mark.parametrize(
    "text",
    [
        *("", " ", "n/a", "NA", "nan", "inf", "02134", "1.2.3", "1e999", "9" * 400, "3D", "1990s", "S1"),
        *("First Solar", "May Smith", "One Direction", "2004 World Cup", "10 Downing Street", "5-Fu"),
    ],
)
def test_plain_text(text):
    assert parse_value(text) is None


def test_decimal_mark_settles_three_digits():
    assert [parse_value(text, mark).number for mark in ".," for text in ("1.234", "1,234")] == [
        1.234,
        1234,
        1234,
        1.234,
    ]


def test_bare_year_is_a_number():
    assert parse_value("2024").kind == "number"
    assert [is_year(parse_value(text)) for text in ("2024", "$2024", "2024.5", "24")] == [
        True,
        False,
        False,
        False,
    ]


@pytest.mark.parametrize(
    ("text", "unit", "factor"),
    [
        ("980 g", "kg", 0.001),
        ("2 TB", "GB", 1000),
        ("90 minutes", "h", 1 / 60),
        ("3 µg/L", "mg/L", 0.001),
        ("0.185", "%", 100),
        ("18.5", "%", None),
        ("18.5%", "", 0.01),
        ("a third", "%", 100),
        ("10m", "$", 1e6),
        ("5 kg", "km", None),
        ("$5", "€", None),
        ("3 pp", "%", None),
    ],
)
def test_convert(text, unit, factor):
    assert convert(parse_value(text), unit) == (factor and pytest.approx(factor))


@seeded
@given(
    st.integers(0, 10**12),
    st.integers(0, 4),
    st.sampled_from(["{}", "-{}", "−{}", "({})", "$({})", "-€{}", "{}%", "{} kg", "£{}m", "{}*"]),
    st.sampled_from([(",", "."), (".", ","), ("", "."), ("", ","), ("\u202f", ",")]),
)
def test_written_number_reads_back(units, places, form, marks):
    number = units / 10**places
    digits = f"{number:,.{places}f}".translate({ord(","): marks[0], ord("."): marks[1]})
    value = parse_value(form.format(digits), marks[1])
    assert value.number == (-number if set(form) & set("-−(") else number)
    assert value.step == pytest.approx(10.0**-places)


@seeded
@given(
    st.dates(datetime.date(1800, 1, 1), datetime.date(2100, 1, 1)),
    st.sampled_from(["%Y-%m-%d", "%d %B %Y", "%b %d, %Y", "%A, %B %d, %Y", "%d.%m.%Y", "%m/%d/%Y"]),
)
def test_written_date_reads_back(day, form):
    assert parse_value(day.strftime(form)).number == day.toordinal()
