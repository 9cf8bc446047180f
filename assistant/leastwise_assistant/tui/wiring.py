"""What every widget shares: the one message that it sends, and keys whose hints live in screen.toml."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from textual.binding import Binding
from textual.message import Message

from leastwise_prompts import say

if TYPE_CHECKING:
    from leastwise_assistant.commands import Command


class Wanted(Message):
    """Something for the conversation: text as typed, or commands."""

    def __init__(self, request: "str | Sequence[Command]") -> None:
        super().__init__()
        self.request = request


def key(keys: str, action: str, label: str = "", priority: bool = False) -> Binding:
    return Binding(keys, action, say(f"screen.keys.{label}") if label else "", show=bool(label), priority=priority)
