"""Take off each page's running header, footer and number."""

import re
from collections import Counter

from tabverify.readers.pdf.page import Page, Run

_NUMBER = re.compile(r"(?:page )?[-– ]*(?:[a-z]-)?(?:\d{1,4}|[ivx]{1,5})(?: ?(?:/|of) ?\d{1,4})?[-– ]*", re.I)
_EDGE = 0.13  # of the page's height: how far in they may stand
_UNPRINTED = 27  # points from the edge, where only a browser's header and footer go
_MOST_LINES = 3


def remove_furniture(pages: list[Page]) -> None:
    margins = [[_outer_lines(page, at_top) for at_top in (True, False)] for page in pages]
    seen = Counter(key for sides in margins for key in {_key(line) for side in sides for line, _ in side})
    often = max(2, min(len(pages) * 0.3, 4))
    for page, sides in zip(pages, margins, strict=True):
        dropped: set[Run] = set()
        for side in sides:
            outer: list[Run] = []
            for line, is_apart in side:
                is_outside = line[0].baseline < _UNPRINTED or line[0].top > page.height - _UNPRINTED
                is_number = len(line) == 1 and _NUMBER.fullmatch(line[0].text)
                if not (is_outside or is_number or (seen[_key(line)] >= often and len(line) < 4)):
                    break
                outer += line
                if is_apart or is_outside:  # a table's header also repeats, but close above its rows
                    dropped.update(outer)
        page.runs = [run for run in page.runs if run not in dropped]


def _key(line: list[Run]) -> tuple[str, int]:
    return re.sub(r"[\d ]+", "", "".join(sorted(run.text for run in line))), round(line[0].baseline / 6)


def _outer_lines(page: Page, at_top: bool) -> list[tuple[list[Run], bool]]:
    """From the edge inwards, each with whether it stands well apart from the next."""
    lines: list[list[Run]] = []
    for run in sorted(page.runs, key=lambda run: run.baseline, reverse=not at_top):
        if lines and run.is_level_with(lines[-1][0]):
            lines[-1].append(run)
        elif len(lines) > _MOST_LINES + 1:
            break
        else:
            lines.append([run])
    levels = [line[0].baseline if at_top else page.height - line[0].baseline for line in lines]
    levels += [2 * page.height] * 2
    return [
        (
            line,
            gap > 1.9 * line[0].size
            and not (len(line) > 1 and abs(gap - (levels[n + 2] - levels[n + 1])) < 2),
        )
        for n, line in enumerate(lines[:_MOST_LINES])
        if levels[n] < _EDGE * page.height and (gap := levels[n + 1] - levels[n])
    ]
