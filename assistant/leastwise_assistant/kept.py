"""What was asked for, kept so that a report can work it out afresh."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, NamedTuple

from leastwise.figures.request import Request
from leastwise.infer.forecasts import Summary
from leastwise.model.choice import Model


class Asked(NamedTuple):
    """A prediction that was made. Dates count from 1970, not from the data's start."""

    given: Literal["x", "y"]
    values: tuple[Fraction, ...]  # one for each predictor; or a target, or the readings of one unknown
    held: tuple[tuple[int, Fraction], ...] = ()  # while solving: other predictors' values, by their order in `xs`


@dataclass(frozen=True)
class AskedTotal:
    cases: tuple[tuple[Fraction, ...], ...]
    summary: Summary


@dataclass(frozen=True)
class AskedPlot:
    kind: Literal["histogram", "normal"]


@dataclass(frozen=True)
class AskedAside:
    """Questions that had rows or a model of their own."""

    xs: tuple[int, ...]
    model: Model
    where: str | None
    rows_ignored: tuple[int, ...]
    figures: tuple[Request, ...]
    asked: tuple[Asked, ...]


@dataclass(frozen=True)
class Extra:
    chosen: tuple[int, ...]  # the columns in use just then; it means nothing with others
    wanted: AskedTotal | AskedPlot | AskedAside
