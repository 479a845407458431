"""The way back from text as a reader sees it to offsets in the source.

No parser that we use reports character offsets. So the source is reduced to its ink, the characters that
are neither markup nor white space, and rendered text is aligned with that.
"""

import html
import re
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterable

ENTITY = r"(?P<entity>&#?\w{1,32};)"
_SLACK = 2_000  # how much ink a parser may have dropped before the next piece of text
_EMPHASIS = "*_`"


def blank(text: str) -> str:
    """Spaces in place of the text, so that offsets and line numbers hold."""
    return re.sub(r"[^\r\n]", " ", text)


def with_line_feeds(text: str) -> str:
    """Old Macs end a line with a lone carriage return, which patterns do not take for a line's end."""
    return re.sub(r"\r(?!\n)", "\n", text)


class Source:
    """`markup` matches what prints nothing; its group "entity", if it has one, matches what prints itself."""

    def __init__(self, text: str, markup: re.Pattern[str] | None = None) -> None:
        self.text = text
        self.line_starts = [0, *(match.end() for match in re.finditer(r"\r\n?|\n", text))]
        self._entity_ends: dict[int, int] = {}
        masked = markup.sub(self._mask, text) if markup else text
        self._ink = "".join(masked.split())
        self._offsets = array("q")
        for word in re.finditer(r"\S+", masked):
            self._offsets.extend(range(*word.span()))
        self._cursor = 0
        self._unseen = bytearray(len(self._ink))  # 1 for ink that is hidden or struck out

    def _mask(self, match: re.Match[str]) -> str:
        if match.lastgroup != "entity":
            return " " * len(match[0])
        self._entity_ends[match.start()] = match.end()
        return html.unescape(match[0]).ljust(len(match[0]))

    def line(self, offset: int) -> int:
        return bisect_right(self.line_starts, offset)

    @property
    def followed(self) -> int:
        """The offset of the first text that `follow` has not passed."""
        return self._offsets[self._cursor] if self._cursor < len(self._offsets) else len(self.text)

    def follow(self, pieces: Iterable[tuple[str, bool]]) -> tuple[int, int]:
        """Where the next pieces of a parsed tree's text stand. Every piece must be given, in order,
        with whether it is seen.
        """
        first = None
        for piece, seen in pieces:
            if ink := "".join(piece.split()):
                found = self._ink.find(ink, self._cursor, self._cursor + len(ink) + _SLACK)
                at = self._cursor if found < 0 else found
                if not seen and found >= 0:
                    self._unseen[at : at + len(ink)] = b"\1" * len(ink)
                first = at if first is None else first
                # A piece that differs from the source is passed by less than its length, never by more.
                self._cursor = min(at + (len(ink) // 2 if found < 0 else len(ink)), len(self._ink))
                last = at + len(ink)
        if first is None or first >= len(self._ink):
            return len(self.text), len(self.text)
        return self._offsets[first], self._offsets[min(last, len(self._ink)) - 1] + 1

    def locate(self, text: str, start: int, end: int, spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
        """The source's offsets for ascending spans of `text`, which was rendered from start to end."""
        from rapidfuzz.distance import Levenshtein  # slow to load, and a table's reader has no use for it

        low, high = bisect_left(self._offsets, start), bisect_left(self._offsets, end)
        kept = [at for at in range(low, high) if not self._unseen[at]]
        if not kept:
            return [(start, end)] * len(spans)
        ink = "".join([self._ink[at] for at in kept])
        edits = Levenshtein.opcodes("".join(text.split()), ink, score_hint=64)
        places = array("q")  # for each character of the text's ink, its place in the source's, or the next
        for edit in edits:
            size = edit.src_end - edit.src_start
            places.extend(min(edit.dest_start + step, edit.dest_end) for step in range(size))
        places.append(len(kept))
        located, seen, n_ink = [], 0, 0
        for first, stop in spans:
            before = n_ink + len("".join(text[seen:first].split()))
            seen, n_ink = stop, before + len("".join(text[first:stop].split()))
            last = min(
                max(places[n_ink - 1] - (places[n_ink] == places[n_ink - 1]), places[before]), len(kept) - 1
            )
            opening, closing = self._offsets[kept[min(places[before], last)]], self._offsets[kept[last]]
            located.append(self._widen(opening, self._entity_ends.get(closing, closing + 1), start, end))
        return located

    def _widen(self, first: int, stop: int, start: int, end: int) -> tuple[int, int]:
        """Take in the Markdown emphasis that opens or closes a span, and the backslash of a macro."""
        low, high = first, stop
        while low > start and self.text[low - 1] in f"{_EMPHASIS}\\":
            low -= 1
        while high < end and self.text[high] in _EMPHASIS:
            high += 1
        # Inside a word, as in "2*3" or "site_17", the sign is text.
        inside = low > start and self.text[low - 1].isalnum() and "\\" not in self.text[low:first]
        return first if inside else low, stop if self.text[high : high + 1].isalnum() else high
