"""What a plot shows, before it is drawn in characters or in pixels."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Literal, NamedTuple

from leastwise.data.column import Floats
from leastwise.data.dates import MONTH_NAMES, Kind, to_datetime
from leastwise.document.numbers import order_of, written

Point = tuple[float, float]
Range = tuple[float, float]
LARGEST = 1e150


@dataclass(frozen=True)
class Ruler:
    title: str
    low: float = 0
    high: float = 1
    kind: Kind | Literal["year", "count"] = "number"
    origin: Fraction = Fraction(0)  # the day or month that counts as 0
    levels: tuple[str, ...] = ()

    def around(self, values: Sequence[float]) -> "Ruler":
        low, high = max(min(values), -LARGEST), min(max(values), LARGEST)
        margin = max((high - low) * 0.05, abs(high) * 1e-12) if high > low else abs(high) * 0.1 or 1
        return replace(self, low=low - margin, high=high + margin)

    def ticks(self, most: int) -> list[tuple[float, str]]:
        low, high = Fraction(self.low), Fraction(self.high)
        rough = (high - low) / max(most, 1)
        step = next(size for k in (1, 2, 5, 10) if (size := k * Fraction(10) ** order_of(rough)) >= rough)
        if self.kind != "number" and high - low > 2:
            step = max(step, Fraction(1))
        return [(float(k * step), self._label(k * step)) for k in range(-(-low // step), high // step + 1)]

    def _label(self, value: Fraction) -> str:
        if self.kind == "category":
            return self.levels[int(value)] if 0 <= value < len(self.levels) else ""
        if self.kind == "date" and (moment := to_datetime(value + self.origin)):
            return moment.date().isoformat() if self.high - self.low > 2 else moment.isoformat(" ", "minutes")
        if self.kind in ("month", "month_year"):
            year, month = divmod(math.floor(value + self.origin) - 1, 12)
            return MONTH_NAMES[month][:3] if self.kind == "month" else f"{MONTH_NAMES[month][:3]} {year}"
        return written(value, group=self.kind != "year")


@dataclass(frozen=True)
class Curve:
    name: str
    x: Floats
    y: Floats


class Bar(NamedTuple):
    left: float
    right: float
    height: float


@dataclass(frozen=True)
class Group:
    name: str
    points: tuple[Floats, Floats]
    curve: Curve


@dataclass(frozen=True)
class Scene:
    x: Ruler
    y: Ruler
    points: tuple[Floats, Floats]
    curves: list[Curve] = field(default_factory=list)
    band: tuple[Floats, Floats] | None = None  # for a single value, along the first curve
    mean_band: tuple[Floats, Floats] | None = None
    flagged: list[Point] = field(default_factory=list)
    marks: list[Point] = field(default_factory=list)
    covered: Range | None = None  # beyond this, the curves are extrapolations
    show_errors: bool = False
    bars: list[Bar] = field(default_factory=list)
    groups: list[Group] = field(default_factory=list)  # in place of `points`, each with its own mark
    greyed: tuple[Floats, Floats] | None = None  # rows that a filter leaves out
