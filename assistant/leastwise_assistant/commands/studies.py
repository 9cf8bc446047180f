"""Starting, saving and leaving a study."""

from dataclasses import dataclass
from typing import Literal

from leastwise.data.reader import UNDECIDED, ReadOptions
from leastwise_assistant.commands.base import Command, Setting
from leastwise_assistant.files import FileName


@dataclass(frozen=True)
class Load(Setting):
    source: FileName | str  # a file, or the text of a table
    options: ReadOptions = UNDECIDED
    into: Literal["this", "new", None] = None  # which study, once the person has been asked


@dataclass(frozen=True)
class New(Setting):
    example: str | None = None


@dataclass(frozen=True)
class Undo(Setting):
    forwards: bool = False


@dataclass(frozen=True)
class Saved(Setting):
    """About the saved studies. `which` is a place in their list, a title or a folder; empty means the latest."""

    action: Literal["list", "open", "delete", "delete_confirmed", "erase_confirmed"]
    which: str = ""


@dataclass(frozen=True)
class Quit(Command):
    pass
