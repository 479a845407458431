"""What an element's CSS does to its text: hides it, strikes it out, raises it or changes its alphabet."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from lxml.etree import _Element

_PROPERTIES = {
    *("display", "visibility", "clip", "mso-hide", "text-decoration", "text-decoration-line"),
    *("vertical-align", "position", "top", "bottom", "font-size", "font-family", "font-weight", "font-style"),
}
_TELLING = re.compile(
    r"none|hidden|collapse|clip|line-through|vertical-align|relative|symbol|wingdings", re.I
)
_LENGTH = re.compile(r"[-+]?\d*\.?\d+")
_OTHER_MEDIA = re.compile(r"^(?!.*screen).*print|max-width|max-device-width|prefers-|\bnot\b", re.I)


class Look(NamedTuple):
    gone: bool = False  # takes no room
    blank: bool = False  # keeps its room, and says nothing: invisible, or struck out
    shift: int = 0  # 1 above the line, -1 below it
    is_script: bool = False  # shifted by name, and not by a length
    small_at_top: bool = False  # raised only if the text around it is larger
    emphasised: bool = False
    font: str = ""


@lru_cache(maxsize=4096)
def look(style: str) -> Look:
    """Of a `style` attribute. Those of a large file are many and alike."""
    pairs = (declaration.partition(":") for declaration in style.lower().split(";"))
    values = {name.strip(): value.replace("!important", "").strip() for name, _, value in pairs}

    def get(name: str) -> str:
        return values.get(name, "")

    def length(name: str) -> float:
        return float(match[0]) if (match := _LENGTH.match(get(name))) else 0.0

    rise = {"super": 1.0, "sub": -1.0}.get(get("vertical-align"), length("vertical-align"))
    if get("position") == "relative":
        rise += length("bottom") - length("top")
    for_screen_readers = bool(re.fullmatch(r"rect\((?:[01](?:px)?[, ]*){4}\)", get("clip")))
    return Look(
        gone=get("display") == "none" or get("mso-hide") == "all" or for_screen_readers,
        blank=get("visibility") in ("hidden", "collapse")
        or "line-through" in get("text-decoration") + get("text-decoration-line"),
        shift=(rise > 0) - (rise < 0),
        is_script=get("vertical-align") in ("super", "sub"),
        small_at_top=get("vertical-align") in ("top", "text-top") and "font-size" in values,
        emphasised=get("font-weight") == "bold"
        or length("font-weight") >= 600
        or get("font-style") == "italic",
        font=get("font-family").partition(",")[0].strip("\"' "),
    )


def apply_sheets(root: _Element) -> None:
    """Copy what the page's own style sheets say of each element into its `style`, as on a wide screen."""
    css = "\n".join(sheet.text or "" for sheet in root.iter("style") if _on_screen(sheet.get("media", "")))
    if not _TELLING.search(css):
        return
    import cssselect2
    import tinycss2

    matcher = cssselect2.Matcher()
    for rule in _rules(tinycss2.parse_stylesheet(css, skip_comments=True, skip_whitespace=True)):
        declarations = [
            (one.important, f"{one.lower_name}:{tinycss2.serialize(one.value)}")
            for one in tinycss2.parse_declaration_list(rule.content, skip_comments=True)
            if one.type == "declaration" and one.lower_name in _PROPERTIES
        ]
        try:
            for selector in cssselect2.compile_selector_list(rule.prelude) if declarations else ():
                matcher.add_selector(selector, declarations)
        except (cssselect2.SelectorError, RecursionError):
            continue  # as a browser passes over a rule that it cannot read
    for element in cssselect2.ElementWrapper.from_html_root(root).iter_subtree():
        matched = [one for *_, pseudo, rule in matcher.match(element) if not pseudo for one in rule]
        if matched:
            matched.append((False, element.etree_element.get("style", "")))
            style = ";".join(text for _, text in sorted(matched, key=lambda one: one[0]))
            element.etree_element.set("style", "".join(filter(str.isprintable, style)))


def _on_screen(media: str) -> bool:
    return not _OTHER_MEDIA.search(media)


def _rules(rules: list[Any]) -> Iterator[Any]:
    import tinycss2

    for rule in rules:
        if rule.type == "qualified-rule":
            yield rule
        elif rule.type == "at-rule" and rule.lower_at_keyword == "media" and rule.content:
            inner = tinycss2.parse_rule_list(rule.content, skip_comments=True, skip_whitespace=True)
            if _on_screen(tinycss2.serialize(rule.prelude)):
                yield from (one for one in inner if one.type == "qualified-rule")
