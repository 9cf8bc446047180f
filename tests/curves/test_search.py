"""The search, against scipy started at the truth and against the definitions."""

import numpy as np
import pytest
from scipy import optimize, stats

import leastwise
from leastwise import LeastwiseError
from leastwise.formula.derivatives import derivative
from leastwise.formula.parsing import bound, parse
from leastwise.formula.tape import Tape
from leastwise.formula.values import floats_of
from leastwise.progress import Stopped, watching
from support import analyse, codes

X = np.linspace(0, 10, 30)
NOISE = np.random.default_rng(5).normal(0, 0.03, len(X))
CURVES = {
    "michaelis_menten": (lambda x, v, k: v * x / (k + x), [3, 2]),
    "plateau": (lambda x, p, s, k: p + (s - p) * np.exp(-k * x), [1, 4, 0.5]),
    "logistic": (lambda x, t, k, m: t / (1 + np.exp(-k * (x - m))), [3, -1.2, 5]),
    "dose_response": (lambda x, b, t, e, h: b + (t - b) / (1 + (e / np.maximum(x, 1e-30)) ** h), [1, 4, 3, -3]),
    "gaussian": (lambda x, h, c, w: h * np.exp(-((x - c) ** 2) / (2 * w**2)), [2, 6, 1.2]),
    "sine": (lambda x, m, a, s, p: m + a * np.sin(2 * np.pi * (x - s) / p), [1, 2, 0.7, 3]),
    "y = a(1 − e^(−bx))": (lambda x, a, b: a * (1 - np.exp(-b * x)), [3, 0.4]),
    "y = a*exp(-b*x)*cos(w*x + p)": (lambda x, a, b, w, p: a * np.exp(-b * x) * np.cos(w * x + p), [2, 0.2, 2.5, 1]),
    "y = V*x^n/(K^n + x^n)": (lambda x, v, n, k: v * x**n / (k**n + x**n), [3, 2.5, 4]),
    "y = a*exp(-((x - m)/s)^2) + b*exp(-((x - n)/t)^2)": (
        lambda x, a, m, s, b, n, t: a * np.exp(-(((x - m) / s) ** 2)) + b * np.exp(-(((x - n) / t) ** 2)),
        [2, 3, 1, 1, 7, 1.5],
    ),
}


def asked(name):
    return {"formula" if "=" in name else "model": name}


def data_of(name):
    curve, truth = CURVES[name]
    return curve(X, *truth) + NOISE


def estimates(result):
    return [coefficient.estimate for coefficient in result.coefficients]


@pytest.mark.parametrize("name", CURVES)
def test_the_fit_is_scipys_from_the_truth_and_does_not_depend_on_units(name):
    (curve, truth), y = CURVES[name], data_of(name)
    best, covariance = optimize.curve_fit(curve, X, y, truth, xtol=1e-13, ftol=1e-13)
    result = leastwise.fit(X, y, **asked(name))
    assert estimates(result) == pytest.approx(best, rel=1e-6)
    assert [c.std_error for c in result.coefficients] == pytest.approx(np.sqrt(covariance.diagonal()), rel=1e-4)
    assert "poorly_determined" not in codes(result)
    rescaled = leastwise.fit(X * 3.7e-7, y * 2e9, **asked(name))
    assert rescaled.residual_sd == pytest.approx(result.residual_sd * 2e9, rel=1e-9)


@pytest.mark.parametrize("name", ["michaelis_menten", "logistic", "dose_response"])
def test_each_end_of_an_interval_is_where_the_refitted_error_reaches_t(name):
    curve, y = CURVES[name][0], data_of(name)
    result = leastwise.fit(X, y, model=name, confidence=0.9)
    least, t = result.residual_sd**2 * result.df, stats.t.ppf(0.95, result.df)
    for place, coefficient in enumerate(result.coefficients):
        for end in (coefficient.low, coefficient.high):
            refitted = optimize.least_squares(
                lambda others, place=place, end=end: curve(X, *np.insert(others, place, end)) - y,
                np.delete(estimates(result), place),
                xtol=1e-13,
            )
            assert np.sqrt(2 * refitted.cost - least) / result.residual_sd == pytest.approx(t, rel=1e-3)


@pytest.mark.parametrize(
    "text",
    ["a*x^a/(1 + exp(-a*x))", "log10(a + x) - sqrt(a*x)", "atan(a/x)*tan(a) + abs(sin(a) - cos(a*x))", "2^a*log2(a)"],
)
def test_a_derivative_is_the_slope(text):
    expression, x = bound(parse(text, []), 0, None), np.array([0.3, 1.7])
    below, above = (floats_of(expression, [x], {"a": np.asarray(0.8 + step)}) for step in (-1e-6, 1e-6))
    (slope,) = Tape([derivative(expression, "a")])({0: x}, {"a": np.asarray(0.8)})
    assert slope == pytest.approx((above - below) / 2e-6, rel=1e-7)


def test_every_run_gives_the_same_digits():
    first, second = (leastwise.fit(X, data_of("sine"), model="sine") for _ in range(2))
    assert first == second


def test_an_exact_curve_is_found_to_the_last_digits_and_has_no_intervals():
    result = leastwise.fit([1, 4, 6, 12, 16], [2, 5, 6, 7.5, 8], model="michaelis_menten")
    assert estimates(result) == pytest.approx([10, 4], rel=1e-13)
    assert codes(result) == {"perfect_fit"}
    assert result.coefficients[0].low is None


def test_a_power_of_x_is_found_when_its_base_is_very_near_one():
    result = leastwise.fit(X * 1e5, data_of("plateau"), formula="y = a + b*c^x")
    assert result.residual_sd == pytest.approx(leastwise.fit(X, data_of("plateau"), model="plateau").residual_sd)


def test_of_periods_that_fit_alike_the_longest_is_taken():
    x = np.arange(12)
    result = leastwise.fit(x, np.sin(2 * np.pi * x / 0.8) + NOISE[:12], model="sine")
    assert estimates(result)[-1] == pytest.approx(4, rel=0.02)


def test_a_wave_is_seldom_found_in_noise():
    random = np.random.default_rng(0)
    assert sum(analyse(X, random.normal(size=len(X)), name="sine").fit.p < 0.05 for _ in range(10)) <= 2


@pytest.mark.parametrize("model", ["michaelis_menten", "plateau"])
@pytest.mark.parametrize("y", [2 * X + NOISE, X + X * X / 20 + NOISE, 2 * X], ids=["straight", "steepening", "exact"])
def test_data_that_never_levels_off_gets_a_warning_and_keeps_its_signs(model, y):
    result = leastwise.fit(X, y, model=model)
    assert "poorly_determined" in codes(result)
    assert result.coefficients[0].high is None
    assert 0 < estimates(result)[-1] < 1e9
    assert "levels off" not in result.summary.splitlines()[0]


def test_long_data_is_fitted_on_every_row():
    random = np.random.default_rng(1)
    x = random.uniform(0, 10, 12_000).round(3)
    curve, truth = CURVES["plateau"]
    y = (curve(x, *truth) + random.normal(0, 0.1, len(x))).round(3)
    best, covariance = optimize.curve_fit(curve, x, y, truth, xtol=1e-13, ftol=1e-13)
    result = leastwise.fit(x, y, model="plateau")
    assert estimates(result) == pytest.approx(best, rel=1e-7)
    widths = [c.high - c.low for c in result.coefficients]
    assert widths == pytest.approx(2 * 1.96 * np.sqrt(covariance.diagonal()), rel=0.01)
    straight = leastwise.fit(x, (x + random.normal(0, 0.1, len(x))).round(3), model="dose_response")
    assert "poorly_determined" in codes(straight)
    assert straight.residual_sd == pytest.approx(0.1, rel=0.02)


@pytest.mark.parametrize(
    ("x", "formula", "code", "words"),
    [
        (X, "y = a*b*x", "dependent_predictors", "a and b cannot be told apart"),
        (X, "y = a*exp(b*x + c)", "dependent_predictors", "a and c cannot be told apart"),
        (X, "y = a*log(-1 - x - b^2)", "no_convergence", "has a value in every row"),
        (X + 2000, "y = a*exp(-b*x) + c", "no_convergence", "count it from its start"),
        (X, "y = " + " + ".join(f"a{i}*exp(b{i}*x)" for i in range(7)), "too_large", "at most 12 unknowns"),
    ],
)
def test_an_equation_that_cannot_be_fitted_says_why(x, formula, code, words):
    with pytest.raises(LeastwiseError, match=words) as refusal:
        leastwise.fit(x, data_of("plateau"), formula=formula)
    assert refusal.value.code == code


def test_the_search_can_be_stopped():
    def watcher(stage, share):
        if stage == "searching":
            raise Stopped

    with pytest.raises(Stopped), watching(watcher):
        leastwise.fit(X, data_of("gaussian"), model="gaussian")
