import jsonschema
import pytest

from tabverify import Table
from tabverify.audit import audit_text
from tabverify.serve.openapi import schema
from tabverify.serve.settings import TEXT_FORMATS

TEXT = "The rain of Oslo is 763. The rain of Rome is 686."
TABLE = {"csv": "City,Rain\nOslo,763\nRome,586"}


def test_an_audit_gives_the_in_process_report(server, verifier, rows):
    request = {"text": TEXT, "tables": [{"rows": rows}]}
    answer = server.client.post("/v1/audit", json=request).json()
    assert answer == audit_text(verifier, TEXT, tables=[Table(rows)]).to_dict()
    assert [claim["label"] for claim in answer["results"]] == ["entailed", "refuted"]
    for content, name in ((request, "AuditRequest"), (answer, "Report")):
        jsonschema.validate(content, {**schema(), "$ref": f"#/components/schemas/{name}"})


def test_a_text_may_hold_its_own_table(server):
    text = f"| City | Rain |\n|---|---|\n| Oslo | 763 |\n| Rome | 586 |\n\n{TEXT}"
    answer = server.client.post("/v1/audit", json={"id": "a", "text": text}).json()
    assert answer["id"] == "a"
    assert text[answer["results"][0]["start"] :].startswith("The rain of Oslo")


@pytest.mark.parametrize("format", TEXT_FORMATS)
def test_every_format_on_offer(server, format):
    text = f"<article><body><p>{TEXT}</p></body></article>" if format in ("html", "xml") else TEXT
    answer = server.client.post("/v1/audit", json={"text": text, "format": format, "table": TABLE}).json()
    assert len(answer["results"]) == 2


@pytest.mark.parametrize(
    ("fields", "named"),
    [
        ({"table": TABLE}, '"text"'),
        ({"text": TEXT, "table": TABLE, "question": "Where?"}, '"question"'),
        ({"text": TEXT}, '"table"'),
        ({"text": TEXT, "table": TABLE, "format": ["html"]}, '"format"'),
        ({"text": TEXT, "table": "rain.csv"}, '"table"'),
        ({"text": TEXT, "tables": TABLE}, '"tables"'),
        ({"text": TEXT, "tables": [TABLE, {"csv": 1}]}, '"tables[1].csv"'),
        ({"text": "<p>", "table": TABLE, "format": "xml"}, '"text"'),
    ],
)
def test_a_bad_audit_names_its_field(server, fields, named):
    response = server.client.post("/v1/audit", json=fields)
    assert response.status_code == 400
    assert named in response.json()["error"]
    assert "--" not in response.json()["error"]  # no advice meant for the command line
