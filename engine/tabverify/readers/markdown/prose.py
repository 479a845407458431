"""The prose of Markdown, and of plain text, whose paragraphs, lists and pipe tables look the same."""

import re
from collections.abc import Iterator
from itertools import pairwise

from markdown_it import MarkdownIt

from tabverify.readers.captions import is_label
from tabverify.readers.document import Document, Passage, Role, in_order
from tabverify.readers.found import Found
from tabverify.readers.markdown.inline import TAG, plain_text
from tabverify.readers.markdown.tables import find_markdown
from tabverify.readers.offsets import ENTITY, Source, blank, with_line_feeds
from tabverify.text.stems import STOP_WORDS

_MARKER = r"^[ \t>]*(?:(?:[-+*•]|\d{1,9}[.)]|#{1,6})[ \t]+)?"
MARKUP = re.compile(
    rf"{_MARKER}|{ENTITY}|~~[^~\n]+~~|<(?P<struck>del|s|strike)>[^<]*</(?P=struck)>|{TAG}|<!--(?s:.*?)(?:-->|\Z)"
    r"|\]\([^()\n]*\)|[*_`]|\\[a-zA-Z]*",
    re.M,
)
_TABLE = re.compile(r"(?is:<table\b.*(?:</table>|\Z))|^.*\|.*$|^[ \t]*\+[-=+]+\s*?$", re.M)
_FRONT_MATTER = re.compile(r"\A---\r?\n\w[\w-]*:.*?^(?:---|\.\.\.)\r?$", re.S | re.M)
_IMAGE = re.compile(r"<img\b[^<>]*>", re.I)  # a reader sees the picture, and not its alt text
_UNSEEN = re.compile(r"<(script|style|pre)\b", re.I)


def read_markdown(text: str, literal: bool = False) -> Document:
    text = with_line_feeds(text)
    source = Source(text, re.compile(_MARKER, re.M) if literal else MARKUP)
    tables = [found for found in find_markdown(text) if found.has_text()]
    prose = _FRONT_MATTER.sub(lambda match: blank(match[0]), _without(tables, text))
    passages = []
    for content, first, stop, role, level, number in _blocks(prose, literal):
        start, end = (
            source.line_starts[n] if n < len(source.line_starts) else len(text) for n in (first, stop)
        )
        if shown := " ".join(
            (content if literal else plain_text(_IMAGE.sub(" ", content))).removeprefix("•").split()
        ):
            role = "caption" if role == "paragraph" and is_label(shown) else role
            passages.append(Passage(shown, start, end, role, level, number))
    for found in tables:
        found.start = source.line_starts[(found.line or 1) - 1]
    return Document(source, in_order(passages, tables))


def read_text(text: str) -> Document:
    return read_markdown(text, literal=True)


def _without(tables: list[Found], text: str) -> str:
    """The text with its tables' grids blanked. Their captions and notes stay: they can hold claims."""
    pieces, done = [], 0
    for start, end in dict.fromkeys(found.extent for found in tables if found.extent):
        start = max(start, done)
        pieces += [text[done:start], _TABLE.sub(lambda match: blank(match[0]), text[start:end])]
        done = end
    return "".join([*pieces, text[done:]])


def _blocks(text: str, literal: bool, above: int = 0) -> Iterator[tuple[str, int, int, Role, int, str]]:
    """Each block's inline source, its first line and the one after it, its role, level and number."""
    parser = MarkdownIt("commonmark", {"maxNesting": 100, "html": not literal}).disable("code")
    parser.core.ruler.disable(["inline", "text_join"])
    n_lists = 0
    opening = None
    numbers: list[int] = []  # the last one shown in each open numbered list
    number = ""
    for token in parser.parse(text):
        n_lists += token.nesting * token.type.startswith("list_item")
        if token.type == "ordered_list_open":
            numbers.append(0)
        elif token.type == "ordered_list_close":
            numbers.pop()
        elif token.type == "list_item_open" and token.info:
            # Markdown counts on from a list's first number, whatever the later ones are written as.
            numbers[-1] = numbers[-1] + 1 if numbers[-1] and not literal else int(token.info)
            number = f"{numbers[-1]}{token.markup}"
        elif token.type == "list_item_close":
            number = ""
        first, stop = (above + line for line in token.map or (0, 0))
        if token.type == "inline" and opening and opening.type == "heading_open":
            yield token.content, first, stop, "heading", int(opening.tag[1]), number
        elif token.type == "inline":
            lines = token.content.split("\n")
            for low, high in pairwise([0, *_breaks(lines), len(lines)]):
                role: Role = "item" if n_lists or lines[low].lstrip().startswith("•") else "paragraph"
                yield "\n".join(lines[low:high]), first + low, first + high, role, 0, number
                number = ""
        elif token.type == "html_block" and not _UNSEEN.match(token.content):
            yield token.content, first, stop, "paragraph", 0, ""
        elif token.type == "fence" and token.info.strip() in ("markdown", "md") and not above:
            yield from _blocks(token.content, literal, first + 1)  # as chat models answer
        opening = token


def _breaks(lines: list[str]) -> list[int]:
    """The lines of a paragraph that open a statement of their own, and are not just wrapped."""

    def opens(number: int) -> bool:
        last = lines[number - 1].split()[-1:] or [""]
        first = lines[number].lstrip(" *_")[:1]
        return first.isupper() and last[0] not in STOP_WORDS and not last[0].endswith(",")

    numbers = range(1, len(lines))
    if not lines[-1].rstrip('*_"”) ').endswith((".", "!", "?", ":")) and all(map(opens, numbers)):
        return list(numbers)
    return [
        n for n in numbers if lines[n].lstrip().startswith("•") or (lines[n - 1].endswith("  ") and opens(n))
    ]
