import json

import pytest

from tabverify import requests
from tabverify.errors import MissingExtraError
from tabverify.serve.answers import Answers
from tabverify.serve.messages import Task


def task(fields, heavy=False):
    return Task("check", json.dumps(fields).encode(), heavy)


def test_a_repeated_table_is_built_once(verifier, check, monkeypatch):
    built, build = [], requests.table_from_json
    monkeypatch.setattr(requests, "table_from_json", lambda spec: built.append(spec) or build(spec))
    answers = Answers(verifier)
    for statement in ("Oslo is wet.", "Rome is dry."):
        assert answers.to([task({**check, "statement": statement})])[0].status == 200
    assert len(built) == 1


@pytest.mark.parametrize(
    "fields",
    [
        {"table": {"rows": [["City", "Rain"], ["Oslo", 763]]}, "statements": ["Wet."] * 11},
        {"table": {"rows": [["wide"] * 80, *[["long"]] * 80]}, "statement": "It is wide."},
    ],
)
def test_a_short_request_for_much_work_is_handed_back(verifier, check, fields):
    answers = Answers(verifier)
    handed_back, light = answers.to([task(fields), task(check)])
    assert (handed_back, light.status) == (None, 200)
    assert answers.to([task(fields, heavy=True)])[0].status == 200


def test_a_fault_costs_one_request_and_its_text_is_not_logged(verifier, check, caplog):
    class Faulty:
        def stream(self, pairs):
            for table, statement in pairs:
                if statement == "Break.":
                    raise KeyError(table.grid[1][0])
                yield verifier.check(table, statement)

    replies = Answers(Faulty()).to([task(check), task({**check, "statement": "Break."}), task(check)])
    assert [reply.status for reply in replies] == [200, 500, 200]
    assert "KeyError" in caplog.text
    assert "Oslo" not in caplog.text + replies[1].body.decode()


def test_a_missing_extra_is_named_to_the_client(verifier, monkeypatch):
    def review(*args):
        raise MissingExtraError("PDF", "pdf")

    monkeypatch.setattr("tabverify.serve.answers.review", review)
    (reply,) = Answers(verifier).to([Task("review", b"{}", heavy=True)])
    assert reply.status == 501 and b".[pdf]" in reply.body
