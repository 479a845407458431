"""Programs as docs/markup.md writes them, to the steps that the network learns."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from tabverify.parse.grammar import (
    AGGREGATES,
    CLAIMS,
    EXPR,
    FIGURE,
    ITEMS,
    LABEL,
    MENTION,
    OPERATORS,
    SELECTOR,
    TEST,
    Step,
    fits,
)
from tabverify.parse.mentions import Mention
from tabverify.table import Table, name_words
from tabverify.table.index import COLS, ROWS, Index, Label
from tabverify.text.words import terms

_TOKEN = re.compile(r'\s*(`[^`]*`|(?:[^(),&;"`]*::)?"[^"]*"|[(),&;]|[^(),&;"`]+)')
_LISTS = ("or", "then", "and", "either", "add")  # written with any number of arguments, learned with two
# A selector on the one operand of these means the same outside them, where it is always put.
_TRANSPARENT = {*AGGREGATES, *(f"{op}*" for op in AGGREGATES), "neg", "not", "yes", "rank", "rankup", "only"}
_TRANSPARENT |= {"top", "bottom", "topalone", "bottomalone", "rising", "falling"}
_OVER_ITEMS = {"count*", "portion", "all", "any", "none", "most"}
_CONSTANTS = {"stated", "zero", "one", "alpha"}
_LATE = ("where", "highest", "lowest", "highest*", "lowest*", "size", "flip", "aside", "aside2", "inlabel")


@dataclass
class Term:
    """An operator, label or mention, with its arguments and the selectors before it."""

    head: Step
    args: list["Term"] = field(default_factory=list)
    selectors: list["Term"] = field(default_factory=list)

    def steps(self) -> Iterator[Step]:
        for part in sorted(self.selectors, key=_place):
            yield from part.steps()
        yield self.head
        for part in self.args:
            yield from part.steps()


def _place(selector: Term) -> tuple[int, int, int]:
    """One order for selectors, so that a program has one spelling."""
    head = selector.head
    if isinstance(head, Label):
        return 0, head.axis, abs(head.source)
    return 2 + _LATE.index(head) if head in _LATE else 1, 0, list(OPERATORS).index(str(head))


def compiled(text: str, kind: str, table: Table, mentions: Sequence[Mention]) -> list[Step]:
    """The steps of a figure's expression or of a list of tests. Faulty notation is a ValueError."""
    reader = _Reader(text, table, mentions)
    parts = [reader.term(kind)]
    while kind == TEST and reader.take(";"):
        parts += [reader.term(kind)] if reader.tokens else []
    if reader.tokens:
        raise ValueError(f"unexpected {reader.tokens[-1]!r}")
    flat = [
        one for part in parts for one in (part.args if part.head == "and" and not part.selectors else [part])
    ]
    return list(_nested("and", [_hoisted(part) for part in flat]).steps())


def _nested(op: str, parts: list[Term]) -> Term:
    return parts[0] if len(parts) == 1 else Term(op, [parts[0], _nested(op, parts[1:])])


def _hoisted(term: Term) -> Term:
    """Move each selector as far out as it can go without changing the meaning."""
    for part in (*term.args, *term.selectors):
        _hoisted(part)
    operator = OPERATORS.get(term.head) if isinstance(term.head, str) else None
    if operator is None or operator.gives == SELECTOR or term.head in ("and", "either", "overall"):
        return term
    if operator.takes in ("EE",) and term.head not in _TRANSPARENT:
        sides = [side for side in term.args if side.head not in _CONSTANTS]
    else:
        sides = term.args[-1:] if term.head in _TRANSPARENT or term.head in _OVER_ITEMS else []
    for selector in list(sides[0].selectors) if sides else ():
        # Inside a ranking, a row's name or "prev" speaks of another item than the present one.
        stays = len(term.args) > len(sides) and (selector.head == "prev" or _clashes(selector, term))
        # Outside, it would also drop the items that have no such row, whose count is zero.
        stays |= (
            len(term.args) > len(sides)
            and sides[0].head in ("exists", "count")
            and term.head not in ("top", "topalone")
        )
        stays |= len(sides) > 1 and any(_same_source(selector, x) for x in term.selectors)
        if all(selector in side.selectors for side in sides) and not stays:
            term.selectors = [x for x in term.selectors if not _same_source(selector, x)] + [selector]
            for side in sides:
                side.selectors.remove(selector)
    return term


def _same_source(first: Term, second: Term) -> bool:
    a, b = first.head, second.head
    return isinstance(a, Label) and isinstance(b, Label) and (a.axis, a.source) == (b.axis, b.source)


def _clashes(selector: Term, term: Term) -> bool:
    item = term.args[0]
    while item.args and item.head in ("or", "then", "like"):
        item = item.args[0]
    return _same_source(selector, item) or (selector.head in _LATE[:5] and term.head in _OVER_ITEMS)


class _Reader:
    def __init__(self, text: str, table: Table, mentions: Sequence[Mention]) -> None:
        self.tokens = [token for match in _TOKEN.finditer(text) if (token := match[1].strip())][::-1]
        self.table, self.index, self.mentions = table, table.cached(Index), mentions

    def take(self, token: str) -> bool:
        found = self.tokens[-1:] == [token]
        del self.tokens[len(self.tokens) - found :]
        return found

    def term(self, kind: str) -> Term:
        if kind == FIGURE:
            if self.tokens[-1:] in (["lacks"], ["other"], ["name"]):
                return Term(self.tokens.pop())
            chain = self._chain(EXPR)
            if chain.head not in CLAIMS:
                return Term("equals", [chain])
            chain.args[0].selectors += chain.selectors
            return Term(chain.head, chain.args)
        return self._chain(kind)

    def _chain(self, kind: str) -> Term:
        parts = self._atoms(kind)
        while self.take("&"):
            parts += self._atoms(kind)
        if kind == ITEMS and _is_selector(parts[-1]):  # "count(or(a, b))"
            first = next((step for step in parts[-1].steps() if isinstance(step, Label)), None)
            parts.append(Term("cols" if first and first.axis == COLS else "rows"))
        if kind not in (TEST, EXPR):
            parts[-1].selectors += parts[:-1]  # the caller moves these out
            return parts[-1]
        for part in parts if len(parts) > 1 else ():
            if part.head == "stated":
                part.head = "in"
        bodies = [part for part in parts if not _is_selector(part)]
        if len(bodies) > 1:
            raise ValueError("& joins selectors, and only one function may end them")
        body = bodies[0] if bodies else Term("." if kind == EXPR else "exists")
        body.selectors += [part for part in parts if _is_selector(part) and part not in body.selectors]
        return body

    def _atoms(self, kind: str) -> list[Term]:
        if not self.tokens or self.tokens[-1] in "(),&;":
            raise ValueError("a label or function is missing")
        token = self.tokens.pop()
        if token[0] == "`":
            mention = Term(self._mention(token[1:-1]))
            return [mention if kind == MENTION else Term("in" if kind == SELECTOR else "stated", [mention])]
        if self.take("("):
            return [self._call(token, kind)]
        operator = OPERATORS.get(token)
        if (
            operator
            and not operator.takes
            and fits(operator, kind)
            and not (kind != TEST and self._exact(token))
        ):
            return [Term(token)]
        if kind == MENTION:
            return [Term(self._mention(token))]
        if kind not in (TEST, EXPR, SELECTOR, LABEL):
            raise ValueError(f"{token!r} is no kind of items")
        return [Term(label) for label in self._labels(token, kind)]

    def _call(self, name: str, kind: str) -> Term:
        depth, count = 0, 1
        for token in reversed(self.tokens):
            depth += (token == "(") - (token == ")")
            count += token == "," and not depth
            if depth < 0:
                break
        starred = OPERATORS.get(f"{name}*")
        name = f"{name}*" if starred and len(starred.takes) == count else name
        operator = OPERATORS.get(name)
        if operator is None:
            raise ValueError(f"{name}( is no function: put a label with brackets in quotes")
        if not fits(operator, kind) and (operator.gives, kind) not in ((FIGURE, EXPR), (SELECTOR, ITEMS)):
            raise ValueError(f"{name}() cannot stand here: {_WANTED.get(kind, 'a label')} must")
        takes = operator.takes[0] * count if name in _LISTS else operator.takes
        if count != len(takes):
            raise ValueError(f"{name}() takes {len(takes)} arguments")
        args = []
        for at, wanted in enumerate(takes):
            args.append(self._chain(wanted))
            if not self.take("," if at < count - 1 else ")"):
                raise ValueError(f"the arguments of {name}() are not closed")
        if any(step in CLAIMS for arg in args for step in arg.steps()):
            raise ValueError("about, over and the like must wrap the whole expression")
        moved = [
            x
            for arg, wanted in zip(args, takes, strict=True)
            if wanted not in (TEST, EXPR)
            for x in arg.selectors
        ]
        if moved and operator.gives == SELECTOR and name not in ("or", "then"):
            raise ValueError(f"{name}() takes one label, with no &")
        if name in ("or", "then") and moved and any(arg.selectors != args[0].selectors for arg in args):
            raise ValueError(f"each choice of {name}() is one label, with no &")
        for arg, wanted in zip(args, takes, strict=True):
            arg.selectors = arg.selectors if wanted in (TEST, EXPR) else []
        term = _nested(name, args) if name in _LISTS else Term(name, args)
        term.selectors += [x for at, x in enumerate(moved) if x not in moved[:at]]
        return term

    def _mention(self, text: str) -> Mention:
        wanted = text.strip().casefold()
        for test in (
            str.__eq__,
            lambda a, b: a in b and a[0].isdigit() == b[0].isdigit(),
            lambda a, b: a in b or b in a,
        ):
            if found := [one for one in self.mentions if test(wanted, one.text.casefold())]:
                return max(found, key=lambda one: (not one.in_context, len(one.text)))
        raise ValueError(f"`{text}` is no figure or period of the sentence or its question")

    def _exact(self, text: str) -> list[Label]:
        return [label for label in self.index.labels if label.text == text]

    def _labels(self, token: str, kind: str) -> list[Label]:
        """The label that some text names; or two, for a header with its parent or its period."""
        header, _, text = token.rpartition("::")
        text = text.strip('"')
        pool = self.index.headers if kind == LABEL else self.index.labels
        if header:
            cols = self.index.lines(self._labels(header, LABEL)[-1]).tolist()
            pool = [label for label in pool if label.axis == ROWS and label.source in cols]
        wanted = terms(name_words(text))
        tests = (
            lambda label: label.text == text,
            lambda label: label.text.casefold() == text.casefold(),
            lambda label: wanted and list(self.index.terms(label)) == wanted,
        )
        for test in tests:
            if found := [label for label in pool if test(label)]:
                return found[:1]
        for col, labels in self.index.headers_of.items():
            if not header and text in self.table.header_path(col) and len(labels) > 1:
                return [label for label in labels if set(self.index.terms(label)) <= set(wanted)]
        if " > " in text:
            return [label for part in text.split(" > ") for label in self._labels(part, kind)]
        found = [label for label in pool if wanted and set(wanted) <= set(self.index.terms(label))]
        found = found or [label for label in pool if text.casefold() in label.text.casefold()]
        found = [label for label in found if text in label.text] or found
        if len({label.text for label in found}) == 1:
            return found[:1]
        dated = [
            label
            for col, labels in self.index.headers_of.items()
            for label in labels
            if text.casefold() in " ".join(self.table.header_path(col)).casefold()
            and set(self.index.terms(label)) & set(wanted)
        ]
        if not found and not header and len(set(dated)) == 2:
            return list(dict.fromkeys(dated))
        if found:
            raise ValueError(f"{text!r} fits several labels: {', '.join(label.text for label in found[:3])}")
        raise ValueError(
            f"the table has no label {text!r} (a bare figure is none: use where(rows, eq(Header, `figure`)))"
        )


_WANTED = {TEST: "a test", EXPR: "an expression", SELECTOR: "a selector", "I": "items"}


def _is_selector(term: Term) -> bool:
    return isinstance(term.head, Label) or OPERATORS[str(term.head)].gives == SELECTOR
