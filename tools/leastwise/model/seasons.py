"""A predictor that counts time: the length of its periods, and the seasons that come round on it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import count

import numpy as np

from leastwise.data.column import Column
from leastwise.data.dataset import Dataset
from leastwise.data.dates import MONTH_NAMES, first_day, month_of, months_later
from leastwise.data.variable import Variable
from leastwise.formula.tree import Call, Expression, Input, Number, Operation, plus, times
from leastwise.formula.values import floats_of, value_at
from leastwise.memo import remembered
from leastwise.model.terms import Grouping, Term
from leastwise_prompts import lookup, say

_DAYS_IN_MONTH = Fraction(1461, 48)
_WEEKDAY_OF_1970 = 4  # it began on a Thursday
_WRAPS = {"month": 12, "quarter": 4, "weekday": 7}  # each function of that name counts up to this, and starts again
_COUNTED = {"month": "month", "quarter": "quarter", "day": "weekday"}  # by the unit that a plain number is in
_MOST_SEEN = 20_000  # rows, to find the usual gap and the seasons


@dataclass(frozen=True)
class Cycle:
    name: str  # of one season: month, quarter or weekday
    count: Expression  # which runs on from one cycle to the next
    grouping: Grouping
    length: Fraction  # in x's own units

    @property
    def term(self) -> Term:
        return Term((self.grouping,))


@dataclass(frozen=True, eq=False)
class Clock:
    place: int
    variable: Variable
    column: Column
    period: Fraction  # the usual gap between rows, in x's own units
    months: int = 0  # the same in calendar months, for dates that step by those

    def after(self, x: Fraction, steps: int) -> Fraction:
        if not self.months:
            return x + steps * self.period
        origin = self.variable.origin
        if self._at_month_ends:
            return months_later(x + origin + 1, steps * self.months) - 1 - origin
        return months_later(x + origin, steps * self.months) - origin

    @cached_property
    def _at_month_ends(self) -> bool:
        following = (end + self.variable.origin + 1 for end in (self.column.low, self.column.high))
        return all(math.floor(day) == first_day(month_of(day)) for day in following)

    @cached_property
    def _open_days(self) -> set[int] | None:
        """Of daily rows, the days of the week that they come on: a shop may shut on Sundays."""
        if self.variable.kind != "date" or self.period != 1 or self.column.span < 11:
            return None
        return set((np.rint(self.column.floats(slice(_MOST_SEEN))) % 7).tolist())

    def is_open(self, x: Fraction) -> bool:
        return self._open_days is None or round(x) % 7 in self._open_days

    def coming(self) -> Iterator[Fraction]:
        """The periods after the data, without end."""
        return filter(self.is_open, (self.after(self.column.high, steps) for steps in count(1)))

    def within(self, start: Fraction, stop: Fraction) -> Iterator[Fraction]:
        """The periods from `start` up to but not including `stop`, in step with the data's own."""
        last = self.column.high
        for steps in count(math.floor((start - last) / self.period) - 1):
            if (x := self.after(last, steps)) >= stop:
                return
            if x >= start and self.is_open(x):
                yield x

    def year(self, year: int) -> tuple[Fraction, Fraction] | None:
        """Where a calendar year starts, and where the next does."""
        start, stop = (Fraction(12 * number + 1) for number in (year, year + 1))
        if self.variable.kind == "date":
            return first_day(start) - self.variable.origin, first_day(stop) - self.variable.origin
        if self.variable.kind == "month_year":
            return start - self.variable.origin, stop - self.variable.origin
        return (year - self.period / 4, year + 1 - self.period / 4) if _in_years(self.column) else None

    @cached_property
    def cycles(self) -> list[Cycle]:
        """Those that the calendar offers, however few rows there are."""
        x, kind = Input(self.place), self.variable.kind
        if kind == "date":
            day = plus(x, Number(self.variable.origin))
            weekdays = _cycle("weekday", plus(day, Number(Fraction(_WEEKDAY_OF_1970))), 7, lookup("seasonal.weekdays"))
            months = _months(Call("month_of", day), self.months == 3, 12 * _DAYS_IN_MONTH)
            return (
                [weekdays, months] if self.period <= 1 else [months] if self.months < 12 and self.period < 190 else []
            )
        if kind != "number":
            return [_months(x, self.period == 3, Fraction(12))] if self.period < 12 else []
        if _in_years(self.column):
            # 1960.25 and 1960.375 both stand for the second quarter.
            start = self.column.low
            first = math.floor(start % 1 / self.period + Fraction(1, 10)) * self.period * 12 + Fraction(3, 2)
            since = times(Number(Fraction(12)), Operation("-", x, Number(start)))
            return [_months(plus(since, Number(first)), self.period == Fraction(1, 4), Fraction(1))]
        unit = self.variable.unit
        return [self.counted(_COUNTED[unit.name])] if unit and unit.name in _COUNTED and self.period == 1 else []

    def counted(self, name: str) -> Cycle:
        """A cycle of periods that are only numbered."""
        names = [say(f"seasonal.numbered.{name}", count=place + 1) for place in range(_WRAPS[name])]
        return _cycle(name, Input(self.place), _WRAPS[name], names)

    @remembered
    def has_two(self, cycle: Cycle) -> bool:
        """Whether the data goes round this cycle twice."""
        if self.column.span <= cycle.length:
            return False
        some = slice(None, None, len(self.column) // _MOST_SEEN + 1)
        counts = np.floor(floats_of(cycle.count, {self.place: self.column.floats(some)}) + 1e-7).astype(np.int64)
        held = np.unique(counts)
        seasons = len(np.unique(held % len(cycle.grouping.names)))
        return 2 <= seasons <= len(held) // 2

    def season_of(self, cycle: Cycle, x: Fraction) -> Fraction:
        return value_at(cycle.grouping.expression, [x] * (self.place + 1))


def _cycle(name: str, running: Expression, length: Fraction | int, names: list[str]) -> Cycle:
    grouping = Grouping(Call(name, running), say(f"seasonal.nouns.{name}"), tuple(names))
    return Cycle(name, running, grouping, Fraction(length))


def _months(running: Expression, in_quarters: bool, length: Fraction) -> Cycle:
    months = _cycle("month", running, length, MONTH_NAMES)
    if not in_quarters:
        return months
    names = tuple(f"Q{month // 3 + 1}" for month in range(12))
    return replace(
        months, name="quarter", grouping=Grouping(months.grouping.expression, say("seasonal.nouns.quarter"), names)
    )


def _in_years(column: Column) -> bool:
    return 1500 < column.low < column.high < 2500 and column.grain < 1


@remembered
def clock_of(data: Dataset) -> Clock | None:
    """Of the first predictor that is a date or a month, or else a number that counts time."""
    dated = [place for place, variable in enumerate(data.x_variables) if variable.kind not in ("number", "category")]
    timed = [place for place, variable in enumerate(data.x_variables) if _counts_time(variable, data.xs[place])]
    return next((clock for place in [*dated, *timed] if (clock := clock_on(data, place))), None)


def _counts_time(variable: Variable, column: Column) -> bool:
    if variable.kind != "number" or not column:
        return False
    if variable.unit:
        return variable.unit.dimension == "time"
    return variable.label.lower() in lookup("seasonal.time_names")


def clock_on(data: Dataset, place: int) -> Clock | None:
    variable, column = data.x_variables[place], data.xs[place]
    gaps = np.sort(np.diff(np.unique(column.integers[:_MOST_SEEN])))
    if not len(gaps):
        return None
    period = int(gaps[(len(gaps) - 1) // 2]) * column.step
    if (
        variable.kind == "date"
        and (months := round(period / _DAYS_IN_MONTH))
        and abs(period - months * _DAYS_IN_MONTH) < 2.5
    ):
        return Clock(place, variable, column, months * _DAYS_IN_MONTH, months)
    if variable.kind == "number" and _in_years(column):
        near = (part for part in (Fraction(1, 12), Fraction(1, 4)) if abs(period / part - 1) < Fraction(1, 10))
        return None if (part := next(near, None)) is None else Clock(place, variable, column, part)
    return Clock(place, variable, column, period)
