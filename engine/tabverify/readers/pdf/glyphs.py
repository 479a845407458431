"""The characters and lines of each page, from PDFium."""

import ctypes
import math
import re
import threading
from collections import defaultdict
from collections.abc import Generator, Iterator
from contextlib import closing
from itertools import pairwise
from typing import Any, NamedTuple

from tabverify.errors import InputError, LimitError, MissingExtraError
from tabverify.readers.pdf.page import Glyph, Rule
from tabverify.readers.symbols import as_shown

try:
    import pypdfium2 as pdfium
    from pypdfium2 import raw
except ImportError:
    raise MissingExtraError("PDF", "pdf") from None

MAX_PAGES = 3_000
MAX_PAGE_CHARACTERS = 100_000
_MOST_OBJECTS = 50_000  # any more are a drawing, whose lines rule no table
_STAMP = 150  # characters: scanners add a page number or a line of their own
_THIN = 3.0
_SPACE = 0.27  # of the font's size
_BOLD = re.compile(rb"bold|black|heavy|demi|-medi|cmbx|sfbx", re.I)
_PDFIUM = threading.Lock()  # it may not be called from two threads at once


class Sheet(NamedTuple):
    """The text of a page that runs in one direction, turned upright."""

    number: int
    height: float
    glyphs: list[Glyph]
    rules: list[Rule]
    is_picture: bool = False  # an image covers most of the page, and there is next to no text


def sheets(data: bytes) -> Generator[Sheet, None, None]:
    """At least one for each page."""
    with _PDFIUM:
        try:
            with closing(pdfium.PdfDocument(data)) as document:
                if len(document) > MAX_PAGES:
                    raise LimitError(f"the PDF has more pages than the limit of {MAX_PAGES:,}")
                for index in range(len(document)):
                    with closing(document[index]) as page:
                        yield from _sheets(page, index + 1)
        except pdfium.PdfiumError as error:
            if "password" in str(error):
                raise InputError("the PDF has a password: save a copy without one") from None
            raise InputError("not a PDF, or a damaged one") from None


def _sheets(page: Any, number: int) -> Iterator[Sheet]:
    left, bottom, right, top = page.get_bbox()
    width, height = right - left, top - bottom
    # For each quarter turn of the text, the matrix that makes it upright with y running down.
    uprights = [
        pdfium.PdfMatrix(1, 0, 0, -1, -left, top),
        pdfium.PdfMatrix(0, 1, 1, 0, -bottom, -left),
        pdfium.PdfMatrix(-1, 0, 0, 1, right, -bottom),
        pdfium.PdfMatrix(0, -1, -1, 0, top, right),
    ]
    with closing(page.get_textpage()) as text:
        if text.count_chars() > MAX_PAGE_CHARACTERS:
            raise LimitError(f"page {number} has more characters than the limit of {MAX_PAGE_CHARACTERS:,}")
        turns = _glyphs(text.raw, uprights, (left, bottom, right, top), _after_spaces(page.raw))
    is_picture = sum(map(len, turns.values())) < _STAMP and _image_area(page) > width * height / 2
    most = max(turns, key=lambda turn: len(turns[turn]), default=0)
    for turn in sorted({most, *turns}):
        if turn == most or len(turns[turn]) > 200:  # less is a stamp in the margin, or a chart's axis
            rules = list(_rules(page.raw, uprights[turn]))
            yield Sheet(number, width if turn % 2 else height, turns[turn], rules, is_picture)


def _image_area(page: Any) -> float:
    boxes = (image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE], max_depth=1))
    return sum((x1 - x0) * (y1 - y0) for x0, y0, x1, y1 in boxes)


def _address(item: Any) -> int | None:
    return ctypes.cast(item, ctypes.c_void_p).value


def _after_spaces(page: Any) -> set[int | None]:
    """The pieces of text that follow one with no ink. That is a space, which PDFium leaves out."""
    found, is_space = set(), False
    left, bottom, right, top = (ctypes.c_float() for _ in range(4))
    for index in range(raw.FPDFPage_CountObjects(page)):
        item = raw.FPDFPage_GetObject(page, index)
        if raw.FPDFPageObj_GetType(item) == raw.FPDF_PAGEOBJ_TEXT:
            if is_space:
                found.add(_address(item))
            raw.FPDFPageObj_GetBounds(item, left, bottom, right, top)
            is_space = right.value - left.value < 0.01
    return found


def _glyphs(
    text: Any, uprights: list[Any], bounds: tuple[float, ...], after_spaces: set[int | None]
) -> dict[int, list[Glyph]]:
    """By their quarter turns. Slanting text is a watermark, and text off the page is not seen."""
    turns: dict[int, list[Glyph]] = defaultdict(list)
    box, x, y = raw.FS_RECTF(), ctypes.c_double(), ctypes.c_double()
    owner, turn, size, bold, font = None, None, 0.0, False, ""
    for index in range(raw.FPDFText_CountChars(text)):
        code = raw.FPDFText_GetUnicode(text, index)
        if code <= 0x20 and raw.FPDFText_IsGenerated(text, index):
            continue
        address = _address(raw.FPDFText_GetTextObject(text, index))
        is_spaced = address != owner and address in after_spaces
        if address != owner:
            owner, (turn, size, bold, font) = address, _style(text, index)
        raw.FPDFText_GetCharOrigin(text, index, x, y)
        if turn is None or not (bounds[0] <= x.value <= bounds[2] and bounds[1] <= y.value <= bounds[3]):
            continue
        raw.FPDFText_GetLooseCharBox(text, index, box)
        start, baseline = uprights[turn].on_point(x.value, y.value)
        end = max(
            uprights[turn].on_point(box.left, box.bottom)[0], uprights[turn].on_point(box.right, box.top)[0]
        )
        if is_spaced:
            turns[turn].append(Glyph(" ", start - _SPACE * size, start, baseline, size, bold))
        turns[turn].append(Glyph(_character(code, font), start, end, baseline, size, bold))
    return turns


def _style(text: Any, index: int) -> tuple[int | None, float, bool, str]:
    matrix, name = raw.FS_MATRIX(), ctypes.create_string_buffer(128)
    raw.FPDFText_GetMatrix(text, index, matrix)
    raw.FPDFText_GetFontInfo(text, index, name, len(name), None)
    quarters = math.atan2(matrix.b, matrix.a) / (math.pi / 2)
    scale = abs(matrix.a * matrix.d - matrix.b * matrix.c) / (math.hypot(matrix.a, matrix.b) or 1)
    size = abs(raw.FPDFText_GetFontSize(text, index)) * scale
    is_straight = 0.5 < size < 1_000 and abs(quarters - round(quarters)) < 0.05
    font = name.value.decode("latin-1").rpartition("+")[2].partition("-")[0]
    return round(quarters) % 4 if is_straight else None, size, bool(_BOLD.search(name.value)), font


def _character(code: int, font: str) -> str:
    if code in (0x02, 0xAD, 0xFFFE):  # how PDFium gives a hyphen at the end of a line
        return "-"
    if 0xF000 <= code <= 0xF0FF:
        return as_shown(chr(code), font)
    if code in (0x09, 0x0A, 0x0D):
        return " "
    is_known = 0x20 <= code <= 0x10FFFF and not 0xD800 <= code <= 0xF8FF
    return chr(code) if is_known else "\ufffd"


def _rules(parent: Any, matrix: Any, is_form: bool = False) -> Iterator[Rule]:
    count, get = (
        (raw.FPDFFormObj_CountObjects, raw.FPDFFormObj_GetObject)
        if is_form
        else (raw.FPDFPage_CountObjects, raw.FPDFPage_GetObject)
    )
    for index in range(min(count(parent), _MOST_OBJECTS)):
        item = get(parent, index)
        kind = raw.FPDFPageObj_GetType(item)
        if kind in (raw.FPDF_PAGEOBJ_PATH, raw.FPDF_PAGEOBJ_FORM):
            raw.FPDFPageObj_GetMatrix(item, own := raw.FS_MATRIX())
            placed = pdfium.PdfMatrix.from_raw(own).multiply(matrix)
            yield from _path(item, placed) if kind == raw.FPDF_PAGEOBJ_PATH else _rules(item, placed, True)


def _path(path: Any, matrix: Any) -> Iterator[Rule]:
    """A rule is a stroke, or a filled shape that is thin."""
    fill, stroke, x, y = ctypes.c_int(), ctypes.c_int(), ctypes.c_float(), ctypes.c_float()
    raw.FPDFPath_GetDrawMode(path, fill, stroke)
    shapes: list[list[tuple[float, float]]] = []
    for index in range(min(raw.FPDFPath_CountSegments(path), _MOST_OBJECTS)):
        segment = raw.FPDFPath_GetPathSegment(path, index)
        kind = raw.FPDFPathSegment_GetType(segment)
        if kind == raw.FPDF_SEGMENT_BEZIERTO:
            return
        if kind == raw.FPDF_SEGMENT_MOVETO or not shapes:
            shapes.append([])
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        shapes[-1].append(matrix.on_point(x.value, y.value))
    for shape in shapes:
        for points in pairwise(shape) if stroke.value else [shape]:
            xs, ys = zip(*points, strict=True)
            sides = max(xs) - min(xs), max(ys) - min(ys)
            if min(sides) < _THIN < max(sides):
                yield Rule(min(xs), min(ys), max(xs), max(ys))
