"""Propose a bounded set of readings for each clause of a statement, and run them."""

from collections.abc import Iterator, Sequence
from itertools import islice
from math import log1p
from typing import NamedTuple

from tabverify.reasoner import lexicon
from tabverify.reasoner.links.binding import Binding, bindings, inherit
from tabverify.reasoner.links.index import COLS, ROWS, LabelIndex
from tabverify.reasoner.links.linking import Linker
from tabverify.reasoner.links.mentions import Mention, Notes
from tabverify.reasoner.links.paraphrase import WordVectors
from tabverify.reasoner.plans import plans
from tabverify.reasoner.plans.frame import Frame, Plan
from tabverify.reasoner.plans.layout import layout_plans
from tabverify.reasoner.scene import Check, Scene, untold
from tabverify.reasoner.syntax import AGGREGATES, PAIRS, Clause, Head
from tabverify.reasoner.terms import MONTHS, terms, weight
from tabverify.reasoner.view import View
from tabverify.table import Table
from tabverify.values import scan_values

MAX_READINGS = 24
FALLBACK = -6.0  # the log-probability given to a head that is tried though the tagger did not offer it


class Reading(NamedTuple):
    """One way to take a clause. Its notes never depend on whether it is true."""

    scene: Scene
    head: Head
    notes: Notes
    plan: Plan
    mentions: Sequence[Mention]
    lacking: str  # the words that the table most plainly lacks
    denied: bool  # the plan's outcome is to be negated

    def run(self) -> Check:
        note = self.notes.get
        if note("lacks month") and not self.scene.table.cached(LabelIndex).kinds.keys().isdisjoint(MONTHS):
            return untold(f'the table has no "{self.lacking}"')
        unanchored = note("no value claimed") or (note("no attribute named") and note("open attribute"))
        if (
            note("lacks year")
            or note("lacks A")
            or note("lacks B")
            or note("lacks S")
            or (note("lacks M") and unanchored)
        ):
            return untold(f'the table has no "{self.lacking}"')
        check = self.plan[0]()
        return check.negated() if self.denied else check


def propose(
    table: Table, statement: str, clauses: Sequence[Clause], vectors: WordVectors
) -> list[list[Reading]]:
    """The readings of each clause."""
    values = scan_values(statement)
    linker = Linker(table, [span for clause in clauses for span in clause.spans], statement, vectors)
    scenes = [Scene(table, statement, clause, values) for clause in clauses]
    bound = [bindings(scene, linker) for scene in scenes]
    proposals = []
    for at, scene in enumerate(scenes):
        others = [bound[n][0].mentions for n in (*range(at - 1, -1, -1), *range(at + 1, len(scenes)))]
        shared = _clause_notes(scene, bound[at][0], len(scenes))
        proposals.append(list(islice(_readings(scene, bound[at], others, shared), MAX_READINGS)))
    return proposals


def _heads(scene: Scene) -> list[tuple[Head, float]]:
    """The tagger's heads, and the plain lookup: "average basket" or "change" may be a column's name."""
    clause = scene.clause
    first = clause.heads[0][0]
    once = sum(word in lexicon.NEGATORS for _, word in scene.words()) < 2 if first.negated else True
    heads = [
        (
            head._replace(negated=False) if head.quantifier == "none" and once else head,
            score,
        )  # "never" is said once
        for head, score in clause.heads
        if head.measure != "about" or score > clause.heads[0][1] - 1
    ]
    roles = {span.role for span in clause.spans}
    if first.measure not in ("is", "other", "about", "trend", "cmp") or first.quantifier in ("count", "top"):
        plain = Head("is", "", first.direction if first.measure in PAIRS else "", first.negated)
        if roles & {"V", "N"} and all(h[:2] != plain[:2] for h, _ in heads):
            heads.append((plain, FALLBACK))
    return heads


def _readings(
    scene: Scene, bound: Sequence[Binding], others: Sequence[Sequence[Mention]], shared: Notes
) -> Iterator[Reading]:
    heads = _heads(scene)
    tried = sorted(
        (
            (binding, head, score)
            for binding in bound
            for head, score in heads
            if binding is bound[0] or score > -2.5 or head is heads[0][0]
        ),
        key=lambda one: -one[2] - 8 * one[0].quality,
    )
    found = False
    for binding, head, score in tried:
        notes = shared | binding.notes | _head_notes(scene, head, score)
        lacking = binding.lacking[0].text if binding.lacking else ""
        if head.measure in ("about", "rows", "cols"):
            for plan in layout_plans(scene, head.measure) if binding is bound[0] else ():
                found = True
                yield Reading(
                    scene,
                    head,
                    shared | _head_notes(scene, head, score) | plan[1],
                    plan,
                    binding.mentions,
                    lacking,
                    head.negated,
                )
        elif head.measure != "other":
            for axis in _axes(scene, head, binding.mentions):
                mentions = (
                    inherit(binding.mentions, others, head, head.measure in PAIRS, axis)
                    if others
                    else binding.mentions
                )
                frame = Frame(scene, head, View(scene.table, axis), mentions)
                seen = notes | {"by columns": float(axis)}
                seen["inherits"] = float(len(mentions) > len(binding.mentions))
                for plan in plans(frame):
                    found = True
                    yield Reading(
                        scene,
                        head,
                        seen | plan[1],
                        plan,
                        frame.mentions,
                        lacking,
                        head.negated and not frame.denies_each,
                    )
    if not found or any(head.measure == "other" for head, _ in heads):
        head, score = next((one for one in heads if one[0].measure == "other"), heads[0])
        notes = shared | bound[0].notes | _head_notes(scene, head, score) | {"no reading": 1.0}
        lacking = bound[0].lacking[0].text if bound[0].lacking else ""
        yield Reading(
            scene,
            head,
            notes,
            (lambda: untold("no reading of the sentence fits the table"), {}),
            bound[0].mentions,
            lacking,
            False,
        )


def _axes(scene: Scene, head: Head, mentions: Sequence[Mention]) -> tuple[int, ...]:
    """The views worth trying. A plain lookup or aggregate reads the same in both."""
    if head.quantifier or head.measure not in {"is", *AGGREGATES}:
        return ROWS, COLS
    several = len(scene.spans("V", "VA", "VB", "P")) > 1 and sum(m.axis == ROWS for m in mentions) > 1
    return (ROWS, COLS) if head.measure == "is" and several else (ROWS,)


def _head_notes(scene: Scene, head: Head, score: float) -> Notes:
    notes = {"head doubt": -score / 3, f"is {head.measure}": 1.0, f"for {head.quantifier}": 1.0}
    notes[f"goes {head.direction}"] = 1.0
    notes["negated"] = float(head.negated)
    used = {"V", "VA", "VB", "P"} if head.measure in ("is", "about") else {"V", "VA", "VB"}
    if head.measure in ("cmp", "trend") and head.quantifier != "top":
        used.remove("V")
    used |= {
        "count": {"N"},
        "distinct": {"N"},
        "top": {"R", "P"},
        "": {"N", "R"} if head.measure != "cmp" else set(),
    }.get(head.quantifier, set())
    notes["claim unused"] = float(
        any(span.role not in used for span in scene.spans("V", "VA", "VB", "N", "R", "P"))
    )
    return notes


def _clause_notes(scene: Scene, binding: Binding, clauses: int) -> Notes:
    """What holds for every reading of a clause: how sure the tagger was, and how much is in the table."""
    index, clause = scene.table.cached(LabelIndex), scene.clause
    said = [term for term in scene.said if weight(term) == 1]
    tagged = {term for span in clause.spans for term in terms(span.text)}
    loose = [term for term in said if term not in tagged and term not in index.context]
    notes = {f"has {span.role}": 1.0 for span in clause.spans}
    notes |= {f"relation {span.relation[:1]}": 1.0 for span in clause.spans if span.relation}
    return notes | {
        "tagger doubt": clause.doubt,
        "clauses": (clauses - 1) / 2,
        "length": log1p(len(said)) / 2,
        "mentions": log1p(len(binding.mentions)),
        "in table": sum(term in index.postings for term in said) / (len(said) or 1),
        "in table or caption": sum(term in index.postings or term in index.context for term in said)
        / (len(said) or 1),
        "untagged labels": log1p(sum(term in index.postings for term in loose)),
        "untagged words": log1p(sum(term not in index.postings for term in loose)),
        "untagged figures": float(any(term[0].isdigit() for term in loose)),
        "unread figure": float(
            any(scene.claim(span) is None for span in scene.spans("V", "N", "R", "VA", "VB"))
        ),
        "says range": float(bool(scene.said & lexicon.RANGING)),
        "says together": float(bool(scene.said & lexicon.TOGETHER)),
        "says count": float(bool(scene.said & lexicon.COUNTING)),
        "says every": float(bool(scene.said & lexicon.QUANTIFYING)),
        "says period": float(bool(scene.said & lexicon.PERIODS)),
        "says total": float("total" in scene.said),
    }
