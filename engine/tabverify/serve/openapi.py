"""The OpenAPI schema. Tests hold real answers against it."""

from typing import Any, get_args

from tabverify import __version__
from tabverify.limits import MAX_STATEMENT_CHARS
from tabverify.requests import TABLE_TEXTS
from tabverify.result import LABELS, Reason, Status
from tabverify.serve.settings import MAX_STATEMENTS, TEXT_FORMATS

Schema = dict[str, Any]
_STRING, _NUMBER, _BOOLEAN = {"type": "string"}, {"type": "number"}, {"type": "boolean"}
_INDEX = {"type": "integer", "minimum": 0}
_ID = {"type": ["string", "integer"], "description": "The caller's own name, repeated in the answer."}
_META = {"description": "The caller's own data, which is not read."}
_ERRORS = {
    "400": "The request cannot be used; the message names the field.",
    "408": "The header or the body did not arrive in time.",
    "413": "The request is past a limit.",
    "500": "The server failed.",
    "503": "The queue is full; try again after Retry-After seconds.",
    "504": "The request took too long and was stopped.",
}


def schema() -> Schema:
    check = _post("check", "Check statements against a table", {"anyOf": [_ref("Result"), _ref("Results")]})
    audit = _post("audit", "Check a text against its own tables, or those given beside it", _ref("Report"))
    audit["post"]["responses"]["200"]["content"]["text/html"] = {"schema": _STRING}
    guard = _post("guard", "Check an answer against the tables that it was written from", _ref("Verdict"))
    health = _get("health", "Whether the server can answer", "application/json", _ref("Health"))
    health["get"]["responses"]["503"] = _answer("No worker is running.", _ref("Health"))
    return {
        "openapi": "3.1.0",
        "info": {"title": "tabverify", "version": __version__},
        "paths": {
            "/v1/check": check,
            "/v1/audit": audit,
            "/v1/guard": guard,
            "/health": health,
            "/metrics": _get("metrics", "Prometheus metrics", "text/plain", _STRING),
        },
        "components": {"schemas": {**requests(_ref("Table")), "Table": table(), **_answers()}},
    }


def table() -> Schema:
    cell = {"type": ["string", "number", "boolean", "null"]}
    fields = {
        "rows": {
            "anyOf": [_list(_list(cell)), _list({"type": "object"})],
            "description": "Lists of cells, the header first, or one object a row.",
        },
        **dict.fromkeys(TABLE_TEXTS, _STRING),
        "caption": _STRING,
        "legend": _STRING,
        "header_rows": {"anyOf": [_INDEX, _list(_INDEX)], "description": "A count, or row numbers."},
        "decimal": {"enum": [".", ","]},
        "columns": {"type": "object", "additionalProperties": _STRING, "description": "What columns mean."},
    }
    return {**_object(fields, []), **_one_of("rows", *TABLE_TEXTS), "additionalProperties": False}


def requests(table: Schema) -> dict[str, Schema]:
    statement = {**_STRING, "minLength": 1, "maxLength": MAX_STATEMENT_CHARS}
    statements = {**_list(statement), "minItems": 1, "maxItems": MAX_STATEMENTS}
    check = {"table": table, "statement": statement, "statements": statements}
    audit = {
        "text": {**_STRING, "minLength": 1},
        "format": {"enum": list(TEXT_FORMATS), "default": TEXT_FORMATS[0]},
        "table": table,
        "tables": _list(table),
    }
    guard = {
        "answer": _STRING,
        "question": {**_STRING, "description": "What was asked. It is context, and is not checked."},
        "tables": {**_list(table), "minItems": 1},
    }
    rain = {"rows": [["City", "Rain (mm)"], ["Oslo", 763], ["Rome", 586]]}
    return {
        "CheckRequest": _request(check, ["table"], table=rain, statement="Oslo has the most rain.")
        | _one_of("statement", "statements"),
        "AuditRequest": _request(
            audit, ["text"], table=rain, text="Oslo has the most rain. Rome has 586 mm."
        ),
        "GuardRequest": _request(
            guard, ["answer", "tables"], tables=[rain], answer="Oslo has 763 mm of rain."
        ),
    }


def _request(fields: Schema, required: list[str], **example: Any) -> Schema:
    closed = {"additionalProperties": False, "examples": [example]}
    return _object({**fields, "id": _ID, "meta": _META}, required) | closed


def _answers() -> Schema:
    by_label = {"type": "object", "additionalProperties": _NUMBER}
    cell = {"row": _INDEX, "col": _INDEX, "text": _STRING, "score": _NUMBER}
    result = {
        "statement": _STRING,
        "label": {"enum": list(LABELS)},
        "probabilities": _object(dict.fromkeys(LABELS, _NUMBER)),
        "evidence": _list(_object({**cell, "role": {"enum": ["value", "header"]}})),
        "members": {"type": "object", "additionalProperties": by_label},
        "explanation": _STRING,
        "reason": {"enum": [*get_args(Reason), None]},
        "pruned": _BOOLEAN,
        "figures": _list(_ref("Figure")),
        "program": {"type": ["object", "null"], "description": "The calculation as a tree."},
    }
    figure = {
        **dict.fromkeys(["start", "end"], _INDEX),
        "text": _STRING,
        "status": {"enum": list(get_args(Status))},
        "expected": {"type": ["string", "null"], "description": "For a refuted figure, the right one."},
        "cells": _list(_object(dict.fromkeys(["table", "row", "col"], _INDEX))),
        "calculation": _STRING,
    }
    verdict = {
        "status": {"enum": ["pass", "fail", "unverified"]},
        "claims": _list(_ref("Claim")),
        "corrected": {
            "type": ["string", "null"],
            "description": "The answer with its refuted figures replaced.",
        },
        "feedback": {**_STRING, "description": "A short message for the model's retry."},
    }
    claim = {
        **dict.fromkeys(["start", "end", "line"], _INDEX),
        "table": {"type": ["integer", "null"], "description": "An index into the report's tables."},
        "read_as": {**_STRING, "description": "The text that was checked."},
        "place": {**_STRING, "description": "Where a person finds it: page, cell, line or section."},
    }
    report = {
        "summary": _object(dict.fromkeys(["sentences", "claims", *LABELS], _INDEX)),
        "tables": _list(_object({"name": _STRING, "caption": _STRING})),
        "unread": {**_list(_STRING), "description": "Parts of the text that were left out, and why."},
        "results": _list(_ref("Claim")),
    }
    migrated = {**_STRING, "description": "Present if the packaged reasoner stood in for the bundle's own."}
    health = {**dict.fromkeys(["status", "version", "bundle", "device"], _STRING), "workers": _INDEX}
    return {
        "Result": _object({**result, "id": _ID, "migrated": migrated}, list(result)),
        "Results": _object({"results": _list(_ref("Result")), "id": _ID}, ["results"]),
        "Report": _object({**report, "id": _ID}, list(report)),
        "Figure": _object(figure),
        "Claim": {"allOf": [_ref("Result"), _object(claim)]},
        "Verdict": _object({**verdict, "id": _ID}, list(verdict)),
        "Health": _object(health),
        "Error": _object({"error": _STRING}),
    }


def _post(name: str, summary: str, answer: Schema) -> Schema:
    errors = {status: _answer(meaning, _ref("Error")) for status, meaning in _ERRORS.items()}
    body = {"required": True, "content": {"application/json": {"schema": _ref(f"{name.title()}Request")}}}
    responses = {"200": _answer("The verdicts.", answer), **errors}
    return {"post": {"operationId": name, "summary": summary, "requestBody": body, "responses": responses}}


def _get(name: str, summary: str, media_type: str, answer: Schema) -> Schema:
    responses = {"200": _answer(f"{summary}.", answer, media_type)}
    return {"get": {"operationId": name, "summary": summary, "responses": responses}}


def _answer(description: str, content: Schema, media_type: str = "application/json") -> Schema:
    return {"description": description, "content": {media_type: {"schema": content}}}


def _object(properties: Schema, required: list[str] | None = None) -> Schema:
    """By default every property is required."""
    return {
        "type": "object",
        "properties": properties,
        "required": [*properties] if required is None else required,
    }


def _one_of(*names: str) -> Schema:
    return {"oneOf": [{"required": [name]} for name in names]}


def _list(items: Schema) -> Schema:
    return {"type": "array", "items": items}


def _ref(name: str) -> Schema:
    return {"$ref": f"#/components/schemas/{name}"}
