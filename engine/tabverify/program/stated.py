"""A figure of the table beside one that the sentence states: their scales, units and precision."""

from statistics import median
from typing import NamedTuple

from tabverify.program import nodes as n
from tabverify.program import rounding
from tabverify.program.arithmetic import QUOTIENT
from tabverify.program.run import Run
from tabverify.program.trace import Trace, Undecided
from tabverify.table.index import COLS, ROWS, Axis
from tabverify.values import Value, convert
from tabverify.values.units import MONEY, PERCENTS

UNSTATED_SCALE = "the table does not say whether it counts in thousands, millions or billions"
_FRACTIONS = "the table does not say whether its figures are fractions or percentages"
_EXACTLY = "the figure may be meant exactly or as rounded"
_SCALES = (1e3, 1e6, 1e9)
_REACH = 30  # how many times too large or small a figure may be, and still suggest a scale


class Terms(NamedTuple):
    """How the table's figure is set beside the stated one."""

    ours: Value
    stated: n.Stated
    factor: float
    is_exact: bool = False  # no rounding is allowed


def compared(run: Run, node: n.Compare, left: Trace, right: n.Stated) -> Trace:
    ours, said = left.figure, _said(run, left.figure, right).value
    if "date" in (ours.kind, said.kind):
        holds = rounding.compare_dates(ours, rounding.claimed(node.relation, said), said)
        return Trace(node, holds=holds, parts=(left, Trace(right, said)))
    if said.unit == "fraction" and isinstance(left.node, n.Count) and left.node.test and not ours.unit:
        counts = [extra.number for extra in said.extras]
        if node.relation == "eq" and counts[1:] == [left.counted]:  # "two out of six"
            parts = (left, Trace(right, said))
            return Trace(node, holds=counts[0] == left.passed, parts=parts, factor=1 / left.counted)
    ours, stated, factor, is_exact = terms(run, node.relation, left, right)
    exact = n.Stated(said._replace(step=0.0), right.text)
    holds = rounding.bears_out(ours, node.relation, exact if is_exact else stated, factor)
    if node.relation in ("eq", "ne") and holds == (node.relation == "ne") and _is_finer(left, said, factor):
        raise Undecided(f"the table's figure is rounded, which leaves {right.text} open")
    return Trace(node, holds=holds, parts=(left._replace(value=ours), Trace(right, said)), factor=factor)


def terms(run: Run, relation: n.Relation, left: Trace, right: n.Stated) -> Terms:
    ours, stated = left.figure, _said(run, left.figure, right)
    said, item = stated.value, left.scope.item()
    if said.unit == "%" != ours.unit:  # the share of "54 (45%)"
        ours = next((extra for extra in ours.extras if extra.unit == "%"), ours)
    if isinstance(left.node, n.Count | n.Rank | n.Width) and not ours.unit:
        if said.unit in (*MONEY, *PERCENTS, "fraction"):
            raise Undecided(f"{stated.text} is no count")
        return Terms(ours, stated, 1.0)
    # A threshold means the same for each item, so the items' usual size settles its terms.
    sizes = _sizes(run, left, item.axis) if item and isinstance(left.node, n.Cell) else []
    usual = ours._replace(number=median(sizes) / ours.scale) if sizes else ours
    if scale := _unstated_scale(run, usual, relation, said):
        ours, usual = ours._replace(scale=scale), usual._replace(scale=scale)
    factor = rounding.factor(usual, stated, relation)
    is_points = not said.unit and abs(said.amount) > 1 and _is_a_difference(left)  # 0.59 to 0.47 is 12 points
    if (said.unit == "%" or is_points) and not ours.unit and ours.scale == 1 and factor == 1:
        sizes = _sizes(run, left, COLS if run.table.transposed else ROWS)
        if sizes and max(sizes) <= 1 and (abs(said.amount) >= 1 or run.either(_FRACTIONS)):
            factor = 100.0
    is_whole = relation in ("eq", "ne") and said.step == said.scale == 1 and not said.bound
    return Terms(ours, stated, factor, bool(item and is_whole and run.either(_EXACTLY)))


def _is_a_difference(trace: Trace) -> bool:
    if isinstance(trace.node, n.Negative):
        return _is_a_difference(trace.parts[0])
    is_of_cells = all(isinstance(part.node, n.Cell) and part.figure.step < 1 for part in trace.parts)
    return isinstance(trace.node, n.Binary) and trace.node.op in ("diff", "gap") and is_of_cells


def _said(run: Run, ours: Value, stated: n.Stated) -> n.Stated:
    """The stated figure in one reading. Beside a length, "10m" is no ten million."""
    said = stated.value
    if not said.other:
        return stated
    is_settled = said.kind == "number" and ours.unit and ours.unit not in MONEY and convert(ours, said.unit)
    return n.Stated(said.settled() if is_settled else run.reading(said), stated.text)


def _sizes(run: Run, trace: Trace, along: Axis) -> list[float]:
    """The sizes of some figures like a trace's first, from other lines of one axis."""
    first = next((step for step in trace.walk() if step.cells), None)
    if first is None or not first.scope.forms <= {"size", "flip"}:
        return []
    across: Axis = COLS if along == ROWS else ROWS
    unit = first.value.unit if first.value else ""
    values = run.index.sample(across, first.cells[0][across])
    return [abs(value.amount) for value in values if value.number and value.unit == unit]


def _unstated_scale(run: Run, value: Value, relation: n.Relation, said: Value) -> float | None:
    """A table that states no scale may count in thousands or millions, if the figure's size suggests so."""
    if value.scale != 1 or value.kind != "number" or value.unit in ("%", "pp", "x") or not value.number:
        return None
    ratio = abs(said.amount / value.amount)
    scale = next((scale for scale in _SCALES if scale / _REACH < ratio < scale * _REACH), None)
    if scale is None:
        return None
    if run.scale and QUOTIENT not in value.unit:
        return scale if scale == run.scale else None
    if not said.scaled or said.unit in PERCENTS:  # only the like of "$4.6 billion" raises the question
        return None
    # A threshold may be far from the figure, so its own scale is as possible as the nearest.
    options = (scale,) if relation in ("eq", "ne", "near") else (scale, said.scale)
    return next((one for one in options if run.either(UNSTATED_SCALE, f"scale {one}")), None)


def _is_finer(left: Trace, said: Value, factor: float) -> bool:
    """Whether a figure has digits that a rounded cell lacks, and rounds to it: 1.265 beside 1.27."""
    while isinstance(left.node, n.Negative):
        left = left.parts[0]._replace(value=left.value)
    ours, slack = left.figure, left.slack * factor
    if not isinstance(left.node, n.Cell) or left.scope.item() or ours.shown or ours.bound or said.bound:
        return False
    return 0 < said.step * said.scale < slack and rounding.relate(
        "eq", said.amount, ours.amount * factor, slack
    )


def in_stated_terms(trace: Trace) -> float | None:
    """Of a comparison with a stated figure, the table's amount in that figure's unit and scale."""
    if not isinstance(trace.node, n.Compare) or len(trace.parts) != 2:
        return None
    ours, theirs = trace.parts
    if not (isinstance(theirs.node, n.Stated) and ours.value and theirs.value):
        return None
    return None if "date" in (ours.value.kind, theirs.value.kind) else ours.value.amount * trace.factor


def miss(trace: Trace) -> float:
    """How far a stated figure is from the table's, as a share of the larger."""
    amount = in_stated_terms(trace)
    if amount is None:
        return 1.0
    said = trace.parts[1].figure.amount
    return abs(amount - said) / (max(abs(amount), abs(said)) or 1)
