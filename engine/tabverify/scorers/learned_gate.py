"""Whether the table can decide a statement at all."""

from collections.abc import Sequence

from tabverify.runtime.bundle import Member
from tabverify.scorers.base import Opinion, Query
from tabverify.scorers.match_trees import coverage
from tabverify.scorers.matching import STOP_WORDS, stem
from tabverify.scorers.matching.cues import CUE_OF
from tabverify.scorers.matching.focus import focus_on
from tabverify.scorers.matching.index import WEAK_WORDS, keys
from tabverify.scorers.trees import Trees

_FILLER = WEAK_WORDS | {stem("value")}


def gate_features(query: Query) -> dict[str, float]:
    focus = focus_on(*query)
    checkable = ("max", "min", "more", "less", "same", "different", "count")
    statement = query.statement
    absent = [
        (word, focus.stems[place - 1] if place else "")
        for place, word in enumerate(focus.stems)
        if not (focus.body_counts[place] or place in focus.in_header or place in focus.in_context)
    ]
    headers = {focus.stems[place] for place in focus.in_header}
    names = keys(" ".join(word for word in statement.split()[1:] if word[0].isupper()))
    plain = {stem(word) for word in focus.words if word in CUE_OF} | _FILLER
    return coverage(query.table, focus) | {
        "absent_names": sum(word in names for word, _ in absent),
        "absent_topics": sum(word.isalpha() and word not in plain for word, _ in absent),
        # "Week 9", where the table has other weeks.
        "absent_ordinals": sum(word.isdigit() and before in headers for word, before in absent),
        "stop_share": sum(word in STOP_WORDS for word in focus.words) / max(len(focus.words), 1),
        "characters": len(statement),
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
