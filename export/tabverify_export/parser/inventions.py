"""Invented tables of the common shapes, and the words and programs that fill a pattern's slots on them."""

import random
import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from tabverify.table import Table, name_words
from tabverify.values.dates import MONTH_NAMES
from tabverify_export.parser.variation import Topic

Slots = dict[str, str | Callable[[], str]]
Kind = tuple[str, Sequence[str]]  # a header, and the names under it
_NO_NOUN = re.compile(
    r"(?:est|ed|er|ly)$|^(?:most|least|more|less) | (?:in|on|to|by|at|for|of|out|up)$|[^a-z &-]"
)
_RECORDS = (
    "order",
    "ticket",
    "sale",
    "shipment",
    "transaction",
    "booking",
    "claim",
    "visit",
    "payment",
    "job",
    "sample",
    "trip",
)
_COUNTED = ("Week", "Round", "Epoch", "Day", "Step", "Grade", "Season", "Trial", "Batch", "Level")
_NUMBERS = ("two", "three", "four", "five", "six", "seven", "2", "3", "4", "5", "8", "12")
# For each kind of figure: what its header may end with, and how a sentence may write it.
_FORMS = (
    (("",), ("{:,.0f}", "{:,.0f}", "{:.1f}")),
    (("",), ("{:,.0f}", "{:.2f}", "{:.1f}K")),
    ((" ($)", " (USD)", ""), ("${:,.0f}", "${:.2f}", "${:.1f}K", "{:,.0f} dollars")),
    (
        (" ($m)", " ($ million)", " (€m)", " (£000)"),
        ("${:.1f} million", "€{:.0f}m", "£{:,.0f} thousand", "${:.2f}B", "${:.1f}M"),
    ),
    ((" (%)", " %", " pct"), ("{:.1f}%", "{:.0f}%", "{:.1f} percent")),
    (
        (" (kg)", " (km)", " (min)", " (t)", " (MW)"),
        ("{:.1f} kg", "{:,.0f} km", "{:.0f} minutes", "{:,.0f} tonnes", "{:.0f}"),
    ),
)
_PERCENT = _FORMS[4]


class Measure(NamedTuple):
    words: str
    program: str
    formats: Sequence[str]
    is_plain: bool = True  # a column or row of the table itself


class Column(NamedTuple):
    header: str
    phrases: Sequence[str]
    form: tuple[Sequence[str], Sequence[str]]


class Quality(NamedTuple):
    """A measure that adjectives and verbs name. Each field lists its choices."""

    headers: Sequence[str]
    better: Sequence[str]  # "higher", "lower" or "-"
    more: Sequence[str]
    less: Sequence[str]
    most: Sequence[str]
    least: Sequence[str]
    verbs: Sequence[str]  # with _ for the figure


class Invention(NamedTuple):
    table: Table
    slots: Callable[[], tuple[str, Slots]]  # a section of the patterns, with fresh slots for it


def _label(text: str) -> str:
    return f'"{text}"'


def _plural(noun: str) -> str:
    return re.sub(r"(?<![aeiou])y$", "ie", re.sub(r"(s|ch|sh|x)$", r"\1e", noun)) + "s"


class Inventor:
    def __init__(
        self,
        topics: Sequence[Topic],
        kinds: Sequence[Kind],
        qualities: Sequence[Quality],
        chance: random.Random,
    ) -> None:
        self._topics = [topic for topic in topics if len(topic) > 3]
        self._kinds, self._qualities, self._chance = kinds, qualities, chance

    def invent(self) -> Invention:
        shapes = {
            self._items: 28,
            self._qualified: 16,
            self._series: 18,
            self._panel: 15,
            self._records: 21,
            self._summary: 2,
        }
        shapes |= {self._interim: 5, self._facts: 2}
        return self._chance.choices(list(shapes), list(shapes.values()))[0]()

    # Parts

    def _columns(self, count: int) -> list[Column]:
        chance, found = self._chance, []
        topic = chance.choice(self._topics)
        is_snake = chance.random() < 0.25
        for group in chance.sample(topic, min(count, len(topic))):
            nouns = [group[0], *(phrase for phrase in group[1:] if not _NO_NOUN.search(phrase))]
            name, form = chance.choice([group[0], *nouns[:3]]), chance.choice(_FORMS)
            header = name.replace(" ", "_") if is_snake else name.capitalize() + chance.choice(form[0])
            found.append(Column(header, [name] * len(nouns) + nouns, form))
        return found

    def _measure(self, column: Column) -> Measure:
        return Measure(self._chance.choice(column.phrases), _label(column.header), column.form[1])

    def _figure(self, formats: Sequence[str]) -> str:
        return self._chance.choice(formats).format(
            self._chance.uniform(23, 10 ** self._chance.uniform(1.5, 3.2))
        )

    def _cells(self, column: Column, count: int) -> list[str]:
        size, decimals = (
            (90 if column.form is _PERCENT else 10 ** self._chance.uniform(1.5, 3.2)),
            self._chance.choice((0, 0, 1, 2)),
        )
        return [f"{self._chance.uniform(size / 9, size):.{decimals}f}" for _ in range(count)]

    def _kind(self, least: int, most: int) -> tuple[str, list[str]]:
        while len((kind := self._chance.choice(self._kinds))[1]) < least:
            pass
        return kind[0], self._chance.sample(kind[1], min(len(kind[1]), self._chance.randint(least, most)))

    def _periods(self) -> tuple[str, list[str], list[str]]:
        """The unit, and the periods from the oldest, as the table and as a sentence write them."""
        chance, count = self._chance, self._chance.randint(3, 5)
        year, first, draw = chance.randint(2012, 2022), chance.randint(0, 7), chance.random()
        if draw < 0.55:
            years = [str(year + at) for at in range(count)]
            prefix = chance.choice(("", "", "", "FY"))
            return (
                "year",
                [prefix + one for one in years],
                [chance.choice(("", prefix)) + one for one in years],
            )
        if draw < 0.75:
            quarters, tail = [f"Q{at}" for at in (1, 2, 3, 4)], chance.choice(("", f" {year}"))
            spoken = [f"the {word} quarter" for word in ("first", "second", "third", "fourth")]
            return (
                "quarter",
                [one + tail for one in quarters],
                chance.choice((quarters, [one + tail for one in quarters], spoken)),
            )
        months = [name.title() for name in MONTH_NAMES[first : first + count]]
        iso = [f"{year}-{first + at + 1:02}" for at in range(count)]
        return (
            "month",
            chance.choice((months, [name[:3] for name in months], iso, [f"{one}-01" for one in iso])),
            months,
        )

    def _table(self, rows: Sequence[Sequence[str]], across: bool = False, caption: str = "") -> Table:
        return Table(
            [list(line) for line in zip(*rows, strict=True)] if across else rows,
            header_rows=1,
            caption=caption,
        )

    def _common(self, main: Measure, second: Measure) -> Slots:
        choice = self._chance.choice
        low, high = (self._figure([main.formats[0]]) for _ in range(2))
        return {
            **{"#v": partial(self._figure, main.formats), "#w": partial(self._figure, second.formats)},
            **{
                "#p": partial(self._figure, _PERCENT[1]),
                "#n": partial(choice, _NUMBERS),
                "#r": choice("1234"),
            },
            **{
                "#t": low,
                "#u": high,
                "#s": self._figure(second.formats),
                "#k": choice(("two", "three", "3", "five")),
            },
            "#x": choice(("twice", "double", "three times", "2.5 times", "1.8x", "triple", "4 times")),
            "#f": choice(("half", "a third", "a quarter", "two thirds", "a fifth", "three quarters")),
            "#o": choice(("second", "third", "2nd", "fourth")),
        }

    def _item_slots(
        self, kind: str, names: Sequence[str], items: str, main: Measure, second: Measure
    ) -> Slots:
        slots = self._common(main, second) | {"@K": kind.lower(), "@Ks": _plural(kind.lower()), "%I": items}
        for letter, name in zip("ABCD", self._chance.sample(list(names), 4), strict=True):
            slots |= {f"@{letter}": name, f"%{letter}": _label(name)}
        for op in ("max", "min", "range", "mean", "median", "sum"):
            slots[f"%{op}"] = f"{op}({main.program})" if main.is_plain else f"{op}({items}, {main.program})"
        return slots | {"@M": main.words, "%M": main.program, "@N": second.words, "%N": second.program}

    def _period_slots(self, unit: str, labels: Sequence[str], spoken: Sequence[str]) -> Slots:
        last = self._chance.choice((len(labels) - 1, self._chance.randrange(2, len(labels))))
        slots: Slots = {"@U": unit, "@Us": f"{unit}s"}
        for letter, at in zip("OPQ", (last - 2, last - 1, last), strict=True):
            slots |= {f"@{letter}": spoken[at], f"%{letter}": _label(labels[at])}
        return slots

    def _section(self, main: Measure) -> str:
        return (
            "amounts"
            if main.is_plain and main.formats is not _PERCENT[1] and self._chance.random() < 0.2
            else "items"
        )

    # Shapes

    def _items(self) -> Invention:
        """Named things with several measures, and perhaps a category."""
        chance, (kind, names), columns = (
            self._chance,
            self._kind(4, 7),
            self._columns(self._chance.randint(3, 5)),
        )
        if chance.random() < 0.12:  # rows named by a number
            kind, first = chance.choice(_COUNTED), chance.randint(1, 6)
            names = [str(first + at) for at in range(len(names))]
        flag = self._columns(1)[0]
        across, (group_kind, groups) = chance.random() < 0.15, self._kind(2, 3)
        lines = [[kind, *names], *([one.header, *self._cells(one, len(names))] for one in columns)]
        is_grouped = not across and chance.random() < 0.35 and group_kind != kind
        lines[1:1] = [[group_kind, *(groups * 4)[: len(names)]]] * is_grouped
        has_flag = chance.random() < 0.3 and flag.header not in [one.header for one in columns]
        lines += [
            [flag.header, *(chance.choice((("Yes", "No"), ("True", "False"), ("✓", "✗"))) * 4)[: len(names)]]
        ] * has_flag

        def slots() -> tuple[str, Slots]:
            main, second, third = map(self._measure, chance.sample(columns, 3))
            if chance.random() < 0.16:
                words = chance.choice(
                    ("{} per {}", "{} per {}", "ratio of {} to {}", "{}-to-{} ratio", "{} relative to {}")
                )
                main = Measure(
                    words.format(main.words, third.words),
                    f"div({main.program}, {third.program})",
                    ("{:.1f}", "{:.2f}"),
                    False,
                )
            found = self._item_slots(kind, names, "cols" if across else "rows", main, second)
            if names[0].isdigit():
                found |= {f"@{letter}": f"{kind.lower()} {found[f'@{letter}']}" for letter in "ABCD"}
            if has_flag and chance.random() < 0.35:
                return "flags", found | {"@Y": flag.phrases[0], "%Y": _label(flag.header)}
            if is_grouped and chance.random() < 0.35:
                group = chance.choice(groups)
                return "items", found | {
                    "within": _label(group),
                    "among": chance.choice(
                        (
                            f"Among {group} {found['@Ks']}, ",
                            f"Within {group}, ",
                            f"In the {group} {group_kind.lower()}, ",
                        )
                    ),
                }
            return self._section(main), found

        return Invention(self._table(lines, not across), slots)

    def _qualified(self) -> Invention:
        """Named things with measures that adjectives and verbs name."""
        chance, (kind, names) = self._chance, self._kind(4, 6)
        qualities = chance.sample(list(self._qualities), 4)
        headers = [chance.choice(one.headers) for one in qualities]
        columns = [
            Column(header, [name_words(header).partition(" (")[0].lower()], _FORMS[0]) for header in headers
        ]
        across = chance.random() < 0.15
        lines = [[kind, *names], *([one.header, *self._cells(one, len(names))] for one in columns)]

        def slots() -> tuple[str, Slots]:
            first, second = chance.sample(range(4), 2)
            own = qualities[first]
            found = self._item_slots(
                kind,
                names,
                "cols" if across else "rows",
                *(self._measure(columns[at]) for at in (first, second)),
            )
            others = {word for one in qualities if one is not own for part in one[2:] for word in part}
            for slot, choices in zip(("@+", "@-", "@^", "@_", "verb"), own[2:], strict=True):
                if clear := [word for word in choices if word not in others]:
                    found[slot] = chance.choice(clear)
            if isinstance(verb := found.pop("verb", None), str):
                found["@("], found["@)"] = verb.split("_")
            if own.better != ["-"]:
                ops = (("gt", "lt", "top", "bottom"), ("lt", "gt", "bottom", "top"))[own.better == ["lower"]]
                found |= dict(zip(("%good", "%bad", "%best", "%worst"), ops, strict=True))
            return "qualities", found

        return Invention(self._table(lines, not across), slots)

    def _summary(self) -> Invention:
        """A query's one row, in which a cell holds the count."""
        chance, record = self._chance, self._chance.choice((*_RECORDS, "record", "customer", "user", "row"))
        count = chance.choice(
            (
                f"{record}_count",
                f"num_{record}s",
                "COUNT(*)",
                "count",
                "cnt",
                "n",
                f"total_{record}s",
                f"{record}s",
            )
        )
        columns = self._columns(chance.choice((0, 0, 2, 3)))
        lines = [
            [count, str(chance.randint(20, 900))],
            *([one.header, *self._cells(one, 1)] for one in columns),
        ]
        counted = Measure("", _label(count), ("{:,.0f}",))

        def slots() -> tuple[str, Slots]:
            main, second = map(self._measure, chance.sample(columns, 2)) if columns else (counted, counted)
            found = self._common(counted, second) | {"@R": record, "@Rs": f"{record}s", "%L": counted.program}
            return "summary", found | (
                {"@M": main.words, "%M": main.program, "@N": second.words, "%N": second.program}
                if columns
                else {}
            )

        return Invention(self._table(lines, True), slots)

    def _series(self) -> Invention:
        """Measures over periods."""
        chance, columns, (unit, labels, spoken) = (
            self._chance,
            self._columns(self._chance.randint(3, 6)),
            self._periods(),
        )
        order = slice(None, None, chance.choice((1, 1, -1)) if unit == "year" else 1)
        lines = [
            [unit.title(), *labels[order]],
            *([one.header, *self._cells(one, len(labels))] for one in columns),
        ]
        across = chance.random() < 0.5
        lines[0][0] = lines[0][0] if across else chance.choice(("", "Item", "Metric"))

        def slots() -> tuple[str, Slots]:
            main, second = map(self._measure, chance.sample(columns, 2))
            found = self._common(main, second) | self._period_slots(unit, labels, spoken)
            return "series", found | {
                "@S": main.words,
                "%S": main.program,
                "@T": second.words,
                "%T": second.program,
            }

        return Invention(self._table(lines, across), slots)

    def _interim(self) -> Invention:
        """A quarter beside the year to date, as a quarterly report prints them."""
        chance, columns = self._chance, self._columns(self._chance.randint(3, 5))
        year, (ordinal, length, day) = (
            chance.randint(2015, 2025),
            chance.choice((("second", "six", "June 30"), ("third", "nine", "September 30"))),
        )
        spans = [
            f"{months} months ended {day}".capitalize().replace(day.lower(), day) + chance.choice(("", ","))
            for months in ("three", length)
        ]
        top = [["", *(span for span in spans for _ in range(2))], ["", *[str(year), str(year - 1)] * 2]]
        table = Table([*top, *([one.header, *self._cells(one, 4)] for one in columns)], header_rows=2)
        names = (
            (
                f"the {ordinal} quarter of {{}}",
                f"Q{2 + (length == 'nine')} {{}}",
                f"the three months ended {day}, {{}}",
                f"the {ordinal} quarter",
            ),
            (
                f"the first {length} months of {{}}",
                f"the {length} months ended {day}, {{}}",
                f"the {length} month period of {{}}",
                "the first half of {}" if length == "six" else "the year to date",
            ),
        )

        def slots() -> tuple[str, Slots]:
            own, at = self._measure(chance.choice(columns)), chance.randrange(2)
            words = [chance.choice(choices) for choices in names]
            found = self._common(own, own) | {
                "@S": own.words,
                "%S": f"{own.program} & {_label(spans[at])}",
                "%Q": str(year),
                "%P": str(year - 1),
            }
            found |= {
                "@Q": words[at].format(year),
                "@P": chance.choice(
                    (
                        words[at].format(year - 1) if "{" in words[at] else "last year",
                        f"the same period of {year - 1}",
                        "the prior-year period",
                    )
                ),
            }
            for letter, span, text in zip("AB", spans, words, strict=True):
                found |= {f"@{letter}": text.format(year), f"%{letter}": f"{own.program} & {_label(span)}"}
            return "interim", found

        return Invention(table, slots)

    def _facts(self) -> Invention:
        """One thing's measures, as keys and values."""
        columns = self._columns(self._chance.randint(3, 6))
        header = self._chance.choice(([], [["Metric", "Value"]], [["", "Result"]]))
        table = Table(
            [*header, *([one.header, *self._cells(one, 1)] for one in columns)], header_rows=len(header)
        )

        def slots() -> tuple[str, Slots]:
            main, second = map(self._measure, self._chance.sample(columns, 2))
            return "facts", self._common(main, second) | {
                "@M": main.words,
                "%M": main.program,
                "@N": second.words,
                "%N": second.program,
            }

        return Invention(table, slots)

    def _panel(self) -> Invention:
        """Named things over periods: one measure across, or several in long format."""
        chance, (kind, names), (unit, labels, spoken) = self._chance, self._kind(4, 5), self._periods()
        is_long = chance.random() < 0.4
        columns = self._columns(2 if is_long else 1)
        if is_long:
            keys = [[name, label] for name in names for label in labels]
            cells = zip(*(self._cells(one, len(keys)) for one in columns), strict=True)
            table = self._table(
                [
                    [kind, unit.title(), *(one.header for one in columns)],
                    *([*key, *own] for key, own in zip(keys, cells, strict=True)),
                ]
            )
        else:
            rows = [[kind, *labels], *([name, *self._cells(columns[0], len(labels))] for name in names)]
            table = self._table(rows, caption=f"{columns[0].header.replace('_', ' ')} by {kind.lower()}")

        def slots() -> tuple[str, Slots]:
            own, times = self._measure(chance.choice(columns)), self._period_slots(unit, labels, spoken)
            level = own.program if is_long else ""
            now, before = (
                own._replace(
                    words=chance.choice(("{1} {0}", "{0} in {1}", "{0} in {1}")).format(
                        own.words, times[f"@{x}"]
                    ),
                    program=f"{level} & {times[f'%{x}']}",
                )
                for x in "QP"
            )
            found = (
                self._item_slots(kind, names, f"by({_label(kind)})" if is_long else "rows", now, before)
                | times
            )
            found |= {"@L": own.words, "%L": level}
            for letter, name in (("S", "A"), ("T", "B")):
                words = chance.choice(("{0}'s {1}", "{1} in {0}", "{0} {1}", "{1} for {0}")).format(
                    found[f"@{name}"], own.words
                )
                found |= {f"@{letter}": words, f"%{letter}": f"{found[f'%{name}']} & {level}"}
            return chance.choice(("series", "panel", self._section(now))), found

        return Invention(table, slots)

    def _records(self) -> Invention:
        """Raw rows, which a claim must group or filter."""
        chance, (kind, names), (group_kind, groups) = self._chance, self._kind(4, 5), self._kind(2, 3)
        columns, record, first = (
            self._columns(chance.randint(1, 3)),
            chance.choice(_RECORDS),
            chance.randint(0, 9),
        )
        lines = [
            [f"{record}_id", *(str(1001 + at) for at in range(10))],
            ["date", *(f"2024-{first + 1 + at // 4:02}-{3 + 7 * (at % 4):02}" for at in range(10))],
            [kind, *(names * 3)[:10]],
            [group_kind + " type" * (group_kind == kind), *(groups * 5)[:10]],
            *([one.header, *self._cells(one, 10)] for one in columns),
        ]
        is_dated = chance.random() < 0.4
        lines = lines[chance.randrange(2) :] if is_dated else [*lines[: chance.randrange(2)], *lines[2:]]

        def combined(own: Measure) -> Measure:
            op, word = chance.choice(
                (
                    ("sum", "total"),
                    ("sum", "total"),
                    ("sum", "combined"),
                    ("sum", ""),
                    ("mean", "average"),
                    ("mean", "average"),
                    ("mean", "mean"),
                    ("median", "median"),
                    ("max", "maximum"),
                    ("count", ""),
                )
            )
            if op == "count":
                return Measure(
                    chance.choice((f"number of {record}s", f"{record} count")),
                    "count(rows)",
                    ("{:.0f}",),
                    False,
                )
            return own._replace(
                words=f"{word} {own.words}".strip(), program=f"{op}({own.program})", is_plain=False
            )

        def slots() -> tuple[str, Slots]:
            own, group = self._measure(chance.choice(columns)), chance.choice(groups)
            main, second = combined(own), combined(self._measure(chance.choice(columns)))
            if chance.random() < 0.25:
                words = chance.choice(("{0} for {1} {2}s", "{0} on {1} {2}s", "{0} among {1} {2}s")).format(
                    main.words, group, record
                )
                main = main._replace(words=words, program=f"{_label(group)} & {main.program}")
            found = self._item_slots(kind, names, f"by({_label(kind)})", main, second)
            found |= {
                "@R": record,
                "@Rs": f"{record}s",
                "@G": group,
                "%G": _label(group),
                "@L": own.words,
                "%L": own.program,
            }
            found |= (
                {"@E": MONTH_NAMES[first].title(), "@F": MONTH_NAMES[first + 1].title()} if is_dated else {}
            )
            if chance.random() < 0.3:
                return "records", found | self._common(own, own)
            if "sum(" in main.program and chance.random() < 0.4:
                return "amounts", found | {"%sum": main.program}
            return "items", found

        return Invention(self._table(lines, True), slots)
