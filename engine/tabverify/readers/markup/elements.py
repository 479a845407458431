"""The text of an HTML or XML element, as a reader sees it."""

import html
import html.entities
import re
from collections.abc import Iterable

from lxml import etree
from lxml.etree import _Element

from tabverify.errors import InputError
from tabverify.readers.markup.styles import Look, look
from tabverify.readers.scripts import fraction, root, subscript, superscript
from tabverify.readers.symbols import as_shown, is_symbol_font

CELLS = ("td", "th", "entry", "entrytbl")
FOOTNOTES = ("fn", "footnote")
_UNSEEN = {
    *("script", "style", "template", "annotation", "annotation-xml", "alt-text", "object-id", "mphantom"),
    *("del", "s", "strike", "cross-out", "indexterm", "remark", "rp"),
}
_APART = {
    *("address", "blockquote", "br", "caption", "dd", "div", "dt", "hr", "li", "ol", "p", "pre", "ul"),
    *("h1", "h2", "h3", "h4", "h5", "h6", "table", "td", "th", "tr"),
    *("break", "def", "entry", "fn", "label", "list-item", "term", "title"),
    *("hsp", "mspace", "mtd", "mtr", "note-para", "para", "simple-para"),
}
_SHIFTS = {"sup": 1, "superscript": 1, "sub": -1, "subscript": -1, "inf": -1}
_EMPHASES = {"b", "strong", "i", "em", "bold", "italic", "emphasis"}
_LINKS = {"a", "xref", "link", "cross-ref", "cross-refs", "ext-link"}
_NUMBERS = re.compile(r"\d{1,3}(?:[,–-] ?\d{1,3})*")
_PLAIN = Look()


def tag(element: _Element) -> str:
    """The element's name without namespace or prefix; empty for a comment or an entity."""
    name = element.tag
    return name.rpartition("}")[2].rpartition(":")[2] if isinstance(name, str) else ""


def children(element: _Element, *names: str) -> list[_Element]:
    return [child for child in element if tag(child) in names]


def is_in_cell(element: _Element) -> bool:
    return any(tag(up) in CELLS for up in element.iterancestors())


def _look(element: _Element) -> Look:
    style = element.get("style")
    return look(style) if style else _PLAIN


def gone(element: _Element) -> bool:
    """Whether the element takes no room. Pages hide their whole body only until a script has run."""
    if not element.attrib or tag(element) in ("html", "body"):
        return False
    return (
        element.get("hidden") is not None or element.get("revisionflag") == "deleted" or _look(element).gone
    )


def unseen(element: _Element) -> bool:
    """Whether the element's text is hidden, deleted or struck out."""
    if tag(element) in _UNSEEN:
        return True
    if not element.attrib or tag(element) in ("html", "body"):
        return False
    return gone(element) or _look(element).blank or element.get("role") == "strikethrough"


def emphasised(element: _Element) -> bool:
    """Whether all its text is bold or italic."""
    if tag(element) in _EMPHASES or _look(element).emphasised:
        return True
    loose = [element.text, *(child.tail for child in element)]
    return not any(text and text.strip() for text in loose) and all(
        emphasised(child) for child in element if tag(child) and child.xpath("normalize-space()")
    )


def text_of(*elements: _Element) -> str:
    return " ".join(" ".join(map(_content, elements)).split())


def run_text(lead: str | None, elements: Iterable[_Element]) -> str:
    """Of some text and the elements after it, each with its tail."""
    return " ".join(_joined(lead, elements).split())


def _content(element: _Element, before: str = "") -> str:
    text = _joined(element.text, element, before) if len(element) else element.text or ""
    if element.attrib and is_symbol_font(font := element.get("face") or _look(element).font):
        return as_shown(text, font)
    return text


def _joined(lead: str | None, elements: Iterable[_Element], before: str = "") -> str:
    """`before` is the text that it follows, which tells a mark from a figure."""
    parts = [before, lead] if lead else [before]
    for element in elements:
        if text := _inline(element, parts):
            parts.append(text)
        if element.tail:
            parts.append(element.tail)
    return "".join(parts[1:])


def _inline(element: _Element, parts: list[str]) -> str:
    """The text of an element that follows these parts."""
    name = tag(element)
    if not name:
        return _entity(element) if isinstance(element, etree._Entity) else ""
    if unseen(element) or (name in FOOTNOTES and is_in_cell(element)):
        return ""
    if name in _APART:
        return f" {_content(element)} "
    if shift := _shift(name, element, parts[-1][-1:]):
        _unindent(parts)
        return superscript(_content(element)) if shift > 0 else subscript(_content(element), parts[-1])
    match name:
        case "math":
            return _math(element)
        case "tex-math":
            from tabverify.readers.latex.text import plain_text

            return plain_text(_content(element).split(r"\begin{document}")[-1].split(r"\end{document}")[0])
        case "alternatives":  # the same formula as MathML, as TeX and as a picture
            choices = children(element, "math") or children(element, "tex-math") or list(element)
            return _inline(choices[0], parts) if choices else ""
        case "img":  # ticks and crosses are often pictures
            return f" {element.get('alt', '')} "
    text = _content(element, parts[-1][-1:])
    if (name == "citation" or element.get("ref-type") == "bibr") and _NUMBERS.fullmatch(text):
        recent = "".join(parts[-40:])
        bare = recent.rfind("[") <= recent.rfind("]") and not element.xpath("ancestor::*[local-name()='sup']")
        return f"[{text}]" if bare else text  # or it would pass for a figure
    return text


def _shift(name: str, element: _Element, before: str) -> int:
    """1 for a superscript or footnote mark, however it is raised, and -1 for a subscript."""
    if name in _SHIFTS or not element.attrib:
        return _SHIFTS.get(name, 0)
    style = _look(element)
    is_note = element.get("ref-type") in ("table-fn", "fn") or "noteref" in element.get("role", "")
    is_link = name in _LINKS and element.get("ref-type") != "bibr"
    if not (style.shift or is_note or is_link or style.small_at_top):
        return 0
    text = "".join(map(str, element.itertext())).strip()
    if style.shift:  # pages also nudge whole phrases and figures, to line them up
        is_figure = text[:1].isdigit() and before in ("", "$", "€", "£", "(") and not style.is_script
        return 0 if is_figure or (len(text) > 8 and not style.is_script) else style.shift
    # The style that raises a link may be in a sheet that is not at hand.
    follows = before.isdigit() or before in tuple(".,%)") or (style.small_at_top and before.isalpha())
    return int(is_note or (follows and bool(_NUMBERS.fullmatch(text))))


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
        case "msup" | "mover", [base, above]:
            return base + superscript(above)
        case "msub" | "munder", [base, below]:
            return base + subscript(below, base)
        case "msubsup" | "munderover", [base, below, above]:
            return base + subscript(below, base) + superscript(above)
        case "mfrac", [above, below]:
            return fraction(above, below)
        case "msqrt", _:
            return root("".join(parts))
        case "mroot", [base, degree]:
            return root(base, degree)
        case "mfenced", _:
            between = element.get("separators", ",").strip()[:1]
            return element.get("open", "(") + between.join(parts) + element.get("close", ")")
    return (" " if name in ("mtable", "mtr", "mmultiscripts") else "").join(parts)


def _entity(entity: _Element) -> str:
    """DTDs are never loaded, but JATS and DocBook name characters as HTML does."""
    written = entity.text or ""
    if written[1:] not in html.entities.html5:
        raise InputError(f"line {entity.sourceline}: the entity {written} is not resolved; write its text")
    return html.unescape(written)
