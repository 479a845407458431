"""Whether a scale that is stated for many figures reaches one of them."""

import re
from typing import NamedTuple

from tabverify.table.hints import Hint
from tabverify.table.structure import Structure
from tabverify.table.surroundings import Column, Row
from tabverify.values import Value
from tabverify.values.measures import MONEY_WORDS, PRICE_WORDS
from tabverify.values.units import MONEY

_SMALL_COUNTS = re.compile(r"employee|headcount|staff|fte|store|branch|office|countr|site|compan")
_NOT_MONEY = ("shares", "count", "ratio", "rate")
# Lines of accounts that are money, though they lack the words that say so elsewhere.
_ACCOUNT_WORDS = re.compile(
    r"receiv|payab|inventor|borrow|dividend|pay|charge|provision|proceed|purchase|gain|reserve|securit|lease"
    r"|obligat|benefit|interest|adjust|note|bond|fund|item|other|total|net|balance|claim|premium|wage|credit"
    r"|addition|acquisi|dispos|contribut|distribut|settle|allowance|operat|activit|service|product|royalt"
    r"|intangib|commission|material|suppl|good|refund|return|discount|booking|billing|saving|receipt|overhead"
    r"|donat|grant|redemp|buyback|flow|order|\b(?:years|months)\b"
)


class Scaled(NamedTuple):
    scale: float  # 0 where none reaches
    unit: str
    other: float = 0.0  # the scale that is as possible, 1 for none; 0 where there is no doubt


def scale_and_unit(table: Structure, value: Value, row: Row, column: Column) -> Scaled:
    """Take the nearest scale, unless a nearer unit, an exception or the sort of figure keeps it away."""
    own, head, section = row.own, column.hint, row.section
    if own.unit and own.unit not in MONEY and not head.scale and PRICE_WORDS.search(column.heading):
        own = own._replace(unit="")  # the price of "Labour (hr)" is not in hours
    sort = own.sort or head.sort
    if own.sort in ("count", "price") and _is_an_amount(table, value, row):
        sort = head.sort
    is_fine = section.sort in ("per", "rate", "ratio") and value.step < 1
    if sort in ("", "price") and (section.sort == "shares" or is_fine):
        sort = section.sort
    unit = ""
    for hint in (own, head, section, column.general):
        if not unit and (hint is own or hint.unit not in MONEY or sort not in _NOT_MONEY):
            unit = hint.unit
        if not hint.scale:
            if unit and unit not in MONEY:
                return Scaled(0.0, unit)
            continue
        # A scale in the very text that names the sort is meant for it: "Shares (millions)".
        if not hint.exceptions and (hint is own or (sort and hint.sort == sort)):
            return Scaled(hint.scale, unit)
        scale = _reaches(table, hint, sort, value, row, column)
        is_unsure = hint.scale > 1 and not value.unit and _is_unsure(table, sort, scale, value, row, column)
        other = (1.0 if scale else hint.scale) if is_unsure else 0.0
        if scale == hint.scale and sort not in ("shares", "count"):
            return Scaled(scale, unit or column.currency, other)
        return Scaled(scale, unit if sort in ("per", "price") or unit != hint.unit else "", other)
    # Accounts write the currency on their first and last lines only.
    is_money = not unit and not sort and column.currency and _is_in_a_sum(table, row)
    return Scaled(0.0, column.currency if is_money else unit)


def _is_in_a_sum(table: Structure, row: Row) -> bool:
    return not table.is_long and (row.number in table.summed_rows or row.number in table.total_rows)


def _is_an_amount(table: Structure, value: Value, row: Row) -> bool:
    """Whether a line such as "Stores" or "Staff" is money: it has a currency, or a total adds it up."""
    if "number of" in row.name:
        return False
    return (value.unit in MONEY and value.step > 0.01) or (
        not table.is_long and row.number in table.summed_rows
    )


def _reaches(table: Structure, hint: Hint, sort: str, value: Value, row: Row, column: Column) -> float:
    """The scale that a general statement such as "in millions, except shares" gives this figure."""
    if hint.scale < 1 or not (sort or hint.exceptions):
        return hint.scale
    if sort in ("per", "ratio"):
        return 0.0
    # "Fixed price" and "Diluted" may be amounts; written to the cent, they are for one unit or share.
    if sort == "price" and (column.hint.sort == sort or value.step <= 0.01 < column.step):
        return 0.0
    name = f"{row.name} {column.heading}"
    if sort == "rate" and abs(value.number) <= 100 and value.unit not in MONEY:
        is_amount = "gross margin" in name and column.step == value.step
        return hint.scale if is_amount else 0.0
    for subject, scale in hint.exceptions:
        if sort == "shares" if subject == "share" else _names(name, subject):
            return scale if scale != 1 else 0.0
    if sort == "count":
        small = _SMALL_COUNTS.search(name)
        if hint.unit in MONEY or (small and small[0] not in table.caption[:600].lower()):
            return 0.0
    return hint.scale


def _names(label: str, subject: str) -> bool:
    """An exception for "employees" covers their number, not "Employee costs"."""
    return subject in label and not (MONEY_WORDS.search(label) and not MONEY_WORDS.search(subject))


def _is_unsure(table: Structure, sort: str, scale: float, value: Value, row: Row, column: Column) -> bool:
    """Whether a figure among amounts of money may as well be a count or a ratio that the scale passes by."""
    if sort not in ("", "count") or not value.number or not (name := _odd_name(row, column)):
        return False
    if sort == "count":  # nobody counts to a tenth, unless in thousands or millions
        is_unsure = (value.step == 1) == bool(scale)
    else:
        is_plural = name.endswith("s") and not name.endswith(("ss", "us", "is"))
        is_finer = name == row.name and value.step < column.step and not table.is_long
        is_unsure = bool(scale) and (is_finer or is_plural)
    if not is_unsure or name.rpartition(" ")[2].removesuffix("s") in table.caption[:600].lower():
        return False
    return name != row.name or not _is_in_a_sum(table, row)


def _odd_name(row: Row, column: Column) -> str:
    """The figure's label or heading, if that names no money where the ones beside it do."""
    for name in (row.name, row.section_name, column.heading):
        if MONEY_WORDS.search(name) or _ACCOUNT_WORDS.search(name):
            return ""
    if column.among_money_rows:
        return row.name
    return column.heading if column.among_money_cols and not column.currency else ""
