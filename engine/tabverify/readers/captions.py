"""Tell a table's caption and notes from the prose around it."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice, takewhile
from typing import Any, NamedTuple

from tabverify.readers.found import Found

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
_LEAD_IN = re.compile(r"(?:^|(?<=[a-z0-9)%]\. ))(?:[^.]|\.(?! [A-Z])){1,400}(?::|\)\.?)$")  # a last sentence
_SHORT = 160  # a longer block is prose, unless it opens as a caption or note does


class Block(NamedTuple):
    text: str
    heading: bool = False
    emphasised: bool = False  # bold or italic from end to end
    origin: Any = None  # what the reader knows it by


class Setting(NamedTuple):
    """A table, and the blocks on each side of it as far as the next table, nearest first."""

    found: Found
    before: Callable[[], Iterator[Block]]
    after: Callable[[], Iterator[Block]]


def split_label(caption: str) -> tuple[str, str]:
    """("Table 2", "Outcomes") from "Table 2. Outcomes"."""
    match = _LABEL.match(caption)
    return (match[1] or "", caption[match.end() :]) if match else ("", caption)


def is_label(text: str) -> bool:
    return bool(_LABEL.match(text))


def states_scale(text: str) -> bool:
    return bool(_SCALE.search(text))


def is_note(text: str) -> bool:
    return bool(_NOTE.match(text))


def describe(tables: Sequence[Setting]) -> list[list[Block]]:
    """Give a document's tables the captions and notes that they lack. Returns the blocks that each took."""
    captions_follow = bool(tables) and _label_below(tables[-1]) is not None
    taken: list[list[Block]] = []
    used: set[Any] = set()
    for number, table in enumerate(tables):
        found = table.found
        free = takewhile(lambda block: block.origin not in used, table.before())
        caption = [] if found.caption else _caption_before(free)
        is_named = found.name or (caption and is_label(caption[-1].text))
        below = None if is_named else _label_below(table)
        if below and not captions_follow and below in _caption_before(tables[number + 1].before()):
            below = None
        if below:  # a heading further up then belongs to the section, not the table
            caption = [*(block for block in caption if _SCALE.search(block.text)), below]
        if caption:
            name, title = split_label(caption[-1].text)
            found.name = found.name or name
            found.caption = " ".join([title, *(block.text for block in reversed(caption[:-1]))]).strip()
        after = islice(table.after(), bool(below), None)
        notes = list(takewhile(lambda block: not block.heading and is_note(block.text), after))
        found.legend = " ".join([found.legend, *(block.text for block in notes)]).strip()
        taken.append(caption + notes)
        used.update(block.origin for block in taken[-1])
    return taken


def _caption_before(blocks: Iterable[Block]) -> list[Block]:
    """Of the blocks before a table, nearest first, those that make its caption."""
    taken: list[Block] = []
    for block in islice(blocks, 3):
        text = block.text
        if block.heading or is_label(text):
            return [*taken, block]
        if len(text) > _SHORT:  # "... The segments' sales were as follows (in millions):"
            lead_in = _LEAD_IN.search(text, max(len(text) - 400, 0))
            return (
                [*taken, block._replace(text=lead_in[0])] if lead_in and _SCALE.search(lead_in[0]) else taken
            )
        bracketed = text.startswith("(") and text.endswith(")")
        if is_note(text[:1]):
            break
        if not (bracketed or _SCALE.search(text) or (block.emphasised and not text.endswith("."))):
            break
        taken.append(block)
    return taken


def _label_below(table: Setting) -> Block | None:
    """A "Table N" line right under the table."""
    below = next(table.after(), None)
    return below if below and not below.heading and is_label(below.text) else None
