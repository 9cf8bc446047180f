"""Levenberg-Marquardt from many starts at once, with the linear unknowns solved for at each step.

That is Golub and Pereyra's variable projection, with Kaufman's Jacobian.
"""

from typing import NamedTuple

import numpy as np

from leastwise.data.column import Floats, Mask
from leastwise.fitting.search.equation import Equation
from leastwise.fitting.search.points import Points

_BLOCK = 2**15  # trials × rows that stay in the processor's cache
_DEPENDENT = 1e-11  # a part that the others leave less of adds nothing
_FEW_ROWS, _MOST_BULK = 16, 1e8
_LONGEST_LOG_STEP = 2.0
_LEAST_DAMPING, _MOST_DAMPING = 1e-13, 1e14
_AS_GOOD_AS_EXACT = 1e-26  # of y's own sum of squares


class Trials(NamedTuple):
    values: Floats  # a line for each
    errors: Floats  # infinite where the equation has no value in some row

    def best(self, count: int) -> "Trials":
        order = np.argsort(self.errors, kind="stable")[:count]
        order = order[np.isfinite(self.errors[order])]
        return Trials(self.values[order], self.errors[order])

    def joined(self, other: "Trials") -> "Trials":
        return Trials(np.concatenate([self.values, other.values]), np.concatenate([self.errors, other.errors]))


class _Projection(NamedTuple):
    values: Floats
    errors: Floats
    residuals: Floats
    basis: Floats  # orthonormal, spanning the linear parts


def _dots(left: Floats, right: Floats) -> Floats:
    return np.asarray(np.vecdot(left, right))


def _projected(equation: Equation, points: Points, trials: Floats) -> _Projection:
    """By modified Gram-Schmidt, which is stable for least squares and works on every trial at once."""
    lines, count = equation.parts(points.columns, trials), len(equation.linear)
    lines[:, -1] = points.y - lines[:, -1]
    lines = points.weighted(lines)
    sizes = np.abs(lines[:, :count]).max(axis=2, initial=1e-300)
    lines[:, :count] /= sizes[:, :, None]
    shares, lengths = np.zeros((len(trials), count, count + 1)), np.empty((len(trials), count))
    for i in range(count):
        length = np.sqrt(_dots(lines[:, i], lines[:, i]))
        lengths[:, i] = np.where(length < _DEPENDENT, np.inf, length)
        lines[:, i] /= lengths[:, i, None]
        shares[:, i, i + 1 :] = _dots(lines[:, i + 1 :], lines[:, i, None])
        lines[:, i + 1 :] -= shares[:, i, i + 1 :, None] * lines[:, i, None]
    solved = np.zeros((len(trials), count))
    for i in reversed(range(count)):
        solved[:, i] = (shares[:, i, -1] - _dots(shares[:, i, :-1], solved)) / lengths[:, i]
    values, errors = trials.copy(), _dots(lines[:, -1], lines[:, -1])
    values[:, equation.linear] = solved / sizes
    errors[~(np.isfinite(errors) & np.isfinite(values).all(axis=1))] = np.inf
    return _Projection(values, errors, lines[:, -1], lines[:, :-1])


@np.errstate(all="ignore")
def screened(equation: Equation, points: Points, starts: Floats) -> Trials:
    """Each start with the best values of its linear unknowns."""
    size = max(_BLOCK // len(points), 1)
    blocks = [_projected(equation, points, starts[i : i + size])[:2] for i in range(0, len(starts), size)]
    return Trials(*map(np.concatenate, zip(*blocks, strict=True)))


@np.errstate(all="ignore")
def descended(
    equation: Equation, points: Points, starts: Floats, most_steps: int, tolerance: float = 1e-7, enough: float = 0
) -> Trials:
    """Each start goes down until a step promises less than `tolerance` of its squared error, or that is `enough`."""
    here = _projected(equation, points, starts)
    damping = np.full(len(starts), 1e-4)
    stretch = np.full((len(starts), len(equation.searched)), 1e-300)
    moving, few = np.flatnonzero(np.isfinite(here.errors)), points.sample(_FEW_ROWS)
    for _ in range(most_steps if equation.searched else 0):
        if not len(moving := moving[here.errors[moving] > enough]):
            break
        before = _Projection(*(part[moving] for part in here))
        slopes = _projected_slopes(equation, points, before)
        stretch[moving] = np.maximum(stretch[moving], np.abs(slopes).max(axis=2))
        steps, promised = _damped_steps(slopes / stretch[moving, :, None], before.residuals, damping[moving])
        after = _projected(equation, points, _moved(equation, before.values, steps / stretch[moving]))
        gains = before.errors - after.errors
        better = (gains > 0) & ~_is_lost(equation, few, before.values, after.values)
        for whole, part in zip(here, after, strict=True):
            whole[moving[better]] = part[better]
        least = tolerance * before.errors + _AS_GOOD_AS_EXACT * points.size**2
        # A small gain under heavy damping may be only a short step along a narrow valley.
        is_done = (np.maximum(gains, promised) < least) & (~better | (damping[moving] < 1e-5) | (gains < least / 1e3))
        is_done |= better & (gains < least) & (damping[moving] < 1e-8)
        is_done |= (gains > 0) & ~better
        change = np.where(better, np.where(gains > promised / 4, 0.1, 1), 10)
        damping[moving] = np.maximum(damping[moving] * change, _LEAST_DAMPING)
        moving = moving[~is_done & (damping[moving] < _MOST_DAMPING)]
    return Trials(here.values, here.errors)


def _is_lost(equation: Equation, few: Points, before: Floats, after: Floats) -> Mask:
    """Where huge parts cancel, only their rounding is left, and that could be fitted to the noise."""
    bulks = equation.bulks(few.columns, np.vstack([before, after])).max(axis=1).reshape(2, -1)
    return np.asarray(bulks[1] > np.maximum(_MOST_BULK * np.abs(few.y).max(), 1.5 * bulks[0]))


def _projected_slopes(equation: Equation, points: Points, at: _Projection) -> Floats:
    """A positive unknown moves by its logarithm, and so cannot change its sign."""
    slopes = points.weighted(equation.slopes(points.columns, at.values, searched_only=True))
    slopes *= np.where(equation.is_positive, at.values, 1)[:, equation.searched, None]
    slopes -= slopes @ at.basis.mT @ at.basis
    slopes[~np.isfinite(slopes)] = 0
    return slopes


def _damped_steps(slopes: Floats, residuals: Floats, damping: Floats) -> tuple[Floats, Floats]:
    """The steps, and how much squared error each would remove if the curve were straight in its unknowns."""
    pull, penalty = _dots(slopes, residuals[:, None]), damping[:, None] * residuals.shape[1]
    matrix = slopes @ slopes.mT + penalty[:, :, None] * np.eye(slopes.shape[1])
    steps = np.linalg.solve(matrix, pull[:, :, None])[:, :, 0]
    return steps, _dots(steps, pull + penalty * steps)


def _moved(equation: Equation, values: Floats, steps: Floats) -> Floats:
    is_positive, before = equation.is_positive[equation.searched], values[:, equation.searched]
    longest = np.abs(steps * equation.is_size[equation.searched]).max(axis=1, keepdims=True)
    steps = steps / np.maximum(longest / _LONGEST_LOG_STEP, 1)
    moved = values.copy()
    moved[:, equation.searched] = np.where(is_positive, before * np.exp(steps), before + steps)
    return moved
