import asyncio
import base64
import threading
import time
from contextlib import asynccontextmanager
from pathlib import Path

import jsonschema
import pytest
from mcp import Client, ClientSession, MCPError, StdioServerParameters
from mcp.client.stdio import stdio_client

from leastwise import mcp_server
from leastwise.progress import Stopped, advance
from support import CSV, LEASTWISE, X, Y

EXTRAS = {"predict_y": {"at": [2, 1e99]}, "solve_for_x": {"targets": [4, -50]}, "find_figures": {"figures": ["mean"]}}
DATA = [
    {"x": X, "y": Y},
    {"x": X, "y": Y, "model": "exponential", "method": "direct"},
    {"x": [1, 2], "y": [3, 5]},
    {"x": [1, 2, 3], "y": [4, 4, 4]},
    {"x": [1, 2, 3, 4], "y": [1, 4, 9, 16], "model": "quadratic"},
    {"x": ["Jan", "Feb", "Mar", "Apr"], "y": [1, None, 3, 5]},
    {"file": "sales.csv"},
]


@asynccontextmanager
async def server():
    Path("sales.csv").write_text(CSV)
    command = StdioServerParameters(command=LEASTWISE, args=["mcp", "--root", str(Path.cwd())])
    with Path("log").open("w") as log:
        async with stdio_client(command, log) as streams, ClientSession(*streams) as session:
            assert "summary" in (await session.initialize()).instructions
            yield session


async def test_every_tools_real_results_fit_its_published_schema():
    async with server() as session:
        for tool in (await session.list_tools()).tools:
            assert tool.annotations.read_only_hint
            known = tool.input_schema["properties"]
            for data in DATA if "x" in known else [{"slope": 2, "constant": 1, "at": [3]}]:
                arguments = {key: value for key, value in data.items() if key in known} | EXTRAS.get(tool.name, {})
                result = await session.call_tool(tool.name, arguments)
                assert not result.is_error, result.content
                jsonschema.validate(result.structured_content, tool.output_schema)


async def test_pictures_prompts_and_errors_arrive_as_such():
    async with server() as session:
        picture = (await session.call_tool("plot_fit", DATA[0])).content[-1]
        assert base64.b64decode(picture.data).startswith(b"\x89PNG")
        for prompt in (await session.list_prompts()).prompts:
            assert "tool" in (await session.get_prompt(prompt.name)).messages[0].content.text
        failure = await session.call_tool("fit_regression", {"x": [1, 2, 3], "y": [1]})
        assert (failure.is_error, failure.structured_content) == (True, None)
        assert "length_mismatch" in failure.content[0].text
        with pytest.raises(MCPError, match="fit_regression") as unknown:
            await session.call_tool("regress", {})
        assert unknown.value.code == -32602


async def test_a_slow_call_does_not_hold_up_a_quick_one():
    async with server() as session:
        x = [f"{i}.{i * 7919 % 10**6}" for i in range(1, 40)]
        slow = asyncio.create_task(session.call_tool("derive_least_squares", {"x": x, "y": x[::-1], "degree": 12}))
        await asyncio.sleep(0.05)
        quick = await session.call_tool("fit_regression", DATA[0])
        assert (quick.is_error, slow.done()) == (False, False)
        assert not (await slow).is_error


async def test_a_cancelled_call_stops_working(monkeypatch):
    started, stopped = threading.Event(), threading.Event()

    def long_call(*_):
        started.set()
        try:
            for step in range(2000):
                advance("fitting", step / 2000)
                time.sleep(0.01)
        except Stopped:
            stopped.set()
            raise

    monkeypatch.setattr(mcp_server, "call", long_call)
    async with Client(mcp_server.build_server([]), mode="legacy") as client:
        calling = asyncio.create_task(client.call_tool("fit_regression", DATA[0]))
        assert await asyncio.to_thread(started.wait, 10)
        calling.cancel()
        assert await asyncio.to_thread(stopped.wait, 10)
