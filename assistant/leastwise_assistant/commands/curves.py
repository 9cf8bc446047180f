"""Curves: their groups, their unknowns, and where they end up."""

from dataclasses import dataclass
from typing import ClassVar

from leastwise.model.choice import Model
from leastwise_assistant.commands.base import Question, Setting


@dataclass(frozen=True)
class Curve:
    """A model, with the predictors that it is for: x, and perhaps a column whose groups each get a curve."""

    model: Model
    xs: tuple[int, ...]


@dataclass(frozen=True)
class UseCurve(Setting):
    curve: Curve


@dataclass(frozen=True)
class ShowUnknowns(Question):
    """To ask for a curve's own figure is to ask for that curve, so the study takes it up if the data settles it."""

    can_round: ClassVar[bool] = True
    curve: Curve | None  # None for the one in use
    names: tuple[str, ...]


@dataclass(frozen=True)
class DefineUnknowns(Question):
    model: Model
    names: tuple[str, ...]


@dataclass(frozen=True)
class ShowEnd(Question):
    """Where it levels off. With no curve, that is the one in use if it does, and else the best that does."""

    can_round: ClassVar[bool] = True
    curve: Curve | None = None


@dataclass(frozen=True)
class CompareCurves(Question):
    curve: Curve
    names: tuple[str, ...] = ()  # the unknowns to compare; with none, the whole curves
