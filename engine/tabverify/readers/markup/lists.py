"""The numbers that a numbered list shows beside its items."""

from lxml.etree import _Element

from tabverify.readers.layout import count
from tabverify.readers.markup.elements import children, gone, text_of
from tabverify.readers.numbering import numeral

# HTML's `type`, JATS's `list-type` and DocBook's `numeration`.
_STYLES = {
    **dict.fromkeys(["1", "order", "arabic"], "1"),
    **dict.fromkeys(["a", "alpha-lower", "loweralpha"], "a"),
    **dict.fromkeys(["A", "alpha-upper", "upperalpha"], "A"),
    **dict.fromkeys(["i", "roman-lower", "lowerroman"], "i"),
    **dict.fromkeys(["I", "roman-upper", "upperroman"], "I"),
}


def item_numbers(root: _Element) -> dict[_Element, str]:
    numbers = {one: one.get("data-number", "") for one in root.iterfind(".//*[@data-number]")}
    for parent in root.iter("{*}ol", "{*}orderedlist", "{*}list"):
        style = _STYLES.get(parent.get("list-type") or parent.get("type") or parent.get("numeration") or "1")
        items = [item for item in children(parent, "li", "listitem", "list-item") if not gone(item)]
        step = 1 if parent.get("reversed") is None else -1
        number = count(parent.get("start"), 1 if step > 0 else len(items)) - step
        for item in items:
            number = count(item.get("value"), number + step)
            label = text_of(*children(item, "label"))
            if any(map(str.isalnum, label)) or (style and not label):
                numbers[item] = label or f"{numeral(number, style or '1')}."
    return numbers
