"""The items that a program counts, ranks or ranges over."""

import numpy as np

from tabverify.program import nodes as n
from tabverify.program.groups import Group, by_code, of_limits, singly
from tabverify.program.periods import each_period, timeline
from tabverify.program.run import Run
from tabverify.program.scope import Limit, Scope
from tabverify.program.trace import Undecided
from tabverify.table import name_words
from tabverify.table.index import COLS, ROWS, SECTION, Axis, Index, Label
from tabverify.values.periods import period_in


def items(run: Run, scope: Scope, node: n.Items) -> Group:
    match node:
        case n.Lines(axis):
            return each(run, scope, axis)
        case n.Periods(months):
            return _periods(run, scope, months)
        case n.GroupBy(header):
            return _by_column(run, scope, column_of(run, header))
        case n.Peers(of):
            return peers(run, scope, of)


def named(run: Run, label: Label) -> Limit:
    index = run.index
    return Limit(
        label.axis, (label.source,), index.lines(label), label.text, panel=index.panel_rows.get(label)
    )


def column_of(run: Run, header: Label) -> int:
    if header.axis == ROWS and header.source < 0:
        raise Undecided(f"{header.text} is no column")
    if header.axis == COLS and not len(run.index.lines(header)):
        raise Undecided(f"the table has no column {header.text}")
    return int(run.index.lines(header)[0]) if header.axis == COLS else header.source


def each(run: Run, scope: Scope, axis: Axis) -> Group:
    lines = np.array(run.measures(scope), np.intp) if axis == COLS else run.lines(scope, ROWS)
    return singly(run.table, scope, axis, run.index.without_totals(axis, lines))


def _periods(run: Run, scope: Scope, months: int | None) -> Group:
    if line := timeline(run, scope):
        return each_period(run, scope, line, months)
    if months:
        raise Undecided("the table has no dates")
    runs_across = len(run.lines(scope, ROWS)) == 1 or len(run.measures(scope)) > 1
    return each(run, scope, COLS if runs_across else ROWS)


def _by_column(run: Run, scope: Scope, col: int) -> Group:
    codes, texts = run.table.codes(col)
    if (blank := run.index.blank_code(col)) >= 0:
        codes = np.where(codes == blank, -1, codes)
    return by_code(run.index, scope, ROWS, (col,), codes, texts)


def peers(run: Run, scope: Scope, of: n.Selector) -> Group:
    """The items of which a selector names one or some."""
    match of:
        case n.AnyOf((first, *_)) | n.Except(first) | n.Stretch(_, first):
            return peers(run, scope, first)
        case n.Filter(among) | n.Extreme(among):
            return items(run, scope, among)
        case n.During(period):
            return _periods(run, scope, period.months or None)
        case n.Absent(header):
            return _by_column(run, scope, column_of(run, header))
        case n.Named(label) if label.axis == ROWS and label.source >= 0:
            return _by_column(run, scope, label.source)
        case n.Named(label) if label.axis == COLS or label.source == SECTION:
            like = _like_headers if label.axis == COLS else _like_sections
            found = [named(run, other)._replace(is_item=True) for other in like(run.index, label)]
            return of_limits(scope, label.axis, found)
    return each(run, scope, ROWS)


def _like_sections(index: Index, label: Label) -> list[Label]:
    """The sections that stand as deep as this one."""

    def depth(section: Label) -> int:
        return index.table.section_path(int(index.lines(section)[0])).index(section.text)

    return [other for other in index.groups if other.source == SECTION and depth(other) == depth(label)]


def _like_headers(index: Index, label: Label) -> list[Label]:
    """The headers of a level that are of one kind with this one: not its total, change, p-value or name."""
    apart = index.totals[COLS] | index.p_values

    def kind(header: Label) -> tuple[object, ...]:
        if period := period_in(name_words(header.text)):
            return "period", period.months
        col = int(index.lines(header)[0])
        return index.is_numeric(col), any(value.unit == "%" for value in index.sample(COLS, col))

    level = {
        other: kind(other)
        for other in index.headers
        if other.source == label.source
        and (other == label or not apart.issuperset(index.lines(other).tolist()))
    }
    found = [other for other in level if level[other] == kind(label)]
    return found if len(found) > 1 else [other for other in level if level[other][0] == kind(label)[0]]
