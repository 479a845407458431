"""A PDF's tables and prose, each with its page."""

from collections.abc import Iterator
from contextlib import closing
from functools import partial
from itertools import groupby

from tabverify.errors import InputError
from tabverify.readers import captions
from tabverify.readers.document import Document, Passage, Place, Region, Role, written_out
from tabverify.readers.found import Found, within_limit
from tabverify.readers.pdf.frames import frames_of
from tabverify.readers.pdf.furniture import remove_furniture
from tabverify.readers.pdf.glyphs import sheets
from tabverify.readers.pdf.grid import table_of
from tabverify.readers.pdf.page import Page
from tabverify.readers.pdf.paragraphs import Paragraph, Typesetting, lines_of
from tabverify.readers.pdf.regions import regions
from tabverify.readers.pdf.rows import MARKER, rows_of
from tabverify.readers.pdf.runs import runs_of

_SCAN = "a scan or a picture, with no text to read"
_GARBLED = "set in a font that does not say which characters it shows"
_LONGEST_HEADING = 150


def read_pdf(data: bytes) -> Document:
    """The document's source is its paragraphs, one a line."""
    pages, unread = _pages(data)
    remove_furniture(pages)
    stretches = list(regions([row for frame in frames_of(pages) for row in rows_of(frame)]))
    prose = [[] if is_table else lines_of(rows) for is_table, rows in stretches]
    setting = Typesetting([line for lines in prose for line in lines])
    blocks: list[Paragraph | tuple[Found, int]] = []
    for (is_table, rows), lines in zip(stretches, prose, strict=True):
        if is_table:
            blocks.append((table_of(rows), rows[0].cells[0].lines[0].page))
        for paragraph in setting.paragraphs(lines):
            if opening := _interrupted(blocks, paragraph):
                opening.lines += paragraph.lines
            else:
                blocks.append(paragraph)
    return _document(blocks, setting, unread)


def _pages(data: bytes) -> tuple[list[Page], list[str]]:
    pages: list[Page] = []
    skipped: dict[str, list[int]] = {_SCAN: [], _GARBLED: []}
    with closing(sheets(data)) as found:
        for sheet in found:
            if sum(glyph.text == "\ufffd" for glyph in sheet.glyphs) > len(sheet.glyphs) / 3:
                skipped[_GARBLED].append(sheet.number)
            elif sheet.is_picture:
                skipped[_SCAN].append(sheet.number)
            elif runs := runs_of(sheet.glyphs, sheet.rules):
                for run in runs:
                    run.page = sheet.number
                pages.append(Page(sheet.number, sheet.height, runs, sheet.rules))
    if not pages:
        cause = _GARBLED if skipped[_GARBLED] else _SCAN
        raise InputError(
            f"the PDF is {cause}: run it through OCR, or give the document that it was made from"
        )
    return pages, [f"{_listed(numbers)} left out: {why}." for why, numbers in skipped.items() if numbers]


def _listed(numbers: list[int]) -> str:
    streaks = [
        [n for _, n in streak] for _, streak in groupby(enumerate(numbers), lambda one: one[1] - one[0])
    ]
    text = ", ".join(f"{one[0]}–{one[-1]}" if len(one) > 1 else str(one[0]) for one in streaks)
    return f"Pages {text} are" if len(numbers) > 1 else f"Page {text} is"


def _interrupted(blocks: list[Paragraph | tuple[Found, int]], paragraph: Paragraph) -> Paragraph | None:
    """The paragraph that this one goes on with, past a floating table or the footnotes of a page."""
    first = paragraph.lines[0]
    if first.bold or captions.is_label(first.text) or MARKER.fullmatch(first.text.partition(" ")[0]):
        return None
    for block in reversed(blocks[-6:]):
        if not isinstance(block, Paragraph) or captions.is_label(block.lines[0].text):
            continue
        *above, last = block.lines
        if abs(last.size - first.size) < 0.02 * first.size:
            is_full = bool(above) and abs(last.right - above[-1].right) < 0.5
            goes_on = is_full or (first.text[0].islower() and last.text.count(" ") > 4)
            return block if goes_on and not block.is_ended and block is not blocks[-1] else None
    return None


def _document(
    blocks: list[Paragraph | tuple[Found, int]], setting: Typesetting, unread: list[str]
) -> Document:
    sizes = sorted({round(b.lines[0].size) for b in blocks if isinstance(b, Paragraph)}, reverse=True)
    parts: list[Passage | Found] = []
    turns: list[list[tuple[int, int]]] = []  # for each part, where in its text each page starts
    for block in blocks:
        if isinstance(block, Paragraph):
            passage, pages = _passage(block, setting, sizes)
            parts.append(passage)
            turns.append(pages)
        else:
            parts.append(block[0])
            turns.append([(0, block[1])])
    tables = [(index, part) for index, part in enumerate(parts) if isinstance(part, Found)]
    within_limit(found for _, found in tables)
    beside = partial(_beside, parts, blocks)
    captions.describe(
        [captions.Setting(found, partial(beside, at, -1), partial(beside, at, 1)) for at, found in tables]
    )
    source, parts = written_out(parts)
    places: list[Region] = [
        (part.start + offset, Place(page=page))
        for part, pages in zip(parts, turns, strict=True)
        for offset, page in pages
    ]
    return Document(source, parts, unread, places or [(0, Place(page=1))])


def _passage(
    paragraph: Paragraph, setting: Typesetting, sizes: list[int]
) -> tuple[Passage, list[tuple[int, int]]]:
    first = paragraph.lines[0]
    marker, _, text = first.text.partition(" ")
    # "(1)" and "*" stay in the text: they may open a table's note.
    if not (text and MARKER.fullmatch(marker)) or captions.is_note(marker):
        marker, text = "", first.text
    pages = [(0, first.page)]
    for line in paragraph.lines[1:]:
        text = setting.joined(text, line.text)
        if line.page != pages[-1][1]:
            pages.append((len(text) - len(line.text), line.page))
    is_large = first.size > 1.1 * setting.size
    is_bold = all(line.bold for line in paragraph.lines) and first.size > 0.95 * setting.size
    role: Role = "item" if marker else "paragraph"
    if captions.is_label(text):
        role = "caption"
    elif len(text) < _LONGEST_HEADING and (is_large or is_bold) and not text.endswith((".", ":", ",")):
        role = "heading"
    level = min(sizes.index(round(first.size)) + 1, 6) if role == "heading" else 0
    return Passage(text, 0, 0, role, level, marker if any(map(str.isalnum, marker)) else ""), pages


def _beside(parts: list[Passage | Found], blocks: list, index: int, step: int) -> Iterator[captions.Block]:
    index += step
    while 0 <= index < len(parts) and isinstance(part := parts[index], Passage):
        yield captions.Block(part.text, part.role == "heading", blocks[index].lines[0].bold, index)
        index += step
