"""The conversation so far."""

from collections.abc import Sequence

from textual.containers import VerticalScroll
from textual.widget import Widget
from textual.widgets import Static

from leastwise.data.text import one_line
from leastwise_prompts import say

_MOST_KEPT = 150  # every widget is laid out on every turn, so a long conversation must not keep them all


class Transcript(VerticalScroll, can_focus=False):
    _exchange: Widget | None = None

    def begin_exchange(self, typed: str | None) -> None:
        lines = (typed or "").strip().count("\n") + 1
        shown = say("screen.pasted", count=lines) if lines > 1 else one_line(typed or say("screen.by_hand"), 600)
        self._exchange = Static(f"› {shown}", classes="typed", markup=False)
        self.mount(self._exchange)
        self.scroll_end(animate=False)

    async def add(self, widgets: Sequence[Widget], show_end: bool) -> None:
        await self.mount_all(widgets)
        await self.remove_children(self.children[:-_MOST_KEPT])
        self.call_after_refresh(self._reveal, next((w for w in widgets if w.has_class("lead")), None), show_end)

    def _reveal(self, answer: Widget | None, show_end: bool) -> None:
        """A reply that does not fit is read from its start or its answer, unless it ends in a choice."""
        start = self._exchange.virtual_region.y if self._exchange else 0
        if answer and answer.virtual_region.y - start > self.size.height / 2:
            start = answer.virtual_region.y
        self.scroll_to(
            y=self.max_scroll_y if show_end else min(start, self.max_scroll_y), animate=False, immediate=True
        )
        self._hint()

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        self._hint()

    def _hint(self) -> None:
        bottom = self.scroll_y + self.size.height
        hidden = [child for child in self.children[-20:] if child.virtual_region.bottom > bottom]
        key = "screen.more_warnings" if any(child.has_class("warning") for child in hidden) else "screen.more"
        self.border_subtitle = say(key) if self.scroll_y < self.max_scroll_y else ""
