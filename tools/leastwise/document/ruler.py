"""One axis of a plot: where a value falls along it, and which values it marks."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal, NamedTuple

import numpy as np

from leastwise.data.column import Floats
from leastwise.data.dates import DAY_SECONDS, MONTH_NAMES, Kind, first_day, month_of, to_datetime
from leastwise.document.numbers import number, order_of, round_to, superscript, written

LARGEST = 1e150
ZERO_SHARE, BREAK_SHARE, LOG_START = 0.03, 0.07, 0.09  # along a log axis that also holds zero

_MARGIN = 0.05
_MONTH_STEPS = (1, 2, 3, 6)
_DAY_STEPS = (1, 2, 7, 14)
_SECOND_STEPS = (1, 2, 5, 15, 30, 60, 120, 300, 900, 1800, 3600, 7200, 10_800, 21_600, 43_200)
_DAYS_IN_MONTH = 30.4
_MONDAY = 4  # the first one of 1970


class Tick(NamedTuple):
    value: float
    label: str


@dataclass(frozen=True)
class Ruler:
    title: str
    low: float = 0
    high: float = 1
    kind: Kind | Literal["year", "quarter", "count", "chance"] = "number"
    origin: Fraction = Fraction(0)  # the day or month that counts as 0
    levels: tuple[str, ...] = ()
    is_log: bool = False
    has_zero: bool = False  # on a log axis: zero has a place of its own, before a break

    def around(self, values: Sequence[float]) -> "Ruler":
        if self.is_log:
            powers = [math.log10(value) for value in values if value > 0]
            low, high = min(powers), min(max(powers), math.log10(LARGEST))
            margin = max((high - low) * _MARGIN, 1e-12) if high > low else 0.5
            return replace(self, low=10 ** (low - margin), high=10 ** (high + margin), has_zero=0 in values)
        low, high = max(min(values), -LARGEST), min(max(values), LARGEST)
        margin = max((high - low) * _MARGIN, abs(high) * 1e-12) if high > low else abs(high) * 0.1 or 1
        return replace(self, low=low - margin, high=high + margin)

    def reaching(self, values: Sequence[float]) -> "Ruler":
        """Lengthened where it must be, to hold these too."""
        held = [value for value in values if math.isfinite(value) and (value > 0 or not self.is_log)]
        if all(self.low <= value <= self.high for value in held):
            return self
        inset = _MARGIN / (1 + 2 * _MARGIN)
        inner = replace(self, has_zero=False).values_at(np.array([inset, 1 - inset])).tolist()
        return replace(self.around([*inner, *held]), has_zero=self.has_zero)

    def shares(self, values: Floats | Sequence[float] | float) -> Floats:
        """How far along each value lies, from 0 to 1. What a log axis cannot show lies far below 0."""
        values = np.asarray(values, dtype=float)
        if not self.is_log:
            return (values - self.low) / (self.high - self.low)
        low, high = math.log10(self.low), math.log10(self.high)
        shares: Floats = (np.log10(np.maximum(values, 1e-300)) - low) / (high - low)
        return np.where(values == 0, ZERO_SHARE, LOG_START + shares * (1 - LOG_START)) if self.has_zero else shares

    def values_at(self, shares: Floats) -> Floats:
        if not self.is_log:
            return self.low + shares * (self.high - self.low)
        along = (shares - LOG_START) / (1 - LOG_START) if self.has_zero else shares
        return np.power(10.0, math.log10(self.low) + along * (math.log10(self.high) - math.log10(self.low)))

    def spread(self, count: int, over: Sequence[float] = ()) -> Floats:
        """Values that lie evenly along it, from end to end or only `over` the range of these."""
        ends = np.clip(self.shares(over) if over else [0, 1], LOG_START if self.has_zero else 0, 1)
        return self.values_at(np.linspace(ends.min(), ends.max(), count))

    def ticks(self, most: int) -> list[Tick]:
        most = max(most, 1)
        if self.is_log:
            return [Tick(0, "0"), *self._log_ticks(most)] if self.has_zero else self._log_ticks(most)
        if self.kind == "category":
            stride = math.ceil(len(self.levels) / (2 * most)) or 1
            return [Tick(place, level) for place, level in enumerate(self.levels) if place % stride == 0]
        if self.kind in ("month", "month_year", "quarter"):
            return self._month_ticks(most)
        if self.kind == "date" and None not in (to_datetime(end + self.origin) for end in self._ends):
            return self._date_ticks(most)
        return self._round_ticks(most)

    def minor_ticks(self) -> list[float]:
        """The unlabelled marks by which a log axis is known at a glance."""
        if not self.is_log or len(self._decades) > 9:
            return []
        values = (digit * 10.0**power for power in self._decades for digit in range(1, 10))
        return [value for value in values if self.low <= value <= self.high]

    def label(self, value: float) -> str:
        """Any value in words, as for the point under a pointer."""
        exact = Fraction(value)
        if self.kind == "category":
            return self.levels[round(value)] if 0 <= round(value) < len(self.levels) else ""
        if self.kind == "date" and (moment := to_datetime(exact + self.origin)):
            return moment.isoformat(" ").removesuffix(" 00:00:00")
        if self.kind in ("month", "month_year", "quarter"):
            return self._month(math.floor(exact + self.origin))
        if self.kind == "chance":
            return number(exact * 100, 3) + "%"
        finest = order_of(self.high - self.low) - 4 if not self.is_log else order_of(exact) - 4
        return written(round_to(exact, min(finest, order_of(exact) - 3)), group=self.kind != "year")

    @property
    def _ends(self) -> tuple[Fraction, Fraction]:
        return Fraction(self.low), Fraction(self.high)

    @property
    def _decades(self) -> range:
        return range(math.floor(math.log10(self.low)), math.floor(math.log10(self.high)) + 1)

    def _round_ticks(self, most: int) -> list[Tick]:
        low, high = self._ends
        step = _round_step((high - low) / most)
        if self.kind in ("year", "count") and high - low > 2:
            step = max(step, Fraction(1))
        if self.kind == "chance":
            return [Tick(float(value), written(value * 100) + "%") for value in _multiples(step, low, high)]
        return [Tick(float(v), written(v, group=self.kind != "year")) for v in _multiples(step, low, high)]

    def _log_ticks(self, most: int) -> list[Tick]:
        def within(digits: tuple[int, ...]) -> list[Fraction]:
            values = (digit * Fraction(10) ** power for power in self._decades for digit in digits)
            return [value for value in values if self.low <= value <= self.high]

        powers = within((1,))
        if len(powers) < 3 and len(finer := within((1, 2, 5))) <= most + 2:
            return [Tick(float(value), written(value)) for value in finer] if finer[2:] else self._round_ticks(most)
        stride = math.ceil(len(powers) / (most + 1))
        shown = [value for value in powers if order_of(value) % stride == 0]
        is_short = all(-4 <= order_of(value) <= 6 for value in shown)
        return [Tick(float(v), written(v) if is_short else "10" + superscript(order_of(v))) for v in shown]

    def _month_ticks(self, most: int) -> list[Tick]:
        low, high = (end + self.origin for end in self._ends)
        step = _month_step((high - low) / most, 3 if self.kind == "quarter" else 1)
        months = [int(month) + 1 for month in _multiples(step, low - 1, high - 1)]
        return [Tick(float(month - self.origin), self._month(month, step)) for month in months]

    def _month(self, count: int, step: Fraction = Fraction(1)) -> str:
        year, month = divmod(count - 1, 12)
        if self.kind == "month":
            return MONTH_NAMES[month][:3]
        if step >= 12:
            return str(year)
        return f"Q{month // 3 + 1} {year}" if self.kind == "quarter" else f"{MONTH_NAMES[month][:3]} {year}"

    def _date_ticks(self, most: int) -> list[Tick]:
        low, high = (end + self.origin for end in self._ends)
        rough = (high - low) / most
        if rough > _DAY_STEPS[-1]:
            step = _month_step(rough / Fraction(_DAYS_IN_MONTH), 1)
            months = (int(month) + 1 for month in _multiples(step, month_of(low) - 1, month_of(high) - 1))
            marks = [(first_day(Fraction(month)), self._month(month, step)) for month in months]
        else:
            steps = [*(Fraction(seconds, DAY_SECONDS) for seconds in _SECOND_STEPS), *map(Fraction, _DAY_STEPS)]
            step = next(step for step in steps if step >= rough)
            days = [day + _MONDAY for day in _multiples(step, low - _MONDAY, high - _MONDAY)]
            marks = [(day, _moment(day, step, is_first=day == days[0])) for day in days]
        return [Tick(float(day - self.origin), label) for day, label in marks if low <= day <= high]


def _round_step(rough: Fraction) -> Fraction:
    return next(size for digit in (1, 2, 5, 10) if (size := digit * Fraction(10) ** order_of(rough)) >= rough)


def _month_step(rough: Fraction, least: int) -> Fraction:
    """A part of a year that divides it, or a round number of years."""
    months = next((step for step in _MONTH_STEPS if step >= rough and step >= least), None)
    return Fraction(months) if months else 12 * max(_round_step(rough / 12), Fraction(1))


def _multiples(step: Fraction, low: Fraction, high: Fraction) -> list[Fraction]:
    return [count * step for count in range(math.ceil(low / step), math.floor(high / step) + 1)]


def _moment(day: Fraction, step: Fraction, is_first: bool) -> str:
    """The first tick has the year or the day that the others leave out."""
    moment = to_datetime(day)
    assert moment is not None
    date = f"{moment.day} {MONTH_NAMES[moment.month - 1][:3]}"
    if step >= 1:
        return f"{date} {moment.year}" if is_first else date
    clock = moment.time().isoformat("seconds" if step * DAY_SECONDS < 60 else "minutes")
    return f"{date} {clock}" if is_first or day.denominator == 1 else clock
