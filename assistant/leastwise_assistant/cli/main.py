"""Runs a command. Each imports what it needs only when it runs, so that every one starts quickly."""

import gc
import json
import os
import sys
from argparse import Namespace
from collections.abc import Callable

from leastwise.limits import MOST
from leastwise.problems import LeastwiseError
from leastwise_assistant.cli.parser import build_parser
from leastwise_assistant.cli.streams import prepare_streams, progress
from leastwise_assistant.opening import Opening

_INTERRUPTED, _PIPE_CLOSED = 130, 141  # as a shell reports those signals


def chat(options: Namespace) -> int:
    opening = Opening(options.file, options.resume, options.llm, options.llm_url)
    has_screen = sys.stdin.isatty() and sys.stdout.isatty() and os.environ.get("TERM") != "dumb"
    if options.json_lines or options.plain or not has_screen or not sys.stdout.encoding.lower().startswith("utf"):
        from leastwise_assistant.cli.line_mode import run_json, run_plain

        (run_json if options.json_lines else run_plain)(*opening.begin())
        return 0
    from leastwise_assistant.tui.app import LeastwiseApp

    screen = LeastwiseApp(opening)
    if farewell := screen.run():
        print(farewell, file=sys.stderr)
    return screen.return_code or 0


def web(options: Namespace) -> int:
    from leastwise_assistant.cli.web import run

    run(options)
    return 0


def _file_command(name: str) -> Callable[[Namespace], tuple[str, str]]:
    if name in ("figures", "worksheets"):
        from leastwise_assistant.cli.figures import figures, worksheets

        return figures if name == "figures" else worksheets
    from leastwise_assistant.cli.one_shot import run

    return run


def from_file(options: Namespace) -> int:
    with progress():
        remarks, result = _file_command(options.command)(options)
    if remarks:
        print(remarks, file=sys.stderr)
    print(result)
    return 0


def tools(options: Namespace) -> int:
    from leastwise.toolbox.schemas import tool_schemas

    print(json.dumps(tool_schemas(options.provider), indent=2))
    return 0


def call(options: Namespace) -> int:
    from leastwise.toolbox import dispatch

    result = dispatch.call(options.tool, sys.stdin.buffer.read(MOST["message_bytes"] + 1), options.roots)
    print(json.dumps(result, allow_nan=False, separators=(",", ":")))
    return int("error" in result)


def mcp(options: Namespace) -> int:
    from leastwise.mcp_server import serve

    serve(options.roots)
    return 0


def version(options: Namespace) -> int:
    from importlib import metadata

    print("leastwise", metadata.version("leastwise"))
    return 0


def run(words: list[str]) -> int:
    """The exit status."""
    options = build_parser().parse_args(words)
    commands = {"chat": chat, "web": web, "tools": tools, "call": call, "mcp": mcp}
    command = commands.get(options.command or "chat", from_file)
    if command not in (chat, web, mcp):
        # Imports make many objects and no garbage, so this saves a tenth of a short run. A long one must free old fits.
        gc.set_threshold(100_000)
    try:
        return (version if options.version else command)(options)
    except LeastwiseError as problem:
        print(f"{problem.message('shell')} [{problem.code}]", file=sys.stderr)
        return 1


def main() -> None:
    # The matrices here are tiny, and idle BLAS threads only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    prepare_streams()
    try:
        status = run(sys.argv[1:])
        sys.stdout.flush()
    except KeyboardInterrupt:
        status = _INTERRUPTED
    except BrokenPipeError:
        # Python flushes once more as it ends, and would complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = _PIPE_CLOSED
    gc.freeze()
    sys.exit(status)
