"""The table inside a request. It never names a file."""

from collections.abc import Mapping
from typing import Any

from tabverify.errors import InputError
from tabverify.readers.files import parse_table
from tabverify.readers.records import from_rows
from tabverify.table import Table

_CONTENT = ("rows", "html", "markdown", "csv", "tsv", "latex", "xml")


def table_from_json(spec: Any) -> Table:
    """Build a request's "table": one of the keys above, and optionally those of `_options`."""
    given = [key for key in _CONTENT if spec.get(key) is not None] if isinstance(spec, Mapping) else []
    if len(given) != 1:
        raise InputError(f'"table" must be an object with exactly one of {", ".join(_CONTENT)}')
    (key,) = given
    options = _options(spec)
    try:
        if key == "rows":
            return from_rows(spec[key], "it").table(**options)
        if not isinstance(spec[key], str):
            raise InputError("it must be a string")
        return parse_table(spec[key], key, **options)
    except InputError as error:
        raise type(error)(f'"table.{key}": {error}'.replace("pick one with --table", "send one")) from None


def _options(spec: Mapping[str, Any]) -> dict[str, Any]:
    options = {key: spec.get(key) for key in ("caption", "legend", "header_rows", "decimal")}
    for key in ("caption", "legend"):
        if not isinstance(options[key], str | None):
            raise InputError(f'"table.{key}" must be a string')
    if options["decimal"] not in (None, ".", ","):
        raise InputError('"table.decimal" must be "." or ","')
    header = options["header_rows"]
    numbers = header if isinstance(header, list) else [] if header is None else [header]
    if not all(type(number) is int and number >= 0 for number in numbers):
        raise InputError('"table.header_rows" must be a count or a list of row numbers')
    return options
