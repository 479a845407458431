"""Items in the order of an expression: places, leaders and trends."""

import numpy as np

from tabverify.program import arithmetic
from tabverify.program import nodes as n
from tabverify.program.items import items, peers
from tabverify.program.measure import leaders, measured, most_shown, shown
from tabverify.program.run import Run
from tabverify.program.scope import Scope
from tabverify.program.selectors import TIE, places_of
from tabverify.program.trace import MAX_CELLS, Trace, Undecided


def ranks(run: Run, node: n.Rank, scope: Scope) -> list[Trace]:
    """The place of each item that the node names. Its trace lists the item, and then the leaders."""
    group = peers(run, scope, node.item)
    own = places_of(run, node.item, group)
    found = measured(run, node.of, group, node.highest)
    scores = found.scores(node.highest)
    if found.obstacle or np.isnan(scores[own]).any():
        raise Undecided(found.obstacle or "the table has no figure for the item that is ranked")
    counted = int(np.isfinite(scores).sum())
    if counted < 2:
        raise Undecided("the table has nothing to rank it against")
    if len(own) > MAX_CELLS:
        raise Undecided("the sentence does not say which of many rows it means")
    first, traces = leaders(scores, most_shown(group)), []
    for at in own:
        ahead = scores[scores > scores[at]]
        distinct = len(np.unique(ahead))
        place = 1 + (distinct if distinct < len(ahead) and run.either(TIE, "dense ranks") else len(ahead))
        parts = shown(run, node.of, group, found, [at, *first], node.highest)
        traces.append(Trace(node, arithmetic.computed(place), parts=parts, counted=counted, scope=scope))
    return traces


def top(run: Run, node: n.Top, scope: Scope) -> Trace:
    """Its trace lists the leaders in order, and marks as holding the items that the node names."""
    group = peers(run, scope, node.item)
    own = places_of(run, node.item, group)
    found = measured(run, node.of, group, node.highest)
    scores = found.scores(node.highest)
    counted = int(np.isfinite(scores).sum())
    if np.isnan(scores[own]).any():
        raise Undecided(found.obstacle or "the table has no figure for the item that is ranked")
    if counted < 2:
        raise Undecided(found.obstacle or "the table has nothing to rank it against")
    others = scores.copy()
    others[own] = np.nan
    rival, least = np.nanmax(others, initial=-np.inf), scores[own].min()
    holds = bool(least > rival if node.alone else least >= rival)
    if isinstance(node.item, n.AnyOf) and node.item.ordered:
        holds = holds and bool((np.diff(scores[own]) <= 0).all())
    if holds and found.obstacle:
        raise Undecided(found.obstacle)
    named = set(own)
    behind = sorted(own, key=lambda at: -scores[at])[:MAX_CELLS]
    places = list(dict.fromkeys([*leaders(scores, most_shown(group)), *behind]))
    parts = shown(run, node.of, group, found, places, node.highest)
    parts = [part._replace(holds=at in named) for at, part in zip(places, parts, strict=True)]
    return Trace(node, holds=holds, parts=parts, counted=counted, passed=len(own), scope=scope)


def trend(run: Run, node: n.Trend, scope: Scope) -> Trace:
    """Its trace lists the steps; or, if it fails, the first two that go against it."""
    group = items(run, scope, node.items)
    found = measured(run, node.of, group)
    known = np.flatnonzero(np.isfinite(found.amounts))
    against = np.flatnonzero(np.diff(found.scores(node.rising)[known]) <= 0)
    if not len(against) and (found.obstacle or len(known) < 2):
        raise Undecided(found.obstacle or "a trend needs two figures")
    if not len(against) and known[-1] - known[0] >= len(known):
        raise Undecided("the table lacks a figure along the way")
    places = known[against[0] : against[0] + 2] if len(against) else known[: most_shown(group)]
    parts = shown(run, node.of, group, found, places.tolist())
    return Trace(node, holds=not len(against), parts=parts, counted=len(known), scope=scope)
