"""The text of an HTML or XML element, as a reader sees it."""

import html
import html.entities
import re

from lxml import etree
from lxml.etree import _Element

from tabverify.errors import InputError
from tabverify.readers.scripts import subscript, superscript

_UNSEEN = {"script", "style", "template", "annotation", "annotation-xml", "alt-text", "object-id", "mphantom"}
_APART = {
    *("address", "blockquote", "br", "caption", "dd", "div", "dt", "hr", "li", "ol", "p", "pre", "ul"),
    *("h1", "h2", "h3", "h4", "h5", "h6", "table", "td", "th", "tr"),
    *("break", "def", "entry", "fn", "label", "list-item", "term", "title"),
    *("hsp", "mspace", "mtd", "mtr", "note-para", "para", "simple-para"),
}
_HIDING = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.I)
_RAISING = re.compile(r"vertical-align\s*:\s*super|position\s*:\s*relative\s*;\s*top\s*:\s*-", re.I)


def tag(element: _Element) -> str:
    """The element's name without namespace or prefix; empty for a comment or an entity."""
    name = element.tag
    return name.rpartition("}")[2].rpartition(":")[2] if isinstance(name, str) else ""


def children(element: _Element, *names: str) -> list[_Element]:
    return [child for child in element if tag(child) in names]


def hidden(element: _Element) -> bool:
    style = element.get("style")
    return element.get("hidden") is not None or bool(style and _HIDING.search(style))


def text_of(*elements: _Element) -> str:
    return " ".join(" ".join(map(_content, elements)).split())


def _content(element: _Element) -> str:
    if not len(element):
        return element.text or ""
    parts = [element.text or ""]
    for child in element:
        _append(parts, child)
        if child.tail:
            parts.append(child.tail)
    return "".join(parts)


def _append(parts: list[str], element: _Element) -> None:
    name = tag(element)
    if not name:
        if isinstance(element, etree._Entity):
            parts.append(_entity(element))
    elif name in _UNSEEN or hidden(element):
        pass
    elif name in ("sub", "inf"):
        _unindent(parts)
        parts.append(subscript(_content(element), parts[-1]))
    elif name == "sup" or _is_mark(name, element):
        _unindent(parts)
        parts.append(superscript(_content(element)))
    elif name in _APART:
        parts.append(f" {_content(element)} ")
    elif name == "math":
        parts.append(_math(element))
    elif name == "tex-math":
        from tabverify.readers.latex.text import plain_text

        parts.append(plain_text(_content(element).split(r"\begin{document}")[-1].split(r"\end{document}")[0]))
    elif name == "alternatives":  # the same formula as MathML, as TeX and as a picture
        for choice in (children(element, "math") or children(element, "tex-math") or list(element))[:1]:
            _append(parts, choice)
    elif name == "img":  # ticks and crosses are often pictures
        parts.append(f" {element.get('alt', '')} ")
    else:
        parts.append(_content(element))


def _is_mark(name: str, element: _Element) -> bool:
    """A footnote mark that is raised by its role or style, without a `sup` element."""
    if name == "xref":
        return element.get("ref-type") in ("table-fn", "fn") and not children(element, "sup")
    return name in ("span", "font") and bool(_RAISING.search(element.get("style", "")))


def _unindent(parts: list[str]) -> None:
    """A pretty-printer's line break does not part a script from its base."""
    base = parts[-1].rstrip()
    if "\n" in parts[-1][len(base) :]:
        parts[-1] = base


def _math(element: _Element) -> str:
    name = tag(element)
    if name in _UNSEEN:
        return ""
    parts = [_math(child) for child in element if tag(child)]
    match name, parts:
        case _, []:
            return " " if name == "mspace" else _content(element).strip()
        case "msup", [base, above]:
            return base + superscript(above)
        case "msub", [base, below]:
            return base + subscript(below, base)
        case "msubsup", [base, below, above]:
            return base + subscript(below, base) + superscript(above)
        case "mfrac", [above, below]:
            return f" {above}/{below}"
        case "msqrt", _:
            return "√" + "".join(parts)
    return (" " if name in ("mtable", "mtr") else "").join(parts)


def _entity(entity: _Element) -> str:
    """DTDs are never loaded, but JATS and DocBook name characters as HTML does."""
    written = entity.text or ""
    if written[1:] not in html.entities.html5:
        raise InputError(f"line {entity.sourceline}: the entity {written} is not resolved; write its text")
    return html.unescape(written)
