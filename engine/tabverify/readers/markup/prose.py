"""The prose of HTML and JATS."""

import html
import re
from collections.abc import Iterator
from itertools import pairwise

from lxml import etree
from lxml.etree import _Element

from tabverify.readers.captions import is_label
from tabverify.readers.document import Document, Passage, Place, Role
from tabverify.readers.found import Found
from tabverify.readers.markup.elements import run_text, tag, unseen
from tabverify.readers.markup.lists import item_numbers
from tabverify.readers.markup.tables import find_in_tree, is_hidden, styled_html, wrapper_of
from tabverify.readers.offsets import ENTITY, Source
from tabverify.readers.source import parse_xml

_MARKUP = re.compile(
    rf"""<!--.*?(?:-->|\Z)|<(script|style)\b[^<>]*(?<!/)>.*?(?:</\1|\Z)|<!\[CDATA\[|\]\]>|{ENTITY}"""
    r"""|<[/?!]?[a-z](?:=\s*+"[^"]{0,9999}+"|=\s*+'[^']{0,9999}+'|[^<>])*+>""",
    re.S | re.I,
)
_HEADINGS = {"h1": 1, "h2": 2, "h3": 3, "h4": 4, "h5": 5, "h6": 6, "article-title": 1}
_ROLES: dict[str, Role] = {
    **dict.fromkeys(["li", "dd", "list-item", "listitem"], "item"),
    **dict.fromkeys(["caption", "figcaption"], "caption"),
    **dict.fromkeys(["table-wrap-foot", "table-footnote", "legend"], "note"),
}
_MINIFIED = 20_000  # characters in a line; its number would help nobody
_NO_PROSE = {
    *("head", "nav", "pre", "svg", "select", "textarea", "template", "noscript", "label", "preformat"),
    *("journal-meta", "contrib-group", "aff", "author-notes", "permissions", "ref-list", "disp-formula"),
    "article-categories",
}
_GRIDS = {"table", "informaltable", "array", "tgroup"}
_BLOCKS = {
    *("p", "div", "dt", "blockquote", "section", "article", "header", "footer", "aside", "summary", "hr"),
    *("td", "th", "para", "title", "table-wrap", "article-meta", *_HEADINGS, *_ROLES, *_NO_PROSE, *_GRIDS),
} - {"svg", "select", "label"}


def read_html(text: str) -> Document:
    return _read(styled_html(text), text)


def read_xml(text: str) -> Document:
    return _read(parse_xml(text), text)


def _read(root: _Element, text: str) -> Document:
    source = Source(text, _MARKUP)
    longest = max(end - start for start, end in pairwise([*source.line_starts, len(text)]))
    minified = longest > min(_MINIFIED, len(text) // 2)
    n_hidden = sum(map(is_hidden, root.iter("{*}table")))
    unread = [f"Hidden tables are left out: there are {n_hidden}."] if n_hidden else []
    return Document(source, _Walk(root, source).parts, unread, [(0, Place(line=None if minified else 1))])


class _Walk:
    def __init__(self, root: _Element, source: Source) -> None:
        self.parts: list[Passage | Found] = []
        self._source = source
        self._tables = {found.elements[0]: found for found in find_in_tree(root) if not _is_box(found)}
        self._wrappers = set(map(wrapper_of, self._tables))
        self._numbers = item_numbers(root)
        self._number = ""  # of the item whose first passage is still to come
        self._blocks: set[_Element] = set()  # with every element that holds one
        for element in root.iter():
            up = element if tag(element) in _BLOCKS else None
            while up is not None and up not in self._blocks:
                self._blocks.add(up)
                up = up.getparent()
        self._visit(root, "paragraph", 1, True)

    def _visit(self, element: _Element, role: Role, depth: int, wanted: bool, wrapped: bool = False) -> None:
        """`depth` counts JATS sections. Text that is not `wanted` is still followed in the source."""
        name = tag(element)
        wrapped = wrapped or element in self._wrappers
        self._number = self._numbers.get(element, self._number)
        if element in self._tables:
            self._tables[element].start = self._source.followed
        grid = name in _GRIDS and wrapped  # any other table only lays the page out
        wanted = wanted and name not in _NO_PROSE and not unseen(element)
        depth += name in ("sec", "abstract", "sect1", "sect2", "chapter")
        role = _ROLES.get(name, role)
        level = _HEADINGS.get(
            name, min(depth, 6) if name == "title" and role != "caption" and not wrapped else 0
        )
        own = wanted and not grid and name != "article-meta"
        lead: str | None = element.text
        run: list[_Element] = []
        for child in element:
            if child in self._blocks or tag(child) in _NO_PROSE:
                self._emit(lead, run, own, "heading" if level else role, level)
                self._visit(child, role, depth, wanted and (not grid or tag(child) == "caption"), wrapped)
                lead, run = child.tail, []
            else:
                run.append(child)
        self._emit(lead, run, own, "heading" if level else role, level)
        if element in self._numbers:
            self._number = ""
        if element in self._tables:
            self.parts.append(self._tables[element])

    def _emit(self, lead: str | None, run: list[_Element], wanted: bool, role: Role, level: int) -> None:
        start, end = self._source.follow(
            [(lead or "", True), *(piece for one in run for piece in _pieces(one))]
        )
        if not wanted or start == end:
            return
        if text := run_text(lead, run):
            role = "caption" if role == "paragraph" and is_label(text) else role
            self.parts.append(Passage(text, start, end, role, level, self._number))
            self._number = ""


def _is_box(found: Found) -> bool:
    """One row or column of sentences: a frame around prose, or a bullet beside it."""
    flat = len(found.rows) == 1 or max(map(len, found.rows)) == 1
    return flat and any(cell.endswith(".") and cell.count(" ") > 2 for row in found.rows for cell in row)


def _pieces(element: _Element, seen: bool = True) -> Iterator[tuple[str, bool]]:
    """The text in and after an element, as far as the source's ink has it, and whether it is seen."""
    if isinstance(element, etree._Entity):
        yield html.unescape(element.text or ""), seen
    elif tag(element) not in ("", "script", "style"):
        inside = seen and not unseen(element)
        yield element.text or "", inside
        for child in element:
            yield from _pieces(child, inside)
    yield element.tail or "", seen
