"""Word documents, rewritten as HTML, so that one reader finds captions, notes and merged cells."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from html import escape

from lxml.etree import _Element

from tabverify.errors import InputError
from tabverify.readers.document import Document, Place, written_out
from tabverify.readers.elements import tag
from tabverify.readers.layout import count
from tabverify.readers.markup.prose import read_html
from tabverify.readers.source import parse_xml
from tabverify.readers.xlsx import open_archive

# Deleted and moved-away revisions, field codes, and the copy of a text box that is kept for old readers.
_UNSEEN = {"del", "moveFrom", "instrText", "Fallback", "pPr", "rPr", "txbxContent"}
_CHARACTERS = {"tab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-"}
_SCRIPTS = {"superscript": "sup", "subscript": "sub"}
_HEADING = re.compile(r"heading ?([1-6])|title", re.I)


def read_docx(data: bytes) -> Document:
    """The document's source is its paragraphs, one a line."""
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("the document has a password or is an old .doc: save it as a plain .docx")
    try:
        with open_archive(data) as archive:
            links = {
                link.get("Type", "").rpartition("/")[2]: link
                for link in parse_xml(archive.read("_rels/.rels"))
            }
            body = parse_xml(archive.read(links["officeDocument"].get("Target", "").lstrip("/")))
            styles, *notes = (
                parse_xml(archive.read(name) if name in archive.namelist() else b"<none/>")
                for name in ("word/styles.xml", "word/footnotes.xml", "word/endnotes.xml")
            )
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, LookupError, ValueError, EOFError, RuntimeError) as error:
        raise InputError(f"not a DOCX document, or a damaged one: {' '.join(str(error).split())}") from None
    if tag(body) != "document":
        raise InputError("not a DOCX document: it holds another kind of Office file")
    # A style's id is in the author's language, but the names of built-in styles are always English.
    names = {
        _attribute(style, "styleId"): _setting(style, "name") or "" for style in styles.iterfind("{*}style")
    }
    parts = read_html("".join(block for root in (body, *notes) for block in _blocks(root, names))).parts
    return Document(*written_out(parts), regions=[(0, Place())])


def _attribute(element: _Element, name: str) -> str:
    """By its local name: the strict and transitional formats differ in their namespace."""
    return next((value for key, value in element.items() if key.rpartition("}")[2] == name), "")


def _setting(element: _Element, *path: str) -> str | None:
    found = element.find("/".join(f"{{*}}{name}" for name in path))
    return None if found is None else _attribute(found, "val")


def _is_on(element: _Element, *path: str) -> bool:
    return _setting(element, *path) not in (None, "0", "false", "off")


def _within(parent: _Element, *names: str) -> Iterator[_Element]:
    """The nearest descendants of these names, seen through content controls, links and insertions."""
    for child in parent:
        if tag(child) in names:
            yield child
        elif tag(child) not in _UNSEEN:
            yield from _within(child, *names)


def _blocks(parent: _Element, styles: dict[str, str]) -> Iterator[str]:
    for block in _within(parent, "p", "tbl"):
        if tag(block) == "tbl":
            yield _table(block, styles)
            continue
        style = _setting(block, "pPr", "pStyle") or ""
        style = styles.get(style, style)
        if heading := _HEADING.fullmatch(style):
            name = f"h{heading[1] or 1}"
        else:
            name = "li" if block.find("{*}pPr/{*}numPr") is not None or style.startswith("List") else "p"
        if not style.lower().startswith("toc"):
            yield f"<{name}>{''.join(map(_run, _within(block, 'r')))}</{name}>"
        for box in _within(block, "txbxContent"):
            yield from _blocks(box, styles)


def _run(run: _Element) -> str:
    if _is_on(run, "rPr", "vanish"):
        return ""
    text = "".join(
        escape(part.text or "") if tag(part) == "t" else _CHARACTERS.get(tag(part), "") for part in run
    )
    name = _SCRIPTS.get(_setting(run, "rPr", "vertAlign") or "", "b" if _is_on(run, "rPr", "b") else "")
    return f"<{name}>{text}</{name}>" if name else text


def _table(table: _Element, styles: dict[str, str]) -> str:
    rows: list[tuple[str, list[list]]] = []  # the cells' tag; for each cell its content, rows and columns
    above: dict[int, list] = {}  # by column, the cell that a vertical merge would continue
    for row in _within(table, "tr"):
        if row.find("{*}trPr/{*}del") is not None:
            continue
        col = count(_setting(row, "trPr", "gridBefore"), 0)
        cells = [["", 1, col]] if col else []
        for cell in _within(row, "tc"):
            width = count(_setting(cell, "tcPr", "gridSpan"), 1) or 1
            if _setting(cell, "tcPr", "vMerge") in ("", "continue") and col in above:
                above[col][1] += 1
            else:
                above[col] = ["".join(_blocks(cell, styles)), 1, width]
                cells.append(above[col])
            col += width
        rows.append(("th" if _is_on(row, "trPr", "tblHeader") else "td", cells))
    written = (
        "".join(f"<{name} rowspan={height} colspan={width}>{text}</{name}>" for text, height, width in cells)
        for name, cells in rows
    )
    return f"<table>{''.join(f'<tr>{row}</tr>' for row in written)}</table>"
