"""The readings of a clause under one head and one view: a planner for each quantifier, over each scope."""

from collections.abc import Iterator

from tabverify.reasoner.plans.counts import distinct_plans, mode_plans, quantified_plans
from tabverify.reasoner.plans.frame import Frame, Plan
from tabverify.reasoner.plans.growth import compares_changes, growth_plans
from tabverify.reasoner.plans.plain import group_size_plans, plain_plans
from tabverify.reasoner.plans.ranks import top_plans

_PLANNERS = {"": plain_plans, "top": top_plans, "mode": mode_plans, "distinct": distinct_plans}


def plans(frame: Frame) -> Iterator[Plan]:
    quantifier = frame.head.quantifier
    if compares_changes(frame):
        yield from growth_plans(frame)
        return
    if quantifier in ("", "count"):
        yield from group_size_plans(frame)
    for scope in frame.scopes():
        for run, notes in _PLANNERS.get(quantifier, quantified_plans)(frame, scope):
            yield run, frame.notes | scope.notes | notes
