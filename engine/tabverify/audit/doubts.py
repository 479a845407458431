"""Reasons to think that a failed calculation is not about what the sentence is about.

Prose is full of neighbours of a table's figures: a part of one, a forecast of it, a competitor's, a national
average. They share the table's words, and differ from it only in the words that the table lacks.
"""

import math
import re
from collections.abc import Iterator, Sequence, Set
from typing import NamedTuple

from tabverify.audit import periods, wording
from tabverify.matching import terms
from tabverify.result import Result
from tabverify.table import Table
from tabverify.values import Value, scan_values

# What is left of a refutation's probability for each strange word after the first. Without a figure,
# nothing but its words ties a sentence to the table.
_PER_STRANGER, _PER_STRANGER_UNTIED = 0.8, 0.65
# A strange word before the verb changes what is spoken of, most of all right before one of the table's.
_IN_SUBJECT, _AS_MODIFIER = 3, 5
_FAR = 5  # a figure this many times off is more often another quantity than a slip

_UNREAL = re.compile(
    r"\b(?:will|would|should|could|might|may(?= [a-z])|[Ii]f|(?:is|are) expected|plans? to|goal (?:is|of)"
    r"|(?:expect|anticipat|intend|hop|aim|recommend|assum)(?:e|s|es|ing)?"
    r"|forecasts?|guidance|outlook|projected|targets?)\b|^(?:Aim|Consider|Target)\b"
)
_PLANNED = frozenset(terms("forecast guidance outlook projected projection target plan expected estimate"))
_CHANGES = frozenset(terms("change reduction increase decrease growth gain improvement difference decline"))
_OUTSIDERS = frozenset(terms("competitor rival peer industry sector national global benchmark consensus"))
_REPORTS = re.compile(" (?:reported|posted|recorded|delivered|generated|achieved|announced) ")
_NAME = re.compile(r"\b[A-Z][\w&-]*(?: [A-Z][\w&.-]*)+")


class Doubt(NamedTuple):
    factor: float  # on the probability of the refutation
    reason: str


def doubts(result: Result, table: Table, known: Set[str], topic: Set[str]) -> list[Doubt]:
    """Gravest first. `known` holds the table's words, and `topic` those of the headings over the claim."""
    text = result.statement
    cells = [(cell.row, cell.col) for cell in result.evidence if cell.role == "value"]
    headers = [cell.text for cell in result.evidence if cell.role == "header"]
    found = [
        *_of_words(text, headers, known, topic),
        *_of_figures(text, headers, [table.value(*cell) for cell in cells]),
    ]
    if (unreal := _UNREAL.search(text)) and _PLANNED.isdisjoint(known):
        found.append(Doubt(0, f'"{unreal[0]}" makes it a plan or a supposition'))
    said = set(terms(text))
    rows = {label for row, _ in cells if (label := frozenset(terms(" ".join(table.row_label(row)))))}
    if sum(map(said.isdisjoint, rows)) > 1 and not wording.ranges(text):
        found.append(Doubt(0.5, "the calculation takes rows that the sentence does not name"))
    claimed = wording.figures(text)
    if claimed and all(_is_unused(written, result, known) for written in claimed):
        found.append(Doubt(0.6, "neither the calculation nor the table has any of its figures"))
    if len(claimed) == len(cells) == 1 and _held_nearby(table, cells[0], next(iter(claimed.values())), said):
        found.append(Doubt(0.3, "a cell that fits its words better holds the figure"))
    return sorted(found)


def unchecked_figure(result: Result, known: Set[str]) -> str:
    """A figure of the statement that neither the calculation nor the table has; blank if there is none."""
    return next((one for one in wording.figures(result.statement) if _is_unused(one, result, known)), "")


def _is_unused(written: str, result: Result, known: Set[str]) -> bool:
    if written.isdigit() and len(written) < 3:  # "of the 5 stores"
        return False
    numbers = {term for term in terms(written) if term[0].isdigit()}
    return bool(numbers.difference(terms(result.explanation)) - known)


def _held_nearby(table: Table, cell: tuple[int, int], figure: Value, said: Set[str]) -> bool:
    """Whether the figure is in the deciding cell's row, under a heading that the sentence names better."""

    def fit(col: int) -> int:
        return len(said & set(terms(" ".join(table.header_path(col)))))

    row, deciding = cell
    values = ((col, table.value(row, col)) for col in table.columns)
    return any(value and _same(figure, value) and fit(col) > fit(deciding) for col, value in values)


def _of_words(text: str, headers: Sequence[str], known: Set[str], topic: Set[str]) -> Iterator[Doubt]:
    names = [set(wording.content_words(header).values()) for header in headers]
    starts = {stem[:4] for name in names for stem in name}  # "rain" for Rainfall, "parameters" for Params

    def strangers(part: str) -> list[str]:
        words = wording.content_words(_NAME.sub(lambda name: _one_word(name[0], known), part))
        return [
            word for word, stem in words.items() if not (stem in known or stem in topic or stem[:4] in starts)
        ]

    opening, subject = wording.head(text)
    weights = dict.fromkeys(strangers(wording.VERB.sub(" ", text, 1)), 1)
    weights |= dict.fromkeys(strangers(f"{opening} {subject}"), _IN_SUBJECT)
    if subject.istitle() and _REPORTS.match(text, len(opening) + len(subject)):  # whose table it is
        weights |= dict.fromkeys(strangers(subject), 1)
    for word in strangers(subject):
        after = re.search(rf"\b{word}((?: [\w-]+){{1,2}})", subject, re.I)
        if (
            after
            and not re.match(r" (?:in|of|for|on|at|with|from|and)\b", after[1])
            and known & set(terms(after[1]))
        ):
            weights[word] = _AS_MODIFIER
    said = {stem[:4] for stem in terms(text)}
    if weights and any(name and said.isdisjoint(stem[:4] for stem in name) for name in names):
        weights[max(weights, key=weights.__getitem__)] = 1  # it may be another word for the unnamed header
    outsiders = [word for word in strangers(subject) if _OUTSIDERS.intersection(terms(word))]
    weights |= dict.fromkeys([*outsiders, *_strange_conditions(text, opening, known)], _AS_MODIFIER)
    if (weight := sum(weights.values())) > 1:
        listed = ", ".join(f'"{word}"' for word in sorted(weights, key=weights.__getitem__, reverse=True)[:3])
        each = _PER_STRANGER if wording.has_figure(text) else _PER_STRANGER_UNTIED
        yield Doubt(each ** (weight - 1), f"the table does not speak of {listed}")


def _one_word(name: str, known: Set[str]) -> str:
    """A name of several words is no stranger than a name of one."""
    return next((word for word in name.split() if not known >= set(terms(word))), "")


def _strange_conditions(text: str, opening: str, known: Set[str]) -> list[str]:
    """The numbers in "on 19 July" and "Among those over 50," that the table lacks."""
    numbers = [
        str(day[2]) for _, _, value in scan_values(text) if (day := value.date) and day[2] and not day[0]
    ]
    if opening.startswith(("Among ", "For ", "In ", "Excluding ", "After ")):  # "With 60 stores," is a claim
        numbers += [term for term in terms(periods.DATE.sub("", opening)) if term.isdigit()]
    return [number for number in numbers if number not in known]


def _of_figures(text: str, headers: Sequence[str], cells: Sequence[Value | None]) -> Iterator[Doubt]:
    claimed = list(wording.figures(text).values())
    values = [value for value in cells if value and value.kind == "number"]
    if any(_unstated_scale(figure, value) for figure in claimed for value in values):
        yield Doubt(0, "the digits agree, and the table states no scale")
    elif len(values) == 1 and any(_finer(figure, values[0]) for figure in claimed):
        yield Doubt(0, "the figure has more digits than the table, and rounds to it")
    elif claimed and all(any(_same(figure, value) for value in values) for figure in claimed):
        # Then only a direction, a rank or a "not" can be wrong, and those need their word and a second cell.
        of_changes = not _CHANGES.isdisjoint(terms(" ".join(headers)))
        directed = wording.compares(text) and len(values) > 1 and (wording.ranges(text) or not of_changes)
        misplaced = len(claimed) > 1 and "respectively" in text
        if not (directed or misplaced or re.search(r"\bnot\b|n['’]t\b", text)):
            yield Doubt(0.5, "each of its figures is in the deciding cells")
    elif len(claimed) == len(cells) == len(values) == 1 and _far_apart(claimed[0], values[0]):
        yield Doubt(0.6, "the figure is so far off that it may be another quantity")


def _same(figure: Value, value: Value) -> bool:
    return any(math.isclose(abs(figure.amount), abs(size)) for size in (value.amount, value.number))


def _finer(figure: Value, value: Value) -> bool:
    step = value.step * value.scale
    return figure.step * figure.scale < step and 0 < abs(figure.amount - value.amount) <= 0.5001 * step


def _unstated_scale(figure: Value, value: Value) -> bool:
    if value.scale != 1 or figure.scale == 1:
        return False
    slack = figure.step * figure.scale / 2
    return any(abs(abs(value.number) * scale - abs(figure.amount)) <= slack for scale in (1e3, 1e6, 1e9))


def _far_apart(figure: Value, value: Value) -> bool:
    """A slipped decimal point or scale word is far off too, but keeps the digits."""
    ratio = abs(figure.amount / value.amount) if value.amount else 0
    if figure.bound or not 0 < ratio < math.inf:
        return False
    orders, unscaled = math.log10(ratio), math.log10(ratio * value.scale / figure.scale)
    return min(abs(orders), abs(unscaled)) > math.log10(_FAR) and abs(orders - round(orders)) > 0.02
