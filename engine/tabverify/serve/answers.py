"""From request bodies to replies. This runs in the workers."""

import logging
import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from tabverify.audit import audit_text
from tabverify.errors import InputError, LimitError, MissingExtraError
from tabverify.requests import (
    Request,
    TableCache,
    check_fields,
    load_object,
    parse_guard,
    parse_request,
    request_id,
    request_tables,
    with_id,
)
from tabverify.result import Result
from tabverify.serve.messages import Progress, Reply, Task, error_reply, json_reply
from tabverify.serve.review import review
from tabverify.serve.settings import MAX_STATEMENTS, TEXT_FORMATS
from tabverify.verifier import Verifier

# Past either, a check takes long enough to hold up the others in its batch.
LIGHT_CELLS, LIGHT_CHARS = 5_000, 1_000
LIGHT_ANSWER_CHARS = 2_000

log = logging.getLogger(__name__)


class Answers:
    def __init__(self, verifier: Verifier, tell: Callable[[Progress], None] = lambda progress: None) -> None:
        self.verifier, self._tell = verifier, tell
        self.tables = TableCache(most_tables=64, most_cells=250_000)

    def to(self, tasks: Sequence[Task]) -> list[Reply | None]:
        """A reply for each task, or None for one that proved heavy and should be sent again as such."""
        read = [self._read(task) for task in tasks]
        try:
            requests = [one for one in read if isinstance(one, Request)]
            results = self.verifier.stream((one.table, text) for one in requests for text in one.statements)
            return [
                _checked(one, [next(results) for _ in one.statements]) if isinstance(one, Request) else one
                for one in read
            ]
        except Exception as error:
            # One request's failure must cost only that request.
            return [_failure(error)] if len(tasks) == 1 else [self.to([task])[0] for task in tasks]

    def _read(self, task: Task) -> Request | Reply | None:
        try:
            fields = load_object(task.body)
            if task.kind == "guard":
                return self._guard(fields, task.heavy)
            if task.kind == "review":
                return json_reply(review(self.verifier, fields, self._progress))
            if task.kind != "check":
                return self._audit(fields, as_page=task.kind == "audit_html")
            request = parse_request(fields, self.tables.inline)
            if len(request.statements) > MAX_STATEMENTS:
                raise LimitError(f'"statements" has more than the limit of {MAX_STATEMENTS:,}')
        except Exception as error:
            return _failure(error)
        return request if task.heavy or _is_light(request) else None

    def _audit(self, fields: Mapping[str, Any], as_page: bool) -> Reply:
        check_fields(fields, ("text", "format", "table", "tables", "id"))
        id, text, format = request_id(fields), fields.get("text"), fields.get("format") or TEXT_FORMATS[0]
        if type(text) is not str or not text.strip():
            raise InputError('"text" must be a string that is not empty')
        if format not in TEXT_FORMATS:
            raise InputError(f'"format" must be one of {", ".join(TEXT_FORMATS)}')
        tables = request_tables(fields, self.tables.inline)
        try:
            report = audit_text(self.verifier, text, format=format, tables=tables)
        except InputError as error:
            raise type(error)(f'"text": {error}'.replace("--table", '"table"')) from None
        labels = tuple(claim.label for claim in report.claims)
        if as_page:
            return Reply(200, report.to_html().encode(errors="replace"), "text/html", labels)
        return json_reply(with_id(id, report.to_dict()), labels=labels)

    def _guard(self, fields: Mapping[str, Any], heavy: bool) -> Reply | None:
        request = parse_guard(fields, self.tables.inline)
        cells = sum(table.n_rows * table.n_cols for table in request.tables)
        if not heavy and (cells > LIGHT_CELLS or len(request.answer) > LIGHT_ANSWER_CHARS):
            return None
        verdict = request.respond(self.verifier)
        reply = json_reply(verdict, labels=tuple(claim["label"] for claim in verdict["claims"]))
        return reply._replace(guarded=verdict["status"])

    @contextmanager
    def _progress(self, total: int) -> Iterator[Callable[[int], None]]:
        done = 0

        def advance(count: int) -> None:
            nonlocal done
            done += count
            self._tell(Progress(done, total))

        yield advance


def _is_light(request: Request) -> bool:
    cells = request.table.n_rows * request.table.n_cols
    # Even the shortest statement costs about as much as a sentence.
    return cells <= LIGHT_CELLS and sum(max(len(text), 100) for text in request.statements) <= LIGHT_CHARS


def _checked(request: Request, results: Sequence[Result]) -> Reply:
    return json_reply(request.response(results), labels=tuple(result.label for result in results))


def _failure(error: Exception) -> Reply:
    if isinstance(error, InputError):
        return error_reply(413 if isinstance(error, LimitError) else 400, str(error))
    if isinstance(error, MissingExtraError):
        return error_reply(501, f"on the server, {error}")
    # The message may quote a cell, so only the type and the place are logged.
    place = "".join(traceback.format_tb(error.__traceback__)).rstrip()
    log.error("A request failed with %s:\n%s", type(error).__name__, place)
    return error_reply(500, f"internal error ({type(error).__name__}): the server's log has the place")
