"""Starting on an exercise."""

from dataclasses import dataclass

from leastwise.data.table import Series
from leastwise.figures.request import Known
from leastwise_assistant.commands.base import Command, Setting


@dataclass(frozen=True)
class StartFrom(Setting):
    """A new study of the exercise's data. With no roles, the person is asked for them."""

    columns: tuple[Series, ...]
    xs: tuple[int, ...] = ()
    y: int | None = None


@dataclass(frozen=True)
class WorkFrom(Setting):
    """Figures in place of data, for the questions that follow."""

    known: Known


@dataclass(frozen=True)
class SetScene(Command):
    """The words of the story. In its questions they restrict nothing, since the data is about them."""

    stems: frozenset[str]
