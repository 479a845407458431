"""Matching the figures of two sides, where each side leaves a choice of cells."""

from collections.abc import Sequence

from tabverify.program.run import Run
from tabverify.program.trace import Trace, Undecided

_UNCLEAR = "the sentence does not say which figures it compares"


def paired(run: Run, left: Sequence[Trace], right: Sequence[Trace]) -> list[tuple[Trace, Trace]]:
    """Figures with the same names, or else in the same order. One figure meets each of several."""
    if len(left) == 1 or len(right) == 1:
        return [(one, other) for one in left for other in right]
    ours, theirs = [_names(run, one) for one in left], [_names(run, one) for one in right]
    telling = []
    for source in ours[0]:
        first, second = ({names.get(source) for names in side} for side in (ours, theirs))
        if first & second and len(first | second) > 1:
            telling.append(source)
    keys = [[tuple(map(names.get, telling)) for names in side] for side in (ours, theirs)]
    if all(len(set(side)) == len(side) for side in keys):
        others = dict(zip(keys[1], right, strict=True))
        if found := [(one, others[key]) for key, one in zip(keys[0], left, strict=True) if key in others]:
            return found
    if keys[0] != keys[1]:
        raise Undecided(_UNCLEAR)
    return list(zip(left, right, strict=True))


def _names(run: Run, trace: Trace) -> dict[tuple[int, int], str]:
    """The labels of a figure's first cell, by their axis and source."""
    places, index = trace.deciding_cells(), run.index
    if not places:
        raise Undecided(_UNCLEAR)
    row, col = places[0]
    naming = [other for other in run.table.columns if other != col and not index.is_numeric(other)]
    labels = [*index.labels_of(row, naming), *index.headers_at(row, col)]
    return {(label.axis, label.source): label.text for label in labels}
