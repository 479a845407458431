"""A sentence read against one table: each figure's candidate programs, and those of the rest, as they ran."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tabverify.parse.decoding import Draft, decode
from tabverify.parse.encoding import Encoded, Encoder
from tabverify.parse.grammar import Step, build
from tabverify.parse.mentions import Mention
from tabverify.parse.schema import Schema, schema_of, searched
from tabverify.parse.texts import Text
from tabverify.program import Trace, Undecided, execute
from tabverify.program import nodes as n
from tabverify.runtime.bundle import Member
from tabverify.table import Table
from tabverify.table.index import ROWS, Label
from tabverify.values.periods import period_in

_OFFERED = 0.1  # the chance from which a program counts as a rival
_LONG = 5_000  # rows; on a longer table, a program far less likely than the best is not worth running


class Candidate(NamedTuple):
    chance: float  # by the words alone
    steps: Sequence[Step]
    program: n.Test | None  # None where nothing is claimed
    trace: Trace | None

    @property
    def holds(self) -> bool | None:
        return self.trace.holds if self.trace else None


class Part(NamedTuple):
    """One claim of a sentence."""

    figure: Mention | None  # None for all that the sentence claims besides its figures
    candidates: Sequence[Candidate]  # likeliest first


class Reading(NamedTuple):
    table: Table
    sentence: Text
    parts: Sequence[Part]  # the figures in order, and last the rest
    unbacked: Sequence[float]  # for each word, the chance that the table does not back it
    named: dict[Label, int]  # how plainly the sentence names each label, from 0 to 5
    foreign: tuple[int, int]  # its periods, and its capitalised words, that table and context lack


class Drafted(NamedTuple):
    """What the network wrote, before anything is run."""

    encoded: Encoded
    drafts: list[tuple[Mention | None, list[Draft]]]
    unbacked: list[float]


class Parser:
    def __init__(self, member: Member) -> None:
        self.encoder = Encoder(member.path("tokenizer.json"), member.path("vectors.npz"))
        self._reader = member.session("model.onnx")
        self._writer = member.session("writer.onnx", small=True)

    def draft(self, schema: Schema, sentence: Text, context: Text) -> Drafted:
        encoded = self.encoder.encode(sentence, context, schema)
        *memory, unbacked = self._reader.run(
            {"ids": encoded.ids, "features": encoded.features, "ties": encoded.ties}
        )
        anchors: dict[int, Mention | None] = {
            at: target
            for at, target in encoded.targets.items()
            if isinstance(target, Mention) and not target.in_context
        }
        anchors[0] = None
        drafts = decode(self._writer, memory, encoded, list(anchors))
        chances = 1 / (1 + np.exp(-unbacked[encoded.word_places].clip(-30, 30)))
        written = {figure: drafts[at] for at, figure in anchors.items()}
        # A figure that shares its word with another, as in "1,2,3", has no place of its own and stays open.
        return Drafted(
            encoded, [(one, written.get(one, [])) for one in (*sentence.mentions, None)], chances.tolist()
        )

    def read(self, table: Table, sentence: Text, context: Text, scale: float | None = None) -> Reading:
        """scale: see `execute`."""
        drafted = self.draft(searched(table, table.cached(schema_of), sentence.words), sentence, context)
        parts = [run_part(table, figure, drafts, scale) for figure, drafts in drafted.drafts]
        return reading_of(table, sentence, drafted, parts)


def reading_of(table: Table, sentence: Text, drafted: Drafted, parts: Sequence[Part]) -> Reading:
    """A name or period in the sentence rules out the programs that pass it over for one that is not there."""
    named = drafted.encoded.named
    plain = {
        label
        for label, naming in named.items()
        if naming >= 4 and (label.axis == ROWS or period_in(label.text))
    }

    def passes_over(candidate: Candidate, unused: set[Label], offered: set[Step]) -> bool:
        sources: dict[tuple[int, int], int] = {}
        for label in (step for step in candidate.steps if isinstance(step, Label)):
            sources[label.axis, label.source] = max(named[label], sources.get((label.axis, label.source), 0))
        # So does one that leaves out a period of the header, which a rival takes as meant.
        periods = [label for label in unused if label in offered and label.axis != ROWS]
        if sources and any((label.axis, label.source) not in sources for label in periods):
            return True
        return any(sources.get((label.axis, label.source)) == 0 for label in unused)

    kept = []
    for part in parts:
        used = {
            step for other in parts if other is not part for one in other.candidates[:1] for step in one.steps
        }
        unused = {label for label in plain if label not in used}
        offered = {step for one in part.candidates if one.chance > _OFFERED for step in one.steps}
        kept.append(
            Part(part.figure, [one for one in part.candidates if not passes_over(one, unused, offered)])
        )
    return Reading(table, sentence, kept, drafted.unbacked, named, drafted.encoded.foreign)


def run_part(
    table: Table, figure: Mention | None, drafts: Sequence[Draft], scale: float | None = None
) -> Part:
    if table.n_rows > _LONG:
        drafts = [draft for draft in drafts if draft.chance > drafts[0].chance / 10]
    ran = [run(table, figure, draft.steps, draft.chance, scale) for draft in drafts]
    # No one compares a thing with itself, so such a program's chance goes to the others.
    kept = [one for one in ran if not _repeats(one.program)]
    room = 1 - 0.9 * sum(one.chance for one in ran if one not in kept) if len(kept) < len(ran) else 1.0
    return Part(figure, [one._replace(chance=one.chance / room) for one in kept])


def _repeats(part: object) -> bool:
    """Whether a program has the same thing on both sides of an operator, or twice in a list."""
    if isinstance(part, n.Binary | n.Compare) and part.left == part.right:
        return True
    if isinstance(part, n.AnyOf) and len(set(part.options)) < len(part.options):
        return True
    if isinstance(part, n.Node):
        part = tuple(getattr(part, name) for name in getattr(part, "__slots__", ()))
    return type(part) is tuple and any(map(_repeats, part))


def run(
    table: Table,
    figure: Mention | None,
    steps: Sequence[Step],
    chance: float = 1.0,
    scale: float | None = None,
) -> Candidate:
    try:
        program = build(steps, figure)
    except Undecided as error:
        return Candidate(chance, steps, n.Open(False), Trace(n.Open(False), obstacle=str(error)))
    return Candidate(chance, steps, program, execute(program, table, scale=scale) if program else None)
