"""Going from y back to x, along the curve and along its bands (Fieller's method)."""

import math
from fractions import Fraction

import numpy as np
from numpy.polynomial.polynomial import polyval

from leastwise.arithmetic.distributions import t_critical
from leastwise.arithmetic.exact import Vector, root, to_float
from leastwise.arithmetic.polynomials import derivative, evaluate, real_roots, recentre
from leastwise.data.column import Floats
from leastwise.fitting.linear import Fit

Interval = tuple[Fraction, Fraction]

_DISTANCES = np.geomspace(1e-4, 1e12, 2000)  # in half-widths of the data
_REFINEMENT = np.linspace(0, 1, 65)


def solutions(fit: Fit, target: Fraction) -> Vector:
    """Every position on the x axis at which the curve has this height."""
    if fit.model.log_y and target <= 0:
        return []
    return real_roots([fit.curve[0] - fit.response.scaled(target), *fit.curve[1:]])


def turning_points(fit: Fit) -> list[tuple[Fraction, Fraction, bool]]:
    """Each peak and trough as x, y, and whether it is a peak."""
    if fit.data.several or not fit.model.is_rational:
        return []
    axis, slope = fit.basis.axes[0], derivative(fit.curve)
    bends = [(position, evaluate(derivative(slope), position)) for position in real_roots(slope)]
    return [(axis.centre + p * axis.radius, evaluate(fit.curve, p), bend < 0) for p, bend in bends if bend]


def x_interval(fit: Fit, position: Fraction, target: Fraction, confidence: float, single: bool) -> Interval | None:
    """The stretch of x around a solution whose band holds the target; None if the band never closes."""
    if not single and not fit.model.intercept and fit.basis.axes[0].value(position) == 0:
        return Fraction(0), Fraction(0)
    band = _Band(fit, position, target, confidence, single)
    turns = [to_float((turn - position) / band.stretch) or 0 for turn in real_roots(derivative(fit.curve))]
    ends = []
    for direction in (-1, 1):
        # Two solutions' stretches can part by a hair at a turning point, so each one is visited.
        distances = np.sort(np.append(_DISTANCES, [turn * direction for turn in turns if turn * direction > 0]))
        edge = band.first_exit(np.append(0, distances) * direction)
        ends.append(None if edge is None else fit.basis.axes[0].value(position + Fraction(edge) * band.stretch))
    return None if ends[0] is None or ends[1] is None else (ends[0], ends[1])


class _Band:
    """The gap from the target and the band's width, expanded exactly about the solution so that floats suffice."""

    def __init__(self, fit: Fit, position: Fraction, target: Fraction, confidence: float, single: bool) -> None:
        self.direct, self.stretch = fit.model.direct, max(abs(position), Fraction(1))
        size = len(fit.curve)
        leverage = [
            sum((fit.leverages[i][k - i] for i in range(size) if 0 <= k - i < size), Fraction(0))
            for k in range(2 * size - 1)
        ]
        leverage = [c * (target**2 if self.direct else 1) for c in recentre(leverage, position, self.stretch)]
        norm = leverage[0] + 1
        margin = t_critical(confidence, fit.df) * root(fit.variance * norm) / (target if self.direct else 1)
        gap = [Fraction(0), *recentre(fit.curve, position, self.stretch)[1:]]
        self.gap = _floats(gap if self.direct else [c / margin for c in gap])
        self.margin, self.own_scatter = to_float(margin) or math.inf, float(single / norm)
        self.leverage = _floats([c / norm for c in leverage])

    def _outside(self, offsets: Floats) -> Floats:
        with np.errstate(all="ignore"):
            gap, leverage = polyval(offsets, self.gap), polyval(offsets, self.leverage)
            if self.direct:
                gap, leverage = np.expm1(gap) / self.margin, leverage * np.exp(2 * gap)
            return np.asarray(gap**2 > leverage + self.own_scatter)

    def first_exit(self, offsets: Floats) -> float | None:
        for _ in range(60):
            outside = self._outside(offsets[1:])
            if not outside.any():
                return None
            inner, outer = offsets[outside.argmax() :][:2]
            if abs(outer - inner) <= abs(outer) * 1e-15:
                break
            offsets = np.append(inner + (outer - inner) * _REFINEMENT[:-1], outer)
        return float(outer)


def _floats(polynomial: Vector) -> Floats:
    largest = Fraction(10**300)
    return np.array([float(max(min(c, largest), -largest)) for c in polynomial])
