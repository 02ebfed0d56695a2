"""The MCP door, on stdio."""

import asyncio
import os
import warnings
from collections.abc import Sequence
from contextlib import suppress
from typing import Any
from urllib.parse import urlparse
from urllib.request import url2pathname

from mcp import types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from memory_bank.bank.workspace import Workspace, locate, locate_among
from memory_bank.base.errors import BadUsage, Refusal, explain
from memory_bank.base.redact import printable, redact
from memory_bank.mcp.tools import TOOLS, options_for, schema
from memory_bank.package import VERSION

INSTRUCTIONS = (
    "Project memory shared by all coding agents. Give `project`, a folder, only for another project."
)
ROOTS_SECONDS = 3
Context = ServerRequestContext[Any]


async def _list_tools(context: Context, params: object) -> types.ListToolsResult:
    reads = types.ToolAnnotations(read_only_hint=True, open_world_hint=False)
    adds = types.ToolAnnotations(destructive_hint=False, open_world_hint=False)
    return types.ListToolsResult(
        tools=[
            types.Tool(
                name=name,
                description=tool.description,
                input_schema=schema(tool),
                annotations=adds if tool.writes else reads,
            )
            for name, tool in TOOLS.items()
        ]
    )


def _workspace(named: object, roots: Sequence[types.Root], folder: str) -> Workspace:
    if named:
        return locate(os.path.join(folder, os.path.expanduser(str(named))), os.environ)
    places = [url2pathname(urlparse(str(each.uri)).path) for each in roots]
    return locate_among([*filter(os.path.isdir, places), folder], os.environ)


def _call(
    name: str, arguments: dict[str, Any], roots: Sequence[types.Root], folder: str
) -> types.CallToolResult:
    try:
        if name not in TOOLS:
            raise BadUsage(f"There is no tool {name!r}.")
        ws = _workspace(arguments.pop("project", None), roots, folder)
        result = TOOLS[name].command(ws, **options_for(TOOLS[name], arguments))
        text, failed = "\n".join([*map(redact, ws.notices), result.for_a_model()]), False
    except (Refusal, OSError) as error:
        text, failed = redact(explain(error) if isinstance(error, OSError) else str(error)), True
    return types.CallToolResult(
        content=[types.TextContent(type="text", text=printable(text))], is_error=failed
    )


def serve_tools(folder: str) -> None:
    async def call_tool(
        context: Context, params: types.CallToolRequestParams
    ) -> types.CallToolResult | types.InputRequiredResult:
        arguments, session = dict(params.arguments or {}), context.session
        answer: object = (params.input_responses or {}).get("roots")
        if session.client_capabilities and session.client_capabilities.roots and not arguments.get("project"):
            if session.can_send_request:
                with (
                    suppress(Exception),
                    warnings.catch_warnings(action="ignore"),
                ):  # the working folder remains
                    answer = await asyncio.wait_for(session.list_roots(), ROOTS_SECONDS)
            elif params.input_responses is None:  # in the newer protocol, a server asks by way of its answer
                return types.InputRequiredResult(input_requests={"roots": types.ListRootsRequest()})
        roots = answer.roots if isinstance(answer, types.ListRootsResult) else []
        return await asyncio.to_thread(_call, params.name, arguments, roots, folder)

    async def serve() -> None:
        server = Server(
            "memory-bank",
            version=VERSION,
            instructions=INSTRUCTIONS,
            on_list_tools=_list_tools,
            on_call_tool=call_tool,
        )
        async with stdio_server() as (reader, writer):
            await server.run(reader, writer, server.create_initialization_options())

    asyncio.run(serve())
