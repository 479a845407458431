import json

import jsonschema
import pytest

from tabverify.serve.answers import Answers
from tabverify.serve.messages import Task
from tabverify.serve.openapi import schema


@pytest.mark.parametrize(("rain", "status"), [(763, "pass"), (736, "fail")])
def test_a_guard_gives_the_in_process_verdict(server, verifier, rows, rain, status):
    text, question = f"The rain in Oslo is {rain}.", "How much rain does Oslo get?"
    request = {"id": 1, "answer": text, "question": question, "tables": [{"rows": rows}]}
    before = server.metric("tabverify_guards_total", status=status)
    answer = server.client.post("/v1/guard", json=request).json()
    assert answer == {"id": 1, **verifier.guard(text, [rows], question).to_dict()}
    assert answer["status"] == status
    assert server.metric("tabverify_guards_total", status=status) == before + 1
    for content, name in ((request, "GuardRequest"), (answer, "Verdict")):
        jsonschema.validate(content, {**schema(), "$ref": f"#/components/schemas/{name}"})


def test_the_schemas_example_runs(server):
    (example,) = schema()["components"]["schemas"]["GuardRequest"]["examples"]
    assert server.client.post("/v1/guard", json=example).json()["status"] == "pass"


def test_a_table_is_never_a_path_and_a_field_is_never_ignored(server, rows, tmp_path):
    (tmp_path / "rain.csv").write_text("City,Rain\nOslo,763")
    for fields in ({"tables": [str(tmp_path / "rain.csv")]}, {"tables": [{"rows": rows}], "prompt": "Why?"}):
        assert server.client.post("/v1/guard", json={"answer": "763", **fields}).status_code == 400


def test_only_a_short_answer_is_light(verifier, rows):
    bodies = (json.dumps({"answer": "Oslo is wet. " * n, "tables": [{"rows": rows}]}) for n in (1, 200))
    short, long = Answers(verifier).to([Task("guard", body.encode(), heavy=False) for body in bodies])
    assert (short.status, long) == (200, None)
