"""The numbers that Word shows before the paragraphs of a list. They are counted, not stored."""

import re

from lxml.etree import _Element

from tabverify.readers.docx.settings import attribute, setting
from tabverify.readers.layout import count
from tabverify.readers.numbering import numeral

_STYLES = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}


class Lists:
    def __init__(self, numbering: _Element) -> None:
        self._levels = {
            attribute(abstract, "abstractNumId"): {
                count(attribute(level, "ilvl"), 0): level for level in abstract.iterfind("{*}lvl")
            }
            for abstract in numbering.iterfind("{*}abstractNum")
        }
        self._lists = {attribute(one, "numId"): one for one in numbering.iterfind("{*}num")}
        self._begun: set[str] = set()
        self._counters: dict[str, dict[int, int]] = {}  # lists of one definition count on from each other

    def next_number(self, place: _Element) -> str:
        """For the next paragraph with this `numPr`. Empty for a bullet."""
        id, depth = setting(place, "numId") or "", count(setting(place, "ilvl"), 0)
        abstract = setting(self._lists[id], "abstractNumId") or "" if id in self._lists else ""
        levels = self._levels.get(abstract, {})
        if depth not in levels:
            return ""
        counters = self._counters.setdefault(abstract, {})
        if id not in self._begun:
            self._begun.add(id)
            for override in self._lists[id].iterfind("{*}lvlOverride"):
                if start := setting(override, "startOverride"):
                    counters[count(attribute(override, "ilvl"), 0)] = count(start, 1) - 1
        for deeper in [level for level in counters if level > depth]:
            del counters[deeper]
        counters[depth] = (
            counters[depth] + 1 if depth in counters else count(setting(levels[depth], "start"), 1)
        )

        def shown(match: re.Match[str]) -> str:
            level = int(match[1]) - 1
            style = setting(levels[level], "numFmt") if level in levels else ""
            return numeral(counters.get(level, 1), _STYLES.get(style or "", "1"))

        pattern = setting(levels[depth], "lvlText") or ""
        return re.sub(r"%([1-9])", shown, pattern[:100]) if "%" in pattern else ""
