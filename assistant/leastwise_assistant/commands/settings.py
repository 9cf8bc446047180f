"""What is fitted, and how it is named and shown."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from leastwise.model.choice import Model
from leastwise.render.lettering import Lettering
from leastwise_assistant.commands.base import Setting


@dataclass(frozen=True)
class Name(Setting):
    column: int
    name: str


@dataclass(frozen=True)
class Swap(Setting):
    pass


@dataclass(frozen=True)
class UseColumns(Setting):
    xs: tuple[int, ...]
    y: int | None


@dataclass(frozen=True)
class UseModel(Setting):
    model: Model


@dataclass(frozen=True)
class SetConfidence(Setting):
    level: Fraction


@dataclass(frozen=True)
class SetLimit(Setting):
    column: int
    side: Literal["low", "high"]
    value: Fraction | None  # None lifts the limit, and the guess too


@dataclass(frozen=True)
class SetLettering(Setting):
    lettering: Lettering


@dataclass(frozen=True)
class Retitle(Setting):
    title: str
