"""Lines by their place in time."""

from collections.abc import Sequence

import numpy as np

from tabverify.program import nodes as n
from tabverify.program.groups import Group, by_code
from tabverify.program.run import WRITTEN, Run
from tabverify.program.scope import ITEM, Limit, Scope
from tabverify.program.trace import NoPart, Place, Undecided
from tabverify.table import name_words
from tabverify.table.index import COLS, ROWS
from tabverify.table.timeline import Timeline, in_time_order, timelines
from tabverify.values.periods import Period, merged, period_in, period_name

SIDES = {"from": (0, 1), "to": (-1, 0), "after": (1,), "before": (-1,)}


def _timelines(run: Run, scope: Scope) -> list[Timeline]:
    """The table's timelines; first that of a dated column, if the scope names one."""
    found, cols = run.table.cached(timelines), scope.lines(COLS)
    if cols is not None and len(cols) == 1:
        return sorted(found, key=lambda one: (one.axis, one.sources) != (ROWS, (cols[0],)))
    return found


def _read(run: Run, line: Timeline) -> Timeline:
    return line.other if line.other and run.either(line.doubt, WRITTEN) else line


def _dates(line: Timeline, limit: Limit) -> bool:
    """Whether a limit was set by the labels that date a timeline."""
    return limit.axis == line.axis and not set(line.sources).isdisjoint(limit.sources)


def timeline(run: Run, scope: Scope) -> Timeline | None:
    """The first timeline along which the scope has several periods; or else, along which the table has."""
    found = [one for one in _timelines(run, scope) if len(set(one.periods) - {None}) > 1]
    if len(found) > 1:
        found.sort(key=lambda one: len(one.periods_of(run.lines(scope, one.axis))) < 2)
    return _read(run, found[0]) if found else None


def during(run: Run, scope: Scope, node: n.During, sides: tuple[int, ...] = (0,)) -> Limit:
    """The lines within a period (side 0), before it (-1) or after it (1)."""
    period, lacking = node.period, Undecided(f"the table does not give {node.text}")
    fitting = (x for x in _timelines(run, scope) if any(p and period.order(p) is not None for p in x.periods))
    if (line := next(fitting, None)) is None:
        raise lacking
    line = _read(run, line)
    own = [one for one in line.periods if one]
    is_yearless = not any(one.year for one in own)
    if period.year and is_yearless and str(period.year) not in run.table.context:
        known = period_in(run.table.caption)
        if known and known.year:
            raise lacking
    orders = _orders(period, own, sides)
    shortest = min(one.months for one in own)
    if any(orders[one] is None and one.months == shortest for one in own):
        raise Undecided(f"the table's periods are too long to tell {node.text}")
    # Within the table's span, no line means that nothing happened.
    seen = set(orders.values())
    if 0 not in seen and not seen >= {-1, 1} and (sides == (0,) or (0 in sides and period.months == 12)):
        raise lacking
    lines = line.where(run.index.all[line.axis], lambda one: orders[one] in sides)
    return Limit(line.axis, line.sources, lines, node.text)


def _orders(period: Period, own: Sequence[Period], sides: Sequence[int]) -> dict[Period, int | None]:
    """On which side of a period each of a table's stands. "From November" runs on into the next year."""
    orders = {one: period.order(one) for one in own}
    within = [one for one, order in orders.items() if order == 0]
    if period.year or sides == (0,) or len({one.year for one in within}) != 1:
        return orders
    places = {one: at for at, one in enumerate(in_time_order(own))}
    start = places[within[0]]
    return {one: order and (1 if places[one] > start else -1) for one, order in orders.items()}


def beside(run: Run, scope: Scope, end: Limit, sides: Sequence[int]) -> Limit | None:
    """The lines on some sides of a labelled period; None if the label is no period."""
    line = next((one for one in _timelines(run, scope) if _dates(one, end)), None)
    if line is None:
        return None
    line = _read(run, line)
    period = line.period(int(end.lines[0])) if len(line.sources) == 1 else _named(end)
    if period is None:
        return None
    orders = _orders(period, [one for one in line.periods if one], sides)
    lines = line.where(run.index.all[line.axis], lambda one: orders[one] in sides)
    return Limit(line.axis, end.sources, lines)


def is_period(limit: Limit) -> bool:
    return _named(limit) is not None


def _named(limit: Limit) -> Period | None:
    return period_in(name_words(limit.name))


def each_period(run: Run, scope: Scope, line: Timeline, months: int | None) -> Group:
    """The scope's periods along a timeline, oldest first."""
    spans = [p.widened(months) if p and months else p for p in line.periods]
    if line.axis == COLS:  # a full year beside its quarters is no further period
        lines = run.index.without_totals(COLS, run.lines(scope, COLS))
        lengths = {one.months for one in line.periods_of(lines)}
        length = months if months in lengths else min(lengths, default=0)
        spans = [x if p and p.months == length else None for x, p in zip(spans, line.periods, strict=True)]
    ordered = in_time_order(period for period in spans if period)
    places = {period: at for at, period in enumerate(ordered)}
    codes = np.array([places[period] if period else -1 for period in spans])[line.codes]
    return by_code(run.index, scope, line.axis, line.sources, codes, list(map(period_name, ordered)))


def previous(run: Run, scope: Scope) -> list[Limit] | None:
    """What moves a scope to the period before its own; None if nothing dates it."""
    inner_first = scope.limits[::-1]
    for current in sorted(inner_first, key=lambda limit: not limit.is_item):
        for line in _timelines(run, scope):
            is_line = current.axis == line.axis and current.sources == (ITEM,)
            if (is_line and line.period(int(current.lines[0]))) or _dates(line, current):
                return _before(run, scope, _read(run, line), current)
    return None


def _before(run: Run, scope: Scope, line: Timeline, current: Limit) -> list[Limit]:
    own = line.periods_of(run.lines(scope, line.axis))
    kept: list[Limit] = []
    sources = (*current.sources, *line.sources)
    if current.sources == (ITEM,):
        kept = _same_names(run, line, int(current.lines[0]))
    elif current.is_item:  # beside each year, "Q1" stays
        sources = current.sources
    named = merged(_named(limit) for limit in scope.limits if _dates(line, limit))
    months = named.months if named and current.sources != (ITEM,) else 0
    months = months if months > max((one.months for one in own), default=0) else 0
    wider = Scope((*scope.without(line.axis, sources).limits, *kept))
    group = each_period(run, wider, line, months or None)
    places = set(group.owners[np.isin(group.lines, run.lines(scope, line.axis))].tolist())
    if len(places) > 1:
        raise Undecided(f"{current.name} is not one period")
    if not (at := max(places, default=0)):
        raise NoPart(f"the table has no period before {current.name}")
    return [*kept, group.item(at - 1)._replace(sources=sources, is_item=False)]


def _same_names(run: Run, line: Timeline, at: int) -> list[Limit]:
    """Where a period has several lines, the names that tell this one from the others."""
    index, period = run.index, line.period(at)
    if len(line.where(index.all[line.axis], lambda one: one == period)) == 1:
        return []
    if line.axis == COLS:
        labels = [label for label in index.headers_of[at] if label.source not in line.sources]
    else:
        cols = [col for col in run.table.label_cols if col not in line.sources]
        labels = index.labels_of(at, cols or [x for x in run.table.columns if not index.is_numeric(x)])
        labels = [label for label in labels if label.source not in line.sources]
    return [Limit(line.axis, (label.source,), index.lines(label), label.text) for label in labels]


def years_between(run: Run, later: Place, earlier: Place) -> float:
    for line in run.table.cached(timelines):
        line = _read(run, line)
        last, first = line.period(later[line.axis]), line.period(earlier[line.axis])
        if last and first and last.year and first.year and last != first:
            months = last.month - first.month if last.month and first.month else 0
            return last.year - first.year + months / 12
    raise Undecided("the yearly growth needs two dated figures")
