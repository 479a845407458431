"""The sorts of figure that a scale stated for the whole table does not, or may not, reach."""

import re
from typing import Literal

from tabverify.values.words import word_set

Sort = Literal["", "statistic", "spread", "year", "per", "price", "ratio", "rate", "shares", "count"]

_RATIOS = "multiple index score rating age leverage gearing cover coverage"
_RATES = "rate margin yield growth share"
_COUNTS = "employees headcount staff fte ftes stores branches customers users subscribers members count"
# "Tax at the statutory rate" is money.
_NOT_AN_AMOUNT_OF = r"^(?!.* (?:at|of|in|on|to|from|for|by|with) ).*\b"
# The first pattern that matches gives the sort.
_SORTS: tuple[tuple[Sort, str], ...] = (
    ("spread", r"^\(?(?:s\.?[de]\.?m?|std\.? ?(?:dev|err)\w*\.?|standard (?:deviation|error)s?)\)?$"),
    ("spread", r"^\(?[tz][- ]stat"),
    ("statistic", r"^(?:[pfn]|[tzf][- ]?value|sig|df|notes?|ref|rank|pos|no|#|id|or|hr|rr)\W*$|\bp[- ]?val"),
    ("year", r"^(?:fiscal |financial )?year$|\b(?:date|founded|established|opened|built|year of)\b"),
    ("", r"\bnumerator\b|\b(?:income|earnings|loss)\b.* (?:used (?:in|for|to)|for (?:basic|diluted))\b"),
    ("shares", r"(?:weighted|average|number of|diluted|basic|outstanding)\b(?!.*\bper\b).*\bshares\b"),
    ("shares", r"\bshares (?:outstanding|used|in issue)|^(?:common |ordinary )?shares$"),
    ("shares", r"^weighted.*\bshares\b|\bdenominator\b|\bnumber of (?:\w+ )?(?:options|rsus|warrants)$"),
    ("per", r"\bper[ -](?!cent|annum|year|month|quarter|the|books|consolidated|financial|balance)\w"),
    (
        "per",
        r"\b(?:eps|dps|arpu)[0-9]?\b|\b(?:share|stock|average|unit|exercise|selling) price|grant.date fair",
    ),
    ("price", r"\b(?:price|basic|diluted)$|^dividends? (?:declared|paid)$"),
    ("ratio", rf"\bratio\b|{_NOT_AN_AMOUNT_OF}(?:{_RATIOS.replace(' ', '|')})$"),
    ("ratio", r"^days\b|\b(?:useful|remaining)\b.* (?:life|lives|term)\b|debt ?(?:to|/) ?\w+$"),
    ("rate", rf"{_NOT_AN_AMOUNT_OF}(?:{_RATES.replace(' ', '|')})$|^return on\b"),
    ("count", rf"\b(?:number|no\.) of\b|^# ?of|{_NOT_AN_AMOUNT_OF}(?:{_COUNTS.replace(' ', '|')})$"),
)
_SORT_PATTERNS = tuple((sort, re.compile(pattern)) for sort, pattern in _SORTS)
_ASIDES = re.compile(r" ?\([^()]*\)|[:*†‡⁰¹²³⁴-⁹ᵃ-ᶻ]+$")
# Every name that has a sort holds one of these words, or a mark such as "#" or "/".
SORT_CUES = word_set(
    f"{_RATIOS} {_RATES} {_COUNTS} p f n df sig note notes ref rank pos no id or hr rr s sd se sem std "
    "pval pvalue fvalue tvalue zvalue tstat zstat stdev stddev stderr values statistics "
    "standard stat statistic value val year date founded established opened built shares denominator per "
    "eps dps arpu price basic diluted dividend dividends grant ratio days life lives term debt return number"
)


def sort_of(name: str) -> Sort:
    """The sort of figure that a header or label, in lower case, names; blank for an ordinary amount."""
    bare = _ASIDES.sub("", name.replace("_", " ")).strip() or name
    for sort, pattern in _SORT_PATTERNS:
        if pattern.search(bare) or (sort == "per" and pattern.search(name)):
            return sort
    return ""
