"""`tabverify mcp` as a process, driven by the SDK's own client."""

import asyncio
import json
import os
import subprocess
import sys

import jsonschema
import pytest

mcp = pytest.importorskip("mcp")
RIGHT, WRONG = "The rain in Oslo is 763.", "The rain in Oslo is 736."


def session(calls, *options):
    """The tools on offer, and the result of each call."""
    args = ["-m", "tabverify", "mcp", "--threads=1", *options]
    process = mcp.StdioServerParameters(command=sys.executable, args=args, env=dict(os.environ))

    async def talk():
        async with asyncio.timeout(120), mcp.Client(process) as client:
            return (await client.list_tools()).tools, [await client.call_tool(*call) for call in calls]

    return asyncio.run(talk())


def test_check_and_guard_give_the_in_process_results(verifier, rows, tmp_path):
    (tmp_path / "rain.csv").write_text("City,Rain\nOslo,763\n")
    calls = [
        ("check", {"table": str(tmp_path / "rain.csv"), "statement": RIGHT}),
        ("guard", {"tables": [{"rows": rows}], "answer": RIGHT, "prompt": "Why?"}),
        ("check", {"table": {"rows": rows}, "statement": RIGHT}),
        ("guard", {"tables": [{"rows": rows}], "answer": WRONG, "question": "How wet is Oslo?"}),
    ]
    tools, (path, unknown, check, guard) = session(calls)
    assert [tool.name for tool in tools] == ["check", "guard"]
    for tool, (_, arguments) in zip(tools, calls[2:], strict=True):
        jsonschema.validate(arguments, tool.input_schema)
    assert path.is_error and "must be an object" in path.content[0].text
    assert unknown.is_error and 'unknown field "prompt"' in unknown.content[0].text
    assert (
        check.structured_content == json.loads(check.content[0].text) == verifier.check(rows, RIGHT).to_dict()
    )
    assert guard.structured_content == verifier.guard(WRONG, [rows], "How wet is Oslo?").to_dict()


def test_files_are_read_only_inside_the_folder_given(tmp_path):
    folder = tmp_path / "tables"
    folder.mkdir()
    for path in (folder / "rain.csv", tmp_path / "private.csv"):
        path.write_text("City,Rain\nOslo,763\nRome,586\n")
    (folder / "link.csv").symlink_to(tmp_path / "private.csv")
    names = ["rain.csv", "../private.csv", str(tmp_path / "private.csv"), "link.csv"]
    calls = [("check", {"table": name, "statement": RIGHT}) for name in names]
    _, (inside, *outside) = session(calls, "--files", str(folder))
    assert inside.structured_content["label"] == "entailed"
    assert all(result.is_error and "is outside" in result.content[0].text for result in outside)


def test_a_missing_extra_is_named():
    code = "import sys; sys.modules['mcp'] = None; from tabverify.cli import main; main(['mcp'])"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=60)
    assert done.returncode == 2 and ".[mcp]" in done.stderr
