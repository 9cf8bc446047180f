"""What a plot shows, before it is drawn in characters, in pixels or in a browser.

Every value is in the data's own units. A drawing places it with its ruler's `shares`, and clips to 0 and 1.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from leastwise.data.column import Floats, Integers
from leastwise.document.ruler import Ruler
from leastwise_prompts import say


@dataclass(frozen=True, eq=False)
class Points:
    x: Floats
    y: Floats
    rows: Integers | None = None  # each one's row in the table, from 1, where it stands for one

    @classmethod
    def of(cls, pairs: Sequence[tuple[float, float]]) -> "Points":
        return cls(np.array([x for x, _ in pairs]), np.array([y for _, y in pairs]))

    def __len__(self) -> int:
        return len(self.x)

    def take(self, chosen: Integers | slice) -> "Points":
        return Points(self.x[chosen], self.y[chosen], None if self.rows is None else self.rows[chosen])


NO_POINTS = Points.of([])


class Band(NamedTuple):
    name: str
    low: Floats
    high: Floats


@dataclass(frozen=True, eq=False)
class Curve:
    """NaN breaks it, and its bands."""

    name: str
    x: Floats
    y: Floats
    mean_band: Band | None = None
    single_band: Band | None = None


class ErrorBars(NamedTuple):
    """Means, each with a bar; NaN where one has none."""

    name: str
    x: Floats
    y: Floats
    low: Floats
    high: Floats


class Bar(NamedTuple):
    left: float
    right: float
    height: float


@dataclass(frozen=True, eq=False)
class Group:
    name: str
    points: Points
    curve: Curve | None = None
    error_bars: ErrorBars | None = None


class Key(NamedTuple):
    """An entry of the legend."""

    role: str  # group0, …, curve, rival0, …, mean_band, single_band, error_bars, flagged, mark, greyed or outside
    text: str


@dataclass(frozen=True, eq=False)
class Scene:
    x: Ruler
    y: Ruler
    points: Points = NO_POINTS
    curves: list[Curve] = field(default_factory=list)  # the one in use, and then its rivals
    groups: list[Group] = field(default_factory=list)  # each with its own colour, mark and dash
    error_bars: ErrorBars | None = None
    bars: list[Bar] = field(default_factory=list)
    flagged: Points = NO_POINTS
    marks: Points = NO_POINTS  # estimates
    greyed: Points = NO_POINTS  # rows that a filter leaves out
    covered: tuple[float, float] | None = None  # beyond this, the curves are extrapolations
    show_errors: bool = False  # a line from each point to the curve
    title: str = ""
    subtitle: str = ""

    @property
    def layers(self) -> list[Group]:
        """The rows that are in no group, with the curve in use; and then each group."""
        return [Group("", self.points, next(iter(self.curves), None), self.error_bars), *self.groups]

    @property
    def outside(self) -> list[tuple[float, float]]:
        """The stretches beyond the data that are wide enough to shade, as shares of the x axis."""
        if self.covered is None:
            return []
        first, last = self.x.shares(self.covered).tolist()
        return [(start, stop) for start, stop in ((0, first), (last, 1)) if stop - start > 0.06]

    @property
    def legend(self) -> list[Key]:
        keys = [Key(f"group{place}", group.name) for place, group in enumerate(self.groups)]
        keys += [Key(f"rival{i - 1}" if i else "curve", curve.name) for i, curve in enumerate(self.curves)]
        curves = [layer.curve for layer in self.layers if layer.curve]
        keys += [Key("mean_band", curve.mean_band.name) for curve in curves if curve.mean_band]
        keys += [Key("single_band", curve.single_band.name) for curve in curves if curve.single_band]
        keys += [Key("error_bars", owner.error_bars.name) for owner in self.layers if owner.error_bars]
        others = {"mark": self.marks, "flagged": self.flagged, "greyed": self.greyed, "outside": self.outside}
        keys += [Key(role, say(f"sentences.plot.{role}")) for role, shown in others.items() if shown]
        return [key for key in dict.fromkeys(keys) if key.text]


@dataclass(frozen=True, eq=False)
class Panels:
    """Scenes side by side, on one y axis."""

    scenes: list[Scene]
    title: str = ""
    subtitle: str = ""

    @property
    def columns(self) -> int:
        return 2 if len(self.scenes) in (2, 4) else 3


Plot = Scene | Panels
