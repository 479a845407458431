"""What a row's or column's name says about its being a total."""

import re
from enum import IntEnum

from tabverify.table.names import name_words
from tabverify.values.measures import MONEY_WORDS

_ASIDE = re.compile(r" ?\([^()]*\)|[^\w %&/-]|[⁰¹²³⁴-⁹ᵃ-ᶻ]")
_CUE = re.compile(
    r"total|sum|all|aver|avg|mean|median|net|gross|operating|balance|combined|consolidated"
    r"|group|company|world|"
    r"nation|global|full|whole|annual|year|fy|ytd|before|profit|ebit|end|closing|pooled|entire"
).search
_TOTAL = re.compile(
    r"(?:grand |sub-? ?)totals?\b.*|totals?(?: (?:for|of|all|-) .*)?|sum|.+[ -](?:sub-?)?totals?"
)
_SHARE_OF_TOTAL = re.compile(r"%|percent|\b(?:of|to) total")
_SUMMARY = re.compile(
    r"(?!above|below|batting|bowling|moving)(?:\w+[ -])?(?:average|avg|mean|median|overall)|all"
    r"|combined|pooled"
    r"|(?:overall|average|mean) (?:of|for|across|all) .*|(?:all|whole|entire|full|overall) "
    r"(?:patients|participants|subjects|respondents|adults|ages|sample|cohort|groups|years|study)"
)
_MEASURE = re.compile(r",|\b(?:S\.?[DE]\b|IQR|CI|range|percentile|interquartile)", re.I)  # "Age, mean (SD)"
_LIKELY = re.compile(
    r"(?:net|gross|all|operating|overall|balance|closing|ending|full|whole|annual|fy|ytd|ebit\w*|world\w*|"
    r"global|national|consolidated|combined|sum)(?![a-z])|(?:group|company|year)$"
    r"|.*\b(?:totals?|net|before|profit|end of|year.end|ending)\b"
)
_SUMMED = re.compile(
    r"number|count\b|employees|staff|headcount|obligation|payment|operating|current|other|shares|units"
)
_STATISTIC = re.compile(
    r"s[de]|std(?: ?dev)?|standard (?:deviation|error)|min(?:imum)?|max(?:imum)?|range|variance"
)
_SMALL_WORDS = frozenset(
    {"and", "of", "the", "from", "in", "for", "total", "net", "to", "by", "all", "overall"}
)
WHOLES = frozenset({"world", "worldwide", "consolidated", "global", "national"})


class Name(IntEnum):
    """How strongly a label says that its line is a total."""

    PLAIN = 0
    LIKELY = 1  # "Net cash from operations", "Total Recall", a blank: the figures decide
    SUMMARY = 2
    TOTAL = 3


def bare(label: str) -> str:
    """A label in lower case, without asides, marks and punctuation."""
    return _ASIDE.sub("", name_words(label[:200]).lower()).strip()


def name_of(label: str) -> Name:
    if not label:
        return Name.LIKELY
    if not _CUE(label.lower()):
        return Name.PLAIN
    words = bare(label)
    if _TOTAL.fullmatch(words):
        return Name.PLAIN if _SHARE_OF_TOTAL.search(words) else Name.TOTAL
    if _SUMMARY.fullmatch(words) and not _MEASURE.search(label):
        return Name.SUMMARY
    return Name.LIKELY if _LIKELY.match(words) else Name.PLAIN


def is_statistic(label: str) -> bool:
    return len(label) < 24 and bool(_STATISTIC.fullmatch(bare(label)))


def totals_money(words: str) -> bool:
    return bool(MONEY_WORDS.search(words))


def totals_a_count(words: str) -> bool:
    """Whether "Total ..." is of something that is added up, unlike "Total cholesterol"."""
    return bool(_SUMMED.search(words))


def stems(text: str) -> set[str]:
    return {re.sub("(?:ies|s|y)$", "", word) for word in bare(text).split() if word not in _SMALL_WORDS}


def names_section(label: str, heading: str) -> bool:
    """Whether a total's label names this heading, as "Total current assets" does "Current assets:"."""
    wanted, words = stems(heading), stems(label)
    return bool(wanted) and (wanted == words or (wanted < words and label.lower().startswith("net ")))
