"""Requests that have no slots. What each one shows is listed under [shows] in the lexicon."""

from typing import get_args

from leastwise_assistant import commands
from leastwise_assistant.understand.frames.frame import Binder, Frame, binder

_COMMANDS: dict[str, commands.Command] = {
    **{view: commands.Show(view) for view in get_args(commands.View) if view != "examples"},
    "swap": commands.Swap(),
    "guess": commands.Guess(),
    "quiz": commands.Quiz(),
    "undo": commands.Undo(),
    "redo": commands.Undo(forwards=True),
    "new": commands.New(),
    "quit": commands.Quit(),
    "save": commands.Tell("always_saved"),
    "chat": commands.Tell("small_talk"),
}


def _always(command: commands.Command) -> Binder:
    return lambda clause, parse: Frame((command,))


for _intent, _command in _COMMANDS.items():
    binder(_intent)(_always(_command))
