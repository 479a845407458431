"""Characters into words, and words into runs. A gap wider than a word space ends a run."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise
from statistics import median

from tabverify.readers.pdf.page import Glyph, Rule, Run
from tabverify.readers.scripts import subscript, superscript

_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_LEADER = re.compile(r"(?: ?[.·…]){5,} ?")
_FIGURE = re.compile(r"[-−$€£]?[\d.,]*\d%?")


@dataclass(slots=True)
class _Word:
    glyphs: list[Glyph]
    gap: float  # from the word before
    space: float  # how much of that gap is space characters


def runs_of(glyphs: list[Glyph], rules: list[Rule]) -> list[Run]:
    lines = [(line, _words(line)) for line in _lines(glyphs)]
    has_spaces = _has_spaces([words for _, words in lines])
    split: list[list[list[_Word]]] = []  # the phrases of each line
    for line, words in lines:
        baseline, size = line[0].baseline, max(glyph.size for glyph in line)
        near = [
            rule for rule in rules if rule.top < baseline - 0.15 * size and rule.bottom > baseline - size / 2
        ]
        if words := [word for word in words if not _is_struck(word, near, size)]:
            split.append(list(_phrases(words, has_spaces, near)))
    for order in (pairwise(range(len(split))), pairwise(reversed(range(len(split))))):
        for known, index in order:
            if len(split[index]) > 1 and len(split[known]) == 1:
                words = [word for phrase in split[index] for word in phrase]
                split[index] = [words] if _is_justified_with(words, split[known][0]) else split[index]
    return [run for line in split for run in _with_marks([run for phrase in line for run in _runs(phrase)])]


def _is_justified_with(words: list[_Word], prose: list[_Word]) -> bool:
    """Whether a line with wide gaps was only stretched to the margins of the line of prose next to it."""
    a, b = words[0].glyphs[0], prose[0].glyphs[0]
    return (
        len(prose) > 2
        and abs(words[-1].glyphs[-1].right - prose[-1].glyphs[-1].right) < 0.1 * a.size
        and abs(a.left - b.left) < 2 * a.size
        and abs(a.baseline - b.baseline) < 1.4 * a.size
        and max(word.gap for word in words[1:]) < 4 * min(a.size, median(word.gap for word in words[1:]))
    )


def _lines(glyphs: list[Glyph]) -> Iterator[list[Glyph]]:
    """Characters that were drawn one after another along a baseline, or just above or below it."""
    line: list[Glyph] = []
    base = None  # the line's largest character
    for glyph in glyphs:
        if base is not None:
            size = max(base.size, glyph.size)
            is_script = min(base.size, glyph.size) < 0.9 * size and glyph.left - line[-1].right < size
            if glyph.left < line[-1].left - size or abs(glyph.baseline - base.baseline) > size * (
                0.6 if is_script else 0.2
            ):
                yield line
                line, base = [], None
        if line or not glyph.text.isspace():
            line.append(glyph)
            base = glyph if base is None or glyph.size > base.size else base
    if line:
        yield line


def _words(line: list[Glyph]) -> list[_Word]:
    words = [_Word([line[0]], 0.0, 0.0)]
    space, right = 0.0, line[0].right
    for glyph in line[1:]:
        if glyph.text.isspace():
            space += max(glyph.right - glyph.left, 0.01)
            continue
        if space or glyph.left - right > 0.13 * glyph.size:
            words.append(_Word([], glyph.left - right, space))
        words[-1].glyphs.append(glyph)
        space, right = 0.0, max(right, glyph.right)
    return words


def _has_spaces(lines: list[list[_Word]]) -> bool:
    """Whether word spaces are drawn, so that any other gap parts two cells. TeX, for one, draws none."""
    spaced = [
        bool(word.space)
        for words in lines
        for word in words[1:]
        if word.space or (word.glyphs[0].text.islower() and word.gap < 0.45 * word.glyphs[0].size)
    ]
    return sum(spaced) > 0.95 * len(spaced)


def _is_struck(word: _Word, near: list[Rule], size: float) -> bool:
    left, right, middle = word.glyphs[0].left, word.glyphs[-1].right, word.glyphs[0].baseline - 0.3 * size
    return any(
        rule.is_across
        and rule.left < left + 1
        and rule.right > right - 1
        and abs(rule.top - middle) < 0.15 * size
        for rule in near
    )


def _phrases(words: list[_Word], has_spaces: bool, near: list[Rule]) -> Iterator[list[_Word]]:
    size = max(word.glyphs[0].size for word in words)
    stretch = _stretch(words, has_spaces, size)
    phrase = [words[0]]
    for last, word in pairwise(words):
        left, ending = word.glyphs[0].left, last.glyphs[-1].text
        is_stop = (
            ending in ".:?!" and not last.glyphs[0].text.isdigit()
        )  # typists and TeX widen the next space
        if has_spaces:
            allowed = 2 * stretch + max(0.2 * size, 1.2 * word.space) if is_stop else stretch + 0.2 * size
            is_apart = word.gap - word.space > allowed or word.space > (1.3 if is_stop else 1.1) * size
        else:
            is_apart = word.gap > max(0.48 * size, 1.5 * stretch, 1.2 * word.space) * (
                2 if is_stop or ending in ",;" else 1
            )
            is_apart = is_apart or (word.gap > 0.2 * size and _are_two_figures(last, word))
        if is_apart or any(not rule.is_across and left - word.gap < rule.left < left for rule in near):
            yield phrase
            phrase = []
        phrase.append(word)
    yield phrase


def _are_two_figures(first: _Word, second: _Word) -> bool:
    """And not the halves of "12 042" or "3 1/2"."""
    a, b = ("".join(glyph.text for glyph in word.glyphs) for word in (first, second))
    return bool(_FIGURE.fullmatch(a) and _FIGURE.fullmatch(b)) and not (a.isdigit() and b[:3].isdigit())


def _stretch(words: list[_Word], has_spaces: bool, size: float) -> float:
    """What a justified line adds to each space: most of its gaps are then alike."""
    gaps = [word.gap - word.space * has_spaces for word in words[1:] if word.space or not has_spaces]
    if len(gaps) < 2 or sum(word.glyphs[0].text.islower() for word in words) < len(words) / 4:
        return 0.0
    usual = median(gaps)
    are_alike = sum(abs(gap - usual) < 0.08 * size for gap in gaps) >= 0.7 * (len(words) - 1)
    return max(usual, 0.0) if are_alike and usual < (2.5 if has_spaces else 1.5) * size else 0.0


def _runs(words: list[_Word]) -> Iterator[Run]:
    """One run, or two where dots lead from a label to a figure."""
    glyphs = [glyph for word in words for glyph in word.glyphs]
    written = "".join(glyph.text for glyph in glyphs)
    if leader := _LEADER.search(written):
        dots = set(map(id, glyphs[leader.start() : leader.end()]))
        kept = [_Word([g for g in word.glyphs if id(g) not in dots], 0, 0) for word in words]
        edge = glyphs[leader.start()].left
        for _, side in groupby(
            (word for word in kept if word.glyphs), lambda word: word.glyphs[0].left < edge
        ):
            yield _run(list(side))
    else:
        yield _run(words)


def _run(words: list[_Word]) -> Run:
    glyphs = [glyph for word in words for glyph in word.glyphs]
    largest = max(glyph.size for glyph in glyphs)
    full = [glyph for glyph in glyphs if glyph.size > 0.9 * largest]
    base = full[len(full) // 2]
    if len(full) == len(glyphs):
        text = " ".join("".join([glyph.text for glyph in word.glyphs]) for word in words)
    else:
        text = " ".join(_with_scripts(word.glyphs, base) for word in words)
    first = words[0].glyphs
    bold = sum(glyph.bold for glyph in glyphs) > 0.9 * len(glyphs)
    return Run(
        text.translate(_LIGATURES),
        first[0].left,
        glyphs[-1].right,
        base.baseline,
        base.size,
        bold,
        first[-1].right - first[0].left,
    )


def _with_scripts(glyphs: list[Glyph], base: Glyph) -> str:
    def shift(glyph: Glyph) -> int:
        rise = (base.baseline - glyph.baseline) / base.size if glyph.size <= 0.9 * base.size else 0
        return (rise > 0.15) - (rise < -0.08)

    text = ""
    for side, group in groupby(glyphs, shift):
        piece = "".join(glyph.text for glyph in group)
        text += superscript(piece) if side > 0 else subscript(piece, text) if side else piece
    return text


def _with_marks(runs: list[Run]) -> list[Run]:
    """A footnote's mark may stand off from its text."""
    joined: list[Run] = []
    for run in runs:
        last = joined[-1] if joined else None
        if last and run.size < 0.9 * last.size and last.baseline - run.baseline > 0.15 * last.size:
            last.text += superscript(run.text)
        elif last and last.size < 0.9 * run.size and run.baseline - last.baseline > 0.15 * run.size:
            last.text, last.baseline, last.size = superscript(last.text), run.baseline, run.size
            last.absorb(run)
        else:
            joined.append(run)
    return joined
