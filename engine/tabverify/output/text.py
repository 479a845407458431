"""Users' text, made safe for a terminal or a page."""

import html
import re

# Control codes, and the marks that reverse the text after them.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_NOT_TEXT = re.compile("[\x00\ud800-\udfff]")


def escape(text: str) -> str:
    return html.escape(_NOT_TEXT.sub("\ufffd", text))


def printable(text: str) -> str:
    """The text on one line, with whatever a terminal would obey written out as an escape."""
    return _UNSAFE.sub(lambda found: " " if found[0] in "\t\n\r" else ascii(found[0])[1:-1], text)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
