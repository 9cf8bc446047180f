"""Questions of the fit."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from leastwise_assistant.commands.base import Command, Question
from leastwise_assistant.study import Asked, Role

ViewName = Literal[
    "fit", "trust", "statistics", "data", "plot", "residuals", "comparison", "formula", "help", "examples", "glossary"
]


@dataclass(frozen=True)
class Ask(Question):
    questions: tuple[Asked, ...]

    can_round = True


@dataclass(frozen=True)
class AskCase(Question):
    """An estimate, some of whose values may still be missing."""

    values: Mapping[int, Fraction]
    given: Role = "x"

    can_round = True


@dataclass(frozen=True)
class Show(Question):
    view: ViewName


@dataclass(frozen=True)
class ShowWithout(Question):
    row: int


@dataclass(frozen=True)
class Answered(Command):
    """A language model's prose, whose figures have been checked."""

    prose: str
