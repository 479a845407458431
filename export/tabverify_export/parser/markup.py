"""Statements in the markup of docs/markup.md."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from tabverify.parse.grammar import FIGURE, NAME, NOTHING, OPERAND, TEST, Step
from tabverify.parse.mentions import Mention, mentions
from tabverify.table import Table
from tabverify_export.parser.notation import compiled

Span = tuple[int, int]
_PIECE = re.compile(
    r'\\(?P<escaped>.)|\[(?P<figure>[^\[\]]+?): (?P<program>(?:"[^"]*"|[^\[\]])+)\]|(?P<mark>\{\{|\}\})|.'
)


class Marked(NamedTuple):
    """A statement with its markup taken out."""

    text: str
    figures: Sequence[tuple[int, int, str]]  # each with its expression
    tests: str
    unbacked: Sequence[Span]


class Taught(NamedTuple):
    """A sentence with the programs that the network should write for it."""

    table: Table
    text: str
    context: str
    figures: dict[Mention, Sequence[Step]]  # a mention that is left out teaches nothing
    rest: Sequence[Step] | None  # None where it is not known
    unbacked: Sequence[Span] | None  # the same


def unmark(line: str) -> Marked:
    line, _, tests = line.partition(" =>")
    text, figures, unbacked, opened = "", [], [], 0
    for piece in _PIECE.finditer(line.strip()):
        if piece["figure"]:
            figure = piece["figure"].replace("{{", "").replace("}}", "")
            figures.append((len(text), len(text) + len(figure), piece["program"]))
            text += figure
        elif piece["mark"] == "{{":
            opened = len(text)
        elif piece["mark"]:
            unbacked.append((opened, len(text)))
        elif piece[0] in "[]":
            raise ValueError("a bracket is not of the form [figure: expression]")
        else:
            text += piece["escaped"] or piece[0]
    return Marked(text, figures, tests.strip(), unbacked)


def taught(table: Table, marked: Marked, context: str = "") -> Taught:
    """A marked statement's programs. Markup that does not fit the table is a ValueError."""
    own = mentions(marked.text)
    known = [*own, *mentions(context, True)]
    figures: dict[Mention, Sequence[Step]] = {}
    for start, end, program in marked.figures:
        inside = [one for one in own if one.start < end and start < one.end]
        if not inside and program.strip() == "lacks":
            marked = marked._replace(tests=marked.tests or "lacks")
            continue
        if not inside:
            raise ValueError(
                f"{marked.text[start:end]!r} is not read as a figure: state it as a test after =>"
            )
        figures[max(inside, key=lambda one: one.has_digits)] = compiled(program, FIGURE, table, known)
    rest = compiled(marked.tests, TEST, table, known) if marked.tests else [NOTHING]
    used = {step for steps in (rest, *figures.values()) for step in steps if isinstance(step, Mention)}
    figures = {one: figures.get(one) or [OPERAND if one in used else NAME] for one in own}
    return Taught(table, marked.text, context, figures, rest, marked.unbacked)
