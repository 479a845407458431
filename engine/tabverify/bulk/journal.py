"""The output file is its own record of progress: each whole line is one request done."""

import json
import pickle
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import IO, Any, BinaryIO

from tabverify.bulk.answers import ANSWER_DIGEST, answer_digest, line_fields
from tabverify.bulk.lines import Chunk, Line
from tabverify.bulk.tables import DIGEST, Tables
from tabverify.errors import InputError
from tabverify.requests import is_guard, request_id, request_statements

# How an answer begins. Only a piece of one may be dropped.
_STARTS = (b'{"id": ', b'{"statement": ', b'{"results": ', b'{"status": ', b'{"error": ')


class Journal:
    """What a file already answers of `chunks`; `remaining` is the rest. Reading it changes nothing.

    From the first answer whose table file has changed, none is kept. Those requests wait in `spool`, since
    the rest of the file must prove to be this run's before any of it is dropped.
    """

    def __init__(self, path: Path, chunks: Iterable[Chunk], tables: Tables, spool: IO[bytes]) -> None:
        self.path, self._tables, self._spool = path, tables, spool
        self.requests = self.errors = self.outdated = self._length = 0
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
        again: list[Line] = []  # of this chunk
        for text in answers:
            if not text.endswith(b"\n") and any(
                text[: len(start)] == start[: len(text)] for start in _STARTS
            ):
                break
            while place == len(chunk.lines):
                if again:
                    pickle.dump(Chunk(again), self._spool)
                if (following := next(self.remaining, None)) is None:
                    raise self._refusal("answers another input")
                chunk, place, again = following, 0, []
            if not self._keep(text, chunk.lines[place]):
                again.append(chunk.lines[place])
            place += 1
        rest = Chunk(again + chunk.lines[place:], chunk.more)
        self.remaining = chain(self._spooled(), [rest], self.remaining)

    def _keep(self, text: bytes, line: Line) -> bool:
        try:
            answer = json.loads(text)
            failed = "error" in answer
            fields = {} if failed else line_fields(line)
            matches = (
                answer["error"].startswith(f"line {line.number}: ") if failed else _answers(answer, fields)
            )
        except (ValueError, TypeError, KeyError, AttributeError):
            matches = False
        if not matches:
            raise self._refusal("answers another input")
        try:
            changed = answer.get(DIGEST) != self._tables.digest(fields)
        except InputError as error:  # answers are not traded for errors: the folder may just be wrong
            raise self._refusal(f"needs a table that is gone: {error}") from None
        if changed or self.outdated:
            self.outdated += 1
            return False
        self.requests += 1
        self.errors += failed
        self._length += len(text)
        return True

    def _spooled(self) -> Iterator[Chunk]:
        end = self._spool.tell()
        self._spool.seek(0)
        while self._spool.tell() < end:
            yield pickle.load(self._spool)

    def _refusal(self, cause: str) -> InputError:
        return InputError(f"cannot resume: line {self.requests + self.outdated + 1} of {self.path} {cause}")


def _answers(answer: dict[str, Any], fields: dict[str, Any]) -> bool:
    if is_guard(fields):
        return (answer.get("id"), answer[ANSWER_DIGEST]) == (request_id(fields), answer_digest(fields))
    statements = tuple(result["statement"] for result in answer.get("results", [answer]))
    return (answer.get("id"), statements) == (request_id(fields), request_statements(fields))
