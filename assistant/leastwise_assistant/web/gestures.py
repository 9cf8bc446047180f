"""What the page can send, each turned into text or commands that the conversation already knows."""

from collections.abc import Sequence
from string import ascii_lowercase
from typing import Annotated, ClassVar, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

from leastwise.data.text import harmless, one_line
from leastwise.report.forms import Content
from leastwise_assistant import commands, grid
from leastwise_assistant.commands import Command
from leastwise_assistant.commands.setting_aside import SetAside
from leastwise_assistant.files import FileName
from leastwise_assistant.view import View
from leastwise_assistant.web.guessing import Game, Heights
from leastwise_assistant.web.limits import RefusalError
from leastwise_prompts import lookup, say

_ECHOED_LINES, _ECHOED_LETTERS = 14, 4000

Place = Annotated[int, Field(ge=0)]
Short = Annotated[str, Field(max_length=300)]


class Wish(NamedTuple):
    request: str | Sequence[Command]
    said: str  # what the transcript shows for it


class Gesture(BaseModel):
    model_config = ConfigDict(extra="forbid")

    def wish(self, view: View, game: Game | None) -> Wish:
        raise NotImplementedError


class Say(Gesture):
    do: Literal["say"]
    text: str

    def wish(self, view: View, game: Game | None) -> Wish:
        lines = self.text.strip("\n").split("\n")
        shown = harmless("\n".join(lines[:_ECHOED_LINES])[:_ECHOED_LETTERS])
        if len(lines) > _ECHOED_LINES:
            shown = say("web.said.long", start=shown, count=len(lines))
        return Wish(self.text, shown)


class Choose(Gesture):
    do: Literal["choose"]
    place: Place

    def wish(self, view: View, game: Game | None) -> Wish:
        options = view.reply.blocks[-1].data.get("options", [])
        if self.place >= len(options):
            raise RefusalError(409, "stale")
        return Wish(ascii_lowercase[self.place], options[self.place])


class Undo(Gesture):
    do: Literal["undo", "redo"]

    def wish(self, view: View, game: Game | None) -> Wish:
        return Wish([commands.Undo(self.do == "redo")], say(f"web.said.{self.do}"))


class New(Gesture):
    do: Literal["new"]
    example: Short | None = None

    def wish(self, view: View, game: Game | None) -> Wish:
        if self.example is None:
            return Wish([commands.New()], say("web.said.new"))
        if self.example not in lookup("examples"):
            raise RefusalError(400, "malformed")
        return Wish([commands.New(self.example)], lookup("examples")[self.example]["title"])


class Saved(Gesture):
    do: Literal["open", "delete"]
    which: Short

    def wish(self, view: View, game: Game | None) -> Wish:
        return Wish([commands.Saved(self.do, self.which)], say(f"web.said.{self.do}"))


class Export(Gesture):
    do: Literal["export"]
    name: Short
    content: Content | None = None

    def wish(self, view: View, game: Game | None) -> Wish:
        return Wish(
            [commands.Export(FileName(self.name), self.content)], say("web.said.export", name=one_line(self.name))
        )


class Guess(Gesture):
    do: Literal["guess"]
    heights: Heights

    def wish(self, view: View, game: Game | None) -> Wish:
        if game is None:
            raise RefusalError(409, "stale")
        return Wish([commands.Guess(game.line(self.heights), reveal=True)], say("web.said.guess"))


class OnRows(Gesture):
    """One that names rows or columns by their places, and so holds only while they are as the page showed them."""

    keeps_layout: ClassVar[bool] = True
    layout: int


class EditCell(OnRows):
    do: Literal["edit"]
    row: Place
    column: Place
    text: Short

    def wish(self, view: View, game: Game | None) -> Wish:
        if self.column >= len(view.reply.study.columns):
            raise RefusalError(409, "stale")
        command = grid.edit(view.reply.study, self.row, self.column, self.text)
        return Wish([command], say("web.said.edit", row=self.row + 1, text=one_line(self.text)))


class AddRow(OnRows):
    do: Literal["add"]
    cells: list[Short]

    def wish(self, view: View, game: Game | None) -> Wish:
        if len(self.cells) != len(view.reply.study.chosen):
            raise RefusalError(409, "stale")
        return Wish([grid.addition(view.reply.study, self.cells)], one_line(", ".join(self.cells)))


class LeaveOut(OnRows):
    do: Literal["leave_out", "put_back"]
    row: Place

    def wish(self, view: View, game: Game | None) -> Wish:
        command = SetAside(self.row, is_out=self.do == "leave_out")
        return Wish([command], say(f"web.said.{self.do}", row=self.row + 1))


class RemoveRow(OnRows):
    keeps_layout = False
    do: Literal["remove"]
    row: Place

    def wish(self, view: View, game: Game | None) -> Wish:
        return Wish([commands.Remove((self.row,))], say("web.said.remove", row=self.row + 1))


GESTURES: TypeAdapter[Gesture] = TypeAdapter(
    Annotated[
        Say | Choose | Undo | New | Saved | Export | Guess | EditCell | AddRow | LeaveOut | RemoveRow,
        Field(discriminator="do"),
    ]
)
