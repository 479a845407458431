"""JSON Lines from a file or a pipe, in chunks, each handed on as soon as it has arrived."""

import os
import select
import stat
from collections.abc import Iterator
from io import BufferedIOBase
from typing import NamedTuple

from tabverify import limits

_BLOCK = 2**20
_REFILL = 0.005  # seconds for a writer that stopped in the middle of a line to go on
_BLANK = b" \t\r\xef\xbb\xbf"  # with the byte order mark


class Line(NamedTuple):
    number: int  # from 1, blank lines included
    data: bytes | None  # None for a line past the limit, which is not kept


class Chunk(NamedTuple):
    lines: list[Line]
    more: bool = True  # if not, the writer may be waiting for the answers so far


def read_lines(stream: BufferedIOBase, size: int) -> Iterator[Chunk]:
    """Chunks of at most `size` lines. Blank lines are passed over."""
    number, length = 0, 0
    pieces: list[bytes] = []  # of the line that has not ended yet
    ended = False
    while not ended:
        block = stream.read1(_BLOCK)
        ended = not block
        *whole, rest = (block or b"\n").split(b"\n")
        lines = []
        for end in whole:
            number += 1
            if length + len(end) > limits.MAX_BYTES:
                lines.append(Line(number, None))
            elif (data := b"".join([*pieces, end])).strip(_BLANK):
                lines.append(Line(number, data))
            pieces, length = [], 0
        length += len(rest)
        if length > limits.MAX_BYTES:
            pieces.clear()
        else:
            pieces.append(rest)
        starts = range(0, len(lines) or 1, size)
        for start in starts:
            more = start != starts[-1] or _has_input(stream, _REFILL if rest else 0)
            yield Chunk(lines[start : start + size], more)


def _has_input(stream: BufferedIOBase, timeout: float) -> bool:
    try:
        # Not `seekable()`, which is true of a pipe on Windows.
        is_file = stat.S_ISREG(os.fstat(stream.fileno()).st_mode)
        return is_file or bool(select.select([stream], [], [], timeout)[0])
    except OSError:  # Windows cannot tell for a pipe
        return False
