"""One line above the prompt: what could be asked next or, during slow work, how far it has got."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from textual.content import Content
from textual.widget import Widget

from leastwise_assistant.pace import Pace
from leastwise_assistant.tui.wiring import Wanted
from leastwise_prompts import lookup, say

_PATIENCE = 0.4  # seconds before progress is shown
_SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"


class NextSteps(Widget):
    def __init__(self) -> None:
        super().__init__()
        self._phrases: Sequence[str] = lookup("dialogue.next.start")
        self._pace: Pace | None = None

    @property
    def slow_work(self) -> Pace | None:
        """The work in hand, once it has taken long enough to be shown."""
        return self._pace if self._pace and self._pace.seconds > _PATIENCE else None

    def offer(self, phrases: Sequence[str]) -> None:
        self._phrases = phrases
        self.refresh()

    @contextmanager
    def busy(self) -> Iterator[Pace]:
        self._pace = Pace()
        ticker = self.set_interval(0.1, self.refresh)
        try:
            yield self._pace
        finally:
            ticker.stop()
            self._pace = None
            self.refresh()

    def render(self) -> Content:
        if pace := self.slow_work:
            text = say("screen.stopping") if pace.is_unwanted else say("screen.waiting", progress=pace.text())
            return Content.styled(f"{_SPINNER[int(pace.seconds * 10) % len(_SPINNER)]} {text}", "$text-accent")
        line = Content.styled(say("screen.next") if self._phrases else "", "$text-muted")
        for place, phrase in enumerate(self._phrases):
            link = Content.assemble((" · " if place else " ", "$text-muted"), (phrase, f"@click=pick({place})"))
            if not place or line.cell_length + link.cell_length <= self.size.width:
                line += link
        return line

    def action_pick(self, place: int) -> None:
        self.post_message(Wanted(self._phrases[place]))
