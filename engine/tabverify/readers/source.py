"""From a path to bytes, text or an element tree, within the limits and without fetching anything."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from tabverify import limits
from tabverify.errors import InputError, LimitError, MissingFileError

if TYPE_CHECKING:
    from lxml.etree import _Element

StrPath = str | os.PathLike[str]
_LEADING_SPACE = re.compile(r"\A\s+(?=<\?xml)")  # left by pasting; XML forbids it
_DOCUMENT_END = re.compile(r"</(?:body|html)>", re.I)
SAFE_XML: dict[str, Any] = {"resolve_entities": False, "load_dtd": False, "no_network": True}


@contextmanager
def naming(path: StrPath) -> Iterator[None]:
    """Put the file's name before the message of an input error."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{os.fspath(path)}: {error}") from None


def read_bytes(path: StrPath) -> bytes:
    try:
        with open(path, "rb") as file:
            limits.check_bytes(os.fstat(file.fileno()).st_size)
            data = file.read(limits.MAX_BYTES + 1)  # a pipe has no size
    except FileNotFoundError:
        raise MissingFileError(f"no such file: {os.fspath(path)}") from None
    except OSError as error:
        raise InputError(f"cannot read the file: {error.strerror}") from None
    limits.check_bytes(len(data))
    return data


def decode(data: bytes, encoding: str = "utf-8") -> str:
    advice = "name its encoding with --encoding, such as cp1252 or utf-16"
    try:
        text = data.decode(encoding)
    except LookupError:
        raise InputError(f"--encoding {encoding!r} is not a known text encoding") from None
    except UnicodeError:
        raise InputError(f"the file is not {encoding} text: {advice}") from None
    if "\0" in text:
        raise InputError(f"the file holds NUL bytes, so it is not {encoding} text: {advice}")
    return text.removeprefix("\ufeff")


def parse_xml(source: str | bytes) -> _Element:
    from lxml import etree

    parser = etree.XMLParser(encoding="utf-8" if isinstance(source, str) else None, **SAFE_XML)
    try:
        root = etree.fromstring(
            _utf8(_LEADING_SPACE.sub("", source, 1)) if isinstance(source, str) else source, parser
        )
    except etree.XMLSyntaxError as error:
        message = " ".join(error.msg.split())
        if "depth" in message:
            raise too_deep() from None
        raise InputError(f"malformed XML: {message}") from None
    return _within_depth(root)


def parse_html(text: str) -> _Element:
    from lxml import etree

    parser = etree.HTMLParser(encoding="utf-8", no_network=True, collect_ids=False, huge_tree=True)
    # Browsers read on after </html>, and libxml2 does not. The first tag gives an empty document a root.
    root = etree.fromstring(_utf8("<html>" + _DOCUMENT_END.sub("", text)), parser)
    # libxml2 drops the rest of a document at a fatal error, and says so only in its log.
    for error in parser.error_log.filter_from_fatals():
        if "depth" in error.message:
            raise too_deep()
        raise InputError(f"unreadable HTML at line {error.line}: {' '.join(error.message.split())}")
    return _within_depth(root)


def _within_depth(root: _Element) -> _Element:
    if root.xpath(f"boolean({'/*' * (limits.MAX_DEPTH + 1)})"):
        raise too_deep()
    return root


def too_deep() -> LimitError:
    return LimitError(f"the input is nested deeper than the limit of {limits.MAX_DEPTH} levels")


def _utf8(text: str) -> bytes:
    return text.encode("utf-8", "replace")  # JSON can carry half a surrogate pair
