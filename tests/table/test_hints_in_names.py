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
