"""Questions of a yes-or-no fit."""

from dataclasses import dataclass
from fractions import Fraction

from leastwise_assistant.commands.base import Question, Wrapper


@dataclass(frozen=True)
class OfTheOther(Wrapper):
    """About the outcome that is not the event: the chance of failing, where the fit is of passing."""


@dataclass(frozen=True)
class ShowOddsRatio(Question):
    """Of every predictor, or of one: for its usual step, for a stated one, or from one value to another."""

    column: int | None = None
    step: Fraction | None = None
    between: tuple[Fraction, Fraction] | None = None

    can_round = True


@dataclass(frozen=True)
class ShowGuesses(Question):
    """How often each outcome is guessed rightly."""
