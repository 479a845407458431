"""An expression's trace in words: what was read or computed, and what it came to."""

from collections.abc import Sequence

from tabverify.program import nodes as n
from tabverify.program import phrases
from tabverify.program.groups import line_name
from tabverify.program.phrases import FIGURE, listed, within
from tabverify.program.printing import (
    DIGITS,
    enough_digits,
    formula,
    is_as_printed,
    is_spelled_out,
    printed,
    shown,
)
from tabverify.program.scope import Scope
from tabverify.program.trace import Trace
from tabverify.table import Table, name_words
from tabverify.table.index import COLS, ROWS, Index
from tabverify.values import parse_value
from tabverify.values.periods import period_of


def is_period(name: str) -> bool:
    value = parse_value(name_words(name))
    return bool(value and period_of(value)) and not name.endswith(")")  # "APR (%)" is no month


def called(names: Sequence[str]) -> str:
    """A figure by its names, the measure first: "Revenue for Europe in 2024"."""
    dates = [name for name in names if is_period(name)]
    others = [name for name in names if name not in dates]
    head = next(filter(phrases.is_label, others), FIGURE)
    others = [name for name in others if name != head]
    is_day = bool(dates) and (value := parse_value(dates[0])) and value.date and value.date[2]
    return head + within(others) + (f" {'on' if is_day else 'in'} {' '.join(dates)}" if dates else "")


def cell_names(table: Table, trace: Trace) -> list[str]:
    row, col = trace.cells[0]
    if row in table.header_rows:
        return [line_name(table, COLS, col)]
    index = table.cached(Index)
    headers = [label.text for label in index.headers_at(row, col)]
    names = list(table.section_path(row)[-1:] if trace.in_section or row in table.total_rows else ())
    if len(table.body_rows) > 1 or not _is_figure(table, row):
        names += [text for text in table.row_label(row) if table.label_cols != (col,)] or [
            line_name(table, ROWS, row)
        ]
    names += [table.text(row, other) for other in trace.picked_by if other != col]
    return list(dict.fromkeys([*names, *headers] if table.transposed else [*headers, *names]))


def _is_figure(table: Table, row: int) -> bool:
    """Whether a row's label is one more figure, as in a query's single row."""
    value = table.value(row, table.label_cols[0])
    return value is not None and period_of(value) is None


def scope_names(table: Table, scope: Scope) -> list[str]:
    """What a scope is limited to, its measure first."""
    cols, index = scope.names(COLS), table.cached(Index)
    if not cols and len(numeric := [col for col in index.data_cols if index.is_numeric(col)]) == 1:
        cols = [line_name(table, COLS, numeric[0])]
    return [*scope.names(ROWS), *cols] if table.transposed else [*cols, *scope.names(ROWS)]


def measure(table: Table, trace: Trace, of: n.Expr) -> str:
    """What was measured for each item of a trace."""
    if isinstance(of, n.Count) or (isinstance(of, n.Binary) and _has_own_columns(of)):
        return phrases.expression(of) + within([*trace.scope.names(COLS), *trace.scope.names(ROWS)])
    return phrases.expression(of, phrases.in_form(called(scope_names(table, trace.scope)), trace.scope.forms))


def _has_own_columns(node: n.Binary) -> bool:
    return not any(isinstance(side, n.Cell | n.Aggregate) for side in (node.left, node.right))


def noun(table: Table, trace: Trace, apart: Sequence[str] = ()) -> str:
    """What a figure is. apart: names that have been said already."""
    node = trace.node
    names = [name for name in _names(table, trace) if name not in apart]
    match node:
        case n.Cell():
            plain = ", ".join(names) if apart and names else called(names)
            return phrases.in_form(plain, trace.scope.forms - {"size", "flip"})
        case n.Aggregate(op, among, of):
            body = of.body if isinstance(of, n.At) and among is None else of
            what = phrases.expression(body, phrases.in_form(called(names), trace.scope.forms))
            if isinstance(body, n.Count) or (isinstance(body, n.Binary) and _has_own_columns(body)):
                what = phrases.expression(body) + within(
                    names if isinstance(body, n.Binary) else trace.scope.names(ROWS)
                )
            is_grouped = among and not isinstance(among, n.Lines)
            return phrases.summary(op, what) + (
                f" over the {phrases.items(among)}" if among and is_grouped else ""
            )
        case n.Binary(op):
            shared = [name for name in _names(table, trace) if name not in apart]
            sides = [noun(table, part, [*apart, *shared]) for part in trace.parts]
            sides = [
                f"({x})" if isinstance(y.node, n.Binary) else x
                for x, y in zip(sides, trace.parts, strict=True)
            ]
            if is_change(table, trace):
                what = f" in {called(shared)}" if shared else ""
                return (
                    f"the {'yearly growth' if op == 'cagr' else 'change'}{what} from {sides[1]} to {sides[0]}"
                )
            template = "{} compared with {}" if op == "pct" else phrases.OPERATIONS[op]
            return template.format(*sides) + (f",{within(shared)}," if shared else "")
        case n.Negative():
            return f"the negative of {noun(table, trace.parts[0], apart)}"
        case n.Count():
            return phrases.expression(node) + within(names)
        case n.Stated() | n.Rank() | n.Width():
            return phrases.expression(node)
    return FIGURE


def _names(table: Table, trace: Trace) -> list[str]:
    """The labels of a figure; of a result, those that its operands share."""
    match trace.node:
        case n.Cell():
            return cell_names(table, trace)
        case n.Binary() | n.Negative():
            sides = [_names(table, part) for part in trace.parts if not isinstance(part.node, n.Stated)]
            shared = [name for name in (sides or [[]])[0] if all(name in side for side in sides)]
            return shared if len(sides) == len(trace.parts) else []
        case n.Aggregate():
            return scope_names(table, trace.scope)
        case n.Count():
            return [*trace.scope.names(COLS), *trace.scope.names(ROWS)]
    return []


def is_change(table: Table, trace: Trace) -> bool:
    """Whether a result sets one cell's period against another's."""
    if not isinstance(trace.node, n.Binary) or trace.node.op not in ("diff", "pct", "cagr"):
        return False
    if not all(isinstance(part.node, n.Cell) for part in trace.parts):
        return False
    shared = _names(table, trace)
    own = [[name for name in _names(table, part) if name not in shared] for part in trace.parts]
    return all(side and all(map(is_period, side)) for side in own)


def fact(table: Table, trace: Trace, digits: int = DIGITS) -> str:
    """A clause that gives a figure."""
    node, parts, figure = trace.node, trace.parts, shown(table, trace, digits)
    match node:
        case n.Cell():
            return _cell(table, trace, figure)
        case n.Aggregate("max" | "min"):
            named = _names(table, trace)
            where = parts[0].name or ", ".join(x for x in _names(table, parts[0]) if x not in named)
            return f"{noun(table, trace)} is {figure}" + (f" ({where})" if where else "")
        case n.Aggregate() if not is_spelled_out(trace):
            over = (
                f", from {trace.counted:,} figures"
                if trace.counted > 1
                else ""
                if trace.counted
                else ", as it has no rows"
            )
            return f"{noun(table, trace)} is {figure}{over}"
        case n.Aggregate() | n.Binary():
            return f"{noun(table, trace)} is {formula(table, trace)} = {figure}"
        case n.Count(among, None):
            names = f" ({item_names(trace)})" if parts else ""
            rows = within(trace.scope.names(ROWS))
            return f"the table has {trace.passed:,} {phrases.items(among, trace.passed)}{rows}{names}"
        case n.Count(among, test, as_share) if test:
            names = f" ({item_names(trace)})" if parts else ""
            return tally(trace, test, among) + names + (f", or {figure}" if as_share else "")
        case n.Rank():
            return _rank(table, trace, node)
        case n.Width():
            return f"the table has {figure} columns"
    return f"{noun(table, trace)} is {figure}"


def _cell(table: Table, trace: Trace, figure: str) -> str:
    text, forms = printed(table, trace), trace.scope.forms
    if "inlabel" in forms:
        return f'the label "{text}" gives {figure}'
    name = called(cell_names(table, trace))
    if trace.value and trace.value.kind == "nil":
        return f"{name} is a dash, taken as 0"
    if forms & {"aside", "aside2"}:
        return f"{name} is {text}, whose {'second' if 'aside' in forms else 'third'} figure is {figure}"
    if forms and not is_as_printed(table, trace):
        how = "with the other sign" if "flip" in forms else "without its sign"
        return f"{name} is {text}, or {figure} {how}"
    return f"{name} is {figure}"


def item_names(trace: Trace) -> str:
    return listed([part.name for part in trace.parts], trace.passed)


def tally(trace: Trace, test: n.Test, among: n.Items | None) -> str:
    """How many items pass a test."""
    scope, counted = trace.scope, trace.counted
    cols, rows = scope.names(COLS), scope.names(ROWS)
    runs_across = among == n.Lines(COLS) or (among != n.Lines(ROWS) and not any(map(phrases.is_label, cols)))
    own, others = (rows, cols) if runs_across else (cols, rows)
    clause = phrases.test(test, phrases.in_form(called(own), scope.forms))
    things = f" {phrases.items(among, counted)}" if among else ""
    if not counted:
        return f"the table has no{things}{within([*own, *others])}"
    how_many = "all" if trace.passed == counted > 2 else f"{trace.passed:,} of the"
    how_many = how_many if trace.passed else "none of the"
    return f"{clause} for {how_many} {counted:,}{things}{within(others, 'of')}"


def with_figures(table: Table, parts: Sequence[Trace]) -> list[str]:
    """Items with their figures, to as many digits as tell them apart."""
    digits = enough_digits([part.figure.number for part in parts[: 2 * phrases.LISTED]])
    return [f"{part.name} ({shown(table, part, digits)})" for part in parts]


def _rank(table: Table, trace: Trace, node: n.Rank) -> str:
    own, *others = trace.parts
    place, end = int(trace.figure.amount), "highest" if node.highest else "lowest"
    beside = others[: place - 1][-phrases.LISTED :] if 1 < place <= len(others) + 1 else others[:1]
    first, *rest = with_figures(table, [own, *beside])
    is_tie = place == 1 and beside[0].figure.amount == own.figure.amount
    link = "level with" if is_tie else "followed by" if place == 1 else "after"
    ending = "th" if 10 < place % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}.get(place % 10, "th")
    rivals = f"{', '.join(rest)} and others" if place - 1 > len(beside) else listed(rest)
    ordinal = f"{place}{ending} " * (place > 1) + f"{end} of {trace.counted:,}"
    return f"by {measure(table, trace, node.of)}, {first} is the {ordinal}, {link} {rivals}"
