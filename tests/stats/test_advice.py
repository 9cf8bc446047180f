import numpy as np
import pytest
import statsmodels.api as sm
from statsmodels.stats.diagnostic import linear_reset

import leastwise
from leastwise.infer.checks.bends import curved
from leastwise.render.trust import describe_trust
from support import X, Y, analyse, codes


def noise(count, seed=0):
    return np.random.default_rng(seed).normal(size=count)


def compared(x, y, **options):
    return leastwise.call("compare_models", {"x": np.array(x).tolist(), "y": np.array(y).tolist(), **options})


def message(result, code):
    return next(finding.message for finding in result.findings if finding.code == code)


A, B = np.round(np.random.default_rng(1).uniform(1, 10, (2, 40)), 1)


@pytest.mark.parametrize("seed", range(10))
def test_with_several_predictors_the_bend_is_the_reset_test(seed):
    y = np.round(A + B + 0.08 * A * B + noise(40, seed), 3)
    p = linear_reset(sm.OLS(y, sm.add_constant(np.column_stack([A, B]))).fit(), 2, use_f=True).pvalue
    assert bool(curved(analyse(A, y, B).fit).finding) == (p < 0.01)


@pytest.mark.parametrize(("bend", "named"), [(A * B, "a × b"), (A * A, "a²")])
def test_the_term_that_helps_most_is_named_and_the_comparison_agrees(bend, named):
    y = np.round(A + B + 0.3 * bend + noise(40) / 2 - 20, 2)
    assert named in message(leastwise.fit({"a": A, "b": B}, y), "curved")
    table = "a,b,y\n" + "".join(f"{a},{b},{value}\n" for a, b, value in zip(A, B, y, strict=True))
    best = leastwise.call("compare_models", {"table": table, "formula": "y ~ a + b"})["candidates"][0]["formula"]
    assert "curved" not in codes(leastwise.fit({"a": A, "b": B, "y": y}, formula=best))


def test_three_repeated_values_of_x_can_show_a_bend():
    x = np.repeat([1, 2, 3], 5)
    assert "curved" in codes(leastwise.fit(x, np.round(np.repeat([10, 20, 24], 5) + noise(15), 1)))
    assert "curved" not in codes(leastwise.fit(x, np.round(7 * x + noise(15), 1)))


def test_rows_that_were_pasted_twice_are_no_repeats():
    assert "curved" not in codes(leastwise.fit([1, 2, 3, 4, 5, 6] * 2, [2.1, 3.8, 6.3, 7.7, 10.2, 11.9] * 2))


def test_a_typed_curve_is_checked_for_a_bend_too():
    x = np.arange(1, 21)
    right, wrong = (np.round(y + noise(20, 2) / 5, 2) for y in (2 + x + 9 / x, 2 + x + 9 / x + (x - 10) ** 2 / 20))
    assert ["curved" in codes(leastwise.fit(x, y, formula="y = a + b*x + c/x")) for y in (right, wrong)] == [
        False,
        True,
    ]


def test_long_data_is_checked_on_a_sample():
    x = np.arange(60_000)
    assert {"curved", "uneven_spread"} <= codes(leastwise.fit(x, np.rint(x**2 / 4e5 + x * noise(60_000) / 50)))


def test_across_many_sizes_errors_are_judged_in_logarithms():
    x = np.round(np.geomspace(0.02, 50_000, 25), 3)
    y = np.round(8 * x**0.7 * np.exp(noise(25) / 2), 3)
    y[-2:] = 60, 150  # giants that would turn a line downwards
    assert compared(x, y)["recommended"] == "power"


def test_a_wide_calibration_is_a_weighted_line():
    x = np.repeat([1, 5, 20, 100, 500, 2000], 3)
    result = compared(x, np.round((4 + 100 * x) * (1 + noise(18) / 30), 1))
    assert result["recommended"] == "linear"
    assert "weighted straight line" in result["summary"]


def test_advice_never_goes_round_in_a_circle():
    x = np.arange(1, 31)
    y = np.round(30 + (x - 12) ** 2 / 6 + 8 * np.abs(x % 20 - 10) / 3 + noise(30) / 3, 1)
    best = compared(x, y)["recommended"]
    assert "compare the models" in message(leastwise.fit(x, y), "curved")
    again = compared(x, y, model=best)
    assert (again["recommended"], "none does better" in again["summary"]) == (best, True)
    assert "none fits well" in message(leastwise.fit(x, y, model=best), "curved")


def test_a_curve_that_levels_off_competes():
    x = np.arange(16)
    assert compared(x, np.round(22 + 68 * np.exp(-x / 4) + noise(16) / 3, 1))["recommended"] == "plateau"


def test_groups_of_two_rows_do_not_pass_for_uneven_scatter():
    found = [
        leastwise.fit({"pair": list("abcdefghijkl") * 2, "x": A[:24]}, np.round(A[:24] + noise(24, seed), 2))
        for seed in range(10)
    ]
    assert sum("uneven_spread" in codes(result) for result in found) <= 1


def test_a_large_error_where_the_scatter_is_wide_is_no_typo():
    x = np.repeat(np.arange(1, 11), 20)
    y = np.round(10 * x + x * noise(200, 2), 1)
    y[-1] = 100 + 30
    assert codes(leastwise.fit(x, y)) & {"outlier", "uneven_spread"} == {"uneven_spread"}
    y[-1] = 1000
    assert "outlier" in codes(leastwise.fit(x, y))


def test_the_crest_of_a_run_is_no_typo():
    x = np.arange(200)
    y = np.round(x / 10 + noise(200) / 2 + 12 * np.exp(-((x - 90) ** 2) / 8), 2)
    assert codes(leastwise.fit(x, y)) & {"outlier", "serial_correlation"} == {"serial_correlation"}


def test_a_link_that_comes_from_mixing_groups_is_pointed_out():
    groups = np.repeat([0, 1, 2], 20)
    table = {"x": np.round(5 * groups + noise(60), 1), "y": np.round(5 * groups + noise(60, 1), 1)}
    assert "groups_explain" in codes(leastwise.fit(table | {"site": np.array(["a", "b", "c"])[groups]}))


def test_a_clean_bill_says_what_was_checked_and_what_could_not_be():
    verdict = describe_trust(analyse(X, Y))
    assert "no sign of stray points, a missed curve or one point in charge" in verdict
    assert "too few rows to check for uneven scatter" in verdict
