"""Propose a bounded set of readings for each clause of a statement, and run them."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from math import log1p
from typing import NamedTuple

from tabverify.reasoner import lexicon
from tabverify.reasoner.links.binding import Binding, bindings
from tabverify.reasoner.links.ellipsis import inherit
from tabverify.reasoner.links.index import COLS, ROWS, LabelIndex
from tabverify.reasoner.links.linking import Linker
from tabverify.reasoner.links.mentions import Mention, Notes
from tabverify.reasoner.links.paraphrase import WordVectors
from tabverify.reasoner.plans import plans
from tabverify.reasoner.plans.frame import Frame
from tabverify.reasoner.plans.layout import layout_plans
from tabverify.reasoner.scene import Check, Scene, untold
from tabverify.reasoner.syntax import AGGREGATES, PAIRS, Clause, Head, Span
from tabverify.reasoner.tagger import RIVAL_GAP
from tabverify.reasoner.terms import MONTHS, terms, weight
from tabverify.reasoner.view import View
from tabverify.table import Table
from tabverify.values import scan_values

MAX_READINGS, RIVALS, RIVAL_READINGS = 18, 3, 3
_GRADED = re.compile(r"\b[a-z]{3,}(?:est|er(?= (?:than|in|at|on)\b))\b", re.IGNORECASE)
FALLBACK = -6.0  # the log-probability given to a head that is tried though the tagger did not offer it
_MOVES = lexicon.RISES | lexicon.FALLS
_ALSO_USES = {"": "NR", "count": "N", "distinct": "N", "top": "RP", "mode": "P"}  # roles, by quantifier


class Reading(NamedTuple):
    """One way to take a clause. Its notes never depend on whether it is true."""

    scene: Scene
    notes: Notes
    check: Callable[[], Check]
    mentions: Sequence[Mention]
    lacking: str  # the words that the table most plainly lacks
    denied: bool  # the check's outcome is to be negated

    def run(self) -> Check:
        if self.notes.get("lacks pairing"):
            return untold("the table does not give that measure for that period")
        if self._lacks_what_it_needs():
            return untold(f'the table has no "{self.lacking}"')
        check = self.check()
        if check.holds and self.notes.get("figure unchecked"):
            return untold("a figure in the sentence could not be placed", check.cells)
        return check.negated() if self.denied else check

    def _lacks_what_it_needs(self) -> bool:
        """Whether a missing name rules out a verdict. How much other missing words matter is learned."""
        note = self.notes.get
        if note("lacks month") and not self.scene.table.cached(LabelIndex).kinds.keys().isdisjoint(MONTHS):
            return True
        if note("lacks figure") and note("no item named") and note("open item"):
            return True
        unanchored = note("no value claimed") or (note("no attribute named") and note("open attribute"))
        return any(note(f"lacks {what}") for what in ("year", "A", "B", "S")) or bool(
            note("lacks M") and unanchored
        )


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
        readings = list(islice(_readings(scene, bound[at], others, shared), MAX_READINGS))
        for rival, gap in _rival_clauses(statement, scene.clause):
            other = Scene(table, statement, rival, values)
            notes = shared | {"rival role": 1.0, "rival gap": gap / 2}
            readings += islice(_readings(other, bindings(other, linker)[:1], others, notes), RIVAL_READINGS)
        if not readings or any(head.measure == "other" for head, _ in scene.clause.heads):
            readings.append(_no_reading(scene, bound[at][0], shared))
        proposals.append(readings)
    return proposals


def _rival_clauses(statement: str, clause: Clause) -> Iterator[tuple[Clause, float]]:
    """The clause with one span in another role. To the tagger, "peaks at 32" may or may not name a row."""
    rivals = list(clause.rivals)
    roles = [span.role for span in clause.spans]
    if clause.heads[0][0].quantifier == "top" and "V" in roles and "S" not in roles:
        subject = clause.spans[roles.index("V")]._replace(role="S")
        rivals += [(subject, RIVAL_GAP)] * all(span != subject for span, _ in rivals)
    if clause.heads[0][0].measure in PAIRS and "VA" not in roles:  # "fell to 5" is a level
        levels = (
            span for span in clause.spans if span.role == "V" and statement.endswith(" to ", 0, span.start)
        )
        rivals += [(span._replace(role="VA"), 0.0) for span in levels]
    for word in _GRADED.finditer(statement, clause.start, clause.end):  # "nearest" names its measure
        is_free = not any(span.start <= word.start() < span.end for span in clause.spans)
        if is_free and clause.heads[0][0].direction and word[0].lower() not in lexicon.PLAIN_GRADES:
            rivals.append((Span("M", "", *word.span(), word[0]), 0.0))
    for rival, gap in rivals[:RIVALS]:
        spans = tuple(
            sorted({span.start: span for span in (*clause.spans, rival)}.values(), key=lambda x: x.start)
        )
        yield clause._replace(spans=spans, heads=tuple(one for one in clause.heads if one[1] > -2)), gap


def _heads(scene: Scene) -> list[tuple[Head, float]]:
    """The tagger's heads, and the plain lookup: "average basket" or "change" may be a column's name."""
    offered = scene.clause.heads
    if not offered:
        return []
    first, best = offered[0]
    heads = [(head, score) for head, score in offered if head.measure != "about" or score > best - 1]
    denials = [at for at, word in scene.words() if word in lexicon.NEGATORS] if first.negated else []
    if first.negated and len(denials) < 2:
        # One word denies once: not as both "never" and a negation, nor if it is part of "Not started".
        quoted = any(span.start <= at < span.end for span in scene.spans("P") for at in denials)
        heads = [
            (head._replace(negated=head.quantifier != "none" and not quoted), score) for head, score in heads
        ]
    if first.quantifier == "none":  # another head must not lose the denial
        heads = [
            (h._replace(negated=True) if not h.quantifier else h, s)
            for h, s in heads
            if h.quantifier in ("", "none")
        ]
        if any(
            claim.text == "0" and not claim.relation for claim in scene.claims("V")
        ):  # nor a "no" double it
            heads = [(h._replace(quantifier="all" * bool(h.quantifier), negated=False), s) for h, s in heads]
    offered_kinds = {head[:2] for head, _ in heads}
    if first[:2] == ("is", "") and any(claim.is_share for claim in scene.claims("V")) and scene.spans("K"):
        heads += [(first._replace(quantifier="count"), FALLBACK)] * (("is", "count") not in offered_kinds)
    if (
        first.measure == "is"
        and scene.claims("V")
        and (scene.said & lexicon.TOGETHER or "total" in scene.said)
    ):
        heads += [(Head("sum", negated=first.negated), FALLBACK)] * (("sum", "") not in offered_kinds)
    computed = first.measure in {*AGGREGATES, *PAIRS} - {"cmp"} or first.quantifier in ("count", "top")
    if computed and scene.spans("V", "N") and all(head[:2] != ("is", "") for head, _ in heads):
        heads.append(
            (Head("is", "", first.direction if first.measure in PAIRS else "", first.negated), FALLBACK)
        )
    if (
        first.measure == "cmp"
        and scene.claims("V")
        and all(head.measure not in ("diff", "pct") for head, _ in heads)
    ):
        heads.append((first._replace(measure="diff"), FALLBACK))
    return heads


def _readings(
    scene: Scene, bound: Sequence[Binding], others: Sequence[Sequence[Mention]], shared: Notes
) -> Iterator[Reading]:
    """Likelier heads and better links first; a lesser link is tried only under a likely head."""
    heads = [(head, score) for head, score in _heads(scene) if head.measure != "other"]
    tried = [(binding, *one) for binding in bound for one in heads if binding is bound[0] or one[1] > -2.5]
    for binding, head, score in sorted(tried, key=lambda one: -one[2] - 8 * one[0].quality):
        notes = shared | _head_notes(scene, head, score)
        if head.measure in ("about", "rows", "cols"):
            for run, more in layout_plans(scene, head.measure) if binding is bound[0] else ():
                yield Reading(scene, notes | more, run, binding.mentions, binding.lacking, head.negated)
            continue
        for axis in _axes(scene, head, binding.mentions):
            mentions = inherit(binding.mentions, others, head, axis)
            frame = Frame(scene, head, View(scene.table, axis), mentions)
            seen = (
                notes
                | binding.notes
                | {"by columns": axis, "inherits": len(mentions) > len(binding.mentions)}
            )
            denied = head.negated and not frame.denies_each
            for run, more in plans(frame):
                yield Reading(scene, seen | more, run, frame.mentions, binding.lacking, denied)


def _no_reading(scene: Scene, binding: Binding, shared: Notes) -> Reading:
    """The reading that the clause says nothing that the algebra can check."""
    heads = scene.clause.heads
    head, score = next((one for one in heads if one[0].measure == "other"), heads[0])
    notes = shared | binding.notes | _head_notes(scene, head, score) | {"no reading": 1.0}
    run = partial(untold, "no reading of the sentence fits the table")
    return Reading(scene, notes, run, binding.mentions, binding.lacking, False)


def _axes(scene: Scene, head: Head, mentions: Sequence[Mention]) -> tuple[int, ...]:
    """The views worth trying. A plain lookup or aggregate reads the same in both."""
    if head.quantifier or head.measure not in {"is", *AGGREGATES}:
        return ROWS, COLS
    several = len(scene.spans("V", "VA", "VB", "P")) > 1 and sum(m.axis == ROWS for m in mentions) > 1
    return (ROWS, COLS) if head.measure == "is" and several else (ROWS,)


def _head_notes(scene: Scene, head: Head, score: float) -> Notes:
    """The head itself, and whether it leaves something that the clause states unused."""
    notes = dict.fromkeys((f"is {head.measure}", f"for {head.quantifier}", f"goes {head.direction}"), 1.0)
    used = {"V", "VA", "VB", *_ALSO_USES.get(head.quantifier, ())}
    if head.measure in ("is", "about"):
        used.add("P")
    counted = head.quantifier in ("count", "distinct") and not scene.spans("N")
    figures = [claim for claim in scene.claims("V")[counted:] if any(map(str.isdigit, claim.text))]
    room = {"cmp": head.quantifier == "top", "about": 0, **dict.fromkeys(AGGREGATES, 1)}.get(
        head.measure, len(figures)
    )
    # "Fell to 96" claims a fall as well as a level.
    moved = any(
        _MOVES & set(terms(scene.statement[: claim.start])[-2:-1])
        and scene.statement.endswith(" to ", 0, claim.start)
        for claim in figures
    )
    notes["figure unchecked"] = float(len(figures) > room or (moved and head[:2] == ("is", "")))
    if not head.negated and head.quantifier != "none" and scene.said & lexicon.NEGATORS:
        spoken_for = any(
            claim.relation[1:] or not claim.value.number for claim in scene.claims("V", "N", "F")
        )
        notes["denial unused"] = float(not spoken_for)
    notes["claim unused"] = float(any(span.role not in used for span in scene.spans("V", "N", "R", "P")))
    return notes | {"head doubt": -score / 3, "negated": float(head.negated)}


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
        "claim has unit": float(any(c.value.unit and not c.is_share for c in scene.claims("V"))),
        "claim is share": float(any(claim.is_share for claim in scene.claims("V"))),
        "says range": float(bool(scene.said & lexicon.RANGING)),
        "says together": float(bool(scene.said & lexicon.TOGETHER)),
        "says count": float(bool(scene.said & lexicon.COUNTING)),
        "says every": float(bool(scene.said & lexicon.QUANTIFYING)),
        "says period": float(bool(scene.said & lexicon.PERIODS)),
        "says total": float("total" in scene.said),
    }
