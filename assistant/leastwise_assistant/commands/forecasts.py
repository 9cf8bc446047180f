"""Questions about periods and seasons. Dates count from 1970, as in the study."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction

from leastwise.infer.forecasts import Summary
from leastwise_assistant.commands.base import Question


@dataclass(frozen=True)
class Forecast(Question):
    times: tuple[Fraction, ...]
    others: Mapping[int, Fraction] = field(default_factory=dict)  # by column; the rest stay as in the latest row
    summary: Summary | None = None
    lists_each: bool = True  # period, beside the summary

    can_round = True


@dataclass(frozen=True)
class ShowSeasons(Question):
    names: tuple[str, ...] = ()  # of the seasons that were asked about, if not all


@dataclass(frozen=True)
class ShowBacktest(Question):
    length: Fraction | None = None  # to hold back, in x's units, if not the last cycle
