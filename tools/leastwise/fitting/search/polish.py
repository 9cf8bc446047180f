"""Gauss-Newton on every unknown and every row. A search stops once the error is flat, half the digits short."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from leastwise.data.column import Floats, chunks
from leastwise.fitting.search.equation import Equation
from leastwise.fitting.search.points import Points
from leastwise.progress import advance

_MOST_STEPS = 100
_LARGEST = 1e200
_LEAST_STRENGTH = 1e-13  # a weaker direction is rounding alone
_SHARES_OF_A_STEP = (1, 0.5, 0.2, 0.05)


@dataclass(frozen=True, eq=False)
class Tangent:
    """The curve as if it were straight in its unknowns, about these values."""

    values: Floats
    triangle: Floats  # R of the slopes and, last, the residuals
    bulk: float  # the length that the heights would have if nothing in them cancelled

    @cached_property
    def error(self) -> float:
        return float(self.triangle[:, -1] @ self.triangle[:, -1])

    @cached_property
    def lengths(self) -> Floats:
        """Of each unknown's slopes."""
        return np.asarray(np.maximum(np.hypot.reduce(self.triangle[:, :-1], axis=0), 1e-300))

    @cached_property
    def axes(self) -> tuple[Floats, Floats, Floats]:
        """The singular value decomposition of the slopes, each scaled to length 1."""
        return np.linalg.svd(self.triangle[:-1, :-1] / self.lengths)

    @cached_property
    def whitening(self) -> Floats:
        """Takes scaled slopes to coordinates in which the unknowns are uncorrelated, with variance 1."""
        _, strengths, directions = self.axes
        return directions / np.maximum(strengths, _LEAST_STRENGTH)[:, None]

    @cached_property
    @np.errstate(all="ignore")
    def spreads(self) -> Floats:
        """Times the residual standard deviation, each unknown's standard error."""
        return np.asarray(np.linalg.norm(self.whitening, axis=0) / self.lengths)

    @property
    def doubt(self) -> float:
        """The largest spread, as a share of its unknown."""
        with np.errstate(all="ignore"):
            return float(np.nan_to_num(self.spreads / np.abs(self.values), nan=0).max())

    @cached_property
    def _pull(self) -> Floats:
        turned, strengths, _ = self.axes
        return np.where(strengths > _LEAST_STRENGTH, self.triangle[:-1, -1] @ turned, 0)

    @property
    def promise(self) -> float:
        """The squared error that a full step would remove."""
        return float(self._pull @ self._pull)

    @property
    def step(self) -> Floats:
        return self._pull @ self.whitening / self.lengths

    @cached_property
    def rounding(self) -> float:
        """The length that rounding alone gives the residuals."""
        return float(2 * np.finfo(float).eps * (self.bulk + np.abs(self.values) @ self.lengths))

    @property
    def noise(self) -> float:
        """How far rounding moves the squared error."""
        return self.rounding * (self.rounding + 2 * float(np.sqrt(self.error)))

    @property
    def is_settled(self) -> bool:
        return self.promise <= 1e-9 * self.error + self.rounding**2

    @property
    def is_out_of_range(self) -> bool:
        return any(value and not 1 / _LARGEST < abs(value) < _LARGEST for value in self.values.tolist())

    def tangled(self, weakest: float) -> list[int]:
        """The unknowns that can move together and leave the curve as it is."""
        _, strengths, directions = self.axes
        return np.flatnonzero(np.linalg.norm(directions[strengths < weakest], axis=0) > 0.01).tolist()


@np.errstate(all="ignore")
def tangent_at(equation: Equation, points: Points, values: Floats) -> Tangent | None:
    """None where the equation has no value in some row."""
    triangle, bulk = np.zeros((len(values) + 1, len(values) + 1)), 0.0
    for rows in chunks(len(points)):
        if rows.start:
            advance("fitting", rows.start / len(points))
        part, trial = points.taken(rows), values[None]
        lines = np.vstack([equation.slopes(part.columns, trial)[0], part.y - equation.heights(part.columns, trial)])
        triangle = np.asarray(np.linalg.qr(np.vstack([triangle, part.weighted(lines).T]), mode="r"))
        bulk = math.hypot(bulk, np.linalg.norm(part.weighted(equation.bulks(part.columns, trial))))
    tangent = Tangent(values, triangle, max(bulk, points.size))
    return tangent if np.isfinite([*tangent.lengths, tangent.error]).all() else None


@np.errstate(all="ignore")
def polished(equation: Equation, points: Points, values: Floats) -> Tangent | None:
    here = tangent_at(equation, points, values)
    for _ in range(_MOST_STEPS):
        if not here or here.promise <= 1e-27 * here.error or not (better := _stepped(equation, points, here)):
            break
        here = better
    return here


def _stepped(equation: Equation, points: Points, here: Tangent) -> Tangent | None:
    for share in _SHARES_OF_A_STEP[: 1 if here.promise <= here.rounding**2 else None]:
        values = here.values + share * here.step
        if (values[equation.is_positive] <= 0).any() or not (there := tangent_at(equation, points, values)):
            continue
        gain = here.error - there.error
        if here.promise > 100 * here.noise:
            is_better = gain > share * here.promise / 4
        else:
            # The error is too flat to judge by, but its slope still has its digits.
            is_better = gain > -10 * here.noise and there.promise < here.promise * (1 - share / 10)
        if is_better:
            return there
    return None
