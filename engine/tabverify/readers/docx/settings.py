"""WordprocessingML's properties, with what they inherit from styles."""

from collections.abc import Iterator

from lxml.etree import _Element

from tabverify.readers.markup.elements import tag

# Deleted and moved-away revisions, field codes, and the copy of a text box that is kept for old readers.
_UNSEEN = {"del", "moveFrom", "instrText", "Fallback", "pPr", "rPr", "txbxContent"}


def attribute(element: _Element, name: str) -> str:
    """By its local name: the strict and transitional formats differ in their namespace."""
    return next((value for key, value in element.items() if key.rpartition("}")[2] == name), "")


def find(element: _Element, *path: str) -> _Element | None:
    return element.find("/".join(f"{{*}}{name}" for name in path))


def setting(element: _Element, *path: str) -> str | None:
    found = find(element, *path)
    return None if found is None else attribute(found, "val")


def is_on(value: str | None) -> bool:
    return value not in (None, "0", "false", "off")


def within(parent: _Element, *names: str) -> Iterator[_Element]:
    """The nearest descendants of these names, seen through content controls, links and insertions."""
    for child in parent:
        if tag(child) in names:
            yield child
        elif tag(child) not in _UNSEEN:
            yield from within(child, *names)


Properties = dict[str, _Element]  # by name: "vertAlign", "numPr"


class Styles:
    def __init__(self, root: _Element) -> None:
        self._styles = {attribute(style, "styleId"): style for style in root.iterfind("{*}style")}
        self._inherited: dict[tuple[str, str], Properties] = {}

    def name(self, id: str) -> str:
        """A style's id is in the author's language, but the names of built-in styles are always English."""
        name = setting(self._styles[id], "name") if id in self._styles else None
        return (name or id).lower().replace(" ", "")

    def of_style(self, id: str, kind: str) -> Properties:
        """`kind` is "pPr" for a paragraph's properties, or "rPr" for a run's."""
        if (id, kind) not in self._inherited:
            chain: dict[str, _Element] = {}
            based_on = id
            while based_on in self._styles and based_on not in chain:
                chain[based_on] = self._styles[based_on]
                based_on = setting(chain[based_on], "basedOn") or ""
            self._inherited[id, kind] = {
                name: one for style in reversed(chain.values()) for name, one in own(style, kind).items()
            }
        return self._inherited[id, kind]


def own(element: _Element, kind: str) -> Properties:
    return {tag(one): one for group in element.iterfind(f"{{*}}{kind}") for one in group}


def value(properties: Properties, name: str) -> str | None:
    return attribute(properties[name], "val") if name in properties else None
