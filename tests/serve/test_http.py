import json
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPResponse

import jsonschema
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from openapi_spec_validator import validate

from tabverify.serve.openapi import schema

TABLE = {"csv": "City,Rain\nOslo,763\nRome,586"}
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=6),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["rows", "csv"]), inner),
    max_leaves=6,
)


def conforms(content, name):
    jsonschema.validate(content, {**schema(), "$ref": f"#/components/schemas/{name}"})


def read_response(connection):
    response = HTTPResponse(connection)
    response.begin()
    return response.status, json.loads(response.read())


def test_a_check_gives_the_in_process_result(server, verifier, rows, check):
    answer = server.client.post("/v1/check", json=check).json()
    assert answer == verifier.check(rows, check["statement"]).to_dict()
    conforms(answer, "Result")


@pytest.mark.parametrize("count", [2, 30])
def test_many_statements_on_one_table(server, verifier, rows, count):
    statements = [f"The rain of Oslo is {750 + n}." for n in range(count)]
    request = {"id": 7, "table": {"rows": rows}, "statements": statements}
    answer = server.client.post("/v1/check", json=request).json()
    assert answer == {"id": 7, "results": [one.to_dict() for one in verifier.check_many(rows, statements)]}
    conforms(request, "CheckRequest")
    conforms(answer, "Results")


def test_concurrent_clients_each_get_their_own_answer(server, verifier):
    tables = [[["City", "Rain"], ["Oslo", str(700 + n)], ["Rome", "730"]] for n in range(60)]
    requests = [{"table": {"rows": rows}, "statement": "Oslo has the most rain."} for rows in tables]
    requests[13]["statement"] = ""
    with ThreadPoolExecutor(16) as pool:
        answers = list(pool.map(lambda one: server.client.post("/v1/check", json=one).json(), requests))
    expected = [verifier.check(rows, "Oslo has the most rain.").to_dict() for rows in tables]
    expected[13] = {"error": '"statement": the statement is empty'}
    assert answers == expected


@pytest.mark.parametrize(
    ("fields", "status", "named"),
    [
        ({"table": TABLE}, 400, '"statement"'),
        ({"statement": "Oslo is wet."}, 400, '"table"'),
        ({"table": TABLE, "statement": 3}, 400, '"statement"'),
        ({"table": TABLE, "statements": ["Oslo is wet.", None]}, 400, '"statements[1]"'),
        ({"table": {"rows": []}, "statement": "Oslo is wet."}, 400, '"table.rows"'),
        ({"table": {**TABLE, "caption": 1}, "statement": "Oslo is wet."}, 400, '"table.caption"'),
        ({"table": TABLE, "statement": "wet " * 3000}, 413, '"statement"'),
        ({"table": TABLE, "statements": ["wet"] * 10_001}, 413, '"statements"'),
        ({"table": {"html": "<table><tr><td colspan=9999999>1"}, "statement": "One."}, 413, '"table.html"'),
    ],
)
def test_a_bad_request_names_its_field(server, fields, status, named):
    response = server.client.post("/v1/check", json=fields)
    assert response.status_code == status
    assert named in response.json()["error"]


@pytest.mark.parametrize("body", [b"", b"{", b"[1]", b"\xff\xfe"])
def test_a_body_that_is_no_json_object(server, body):
    response = server.client.post("/v1/check", content=body)
    assert response.status_code == 400
    conforms(response.json(), "Error")


@settings(max_examples=60, derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow])
@given(table=JSON | st.just(TABLE), statement=JSON | st.just("Oslo is \ud83d wet."))
def test_no_request_is_a_server_error(server, table, statement):
    body = json.dumps({"table": table, "statement": statement})
    assert server.client.post("/v1/check", content=body).status_code in (200, 400)


def test_a_table_is_never_a_path_or_url(server, tmp_path):
    path = tmp_path / "private.csv"
    path.write_text("City,Rain\nHiddenville,763")
    for table in (str(path), {"path": str(path)}, {"url": path.as_uri()}, {"csv": str(path)}):
        response = server.client.post("/v1/check", json={"table": table, "statement": "The rain is 763."})
        assert response.status_code == 400 or "csv" in table
        assert "Hiddenville" not in response.text


def test_a_declared_size_is_refused_before_the_body_is_sent(server):
    with server.connect() as connection:
        connection.sendall(b"POST /v1/check HTTP/1.1\r\nHost: x\r\nContent-Length: 5000000000\r\n\r\n")
        assert read_response(connection) == (413, {"error": "the body is larger than the limit of 1 MiB"})


def test_a_chunked_body_is_refused_before_its_end(server):
    with server.connect() as connection:
        connection.sendall(b"POST /v1/check HTTP/1.1\r\nHost: x\r\nTransfer-Encoding: chunked\r\n\r\n")
        connection.sendall((b"10000\r\n" + b" " * 0x10000 + b"\r\n") * 17)
        assert read_response(connection)[0] == 413


def test_a_client_that_sends_it_all_still_reads_the_refusal(server):
    assert server.client.post("/v1/check", content=b" " * 8_000_000).status_code == 413


def test_unknown_routes_answer_in_json(server):
    assert server.client.get("/v2/check").json() == {"error": "not found: see /openapi.json"}
    response = server.client.get("/v1/check")
    assert (response.status_code, response.headers["allow"]) == (405, "POST")


def test_it_listens_on_loopback_and_reports_its_health(server):
    assert server.url.startswith("http://127.0.0.1:")
    health = server.client.get("/health").json()
    assert (health["status"], health["device"], health["workers"]) == ("ok", "cpu", 2)
    conforms(health, "Health")


def test_metrics_count_requests_and_verdicts(server, check):
    def counts():
        requests = [server.metric("tabverify_requests_total", status=status) for status in ("200", "400")]
        return [*requests, server.metric("tabverify_verdicts_total")]

    before = counts()
    server.client.post("/v1/check", json={"table": TABLE, "statements": [check["statement"]] * 3})
    server.client.post("/v1/check", json={})
    assert [new - old for new, old in zip(counts(), before, strict=True)] == [1, 1, 3]


def test_the_schema_is_valid_and_its_example_runs(server):
    served = server.client.get("/openapi.json").json()
    validate(served)
    (example,) = served["components"]["schemas"]["CheckRequest"]["examples"]
    assert server.client.post("/v1/check", json=example).json()["label"] == "entailed"
