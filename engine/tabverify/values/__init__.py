"""One typed parser for the figures in cells and statements."""

import re

from tabverify.values.value import Value

__all__ = ["Value", "convert", "parse_value", "scan_values"]

_NUMBER = re.compile(r"(?<![\w.])(-?)(\d[\d,]*)(?:\.(\d+))?(%?)")


def scan_values(text: str) -> list[tuple[int, int, Value]]:
    found = []
    for m in _NUMBER.finditer(text):
        number = float(f"{m[1]}{m[2].replace(',', '')}.{m[3] or 0}")
        found.append((m.start(), m.end(), Value("number", number, step=10.0 ** -len(m[3] or ""), unit=m[4])))
    return found


def parse_value(text: str, decimal: str = ".") -> Value | None:
    found = scan_values(text)
    return found[0][2] if found and found[0][0] <= 1 else None


def convert(value: Value, unit: str) -> float | None:
    return 1.0 if value.unit == unit else None
