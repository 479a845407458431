"""From request lines to answer lines. A bad line costs only itself."""

import json
from collections.abc import Sequence
from itertools import islice
from typing import Any, NamedTuple

from tabverify import limits
from tabverify.bulk.lines import Line
from tabverify.bulk.tables import Tables
from tabverify.errors import BundleError, DeviceError, InputError, LimitError, TabverifyError
from tabverify.requests import Request, load_object, parse_request, request_id
from tabverify.verifier import Verifier

_FATAL = (BundleError, DeviceError)  # no fault of the line, and the next would fail too


class Answers(NamedTuple):
    text: bytes  # one line of JSON a request
    requests: int
    errors: int


class Answerer:
    """The whole job of a worker. It can be forked and pickled."""

    def __init__(self, verifier: Verifier, tables: Tables) -> None:
        self.verifier, self.tables = verifier, tables

    def __call__(self, lines: Sequence[Line]) -> Answers:
        parsed = [self._parse(line) for line in lines]
        sound = [(line, one) for line, one in zip(lines, parsed, strict=True) if isinstance(one, Request)]
        responses = iter(self._respond(sound))
        answers = [next(responses) if isinstance(one, Request) else one for one in parsed]
        text = "".join([f"{json.dumps(answer)}\n" for answer in answers]).encode()
        return Answers(text, len(answers), sum("error" in answer for answer in answers))

    def _parse(self, line: Line) -> Request | dict[str, Any]:
        id = None
        try:
            fields = line_fields(line)
            id = request_id(fields)
            return parse_request(fields, self.tables)
        except Exception as error:
            return _failure(line, id, error)

    def _respond(self, sound: Sequence[tuple[Line, Request]]) -> list[dict[str, Any]]:
        try:
            results = self.verifier.stream((one.table, text) for _, one in sound for text in one.statements)
            return [one.response(list(islice(results, len(one.statements)))) for _, one in sound]
        except _FATAL:
            raise
        except Exception as error:
            if len(sound) > 1:  # find the one to blame
                return [response for pair in sound for response in self._respond([pair])]
            return [_failure(line, request.id, error) for line, request in sound]


def line_fields(line: Line) -> dict[str, Any]:
    if line.data is None:
        limits.check_bytes(limits.MAX_BYTES + 1, "the request")
    try:
        return load_object(line.data or b"")
    except LimitError:
        raise
    except InputError as error:  # often a whole file of another kind, such as an indented array
        raise InputError(f"{error}; each line must hold one whole request") from None


def _failure(line: Line, id: str | int | None, error: Exception) -> dict[str, Any]:
    cause = str(error) if isinstance(error, TabverifyError | OSError) else f"internal error: {error!r}"
    return ({} if id is None else {"id": id}) | {"error": f"line {line.number}: {cause}"}
