"""Calling a tool by name, with arguments as a model sends them."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from leastwise.data.text import one_line
from leastwise.limits import enforce
from leastwise.problems import LeastwiseError
from leastwise.toolbox.arguments import parse_json
from leastwise.toolbox.roots import as_roots
from leastwise.toolbox.tools import TOOLS
from leastwise.toolbox.validation import validate
from leastwise_prompts import listing


def call(name: str, arguments: Mapping[str, Any] | str | bytes, roots: Sequence[str | Path] = ()) -> dict[str, Any]:
    """A tool's result, or `{"error": {"code", "message"}}`. Files are read only inside `roots`."""
    try:
        if name not in TOOLS:
            raise LeastwiseError("invalid_arguments", "unknown_tool", name=one_line(name), tools=listing(list(TOOLS)))
        return TOOLS[name].run(validate(TOOLS[name].takes, _parsed(arguments)), as_roots(roots)).model_dump()
    except LeastwiseError as problem:
        return failure(problem)


def failure(problem: LeastwiseError) -> dict[str, Any]:
    return {"error": {"code": problem.code, "message": problem.message()}}


def _parsed(arguments: Mapping[str, Any] | str | bytes) -> dict[str, Any]:
    try:
        if isinstance(arguments, Mapping):
            arguments = json.dumps(dict(arguments), default=str, separators=(",", ":"), ensure_ascii=False)
        enforce("message_bytes", len(arguments.encode(errors="replace") if isinstance(arguments, str) else arguments))
        parsed = parse_json(arguments if arguments.strip() else "{}")
    except LeastwiseError:
        raise
    except (ValueError, RecursionError) as error:
        raise LeastwiseError("invalid_arguments", "not_json", why=one_line(str(error))) from None
    if not isinstance(parsed, dict):
        raise LeastwiseError("invalid_arguments", "not_json", why=type(parsed).__name__)
    return parsed
