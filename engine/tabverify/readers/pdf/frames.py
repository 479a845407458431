"""Cut pages into frames, each one column of text, in reading order."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, groupby, pairwise

from tabverify.readers.pdf.page import Page, Rule, Run


@dataclass
class Frame:
    runs: list[Run]  # in the order that they were drawn
    rules: list[Rule]
    narrow: bool = False  # one of several columns. Those are all moved to where the first stands


@dataclass(frozen=True)
class _Gutter:
    margin: float  # where the first column starts
    start: float  # where the second does

    @property
    def edge(self) -> float:
        """A place between the two."""
        return self.start - 4

    def is_filled_by(self, run: Run) -> bool:
        """Whether the run is a line of prose that fills one of the two columns."""
        width = self.start - self.margin
        left = self.margin if run.left < self.start - 2 else self.start
        return (
            _is_prose(run)
            and left + 0.75 * width < run.right < left + width
            and run.left < left + 0.2 * width
        )


def frames_of(pages: list[Page]) -> Iterator[Frame]:
    gutters = [_gutter(page.runs) for page in pages]
    for index, page in enumerate(pages):
        # A page's columns may hold only tables, or a few lines. Facing pages differ in their margins.
        near = (gutters[at] for at in (index, index - 2, index - 1, index + 1) if 0 <= at < len(pages))
        yield from _cut(Frame(page.runs, page.rules), next(filter(None, near), None))


def _is_prose(run: Run) -> bool:
    return run.text.count(" ") >= 3


def _gutter(runs: list[Run]) -> _Gutter | None:
    """There is one if lines of prose follow each other down two columns of equal width."""
    wrapped = [a for a, b in pairwise(runs) if _is_prose(a) and 0 < b.baseline - a.baseline < 2 * a.size]
    counts = Counter(round(run.left) for run in runs if _is_prose(run))
    starts = sorted(left for left, n in counts.most_common(8) if n >= 3)
    for gutter in (_Gutter(starts[0], start - 0.5) for start in starts[1:] if start - starts[0] > 100):
        filling = [run for run in runs if gutter.is_filled_by(run)]
        n_left = sum(run.left < gutter.start - 2 for run in filling)
        # A table of sentences is drawn row by row, with a figure or a short cell in most rows.
        share = sum(len(run.text) for run in filling) / sum(len(run.text) for run in runs)
        flowing = sum(map(gutter.is_filled_by, wrapped)) > 0.7 * len(filling) or share > 0.85
        if min(n_left, len(filling) - n_left) >= 3 and flowing:
            return gutter
    return None


def _cut(frame: Frame, gutter: _Gutter | None) -> Iterator[Frame]:
    if gutter is None:
        if frame.runs:
            yield frame
        return
    edge = gutter.edge
    bands = list(_bands(frame.runs, gutter))
    pending: list[Run] = []  # of the frame across both columns that is being gathered
    for number, (is_across, runs) in enumerate(bands):
        trailing: list[Run] = []
        while number and runs and not is_across and _is_stray(runs[0], gutter):  # the end of a table above
            pending.append(runs.pop(0))
        if not is_across and number + 1 < len(bands):
            runs, trailing = _split_off_table(runs, gutter)
        first, second = [run for run in runs if run.left < edge], [run for run in runs if run.left >= edge]
        if is_across or not (any(map(gutter.is_filled_by, runs)) or min(len(first), len(second)) > 8):
            pending += runs + trailing
            continue
        yield from _cut(Frame(_as_drawn(pending, frame), frame.rules, frame.narrow), None)
        pending = trailing
        yield from _cut(Frame(first, frame.rules, True), None)
        shift = gutter.start + 0.5 - gutter.margin
        for run in second:
            run.left, run.right = run.left - shift, run.right - shift
        rules = [rule._replace(left=rule.left - shift, right=rule.right - shift) for rule in frame.rules]
        yield from _cut(Frame(second, rules, True), _gutter(second))
    yield from _cut(Frame(_as_drawn(pending, frame), frame.rules, frame.narrow), None)


def _is_stray(run: Run, gutter: _Gutter) -> bool:
    """Whether it stands in the second column, and not at its margin."""
    return run.left > gutter.start + 3 * run.size


def _split_off_table(runs: list[Run], gutter: _Gutter) -> tuple[list[Run], list[Run]]:
    """A wide table's first headings may not reach across. They are drawn after both columns, and lower."""
    lowest = 0.0
    for index, run in enumerate(runs):
        if run.top > lowest and _is_stray(run, gutter) and not any(map(gutter.is_filled_by, runs[index:])):
            return runs[:index], runs[index:]
        lowest = max(lowest, run.bottom)
    return runs, []


def _bands(runs: list[Run], gutter: _Gutter) -> Iterator[tuple[bool, list[Run]]]:
    """Strips of the page from the top down, each with whether it goes across both columns."""
    across = _across(runs, gutter)
    order = {run: index for index, run in enumerate(runs)}
    downwards = sorted(runs, key=lambda run: run.baseline)
    for is_across, group in groupby(downwards, lambda run: any(a < run.baseline < b for a, b in across)):
        band = sorted(group, key=order.__getitem__)
        # Columns start anew where the drawing returns to the first, unless it does so on every line.
        lowest = list(accumulate((run.bottom for run in band), max))
        returns = [
            index
            for index, (a, b) in enumerate(pairwise(band), 1)
            if b.left < gutter.edge <= a.left and b.top > lowest[index - 1]
        ]
        by_line = sum(gutter.is_filled_by(band[index - 1]) for index in returns) > max(len(band) / 5, 1)
        for start, stop in pairwise([0, *([] if is_across or by_line else returns), len(band)]):
            yield is_across, band[start:stop]


def _as_drawn(runs: list[Run], frame: Frame) -> list[Run]:
    wanted = set(runs)
    return [run for run in frame.runs if run in wanted]


def _across(runs: list[Run], gutter: _Gutter) -> list[tuple[float, float]]:
    """The heights at which a line, or a table's row, goes across the gutter."""
    edge = gutter.edge
    spans = [(run.top, run.bottom) for run in runs if run.left < edge < run.right]
    for a, b in pairwise(runs):
        in_a_row = a.left < edge <= b.left and -a.size < a.baseline - b.baseline < 2.2 * a.size
        at_margins = a.left < gutter.margin + 2 * a.size and abs(b.left - gutter.start) < 1.5
        if in_a_row and not (gutter.is_filled_by(b) or at_margins):
            spans.append((min(a.top, b.top), max(a.bottom, b.bottom)))
    return spans
