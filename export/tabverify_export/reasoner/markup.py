"""Parse statements written in the markup of docs/markup.md."""

import re
from typing import NamedTuple

from tabverify.reasoner.syntax import DIRECTIONS, MEASURES, QUANTIFIERS, ROLES, Clause, Head, Span

_HEAD_WORD = "|".join(filter(None, (*MEASURES, *QUANTIFIERS, *DIRECTIONS, "not")))
_PIECE = re.compile(
    rf"<(?P<head>(?:{_HEAD_WORD})(?: +(?:{_HEAD_WORD}))*) *> ?"
    r"|\[(?P<role>[A-Z]{1,2})(?P<marks>[!~<>=]*) (?P<body>(?:\\.|[^\[\]\\])+)\]"
    r"|\\(?P<escaped>.)|(?P<plain>[^\[\]])"
)
_CHOICE = re.compile(r"(?<!\\)\{([^{}|]*)\|([^{}|]*)\}")


class Marked(NamedTuple):
    """A statement and its reading."""

    text: str
    clauses: tuple[Clause, ...]
    paraphrases: tuple[tuple[str, str], ...] = ()  # (the statement's words, the table's label)


def choices(line: str) -> tuple[str, str] | None:
    """The true and the false statement of a line with `{true|false}` choices."""
    return (_CHOICE.sub(r"\1", line), _CHOICE.sub(r"\2", line)) if _CHOICE.search(line) else None


def parse(line: str) -> Marked:
    """Read one marked statement; malformed markup is a ValueError."""
    text = ""
    opened: list[tuple[int, Head, list[Span]]] = []
    paraphrases = []
    position = 0
    while position < len(line):
        piece = _PIECE.match(line, position)
        if piece is None or not (opened or piece["head"]):
            raise ValueError(f"bad markup at character {position} of {line!r}")
        position = piece.end()
        if piece["head"]:
            opened.append((len(text), parse_head(piece["head"]), []))
        elif piece["role"]:
            if piece["role"] not in ROLES:
                raise ValueError(f"unknown role {piece['role']} in {line!r}")
            words, _, label = re.sub(r"\\(.)", r"\1", piece["body"]).partition("==")
            relation = piece["marks"].replace("!", "").removeprefix("=")
            absent = float("!" in piece["marks"])
            span = Span(piece["role"], relation[:2], len(text), len(text) + len(words), words, absent)
            opened[-1][2].append(span)
            paraphrases += [(words, label)] if label else []
            text += words
        else:
            text += piece["escaped"] or piece["plain"]
    ends = [start for start, _, _ in opened[1:]] + [len(text)]
    clauses = (
        Clause(start, end, tuple(spans), ((head, 0.0),))
        for (start, head, spans), end in zip(opened, ends, strict=True)
    )
    return Marked(text.rstrip(), tuple(clauses), tuple(paraphrases))


def parse_head(text: str) -> Head:
    """The head that words such as "top pct up" name."""
    words = text.split()

    def first(names: tuple[str, ...]) -> str:
        return next((word for word in words if word in names), names[0])

    return Head(first(MEASURES), first(QUANTIFIERS), first(DIRECTIONS), "not" in words)


def format_head(head: Head) -> str:
    """The inverse of `parse_head`."""
    return " ".join(filter(None, (head.quantifier, head.measure, head.direction, "not" * head.negated)))


def render(text: str, clauses: tuple[Clause, ...]) -> str:
    """A statement in markup, with each clause's likeliest head."""
    pieces = []
    for clause in clauses:
        pieces.append(f"<{format_head(clause.heads[0][0])}> ")
        position = clause.start
        for span in clause.spans:
            pieces += [text[position : span.start], f"[{span.role}{span.relation} {span.text}]"]
            position = span.end
        pieces.append(text[position : clause.end])
    return "".join(pieces)
