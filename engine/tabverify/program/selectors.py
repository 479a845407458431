"""Selectors, and the scopes that they leave."""

from collections.abc import Sequence
from functools import reduce

import numpy as np

from tabverify.program import nodes as n
from tabverify.program import periods, phrases
from tabverify.program.groups import Group
from tabverify.program.items import column_of, each, items, named
from tabverify.program.measure import leaders, measured
from tabverify.program.outcomes import HOLDS, settled
from tabverify.program.run import Run
from tabverify.program.scope import ITEM, PASSING, Limit, Scope
from tabverify.program.trace import NoPart, Undecided
from tabverify.table.index import COLS, ROWS

TIE = "there is a tie"
_STACKED = "the columns stand in different stacked tables"


def narrowed(run: Run, scope: Scope, selectors: Sequence[n.Selector]) -> Scope:
    """The scope within some selectors. Labels come first and filters last, as each looks at what is left."""
    limits = [named(run, one.label) for one in selectors if isinstance(one, n.Named)]
    if any(one.is_loose for one in scope.limits):
        scope = _given_way(run, scope, limits)
    if len(limits) == len(selectors):
        return _entered(scope, limits)
    scope = Scope(scope.limits, scope.forms | {one.form for one in selectors if isinstance(one, n.Form)})
    rest = [one for one in selectors if not isinstance(one, n.Named | n.Form | n.Previous)]
    labelled = _entered(scope, limits)
    limits += [limit(run, labelled, one) for one in rest if not _filters(one)]
    if n.Previous() in selectors:
        # The present item tells the period, even where a label takes its place.
        moved = _previous(run, _entered(scope, limits, keeps_item=not any(map(periods.is_period, limits))))
        scope = _entered(_entered(scope, moved), [one for one in limits if not _shares_source(one, moved)])
    else:
        scope = _entered(scope, limits)
    for one in filter(_filters, rest):
        loose = [outer._replace(is_loose=True) if outer.axis == COLS else outer for outer in scope.limits]
        scope = scope.plus(limit(run, Scope(tuple(loose), scope.forms), one))
    return scope


def _given_way(run: Run, scope: Scope, limits: Sequence[Limit]) -> Scope:
    """A filter on "Age" stands beside "Wealth" and "2024", though Age has no year."""
    cols = [col for one in limits if one.axis == COLS for col in one.lines.tolist()]
    levels = {label.source for col in cols for label in run.index.headers_of[col]}
    kept = [one for one in scope.limits if not (one.is_loose and cols and levels.isdisjoint(one.sources))]
    return Scope(tuple(kept), scope.forms)


def _entered(scope: Scope, limits: Sequence[Limit], keeps_item: bool = False) -> Scope:
    """Each limit replaces the outer ones of its source, and a single line of its axis."""
    for one in limits if scope.limits else ():
        scope = scope.without(one.axis, one.sources if keeps_item else (*one.sources, ITEM))
    return Scope((*scope.limits, *limits), scope.forms)


def _shares_source(one: Limit, others: Sequence[Limit]) -> bool:
    return any(one.axis == other.axis and not set(one.sources).isdisjoint(other.sources) for other in others)


def _filters(node: n.Selector) -> bool:
    if isinstance(node, n.AnyOf):
        return any(map(_filters, node.options))
    return (
        _filters(node.of)
        if isinstance(node, n.Except | n.Stretch)
        else isinstance(node, n.Filter | n.Extreme)
    )


def limit(run: Run, scope: Scope, node: n.Selector) -> Limit:
    match node:
        case n.Named(label):
            return named(run, label)
        case n.AnyOf(options):
            return _any_of([limit(run, scope, option) for option in options])
        case n.Except(of):
            left_out = limit(run, scope, of)
            if left_out.panel is not None:
                raise Undecided(_STACKED)
            every = run.index.without_totals(left_out.axis, run.index.all[left_out.axis])
            lines = every[~np.isin(every, left_out.lines, kind="table")]
            return Limit(left_out.axis, left_out.sources, lines, f"all but {left_out.name}", is_list=True)
        case n.During():
            return periods.during(run, scope, node)
        case n.Stretch():
            return _stretch(run, scope, node)
        case n.Previous():
            return _previous(run, scope)[-1]
        case n.Absent(header):
            name = f"that {header.text}"
            return Limit(ROWS, (column_of(run, header),), run.index.all[ROWS][:0], name)
        case n.Filter(among, test):
            group = items(run, scope, among)
            return _joined(group, settled(run, test, group) == HOLDS, phrases.selector(node))
        case n.Extreme():
            return _extreme(run, scope, node)
    raise Undecided("a form of figures selects no lines")


def _any_of(found: Sequence[Limit]) -> Limit:
    if len({one.axis for one in found}) > 1:
        raise Undecided("rows and columns cannot be alternatives")
    lines = reduce(np.union1d, [one.lines for one in found])
    sources = tuple({source for one in found for source in one.sources})
    name = phrases.listed([one.name for one in found])
    return Limit(found[0].axis, sources, lines, name, is_list=True, panel=_panel(found))


def _panel(found: Sequence[Limit]) -> np.ndarray | None:
    """The rows under some headers of stacked tables, which must make a rectangle with their columns."""
    panels = [one.panel for one in found if one.panel is not None]
    if not panels:
        return None
    if len(panels) < len(found) or not (
        all(np.array_equal(panel, panels[0]) for panel in panels)
        or all(np.array_equal(one.lines, found[0].lines) for one in found)
    ):
        raise Undecided(_STACKED)
    return reduce(np.union1d, panels)


def _stretch(run: Run, scope: Scope, node: n.Stretch) -> Limit:
    sides = periods.SIDES[node.side]
    if isinstance(node.of, n.During):
        end = found = periods.during(run, scope, node.of, sides)
    else:
        end = limit(run, scope, node.of)
        if not len(end.lines):
            raise Undecided(f"the table has no {end.name}")
        if end.panel is not None:
            raise Undecided(_STACKED)
        every = run.index.all[end.axis]
        order = (every > end.lines[-1]).astype(int) - (every < end.lines[0])
        found = periods.beside(run, scope, end, sides) or end._replace(lines=every[np.isin(order, sides)])
    totals = run.index.totals[found.axis]  # a total is of more than the stretch
    lines = found.lines[~np.isin(found.lines, list(totals))] if totals else found.lines
    return Limit(found.axis, found.sources, lines, f"{node.side} {end.name}", is_list=True)


def _previous(run: Run, scope: Scope) -> list[Limit]:
    """The period before the scope's; in a table with no dates, the line before its item."""
    if found := periods.previous(run, scope):
        return found
    current = scope.item()
    if current is None or not len(current.lines):
        raise Undecided("no period is named to go back from")
    group = each(run, scope.without(current.axis, current.sources), current.axis)
    if not (at := int(group.lines.searchsorted(current.lines[0]))):
        raise NoPart(f"the table has nothing before {current.name}")
    return [group.item(at - 1)._replace(sources=(*current.sources, ITEM), is_item=False)]


def _extreme(run: Run, scope: Scope, node: n.Extreme) -> Limit:
    group = items(run, scope, node.items)
    found = measured(run, node.of, group, node.highest)
    scores = found.scores(node.highest)
    best = leaders(scores, node.count)
    if found.obstacle or len(best) < node.count:
        raise Undecided(found.obstacle or f"the table has fewer than {node.count} such items")
    chosen, tied = scores > scores[best[-1]], np.flatnonzero(scores == scores[best[-1]])
    needed = node.count - int(chosen.sum())
    if len(tied) > needed and run.either(TIE):
        tied = tied[::-1]
    if len(tied) > 2 * needed and node.count == 1 and run.either(TIE, "all who tie"):
        needed = len(tied)
    chosen[tied[:needed]] = True
    return _joined(group, chosen, phrases.selector(node))


def _joined(group: Group, chosen: np.ndarray, name: str) -> Limit:
    """Some items as one limit. A few are named; more are described."""
    places = np.flatnonzero(chosen)
    few = (
        [group.item(at) for at in places.tolist()]
        if group.axis != ROWS or len(places) <= phrases.LISTED
        else []
    )
    name = f"{name} ({phrases.listed([one.name for one in few])})" if few else name
    lines = group.lines[chosen[group.owners]]
    lines = lines if (lines[1:] > lines[:-1]).all() else np.unique(lines)
    return Limit(group.axis, (PASSING,), lines, name, is_list=True, panel=_panel(few))


def places_of(run: Run, item: n.Selector, group: Group) -> list[int]:
    """Where the items that a selector names stand among their peers."""
    if isinstance(item, n.AnyOf):
        return list(dict.fromkeys(at for option in item.options for at in places_of(run, option, group)))
    own = limit(run, group.scope, item)
    is_own = np.zeros(max(run.table.n_rows, run.table.n_cols), bool)
    is_own[own.lines] = own.axis == group.axis
    found = np.flatnonzero(np.bincount(group.owners[is_own[group.lines]])).tolist()
    if own.panel is not None:
        found = [at for at in found if np.array_equal(own.panel, np.asarray(group.item(at).panel))]
    if not found:
        raise Undecided(f"{own.name or 'that item'} is not among those compared")
    return found
