"""Workbooks: each visible sheet, with merged cells, and values both as displayed and as stored.

The sheets are streamed through lxml. openpyxl's loader either loses merged cells and superscripts
(read-only mode) or builds an object for every merged cell before a limit can be applied, and it takes a
formula that was never calculated for a blank.
"""

import io
import math
import posixpath
import zipfile
import zlib
from collections.abc import Iterator
from datetime import datetime

from lxml import etree
from lxml.etree import _Element
from openpyxl.styles.numbers import BUILTIN_FORMATS
from openpyxl.utils.cell import coordinate_to_tuple, get_column_letter, range_boundaries
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, to_excel
from openpyxl.utils.escape import unescape

from tabverify.errors import InputError, LimitError
from tabverify.limits import check_bytes, check_cells, check_span
from tabverify.readers import number_formats
from tabverify.readers.found import Found, Span, within_limit
from tabverify.readers.scripts import superscript
from tabverify.readers.source import SAFE_XML, parse_xml

_MAX_RATIO, _SMALL = 200, 8 * 2**20  # real sheets compress 5 to 50 times
_DAMAGE = (zipfile.BadZipFile, zlib.error, etree.XMLSyntaxError, LookupError, ValueError, TypeError)
_FORMATS = {
    **BUILTIN_FORMATS,
    44: '"$"#,##0.00;"$"(#,##0.00);"$"-',  # openpyxl's lacks its semicolons
    # East Asian and Thai dates and times. Their codes depend on the language; 34, 35, 52, 53, 55 and 56 are
    # times in Chinese and dates in Japanese or Korean.
    **dict.fromkeys([*range(27, 32), 36, 50, 51, 54, 57, 58, *range(71, 75), 81], "yyyy-mm-dd"),
    **dict.fromkeys([34, 35, 52, 53, 55, 56], "[<1]h:mm:ss;yyyy-mm-dd"),
    **{32: "h:mm", 33: "h:mm:ss", 75: "h:mm", 76: "h:mm:ss", 77: "yyyy-mm-dd h:mm"},
}


def open_archive(data: bytes) -> zipfile.ZipFile:
    """A zipped Office file, refused if it would expand past the limits. zipfile enforces declared sizes."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    size = sum(member.file_size for member in archive.infolist())
    check_bytes(size, "the file, once expanded,")
    if size > max(_SMALL, _MAX_RATIO * len(data)):
        raise LimitError(f"the file expands past the limit of {_MAX_RATIO} times its size")
    return archive


def find_xlsx(data: bytes) -> list[Found]:
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("the workbook has a password or is an old .xls: save it as a plain .xlsx")
    try:
        with open_archive(data) as archive:
            return within_limit(_Workbook(archive).sheets())
    except InputError:
        raise
    except (*_DAMAGE, EOFError, RuntimeError, OverflowError) as error:
        raise InputError(f"not an XLSX workbook, or a damaged one: {' '.join(str(error).split())}") from None


class _Workbook:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        path = dict(self._links("").values())["officeDocument"]
        self._root = parse_xml(archive.read(path))
        self._parts = self._links(path)
        by_kind = dict(self._parts.values())
        strings = self._stream(by_kind["sharedStrings"], "si") if "sharedStrings" in by_kind else ()
        self._strings = [_string(item) for item in strings]
        self._codes = _format_codes(parse_xml(archive.read(by_kind["styles"]))) if "styles" in by_kind else {}
        mac = any(p.get("date1904") in ("1", "true") for p in self._root.iterfind("{*}workbookPr"))
        self._epoch = MAC_EPOCH if mac else WINDOWS_EPOCH
        # XlsxWriter saves 0 for each formula, and asks for a calculation on opening.
        self._stale = any(p.get("fullCalcOnLoad") in ("1", "true") for p in self._root.iterfind("{*}calcPr"))
        self._n_chars = 0

    def _links(self, part: str) -> dict[str, tuple[str, str]]:
        """The kind and path of each part that this one refers to, by id."""
        folder, name = posixpath.split(part)
        links = parse_xml(self._archive.read(posixpath.join(folder, "_rels", f"{name}.rels")))
        return {
            link.get("Id", ""): (
                link.get("Type", "").rpartition("/")[2],
                posixpath.normpath(posixpath.join(folder, link.get("Target", ""))).lstrip("/"),
            )
            for link in links.iterfind("{*}Relationship")
        }

    def _stream(self, path: str, *names: str) -> Iterator[_Element]:
        with self._archive.open(path) as file:
            for _, element in etree.iterparse(file, tag=[f"{{*}}{name}" for name in names], **SAFE_XML):
                yield element
                element.clear()
                while element.getprevious() is not None:
                    del element.getparent()[0]

    def sheets(self) -> Iterator[Found]:
        for sheet in self._root.iterfind("{*}sheets/{*}sheet"):
            link = "".join(value for key, value in sheet.items() if key.endswith("}id"))
            kind, path = self._parts.pop(link, ("", ""))
            if kind == "worksheet" and sheet.get("state", "visible") == "visible":
                yield self._sheet(path, sheet.get("name", ""))

    def _sheet(self, path: str, name: str) -> Found:
        rows: list[list[str]] = []
        merges = []
        number = width = 0
        for element in self._stream(path, "row", "mergeCell"):
            if ref := element.get("ref"):
                merges.append(ref)
                continue
            number = int(element.get("r", number + 1))
            if row := self._row(element, number, name):  # rows that only carry a style are not the table's
                width = max(width, len(row))
                check_cells(number, width)
                rows += [[] for _ in range(number - len(rows))]
                rows[number - 1] = row
        return Found(rows, list(_spans(merges, len(rows), width)), name=name)

    def _row(self, element: _Element, number: int, sheet: str) -> list[str]:
        row: list[str] = []
        col = 0
        for cell in element.iterchildren("{*}c"):
            ref = cell.get("r")
            col = coordinate_to_tuple(ref)[1] if ref else col + 1
            text = self._text(cell) if len(cell) else ""
            if text is None:
                raise InputError(
                    f"the formula in {get_column_letter(col)}{number} of sheet {sheet!r} has no saved value: "
                    "open the workbook in a spreadsheet and save it"
                )
            if text:
                row += [""] * (col - len(row))
                row[col - 1] = text
                self._n_chars += len(text)  # one long shared string can stand in every cell
        check_bytes(self._n_chars, "the workbook's text")
        return row

    def _text(self, cell: _Element) -> str | None:
        kind = cell.get("t", "n")
        parts = {str(part.tag).rpartition("}")[2]: part for part in cell}
        if "is" in parts:
            return _string(parts["is"])
        value = parts["v"].text if "v" in parts else None
        if not value or (value == "0" and "f" in parts and self._stale):
            return None if "f" in parts and kind != "str" else ""
        if kind == "s":
            return self._strings[int(value)]
        if kind == "b":
            return "TRUE" if value in ("1", "true") else "FALSE"
        if kind not in ("n", "d"):
            return unescape(value)
        number = (
            float(value) if kind == "n" else to_excel(datetime.fromisoformat(value.rstrip("Z")), self._epoch)
        )
        code = self._codes.get(cell.get("s", "0"), "General")
        return number_formats.cell(number, code, self._epoch) if math.isfinite(number) else ""


def _string(item: _Element) -> str:
    """Plain or rich text. Phonetic guides are left out, as they are on the screen."""
    parts = []
    for text in item.iter("{*}t"):
        run = text.getparent()
        if run is item or run is None:
            parts.append(text.text or "")
        elif str(run.tag).endswith("}r"):
            raised = run.find("{*}rPr/{*}vertAlign[@val='superscript']") is not None
            parts.append(superscript(text.text or "") if raised else text.text or "")
    return unescape("".join(parts))


def _format_codes(styles: _Element) -> dict[str, str]:
    """The number format of each cell style, by the style's number as a cell writes it."""
    custom = {f.get("numFmtId"): f.get("formatCode") for f in styles.iterfind("{*}numFmts/{*}numFmt")}
    ids = [style.get("numFmtId", "0") for style in styles.iterfind("{*}cellXfs/{*}xf")]
    return {str(i): custom.get(id) or _FORMATS.get(int(id), "General") for i, id in enumerate(ids)}


def _spans(merges: list[str], height: int, width: int) -> Iterator[Span]:
    """Merged ranges, cut to the cells in use: a title is often merged across the whole sheet."""
    for ref in merges:
        left, top, right, bottom = range_boundaries(ref)
        row, col = (top or 1) - 1, (left or 1) - 1
        if row < height and col < width:
            n_rows, n_cols = min(bottom or height, height) - row, min(right or width, width) - col
            check_span(n_rows, n_cols)
            yield row, col, n_rows, n_cols
