"""Terms, derivations, homework and practice."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from leastwise.model.choice import Model
from leastwise_assistant.commands.base import Command, Question

Topic = Literal["fit", "r", "r_squared", "standard_error", "t", "prediction"]


@dataclass(frozen=True)
class Define(Command):
    term: str


@dataclass(frozen=True)
class Derive(Question):
    topic: Topic = "fit"
    model: Model | None = None
    case: tuple[Fraction, ...] = ()


@dataclass(frozen=True)
class FromSummary(Command):
    given: Mapping[str, Fraction]
    at: tuple[Fraction, ...] = ()
    targets: tuple[Fraction, ...] = ()


@dataclass(frozen=True)
class Guess(Command):
    line: tuple[Fraction, Fraction] | None = None  # its constant and slope; None starts the game
    reveal: bool = False


@dataclass(frozen=True)
class Quiz(Command):
    move: Literal["start", "answer", "hint", "skip", "stop"] = "start"
    answer: Fraction = Fraction(0)
