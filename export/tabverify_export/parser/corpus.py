"""The project's model-written, model-labelled statements: see docs/markup.md."""

import hashlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from tabverify.parse.context import context_of
from tabverify.table import Table
from tabverify_export.parser.markup import Taught, taught, unmark

CORPUS = Path(__file__).parent.parent / "corpus"


class Line(NamedTuple):
    """A statement of a corpus file, not yet compiled."""

    number: int
    table: Table
    markup: str
    context: str

    def taught(self) -> Taught:
        return taught(self.table, unmark(self.markup), self.context)


def digest(text: str) -> str:
    return hashlib.sha256(" ".join(text.split()).encode()).hexdigest()[:12]


def lines(path: Path) -> Iterator[Line]:
    caption, table = "", None
    grid: list[str] = []
    question, before = None, list[str]()
    for number, line in enumerate(map(str.rstrip, path.read_text("utf-8").splitlines()), 1):
        if line.startswith("==="):
            caption, grid, table = line[3:].strip(), [], None
        elif table is None and line:
            grid.append(line)
        elif not line:
            table, question = table or (_table(caption, grid) if grid else None), None
        elif line.startswith("Q:"):
            question, before = line[2:].strip(), []
        elif table:
            yield Line(number, table, line, "" if question is None else context_of(question, before))
            if question is not None and "[" not in (text := _plain(line)):
                before.append(text)


def _plain(line: str) -> str:
    try:
        return unmark(line).text
    except ValueError:
        return line


def _table(caption: str, grid: Sequence[str]) -> Table:
    paths = [[level.strip() for level in cell.split(" > ")] for cell in grid[0].split("|")]
    depth = max(map(len, paths))
    header = [[path[min(level, len(path) - 1)] for path in paths] for level in range(depth)]
    body = [
        [line[2:]]
        if line.startswith("# ") and "|" not in line
        else [cell.strip() for cell in line.split("|")]
        for line in grid[1:]
    ]
    return Table(header + body, caption=caption, header_rows=depth)
