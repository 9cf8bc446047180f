"""The functions that the sheet's formulas use. Each gives None outside its domain."""

import math
from fractions import Fraction
from functools import lru_cache
from statistics import NormalDist

from leastwise.arithmetic import distributions, exact
from leastwise.figures.expression import Operator
from leastwise.figures.ranks import MOST_COUNTED, chance_at_least, least_with_chance

_MOST_TERMS = 10_000
_HALF = Fraction(1, 2)
_LN_10 = exact.ln(Fraction(10))


def _tail(both_tails: float, statistic: Fraction, side: Fraction) -> float:
    """The p-value of a symmetric statistic: `side` is −1 for the lower tail, 1 for the upper, and 0 for both."""
    if not side:
        return both_tails
    return both_tails / 2 if statistic * side > 0 else 1 - both_tails / 2


def _t_tail(t: Fraction, df: Fraction, side: Fraction) -> float | None:
    return _tail(distributions.f_tail(t * t, 1, int(df)), t, side) if df >= 1 else None


def _z_tail(z: Fraction, side: Fraction) -> float:
    return _tail(max(math.erfc(float(min(abs(z), Fraction(100))) / math.sqrt(2)), distributions.SMALLEST_P), z, side)


def _f_tail(f: Fraction, numerator_df: Fraction, df: Fraction) -> float | None:
    return distributions.f_tail(f, int(numerator_df), int(df)) if min(numerator_df, df) >= 1 else None


def _t_above(area: Fraction, df: Fraction) -> Fraction | None:
    """The t that has this area above it."""
    if df < 1 or not 0 < area < 1:
        return None
    if area == _HALF:
        return Fraction(0)
    size = distributions.t_critical(float(abs(1 - 2 * area)), int(df))
    return size if area < _HALF else -size


def _z_above(area: Fraction) -> float | None:
    return -NormalDist().inv_cdf(float(area)) if 0 < area < 1 else None


@lru_cache(maxsize=64)
def _f_above(area: Fraction, numerator_df: Fraction, df: Fraction) -> float | None:
    if min(numerator_df, df) < 1 or not 0 < area < 1:
        return None
    if numerator_df == 1:
        return float(distributions.t_critical(float(1 - area), int(df)) ** 2)
    from scipy.special import betaincinv

    share = float(betaincinv(float(df) / 2, float(numerator_df) / 2, float(area)))
    return float(df / numerator_df) * (1 / share - 1)


def _chi_square_above(area: Fraction, df: Fraction) -> float | None:
    from scipy.special import chdtri

    return float(chdtri(float(df), float(area))) if df >= 1 and 0 < area < 1 else None


def _chi_square_tail(statistic: Fraction, df: Fraction) -> float | None:
    return distributions.chi_square_tail(float(statistic), int(df)) if 1 <= df <= _MOST_TERMS else None


def _rank_tail(spearman: Fraction, n: Fraction, side: Fraction, ties: Fraction) -> Fraction | float | None:
    if not ties and n <= MOST_COUNTED:
        chance = chance_at_least(int(n), spearman * side if side else abs(spearman))
        return chance if side else min(2 * chance, Fraction(1))
    if abs(spearman) == 1:
        return _tail(distributions.SMALLEST_P, spearman, side)
    return _t_tail(spearman * exact.root((n - 2) / (1 - spearman**2)), n - 2, side)


def _rank_above(area: Fraction, n: Fraction, ties: Fraction) -> Fraction | None:
    if not ties and n <= MOST_COUNTED:
        return least_with_chance(int(n), area)
    t = _t_above(area, n - 2)
    return None if t is None else t / exact.root(n - 2 + t * t)


def _sign(value: Fraction) -> Fraction:
    return Fraction(-1 if value < 0 else 1)


# A square cannot be turned round, since it has lost the sign; a root can.
squared: Operator = Operator("squared", lambda a: a * a)
sqrt: Operator = Operator("sqrt", lambda a: exact.root(a) if a >= 0 else None, (squared,))
size = Operator("size", abs)
sign = Operator("sign", _sign)
signed = Operator("signed", lambda direction, magnitude: _sign(direction) * magnitude)
ln: Operator = Operator("ln", lambda a: exact.ln(a) if a > 0 else None, (lambda result: exp(result),))
exp: Operator = Operator("exp", exact.exp, (ln,))
log10: Operator = Operator("log10", lambda a: exact.ln(a) / _LN_10 if a > 0 else None, (lambda result: ten_to(result),))
ten_to: Operator = Operator("ten_to", lambda a: exact.exp(a * _LN_10), (log10,))
power = Operator("power", lambda a, exponent: a ** int(exponent))
atanh = Operator("atanh", lambda r: exact.ln((1 + r) / (1 - r)) / 2 if abs(r) < 1 else None)
tanh = Operator("tanh", math.tanh)

t_tail = Operator("t_tail", _t_tail)
z_tail = Operator("z_tail", _z_tail)
f_tail = Operator("f_tail", _f_tail)
one_tail = Operator("one_tail", lambda both_tails, statistic, side: _tail(float(both_tails), statistic, side))
t_above = Operator("t_above", _t_above)
z_above = Operator("z_above", _z_above)
f_above = Operator("f_above", _f_above)
chi_square_above = Operator("chi_square_above", _chi_square_above)
chi_square_tail = Operator("chi_square_tail", _chi_square_tail)
rank_tail = Operator("rank_tail", _rank_tail)
rank_above = Operator("rank_above", _rank_above)
