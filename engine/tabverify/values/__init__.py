"""One typed parser for the figures in cells and statements."""

from tabverify.values.figures import is_year
from tabverify.values.parse import parse_value
from tabverify.values.scan import scan_values
from tabverify.values.units import convert
from tabverify.values.value import Value

__all__ = ["Value", "convert", "is_year", "parse_value", "scan_values"]
