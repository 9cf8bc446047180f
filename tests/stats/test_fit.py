from fractions import Fraction

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import curve_fit

import leastwise
from leastwise.arithmetic.exact import cross_products
from leastwise.data.column import CHUNK_ROWS, pack
from leastwise.fitting.rows import fitted_and_errors, left_out_error
from support import MODELS, X, Y, analyse, codes

SEEDS = st.integers(0, 10**6)


def sample(seed, n=12):
    random = np.random.default_rng(seed)
    x = np.round(random.permutation(n) + random.uniform(1, 1.9, n), 2)
    return x, np.round(20 + 3 * x + random.normal(0, 2, n), 2)


def design(x, model):
    x = np.log(x) if model.name in ("power", "logarithmic") else np.asarray(x, dtype=float)
    return np.column_stack([x**power for power in range(not model.intercept, model.degree + 1)])


@given(SEEDS, st.sampled_from(MODELS))
def test_every_model_agrees_with_statsmodels(seed, options):
    x, y = sample(seed)
    analysis = analyse(x, y, **options)
    fit, model = analysis.fit, analysis.model
    is_logged = model.name in ("power", "exponential")
    back = np.exp if is_logged else np.asarray
    theirs = sm.OLS(np.log(y) if is_logged else y, design(x, model)).fit()
    last = analysis.coefficients[-1]
    ours = [*fit.solution, last.std_error, last.p, last.low, fit.r_squared, fit.f, fit.p]
    wanted = [*theirs.params, theirs.bse[-1], theirs.pvalues[-1], theirs.conf_int()[-1][0]]
    assert list(map(float, ours)) == pytest.approx([*wanted, theirs.rsquared, theirs.fvalue, theirs.f_pvalue], rel=1e-6)
    frame = theirs.get_prediction(design([15], model)).summary_frame().iloc[0]
    estimate = analysis.predict((Fraction(15),))
    found = [estimate.y, *estimate.mean_interval, *estimate.single_interval]
    assert list(map(float, found)) == pytest.approx(back(frame.drop("mean_se").to_numpy()), rel=1e-7)
    assert fitted_and_errors(fit, slice(None))[0] == pytest.approx(back(theirs.fittedvalues), rel=1e-7)


@given(SEEDS)
def test_several_predictors_agree_with_statsmodels(seed):
    (x, y), (z, _) = sample(seed), sample(seed + 1)
    theirs = sm.OLS(y, sm.add_constant(np.column_stack([x, z]))).fit()
    ours = leastwise.fit({"x": x, "z": z}, y).coefficients
    assert [c.estimate for c in ours] + [c.t for c in ours] == pytest.approx(
        [*theirs.params, *theirs.tvalues], rel=1e-7
    )


@given(SEEDS, st.integers(1, 4), st.integers(-(10**15), 10**15), st.integers(-12, 12))
def test_shifting_rescaling_and_reordering_change_no_prediction(seed, degree, shift, power):
    x, y = sample(seed)

    def moved(value):
        return (Fraction(str(value)) + shift) * Fraction(10) ** power

    cells = [f"{moved(value) * 10**14}e-14" for value in x[::-1]]
    plain, other = analyse(x, y, degree=degree), analyse(cells, y[::-1], degree=degree)
    before, after = plain.predict((Fraction(20),)), other.predict((moved(20),))
    assert (after.y, after.single_interval) == (before.y, before.single_interval)
    assert [check.status for check in other.checks] == [check.status for check in plain.checks]


@given(SEEDS, st.sampled_from([*MODELS, {"name": "power", "method": "direct"}]), st.integers(2, 11))
def test_solving_inverts_predicting_and_its_interval_meets_the_band(seed, options, at):
    analysis = analyse(*sample(seed), **options)
    target = analysis.predict((Fraction(at),)).y
    estimate = min(analysis.solve(target), key=lambda e: abs(e.case[0] - at))
    assert float(estimate.case[0]) == pytest.approx(at, rel=1e-11)
    for end in estimate.single_interval or ():
        assert min(abs(edge / target - 1) for edge in analysis.bands((end,))[1]) < 1e-9


@given(SEEDS, st.sampled_from(MODELS))
def test_the_leave_one_out_error_is_what_refitting_gives(seed, options):
    x, y = sample(seed, 7)
    fits = [analyse(np.delete(x, i), np.delete(y, i), **options).fit for i in range(7)]
    errors = [float(fit.at((Fraction(str(x[i])),))) - y[i] for i, fit in enumerate(fits)]
    assert left_out_error(analyse(x, y, **options).fit) == pytest.approx(np.sqrt(np.mean(np.square(errors))), rel=1e-7)


def test_a_tenth_degree_polynomial_on_years_is_recovered_exactly():
    years = range(2000, 2020)
    result = leastwise.fit(years, [sum(year**power for power in range(11)) for year in years], degree=10)
    assert [c.exact for c in result.coefficients] == ["1"] * 11


def test_sums_stay_exact_across_chunks_and_beyond_64_bits():
    x = [10**17 + i * i for i in range(70_000)]
    assert analyse(x, [3 * value - 7 for value in x]).fit.solution == [-7, 3]


def test_a_direct_fit_minimises_the_error_in_y_itself():
    x, y = np.arange(1, 8), np.array([3.1, 4.2, 8.3, 12.9, 22.5, 35.1, 61.0])
    best, covariance = curve_fit(lambda x, a, b: a * np.exp(b * x), x, y, (2, 0.5), xtol=1e-14, ftol=1e-14)
    ours = leastwise.fit(x, y, model="exponential", method="direct").coefficients
    assert [c.estimate for c in ours] == pytest.approx(best, rel=1e-7)
    assert [c.std_error for c in ours] == pytest.approx(np.sqrt(np.diag(covariance)), rel=1e-5)


def test_an_exponential_on_years_counts_from_the_first():
    result = leastwise.fit([2020, 2021, 2022, 2023], [5, 10, 20, 40], model="exponential")
    assert (result.x_origin, result.coefficients[0].estimate) == (2020, pytest.approx(5))
    assert "perfect_fit" in codes(result)
    assert "doubling each time you add 1 " in result.summary


def test_an_exact_fit_claims_no_certainty():
    result = leastwise.predict([0.1, 0.2, 0.3, 0.4], [0.7, 1.4, 2.1, 2.8], 0.25)
    assert (result.estimates[0].y, result.estimates[0].single_interval) == (1.75, None)


def test_a_p_value_never_reads_zero():
    result = leastwise.fit(range(400), [1000 * i + i % 2 for i in range(400)])
    assert result.p == 1e-300


@pytest.mark.parametrize(
    ("x", "y", "options", "code", "words"),
    [
        ([1], [2], {}, "too_few_points", "at least 2"),
        ([3, 3, 3], [1, 2, 4], {}, "constant_x", "same x"),
        ([1, 1, 2, 2], [1, 2, 3, 4], {"model": "quadratic"}, "too_few_points", "3 different"),
        ([1, None, 2, 3], [5, 5, 0, 4], {"model": "exponential"}, "outside_domain", "row 3"),
        ([2, -1, 3], [5, 6, 4], {"model": "logarithmic"}, "outside_domain", "row 2"),
        ({"a": [1, 2, 3, 5], "b": [3, 5, 7, 11]}, [1, 4, 2, 8], {}, "dependent_predictors", "b can be"),
        (X, Y, {"degree": 13}, "too_large", "12"),
        (X, Y[1:], {}, "length_mismatch", "5"),
    ],
)
def test_a_model_that_the_data_does_not_admit_names_the_cause(x, y, options, code, words):
    with pytest.raises(leastwise.LeastwiseError, match=words) as refusal:
        leastwise.fit(x, y, **options)
    assert refusal.value.code == code


@given(
    st.lists(st.tuples(*[st.integers(-(2**bits), 2**bits) for bits in (18, 61, 200)]), min_size=1, max_size=8),
    st.booleans(),
)
def test_sums_of_products_are_exact_at_any_size(rows, full_chunk):
    copies = CHUNK_ROWS // len(rows) if full_chunk else 1
    columns = list(zip(*rows, strict=True))
    wanted = [[copies * sum(a * b for a, b in zip(one, other, strict=True)) for other in columns] for one in columns]
    assert cross_products([np.tile(pack(column), copies) for column in columns]).tolist() == wanted
