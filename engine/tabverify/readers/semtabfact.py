"""SEM-TAB-FACTS XML: tables with their statements and gold evidence."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from tabverify.errors import InputError
from tabverify.readers.found import Found, within_limit
from tabverify.readers.layout import Cell, Layout, count
from tabverify.readers.source import StrPath, naming, parse_xml, read_bytes
from tabverify.table import Table

if TYPE_CHECKING:
    from lxml.etree import _Element

Position = tuple[int, int]


@dataclass(frozen=True)
class Statement:
    id: str
    text: str
    label: str | None  # "entailed", "refuted", "unknown"; None in an unlabelled file
    # The relevant cells in each gold version. A spanned cell appears once, by its top-left corner.
    evidence: tuple[frozenset[Position], ...]
    element: _Element = field(repr=False, compare=False)


@dataclass(frozen=True)
class AnnotatedTable:
    id: str
    table: Table
    statements: tuple[Statement, ...]
    cells: Mapping[Position, _Element] = field(repr=False, compare=False)  # by top-left corner


@dataclass(frozen=True)
class Document:
    """A file's tables. To write a submission, fill in the elements and serialise `root`."""

    tables: tuple[AnnotatedTable, ...]
    root: _Element = field(repr=False, compare=False)


def read_document(source: StrPath | bytes) -> Document:
    if not isinstance(source, bytes):
        with naming(source):
            return read_document(read_bytes(source))
    root = parse_xml(source)
    tables = tuple(map(_annotated, within_limit(map(_found, root.iter("table")))))
    if root.tag != "document" and not tables:
        raise InputError("not SEM-TAB-FACTS XML: it has no <table> element")
    return Document(tables, root)


def find_in_tree(root: _Element) -> list[Found]:
    """The tables alone; none if the XML is of another kind."""
    return within_limit(_found(t) for t in root.iter("table") if t.find("row/cell[@text]") is not None)


def _found(table: _Element) -> Found:
    layout = Layout()
    layout.add([[_cell(cell) for cell in row.iterfind("cell")] for row in table.iterfind("row")])
    return Found(
        layout.rows,
        layout.spans,
        name=table.get("id", ""),
        caption=_texts(table, "caption"),
        legend=_texts(table, "legend"),
        line=table.sourceline,
        elements=[table],
    )


def _cell(cell: _Element) -> Cell:
    row, col = count(cell.get("row-start"), 0), count(cell.get("col-start"), 0)
    n_rows = count(cell.get("row-end"), row) - row + 1
    n_cols = count(cell.get("col-end"), col) - col + 1
    return Cell(cell.get("text", ""), max(n_rows, 1), max(n_cols, 1), col)


def _texts(table: _Element, name: str) -> str:
    return " ".join(" ".join(part.get("text", "") for part in table.iterfind(name)).split())


def _annotated(found: Found) -> AnnotatedTable:
    (table,) = found.elements
    if not found.has_text():
        raise InputError(f"line {table.sourceline}: the table {found.name!r} is empty")
    cells: dict[Position, _Element] = {}
    for number, row in enumerate(table.iterfind("row")):
        col = -1
        for cell in row.iterfind("cell"):
            col = max(count(cell.get("col-start"), 0), col + 1)
            cells[number, col] = cell

    gold: defaultdict[str, defaultdict[str, set[Position]]] = defaultdict(lambda: defaultdict(set))
    for position, cell in cells.items():
        for mark in cell.iterfind("evidence"):
            if kind := mark.get("type"):
                relevant = gold[mark.get("statement_id", "")][mark.get("version", "")]
                if kind == "relevant":
                    relevant.add(position)

    statements = []
    for element in table.iterfind("statements/statement"):
        id, label = element.get("id", ""), element.get("type") or None
        if label not in (None, "entailed", "refuted", "unknown"):
            raise InputError(f"line {element.sourceline}: {label!r} is not entailed, refuted or unknown")
        versions = tuple(frozenset(relevant) for _, relevant in sorted(gold[id].items()))
        statements.append(Statement(id, " ".join(element.get("text", "").split()), label, versions, element))
    return AnnotatedTable(found.name, found.table(), tuple(statements), cells)
