"""The examples of docs/guard.md, run as written against scripted models."""

import json
import re
from pathlib import Path

import pytest

PAGE = (Path(__file__).parents[2] / "docs" / "guard.md").read_text("utf-8")
ROWS = [{"City": "Oslo", "Rain": 763}, {"City": "Rome", "Rain": 586}]
QUESTION, RIGHT, WRONG = "What is the rain in Oslo?", "The rain in Oslo is 763.", "The rain in Oslo is 736."


def example(heading):
    names = {}
    exec(re.search(rf"# {heading}\n.*?```python\n(.*?)```", PAGE, re.S)[1], names)
    return names


def test_the_first_example_fails_its_answer():
    assert example("Guarding an LLM's answers")["verdict"].status == "fail"


def test_a_plain_client_is_told_what_was_wrong_and_tries_again():
    openai, httpx = pytest.importorskip("openai"), pytest.importorskip("httpx2")
    script, asked = iter([WRONG, RIGHT, *["Who knows?"] * 3]), []

    def model(request):
        asked.append(json.loads(request.content)["messages"])
        return httpx.Response(
            200, json={"choices": [{"message": {"role": "assistant", "content": next(script)}}]}
        )

    scripted = httpx.Client(transport=httpx.MockTransport(model), trust_env=False)
    client = openai.OpenAI(api_key="unused", base_url="http://model.invalid", http_client=scripted)
    ask = example("With a plain client")["ask"]
    assert ask(client, "scripted", QUESTION, ROWS) == RIGHT
    assert asked[1][1]["content"] == WRONG and "763" in asked[1][2]["content"]
    assert ask(client, "scripted", QUESTION, ROWS) is None and len(asked) == 5


def test_an_agent_is_told_what_was_wrong_and_tries_again():
    pydantic_ai = pytest.importorskip("pydantic_ai")
    from pydantic_ai.models.function import FunctionModel

    script, told = iter([WRONG, RIGHT, *[WRONG] * 3]), []

    def model(messages, info):
        told.append(messages[-1].parts[-1].content)
        return pydantic_ai.ModelResponse([pydantic_ai.TextPart(next(script))])

    ask = example("With Pydantic AI")["ask"]
    assert ask(FunctionModel(model), QUESTION, ROWS) == RIGHT and "763" in told[1]
    with pytest.raises(pydantic_ai.UnexpectedModelBehavior):
        ask(FunctionModel(model), QUESTION, ROWS)
