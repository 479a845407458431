"""The text of a Word paragraph, as HTML."""

import re
from html import escape

from lxml.etree import _Element

from tabverify.readers.docx.settings import (
    Properties,
    Styles,
    attribute,
    find,
    is_on,
    own,
    setting,
    value,
    within,
)
from tabverify.readers.markup.elements import tag
from tabverify.readers.scripts import fraction, root, subscript, superscript
from tabverify.readers.symbols import as_shown, is_symbol_font

_CHARACTERS = {"tab": " ", "ptab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-"}
_SCRIPTS = {"superscript": "sup", "subscript": "sub"}
_MARK_STYLES = ("footnotereference", "endnotereference")


def paragraph_html(paragraph: _Element, styles: Styles) -> str:
    inherited = styles.of_style(setting(paragraph, "pPr", "pStyle") or "", "rPr")
    html = "".join(
        _run(part, inherited, styles) if tag(part) == "r" else escape(_equation(part))
        for part in within(paragraph, "r", "oMath")
    )
    return re.sub(r"</(su[bp])><\1>", "", html)  # Word splits runs at will


def _run(run: _Element, inherited: Properties, styles: Styles) -> str:
    direct = own(run, "rPr")
    style = value(direct, "rStyle") or ""
    properties = inherited | styles.of_style(style, "rPr") | direct
    text = _text(run, properties)
    name = _SCRIPTS.get(value(properties, "vertAlign") or "", "")
    if "vertAlign" not in properties and styles.name(style) in _MARK_STYLES:
        name = "sup"
    if name:
        return f"<{name}>{escape(text)}</{name}>"
    if rise := re.match(r"-?\d+", value(properties, "position") or ""):
        return f'<span style="vertical-align:{rise[0]}pt">{escape(text)}</span>'
    return f"<b>{escape(text)}</b>" if is_on(value(properties, "b")) else escape(text)


def _text(run: _Element, properties: Properties) -> str:
    if any(is_on(value(properties, name)) for name in ("vanish", "strike", "dstrike")):
        return ""
    font = attribute(properties["rFonts"], "ascii") if "rFonts" in properties else ""
    return "".join(_characters(part, font) for part in run)


def _characters(part: _Element, font: str) -> str:
    if tag(part) == "t":
        text = part.text or ""
        return as_shown(text, font if is_symbol_font(font) or not _is_private(text) else "Symbol")
    if tag(part) == "sym":
        code = attribute(part, "char")
        is_code = re.fullmatch(r"[0-9a-cA-CefEF]?[0-9a-fA-F]{2,3}", code) and int(code, 16) >= 0x20
        return as_shown(chr(int(code, 16)), attribute(part, "font")) if is_code else "\ufffd"
    return _CHARACTERS.get(tag(part), "")


def _is_private(text: str) -> bool:
    return bool(text) and all("\uf020" <= character <= "\uf0ff" for character in text)


def _equation(element: _Element) -> str:
    def part(name: str) -> str:
        found = find(element, name)
        return "" if found is None else _equation(found)

    def sign(default: str, *path: str) -> str:
        return default if (given := setting(element, *path)) is None else given

    match tag(element):
        case "r":
            return _text(element, own(element, "rPr"))
        case "del" | "moveFrom":
            return ""
        case "f":
            return fraction(part("num"), part("den"))
        case "sSup" | "sSub" | "sSubSup":
            base = part("e")
            return base + subscript(part("sub"), base) + superscript(part("sup"))
        case "sPre":
            return f" {superscript(part('sup'))}{part('sub')} {part('e')}"
        case "rad":
            return root(part("e"), part("deg"))
        case "nary":
            return f"{sign('∫', 'naryPr', 'chr')}{part('sub')}{superscript(part('sup'))} {part('e')}"
        case "d":
            inside = sign("|", "dPr", "sepChr").join(map(_equation, element.iterfind("{*}e")))
            return sign("(", "dPr", "begChr") + inside + sign(")", "dPr", "endChr")
    apart = tag(element) in ("m", "mr", "eqArr", "func", "limLow", "limUpp")
    return (" " if apart else "").join(map(_equation, element))
