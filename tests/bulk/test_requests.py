import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tabverify import Table
from tabverify.errors import InputError, LimitError
from tabverify.requests import TableCache, parse_request

TABLE = {"rows": [["City", "Rain"], ["Oslo", 763]]}


def test_a_cell_keeps_the_digits_that_it_was_written_with():
    request = parse_request(
        b'\xef\xbb\xbf{"table": {"rows": [["a", 1.50, null, 7]]}, "statement": "x", "meta": 0}'
    )
    assert request.table.grid == (("a", "1.50", "", "7"),)
    assert (request.statements, request.many, request.id) == (("x",), False, None)


def test_several_statements_and_an_id():
    request = parse_request({"id": "q", "table": TABLE, "statements": ["x", {"text": "y"}]})
    assert (request.statements, request.many, request.id) == (("x", "y"), True, "q")


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"table": None}, '"table" is missing'),
        ({"table": "rain.csv"}, '"table" must be an object'),
        ({"table": {"path": "rain.csv"}}, '"table" must be an object'),
        ({"table": {"rows": []}}, '"table.*empty'),
        ({"table": {"rows": 3}}, '"table.rows".* must be a list'),
        ({"statement": None}, '"statement" is missing'),
        ({"statement": 1.5}, '"statement" must be a string, not a number'),
        ({"statement": " "}, '"statement": the statement is empty'),
        ({"statements": ["x"]}, "cannot both"),
        ({"statement": None, "statements": "x"}, '"statements" must be a list'),
        ({"statement": None, "statements": ["x", []]}, r'"statements\[1\]" must be a string, not a list'),
        ({"question": "Where?"}, 'unknown field "question"'),
        ({"": 1}, 'unknown field ""'),
        ({"table": {**TABLE, "captoin": "In mm"}}, '"table" has an unknown field "captoin"'),
        ({"id": [1]}, '"id" must be'),
    ],
)
def test_an_error_names_the_field(fields, message):
    with pytest.raises(InputError, match=message):
        parse_request(json.dumps({"table": TABLE, "statement": "x", **fields}))


@pytest.mark.parametrize(
    ("data", "error", "message"),
    [
        (b"{oops", InputError, "not JSON"),
        (b"[1]", InputError, "must be a JSON object, not a list"),
        ("{}".encode("utf-16"), InputError, "not UTF-8"),
        ("{}".encode("utf-16-le"), InputError, "not UTF-8"),
        (b"[" * 100_000, LimitError, "nested deeper"),
        (b'{"meta": ' + b"[" * 200 + b"]" * 200 + b"}", LimitError, "nested deeper"),
        (b"1" * 100_000, LimitError, "too many digits"),
        (json.dumps({"table": TABLE, "statement": "x" * 20_000}), LimitError, '"statement".*longer'),
    ],
    ids=range(8),
)
def test_what_is_no_request_is_refused(data, error, message):
    with pytest.raises(error, match=message):
        parse_request(data)


KEYS = st.sampled_from(["rows", "csv", "html", "caption", "header_rows", "decimal", "text"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=8,
)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(VALUES, st.just("x") | VALUES)
def test_any_json_gives_a_request_or_an_input_error(table, statement):
    with suppress(InputError):
        assert parse_request(json.dumps({"table": table, "statement": statement})).statements == (statement,)


def test_the_cache_drops_the_oldest_past_either_bound():
    cache, built = TableCache(most_tables=2, most_cells=10), []
    for key, width in [("a", 1), ("b", 1), ("a", 1), ("c", 1), ("b", 1), ("big", 20), ("big", 20), ("b", 1)]:
        cache.get(key, lambda key=key, width=width: built.append(key) or Table([["x"] * width]))
    assert built == ["a", "b", "c", "b", "big", "b"]


def test_the_cache_keeps_a_refusal_and_its_type():
    def refuse():
        raise LimitError("too large")

    cache = TableCache()
    for build in (refuse, None):
        with pytest.raises(LimitError, match="too large"):
            cache.get("key", build)


def test_gold_labels_nulls_and_nesting_up_to_the_limit_are_passed_over():
    meta = json.loads("[" * 199 + '"[[["' + "]" * 199)
    fields = {"table": TABLE, "statement": "x", "label": "refuted", "answer": None, "meta": meta}
    assert parse_request(json.dumps(fields)).statements == ("x",)


def test_a_json_number_is_never_read_again_as_text():
    cache, numbers = TableCache(), []
    for cell in ('"1.125"', "1.125"):
        table = f'{{"rows": [["City", "Rain"], ["Oslo", {cell}], ["Rome", "5,5"]], "decimal": ","}}'
        request = parse_request(f'{{"table": {table}, "statement": "x"}}', cache.inline)
        numbers.append(request.table.value(1, 1).number)
    assert numbers == [1125, 1.125]
