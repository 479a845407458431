"""The reasoner as a member of a bundle."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from tabverify.reasoner.algebra.columns import LONG
from tabverify.reasoner.evidence import evidence
from tabverify.reasoner.links.mentions import Notes
from tabverify.reasoner.proposer import Reading
from tabverify.reasoner.ranker import OUTCOMES, Belief, conjoin, matrix, outcome_notes
from tabverify.reasoner.reader import Reader
from tabverify.reasoner.scene import MAX_CELLS, Check
from tabverify.reasoner.view import Cell
from tabverify.result import LABELS
from tabverify.runtime.bundle import Member
from tabverify.scorers.base import Opinion, Query
from tabverify.table import Table

# This denies every clause after it at once, which no one clause's negation can say.
_DENIAL = re.compile(
    r"\s*it(?: is|['’]s| was)(?: not|n['’]t) (?:true|the case|correct) that "
    r"|\s*it(?: is|['’]s) (?:false|untrue|wrong|incorrect) that ",
    re.IGNORECASE,
)
_NOT_UNDERSTOOD = "The sentence was not understood as a claim about this table."


class Judged(NamedTuple):
    """A clause's belief, and for each label the reading that speaks for it most."""

    belief: Belief
    best: dict[int, tuple[Reading, Check]]


def run(readings: Sequence[Reading]) -> tuple[list[Check], list[Notes], list[Notes]]:
    """Run a clause's readings, and describe each to the ranker."""
    checks = [reading.run() for reading in readings]
    ran = list(zip(readings, checks, strict=True))
    notes = [reading.notes | {"undecided": float(check.holds is None)} for reading, check in ran]
    for own, (reading, check) in zip(notes, ran, strict=True):
        own |= reading.scene.cell_notes(check.cells[0]) if check.cells else {}
    return checks, notes, [outcome_notes(reading, check) for reading, check in ran]


class Reasoner:
    def __init__(self, member: Member) -> None:
        self.reader = Reader(member)
        self._ranker = member.session("ranker.onnx", small=True)
        self._columns = {
            key: {name: n for n, name in enumerate(member.options[key])} for key in ("notes", "outcomes")
        }

    def score(self, queries: Sequence[Query]) -> list[Opinion]:
        opinions = []
        for table, statement in queries:
            denial = _DENIAL.match(statement)
            opinion = self._opinion(table, statement[denial.end() :] if denial else statement)
            opinions.append(_reversed(opinion) if denial else opinion)
        return opinions

    def _rank(self, notes: Sequence[Notes], outcomes: Sequence[Notes]) -> list[list[Any]]:
        inputs = {
            key: matrix(own, self._columns[key]) for key, own in (("notes", notes), ("outcomes", outcomes))
        }
        return [output.tolist() for output in self._ranker.run(inputs)]

    def _judge(self, readings: Sequence[Reading]) -> Judged:
        if len(readings) > 1 and readings[0].scene.table.n_rows >= LONG:  # running costs more than ranking
            chances, _ = self._rank([reading.notes for reading in readings], [{}] * len(readings))
            readings = [
                one for one, chance in zip(readings, chances, strict=True) if chance > max(chances) / 10
            ]
        checks, notes, outcomes = run(readings)
        chances, trusts = self._rank(notes, outcomes)
        totals = [0.0] * 4
        best: dict[int, tuple[float, Reading, Check]] = {}
        for reading, check, chance, (decides, lacks, unread) in zip(
            readings, checks, chances, trusts, strict=True
        ):
            totals[3] += chance * unread
            for label, share in ((OUTCOMES[check.holds], chance * decides), (2, chance * lacks)):
                totals[label] += share
                if label not in best or share > best[label][0]:
                    best[label] = share, reading, check
        return Judged(Belief(*totals), {label: found[1:] for label, found in best.items()})

    def _opinion(self, table: Table, statement: str) -> Opinion:
        clauses = self.reader.clauses(table, statement)
        if not clauses:
            return Opinion(
                {"entailed": 0.0, "refuted": 0.0, "unknown": 1.0}, {}, _NOT_UNDERSTOOD, "not_understood"
            )
        judged = [self._judge(readings) for readings in self.reader.readings(table, statement, clauses)]
        belief = conjoin([one.belief for one in judged])
        label = max(range(3), key=belief.__getitem__)
        # Every clause speaks for "entailed"; for the other labels, the clause that fails.
        deciding = judged if label == 0 else [max(judged, key=lambda one: one.belief[label])]
        cells: dict[Cell, float] = {}
        parts = []
        understood = True
        for one in deciding:
            reading, check = one.best.get(label) or one.best[2]
            understood &= not reading.notes.get("no reading") or bool(reading.lacking)
            if label < 2 or (check.holds is None and check.cells):
                for cell, relevance in evidence(reading, check).items():
                    cells[cell] = max(relevance, cells.get(cell, 0))
            text = check.explain() if label < 2 else _untold(reading, check)
            if check.unlisted or len(check.cells) > MAX_CELLS:
                text += f" (the evidence lists the first {MAX_CELLS} cells)"
            clause = reading.scene.clause
            words = statement[clause.start : clause.end].strip(" ,;.")
            parts.append(
                f'"{words}" {("holds", "fails", "is open")[label]}: {text}' if len(judged) > 1 else text
            )
        probabilities: dict[str, float] = dict(zip(LABELS, belief, strict=False))
        if not understood:
            return Opinion(probabilities, {}, _NOT_UNDERSTOOD, "not_understood")
        return Opinion(probabilities, cells, "; ".join(parts), "not_in_table" if label == 2 else None)


def _reversed(opinion: Opinion) -> Opinion:
    own = opinion.probabilities
    return replace(opinion, probabilities={**own, "entailed": own["refuted"], "refuted": own["entailed"]})


def _untold(reading: Reading, check: Check) -> str:
    """Why the table does not settle a clause."""
    if causes := reading.scene.spans("X"):
        return f'a table cannot show "{causes[0].text}"'
    if reading.lacking:
        return f'the table has no "{reading.lacking}"'
    return (
        check.explain() if check.holds is None else "the table does not have all that the sentence speaks of"
    )
