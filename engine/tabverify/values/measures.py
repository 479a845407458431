"""What the words around a figure say that it measures."""

import re

from tabverify.values.value import Value

MONEY_WORDS = re.compile(
    "revenue|sales|income|profit|cost|expens|earning|asset|liabilit|debt|cash|ebit|budget|turnover|spend|"
    "gdp|value|amount|capital|market cap|funding|loss|price|fee|salar|worth|gross|export|import|invest|"
    "equity|tax|deposit|loan"
)
# Unlike "gross" or "exports", these are never weighed or timed: a unit beside one is what it is paid for.
PRICE_WORDS = re.compile(r"(?<![a-z])(?:price|cost|fee|rent|salary|wage|revenue)s?(?![a-z])")
COUNT_WORDS = re.compile(
    r"popul|user|viewer|param|token|share|unit|passenger|visitor|subscriber|customer|people|request"
)
_FINANCE_WORDS = re.compile(r"\b(?:rate|spread|yield|margin|change|bond|growth|return)s?\b|%")
_LENGTH_WORDS = re.compile(
    r"length|height|depth|width|distance|elevation|altitude|metre|meter\b(?<!parameter)"
    r"|\b(?:tall|deep|wide|span|race|sprint|hurdles|relay|freestyle)|m (?:long|high|above|below|away)\b"
)


def basis_points(value: Value, words: str) -> Value:
    """Settle "25 bp" as basis points where the words about it are of finance."""
    return value.settled() if _FINANCE_WORDS.search(words) or MONEY_WORDS.search(words) else value


def in_millions(value: Value) -> Value:
    return value._replace(unit="", scale=1e6, scaled=True, other=None, doubt="")


def metres_or_millions(value: Value, words: str) -> Value:
    """Settle "10m" by the words about it, in lower case. It stays as it is where they do not tell."""
    if _LENGTH_WORDS.search(words):
        return value.settled()
    return in_millions(value) if MONEY_WORDS.search(words) or COUNT_WORDS.search(words) else value
