"""Whether the table can decide a statement at all."""

from collections.abc import Sequence

from tabverify.matching.focus import focus_on
from tabverify.runtime.bundle import Member
from tabverify.scorers.base import Opinion, Query
from tabverify.scorers.match_trees import coverage
from tabverify.scorers.trees import Trees


def gate_features(query: Query) -> dict[str, float]:
    focus = focus_on(*query)
    checkable = ("max", "min", "more", "less", "same", "different", "count")
    return coverage(query.table, focus) | {
        "checkable_cues": sum(focus.cues[cue] for cue in checkable),
        "cue_table": focus.cues["table"],
        "cue_aside": focus.cues["aside"],
    }


class LearnedGate:
    def __init__(self, member: Member) -> None:
        self.trees = Trees(member)

    def score(self, queries: Sequence[Query]) -> list[Opinion]:
        return [
            Opinion({"unknown": p}) for p in self.trees.predict([gate_features(query) for query in queries])
        ]
