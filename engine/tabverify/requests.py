"""A JSON request and its response, the same for `batch`, HTTP and MCP. Errors name the field."""

import json
import pickle
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from tabverify import limits
from tabverify.errors import InputError, LimitError
from tabverify.readers import table_from_json
from tabverify.readers.source import naming, too_deep
from tabverify.result import Result
from tabverify.table import Table
from tabverify.table.graph import meanings
from tabverify.table.typed import Number
from tabverify.verifier import Verifier

TABLE_TEXTS = ("html", "markdown", "csv", "tsv", "latex", "xml")
TABLE_FIELDS = ("rows", *TABLE_TEXTS, "caption", "legend", "header_rows", "decimal", "columns")
# Never read: the caller's own notes, and the gold labels of a set that `eval` reads.
_PASSED_OVER = ("meta", "label", "kind", "cells", "evidence")


@dataclass(frozen=True, slots=True)
class Request:
    table: Table
    statements: tuple[str, ...]
    many: bool = False  # it came with "statements", not "statement"
    id: str | int | None = None

    def response(self, results: Sequence[Result]) -> dict[str, Any]:
        """The result, or under "results" one for each of several statements."""
        body = {"results": [one.to_dict() for one in results]} if self.many else results[0].to_dict()
        return with_id(self.id, body)


@dataclass(frozen=True, slots=True)
class GuardRequest:
    answer: str
    tables: tuple[Table, ...]
    question: str | None = None
    id: str | int | None = None

    def respond(self, verifier: Verifier) -> dict[str, Any]:
        return with_id(self.id, verifier.guard(self.answer, list(self.tables), self.question).to_dict())


def with_id(id: str | int | None, body: dict[str, Any]) -> dict[str, Any]:
    return body if id is None else {"id": id, **body}


class TableCache:
    """The tables used last, up to a number of them and of their cells. The very last is always kept."""

    def __init__(self, most_tables: int = 16, most_cells: int = 100_000) -> None:
        self._most_tables, self._most_cells = most_tables, most_cells
        self._kept: OrderedDict[Hashable, tuple[Table | InputError, int]] = OrderedDict()
        self._cells = 0
        self._lock = threading.Lock()

    def __reduce__(self) -> tuple[Any, ...]:
        return TableCache, (self._most_tables, self._most_cells)

    def inline(self, spec: Any) -> Table:
        """A `build_table` for `parse_request`."""
        key = pickle.dumps(spec)  # unlike repr, it tells the number 1.125 from the text "1.125"
        # Long text takes the memory of many cells.
        return self.get(key, lambda: inline_table(spec), extra_cells=len(key) // 100)

    def get(self, key: Hashable, build: Callable[[], Table], extra_cells: int = 0) -> Table:
        """A refusal is kept like a table: a large, bad file is not read again for each line."""
        with self._lock:
            if key not in self._kept:
                try:
                    table = build()
                    self._kept[key] = table, extra_cells + table.n_rows * table.n_cols
                except InputError as error:
                    self._kept[key] = type(error)(*error.args), extra_cells  # without its traceback
                self._cells += self._kept[key][1]
            self._kept.move_to_end(key)
            while len(self._kept) > (self._most_tables if self._cells <= self._most_cells else 1):
                self._cells -= self._kept.popitem(last=False)[1][1]
            found = self._kept[key][0]
        if isinstance(found, InputError):
            raise type(found)(*found.args)
        return found


def load_object(data: bytes | str) -> dict[str, Any]:
    """The fields of a request, not yet checked."""
    limits.check_bytes(len(data), "the request")
    try:
        text = data if isinstance(data, str) else data.decode("utf-8-sig")
        fields = json.loads(text, parse_float=Number)  # as written: 1.50 is more precise than 1.5
    except UnicodeError:
        raise InputError("the request is not UTF-8 text") from None
    except json.JSONDecodeError as error:
        if "\0" in error.doc:
            raise InputError("the request holds NUL bytes, so it is not UTF-8 text") from None
        raise InputError(f"the request is not JSON: {error.msg} (character {error.pos + 1})") from None
    except RecursionError:
        raise too_deep() from None
    except ValueError:
        raise LimitError("the request has a number with too many digits") from None
    if text.count("[") + text.count("{") > limits.MAX_DEPTH:
        limits.check_nesting(fields)
    if not isinstance(fields, dict):
        raise InputError(f"the request must be a JSON object, not {_kind(fields)}")
    return fields


def check_fields(fields: Mapping[str, Any], known: Sequence[str]) -> None:
    """A misspelt field would otherwise change a verdict in silence. Null counts as absent."""
    if name := _unknown(fields, (*known, *_PASSED_OVER)):
        raise InputError(
            f'unknown field {name}: this request takes {", ".join(known)}, and "meta" for your own data'
        )


def inline_table(spec: Any) -> Table:
    table = table_from_json(spec)
    if name := _unknown(spec, TABLE_FIELDS):
        raise InputError(f'"table" has an unknown field {name}: it takes {", ".join(TABLE_FIELDS)}')
    return with_meanings(table, spec.get("columns"))


def with_meanings(table: Table, columns: Any) -> Table:
    """Give a table that a reader has just built what `Table(columns=)` would."""
    if columns is not None:
        with naming('"table.columns"'):
            table._meanings.update(meanings(columns, [table.header_path(col) for col in range(table.n_cols)]))
    return table


def _unknown(fields: Mapping[str, Any], known: Sequence[str]) -> str | None:
    names = (name for name, value in fields.items() if value is not None and name not in known)
    return next((json.dumps(name[:60]) for name in names), None)


def parse_request(
    source: bytes | str | Mapping[str, Any], build_table: Callable[[Any], Table] = inline_table
) -> Request:
    """Check a request, given as JSON or as its fields.

    By default the table must be inline. Only a caller's own `build_table` can read a file.
    """
    fields = source if isinstance(source, Mapping) else load_object(source)
    check_fields(fields, ("table", "statement", "statements", "id"))
    id, statements = request_id(fields), request_statements(fields)
    if fields.get("table") is None:
        raise InputError('"table" is missing')
    table = _table(fields["table"], "table", build_table)
    return Request(table, statements, fields.get("statements") is not None, id)


def is_guard(fields: Mapping[str, Any]) -> bool:
    return fields.get("answer") is not None


def parse_guard(
    fields: Mapping[str, Any], build_table: Callable[[Any], Table] = inline_table
) -> GuardRequest:
    """Like `parse_request`, for an answer and the tables that it was written from."""
    check_fields(fields, ("answer", "question", "tables", "table", "id"))
    id, answer, question = request_id(fields), fields.get("answer"), fields.get("question")
    if answer is None:
        raise InputError('"answer" is missing')
    for name, text in (("answer", answer), ("question", question)):
        if text is not None and type(text) is not str:
            raise InputError(f'"{name}" must be a string, not {_kind(text)}')

    def result_table(spec: Any) -> Table:
        """A query may return no rows, and an answer may say so."""
        return Table([]) if spec == {"rows": []} else build_table(spec)

    if not (tables := request_tables(fields, result_table)):
        raise InputError('"tables" must hold at least one table')
    return GuardRequest(answer, tables, question, id)


def request_tables(fields: Mapping[str, Any], build_table: Callable[[Any], Table]) -> tuple[Table, ...]:
    """Those under "tables", or the one under "table". There may be none."""
    one, several = fields.get("table"), fields.get("tables")
    if several is None:
        return () if one is None else (_table(one, "table", build_table),)
    if one is not None:
        raise InputError('"table" and "tables" cannot both be given')
    if not isinstance(several, list):
        raise InputError('"tables" must be a list')
    return within_limit(_table(spec, f"tables[{n}]", build_table) for n, spec in enumerate(several))


def within_limit(tables: Iterable[Table]) -> tuple[Table, ...]:
    """Merged cells let a short request ask for any number of cells, so all its tables count together."""
    kept, cells = [], 0
    for table in tables:
        kept.append(table)
        cells += table.n_rows * table.n_cols
        if cells > limits.MAX_CELLS:
            raise LimitError(f"the tables together have more cells than the limit of {limits.MAX_CELLS:,}")
    return tuple(kept)


def _table(spec: Any, field: str, build_table: Callable[[Any], Table]) -> Table:
    try:
        return build_table(spec)
    except InputError as error:
        rest = str(error).removeprefix('"table')
        raise type(error)(f'"{field}": {error}' if rest == str(error) else f'"{field}{rest}') from None


def request_id(fields: Mapping[str, Any]) -> str | int | None:
    """The caller's own name for a request, which its response repeats."""
    id = fields.get("id")
    if id is None or type(id) is str or (type(id) is int and abs(id) < 2**63):
        return id
    raise InputError('"id" must be a string or a whole number of up to 18 digits')


def request_statements(fields: Mapping[str, Any]) -> tuple[str, ...]:
    one, several = fields.get("statement"), fields.get("statements")
    if several is None:
        if one is None:
            raise InputError('"statement" is missing')
        return (_statement(one, "statement"),)
    if one is not None:
        raise InputError('"statement" and "statements" cannot both be given')
    if not isinstance(several, list) or not several:
        raise InputError('"statements" must be a list of at least one string')
    # Labelled sets write each statement as an object.
    texts = (item.get("text", item) if isinstance(item, dict) else item for item in several)
    return tuple(_statement(text, f"statements[{number}]") for number, text in enumerate(texts))


def _statement(value: Any, field: str) -> str:
    if type(value) is not str:
        raise InputError(f'"{field}" must be a string, not {_kind(value)}')
    with naming(f'"{field}"'):
        return limits.check_statement(value)


def _kind(value: Any) -> str:
    kinds = {str: "a string", list: "a list", dict: "an object", bool: "true or false", type(None): "null"}
    return kinds.get(type(value), "a number")
