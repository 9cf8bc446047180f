"""Profile intervals: how far each unknown can move, with the others refitted, before the fit is clearly worse."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from leastwise.data.column import Floats
from leastwise.fitting.search.descent import descended, screened
from leastwise.fitting.search.found import Found
from leastwise.fitting.search.long_data import MOST_ROWS, stand_in
from leastwise.fitting.search.polish import tangent_at
from leastwise.progress import advance

_FARTHEST = 250  # e-foldings of the unknown
_CLOSE = 1e-5


class _Stop(NamedTuple):
    values: Floats
    height: float  # the root of the extra squared error, as a share of what is allowed


class Profile:
    """`allowance` is the extra squared error at an interval's ends: t² times the variance."""

    @np.errstate(all="ignore")
    def __init__(self, found: Found, index: int, allowance: float) -> None:
        tangent = found.tangent
        self.equation, self.index = found.equation.holding(index), index
        self.best, self.estimate, self.run_on = found.values, float(found.values[index]), float(found.run_on[index])
        self.is_positive = bool(found.equation.is_positive[index])
        self.is_sound = found.is_sound and not tangent.tangled(1e-7) and tangent.bulk < 1e4 * found.points.size
        self.is_nearly_exact = self.is_sound and allowance < 1e4 * tangent.noise

        self.margin = math.sqrt(allowance) * float(tangent.spreads[index])  # Wald's
        # Strides are in the unknown's own size, unless it is small beside how far it could move even alone.
        margin_alone = math.sqrt(allowance) / float(tangent.lengths[index]) if tangent.is_settled else 0
        self.stride = max(abs(self.estimate), min(self.margin, 30 * margin_alone)) or 1.0
        lean = tangent.whitening.T @ tangent.whitening[:, index] / tangent.lengths
        self.lean = lean / lean[index]  # how the others follow it, at first

        self.points, self.least, self.allowance = found.points, tangent.error, allowance
        if len(found.points) > MOST_ROWS:
            self._stand_in(found)

    def _stand_in(self, found: Found) -> None:
        """For long data, with the allowance that gives the same standard error."""
        points = stand_in(found.equation, found.points, found.tangent)
        if tangent := tangent_at(found.equation, points, self.best):
            self.points, self.least = points, tangent.error
            self.allowance = (self.margin / float(tangent.spreads[self.index])) ** 2

    @np.errstate(all="ignore")
    def end(self, direction: int) -> float | None:
        """None where the fit never gets clearly worse."""
        advance("checking", self.index / len(self.best))
        if self.run_on * direction > abs(self.estimate) / 2:
            return None
        if self.is_nearly_exact:
            return self.estimate + direction * self.margin
        path, rises = [_Stop(self.best, 0.0)], [0.0]
        for distance, value in self._walk(direction, path):
            stop = self._stop_at(value, path)
            if stop.height >= 1:
                end = self._between(path, stop)
                return end if self._is_trusted(path[-1]) else None
            rises.append(stop.height**2 - path[-1].height ** 2)
            path.append(stop)
            is_levelling = rises[-1] <= max(rises[-2], 1e-9) and rises[-1] < (1 - stop.height**2) / 50
            if distance >= 7 and is_levelling:
                break
        return None

    def _is_trusted(self, stop: _Stop) -> bool:
        """Far out, it may be rounding or overflow that spoils the fit, and not the data."""
        if stop.height < 0.9 and not self.is_sound:
            return False
        tangent = tangent_at(self.equation, self.points, stop.values)
        return tangent is not None and not tangent.is_out_of_range and tangent.rounding**2 < self.allowance / 1e4

    def _walk(self, direction: int, path: list[_Stop]) -> Iterator[tuple[float, float]]:
        """From the end of Wald's interval, in ever longer strides: the distance in e-foldings, and the value there."""
        scale = self.estimate if self.is_positive else self.stride
        distance = min(math.log1p(self.margin / scale), 1.0)
        while 0 < distance < _FARTHEST:
            if self.is_positive:
                value = self.estimate * math.exp(direction * distance)
            else:
                value = self.estimate + direction * scale * math.expm1(distance)
            if value * path[-1].values[self.index] < 0:
                yield 0, 0.0
            yield distance, value
            distance *= min(max(1.02 / max(path[-1].height, 1e-9), 1.05 + len(path) ** 2 / 50), 2)

    def _stop_at(self, value: float, path: list[_Stop]) -> _Stop:
        """Refitted from the last stop, and from where the way there leads: straight on, or by equal ratios."""
        last, i = path[-1].values, self.index
        before = path[-2].values if len(path) > 1 else last - self.lean * min(self.margin, self.stride) * 1e-3
        ratio, by_ratio = last / before, np.log(value / last[i]) / np.log(last[i] / before[i])
        starts = np.array(
            [
                last,
                last + (last - before) * (value - last[i]) / (last[i] - before[i]),
                last + (last - before) * by_ratio,
                last * ratio**by_ratio,
            ]
        )
        starts[:, i] = value
        starts = starts[(starts[:, self.equation.is_positive] > 0).all(axis=1)]
        tolerance = _CLOSE * self.allowance / (self.least + self.allowance)
        nearest = screened(self.equation, self.points, starts).best(2).values
        if not len(nearest):
            return _Stop(starts[0], math.inf)
        (values,), (error,) = descended(self.equation, self.points, nearest, 40, tolerance).best(1)
        return _Stop(values, math.sqrt(max(error - self.least, 0) / self.allowance))

    def _between(self, path: list[_Stop], outer: _Stop) -> float:
        """By false position while that gains fast, and otherwise by halving."""
        gap_before = math.inf
        for _ in range(60):
            inner = path[-1]
            near, far = float(inner.values[self.index]), float(outer.values[self.index])
            value = near + (far - near) * (1 - inner.height) / (outer.height - inner.height)
            gap = min(1 - inner.height, outer.height - 1)
            finest = 1e-7 * abs(near - self.estimate) * min(abs(near) / self.stride, 1)
            if gap < _CLOSE * 10 or abs(far - near) <= finest:
                break
            if gap > gap_before / 2 or not math.isfinite(outer.height):
                value = _halfway(near, far)
            gap_before, stop = gap, self._stop_at(value, path)
            if stop.height < 1:
                path.append(stop)
            else:
                outer = stop
        else:
            return far
        return value


def _halfway(one: float, other: float) -> float:
    """By ratio, where they are of very different sizes."""
    small, large = sorted((one, other), key=abs)
    if abs(small) > abs(large) / 4 or small * large < 0:
        return (one + other) / 2
    return math.copysign(math.sqrt(abs(small)) * math.sqrt(abs(large)), large) if small else large / 30


@np.errstate(all="ignore")
def has_rival(found: Found, allowance: float) -> bool:
    """Whether some quite different curve fits about as well. The profiles follow one valley, and would not see it."""
    if len(found.points) > MOST_ROWS or not found.is_exhaustive:
        return not found.is_exhaustive
    equation, points = found.equation, found.points
    trials = screened(equation, points, found.rivals)
    close = trials.values[trials.errors < found.tangent.error + allowance]
    heights = points.weighted(equation.heights(points.columns, np.vstack([found.values, close])))
    # Within one valley, a curve's squared distance from the best is about its extra squared error.
    return bool((((heights[1:] - heights[0]) ** 2).sum(axis=1) > 4 * allowance + found.tangent.noise).any())
