"""From request lines to answer lines. A bad line costs only itself."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from tabverify import limits
from tabverify.bulk.lines import Line
from tabverify.bulk.tables import DIGEST, Tables
from tabverify.errors import BundleError, DeviceError, InputError, LimitError, TabverifyError
from tabverify.requests import Request, is_guard, load_object, parse_guard, parse_request, request_id, with_id
from tabverify.result import Result
from tabverify.verifier import Verifier

ANSWER_DIGEST = "answer_digest"  # a verdict does not repeat the answer, so this tells which one it is about
_FATAL = (BundleError, DeviceError)  # no fault of the line, and the next would fail too


class Answers(NamedTuple):
    text: bytes  # one line of JSON a request
    requests: int
    errors: int


class _Asked(NamedTuple):
    line: Line
    request: Request
    stamp: dict[str, str]

    def response(self, results: Sequence[Result]) -> dict[str, Any]:
        return self.request.response(results) | self.stamp


class Answerer:
    """The whole job of a worker. It can be forked and pickled."""

    def __init__(self, verifier: Verifier, tables: Tables) -> None:
        self.verifier, self.tables = verifier, tables

    def __call__(self, lines: Sequence[Line]) -> Answers:
        parsed = [self._parse(line) for line in lines]
        responses = iter(self._respond([one for one in parsed if isinstance(one, _Asked)]))
        answers = [next(responses) if isinstance(one, _Asked) else one for one in parsed]
        text = "".join([f"{json.dumps(answer)}\n" for answer in answers]).encode()
        return Answers(text, len(answers), sum("error" in answer for answer in answers))

    def _parse(self, line: Line) -> _Asked | dict[str, Any]:
        """A check, to run with the others of its chunk, or else the line's answer."""
        id = digest = None
        try:
            fields = line_fields(line)
            id = request_id(fields)
            # Before the tables are read: a file that changes in between must not look current.
            with suppress(InputError, OSError):  # reading it gives the better message
                digest = self.tables.digest(fields)
            stamp = {DIGEST: digest} if digest else {}
            if not is_guard(fields):
                return _Asked(line, parse_request(fields, self.tables), stamp)
            verdict = parse_guard(fields, self.tables).respond(self.verifier)
            return verdict | stamp | {ANSWER_DIGEST: answer_digest(fields)}
        except _FATAL:
            raise
        except Exception as error:
            return _failure(line, id, error)

    def _respond(self, sound: Sequence[_Asked]) -> list[dict[str, Any]]:
        try:
            results = self.verifier.stream(
                (one.table, text) for _, one, _ in sound for text in one.statements
            )
            return [one.response(list(islice(results, len(one.request.statements)))) for one in sound]
        except _FATAL:
            raise
        except Exception as error:
            if len(sound) > 1:  # find the one to blame
                return [response for one in sound for response in self._respond([one])]
            return [_failure(line, request.id, error) for line, request, _ in sound]


def line_fields(line: Line) -> dict[str, Any]:
    if line.data is None:
        limits.check_bytes(limits.MAX_BYTES + 1, "the request")
    try:
        return load_object(line.data or b"")
    except LimitError:
        raise
    except InputError as error:  # often a whole file of another kind, such as an indented array
        raise InputError(f"{error}; each line must hold one whole request") from None


def answer_digest(fields: Mapping[str, Any]) -> str:
    return hashlib.sha256(json.dumps([fields["answer"], fields.get("question")]).encode()).hexdigest()[:16]


def _failure(line: Line, id: str | int | None, error: Exception) -> dict[str, Any]:
    cause = str(error) if isinstance(error, TabverifyError | OSError) else f"internal error: {error!r}"
    return with_id(id, {"error": f"line {line.number}: {cause}"})
