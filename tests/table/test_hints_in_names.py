import pytest

from tabverify import Table
from tabverify.values import scan_values


@pytest.mark.parametrize(
    ("header", "scale", "unit"),
    [("requests_m", 1e6, ""), ("revenue_k", 1e3, ""), ("span_m", 1, "m"), ("top_k", 1, "")],
)
def test_the_last_letter_of_a_snake_case_header(header, scale, unit):
    value = Table([["name", header], ["a", "12.5"], ["b", "3"]]).value(1, 1)
    assert (value.scale, value.unit) == (scale, unit)


def test_pence_are_hundredths_of_a_pound_and_1080p_is_no_price():
    ((_, _, value),) = scan_values("EPS was 44.2p on 1080p screens.")
    assert (value.amount, value.unit) == (pytest.approx(0.442), "£")


@pytest.mark.parametrize(
    ("header", "unit"),
    [
        ("duration_hr", "h"),
        ("avg_hr", ""),
        ("age_yr", "year"),
        ("lease_cost_yr", ""),
        ("orders_per_yr", ""),
        ("price_per_kwh", ""),
        ("PricePerSqft", ""),
        ("yield_t_ha", "t/ha"),
        ("glucose_mg_dl", "mg/dL"),
        ("latency_min_ms", "ms"),
        ("Sq ft", "ft²"),
        ("m3", ""),
        ("volume_m3", "m³"),
    ],
)
def test_the_unit_that_ends_a_header(header, unit):
    assert Table([["name", header], ["a", "12.5"], ["b", "3"]]).value(1, 1).unit == unit


@pytest.mark.parametrize(
    ("text", "unit"),
    [
        ("country|users // GB|12 // US|30 // DE|8", ""),
        ("team|offers // ml|12 // web|30", ""),
        ("yr|users // 2023|12 // 2024|30", ""),
        ("feature|importance // tenure_months|12 // plan_type|30", ""),
        ("Item|Unit price // Labour (hr)|12 // Paint|30", ""),
        ("metric|before // latency_ms|12 // errors|30", "ms"),
        ("Spec|Ash // MW|12 // GWh|30", "MW"),
        ("Part|Ash // Mass (kg)|12 // Seats|30", "kg"),
    ],
)
def test_a_row_label_gives_a_unit_only_if_it_measures_the_row(build, text, unit):
    assert build(text, header_rows=1).value(1, 1).unit == unit


def test_fractions_under_a_share_of_something_are_percentages(build):
    value = build("task|pct_complete // a|0.85 // b|0.4 // c|0.12").value(1, 1)
    assert (value.number, value.unit, value.other) == (85, "%", None)
