"""The steps in which the network writes a program, and the nodes that they build.

A program is written in prefix order. Each step is an operator, a label of the table, or a mention in the
text,
and each operator says what kinds must follow it. So whatever the network writes is well typed.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from tabverify.parse.mentions import Mention
from tabverify.program import nodes as n
from tabverify.program.trace import Undecided
from tabverify.table.index import COLS, ROWS, Label
from tabverify.values import Value

Step = str | Label | Mention

# A figure's claim, a test, an expression, a selector, items, a label, a mention.
KINDS = FIGURE, TEST, EXPR, SELECTOR, ITEMS, LABEL, MENTION = "FTESILM"
NAME, OPERAND, NOTHING, LACKS, OTHER = "name", "operand", "nothing", "lacks", "other"


class Operator(NamedTuple):
    gives: str  # the kinds that it can stand for
    takes: str
    build: Callable[..., Any]


def _during(mention: Mention) -> n.During:
    if mention.period is None:
        raise Undecided(f"{mention.text} is no period")
    return n.During(mention.period, mention.text)


def _any_of(ordered: bool, first: n.Selector, rest: n.Selector) -> n.AnyOf:
    return n.AnyOf((first, *(rest.options if isinstance(rest, n.AnyOf) else (rest,))), ordered)


def _top_few(highest: bool, items: n.Items, of: n.Expr, count: Mention) -> n.Extreme:
    if count.value.kind != "number" or count.value.amount < 1 or count.value.amount % 1:
        raise Undecided(f"{count.text} is no number of items")
    return n.Extreme(items, of, highest, int(count.value.amount))


def _constant(number: float) -> Callable[[], n.Stated]:
    return partial(n.Stated, Value("number", number, step=0.0), f"{number:g}")


CLAIMS: dict[str, n.Relation] = {
    **{"equals": "eq", "about": "near", "isnt": "ne", "over": "gt", "under": "lt"},
    **{"atleast": "ge", "atmost": "le", "justover": "just_over", "justunder": "just_under"},
}
AGGREGATES = ("sum", "mean", "median", "max", "min", "range")
_o: Any = Operator
_p: Any = partial
# The order is that of the network's outputs. A bundle stores it, and one with another is not run.
OPERATORS: dict[str, Operator] = {
    NAME: _o("F", "", lambda: None),
    OPERAND: _o("F", "", lambda: None),
    NOTHING: _o("T", "", lambda: None),
    LACKS: _o("FT", "", _p(n.Open, True)),
    OTHER: _o("FT", "", _p(n.Open, False)),
    **{name: _o("F", "E", _p(n.Compare, relation)) for name, relation in CLAIMS.items()},
    "or": _o("S", "SS", _p(_any_of, False)),
    "then": _o("S", "SS", _p(_any_of, True)),
    "except": _o("S", "S", n.Except),
    "in": _o("S", "M", _during),
    **{side: _o("S", "S", _p(n.Stretch, side)) for side in ("from", "to", "after", "before")},
    "prev": _o("S", "", n.Previous),
    "absent": _o("S", "L", n.Absent),
    "where": _o("S", "IT", n.Filter),
    "highest": _o("S", "IE", _p(n.Extreme, highest=True)),
    "lowest": _o("S", "IE", _p(n.Extreme, highest=False)),
    "highest*": _o("S", "IEM", _p(_top_few, True)),
    "lowest*": _o("S", "IEM", _p(_top_few, False)),
    **{form: _o("S", "", _p(n.Form, form)) for form in ("size", "flip", "aside", "aside2", "inlabel")},
    "rows": _o("I", "", _p(n.Lines, ROWS)),
    "cols": _o("I", "", _p(n.Lines, COLS)),
    "periods": _o("I", "", n.Periods),
    **{
        name: _o("I", "", _p(n.Periods, size))
        for name, size in (("months", 1), ("quarters", 3), ("years", 12))
    },
    "by": _o("I", "L", n.GroupBy),
    "like": _o("I", "S", n.Peers),
    ".": _o("E", "", n.Cell),
    "stated": _o("E", "M", lambda mention: n.Stated(mention.value, mention.text)),
    **{
        name: _o("E", "", _constant(number))
        for name, number in (("zero", 0.0), ("one", 1.0), ("alpha", 0.05))
    },
    **{op: _o("E", "EE", _p(n.Binary, op)) for op in ("diff", "pct", "gap", "div", "mul", "add", "cagr")},
    "neg": _o("E", "E", n.Negative),
    **{op: _o("E", "E", _p(n.Aggregate, op, None)) for op in AGGREGATES},
    **{f"{op}*": _o("E", "IE", _p(n.Aggregate, op)) for op in AGGREGATES},
    "count": _o("E", "I", n.Count),
    "count*": _o("E", "IT", n.Count),
    "portion": _o("E", "IT", _p(n.Count, as_share=True)),
    "rank": _o("E", "SE", _p(n.Rank, highest=True)),
    "rankup": _o("E", "SE", _p(n.Rank, highest=False)),
    "overall": _o("E", "E", n.Overall),
    "width": _o("E", "", n.Width),
    **{op: _o("T", "EE", _p(n.Compare, op)) for op in ("gt", "lt", "ge", "le", "eq", "ne", "near")},
    "is": _o("T", "S", n.Is),
    "yes": _o("T", "E", n.Yes),
    "exists": _o("T", "", n.Exists),
    "top": _o("T", "SE", _p(n.Top, highest=True)),
    "bottom": _o("T", "SE", _p(n.Top, highest=False)),
    "topalone": _o("T", "SE", _p(n.Top, highest=True, alone=True)),
    "bottomalone": _o("T", "SE", _p(n.Top, highest=False, alone=True)),
    **{op: _o("T", "IT", _p(n.Quantify, op)) for op in ("all", "any", "none", "most")},
    "only": _o("T", "ST", n.Only),
    "rising": _o("T", "IE", _p(n.Trend, rising=True)),
    "falling": _o("T", "IE", _p(n.Trend, rising=False)),
    "not": _o("T", "T", n.Not),
    "and": _o(
        "T", "TT", lambda first, rest: n.And((first, *(rest.tests if isinstance(rest, n.And) else (rest,))))
    ),
    "either": _o("T", "TT", lambda *tests: n.Or(tests)),
}


def fits(operator: Operator, kind: str) -> bool:
    """Selectors may open any expression or test."""
    return kind in operator.gives or (operator.gives == SELECTOR and kind in (TEST, EXPR))


def after(wanted: str, step: object) -> str:
    """The kinds still to be written once a step is taken; the first of `wanted` is what it stands for."""
    if wanted[0] in (LABEL, MENTION):
        return wanted[1:]
    gives, takes = OPERATORS[step][:2] if isinstance(step, str) else (SELECTOR, "")
    return takes + wanted[not (gives == SELECTOR and wanted[0] in (TEST, EXPR)) :]


def build(steps: Sequence[Step], figure: Mention | None) -> n.Test | None:
    """The program of a figure's claim, or of the rest of a sentence; None if nothing is claimed."""
    rest = iter(steps)
    if figure is None or steps[0] not in CLAIMS:
        return _read(rest, TEST)
    claim = OPERATORS[str(next(rest))].build
    return claim(_read(rest, EXPR), n.Stated(figure.value, figure.text))


def _read(steps: Iterator[Step], kind: str) -> Any:
    selectors: list[n.Selector] = []
    for step in steps:
        if kind in (LABEL, MENTION):
            return step
        if isinstance(step, Label):
            node: Any = n.Named(step)
            is_selector = True
        else:
            gives, takes, make = OPERATORS[str(step)]
            parts = [_read(steps, wanted) for wanted in takes]
            if any(part is None for part in parts):
                raise Undecided("a part of the sentence was not understood")
            node, is_selector = make(*parts), gives == SELECTOR
        if is_selector and kind != SELECTOR:
            selectors.append(node)
        else:
            return n.At(tuple(selectors), node) if selectors and node else node
    raise ValueError("the program is not complete")
