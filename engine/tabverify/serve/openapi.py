"""The OpenAPI schema. Tests hold real answers against it."""

from typing import Any, get_args

from tabverify import __version__
from tabverify.limits import MAX_STATEMENT_CHARS
from tabverify.result import LABELS, Reason
from tabverify.serve.settings import MAX_STATEMENTS, TEXT_FORMATS

Schema = dict[str, Any]
_STRING, _NUMBER, _BOOLEAN = {"type": "string"}, {"type": "number"}, {"type": "boolean"}
_INDEX = {"type": "integer", "minimum": 0}
_ID = {"type": ["string", "integer"], "description": "The caller's own name, repeated in the answer."}
_TABLE_TEXTS = ("html", "markdown", "csv", "tsv", "latex", "xml")
_ERRORS = {
    "400": "The request cannot be used; the message names the field.",
    "408": "The body did not arrive in time.",
    "413": "The request is past a limit.",
    "500": "The server failed.",
    "503": "The queue is full; try again after Retry-After seconds.",
    "504": "The request took too long and was stopped.",
}


def schema() -> Schema:
    check = _post("check", "Check statements against a table", {"anyOf": [_ref("Result"), _ref("Results")]})
    audit = _post("audit", "Check a text against its own tables, or those given beside it", _ref("Report"))
    audit["post"]["responses"]["200"]["content"]["text/html"] = {"schema": _STRING}
    health = _get("health", "Whether the server can answer", "application/json", _ref("Health"))
    health["get"]["responses"]["503"] = _answer("No worker is running.", _ref("Health"))
    return {
        "openapi": "3.1.0",
        "info": {"title": "tabverify", "version": __version__},
        "paths": {
            "/v1/check": check,
            "/v1/audit": audit,
            "/health": health,
            "/metrics": _get("metrics", "Prometheus metrics", "text/plain", _STRING),
        },
        "components": {"schemas": {**_requests(), **_answers()}},
    }


def _requests() -> Schema:
    statement = {**_STRING, "minLength": 1, "maxLength": MAX_STATEMENT_CHARS}
    table = {
        "rows": _list(_list({"type": ["string", "number", "boolean", "null"]})),
        **dict.fromkeys(_TABLE_TEXTS, _STRING),
        "caption": _STRING,
        "legend": _STRING,
        "header_rows": {"anyOf": [_INDEX, _list(_INDEX)], "description": "A count, or row numbers."},
        "decimal": {"enum": [".", ","]},
    }
    check = {
        "table": _ref("Table"),
        "statement": statement,
        "statements": {**_list(statement), "minItems": 1, "maxItems": MAX_STATEMENTS},
        "id": _ID,
    }
    audit = {
        "text": {**_STRING, "minLength": 1},
        "format": {"enum": list(TEXT_FORMATS), "default": TEXT_FORMATS[0]},
        "table": _ref("Table"),
        "tables": _list(_ref("Table")),
        "id": _ID,
    }
    example = {"rows": [["City", "Rain (mm)"], ["Oslo", 763], ["Rome", 586]]}
    return {
        "Table": {**_object(table, []), **_one_of("rows", *_TABLE_TEXTS)},
        "CheckRequest": {
            **_object(check, ["table"]),
            **_one_of("statement", "statements"),
            "examples": [{"table": example, "statement": "Oslo has the most rain."}],
        },
        "AuditRequest": {
            **_object(audit, ["text"]),
            "examples": [{"table": example, "text": "Oslo has the most rain. Rome has 586 mm of rain."}],
        },
    }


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
    }
    claim = {
        **dict.fromkeys(["start", "end", "line"], _INDEX),
        "table": {"type": ["integer", "null"], "description": "An index into the report's tables."},
        "read_as": {**_STRING, "description": "The statement with pronouns and periods filled in."},
    }
    report = {
        "summary": _object(dict.fromkeys(["sentences", "claims", *LABELS], _INDEX)),
        "tables": _list(_object({"name": _STRING, "caption": _STRING})),
        "unread": {**_list(_STRING), "description": "Parts of the text that were left out, and why."},
        "results": _list({"allOf": [_ref("Result"), _object(claim)]}),
    }
    health = {**dict.fromkeys(["status", "version", "bundle", "device"], _STRING), "workers": _INDEX}
    return {
        "Result": _object({**result, "id": _ID}, list(result)),
        "Results": _object({"results": _list(_ref("Result")), "id": _ID}, ["results"]),
        "Report": _object({**report, "id": _ID}, list(report)),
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
