"""The toolbox as an MCP server, on standard input and output."""

import json
import logging
import threading
from collections.abc import Sequence
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

import anyio
import anyio.to_thread
from mcp import MCPError, types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from leastwise.data.text import one_line
from leastwise.progress import Stage, Stopped, watching
from leastwise.toolbox.dispatch import call
from leastwise.toolbox.schemas import tool_schemas
from leastwise.toolbox.tools import TOOLS
from leastwise_prompts import listing, lookup, say


def build_server(roots: Sequence[Path]) -> Server[Any]:
    prompts: dict[str, dict[str, str]] = lookup("tools.prompts")

    async def list_tools(context: object, params: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[types.Tool.model_validate(schema) for schema in tool_schemas()])

    async def call_tool(context: object, params: types.CallToolRequestParams) -> types.CallToolResult:
        if params.name not in TOOLS:
            unknown = say("errors.cause.unknown_tool", name=one_line(params.name), tools=listing(list(TOOLS)))
            raise MCPError(types.INVALID_PARAMS, unknown)
        try:
            result = await _call_until_cancelled(params.name, params.arguments or {}, roots)
        except Exception as fault:
            logging.getLogger(__name__).exception("%s failed", params.name)
            return types.CallToolResult(
                content=[_text(say("errors.cause.unexpected", kind=type(fault).__name__))], is_error=True
            )
        if "error" in result:
            return types.CallToolResult(content=[_text(json.dumps(result, ensure_ascii=False))], is_error=True)
        png = result.pop("png_base64", None)
        content: list[types.ContentBlock] = [_text(json.dumps(result, ensure_ascii=False, separators=(",", ":")))]
        if png:
            content.append(types.ImageContent(type="image", data=png, mime_type="image/png"))
        return types.CallToolResult(content=content, structured_content=result)

    async def list_prompts(context: object, params: object) -> types.ListPromptsResult:
        offered = [types.Prompt(name=name, description=prompt["description"]) for name, prompt in prompts.items()]
        return types.ListPromptsResult(prompts=offered)

    async def get_prompt(context: object, params: types.GetPromptRequestParams) -> types.GetPromptResult:
        if params.name not in prompts:
            raise MCPError(types.INVALID_PARAMS, say("tools.no_such_prompt", prompts=listing(list(prompts))))
        prompt = prompts[params.name]
        message = types.PromptMessage(role="user", content=_text(prompt["text"]))
        return types.GetPromptResult(description=prompt["description"], messages=[message])

    files = (
        say("tools.roots", roots=listing([str(root.resolve()) for root in roots])) if roots else say("tools.no_roots")
    )
    return Server(
        "leastwise",
        version=version("leastwise"),
        instructions=f"{say('tools.instructions')} {files}",
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        on_list_prompts=list_prompts,
        on_get_prompt=get_prompt,
    )


async def _call_until_cancelled(name: str, arguments: dict[str, Any], roots: Sequence[Path]) -> dict[str, Any]:
    """In a thread, so that a slow call leaves the server free to answer others."""
    unwanted = threading.Event()

    def stop_if_unwanted(stage: Stage, share: float) -> None:
        if unwanted.is_set():
            raise Stopped

    def work() -> dict[str, Any]:
        with suppress(Stopped), watching(stop_if_unwanted):
            return call(name, arguments, roots)
        return {}

    try:
        return await anyio.to_thread.run_sync(work, abandon_on_cancel=True)
    finally:
        unwanted.set()


def _text(text: str) -> types.TextContent:
    return types.TextContent(type="text", text=text)


def serve(roots: Sequence[Path]) -> None:
    async def run() -> None:
        server = build_server(roots)
        async with stdio_server() as (reading, writing):
            await server.run(reading, writing, server.create_initialization_options())

    anyio.run(run)
