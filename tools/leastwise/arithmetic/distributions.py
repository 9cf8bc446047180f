"""Tail areas and critical values.

They are worked in 40-digit decimals, so every digit of the float is right at any number of rows. Importing scipy's
would take a third of a small study's time.
"""

import math
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal, localcontext
from fractions import Fraction
from functools import lru_cache
from itertools import count

from leastwise.arithmetic.exact import to_float

SMALLEST_P = 1e-300  # below this a p-value underflows, and 0 would claim certainty

_WORKING = Context(prec=40, Emin=MIN_EMIN, Emax=MAX_EMAX)
_SETTLED = Decimal("1e-22")
_HALF = Decimal("0.5")
_LOG_ROOT_TWO_PI = Decimal("0.9189385332046727417803297364056176398614")
_STIRLING = ((1, 12), (-1, 360), (1, 1260), (-1, 1680), (1, 1188), (-691, 360360), (1, 156))
_STIRLING_FROM = 30  # from here on, the terms left out are below 1e-23


@lru_cache(maxsize=256)
def t_critical(confidence: float, df: int) -> Fraction:
    """By Newton's method on the logarithms of t and of its tails. That curve is concave, so any start converges."""
    with localcontext(_WORKING):
        wanted = (1 - Decimal(str(confidence))).ln()
        t, step = (-2 * wanted).sqrt(), Decimal(1)
        while step * step > _SETTLED:
            tails, slope = _beta(Decimal(df) / 2, _HALF, df / (t * t))
            step = (tails.ln() - wanted) * tails / (2 * slope)
            t *= step.exp()
    return Fraction(float(t))


def f_tail(f: Fraction | float, numerator_df: int, df: int) -> float:
    """With one numerator degree of freedom and f = t², this is also t's two-sided p."""
    size = to_float(f)
    if size is None or size <= 0:
        return SMALLEST_P if size is None else 1.0
    with localcontext(_WORKING):
        area, _ = _beta(Decimal(df) / 2, Decimal(numerator_df) / 2, df / (numerator_df * Decimal(size)))
    return max(float(area), SMALLEST_P)


def chi_square_tail(statistic: float, df: int) -> float:
    """Whole degrees of freedom make it a finite sum."""
    if (half := statistic / 2) <= 0:
        return 1.0
    powers = (df / 2 - k for k in range(1, df // 2 + 1))
    terms = sum(math.exp(power * math.log(half) - half - math.lgamma(power + 1)) for power in powers)
    return max(terms + df % 2 * math.erfc(math.sqrt(half)), SMALLEST_P)


def beta_below(value: float, mean: float, variance: float) -> float:
    """The lower tail of the beta distribution that has this mean and variance."""
    size = mean * (1 - mean) / variance - 1
    if not 0 < value < 1 or size <= 0:
        return SMALLEST_P if value <= 0 else 1.0
    with localcontext(_WORKING):
        area, _ = _beta(Decimal(mean * size), Decimal((1 - mean) * size), Decimal(value) / (1 - Decimal(value)))
    return max(float(area), SMALLEST_P)


def _beta(a: Decimal, b: Decimal, odds: Decimal) -> tuple[Decimal, Decimal]:
    """The beta distribution's area below the x that has these odds, and the area's slope against their logarithm."""
    x, rest = odds / (1 + odds), 1 / (1 + odds)
    slope = (a * x.ln() + b * rest.ln() + _log_gamma(a + b) - _log_gamma(a) - _log_gamma(b)).exp()
    # The fraction converges quickly only on the near side of the peak.
    if x < (a + 1) / (a + b + 2):
        return slope / (a * _continued_fraction(a, b, x)), slope
    return 1 - slope / (b * _continued_fraction(b, a, rest)), slope


def _continued_fraction(a: Decimal, b: Decimal, x: Decimal) -> Decimal:
    """The incomplete beta function's 1 + d₁/(1 + d₂/(1 + …)), from the top down by Lentz's method."""
    value, upper, lower = Decimal(1), Decimal(1), Decimal(0)
    for m in count():
        before = value
        odd = -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1))
        even = (m + 1) * (b - m - 1) * x / ((a + 2 * m + 1) * (a + 2 * m + 2))
        for term in (odd, even):
            upper, lower = 1 + term / upper, 1 / (1 + term * lower)
            value *= upper * lower
        if abs(value / before - 1) < _SETTLED:
            break
    return value


@lru_cache(maxsize=256)
def _log_gamma(z: Decimal) -> Decimal:
    skipped = Decimal(1)
    while z < _STIRLING_FROM:
        skipped, z = skipped * z, z + 1
    series = sum(top / (bottom * z ** (2 * k + 1)) for k, (top, bottom) in enumerate(_STIRLING))
    return (z - _HALF) * z.ln() - z + _LOG_ROOT_TWO_PI + series - skipped.ln()
