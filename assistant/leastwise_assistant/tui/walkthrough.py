"""A derivation, one step at a time."""

from collections.abc import Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Footer, Static

from leastwise.document.steps import Step
from leastwise_assistant.tui.wiring import key
from leastwise_prompts import say

_MARGINS = 6


class WalkthroughScreen(ModalScreen[None]):
    AUTO_FOCUS = "VerticalScroll"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("left", "move(-1)", "back", priority=True),
        key("right,enter,space", "move(1)", "forward", priority=True),
        key("w,question_mark", "why", "why"),
        key("escape,q", "dismiss", "close"),
    ]

    def __init__(self, steps: Sequence[Step]) -> None:
        super().__init__()
        self.steps, self.place, self.explaining = steps, 0, False

    def compose(self) -> ComposeResult:
        yield Static(id="heading")
        with VerticalScroll():
            yield Static(id="explanation", markup=False)
            yield Static(id="why", markup=False)
            yield Static(id="maths")
        yield Footer(show_command_palette=False)

    def on_resize(self) -> None:
        self._draw()

    def _draw(self) -> None:
        step = self.steps[self.place]
        count = say("screen.step", number=self.place + 1, count=len(self.steps))
        self.query_one("#heading", Static).update(Content.assemble(count, "  ", (step.title, "bold")))
        self.query_one("#explanation", Static).update(step.explanation)
        why = self.query_one("#why", Static)
        why.update(say("screen.why", why=step.why))
        why.display = self.explaining
        rows = step.rows(max(self.size.width - _MARGINS, 20))
        # The bar marks what is new even without colour.
        lines = [
            Content.assemble(("▎", "$text-accent"), (row, "bold"))
            if fresh
            else Content.styled(f" {row}", "$text-muted")
            for row, fresh in rows
        ]
        self.query_one("#maths", Static).update(Content("\n").join(lines))
        self.call_after_refresh(self._hint)

    def _hint(self) -> None:
        page = self.query_one(VerticalScroll)
        page.border_subtitle = say("screen.scroll") if page.max_scroll_y else ""

    def action_move(self, step: int) -> None:
        if self.place + step == len(self.steps):
            self.dismiss()
            return
        self.place, self.explaining = max(self.place + step, 0), False
        self.query_one(VerticalScroll).scroll_home(animate=False)
        self._draw()

    def action_why(self) -> None:
        self.explaining = not self.explaining
        self._draw()
