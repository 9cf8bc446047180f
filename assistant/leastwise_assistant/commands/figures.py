"""Asking for figures, tests, their working and practice."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from leastwise.figures.request import Known, Request
from leastwise_assistant.commands.base import Command, Question
from leastwise_assistant.files import FileName


@dataclass(frozen=True)
class FindFigures(Question):
    """Answers each request. `known` replaces the figures that stand in for data; an empty one goes back to the data."""

    requests: tuple[Request, ...] = ()
    known: Known | None = None

    can_round = True


@dataclass(frozen=True)
class ShowWorking(Question):
    """How these figures are found; with no requests, the last ones given."""

    requests: tuple[Request, ...] = ()
    in_full: bool = False  # back to the data, or to the known figures

    can_round = True


@dataclass(frozen=True)
class DefineFigure(Question):
    """What a figure is: its value where there is one, and then its definition."""

    figure: str


@dataclass(frozen=True)
class PlotResiduals(Question):
    kind: Literal["histogram", "normal"]


@dataclass(frozen=True)
class QuizOn(Command):
    """Starts the quiz on these figures. `Quiz` carries the answers."""

    requests: tuple[Request, ...]


@dataclass(frozen=True)
class SetProblem(Command):
    """A fresh problem as a new study, with a quiz on it."""

    requests: tuple[Request, ...] = ()
    seed: int | None = None


@dataclass(frozen=True)
class ExportWorksheets(Command):
    count: int
    path: FileName | None = None
    seed: int | None = None
    requests: tuple[Request, ...] = ()
    replace: bool = False


@dataclass(frozen=True)
class NameRoles(Question):
    """Says which variable explains, and which responds."""


def figures_asked(commands: Iterable[Command]) -> list[Request]:
    return [request for command in commands if isinstance(command, FindFigures) for request in command.requests]
