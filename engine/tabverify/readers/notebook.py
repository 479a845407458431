"""Jupyter notebooks: the prose of their Markdown cells, and the tables there and in their outputs."""

import json
import re
from collections.abc import Iterator
from typing import Any

from tabverify.errors import InputError
from tabverify.readers.document import Document, Passage, Place, Region
from tabverify.readers.found import Found, within_limit
from tabverify.readers.markdown.prose import MARKUP, read_markdown
from tabverify.readers.markdown.tables import find_markdown
from tabverify.readers.markup.elements import text_of
from tabverify.readers.markup.tables import find_in_tree, styled_html
from tabverify.readers.offsets import Source
from tabverify.readers.source import too_deep
from tabverify.readers.spaced import aligned_rows
from tabverify.table.sheet import Shape, shape_of

_ELLIPSES = {"...", "..", "…", "⋮", "⋯"}
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_FOOTER = re.compile(r"(?:Name|Freq|Length|dtype): |\[\d+ rows x \d+ columns\]")


def read_notebook(text: str) -> Document:
    """The document's source is its Markdown cells and the text that it displays, one after another."""
    pieces: list[str] = []
    parts: list[Passage | Found] = []
    regions: list[Region] = []
    unread, offset = [], 0
    for number, cell in enumerate(_cells(text), 1):
        regions.append((offset, Place(cell=number)))
        for kind, content in _contents(cell):
            prose = content if kind == "text/markdown" else ""
            for part in read_markdown(prose).parts if prose else _tables(kind, content):
                if isinstance(part, Passage):
                    parts.append(part._replace(start=part.start + offset, end=part.end + offset))
                elif not prose and _is_shortened(part):
                    unread.append(
                        f"Cell {number}: a table shown without all its rows is left out: show it whole."
                    )
                else:
                    part.start, part.line, part.extent = part.start + offset, None, None
                    part.id = part.id if prose else f"cell {number}"
                    parts.append(part)
            pieces.append(f"{prose}\n\n")
            offset += len(pieces[-1])
    within_limit(part for part in parts if isinstance(part, Found))
    return Document(Source("".join(pieces), MARKUP), parts, unread, regions or [(0, Place())])


def _cells(text: str) -> list[dict[str, Any]]:
    try:
        notebook = json.loads(text)
    except RecursionError:
        raise too_deep() from None
    except ValueError as error:
        raise InputError(f"not a Jupyter notebook, or a damaged one: {error}") from None
    if not isinstance(notebook, dict) or not isinstance(notebook.get("cells"), list):
        raise InputError('not a Jupyter notebook of version 4 or later: it has no list of "cells"')
    return _objects(notebook["cells"])


def _objects(items: Any) -> list[dict[str, Any]]:
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        raise InputError("a damaged notebook: its cells and outputs must be lists of objects")
    return items


def _text(value: Any) -> str:
    lines = value if isinstance(value, list) else [value]
    if not all(isinstance(line, str) for line in lines):
        raise InputError("a damaged notebook: its text must be a string or a list of strings")
    return "".join(lines)


def _contents(cell: dict[str, Any]) -> Iterator[tuple[str, str]]:
    """What the cell shows, other than code: each part's media type and content."""
    if cell.get("cell_type") == "markdown":
        yield "text/markdown", _text(cell.get("source", ""))
    for output in _objects(cell.get("outputs", [])):
        data = (
            {"text/plain": output.get("text", "")} if output.get("name") == "stdout" else output.get("data")
        )
        for kind in ("text/html", "text/markdown", "text/plain"):  # forms of one thing, the richest first
            if isinstance(data, dict) and kind in data:
                yield kind, _text(data[kind])
                break


def _tables(kind: str, content: str) -> list[Found]:
    if kind == "text/html":
        return [_without_furniture(found) for found in find_in_tree(styled_html(content))]
    content = _COLOUR.sub("", content)
    printed = (_printed(block) for block in re.split(r"\n\s*\n", content))
    return [found for found in find_markdown(content) or filter(None, printed) if found.has_text()]


def _printed(block: str) -> Found | None:
    """A frame or a series as `print` lines it up. Output that is not plainly one is no table."""
    lines = [line.rstrip() for line in block.splitlines() if line.strip() and not _FOOTER.match(line)]
    if len(lines) < 3 or len(set(map(len, lines[2:]))) > 1:
        return None
    try:
        rows = aligned_rows(lines)
    except InputError:
        return None
    if len(rows[-1]) < 2 or Shape.FIGURE not in map(shape_of, rows[-1][1:]):
        return None
    if len(rows[0]) > 1 and len(rows[1]) == 1 and not rows[0][0]:  # the index's name has a line of its own
        rows[0][0] = rows.pop(1)[0]
    return _without_positions(Found(rows))


def _without_furniture(found: Found) -> Found:
    """pandas adds row positions to a frame, and polars a row of types and quotes around text."""
    table = found.elements[0]
    types = [text_of(cell) for cell in table.iterfind("thead/tr/td")]
    if "dataframe" in table.get("class", "").split() and len(found.rows) > 1 and found.rows[1] == types:
        body = [
            [cell[1:-1] if cell[:1] == '"' == cell[-1:] else cell for cell in row] for row in found.rows[2:]
        ]
        found.rows, found.header_rows = [found.rows[0], *body], [0]
    return _without_positions(found) if table.find("tbody/tr/th") is not None else found


def _without_positions(found: Found) -> Found:
    """An unnamed first column of whole numbers, other than years, only counts the rows."""
    first = [row[0] for row in found.rows if row]
    numbers = first[next((n for n, text in enumerate(first) if text), 0) :]
    counts = all(map(str.isdigit, numbers)) and any(shape_of(text) is not Shape.PERIOD for text in numbers)
    if counts and len(numbers) < len(first) and all(col or n_cols == 1 for _, col, _, n_cols in found.spans):
        found.rows = [row[1:] for row in found.rows]
        found.spans = [(row, col - 1, n_rows, n_cols) for row, col, n_rows, n_cols in found.spans if col]
    return found


def _is_shortened(found: Found) -> bool:
    """Its sums, counts and extremes would be wrong."""
    return any(row and set(row) - {""} and set(row) - {""} <= _ELLIPSES for row in found.rows)
