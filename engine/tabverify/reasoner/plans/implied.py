"""The side of a comparison that a clause leaves unsaid: another period, the total, or the other lines."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from tabverify.reasoner import lexicon
from tabverify.reasoner.links.mentions import Group, Mention, Notes
from tabverify.reasoner.periods import in_time_order
from tabverify.reasoner.plans.frame import MAX_TRIED, Frame
from tabverify.reasoner.view import Lines

LinePairs = Sequence[tuple[Lines, Lines]]  # the attributes of side A and of side B
Options = Iterator[tuple[LinePairs, Notes]]

_PAIRED_PERIODS = 24  # "rose from 5 to 9" is tried on every two of the latest periods


def implied_sides(frame: Frame, first: list[Group], second: list[Group]) -> Options:
    """`first` and `second` are what the clause names of A and of B; at most one is not empty."""
    attrs = frame.view.attrs
    shared = frame.groups(attrs, frame.on(attrs, "M"), figures=True)
    if not first and not second and len(shared) == 2:  # "the gap between A and B"
        order = in_time_order([one.lines[0] for one in shared], attrs.period)
        a, b = shared if not order or order[0][0] == shared[1].lines[0] else shared[::-1]
        yield [(a.lines, b.lines)], {"sides from a list": 1.0}
    elif not first and not second and len(shared) == 1 and len(shared[0].lines) == 1:
        first, shared = shared, []
    known = [line for one in first or second for line in one.lines]
    fitting = [one for one in shared if not known or not set(known).isdisjoint(one.near)]
    pool = sorted({*([line for one in fitting for line in one.near] or frame.unnamed()), *known})
    series = _series(frame, pool, known)
    notes = passed_over(frame, [m for one in shared if one not in fitting for m in one.mentions])
    notes["several series"] = float(len(series) > 1)
    if series:
        options = (
            _period_before(frame, series, first, known) if first else _across_periods(frame, series, known)
        )
        yield from ((pairs, notes | more) for pairs, more in options)

    others = [line for line in attrs.without_totals(pool) if line not in known]
    notes["mixed units"] = float(len({v.unit for line in pool[:12] for v in attrs.sample(line)[:1]}) > 1)
    if first and frame.head.measure == "ratio":
        totals = [line for line in attrs.data if line in attrs.totals and line not in known]
        whole = ([line for line in totals if line > known[0]] or totals)[:1] or sorted({*others, *known})
        yield (
            [(one.lines, whole) for one in first],
            notes | {"implied sum": 1.0, "implied total": bool(totals)},
        )
    elif not series and known and 0 < len(others) <= MAX_TRIED:
        notes |= {"implied others": 1.0, "one other": len(others) == 1, "open attribute": 1 - 1 / len(others)}
        yield [([a], [b]) if first else ([b], [a]) for a in known for b in others], notes
    elif not series and not known and len(others) > 1:
        yield [(others[-1:], others[:1])], notes | {"implied table order": 1.0, "one other": len(others) == 2}


def passed_over(frame: Frame, mentions: Sequence[Mention]) -> Notes:
    """What the ranker is told of named attributes that a comparison does not use."""
    attrs = frame.view.attrs
    idle = [m for m in mentions if not m.implied and not frame.spent[attrs.axis].issuperset(m.fits)]
    fits = [max(m.fits.values()) for m in idle if not m.loose and attrs.totals.isdisjoint(m.fits)]
    return {"dropped attribute": len(idle) / 2, "measure passed over": max(fits, default=0.0)}


def _series(frame: Frame, pool: Lines, known: Lines) -> list[list[int]]:
    """The runs of periods that hold the known side."""
    attrs = frame.view.attrs
    series = in_time_order(pool, attrs.period)
    series = [one for one in series if not known or not set(known).isdisjoint(one)]
    # Of amounts beside their shares, the claim's unit tells which is meant.
    points = any(claim.value.unit == "pp" for claim in frame.scene.claims("V"))
    return [one for one in series if any(v.unit == "%" for v in attrs.sample(one[0])) == points] or series


def _period_before(frame: Frame, series: list[list[int]], first: list[Group], known: Lines) -> Options:
    """The newer side is named, as in "grew in 2024"."""
    head = frame.head
    pairs = [([line], _before(frame, one, line)) for one in series for line in one if line in known]
    several = len(pairs) > len(first)
    multiple = any(claim.value.unit == "x" or claim.value.number == 0.5 for claim in frame.scene.claims("V"))
    notes = {"implied period before": 1.0, "open attribute": 0.5 * several}
    notes["period before is likely"] = float(head.measure != "ratio" or bool(head.direction) or multiple)
    yield (pairs[-1:] if several and len(series) == 1 else pairs), notes


def _across_periods(frame: Frame, series: list[list[int]], known: Lines) -> Options:
    """The older side is named, as in "grew since 2022", or neither is."""
    if not known and frame.scene.claims("VA") and frame.scene.claims("VB"):
        yield (
            [([b], [a]) for one in series for a, b in combinations(one[-_PAIRED_PERIODS:], 2)],
            {"any periods": 1.0},
        )
    spans = [(one[-1:], [line for line in known if line in one][:1] or one[:1]) for one in series]
    yield spans, {"implied whole span": 1.0, "two periods": len(series[0]) == 2}
    if not known and len(series[0]) > 2:
        yield [(one[-1:], _before(frame, one, one[-1])) for one in series], {"implied last step": 1.0}


def _before(frame: Frame, series: Lines, line: int) -> Lines:
    """The period before: a year earlier if the clause says so and the table has it, else the last one."""
    period = frame.view.attrs.period
    now = period(line)
    if now and now.within and frame.scene.said & lexicon.YEARLY:
        for other in series:
            if (then := period(other)) and then.time == (now.year - 1, now.within):
                return [other]
    at = series.index(line)
    return series[at - 1 : at] if at else ()
