"""The project's model-labelled statements, and its readings of public ones: see docs/markup.md."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from tabverify.evaluation import Example
from tabverify.reasoner.syntax import Clause, Span
from tabverify.result import Label
from tabverify.table import Table
from tabverify_export.reasoner.markup import Marked, choices, parse, parse_head

CORPUS = Path(__file__).parent.parent / "corpus"
_PREFIXES: dict[str, Label] = {"+": "entailed", "-": "refuted", "?": "unknown"}


class Annotated(NamedTuple):
    example: Example
    marked: Marked


def written(folder: Path = CORPUS / "written") -> list[Annotated]:
    """Every statement of every corpus file in a folder; a line with choices gives two."""
    found = []
    for path in sorted(folder.glob("*.txt")):
        for number, block in enumerate(("\n" + path.read_text("utf-8")).split("\n===")[1:]):
            caption, _, rest = block.partition("\n")
            grid, _, lines = rest.partition("\n\n")
            table = _table(caption.strip(), grid.splitlines())
            for label, line in _labelled(lines):
                marked = parse(line)
                head = marked.clauses[0].heads[0][0]
                kind = "conjunction" if len(marked.clauses) > 1 else head.quantifier or head.measure
                example = Example(table, marked.text, label, path.stem, f"{path.stem}/{number}", kind)
                found.append(Annotated(example, marked))
    return found


def _labelled(lines: str) -> Iterator[tuple[Label, str]]:
    for line in filter(None, map(str.strip, lines.splitlines())):
        label = _PREFIXES.get(line[0])
        line = line[1:].strip() if label else line
        if pair := choices(line):
            yield from zip((label, label) if label else ("entailed", "refuted"), pair, strict=True)
        elif label:
            yield label, line
        else:
            raise ValueError(f"no label and no choices in {line!r}")


def _table(caption: str, lines: Sequence[str]) -> Table:
    paths = [[level.strip() for level in cell.split(" > ")] for cell in lines[0].split("|")]
    depth = max(map(len, paths))
    header = [[path[min(level, len(path) - 1)] for path in paths] for level in range(depth)]
    body = [
        [line[2:]] if line.startswith("# ") else [cell.strip() for cell in line.split("|")]
        for line in lines[1:]
    ]
    return Table(header + body, caption=caption, header_rows=depth)


def statement_id(text: str) -> str:
    return hashlib.sha256(" ".join(text.split()).encode()).hexdigest()[:12]


def standoff(name: str, examples: Sequence[Example]) -> list[Annotated]:
    """Those of a public set's statements that have a stored reading, each once."""
    lines = (CORPUS / "standoff" / f"{name}.jsonl").read_text("utf-8").splitlines()
    stored = {entry[0]: entry[1] for entry in map(json.loads, lines)}
    found = []
    for example in examples:
        text = " ".join(example.statement.split())
        if entry := stored.pop(statement_id(text), None):
            clauses = tuple(_clause(text, *stored_clause) for stored_clause in entry)
            found.append(Annotated(example, Marked(text, clauses)))
    return found


def _clause(text: str, start: int, end: int, head: str, spans: list[tuple[str, str, int, int]]) -> Clause:
    own = tuple(Span(role, relation, first, last, text[first:last]) for role, relation, first, last in spans)
    return Clause(start, end, own, ((parse_head(head), 0.0),))


def is_held_out(example: Example) -> bool:
    """One written table in six is kept from the tagger, so that the ranker learns from its real mistakes."""
    return int(statement_id(example.table_id), 16) % 6 == 0


def topics() -> list[list[list[str]]]:
    """For each topic, its distinct measures or things; for each of those, the phrases that name it."""
    blocks = (
        block
        for path in sorted((CORPUS / "topics").glob("*.txt"))
        for block in path.read_text("utf-8").split("\n\n")
    )
    found = [[line.split(", ") for line in block.splitlines() if line] for block in blocks]
    return found + [
        [line.split(", ")] for line in (CORPUS / "synonyms.txt").read_text("utf-8").splitlines() if line
    ]
