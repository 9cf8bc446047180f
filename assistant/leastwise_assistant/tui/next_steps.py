"""One line above the prompt: what could be asked next or, during slow work, how long it has taken."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from textual.content import Content
from textual.widget import Widget

from leastwise_assistant.tui.wiring import Wanted
from leastwise_prompts import lookup, say

_PATIENCE = 0.4  # seconds before progress is shown
_SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"


class NextSteps(Widget):
    def __init__(self) -> None:
        super().__init__()
        self._phrases: Sequence[str] = lookup("dialogue.next.start")
        self._since: float | None = None
        self._cancellable = False

    @property
    def is_busy(self) -> bool:
        return self._since is not None

    def offer(self, phrases: Sequence[str]) -> None:
        self._phrases = phrases
        self.refresh()

    @contextmanager
    def busy(self, cancellable: bool) -> Iterator[None]:
        self._since, self._cancellable = time.monotonic(), cancellable
        ticker = self.set_interval(0.1, self.refresh)
        try:
            yield
        finally:
            ticker.stop()
            self._since = None
            self.refresh()

    def render(self) -> Content:
        if self._since is not None and (seconds := time.monotonic() - self._since) > _PATIENCE:
            text = say("screen.waiting" if self._cancellable else "dialogue.progress.working", seconds=seconds)
            return Content.styled(f"{_SPINNER[int(seconds * 10) % len(_SPINNER)]} {text}", "$text-accent")
        line = Content.styled(say("screen.next") if self._phrases else "", "$text-muted")
        for place, phrase in enumerate(self._phrases):
            link = Content.assemble((" · " if place else " ", "$text-muted"), (phrase, f"@click=pick({place})"))
            if not place or line.cell_length + link.cell_length <= self.size.width:
                line += link
        return line

    def action_pick(self, place: int) -> None:
        self.post_message(Wanted(self._phrases[place]))
