"""Runs of digits: their grouping, their decimal mark and the precision they are written with."""

import re

SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
PLAIN_DIGITS = str.maketrans(SUPERSCRIPTS + "⁻⁺−–", "0123456789-+--")

# Digits grouped by spaces or apostrophes, or any run of digits, points and commas: read_numeral judges it.
NUMERAL = (
    r"[1-9][0-9]{0,2}(?:[ \u00a0\u202f\u2009'’][0-9]{3}(?![0-9])){1,6}(?:[.,][0-9]+)?(?![0-9]|[.,][0-9])"
    r"|[0-9]+(?:[.,·][0-9]+)*|\.[0-9]+"
)
_UNGROUP = str.maketrans("·", ".", " \u00a0\u202f\u2009'’")
_POINT = re.compile(
    r"([0-9]*|[1-9][0-9]{0,2}(?:,[0-9]{3})+|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3})(?:\.([0-9]+))?"
)
_COMMA = re.compile(r"([0-9]+|[1-9][0-9]{0,2}(?:\.[0-9]{3})+)(?:,([0-9]+))?")
_RUNS = re.compile(r"(?<![\w.,])[0-9]+(?:[.,][0-9]+)+")
MAX_DIGITS = 30


def read_numeral(text: str, decimal: str = ".") -> tuple[str, int] | None:
    """The numeral as `float` reads it, and its decimal places. `decimal` settles "1.234" and "1,234"."""
    text = text.translate(_UNGROUP)
    if len(text) > MAX_DIGITS:
        return None
    first, second = (_COMMA, _POINT) if decimal == "," else (_POINT, _COMMA)
    match = first.fullmatch(text) or second.fullmatch(text)
    if not match:
        return None
    whole, fraction = match[1].replace(",", "").replace(".", ""), match[2] or ""
    if not fraction and len(whole) > 2 and whole[0] == "0":
        return None  # a code, such as 02134
    return f"{whole}.{fraction}0", len(fraction)


def decimal_evidence(text: str) -> int:
    """The count of numerals that need a decimal comma, less those that need a decimal point."""
    return sum(bool(_COMMA.fullmatch(run)) - bool(_POINT.fullmatch(run)) for run in _RUNS.findall(text))
