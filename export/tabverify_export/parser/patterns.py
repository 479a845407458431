"""Sentence patterns filled in over invented tables.

Written statements show how people phrase things, but hold each construction only a few times, on a few
tables. Patterns cross every construction with every kind of measure, under names that never repeat.
"""

import random
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from tabverify.table import Table
from tabverify_export.parser.corpus import CORPUS
from tabverify_export.parser.inventions import Invention, Inventor, Slots
from tabverify_export.parser.markup import Taught, taught, unmark

PER_TABLE = 14
_MACRO = re.compile(r"<(/?\w+)>")
_CHOICE = re.compile(r"\{(?:(\d):)?([^{}]*)\}")
_SLOT = re.compile(
    r"[@%#](?:max|min|range|mean|median|sum|same|good|bad|best|worst|[KUR]s|[A-Za-z]|(?<=@)[-+^_()])"
)
_CLAIM = re.compile(r"\[([^\[\]]+?): ([^\[\]]+)\]")
_OPPOSITES = {"over": "atmost", "under": "atleast", "isnt": "equals"}
_OPPOSITES |= {second: first for first, second in _OPPOSITES.items()}
_DENIALS = (
    "It is not true that",
    "It is false that",
    "It is not the case that",
    "It's wrong to say that",
    "It isn't true that",
    "It would be incorrect to claim that",
    "There is no truth to the claim that",
    "It is untrue that",
)
_DENIED = 0.06  # the share of single claims that are put under a denial


class Patterns:
    def __init__(self, chance: random.Random) -> None:
        self._chance = chance
        self._sections: dict[str, list[str]] = {}
        for line in (CORPUS / "phrases" / "patterns.txt").read_text("utf-8").splitlines():
            if re.fullmatch(r"\[[a-z]+\]", line):
                section = self._sections.setdefault(line[1:-1], [])
            elif line and not line.startswith("# "):
                section.append(line)
        macros = (line.partition(" =") for line in self._sections.pop("macros"))
        self._macros = {
            name: [side.strip() for side in re.split(r"(?:^| )\|\|(?: |$)", body.strip())]
            for name, _, body in macros
        }

    def statements(self, invention: Invention) -> Iterator[Taught]:
        for _ in range(PER_TABLE):
            section, slots = invention.slots()
            context, _, line = self._filled(self._chance.choice(self._sections[section]), slots).rpartition(
                " >> "
            )
            if "among" in slots and not context and line[0] != "[":
                line = _within(line, str(slots["among"]), str(slots["within"]))
            with suppress(ValueError):  # a name may be spelled like a figure or a function
                yield self._taught(invention.table, line, context)

    def _taught(self, table: Table, line: str, context: str) -> Taught:
        if "@" in line or re.search("%(?:good|bad|best|worst)", line):
            raise ValueError("the table has nothing for a slot of the pattern")
        if not context and self._chance.random() < _DENIED:
            line = _denied(line, self._chance.choice(_DENIALS))
        at = line.startswith("[")
        line = line[:at] + line[at].upper() + line[at + 1 :]
        return taught(table, unmark(line.replace("«", "{{").replace("»", "}}")), context)

    def _filled(self, pattern: str, slots: Slots) -> str:
        direction, agreed = self._chance.randrange(2), dict[str, int]()

        def choose(match: re.Match[str]) -> str:
            options = match[2].split("|")
            drawn = self._chance.randrange(len(options))
            return options[agreed.setdefault(match[1], drawn) if match[1] else drawn]

        while _MACRO.search(pattern):
            pattern = _MACRO.sub(
                lambda match: (sides := self._macros[match[1]])[direction % len(sides)], pattern
            )
        while _CHOICE.search(pattern):
            pattern = _CHOICE.sub(choose, pattern)
        pattern = re.sub(r"equals\((.*?)\)\]", r"\1]", pattern)
        figures: list[str] = []

        def fill(match: re.Match[str]) -> str:
            if match[0] == "#same":
                return figures[0]
            value = slots.get(match[0], match[0])
            if isinstance(value, str):
                return value
            figures.append(value())
            return figures[-1]

        # A table of one measure has no label for it, which leaves an empty place among the selectors.
        return re.sub(
            r"(?<=[(&,;:>]) *& | & *(?=[\]),;]|$)", " ", re.sub(" +", " ", _SLOT.sub(fill, pattern))
        ).replace(" ,", ",")


def _within(line: str, words: str, selector: str) -> str:
    """A line that ranges over items, limited to those of one category; any other as it is."""
    text, _, tests = line.partition(" => ")
    if "lacks" in line or not re.search(r"\b(?:top|bottom|rank|rows|mean|max|min)", line):
        return line
    text = _CLAIM.sub(lambda claim: f"[{claim[1]}: {selector} & {claim[2]}]", text)
    limited = "; ".join(f"{selector} & {test}" for test in tests.split("; ") if test)
    return words + text + (f" => {limited}" if limited else "")


def _denied(line: str, denial: str) -> str:
    """A line with one claim, as the denial of it; any other as it is."""
    text, _, tests = line.partition(" => ")
    claims: Sequence[re.Match[str]] = list(_CLAIM.finditer(text))
    if "lacks" in line or ";" in tests or len(claims) + bool(tests) != 1:
        return line
    if tests:
        return f"{denial} {text} => {tests[4:-1] if tests.startswith('not(') else f'not({tests})'}"
    relation, _, inner = claims[0][2].partition("(")
    if relation in ("about", "justover", "justunder"):
        return line
    opposite, expression = (
        (_OPPOSITES[relation], inner[:-1]) if relation in _OPPOSITES else ("isnt", claims[0][2])
    )
    program = expression if opposite == "equals" else f"{opposite}({expression})"
    return f"{denial} {text[: claims[0].start(2)]}{program}{text[claims[0].end(2) :]}"


def patterned(inventor: Inventor, count: int, chance: random.Random) -> Iterator[Taught]:
    patterns = Patterns(chance)
    for _ in range(count // PER_TABLE):
        yield from patterns.statements(inventor.invent())
