"""What the network is taught from: sentences with their programs, beside a table's labels alone."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from tabverify.parse.grammar import LACKS, NAME, NOTHING, OPERAND, OTHER, Step
from tabverify.parse.mentions import Mention
from tabverify.parse.schema import Entry, Schema, schema_of, searched
from tabverify.table.index import Label
from tabverify.text.words import Word, words
from tabverify_export.parser.markup import Span, Taught

REST = -1  # the key of the program for the rest of a sentence; a figure's is its offset


class Pointer(NamedTuple):
    """A mention, by where it starts."""

    start: int
    in_context: bool


Steps = list[str | Label | Pointer]


@dataclass
class Lesson:
    """It can be edited, and its programs follow the text."""

    schema: Schema
    text: str
    context: str
    programs: dict[int, Steps]
    unbacked: list[Span] | None
    entries: list[Entry] = field(default_factory=list)  # of a copy: the schema's, as edited

    def copy(self) -> "Lesson":
        programs = {key: list(steps) for key, steps in self.programs.items()}
        unbacked = None if self.unbacked is None else list(self.unbacked)
        return Lesson(self.schema, self.text, self.context, programs, unbacked, list(self.schema.entries))

    def claims(self) -> list[int]:
        """The keys of the programs that calculate something."""
        idle = ([NAME], [OPERAND], [NOTHING], [LACKS], [OTHER])
        return [key for key, steps in self.programs.items() if steps not in idle]

    def labels(self) -> list[Label]:
        return list(
            dict.fromkeys(x for steps in self.programs.values() for x in steps if isinstance(x, Label))
        )

    def replace(self, start: int, end: int, new: str, in_context: bool = False) -> Span:
        """Put other words in the sentence or its context, and say where they stand."""
        shift = len(new) - (end - start)

        def moved(at: int) -> int:
            return at + shift if at >= end else at

        for steps in self.programs.values():
            steps[:] = [
                x._replace(start=moved(x.start))
                if isinstance(x, Pointer) and x.in_context == in_context
                else x
                for x in steps
            ]
        if in_context:
            self.context = self.context[:start] + new + self.context[end:]
        else:
            self.text = self.text[:start] + new + self.text[end:]
            self.programs = {
                moved(key): steps for key, steps in self.programs.items() if not start <= key < end
            }
            if self.unbacked:
                self.unbacked = [
                    (moved(first), last + shift if last > end or last == end > start else last)
                    for first, last in self.unbacked
                ]
        return start, start + len(new)

    def lacks(self, keys: Sequence[int], spans: Sequence[Span] | None) -> None:
        """The table no longer backs these programs, because of these words."""
        self.programs |= {key: [LACKS] for key in keys}
        self.unbacked = None if spans is None or self.unbacked is None else [*self.unbacked, *spans]


def lesson_of(one: Taught) -> Lesson:
    def steps(written: Sequence[Step]) -> Steps:
        return [Pointer(x.start, x.in_context) if isinstance(x, Mention) else x for x in written]

    programs = {mention.start: steps(written) for mention, written in one.figures.items()}
    programs |= {} if one.rest is None else {REST: steps(one.rest)}
    schema = searched(one.table, one.table.cached(schema_of), words(one.text))
    return Lesson(
        schema, one.text, one.context, programs, None if one.unbacked is None else list(one.unbacked)
    )


def places_of(entry: Entry, said: Sequence[Word]) -> Iterator[Span]:
    """Where a text has a label's words in a row, less any in brackets at its end."""
    own = [word.term or word.text for word in entry.words]
    own = own[: own.index("(")] if "(" in own[1:] else own
    theirs = [word.term or word.text for word in said]
    for at in range(len(theirs) - len(own) + 1) if own else ():
        if theirs[at : at + len(own)] == own:
            yield said[at].start, said[at + len(own) - 1].end
