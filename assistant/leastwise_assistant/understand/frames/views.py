"""Requests that have no slots. What each one shows is listed under [shows] in the lexicon."""

from typing import get_args

from leastwise_assistant import commands
from leastwise_assistant.understand.frames.frame import Binder, Frame, binder
from leastwise_assistant.understand.ranking.parses import Parse
from leastwise_assistant.understand.spans.clause import Clause

_COMMANDS: dict[str, commands.Command] = {
    **{view: commands.Show(view) for view in get_args(commands.ViewName) if view != "examples"},
    "guess": commands.Guess(),
    "quiz": commands.Quiz(),
    "redo": commands.Undo(forwards=True),
    "new": commands.New(),
    "quit": commands.Quit(),
    "chat": commands.Tell("small_talk"),
}


def _always(command: commands.Command) -> Binder:
    return lambda clause, parse: Frame((command,))


@binder("named")
def bind_named(clause: Clause, parse: Parse) -> None:
    """It stands for every request that the weights do not rank, so that they need not take one for a view."""


@binder("undo")
def bind_undo(clause: Clause, parse: Parse) -> Frame:
    """Undo takes back the last change, which may not be the one that is meant."""
    is_doubtful = clause.sentence.has("undo_something") and clause.context.last_was != "removal"
    return Frame((commands.Confirm((commands.Undo(),)),) if is_doubtful else (commands.Undo(),))


for _intent, _command in _COMMANDS.items():
    binder(_intent)(_always(_command))
