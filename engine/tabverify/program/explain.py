"""A trace as one sentence of facts from the table. It states what is so, never what was claimed."""

from tabverify.program import nodes as n
from tabverify.program import phrases, rounding
from tabverify.program.arithmetic import QUOTIENT, computed
from tabverify.program.evidence import evidence
from tabverify.program.facts import called, cell_names, fact, is_change, measure, tally, with_figures
from tabverify.program.groups import line_name
from tabverify.program.phrases import LISTED, listed, within
from tabverify.program.printing import DIGITS, enough_digits, formula, printed, result
from tabverify.program.stated import in_stated_terms
from tabverify.program.trace import Trace
from tabverify.table import Table
from tabverify.table.index import COLS, ROWS

__all__ = ["calculation", "evidence", "explain"]


def explain(trace: Trace, table: Table) -> str:
    """Why a test holds or fails, or what leaves it open. It has no full stop."""
    return trace.obstacle if trace.holds is None else _test(table, trace)


def calculation(trace: Trace, table: Table) -> str:
    """Of a figure's claim, the arithmetic on the cells as they are printed."""
    while trace.parts and isinstance(trace.node, n.And | n.Compare | n.Negative):
        trace = trace.parts[0]
    return called(cell_names(table, trace)) if isinstance(trace.node, n.Cell) else formula(table, trace)


def _test(table: Table, trace: Trace) -> str:
    node, parts = trace.node, trace.parts
    match node:
        case n.Compare():
            return (
                _with_stated(table, trace, node)
                if isinstance(parts[1].node, n.Stated)
                else _two_sides(table, trace)
            )
        case n.Not():
            return _test(table, parts[0])
        case n.And() | n.Or():
            facts = list(dict.fromkeys(_test(table, part) for part in parts[:LISTED]))
            more = max(trace.counted if trace.holds else 0, len(parts)) - LISTED
            return "; ".join(facts) + (f"; and likewise for {more:,} more" if more > 0 else "")
        case n.Is():
            return _is(table, trace)
        case n.Exists():
            rows = (
                f"{trace.counted:,} {phrases.items(n.Lines(ROWS), trace.counted)}"
                if trace.holds
                else "no rows"
            )
            return f"the table has {rows}{within(trace.scope.names(ROWS))}"
        case n.Yes():
            return f"{called(cell_names(table, trace))} is {printed(table, trace)}"
        case n.Top():
            return _top(table, trace, node)
        case n.Trend(_, of, rising):
            steps, what = with_figures(table, parts), measure(table, trace, of)
            if trace.holds:
                return f"{what} {'rises' if rising else 'falls'} at each step: {listed(steps, trace.counted)}"
            return f"{what} does not {'rise' if rising else 'fall'} from {steps[0]} to {steps[1]}"
        case n.Quantify(_, among, test):
            return tally(trace, test, among) + _example(table, trace)
        case n.Only(_, test):
            if trace.holds:
                names = listed([part.name for part in parts], trace.passed)
                return f"{tally(trace, test, None)}, namely {names}: {_figures(table, parts[0])}"
            return tally(trace, test, None) + _example(table, trace)
    return trace.obstacle


def _example(table: Table, trace: Trace) -> str:
    """The first of the items that decide."""
    if not trace.parts:
        return ""
    first = trace.parts[0]
    if trace.passed in (0, trace.counted):
        return f"; for example, {_figures(table, first)}"
    link = "but not for" if not first.holds else "namely" if trace.passed == 1 else "including"
    return f", {link} {first.name}: {_figures(table, first)}"


def _figures(table: Table, trace: Trace) -> str:
    """The facts of a test whose threshold has been told already."""
    if isinstance(trace.node, n.Not):
        return _figures(table, trace.parts[0])
    if isinstance(trace.node, n.Compare) and isinstance(trace.parts[1].node, n.Stated):
        return _fact_in_terms(table, trace, trace.parts[0])
    return _test(table, trace)


def _is(table: Table, trace: Trace) -> str:
    if not trace.parts:
        return f"the column is {'' if trace.holds else 'not '}under {trace.name}"
    part, scope = trace.parts[0], trace.scope
    if not part.cells:
        return f"the table has {'a' if trace.holds else 'no'} row{within([*scope.names(ROWS), part.name])}"
    texts = list(dict.fromkeys(table.text(row, col) for row, col in part.cells))
    header = line_name(table, COLS, part.cells[0][1], part.cells[0][0])
    rows = [item.name] if (item := scope.item()) and item.axis == ROWS else scope.names(ROWS)
    names = [*rows, header] if table.transposed else [header, *rows]
    if not scope.names(ROWS) and trace.holds and len(table.body_rows) > 1:
        return f"{header} has {part.name}"
    denied = (
        ""
        if trace.holds or (isinstance(trace.node, n.Is) and isinstance(trace.node.text, n.Absent))
        else f", not {part.name}"
    )
    return f"{names[0]}{within(names[1:])} is {listed(texts, joint='or')}{denied}"


def _top(table: Table, trace: Trace, node: n.Top) -> str:
    parts = trace.parts
    tied = sum(part.figure.amount == parts[0].figure.amount for part in parts)
    front = min(max(trace.passed, tied) + (tied <= trace.passed and bool(trace.holds)), LISTED)
    behind = [part for part in parts[front:] if part.holds][:LISTED]
    named = with_figures(table, [*parts[:front], *behind])
    tied, front = min(tied, front), min(front, len(parts))
    is_dated = parts[0].figure.kind in ("date", "time")
    end = (("lowest", "highest"), ("earliest", "latest"))[is_dated][node.highest]
    text = f"by {measure(table, trace, node.of)}, the {end} of {trace.counted:,}"
    text += f" is a tie of {listed(named[:tied])}" if tied > 1 else f" is {named[0]}"
    text += f", followed by {listed(named[tied:front])}" if front > tied else ""
    return text + (f", compared with {listed(named[front:])}" if behind else "")


def _two_sides(table: Table, trace: Trace) -> str:
    digits = enough_digits([part.value.number for part in trace.parts if part.value])
    first, second = (fact(table, part, digits) for part in trace.parts)
    return f"{first}, while {second}"


def _with_stated(table: Table, trace: Trace, node: n.Compare) -> str:
    left, right = trace.parts
    said, text = (
        right.figure,
        phrases.expression(right.node if isinstance(right.node, n.Stated) else node.right),
    )
    relation = rounding.claimed(node.relation, said)
    text = text.lstrip("<>=≤≥⩽⩾ ") if said.bound else text
    is_negated = isinstance(left.node, n.Negative)
    told = _fact_in_terms(table, trace, left.parts[0] if is_negated else left)
    is_dated = left.figure.kind in ("date", "time")
    is_so = bool(trace.holds)
    if relation == "ne" or (relation in ("ge", "le") and not is_so and not is_negated):
        relation, is_so = phrases.OPPOSITES[relation], not is_so
    claim = (phrases.DATE_RELATIONS if is_dated else phrases.RELATIONS)[relation] + text
    if is_negated:
        inner = left.parts[0]
        is_fall = not isinstance(inner.node, n.Binary) or is_change(table, inner)
        claim = f"a fall of {claim}" if is_fall else f"{claim} lower"
    elif not is_so and is_change(table, left) and left.figure.amount < 0 < said.amount:
        claim = f"a rise of {claim}"
    if relation == "eq":
        return told if is_so else f"{told}, not {claim}"
    return f"{told}, which is {'' if is_so else 'not '}{claim}"


def _fact_in_terms(table: Table, trace: Trace, part: Trace) -> str:
    """The table's side of a comparison with a stated figure, to as many digits as show the outcome."""
    amount, said, ours = in_stated_terms(trace), trace.parts[1].figure, part.figure
    if amount is None or not isinstance(trace.node, n.Compare):
        return fact(table, part)
    amount = amount if part is trace.parts[0] else -amount
    is_ratio = QUOTIENT in ours.unit or ours.unit == "x" or not ours.unit
    in_terms = computed(amount, "%" if said.unit == "pp" and ours.unit != "pp" else said.unit)
    if is_ratio and said.unit in ("%", "pp") and isinstance(part.node, n.Binary):
        part, ours = part._replace(value=in_terms), in_terms
    relation = rounding.claimed(trace.node.relation, said)
    margin = rounding.tolerance(said, relation == "near")
    edges = (
        (said.amount - margin, said.amount + margin) if relation in ("eq", "ne", "near") else (said.amount,)
    )
    per_unit = abs(ours.number / amount) if amount else 1.0
    digits = enough_digits(
        [abs(ours.number), *(abs(edge) * per_unit for edge in edges)], max(DIGITS, rounding.digits(said))
    )
    told = fact(table, part, digits)
    if trace.factor == 100 and not said.unit:
        return f"{told}, or {result(in_terms, digits)} points"
    is_converted = said.unit not in ("", ours.unit, "x", "fraction") and 1 not in (
        trace.factor,
        trace.factor * ours.scale,
    )
    return f"{told}, or {result(in_terms, digits)}" if is_converted else told
