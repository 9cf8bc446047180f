"""What is asked of a curve: predictions, solutions, fixed unknowns, groups and the derivation."""

import numpy as np
import pytest
from scipy import optimize, stats

import leastwise
from leastwise import LeastwiseError
from support import codes

X = np.linspace(0.5, 12, 24)
NOISE = np.random.default_rng(2).normal(0, 0.04, (2, len(X)))


def saturating(x, top, half):
    return top * x / (half + x)


Y = saturating(X, 3, 2) + NOISE[0]
OTHER = saturating(X, 4, 2) + NOISE[1]
BOTH = {"dose": [*X, *X], "batch": ["a"] * len(X) + ["b"] * len(X), "rate": [*Y, *OTHER]}
EACH = {"x_columns": ["dose", "batch"], "y_column": "rate"}


def error_of(curve, x, y, start, **options):
    return np.sum((curve(x, *optimize.curve_fit(curve, x, y, start, **options)[0]) - y) ** 2)


def test_a_prediction_has_the_delta_methods_intervals():
    (top, half), covariance = optimize.curve_fit(saturating, X, Y, [3, 2])
    slopes, variance = np.array([5 / (half + 5), -top * 5 / (half + 5) ** 2]), error_of(saturating, X, Y, [3, 2]) / 22
    (found,) = leastwise.predict(X, Y, at=5, model="michaelis_menten").estimates
    for interval, extra in ((found.mean_interval, 0), (found.single_interval, variance)):
        margin = stats.t.ppf(0.975, 22) * np.sqrt(slopes @ covariance @ slopes + extra)
        assert interval == pytest.approx(saturating(5, top, half) + np.array([-margin, margin]), rel=1e-6)


def test_a_target_beyond_either_end_is_never_reached_and_no_negative_x_is_offered():
    result = leastwise.solve(X, Y, [-1, 2, 4], model="michaelis_menten")
    assert [found.x is None for found in result.estimates] == [True, False, True]
    assert "never reaches −1. The nearest it comes is 0," in result.summary
    top = optimize.curve_fit(saturating, X, Y, [3, 2])[0][0]
    assert f"never reaches 4. The nearest it comes is {top:.4g}," in result.summary


def test_a_curve_that_starts_at_zero_refuses_a_negative_x_and_takes_zero():
    with pytest.raises(LeastwiseError, match="row 1 is negative"):
        leastwise.fit(X - 1, Y, model="dose_response")
    with pytest.raises(LeastwiseError, match="zero or more"):
        leastwise.predict(X, Y, at=-1, model="michaelis_menten")
    bottom = leastwise.fit(X, Y, model="dose_response").coefficients[0].estimate
    assert leastwise.predict(X, Y, at=0, model="dose_response").estimates[0].y == bottom


def test_a_bell_has_two_solutions_even_just_below_its_peak():
    y = 2 * np.exp(-((X - 6) ** 2) / 4) + NOISE[0]
    height, centre, width = (c.estimate for c in leastwise.fit(X, y, model="gaussian").coefficients)
    reach = width * np.sqrt(-2 * np.log(1 - 1e-8))
    found = leastwise.solve(X, y, height * (1 - 1e-8), model="gaussian").estimates
    assert [estimate.x - centre for estimate in found] == pytest.approx([-reach, reach], rel=1e-3)


def test_a_wave_gives_its_crossings_in_the_data_and_the_next_two():
    result = leastwise.solve(X, np.sin(2 * np.pi * X / 5) + NOISE[0], 0.5, model="sine")
    assert [found.x for found in result.estimates] == pytest.approx([2.08, 5.42, 7.08, 10.42, 12.08, 15.42], abs=0.06)
    assert "repeats" in codes(result)


def test_years_are_counted_from_the_first():
    y = 5 + 3 * np.exp(-X / 2) + NOISE[0]
    near, far = (leastwise.fit(X - 0.5 + start, y, model="plateau") for start in (0, 2000))
    assert far.x_origin == 2000
    assert [c.estimate for c in far.coefficients] == pytest.approx([c.estimate for c in near.coefficients])


@pytest.mark.parametrize("fixed", [{"bottom": 0, "Hill": 1}, ["bottom = 0", "hill=1"], "bottom = 0, hill slope = 1"])
def test_fixing_a_dose_response_curve_can_make_it_michaelis_menten(fixed):
    held, plain = leastwise.fit(X, Y, model="dose_response", fixed=fixed), leastwise.fit(X, Y, model="michaelis_menten")
    assert [c.term for c in held.coefficients] == ["top", "EC50"]
    assert [c.high for c in held.coefficients] == pytest.approx([c.high for c in plain.coefficients], rel=1e-5)
    assert held.df == plain.df


@pytest.mark.parametrize(
    ("fixed", "words"),
    [
        ("Km = -1", "above zero"),
        ("top = 1", "Vmax and Km"),
        ("Km", "as in bottom = 0"),
        ("Km=1, Vmax=2", "nothing is left"),
    ],
)
def test_a_value_that_cannot_be_fixed_is_refused(fixed, words):
    with pytest.raises(LeastwiseError, match=words):
        leastwise.fit(X, Y, model="michaelis_menten", fixed=fixed)


def test_weights_are_used():
    best, covariance = optimize.curve_fit(saturating, X, Y, [3, 2], sigma=X)
    found = leastwise.fit(X, Y, model="michaelis_menten", weights="1/x^2").coefficients
    assert [c.estimate for c in found] == pytest.approx(best, rel=1e-6)
    assert [c.std_error for c in found] == pytest.approx(np.sqrt(covariance.diagonal()), rel=1e-4)


def test_an_equation_may_have_two_predictors_and_subscripted_names():
    inhibitor = np.arange(len(X)) % 4
    table = {"s": X, "i": inhibitor, "v": saturating(X, 3, 2 * (1 + inhibitor / 1.5))}
    found = leastwise.fit(table, formula="v = V*s/(Ks*(1 + i/Ki) + s)").coefficients
    assert {c.term: c.estimate for c in found} == pytest.approx({"V": 3, "Ks": 2, "Ki": 1.5})


@pytest.mark.parametrize("model", [{"model": "michaelis_menten"}, {"formula": "rate = Vmax*dose/(Km + dose)"}])
def test_groups_are_tested_as_a_whole_and_in_each_unknown(model):
    x, y, is_b = np.array(BOTH["dose"]), np.array(BOTH["rate"]), np.repeat([0, 1], len(X))
    apart = error_of(saturating, X, Y, [3, 2]) + error_of(saturating, X, OTHER, [3, 2])
    smaller = {
        "batch": (error_of(saturating, x, y, [3, 2]), 2),
        "Vmax, by batch": (error_of(lambda x, v, k, d: saturating(x, v, k + d * is_b), x, y, [3, 2, 0]), 1),
        "Km, by batch": (error_of(lambda x, v, k, d: saturating(x, v + d * is_b, k), x, y, [3, 2, 0]), 1),
    }
    result = leastwise.fit(BOTH, **EACH, **model)
    wanted = {term: (error - apart) / df / (apart / 44) for term, (error, df) in smaller.items()}
    assert {test.term: test.f for test in result.terms} == pytest.approx(wanted, rel=1e-4)
    assert "They differ in Vmax" in result.summary
    assert leastwise.fit({"dose": x, "batch": BOTH["batch"]}, y, y_name="rate", **model).terms == result.terms
    (found,) = leastwise.predict(BOTH, at=[[5, "b"]], **EACH, **model).estimates
    assert found.y == pytest.approx(leastwise.predict(X, OTHER, at=5, model="michaelis_menten").estimates[0].y)


def test_the_group_that_is_not_settled_is_named():
    result = leastwise.fit({**BOTH, "rate": [*Y, *(X / 3 + NOISE[1])]}, **EACH, model="michaelis_menten")
    assert "For b, the data does not pin down Vmax and Km" in result.summary


def test_a_line_that_runs_below_zero_draws_the_offer_only_if_a_levelling_curve_fits():
    slowing, straight = 5 + 3 * np.exp(-X / 4) + NOISE[0], 8 - X / 4 + NOISE[0]
    assert {"implausible_value", "levels_off"} <= codes(leastwise.predict(X, slowing, at=60))
    assert "levels_off" not in codes(leastwise.predict(X, slowing, at=13))
    assert codes(leastwise.predict(X, straight, at=60)) & {"implausible_value", "levels_off"} == {"implausible_value"}


def test_the_derivation_ends_at_the_fit_and_its_equations_hold():
    result = leastwise.derive(X, Y, model="michaelis_menten")
    matrix, rhs, solution = (np.array(part, dtype=float) for part in (result.matrix, result.rhs, result.solution))
    assert np.linalg.solve(matrix, rhs) == pytest.approx(solution, rel=1e-9)
    assert solution == pytest.approx(optimize.curve_fit(saturating, X, Y, [3, 2])[0], rel=1e-6)
    assert {"Why they cannot be solved in one go", "Take one step"} <= {step.title for step in result.steps}


@pytest.mark.parametrize(
    "model",
    [{"model": name} for name in ("plateau", "logistic", "dose_response", "gaussian", "sine")]
    + [{"model": "power", "method": "direct"}, {"formula": "log(y) = a*log10(x + b)"}],
    ids=str,
)
def test_any_curve_is_derived_in_symbols(model):
    steps = leastwise.derive(**model).steps
    assert "∂ŷ" in steps[2].text
    assert not any("Derivative" in step.text for step in steps)
