"""The period that a sentence speaks of, as against the one it compares with."""

import re

_YEAR = r"(?<![\d$€£.,])(?:19|20)\d\d(?:[/–-]\d\d(?![\d-]))?(?!\w|[.,]\d|%)"
_MONTHS = "January|February|March|April|May|June|July|August|September|October|November|December"
_PART = rf"\b(?:Q[1-4]|H[12]|{_MONTHS}|(?i:(?:first|second|third|fourth) (?:quarter|half)))\b"
PERIOD = re.compile(rf"(?:{_PART} (?:of )?)?(?:FY ?)?{_YEAR}|\bFY ?\d\d\b|{_PART}")
YEAR = re.compile(rf"{_YEAR}|\bFY ?\d\d\b")
DATE = re.compile(rf"\d\d? (?:{_MONTHS})|(?:{_MONTHS}) \d\d?\b|{PERIOD.pattern}")
# What makes the period after it the base of a comparison.
_BASE = re.compile(
    r"\b(?:from|than|compared|versus|vs|against|since|between|relative to)\b|\b(?:over|on) $", re.I
)
_BASE_ENDS = re.compile(r"\b(?<!compared )(?<!relative )(?:to|and|through)\b|[,;] ")


def current(text: str) -> list[str]:
    """The periods that a text is about, in order: 2024, but not 2023, in "up from 2023 to 2024"."""
    found, seen = [], 0
    for match in PERIOD.finditer(text):
        lead = text[seen : match.start()]
        base = max((one.end() for one in _BASE.finditer(lead)), default=None)
        if base is None or _BASE_ENDS.search(lead, base):
            found.append(match[0])
        seen = match.end()
    return list(dict.fromkeys(found))


def shifted(period: str, years: int) -> str:
    def shift(match: re.Match[str]) -> str:
        return re.sub(r"\d+", lambda digits: f"{int(digits[0]) + years:02}", match[0])

    return YEAR.sub(shift, period)
