"""Tail areas and critical values."""

from fractions import Fraction
from functools import lru_cache

from scipy import special

from leastwise.stats.exact import to_float

SMALLEST_P = 1e-300  # below this a p-value underflows, and 0 would claim certainty


@lru_cache(maxsize=256)
def t_critical(confidence: float, df: int) -> Fraction:
    return Fraction(-float(special.stdtrit(df, (1 - confidence) / 2)))


def f_tail(f: Fraction | float, numerator_df: int, df: int) -> float:
    """With one numerator degree of freedom and f = t², this is also t's two-sided p."""
    size = to_float(f)
    return SMALLEST_P if size is None else max(float(special.fdtrc(numerator_df, df, size)), SMALLEST_P)


def chi_square_tail(statistic: float, df: int) -> float:
    return max(float(special.chdtrc(df, statistic)), SMALLEST_P)


def beta_below(value: float, mean: float, variance: float) -> float:
    """The lower tail of the beta distribution that has this mean and variance."""
    size = mean * (1 - mean) / variance - 1
    return max(float(special.betainc(mean * size, (1 - mean) * size, value)), SMALLEST_P)
