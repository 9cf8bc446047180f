"""Guess the line, with the arrow keys."""

from fractions import Fraction
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Footer, Static

from leastwise.document.numbers import number, significant
from leastwise.figures.practice import squared_error
from leastwise.fitting.linear import LinearFit
from leastwise.render.equation import line_text
from leastwise.render.plots import guess_scene
from leastwise.render.voice import voice_of
from leastwise_assistant.commands import Guess
from leastwise_assistant.tui.plot import Plot
from leastwise_assistant.tui.wiring import Wanted, key
from leastwise_prompts import say


class GuessScreen(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        key("up", "nudge(5, 0)", "raise"),
        key("down", "nudge(-5, 0)", "lower"),
        key("left", "nudge(0, 5)", "tilt_left"),
        key("right", "nudge(0, -5)", "tilt_right"),
        key("shift+up", "nudge(1, 0)"),
        key("shift+down", "nudge(-1, 0)"),
        key("shift+left", "nudge(0, 1)"),
        key("shift+right", "nudge(0, -1)"),
        key("enter", "finish", "compare"),
        key("escape", "dismiss", "type_instead"),
    ]

    def __init__(self, best: LinearFit) -> None:
        super().__init__()
        self.best, data = best, best.data
        rise = significant((data.y.span or 1) / 100, 1)
        self._steps = rise, significant(2 * rise / data.x.span, 1)
        # It turns about the middle of the data, so that tilting does not also lift it.
        self._pivot = round(data.x.low + data.x.span / 2) if data.x.span > 4 else data.x.low + data.x.span / 2
        self._height, self._slope = round(best.mean_y / rise) * rise, Fraction(0)
        self._last_error: Fraction | None = None

    @property
    def line(self) -> tuple[Fraction, Fraction]:
        return self._height - self._slope * self._pivot, self._slope

    def compose(self) -> ComposeResult:
        yield Static(say("screen.guess.heading"), id="heading")
        yield Plot()
        yield Static(id="score")
        yield Footer(show_command_palette=False)

    def on_mount(self) -> None:
        self.action_nudge(0, 0)

    def action_nudge(self, up: int, tilt: int) -> None:
        self._height += up * self._steps[0]
        self._slope += tilt * self._steps[1]
        voice, last = voice_of(self.best), self._last_error
        error = self._last_error = squared_error(self.best, *self.line)
        trend, style = (
            ("", "")
            if last in (None, error)
            else ("fell", "$text-success")
            if error < (last or 0)
            else ("rose", "$text-error")
        )
        equation = f"{voice.y.symbol} = {line_text(*self.line, voice.x.symbol)}"
        score = Content.assemble(
            equation, "\n", (f"E = {number(error)}  ", "bold"), (trend and say(f"screen.guess.{trend}"), style)
        )
        self.query_one(Plot).draw(guess_scene(self.best.data, *self.line))
        self.query_one("#score", Static).update(score)

    def action_finish(self) -> None:
        self.app.post_message(Wanted([Guess(self.line, reveal=True)]))
        self.dismiss()
