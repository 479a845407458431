"""Fractions under a rate's name: 0.031 under "churn_rate" is 3.1%."""

import re
from functools import lru_cache
from typing import Literal

import numpy as np

from tabverify.table.names import name_words
from tabverify.values import Value

Fractions = Literal["", "sure", "unsure"]

_RATE = re.compile(
    r"\b(?:rate|margin|share|growth|churn|retention|conversion|ctr|cvr|cagr|roi|roe|roa|discount|yield"
    r"|utili[sz]ation|occupancy|proportion|fraction|frac|pct|percent|percentage)s?\b"
)
# Rates that are no share of anything, and names that go on to say what else they are.
_OTHER = re.compile(
    r"\b(?:per|learning|exchange|fx|forex|usd|eur|gbp|jpy|heart|flow|frame|sampling|sample|hourly|daily rate"
    r"|dropout|decay|reaction|mutation|price|cost|amount|value|index|score|ratio|factor|constant|coefficient"
    r"|p|sd|se|eps|dividends?|earnings)\b|[/%]"
)
_PERCENT = re.compile(r"\b(?:pct|percent)")
_SHARE_OF = re.compile(r"(?:avg )?pct (?!change|chg|growth|diff|inc|dec|return)")  # "pct_complete"
_OFTEN_SMALL = re.compile(r"\b(?:interest|inflation|policy|coupon|yield|gdp|cpi)\b")
_CUE = re.compile(
    r"rate|margin|share|growth|churn|retent|conver|c[tv]r|cagr|ro[iea]|disc|yield|util|occup|prop|frac|pct|perc"
).search


@lru_cache(maxsize=4096)
def rate_name(text: str) -> str:
    """The words of a heading or label that names a rate and states no unit; otherwise blank."""
    if len(text) > 80 or not _CUE(text.lower()):
        return ""
    words = name_words(text).lower()
    bare = words.partition(" (")[0]
    if _OTHER.search(re.sub(r"\b(?:of|in|on)\b.*?(?=%|$)|(?:price|cost|value) (?=growth|share)", "", words)):
        return ""
    found = _RATE.search(bare)
    return words if found and found[0] != "shares" else ""


def judge(name: str, figures: np.ndarray) -> Fractions:
    """Whether the figures under a rate's name are fractions of one, rather than percentages."""
    figures = figures[~np.isnan(figures)]
    if not len(figures) or np.abs(figures).max() > 1 or _have_places(figures, 0):
        return ""
    if len(figures) > 1 and figures.min() >= 0 and abs(figures.sum() - 1) < 0.011:
        return "sure"
    # Percentages are as often below one where they are given in tenths, or their name says "percent".
    if _have_places(figures, 1):
        return "unsure"
    if _SHARE_OF.match(name) and len(figures) > 2 and figures.min() >= 0 and figures.max() >= 0.25:
        return "sure"
    if _PERCENT.search(name):
        return "unsure" if len(figures) < 3 or _have_places(figures, 2) else "sure"
    return "unsure" if _OFTEN_SMALL.search(name) and np.abs(figures).max() >= 0.25 else "sure"


def _have_places(figures: np.ndarray, places: int) -> bool:
    return bool(np.abs(figures - figures.round(places)).max() < 1e-12)


def as_percent(value: Value, fractions: Fractions) -> Value:
    percent = _hundredfold(value)
    if fractions == "sure" or not value.number:
        return percent
    return percent.or_else(value._replace(unit="%"), f"{value.number:g} may be a fraction or a percentage")


def _hundredfold(value: Value) -> Value:
    return value._replace(
        number=float(f"{value.number * 100:.15g}"),
        step=min(float(f"{value.step * 100:.15g}"), 1.0),
        unit="%",
        extras=tuple([_hundredfold(e) if abs(e.number) <= 1 and not e.unit else e for e in value.extras]),
        shown=value.shown and _hundredfold(value.shown),
    )
