"""Run a program on a table."""

from tabverify.program import expressions, logic, selectors
from tabverify.program import nodes as n
from tabverify.program.run import Rules, Run
from tabverify.program.scope import Scope
from tabverify.program.stated import in_stated_terms, miss
from tabverify.program.trace import Trace, Undecided
from tabverify.table import Table

__all__ = ["evaluate", "execute", "in_stated_terms", "miss"]

_RULES = Rules(selectors.narrowed, expressions.values, logic.test)


def execute(program: n.Test, table: Table, *, scale: float | None = None) -> Trace:
    """The trace of a test. Where table or figure can be read two ways, it holds or fails only if all do.

    scale: what figures with no stated scale may also count in, such as 1e3, when the document tells.
    """
    run = Run(_RULES, table, scale)
    trace = _tried(run, program)
    if trace.holds is None:
        return trace
    # Each mix of second readings is tried, the single ones first so that the cause can be named.
    waiting = [(frozenset([kind]), doubt) for kind, doubt in run.doubts.items()]
    for second, doubt in waiting:
        run = Run(_RULES, table, scale, second)
        if _tried(run, program).holds != trace.holds:
            return trace._replace(holds=None, obstacle=doubt)
        seen = {kinds for kinds, _ in waiting}
        waiting += [
            (second | {kind}, text) for kind, text in run.doubts.items() if second | {kind} not in seen
        ]
    return trace


def evaluate(expression: n.Expr, table: Table) -> list[Trace]:
    """The traces of an expression: one for each value that it may have. It raises Undecided for none."""
    return Run(_RULES, table).values(expression, Scope())


def _tried(run: Run, program: n.Test) -> Trace:
    try:
        return run.test(program, Scope())
    except Undecided as error:
        return Trace(program, obstacle=str(error))
