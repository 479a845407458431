"""Lines of prose into paragraphs, headings and list items."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from tabverify.readers.captions import is_label
from tabverify.readers.pdf.frames import Frame
from tabverify.readers.pdf.page import Run
from tabverify.readers.pdf.rows import MARKER, Row

Line = tuple[Run, Frame]
_ENDED = re.compile(r"[.!?:][\"”’)\]⁰¹²³⁴-⁹,⁻]*$")


@dataclass
class Paragraph:
    lines: list[Run]

    @property
    def is_ended(self) -> bool:
        return bool(_ENDED.search(self.lines[-1].text))


def lines_of(rows: list[Row]) -> list[Line]:
    """Runs that a wide gap parted are one line again."""
    lines: list[Line] = []
    for row in rows:
        for run in (run for cell in row.cells for run in cell.lines):
            last = lines[-1][0] if lines and lines[-1][1] is row.frame else None
            if last and last.is_level_with(run) and run.left > last.left:
                last.absorb(run)
            else:
                lines.append((replace(run), row.frame))
    return lines


class Typesetting:
    """How a document's prose is set, from all its lines."""

    def __init__(self, lines: list[Line]) -> None:
        sizes: Counter[float] = Counter()
        rights, pitches = defaultdict(list), defaultdict(list)
        for run, frame in lines:
            sizes[round(run.size, 1)] += len(run.text)
            rights[frame.narrow].append(run.right)
        for (a, frame), (b, other) in pairwise(lines):
            if frame is other and b.text[0].islower() and b.baseline > a.baseline:
                pitches[round(a.size)].append((b.baseline - a.baseline) / a.size)
        self.size = sizes.most_common(1)[0][0] if sizes else 0.0
        self._edges = {narrow: sorted(found)[-1 - len(found) // 20] for narrow, found in rights.items()}
        self._pitches = {size: sorted(found)[len(found) // 2] for size, found in pitches.items()}
        self._words = {
            word for run, _ in lines for word in re.findall(r"(?<= )[\w-]*\w(?![\w-])", run.text.lower())
        }

    def paragraphs(self, lines: list[Line]) -> Iterator[Paragraph]:
        current: list[Run] = []
        for index, (run, _) in enumerate(lines):
            if current and self._breaks(lines[index - 1], lines[index], current):
                yield Paragraph(current)
                current = []
            current.append(run)
        if current:
            yield Paragraph(current)

    def _breaks(self, above: Line, line: Line, current: list[Run]) -> bool:
        (a, frame), (b, other) = above, line
        pitch = self._pitches.get(round(a.size), 1.3) * a.size
        is_ended, is_marked = (
            _ENDED.search(a.text),
            b.text[0] == "•" or MARKER.fullmatch(b.text.partition(" ")[0]),
        )
        extra = (b.baseline - a.baseline - pitch) / a.size if frame is other else 0
        # A superscript or a formula pushes lines apart.
        if abs(a.size - b.size) > (0.08 if is_ended or a.bold else 0.13) * a.size or extra > (
            0.33 if is_ended else 0.6
        ):
            return True
        if b.text[0].islower() and not (is_ended or is_marked):
            return False
        is_justified = len(current) > 1 and abs(current[-2].right - a.right) < 0.5
        is_short = a.right + 0.4 * a.size + b.first_width < self._edges[frame.narrow] - 0.5 * a.size
        if (
            (is_short and not is_justified)
            or (frame is not other and is_label(b.text))
            or (a.bold != b.bold and len(current) == 1 and not is_label(a.text))
        ):
            return True
        is_indented = len(current) > 1 and b.left > a.left + 0.8 * a.size
        is_hanging = len(current) > 1 and b.left < a.left - 0.8 * a.size
        return bool(
            (is_ended and (is_indented or is_marked or is_label(b.text)))
            or (is_marked and (is_hanging or b.text[0] == "•"))
        )

    def joined(self, text: str, more: str) -> str:
        """A hyphen at the end of a line stays if the document shows it to be part of the word."""
        broken = re.search(r"(\w*)([-–—/])$", text[-40:])
        if not broken or text[-2:-1] == " ":
            return f"{text} {more}"
        rest = re.match(r"[a-z]*", more)
        head, tail = broken[1].lower(), rest[0] if rest else ""
        if broken[2] != "-" or not (head.isalpha() and tail) or f"{head}-{tail}" in self._words:
            return text + more
        is_compound = head + tail not in self._words and (tail in self._words or head in self._words)
        return (text if is_compound else text[:-1]) + more
