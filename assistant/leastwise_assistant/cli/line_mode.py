"""The conversation as plain lines, and as JSON Lines."""

import json
import os
import select
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from functools import lru_cache
from typing import Any

from leastwise.data.dataset import Dataset
from leastwise.limits import enforce
from leastwise.problems import LeastwiseError
from leastwise.progress import Stopped
from leastwise_assistant.cli.streams import progress, read_line, text_width
from leastwise_assistant.commands import Command, Quit, Refuse
from leastwise_assistant.conversation import Conversation, Reply
from leastwise_assistant.study import Study

_MOST_ROWS = 1000
_PASTE_GAP = 0.03  # seconds; lines that come faster than this were pasted


def run_plain(conversation: Conversation, opening: Sequence[Command]) -> None:
    at_terminal = sys.stdin.isatty()
    stoppable = _stopped_by_interrupt if at_terminal else nullcontext
    with progress(), stoppable():
        reply = conversation.start(opening)
    while True:
        print("\n".join(block.text(text_width()) for block in reply.blocks), flush=True)
        if reply.finished:
            return
        text = _typed() if at_terminal else read_line().decode(sys.stdin.encoding, "replace") or None
        with progress(), stoppable():
            reply = conversation.perform([Quit()]) if text is None else conversation.hear(text)


@contextmanager
def _stopped_by_interrupt() -> Iterator[None]:
    """Ctrl+C stops the request at once. If the request is past stopping, it ends the program."""

    def stop(number: int, frame: object) -> None:
        raise Stopped

    usual = signal.signal(signal.SIGINT, stop)
    try:
        yield
    except Stopped:
        raise KeyboardInterrupt from None
    finally:
        signal.signal(signal.SIGINT, usual)


def _typed() -> str | None:
    """Without readline, which would take the tabs of a paste for keys."""
    print("> ", end="", flush=True)
    try:
        typed = more = os.read(sys.stdin.fileno(), 2**16)
        while more and os.name == "posix" and select.select([sys.stdin], [], [], _PASTE_GAP)[0]:
            typed += (more := os.read(sys.stdin.fileno(), 2**16))
    except KeyboardInterrupt:
        typed = b""
    print(end="" if typed else "\n")
    return typed.decode(sys.stdin.encoding, "replace") or None


def run_json(conversation: Conversation, opening: Sequence[Command]) -> None:
    reply = conversation.start(opening)
    while True:
        print(json.dumps(_record(reply), allow_nan=False), flush=True)
        if reply.finished or not (line := read_line()):
            return
        try:
            reply = conversation.hear(_text_of(line))
        except LeastwiseError as problem:
            reply = conversation.perform([Refuse(problem)])


def _text_of(line: bytes) -> str:
    enforce("message_bytes", len(line) - 1)
    with suppress(ValueError, TypeError, LookupError, RecursionError):
        if isinstance(text := json.loads(line)["text"], str):
            return text
    raise LeastwiseError("invalid_arguments", "bad_line")


def _record(reply: Reply) -> dict[str, Any]:
    blocks = [{"kind": block.kind, "text": block.text(), "data": block.data} for block in reply.blocks]
    return {"blocks": blocks, "study": _outline(reply.study), "suggestions": reply.suggestions}


def _outline(study: Study) -> dict[str, Any]:
    data = study.dataset() if study.has_roles else None
    return {
        "x_names": [] if "x" in study.unnamed else [study.columns[place].name for place in study.xs],
        "y_name": None if "y" in study.unnamed or study.y is None else study.columns[study.y].name,
        "model": study.model_in_use.name,
        "n": data.n if data else 0,
        "rows": _rows(data) if data else [],
    }


@lru_cache(maxsize=1)
def _rows(data: Dataset) -> list[tuple[float, ...]]:
    columns = [column.take(slice(_MOST_ROWS)) for column in (*data.xs, data.y)]
    return [tuple(int(v) if v.denominator == 1 else float(v) for v in row) for row in zip(*columns, strict=True)]
