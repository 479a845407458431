"""The output file is its own record of progress: each whole line is one request done."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

from tabverify.bulk.answers import line_fields
from tabverify.bulk.lines import Chunk, Line
from tabverify.errors import InputError
from tabverify.requests import request_id, request_statements

# How an answer begins. Only a piece of one may be dropped.
_STARTS = (b'{"id": ', b'{"statement": ', b'{"results": ', b'{"error": ')


class Journal:
    """What a file already answers of `chunks`; `remaining` is the rest. Reading it changes nothing."""

    def __init__(self, path: Path, chunks: Iterable[Chunk]) -> None:
        self.path = path
        self.requests = self.errors = self._length = 0
        self.remaining: Iterator[Chunk] = iter(chunks)
        if path.exists():
            with path.open("rb") as file:
                self._pass_over(file)

    def reopen(self) -> BinaryIO:
        """The file, ready for the next answer: a line that was cut short is dropped."""
        file = self.path.open("ab")
        file.truncate(self._length)
        return file

    def _pass_over(self, answers: Iterable[bytes]) -> None:
        chunk, place = Chunk([]), 0
        for text in answers:
            if not text.endswith(b"\n") and any(
                text[: len(start)] == start[: len(text)] for start in _STARTS
            ):
                break
            while place == len(chunk.lines):
                if (following := next(self.remaining, None)) is None:
                    raise self._foreign()
                chunk, place = following, 0
            try:
                answer = json.loads(text)
                matches = _answers(answer, chunk.lines[place])
            except (ValueError, TypeError, KeyError, AttributeError):
                matches = False
            if not matches:
                raise self._foreign()
            place += 1
            self.requests += 1
            self.errors += "error" in answer
            self._length += len(text)
        self.remaining = chain([Chunk(chunk.lines[place:], chunk.more)], self.remaining)

    def _foreign(self) -> InputError:
        return InputError(f"cannot resume: line {self.requests + 1} of {self.path} answers another input")


def _answers(answer: dict[str, Any], line: Line) -> bool:
    if "error" in answer:
        return bool(answer["error"].startswith(f"line {line.number}: "))
    fields = line_fields(line)
    statements = tuple(result["statement"] for result in answer.get("results", [answer]))
    return (answer.get("id"), statements) == (request_id(fields), request_statements(fields))
