"""Tell a table's caption and notes from the prose around it."""

import re
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

# "Table 2. Outcomes" and "Table S1 Outcomes" are captions; "Table 2 shows" is prose.
_LABEL = re.compile(
    r"((?i:(?:supplementary |appendix )?(?:table|tab\.|exhibit)) ?"
    r"(?:[A-Z]?[.-]?\d{1,4}(?:[.-]\d{1,4}){0,3}[A-Za-z]?|[IVX]{1,6}|[A-Z]))"
    r"(?:$| ?[.:|—–-](?!\d) ?| (?=[A-Z(]))|(?i:table): "
)
_SCALE = re.compile(r"\bin (?:\S{1,4} )?(?:thousand|million|billion)s?\b|[$€£'’]000", re.I)
_NOTE = re.compile(
    r"(?i:notes?|sources?|abbreviations?|legend|key) ?\d{0,2}[:.]"
    r"|[*†‡§¶⁰¹²³⁴-⁹⁽ᵃ-ᶻ]|[(\[]\^?(?:\d{1,2}|[a-z])[)\]]"
    r"|(?i:(?:all )?(?:values|data|figures|amounts) (?:are )?(?:in|mean|median|n|given|shown|presented)\b)"
)
_SHORT = 160  # a longer block is prose, unless it opens as a caption or note does


class Block(NamedTuple):
    text: str
    heading: bool = False
    emphasised: bool = False  # bold or italic from end to end


def split_label(caption: str) -> tuple[str, str]:
    """("Table 2", "Outcomes") from "Table 2. Outcomes"."""
    match = _LABEL.match(caption)
    return (match[1] or "", caption[match.end() :]) if match else ("", caption)


def caption_before(blocks: Iterable[Block]) -> list[str]:
    """Of the blocks before a table, nearest first, the texts that make its caption."""
    taken: list[str] = []
    for text, heading, emphasised in islice(blocks, 3):
        if heading or is_label(text):
            return [*taken, text]
        bracketed = text.startswith("(") and text.endswith(")")
        if len(text) > _SHORT or _NOTE.match(text[:1]):
            break
        if not (bracketed or _SCALE.search(text) or (emphasised and not text.endswith("."))):
            break
        taken.append(text)
    return taken


def notes_after(blocks: Iterable[Block]) -> list[str]:
    """Of the blocks after a table, the texts that are its notes."""
    taken = []
    for block in blocks:
        if block.heading or not _NOTE.match(block.text):
            break
        taken.append(block.text)
    return taken


def is_label(text: str) -> bool:
    return bool(_LABEL.match(text))


def join_caption(nearest_first: list[str]) -> tuple[str, str]:
    """The name and caption that the result of `caption_before` gives."""
    name, first = split_label(nearest_first[-1]) if nearest_first else ("", "")
    return name, " ".join([first, *reversed(nearest_first[:-1])]).strip()
