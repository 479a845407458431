"""Tables in HTML, JATS and CALS.

One reader serves all three, because publishers mix them: JATS wraps either table model, and CALS
turns up with its rows renamed to `tr`.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from lxml.etree import _Element

from tabverify.readers import captions, semtabfact
from tabverify.readers.found import Found, within_limit
from tabverify.readers.layout import Cell, Layout, count
from tabverify.readers.markup.elements import (
    CELLS,
    FOOTNOTES,
    children,
    emphasised,
    gone,
    is_in_cell,
    tag,
    text_of,
    unseen,
)
from tabverify.readers.markup.styles import apply_sheets
from tabverify.readers.source import parse_html, parse_xml

_TABLES = ("table", "informaltable", "array")
_WRAPPERS = ("table-wrap", "figure")
_ROWS = ("tr", "row")
_CAPTIONS = ("caption", "figcaption", "title")
_NOTES = ("table-wrap-foot", "legend", "table-footnote", "attrib", "source")
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_GROUPS = ("thead", "tbody", "tfoot")

Columns = dict[str, tuple[int, int]]  # a CALS column or span name -> its first and last column


def find_html(text: str) -> list[Found]:
    return find_in_tree(styled_html(text))


def styled_html(text: str) -> _Element:
    root = parse_html(text)
    apply_sheets(root)
    return root


def find_xml(text: str) -> list[Found]:
    root = parse_xml(text)
    return semtabfact.find_in_tree(root) or find_in_tree(root)


def find_in_tree(root: _Element) -> list[Found]:
    """Every table under an element of `parse_html` or `parse_xml`, in document order."""
    tables = within_limit(_tables(root))
    loose = [found for found in tables if tag(wrapper_of(found.elements[0])) != "table-wrap"]
    outers = (_outermost(wrapper_of(found.elements[0])) for found in loose)
    settings = [
        captions.Setting(
            found, partial(_blocks, outer, preceding=True), partial(_blocks, outer, preceding=False)
        )
        for found, outer in zip(loose, outers, strict=True)
    ]
    for found, blocks in zip(loose, captions.describe(settings), strict=True):
        found.elements = [*found.elements, *(block.origin for block in blocks)]
    return tables


def is_hidden(table: _Element) -> bool:
    return any(map(unseen, (table, *table.iterancestors())))


def _tables(root: _Element) -> Iterator[Found]:
    described: dict[_Element, Found] = {}  # by wrapper: the panels of one figure share its caption
    for element in root.iter("{*}tgroup", *(f"{{*}}{name}" for name in _TABLES)):
        if tag(element) == "tgroup" and any(tag(up) in _TABLES for up in element.iterancestors()):
            continue
        if _is_layout(element) or is_hidden(element):
            continue
        found = _read_grid(element)
        if found.has_text():
            wrapper = wrapper_of(element)
            if wrapper in described:
                found = replace(
                    described[wrapper], rows=found.rows, spans=found.spans, header_rows=found.header_rows
                )
                found.caption = text_of(*children(element, *_CAPTIONS)) or found.caption
            else:
                _describe(found, element, wrapper)
                described[wrapper] = found
            found.line, found.elements = element.sourceline, [element, *found.elements[1:]]
            yield found


def wrapper_of(table: _Element) -> _Element:
    """The element that holds a table with its caption, or else the table."""
    return next((up for up in table.iterancestors() if tag(up) in _WRAPPERS), table)


def _is_layout(table: _Element) -> bool:
    """A table that only positions another: it holds one, and has no header cells of its own."""
    if next(table.iterdescendants("{*}table"), None) is None:
        return False
    groups = list(_groups(table))
    cells = [cell for _, rows in groups for row in rows for cell in _cells(row)]
    return not (any(kind == "thead" for kind, _ in groups) or any(tag(c) in ("th", "entry") for c in cells))


def _groups(parent: _Element, kind: str = "tbody") -> Iterator[tuple[str, list[_Element]]]:
    """Runs of rows, each with the kind of group it is in. Wrappers such as `form` are seen through."""
    rows: list[_Element] = []
    if children(parent, *CELLS):  # browsers supply a missing `tr`
        rows.append(parent)
    for child in parent:
        name = tag(child)
        if unseen(child):
            if name in _ROWS and not gone(child):
                rows.append(child)
        elif name in _ROWS:
            rows.append(child)
        elif len(child) and name not in (*_TABLES, *CELLS, *_CAPTIONS, *_NOTES):
            inner = list(_groups(child, name if name in _GROUPS else kind))
            if inner and rows:
                yield kind, rows
                rows = []
            yield from inner
    if rows:
        yield kind, rows


def _cells(row: _Element) -> Iterator[_Element]:
    for child in row:
        name = tag(child)
        if name in CELLS:
            if not gone(child):
                yield child
        elif name not in (*_TABLES, *_ROWS, *_GROUPS):
            yield from _cells(child)


def _read_grid(table: _Element) -> Found:
    layout = Layout()
    header: list[int] = []
    for part in children(table, "tgroup") or [table]:
        columns = _columns(part)
        # A footer is shown last wherever it is written.
        for kind, rows in sorted(_groups(part), key=lambda group: group[0] == "tfoot"):
            # A CALS head or foot may name the columns anew.
            group = rows[0].getparent()
            names = columns | _columns(group) if group is not None and group is not part else columns
            numbers = layout.add([_row(row, names) for row in rows])
            if kind == "thead" and numbers.start == len(header):
                header += numbers
            elif numbers.start == 0:
                header += numbers[: _leading_th_rows(rows)]
    return Found(layout.rows, layout.spans, header or None)


def _leading_th_rows(rows: list[_Element]) -> int:
    """How many rows at the top have `th` for every cell with text, down to the last with several cells."""
    n_header = 0
    for number, row in enumerate(rows):
        names = [tag(cell) for cell in _cells(row) if tag(cell) == "th" or text_of(cell)]
        if set(names) - {"th"}:
            return n_header
        if len(names) > 1:  # a lone `th` is a title or opens a section
            n_header = number + 1
    return 0  # `th` throughout marks nothing


def _columns(tgroup: _Element) -> Columns:
    columns: Columns = {}
    col = -1
    for spec in children(tgroup, "colspec"):
        col = max(count(spec.get("colnum"), col + 2), 1) - 1
        columns[spec.get("colname", "")] = (col, col)
    columns.pop("", None)
    for spec in children(tgroup, "spanspec"):
        first, last = columns.get(spec.get("namest", "")), columns.get(spec.get("nameend", ""))
        if first and last and spec.get("spanname"):
            columns[spec.get("spanname", "")] = (first[0], last[1])
    return columns


def _row(row: _Element, columns: Columns) -> list[Cell]:
    """A cell that is invisible or struck out keeps its place."""
    blank = unseen(row)
    return [_cell(cell, "" if blank or unseen(cell) else text_of(cell), columns) for cell in _cells(row)]


def _cell(element: _Element, text: str, columns: Columns) -> Cell:
    get = element.get
    n_rows = count(get("rowspan"), count(get("morerows"), 0) + 1)
    place = columns and columns.get(get("namest") or get("spanname") or get("colname") or "")
    if not place:
        return Cell(text, n_rows, count(get("colspan"), 1) or 1)
    last = columns.get(get("nameend", ""), place)[1]
    return Cell(text, n_rows, max(last - place[0] + 1, count(get("colspan"), 1), 1), place[0])


def _describe(found: Found, table: _Element, wrapper: _Element) -> None:
    """Fill in the name, caption and notes that the table or its wrapper holds."""
    owners = [table] if wrapper is table else [wrapper, table]
    labels = [part for owner in owners for part in children(owner, "label")]
    titles = [part for owner in owners for part in children(owner, *_CAPTIONS)]
    notes = [part for owner in owners for part in children(owner, *_NOTES)]
    notes += filter(is_in_cell, table.iter(*(f"{{*}}{name}" for name in FOOTNOTES)))
    name, found.caption = captions.split_label(text_of(*titles))
    found.name = text_of(*labels).rstrip(".: ") or name
    found.legend = text_of(*notes)
    found.id = next(filter(None, (_id(owner) for owner in owners)), "")
    found.elements = owners[::-1]


def _id(element: _Element) -> str:
    return element.get("id") or element.get("{http://www.w3.org/XML/1998/namespace}id") or ""


def _outermost(element: _Element) -> _Element:
    """The element, or the `div`s that hold nothing else."""
    while (up := element.getparent()) is not None and tag(up) in ("div", "center"):
        if element.getprevious() is not None or element.getnext() is not None:
            break
        element = up
    return element


def _blocks(start: _Element, preceding: bool) -> Iterator[captions.Block]:
    """The blocks of text beside an element, nearest first."""
    for element in start.itersiblings(preceding=preceding):
        name = tag(element)
        if name in ("", "br", "hr", "a") or unseen(element):
            continue
        if next(element.iter("{*}table", "{*}tgroup"), None) is not None:
            return
        if text := text_of(element):
            yield captions.Block(text, name in _HEADINGS, emphasised(element), element)
