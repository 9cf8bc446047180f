"""The line that the person types on: with recall, path completion, and pastes of many lines."""

from typing import ClassVar

from textual.binding import BindingType
from textual.events import Paste
from textual.suggester import Suggester
from textual.widgets import Input

from leastwise.data.text import harmless
from leastwise_assistant.paths import completions
from leastwise_assistant.tui.transcript import Transcript
from leastwise_assistant.tui.wiring import Wanted, key
from leastwise_prompts import lookup, say

_LONGEST_EDITABLE = 4000


class _Completer(Suggester):
    async def get_suggestion(self, value: str) -> str | None:
        commands = [f"/{name}" for name in lookup("commands") if len(value) > 1 and f"/{name}".startswith(value)]
        return next(iter(commands or completions(value)), None)


class Prompt(Input):
    BINDINGS: ClassVar[list[BindingType]] = [
        key("up", "recall(-1)"),
        key("down", "recall(1)"),
        key("tab", "complete"),
        key("pageup", "read_back(-1)"),
        key("pagedown", "read_back(1)"),
    ]

    def __init__(self) -> None:
        completer = _Completer(use_cache=False, case_sensitive=True)
        super().__init__(placeholder=say("screen.placeholder"), suggester=completer, select_on_focus=False)
        self._earlier: list[str] = []
        self._place = 0

    def on_input_submitted(self, event: Input.Submitted) -> None:
        event.stop()
        if self.value.strip():
            self._earlier.append(self.value)
            self._send(self.value)

    def _send(self, text: str) -> None:
        self.post_message(Wanted(text))
        self._place = len(self._earlier)
        self.clear()

    def on_paste(self, event: Paste) -> None:
        # Input itself would keep only the first line.
        event.prevent_default()
        event.stop()
        text = harmless(event.text)
        if "\n" in text.strip() or "\t" in text.strip() or len(text) > _LONGEST_EDITABLE:
            self._send(f"{self.value}\n{text}" if self.value else text)
        else:
            self.replace(text.strip("\n\t"), *self.selection)

    def start_with(self, text: str) -> None:
        self.value = f"{text} "
        self.focus().action_end()

    def action_recall(self, step: int) -> None:
        self._place = min(max(self._place + step, 0), len(self._earlier))
        self.value = [*self._earlier, ""][self._place]
        self.action_end()

    async def action_complete(self) -> None:
        if self.value and self.suggester and (whole := await self.suggester.get_suggestion(self.value)):
            self.value = whole
            self.action_end()
        else:
            self.screen.focus_next()

    def action_read_back(self, step: int) -> None:
        transcript = self.screen.query_one(Transcript)
        transcript.scroll_relative(y=step * (transcript.size.height - 2), animate=False)
