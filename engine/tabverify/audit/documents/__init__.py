"""Documents into passages of prose and tables, with the way back to the source."""

import os
from importlib import import_module

from tabverify.audit.documents.model import Document, Passage
from tabverify.errors import InputError
from tabverify.limits import check_bytes
from tabverify.readers.source import StrPath, decode

__all__ = ["FORMATS", "Document", "Passage", "format_of", "read_document"]

# Each format's module, imported on use. Its function is read_<format>.
_MODULES = {
    "markdown": "markdown",
    "text": "markdown",
    "html": "markup",
    "xml": "markup",
    "latex": "latex",
    "docx": "docx",
}
_ALIASES = {
    **dict.fromkeys(["md", "mdx", "qmd", "rmd"], "markdown"),
    **dict.fromkeys(["htm", "xhtml"], "html"),
    **dict.fromkeys(["jats", "nxml"], "xml"),
    **{"txt": "text", "": "text", "tex": "latex", "docm": "docx"},
}
FORMATS = tuple(_MODULES)


def format_of(path: StrPath) -> str:
    extension = os.path.splitext(path)[1][1:].lower()
    if extension in ("pdf", "doc", "odt", "rtf", "pages"):
        raise InputError(f".{extension} documents are not read: save it as .docx, .html or .md")
    if extension not in _MODULES and extension not in _ALIASES:
        raise InputError(f"the file's name does not tell its format: give --format ({', '.join(FORMATS)})")
    return _ALIASES.get(extension, extension)


def read_document(content: str | bytes, format: str, encoding: str = "utf-8") -> Document:
    format = _ALIASES.get(format.lower(), format.lower())
    if format not in _MODULES:
        raise InputError(f"{format!r} is not a document format: choose from {', '.join(FORMATS)}")
    if not isinstance(content, str | bytes):
        raise InputError(f"a document must be text or bytes, not {type(content).__name__}")
    check_bytes(len(content), "the document")
    if format == "docx":
        if isinstance(content, str):
            raise InputError("a DOCX document must be given as bytes, not text")
    elif isinstance(content, bytes):
        content = decode(content, encoding)
    elif content.startswith("\ufeff"):  # the caller's offsets count it
        content = f" {content[1:]}"
    return getattr(import_module(f"{__name__}.{_MODULES[format]}"), f"read_{format}")(content)
