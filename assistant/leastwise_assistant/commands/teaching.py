"""Terms, derivations and practice."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from leastwise.model.choice import Model
from leastwise_assistant.commands.base import Command, Question


@dataclass(frozen=True)
class Define(Command):
    term: str


@dataclass(frozen=True)
class Derive(Question):
    model: Model | None = None


@dataclass(frozen=True)
class Guess(Command):
    line: tuple[Fraction, Fraction] | None = None  # its constant and slope; None starts the game
    reveal: bool = False


@dataclass(frozen=True)
class Quiz(Command):
    move: Literal["start", "answer", "hint", "skip", "stop"] = "start"
    answer: Fraction = Fraction(0)
