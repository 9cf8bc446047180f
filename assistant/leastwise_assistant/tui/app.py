"""The app. It shows the first question at once, and loads the statistics while the person reads it."""

import asyncio
from collections.abc import Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar

from textual.app import App, ComposeResult, SystemCommand
from textual.binding import BindingType
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.events import Resize
from textual.screen import Screen
from textual.widgets import Footer, Input, Static

from leastwise.problems import LeastwiseError
from leastwise.progress import watching
from leastwise_assistant.background import in_background
from leastwise_assistant.opening import Opening
from leastwise_assistant.pace import Pace
from leastwise_assistant.tui.lifeline import BEAT_SECONDS, Lifeline, lifeline
from leastwise_assistant.tui.next_steps import NextSteps
from leastwise_assistant.tui.prompt import Prompt
from leastwise_assistant.tui.transcript import Transcript
from leastwise_assistant.tui.wiring import Wanted, key
from leastwise_prompts import lookup, say

if TYPE_CHECKING:
    from leastwise_assistant.commands import Command
    from leastwise_assistant.conversation import Conversation
    from leastwise_assistant.view import View

_SHORT = 34  # rows
_NARROW = 72  # columns; below this the side pane starts hidden
_LEAVING_SECONDS = 3  # that the work in hand is given to finish, once the person has asked to leave


class LeastwiseApp(App[str]):
    TITLE = "leastwise"
    CSS_PATH = "app.tcss"
    AUTO_FOCUS = "Prompt"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("f1", "say('/help')", "help"),
        key("f2", "next_pane", "pane"),
        key("f3", "toggle_pane", "hide"),
        key("ctrl+z", "say('/undo')", "undo"),
        key("ctrl+y", "say('/redo')"),
        key("ctrl+q", "say('/quit')", "quit", priority=True),
        key("ctrl+c", "interrupt", priority=True),
        key("escape", "back_to_prompt"),
        key("ctrl+t", "toggle_dark"),
    ]

    def __init__(self, opening: Opening) -> None:
        super().__init__()
        self.opening = opening
        self.conversation: Conversation | None = None
        self.requests: asyncio.Queue[str | Sequence[Command]] = asyncio.Queue()
        self.transcript, self.prompt, self.next_steps = Transcript(), Prompt(), NextSteps()
        self.body, self.heading = Horizontal(id="body"), Static("leastwise", id="heading", markup=False)
        self._pane_wanted: bool | None = None
        self._is_leaving = False
        self._lifeline: Lifeline | None = None

    def run(self, **options: Any) -> str | None:
        with lifeline() as self._lifeline:
            return super().run(**options)

    def compose(self) -> ComposeResult:
        yield self.heading
        with self.body, Vertical(id="talk"):
            yield self.transcript
        yield self.next_steps
        yield self.prompt
        yield Footer(compact=False)

    def on_mount(self) -> None:
        if self.opening.is_plain:
            self.transcript.mount(Static(say("dialogue.welcome"), classes="opening", markup=False))
            self.transcript.mount(Static(say("dialogue.ask.x_name"), classes="question opening", markup=False))
        self.call_after_refresh(self.run_worker, self._converse())
        self._beat()
        self.set_interval(BEAT_SECONDS, self._beat)

    def _beat(self) -> None:
        if self._lifeline and self._lifeline.beat():
            self.notify(say("screen.keys_missed"), severity="warning")

    async def _converse(self) -> None:
        """Takes one request at a time, each in a thread, so that the screen never waits for one."""
        try:
            with self.next_steps.busy() as pace:
                view = await in_background(partial(self._begin, pace))
        except LeastwiseError as problem:
            self.exit(problem.message("shell"), return_code=1)
            return
        from leastwise_assistant.tui.side import SidePane

        await self.body.mount(SidePane())
        await self._present(view, repeat=not self.opening.is_plain)
        while not view.reply.finished:
            request = await self.requests.get()
            self.transcript.begin_exchange(request if isinstance(request, str) else None)
            with self.next_steps.busy() as pace:
                view = await in_background(partial(self._turn, request, pace, view))
            await self._present(view)
            self.requests.task_done()
        self.exit(view.reply.blocks[-1].text())

    def _begin(self, pace: Pace) -> "View":
        from leastwise_assistant.tui import drawing, side  # noqa: F401  # loaded here, off the screen's thread
        from leastwise_assistant.view import view_of

        self.conversation, first = self.opening.begin()
        with watching(pace.hear):
            reply = self.conversation.start(first)
        return view_of(reply, self.conversation)

    def _turn(self, request: "str | Sequence[Command]", pace: Pace, last: "View") -> "View":
        from leastwise_assistant.view import view_of

        assert self.conversation
        with watching(pace.hear):
            reply = self.conversation.hear(request) if isinstance(request, str) else self.conversation.perform(request)
        return view_of(reply, self.conversation, last)

    async def _present(self, view: "View", repeat: bool = True) -> None:
        from leastwise_assistant.tui.drawing import screen_for, widgets_for
        from leastwise_assistant.tui.side import SidePane

        self.heading.update(Content.assemble(("leastwise", "bold"), f"  {view.title}"))
        self.body.query_one(SidePane).show(view)
        self.next_steps.offer(view.reply.suggestions)
        if repeat:
            in_pane = bool(view.reply.cues.pane) and not self.body.has_class("alone")
            await self.transcript.add(
                widgets_for(view.reply.blocks, in_pane), show_end=bool(view.reply.context.pending)
            )
        if self.requests.empty() and (screen := screen_for(view)):
            await self.push_screen(screen)

    def on_wanted(self, message: Wanted) -> None:
        self.requests.put_nowait(message.request)

    def on_resize(self, event: Resize) -> None:
        self.body.set_class(event.size.height < _SHORT, "short")
        self.body.set_class(event.size.width < _NARROW if self._pane_wanted is None else not self._pane_wanted, "alone")

    def get_system_commands(self, screen: Screen[object]) -> Iterable[SystemCommand]:
        for name, entry in lookup("commands").items():
            needs_more = not entry.get("usage", "[").startswith("[")
            action = self.prompt.start_with if needs_more else self.action_say
            yield SystemCommand(entry["help"], f"/{name}", partial(action, f"/{name}"))
        yield SystemCommand(say("screen.theme"), "Ctrl+T", self.action_toggle_dark)

    def action_say(self, text: str) -> None:
        if text == "/quit":
            self._begin_to_leave()
        self.requests.put_nowait(text)

    def _begin_to_leave(self) -> None:
        """What is quick is finished and saved first. Asked twice, or after Esc, it waits for nothing."""
        pace = self.next_steps.slow_work
        if self._is_leaving or (pace and pace.is_unwanted):
            self._leave_now()
        self._is_leaving = True
        self._stop_waiting()
        self.set_timer(_LEAVING_SECONDS, self._leave_now)

    def _leave_now(self) -> None:
        if self.return_value is None:
            self.exit(say("screen.left_early"))

    def _stop_waiting(self) -> None:
        if pace := self.next_steps.slow_work:
            pace.is_unwanted = True
        if self.conversation and self.conversation.helper:
            self.conversation.helper.cancel()

    def action_interrupt(self) -> None:
        """The first that applies: copy a selection, clear the line, close a page, stop the work, or leave."""
        in_line = self.focused.selected_text if isinstance(self.focused, Input) else ""
        if selected := in_line or self.screen.get_selected_text():
            self.copy_to_clipboard(selected)
        elif isinstance(self.focused, Input) and self.focused.value:
            self.focused.clear()
        elif len(self.screen_stack) > 1:
            self.screen.dismiss()
        elif (pace := self.next_steps.slow_work) and not pace.is_unwanted:
            self._stop_waiting()
        else:
            self.action_say("/quit")

    def action_back_to_prompt(self) -> None:
        self._stop_waiting()
        self.prompt.focus()

    def action_toggle_pane(self) -> None:
        self._pane_wanted = self.body.has_class("alone")
        self.body.set_class(not self._pane_wanted, "alone")

    def action_next_pane(self) -> None:
        from leastwise_assistant.tui.side import SidePane

        if self.body.has_class("alone"):
            self.action_toggle_pane()
            return
        for pane in self.body.query(SidePane):
            if not pane.turn_page():
                self.prompt.focus()
