"""The MCP door, on stdio."""

import asyncio
import os
import warnings
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any
from urllib.parse import urlparse
from urllib.request import url2pathname

from mcp import types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from memory_bank.bank.workspace import Workspace, locate, locate_among
from memory_bank.base.crash import report_crash
from memory_bank.base.errors import Refusal, explain
from memory_bank.base.log import debug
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
    places = [url2pathname(urlparse(str(root.uri)).path) for root in roots]
    return locate_among([*filter(os.path.isdir, places), folder], os.environ)


def _call(
    name: str, arguments: dict[str, Any], roots: Sequence[types.Root], folder: str
) -> types.CallToolResult:
    if name not in TOOLS:
        return _answer(redact(f"There is no tool {name!r}."), failed=True)
    debug("tool %s", name)
    try:
        ws = _workspace(arguments.pop("project", None), roots, folder)
        result = TOOLS[name].command(ws, **options_for(TOOLS[name], arguments))
        return _answer("\n".join([*map(redact, ws.notices), result.for_a_model()]), failed=False)
    except Refusal as refusal:
        message = str(refusal)
    except OSError as error:
        message = explain(error)
    except Exception as error:
        message = report_crash(error, f"MCP tool {name}", os.environ).message
    return _answer(redact(message), failed=True)


def _answer(text: str, *, failed: bool) -> types.CallToolResult:
    debug("answered with %d characters, failed: %s", len(text), failed)
    return types.CallToolResult(
        content=[types.TextContent(type="text", text=printable(text))], is_error=failed
    )


async def _ask_for_roots(context: Context) -> object:
    """The client's answer, or none, which leaves the working folder."""
    with suppress(Exception), warnings.catch_warnings(action="ignore"):
        return await asyncio.wait_for(context.session.list_roots(), ROOTS_SECONDS)
    return None


def serve_tools(folder: str) -> None:
    # Writers may wait long for a bank's lock. In one pool with the readers, they would take every thread.
    writers = ThreadPoolExecutor()

    async def call_tool(
        context: Context, params: types.CallToolRequestParams
    ) -> types.CallToolResult | types.InputRequiredResult:
        arguments = dict(params.arguments or {})
        capabilities = context.session.client_capabilities
        answer: object = (params.input_responses or {}).get("roots")
        if capabilities and capabilities.roots and not arguments.get("project"):
            if context.session.can_send_request:
                answer = await _ask_for_roots(context) or answer
            elif params.input_responses is None:  # in the newer protocol, a server asks by way of its answer
                return types.InputRequiredResult(input_requests={"roots": types.ListRootsRequest()})
        roots = answer.roots if isinstance(answer, types.ListRootsResult) else []
        pool = writers if params.name in TOOLS and TOOLS[params.name].writes else None
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(pool, _call, params.name, arguments, roots, folder)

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

    with writers:
        asyncio.run(serve())
