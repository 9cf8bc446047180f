from fractions import Fraction

import mpmath
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import special

from leastwise.arithmetic.distributions import SMALLEST_P, beta_below, chi_square_tail, f_tail, t_critical

DFS = st.one_of(st.integers(1, 40), st.integers(1, 20_000_000))
SIZES = st.floats(-12, 12).map(lambda power: 10**power)


def near(value, digits):
    return pytest.approx(max(float(value), SMALLEST_P), rel=10**-digits, abs=1e-280)


@given(SIZES, st.integers(1, 50), DFS)
def test_any_f_tail_agrees_with_scipy(f, numerator_df, df):
    assert f_tail(f, numerator_df, df) == near(special.fdtrc(numerator_df, df, f), 7)


@given(st.floats(0.001, 1 - 1e-12), DFS)
def test_any_critical_t_leaves_the_right_tails(confidence, df):
    tails = float(1 - Fraction(str(confidence)))
    assert float(t_critical(confidence, df)) == near(-special.stdtrit(df, tails / 2), 9)


@given(SIZES, st.integers(1, 50))
def test_any_chi_square_tail_agrees_with_scipy(statistic, df):
    assert chi_square_tail(statistic, df) == near(special.chdtrc(df, statistic), 11)


@given(st.floats(1e-9, 1 - 1e-9), st.floats(0.05, 0.95), st.floats(0.3, 7))
def test_any_beta_area_agrees_with_scipy(value, mean, power):
    size = 10**power
    area = beta_below(value, mean, mean * (1 - mean) / (size + 1))
    assert area == near(special.betainc(mean * size, (1 - mean) * size, value), 8)


@pytest.mark.parametrize("df", [1, 2, 3, 12, 59, 60, 1001])
@pytest.mark.parametrize("f", [1e-9, 0.5, 1, 2.9, 3.1, 113.25, 900])
@pytest.mark.parametrize("numerator_df", [1, 2, 7])
def test_a_tail_is_right_to_the_last_digit(f, numerator_df, df):
    with mpmath.workdps(60):
        x = df / (df + numerator_df * mpmath.mpf(f))
        exact = mpmath.betainc(df / 2, numerator_df / 2, 0, x, regularized=True)
        assert f_tail(f, numerator_df, df) == max(float(exact), SMALLEST_P)


def test_the_ends_are_certain_but_never_zero():
    assert f_tail(0, 1, 5) == chi_square_tail(0, 2) == beta_below(1, 0.5, 0.01) == 1
    assert f_tail(Fraction(10) ** 400, 1, 5) == f_tail(1e300, 3, 10**7) == beta_below(0, 0.5, 0.01) == SMALLEST_P
    assert f_tail(5e-324, 50, 1) == 1
    assert t_critical(0.5, 1) == 1
