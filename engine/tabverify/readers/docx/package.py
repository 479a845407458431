"""Word documents, rewritten as HTML, so that one reader finds captions, notes and merged cells."""

import zipfile
import zlib

from tabverify.errors import InputError
from tabverify.readers.document import Document, Place, written_out
from tabverify.readers.docx.body import Body
from tabverify.readers.docx.lists import Lists
from tabverify.readers.docx.settings import Styles
from tabverify.readers.markup.elements import tag
from tabverify.readers.markup.prose import read_html
from tabverify.readers.source import parse_xml
from tabverify.readers.xlsx import open_archive

_PARTS = ("word/styles.xml", "word/numbering.xml", "word/footnotes.xml", "word/endnotes.xml")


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
            styles, numbering, *notes = (
                parse_xml(archive.read(name) if name in archive.namelist() else b"<none/>") for name in _PARTS
            )
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, LookupError, ValueError, EOFError, RuntimeError) as error:
        raise InputError(f"not a DOCX document, or a damaged one: {' '.join(str(error).split())}") from None
    if tag(body) != "document":
        raise InputError("not a DOCX document: it holds another kind of Office file")
    writer = Body(Styles(styles), Lists(numbering))
    html = "".join(block for root in (body, *notes) for block in writer.blocks(root))
    return Document(*written_out(read_html(html).parts), regions=[(0, Place())])
