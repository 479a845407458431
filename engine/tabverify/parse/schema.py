"""A table as the network sees it: its labels, and what kind of figures stand under each. It sees no
figure.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tabverify.table import Table, name_words
from tabverify.table.index import COLS, ROWS, SECTION, Index, Label
from tabverify.table.timeline import timelines
from tabverify.text.words import Word, is_content, words
from tabverify.values import Value
from tabverify.values.periods import Period, period_in, period_name
from tabverify.values.units import MONEY

LABEL_WORDS, CAPTION_WORDS = 14, 20
ROLES = UPPER_HEADER, HEADER, NAME_HEADER, NAME, GROUP, TEXT = range(6)
HOLDS = ("text", "count", "decimal", "share", "percent", "money", "unit", "pair", "date", "time")
_TYPED_ROWS = 60  # in a longer table, a row's name says nothing of its figures


class Entry(NamedTuple):
    """One label."""

    label: Label
    words: tuple[Word, ...]
    content: frozenset[str]  # its telling terms, but for those in brackets
    role: int
    holds: int = 0  # an index into HOLDS
    negative: int = 0  # of its figures: 0 for none, 1 for some, 2 for all
    several: bool = False  # it names more than one line
    total: bool = False
    period: Period | None = None

    def renamed(self, text: str) -> "Entry":
        return self._replace(**_worded(text))


class Schema(NamedTuple):
    entries: Sequence[Entry]  # each column's headers, and then its texts
    caption: Sequence[Word]
    n_rows: int
    long_cols: Sequence[int] = ()  # their texts are left out, and searched for a sentence's words


def _worded(text: str) -> dict:
    own = words(name_words(text[:300]))[:LABEL_WORDS]
    depth, outside = 0, []
    for word in own:
        depth += (word.text == "(") - (word.text == ")")
        outside += [word] if depth <= 0 else []
    telling = (frozenset(w.term for w in part if is_content(w.term)) for part in (outside, own))
    return {
        "words": tuple(own),
        "content": next(filter(None, telling), frozenset(w.term for w in own if w.term)),
    }


def entry_of(label: Label, role: int, text: str = "") -> Entry:
    return Entry(label, role=role, **_worded(text or label.text))


def schema_of(table: Table) -> Schema:
    """Get it with `table.cached(schema_of)`."""
    index = table.cached(Index)
    entries: dict[Label, Entry] = {}
    dating = {col for line in table.cached(timelines) if line.axis == ROWS for col in line.sources}
    for col in table.columns:
        headers = index.headers_of[col]
        for label in headers:
            if label not in entries:
                role = (
                    NAME_HEADER
                    if col in table.label_cols
                    else HEADER
                    if label == headers[-1]
                    else UPPER_HEADER
                )
                meaning = table.meaning(col) if label == headers[-1] else ""
                entries[label] = _described(
                    index, label, role, f"{meaning} ({label.text})" if meaning else "", True
                )
        own = index.cells(col)
        if col == next(iter(table.label_cols), table.columns[0]) and index.groups:
            own = sorted(
                [*index.groups, *own], key=lambda label: (index.lines(label)[:1].tolist(), label.source)
            )
        found = [
            _described(
                index,
                x,
                GROUP if x.source == SECTION else NAME if x.source < 0 or col in table.label_cols else TEXT,
                "",
                x.source in dating,
            )
            for x in own
        ]
        entries |= {entry.label: entry for entry in (_in_words(found) if col in dating else found)}
    caption = words(" ".join(filter(None, (table.caption[:400], table.legend[:200]))))[:CAPTION_WORDS]
    long_cols = [col for col in table.columns if not index.is_numeric(col) and index.is_long(col)]
    return Schema(_in_words(entries.values(), COLS), caption, len(table.body_rows), long_cols)


def searched(table: Table, schema: Schema, said: Iterable[Word]) -> Schema:
    """The schema with those texts of long columns that hold some of the words."""
    if not schema.long_cols:
        return schema
    index = table.cached(Index)
    wanted = list(dict.fromkeys(word.text.lower() for word in said if is_content(word.term)))
    found = [
        entry_of(label, NAME if col in table.label_cols else TEXT)
        for col in schema.long_cols
        for label in index.search(col, wanted)
    ]
    return schema._replace(entries=[*schema.entries, *found])


def _described(index: Index, label: Label, role: int, text: str, may_be_dated: bool) -> Entry:
    lines = index.lines(label)
    line = int(lines[0]) if len(lines) else -1
    is_typed = label.axis == COLS or (role == NAME and len(index.all[ROWS]) <= _TYPED_ROWS)
    values = index.sample(label.axis, line) if is_typed and line >= 0 else []
    negative = sum(value.number < 0 for value in values)
    return Entry(
        label,
        role=role,
        holds=HOLDS.index(_holds(values)),
        negative=bool(negative) + (negative > 0 and not any(value.number > 0 for value in values)),
        several=len(lines) > 1,
        total=(line in index.totals[label.axis] and len(lines) == 1)
        or (label.source < SECTION and label.axis == ROWS),
        period=period_in(name_words(label.text)) if may_be_dated else None,
        **_worded(text or label.text),
    )


def _holds(values: Sequence[Value]) -> str:
    values = [value for value in values if value.kind != "nil"]
    if not values:
        return "text"
    first = values[0]
    if first.kind != "number":
        return first.kind
    if first.extras:
        return "pair"
    if first.unit:
        return "percent" if first.unit in ("%", "pp") else "money" if first.unit in MONEY else "unit"
    if all(not value.number % 1 for value in values):
        return "count"
    return "share" if all(abs(value.number) <= 1 for value in values) else "decimal"


def _in_words(entries: Iterable[Entry], axis: int = ROWS) -> list[Entry]:
    """Dates in digits as a sentence would write them. A column of firsts of months is one of months."""
    entries = list(entries)
    dated = [entry.period for entry in entries if entry.period and entry.label.axis == axis]
    monthly = len(dated) > 1 and all(period.day == 1 for period in dated)
    for at, entry in enumerate(entries):
        period = entry.period
        if (
            period
            and period.month
            and entry.label.axis == axis
            and not any(map(str.isalpha, entry.label.text))
        ):
            period = period._replace(day=0, months=1) if monthly else period
            entries[at] = entry.renamed(period_name(period))._replace(period=period)
    return entries
