"""Each coefficient of a fit, with its standard error, test and interval."""

import math
from dataclasses import dataclass
from fractions import Fraction

from leastwise.arithmetic.distributions import f_tail, t_critical
from leastwise.arithmetic.exact import dot, exp, root
from leastwise.fitting.linear import Fit
from leastwise.limits import LARGEST_EXPONENT


@dataclass(frozen=True)
class Coefficient:
    estimate: Fraction | None
    std_error: Fraction | None = None
    t: Fraction | None = None
    p: float | None = None
    low: Fraction | None = None
    high: Fraction | None = None


def x_origin(fit: Fit) -> Fraction:
    """Where an exponential starts counting x: 0, unless its multiplier would then be too large or small to hold."""
    out_of_range = abs(fit.solution[0]) > LARGEST_EXPONENT * math.log(10)
    return fit.data.x.low if fit.model.log_y and not fit.model.log_x and out_of_range else Fraction(0)


def coefficients(fit: Fit, confidence: float) -> list[Coefficient]:
    found = [_tested(fit, value, fit.inverse[i][i], confidence) for i, value in enumerate(fit.solution)]
    if fit.model.log_y:
        found[0] = _multiplier(fit, confidence)
    return found


def _tested(fit: Fit, value: Fraction, unscaled_variance: Fraction, confidence: float) -> Coefficient:
    if not fit.has_scatter:
        return Coefficient(value, Fraction(0) if fit.df else None)
    error = root(fit.variance * unscaled_variance)
    margin, t = t_critical(confidence, fit.df) * error, value / error
    return Coefficient(value, error, t, f_tail(t * t, 1, fit.df), value - margin, value + margin)


def _multiplier(fit: Fit, confidence: float) -> Coefficient:
    """a, from ln a. A test of ln a = 0 would depend on the units, so a fit through logs has none."""
    point = [Fraction(1), x_origin(fit)]
    unscaled_variance = dot(point, [dot(row, point) for row in fit.inverse])
    logged = _tested(fit, log_a := dot(point, fit.solution), unscaled_variance, confidence)
    if log_a < -700 or (a := exp(log_a)) is None:
        return Coefficient(None)
    if fit.model.direct:
        return _tested(fit, a, unscaled_variance * a * a, confidence)
    if logged.low is None or logged.high is None or logged.std_error is None:
        return Coefficient(a, logged.std_error)
    return Coefficient(a, a * logged.std_error, low=exp(logged.low), high=exp(logged.high))
