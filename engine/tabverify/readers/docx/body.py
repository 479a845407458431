"""The paragraphs and tables of a Word document, as HTML."""

import re
from collections.abc import Iterator
from html import escape

from lxml.etree import _Element

from tabverify.readers.docx.lists import Lists
from tabverify.readers.docx.runs import paragraph_html
from tabverify.readers.docx.settings import Styles, find, is_on, own, setting, value, within
from tabverify.readers.layout import count
from tabverify.readers.markup.elements import tag

_HEADING = re.compile(r"heading([1-6])|title")


class Body:
    def __init__(self, styles: Styles, lists: Lists) -> None:
        self._styles = styles
        self._lists = lists

    def blocks(self, parent: _Element) -> Iterator[str]:
        for block in within(parent, "p", "tbl"):
            if tag(block) == "tbl":
                yield self._table(block)
                continue
            yield self._paragraph(block)
            for box in within(block, "txbxContent"):
                yield from self.blocks(box)

    def _paragraph(self, paragraph: _Element) -> str:
        id = setting(paragraph, "pPr", "pStyle") or ""
        style = self._styles.name(id)
        text = paragraph_html(paragraph, self._styles)
        if style.startswith(("toc", "tableoffigures")) or (
            not text and find(paragraph, "pPr", "rPr", "del") is not None
        ):
            return ""
        properties = self._styles.of_style(id, "pPr") | own(paragraph, "pPr")
        listed = "numPr" in properties and setting(properties["numPr"], "numId") != "0"
        number = self._lists.next_number(properties["numPr"]) if listed else ""
        level = count(value(properties, "outlineLvl"), 9) + 1
        if heading := _HEADING.fullmatch(style):
            level = int(heading[1] or 1)
        name = f"h{level}" if level <= 6 else "li" if listed or style.startswith("list") else "p"
        return f'<{name} data-number="{escape(number)}">{text}</{name}>'

    def _table(self, table: _Element) -> str:
        rows: list[tuple[str, list[list]]] = []  # the cells' tag; for each cell its content, rows and columns
        above: dict[int, list] = {}  # by column, the cell that a vertical merge would continue
        for row in within(table, "tr"):
            if find(row, "trPr", "del") is not None or is_on(setting(row, "trPr", "hidden")):
                continue
            col = count(setting(row, "trPr", "gridBefore"), 0)
            cells: list[list] = [["", 1, col]] if col else []
            for cell in within(row, "tc"):
                width = count(setting(cell, "tcPr", "gridSpan"), 1) or 1
                if setting(cell, "tcPr", "vMerge") in ("", "continue") and col in above:
                    above[col][1] += 1
                elif setting(cell, "tcPr", "hMerge") in ("", "continue") and cells:
                    cells[-1][2] += width
                else:
                    deleted = find(cell, "tcPr", "cellDel") is not None
                    above[col] = ["" if deleted else "".join(self.blocks(cell)), 1, width]
                    cells.append(above[col])
                col += width
            rows.append(("th" if is_on(setting(row, "trPr", "tblHeader")) else "td", cells))
        written = (
            "".join(
                f"<{name} rowspan={height} colspan={width}>{text}</{name}>" for text, height, width in cells
            )
            for name, cells in rows
        )
        return f"<table>{''.join(f'<tr>{row}</tr>' for row in written)}</table>"
