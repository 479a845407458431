"""Comparisons."""

from tabverify.program import arithmetic, rounding, stated
from tabverify.program import nodes as n
from tabverify.program.cells import DASH, is_left_out, within_limit
from tabverify.program.pairing import paired
from tabverify.program.run import Run
from tabverify.program.scope import Scope
from tabverify.program.texts import same_texts
from tabverify.program.trace import MAX_CELLS, NoPart, Trace, Undecided
from tabverify.values.dates import DAY_SECONDS

_FLIPPED: dict[n.Relation, n.Relation] = {"gt": "lt", "lt": "gt", "ge": "le", "le": "ge"}


def table_first(node: n.Compare) -> n.Compare:
    """The same comparison with any stated figure on the right."""
    if isinstance(node.left, n.Stated):
        return n.Compare(_FLIPPED.get(node.relation, node.relation), node.right, node.left)
    return node


def compare(run: Run, node: n.Compare, scope: Scope) -> Trace:
    node = table_first(node)
    try:
        pairs = paired(run, run.values(node.left, scope), run.values(node.right, scope))
    except Undecided:
        if node.relation in ("eq", "ne") and (texts := same_texts(run, node, scope)):
            return texts
        raise
    found, obstacles = [], []
    for left, right in pairs:
        try:
            found.append(_pair(run, node, left, right, scope)._replace(counted=len(pairs), scope=scope))
        except Undecided as error:
            obstacles.append(error)
    if not found:
        raise obstacles[0]
    holding = [one for one in found if one.holds]
    is_quoted = node.relation in ("eq", "near") and isinstance(node.right, n.Stated)
    if is_quoted and not _are_listed([left for left, _ in pairs]):
        # Of several cells that fit the words, a figure quotes one.
        if holding:
            return holding[0]
        if obstacles and not _are_unlike(pairs, found):
            raise obstacles[0]
    elif 0 < len(holding) < len(found):
        raise Undecided("it holds for some of the cells that the sentence may mean, and not for others")
    if len(found) == 1 or (isinstance(node.right, n.Stated) and not holding):
        return min(found, key=stated.miss) if len(found) > 1 else found[0]
    shown = found[:MAX_CELLS] if holding else found[:1]
    return Trace(n.And((node,)), holds=bool(holding), parts=shown, counted=len(found), scope=scope)


def _are_listed(choices: list[Trace]) -> bool:
    """Whether the sentence lists these figures' items, as in "Ash and Elm cost $5", and so means each."""
    if len(choices) < 2:
        return False
    firsts = [next((step for step in one.walk() if step.cells), one) for one in choices]
    if any(isinstance(one.node, n.Rank) for one in choices):
        return True
    axes = {limit.axis for limit in firsts[0].scope.limits if limit.is_list}
    return any(len({one.cells[0][axis] for one in firsts if one.cells}) > 1 for axis in axes)


def _are_unlike(pairs: list[tuple[Trace, Trace]], found: list[Trace]) -> bool:
    """Whether the cells that could not be compared are all in other units than those that could."""
    units = {one.parts[0].figure.unit for one in found}
    return sum(left.figure.unit in units for left, _ in pairs) <= len(found)


def _pair(run: Run, node: n.Compare, left: Trace, right: Trace, scope: Scope) -> Trace:
    steps = (step for side in (left, right) for step in side.walk())
    if all(isinstance(step.node, n.Stated | n.Binary | n.Negative) for step in steps):
        raise Undecided("the comparison does not speak of the table")
    is_of_none = isinstance(right.node, n.Stated) and not right.figure.number and node.relation != "lt"
    if scope.item() and not is_of_none and (is_left_out(run, left) or is_left_out(run, right)):
        raise NoPart(DASH)
    if isinstance(right.node, n.Stated):
        return stated.compared(run, node, left, right.node)
    is_same = left.node == right.node == n.Cell() and (left.cells, left.value) == (right.cells, right.value)
    if is_same and not scope.item():
        raise Undecided("the comparison sets a cell against itself")
    ours, theirs = within_limit(run, left.figure), within_limit(run, right.figure)
    if "date" in (ours.kind, theirs.kind):
        if ours.kind == theirs.kind and min(ours.step, theirs.step) < 1 >= max(ours.step, theirs.step):
            second = 1 / DAY_SECONDS  # among timestamps, a bare day is its midnight
            ours, theirs = ours._replace(step=second), theirs._replace(step=second)
        holds = rounding.compare_dates(ours, node.relation, theirs)
    elif ours.bound and theirs.bound and ours.bound[0] == theirs.bound[0]:
        raise Undecided("the table gives only limits for both figures")
    else:
        holds = bool(rounding.relate_cells(node.relation, ours.amount, arithmetic.alike(ours, theirs)))
    return Trace(node, holds=holds, parts=(left, right))
