"""Nodes in words, with no figure from the table: what was measured, and what was tested."""

from collections.abc import Sequence

from tabverify.program import nodes as n
from tabverify.table.index import COLS, ROWS

LISTED = 6  # items that a sentence names
RELATIONS = {"eq": "", "ne": "other than ", "near": "about ", "gt": "more than ", "lt": "less than "}
RELATIONS |= {"ge": "at least ", "le": "at most ", "just_over": "just over ", "just_under": "just under "}
DATE_RELATIONS = RELATIONS | {"gt": "after ", "lt": "before ", "ge": "on or after ", "le": "on or before "}
OPPOSITES: dict[str, n.Relation] = {"ge": "lt", "le": "gt", "ne": "eq"}
AGGREGATES = {"sum": "sum", "mean": "mean", "median": "median", "max": "highest", "min": "lowest"}
AGGREGATES |= {"range": "range"}
OPERATIONS = {"diff": "{} minus {}", "add": "{} plus {}", "mul": "{} times {}", "div": "{} divided by {}"}
OPERATIONS |= {"gap": "the gap between {} and {}", "pct": "the percentage change to {} from {}"}
OPERATIONS |= {"cagr": "the yearly growth to {} from {}"}
FIGURE = "the figure"  # what a cell is called where nothing names it
_FORMS = {"size": "the size of {}", "flip": "the negative of {}", "inlabel": "the figure in the label of {}"}
_FORMS |= {"aside": "the second figure of {}", "aside2": "the third figure of {}"}


def listed(names: Sequence[str], count: int = 0, joint: str = "and") -> str:
    """The first few of `count` names."""
    few = list(names[:LISTED])
    if (more := max(count, len(names)) - len(few)) > 0:
        few.append(f"{more:,} more")
    return f"{', '.join(few[:-1])} {joint} {few[-1]}" if len(few) > 1 else "".join(few)


def is_stretch(name: str) -> bool:
    return name.startswith(("from ", "to ", "after ", "before "))


def is_label(name: str) -> bool:
    """Whether a limit's name is the table's own text, and not words for what a selector leaves."""
    return not (is_stretch(name) or name.startswith(("all but ", "the ")))


def denied(relation: str, words: dict[str, str]) -> str:
    """The words for a relation that does not hold."""
    opposite = OPPOSITES.get(relation)
    return words[opposite] if opposite else f"not {words[relation]}"


def within(names: Sequence[str], joint: str = "for") -> str:
    """What something is limited to, as words to follow it: " for North from May to June"."""
    labels = [name for name in names if not is_stretch(name)]
    stretches = "".join(f" {name}" for name in names if is_stretch(name))
    return (f" {joint} {', '.join(labels)}" if labels else "") + stretches


def in_form(noun: str, forms: frozenset[str] | set[str]) -> str:
    for form in ("inlabel", "aside", "aside2", "size", "flip"):
        noun = _FORMS[form].format(noun) if form in forms else noun
    return noun


def summary(op: str, noun: str) -> str:
    if op in ("max", "min"):
        return f"the {AGGREGATES[op]} {noun.removeprefix('the ')}"
    return f"the {AGGREGATES[op]} of {'the figures' if noun == FIGURE else noun}"


def selector(node: n.Selector) -> str:
    match node:
        case n.Named(label):
            return label.text
        case n.AnyOf(options):
            return listed([selector(option) for option in options], joint="or")
        case n.Except(of):
            return f"all but {selector(of)}"
        case n.During(_, text):
            return text
        case n.Stretch(side, of):
            return f"{side} {selector(of)}"
        case n.Previous():
            return "the period before"
        case n.Absent(header):
            return f"that {header.text}"
        case n.Filter(among, inner):
            return f"the {items(among)} where {test(inner)}"
        case n.Extreme(among, of, highest, count):
            which = items(among, count) if count == 1 else f"{count} {items(among)}"
            return f"the {which} with {summary('max' if highest else 'min', expression(of))}"
    return ""


def items(node: n.Items, count: int = 0) -> str:
    """What so many of these items are called."""
    ending = "s" * (count != 1)
    match node:
        case n.Lines(axis):
            return {ROWS: "row", COLS: "column"}[axis] + ending
        case n.Periods(months):
            return {1: "month", 3: "quarter", 12: "year"}.get(months or 0, "period") + ending
        case n.GroupBy(header):
            return f"value{ending} of {header.text}"
    return f"item{ending}"


def _narrowed(selectors: Sequence[n.Selector], cell: str) -> str:
    names = [selector(one) for one in selectors if not isinstance(one, n.Form)]
    if cell == FIGURE and names and is_label(names[0]):
        is_header = [isinstance(x, n.Named) and x.label.axis == COLS for x in selectors if selector(x)]
        cell = names.pop(is_header.index(True) if any(is_header) else 0)
    return in_form(cell + within(names), {one.form for one in selectors if isinstance(one, n.Form)})


def expression(node: n.Expr | n.Test, cell: str = FIGURE) -> str:
    """cell: what the scope's own cell is called."""
    match node:
        case n.Stated(_, text):
            return text
        case n.At(selectors, n.Count(among, None)):
            return f"the number of {items(among)}{within([selector(one) for one in selectors])}"
        case n.At(selectors, body):
            return expression(body, _narrowed(selectors, cell))
        case n.Binary(op, left, right):
            if cell != FIGURE and isinstance(left, n.At) and isinstance(right, n.At):
                return f"{expression(node)}, for {cell}"
            return OPERATIONS[op].format(*(_operand(side, cell) for side in (left, right)))
        case n.Negative(of):
            return f"the negative of {_operand(of, cell)}"
        case n.Aggregate(op, _, of):
            return summary(op, expression(of, cell))
        case n.Count(among, inner, as_share):
            passing = f" where {test(inner, cell)}" if inner else ""
            return f"the {'share' if as_share else 'number'} of {items(among)}{passing}"
        case n.Rank(item, of):
            return f"the place of {selector(item)} by {expression(of, cell)}"
        case n.Overall(of):
            return expression(of, cell) + " overall" * isinstance(of, n.Aggregate)
        case n.Width():
            return "the number of columns"
    return cell


def _operand(node: n.Expr, cell: str) -> str:
    return f"({expression(node, cell)})" if isinstance(node, n.Binary) else expression(node, cell)


def test(node: n.Test | n.Expr, cell: str = FIGURE, holds: bool = True) -> str:
    """A clause that says that a test holds, or that it does not."""
    verb = "is" if holds else "is not"
    match node:
        case n.At(selectors, n.Exists()):
            return f"there is {'a' if holds else 'no'} row{within([selector(one) for one in selectors])}"
        case n.At(selectors, body):
            return test(body, _narrowed(selectors, cell), holds)
        case n.Not(inner):
            return test(inner, cell, not holds)
        case n.Compare(relation, left, right):
            is_dated = isinstance(right, n.Stated) and right.value.kind in ("date", "time")
            words = DATE_RELATIONS if is_dated else RELATIONS
            word = words[relation] if holds else denied(relation, words)
            other = (
                "that of the period before"
                if right == n.At((n.Previous(),), n.Cell())
                else expression(right, cell)
            )
            return f"{expression(left, cell)} is {word}{other}"
        case n.Is(text):
            return f"{'it' if cell == FIGURE else cell} {verb} {selector(text)}"
        case n.Yes(of):
            return f"{expression(of, cell)} is {'yes' if holds else 'no'}"
        case n.Top(item, of, highest):
            return f"{selector(item)} {verb} {'highest' if highest else 'lowest'} by {expression(of, cell)}"
        case n.Trend(_, of, rising):
            return f"{expression(of, cell)} {verb} {'higher' if rising else 'lower'} at each step"
        case n.Quantify(how_many, among, inner):
            clause = f"{test(inner, cell)} for {how_many} of the {items(among)}"
        case n.Only(item, inner):
            clause = f"{test(inner, cell)} only for {selector(item)}"
        case n.And(tests) | n.Or(tests):
            clause = (" and " if isinstance(node, n.And) else " or ").join(test(one, cell) for one in tests)
        case _:
            clause = "there is a row"
    return clause if holds else f"it is not so that {clause}"
