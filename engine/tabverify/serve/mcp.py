"""Check and guard as tools of the Model Context Protocol. Their arguments are the HTTP requests' fields."""

import asyncio
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from mcp import types
from mcp.server import Server
from mcp.server.stdio import stdio_server

from tabverify import __version__
from tabverify.bulk.tables import Tables
from tabverify.errors import InputError, TabverifyError
from tabverify.requests import TableCache, load_object, parse_guard, parse_request
from tabverify.serve import openapi
from tabverify.table import Table
from tabverify.verifier import Verifier

_DESCRIPTIONS = {
    "check": (
        'Check an English "statement", or several "statements", against a table. Each is entailed, refuted '
        "or unknown, with the calculation and the cells behind it."
    ),
    "guard": (
        "Check a whole answer against the tables that it was written from, before it is shown. The status is "
        'pass, fail or unverified; unless it is pass, revise the answer by "feedback".'
    ),
}


def run(verifier: Verifier, folder: Path | None) -> None:
    """Serve until the input closes. No file is read unless it is in `folder`."""
    server = _server(verifier, folder)

    async def serve() -> None:
        async with stdio_server() as (reader, writer):
            await server.run(reader, writer, server.create_initialization_options())

    asyncio.run(serve())


def _server(verifier: Verifier, folder: Path | None) -> Server[Any]:
    build: Callable[[Any], Table] = Tables(folder, confined=True) if folder else TableCache().inline

    def answer(name: str, arguments: dict[str, Any]) -> dict[str, Any]:
        fields = load_object(json.dumps(arguments))  # for the limits of any request
        if name == "guard":
            return parse_guard(fields, build).respond(verifier)
        if name != "check":
            raise InputError(f"there is no tool {name!r}: choose check or guard")
        request = parse_request(fields, build)
        return request.response(verifier.check_many(request.table, request.statements))

    async def list_tools(context: Any, params: Any) -> types.ListToolsResult:
        return types.ListToolsResult(tools=_tools(paths=folder is not None))

    async def call_tool(context: Any, params: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            result = await asyncio.to_thread(answer, params.name, params.arguments or {})
        except (TabverifyError, OSError) as error:  # the model can read this and try again
            return types.CallToolResult(content=[types.TextContent(text=str(error))], is_error=True)
        return types.CallToolResult(
            content=[types.TextContent(text=json.dumps(result))], structured_content=result
        )

    return Server("tabverify", version=__version__, on_list_tools=list_tools, on_call_tool=call_tool)


def _tools(paths: bool) -> list[types.Tool]:
    table = openapi.table()
    if paths:
        table = {"anyOf": [table, {"type": "string", "description": "The path of a file with one table."}]}
    schemas = openapi.requests(table)
    hints = types.ToolAnnotations(read_only_hint=True, open_world_hint=False)
    return [
        types.Tool(
            name=name,
            description=description,
            # Some model providers refuse a choice at the top of a tool's schema.
            input_schema={
                key: value for key, value in schemas[f"{name.title()}Request"].items() if key != "oneOf"
            },
            annotations=hints,
        )
        for name, description in _DESCRIPTIONS.items()
    ]
