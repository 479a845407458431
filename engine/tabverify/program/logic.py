"""Tests, their connectives and their quantifiers."""

import numpy as np

from tabverify.program import nodes as n
from tabverify.program import rankings, texts
from tabverify.program.compare import compare
from tabverify.program.items import each, items, peers
from tabverify.program.outcomes import FAILS, HOLDS, NULL, VACUOUS, obstacle, outcome_of, outcomes, witnesses
from tabverify.program.run import Run
from tabverify.program.scope import ITEM, Scope
from tabverify.program.selectors import limit, places_of
from tabverify.program.trace import Trace, Undecided
from tabverify.table.index import ROWS


def test(run: Run, node: n.Test | n.Expr, scope: Scope) -> Trace:
    match node:
        case n.At(selectors, body):
            inner, item = run.narrowed(scope, selectors), scope.item()
            if isinstance(body, n.Exists) and item and item.sources == (ITEM,) and inner.item() is not item:
                inner = inner.plus(item)  # it asks about this row, and not about any
            return test(run, body, inner)
        case n.Compare():
            return compare(run, node, scope)
        case n.Is(text):
            return texts.is_text(run, node, limit(run, scope, text), scope)
        case n.Yes():
            return texts.yes(run, node, scope)
        case n.Exists():
            group = each(run, scope, ROWS)
            parts = witnesses(run, None, group, np.ones(group.size, bool))
            return Trace(
                node, holds=bool(parts), parts=parts, name=scope.name(), counted=group.size, scope=scope
            )
        case n.Top():
            return rankings.top(run, node, scope)
        case n.Trend():
            return rankings.trend(run, node, scope)
        case n.Quantify():
            return _quantify(run, node, scope)
        case n.Only():
            return _only(run, node, scope)
        case n.Not(inner_test):
            part = test(run, inner_test, scope)
            return Trace(node, holds=not part.holds, parts=(part,))
        case n.And() | n.Or():
            return _joined(run, node, scope)
        case n.Open(True):
            raise Undecided("the table does not have all that the sentence speaks of")
        case n.Open():
            raise Undecided("no calculation expresses the claim")
    raise Undecided("an expression is no test")


def _joined(run: Run, node: n.And | n.Or, scope: Scope) -> Trace:
    """A conjunction, which one failing part decides, or a disjunction, which one holding part does."""
    deciding, parts, obstacles = isinstance(node, n.Or), [], []
    for one in node.tests:
        try:
            parts.append(test(run, one, scope))
        except Undecided as error:
            obstacles.append(error)
        else:
            if parts[-1].holds is deciding:
                return Trace(node, holds=deciding, parts=parts[-1:])
    if obstacles:
        raise max(obstacles, key=outcome_of)
    return Trace(node, holds=not deciding, parts=parts)


def _quantify(run: Run, node: n.Quantify, scope: Scope) -> Trace:
    if node.test == n.Exists() and node.how_many in ("all", "most"):
        raise Undecided(VACUOUS)
    group = items(run, scope, node.items)
    found = outcomes(run, node.test, group)
    passing, failing, unsure = found == HOLDS, found == FAILS, found >= NULL
    passed, failed, unknown = int(passing.sum()), int(failing.sum()), int(unsure.sum())
    counted = passed + failed + unknown
    if not counted and (node.how_many == "all" or group.size):
        raise Undecided("the table has no such items")
    needed = {
        "all": (counted, counted),
        "any": (1, counted),
        "none": (0, 0),
        "most": (counted // 2 + 1, counted),
    }
    least, most = needed[node.how_many]
    holds = least <= passed and passed + unknown <= most
    if not holds and passed + unknown >= least and passed <= most:
        raise obstacle(run, node.test, group, unsure)
    # The exceptions decide a claim about all or none, if there are any.
    chosen = failing if (node.how_many == "all" and failed) or not passed else passing
    parts = witnesses(run, node.test, group, chosen)
    return Trace(node, holds=holds, parts=parts, counted=counted, passed=passed, scope=scope)


def _only(run: Run, node: n.Only, scope: Scope) -> Trace:
    group = peers(run, scope, node.item)
    own = np.zeros(group.size, bool)
    own[places_of(run, node.item, group)] = True
    found = outcomes(run, node.test, group)
    against = np.where(own, found == FAILS, found == HOLDS)
    unsure = (found > NULL) | (own & (found != HOLDS))
    if not against.any() and unsure.any():
        raise obstacle(run, node.test, group, unsure)
    parts = witnesses(run, node.test, group, against if against.any() else own)
    counted, passed = int(((found <= HOLDS) | (found >= NULL)).sum()), int((found == HOLDS).sum())
    return Trace(node, holds=not against.any(), parts=parts, counted=counted, passed=passed, scope=scope)
