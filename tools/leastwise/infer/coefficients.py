"""Each coefficient of a fit, with its standard error, test and interval."""

from dataclasses import dataclass, replace
from fractions import Fraction

from leastwise.arithmetic.exact import dot, exp, quadratic_form, root
from leastwise.fitting.fitted import Fitted


@dataclass(frozen=True)
class Coefficient:
    estimate: Fraction | None
    std_error: Fraction | None = None
    t: Fraction | None = None
    p: float | None = None
    low: Fraction | None = None
    high: Fraction | None = None
    inputs: tuple[int, ...] = ()  # the predictors in its term


def coefficients(fit: Fitted, confidence: float) -> list[Coefficient]:
    found = [_coefficient(fit, index, confidence) for index in range(len(fit.solution))]
    if fit.specification.multiplies:
        found[0] = _multiplier(fit, confidence)
    return found


def _coefficient(fit: Fitted, index: int, confidence: float) -> Coefficient:
    tested = _tested(fit, fit.solution[index], fit.inverse[index][index], confidence)
    low, high = fit.interval_of(index, confidence) if fit.has_scatter else (None, None)
    return replace(tested, low=low, high=high, inputs=tuple(fit.terms[index].inputs))


def _tested(fit: Fitted, value: Fraction, unscaled_variance: Fraction, confidence: float) -> Coefficient:
    if not fit.has_scatter:
        return Coefficient(value, Fraction(0) if fit.df else None)
    error = root(fit.variance * unscaled_variance)
    margin, t = fit.critical(confidence) * error, value / error
    return Coefficient(value, error, t, fit.tail(t * t), value - margin, value + margin)


def _multiplier(fit: Fitted, confidence: float) -> Coefficient:
    """a, from ln a. A test of ln a = 0 would depend on the units, so it has none."""
    point = [Fraction(1), fit.x_origin, *[Fraction(0)] * (len(fit.solution) - 2)]
    log_a = dot(point, fit.solution)
    logged = _tested(fit, log_a, quadratic_form(fit.inverse, point), confidence)
    if log_a < -700 or (a := exp(log_a)) is None:
        return Coefficient(None)
    if logged.low is None or logged.high is None or logged.std_error is None:
        return Coefficient(a, logged.std_error)
    return Coefficient(a, a * logged.std_error, low=exp(logged.low), high=exp(logged.high))
