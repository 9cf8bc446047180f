import numpy as np
import pytest
from statsmodels.stats.diagnostic import het_breuschpagan

import leastwise
from support import X, Y, analyse, codes

# Anscombe (1973), "Graphs in statistical analysis".
SPREAD = [10, 8, 13, 9, 11, 14, 6, 4, 12, 7, 5]
ANSCOMBE = [
    (SPREAD, [8.04, 6.95, 7.58, 8.81, 8.33, 9.96, 7.24, 4.26, 10.84, 4.82, 5.68]),
    (SPREAD, [9.14, 8.14, 8.74, 8.77, 9.26, 8.1, 6.13, 3.1, 9.13, 7.26, 4.74]),
    (SPREAD, [7.46, 6.77, 12.74, 7.11, 7.81, 8.84, 6.08, 5.39, 8.15, 6.42, 5.73]),
    ([8] * 7 + [19] + [8] * 3, [6.58, 5.76, 7.71, 8.84, 8.47, 7.04, 5.25, 12.5, 5.56, 7.91, 6.89]),
]
DIET = ([0, 1, 2, 3], [200, 195, 190, 185])
ARCH = ([0, 1, 2, 3, 4, 5, 6], [1.1, 6, 8.9, 10, 9.1, 5.9, 1])


def concerns(x, y, **model):
    return {check.code: check.finding.rows for check in analyse(x, y, **model).checks if check.finding}


@pytest.mark.parametrize(
    ("data", "verdict"),
    [
        (ANSCOMBE[0], {}),
        (ANSCOMBE[1], {"curved": ()}),
        (ANSCOMBE[2], {"outlier": (3,)}),
        (ANSCOMBE[3], {"influential_point": (8,)}),
        (([1, 2, 3, 4, 5, 6], [3, 9, 28, 80, 245, 730]), {"curved": ()}),
        (([1, 2, 3, 4, 5, 6], [5, 10, 15, 21, 25, 30]), {}),
        (([1, 2, 3, 4, 5, 6], [5.1, 9.8, 15.2, 20.1, 24.7, 3e15]), {"outlier": (6,)}),
        (([1, 2, None, 3, 4, 5, 6], [5.1, 9.8, 1, 152, 20.1, 24.7, 30.2]), {"outlier": (4,)}),
        (([1, 2, 3, 4, 5, 6e12], [5.1, 9.8, 15.2, 20.1, 24.7, 30]), {"outlier": (6,), "influential_point": (6,)}),
    ],
)
def test_the_diagnosis_is_the_right_one(data, verdict):
    assert concerns(*data) == verdict


@pytest.mark.parametrize("seed", range(12))
def test_uneven_spread_is_koenkers_test(seed):
    x = np.arange(1, 31)
    y = np.round(2 * x + np.random.default_rng(seed).normal(0, 1 + x / 8), 3)
    residuals = y - np.polyval(np.polyfit(x, y, 1), x)
    p = het_breuschpagan(residuals, np.column_stack([np.ones(30), x]))[1]
    assert ("uneven_spread" in concerns(x, y)) == (p < 0.05)


def test_runs_are_looked_for_only_where_x_is_time_like():
    x = np.arange(40)
    y = np.round(x + 4 * np.sin(x / 1.5), 2)
    assert "serial_correlation" in concerns(x, y)
    assert analyse(x + (x % 3) / 10, y).checks[-1].status == "not_checked"


def test_an_exact_or_tiny_fit_is_not_checked():
    assert {check.status for data in (DIET, ([1, 2, 3], [1, 5, 6])) for check in analyse(*data).checks} == {
        "not_checked"
    }


def test_the_70_percent_rule_is_decided_exactly_and_never_reads_70_below_70():
    assert "weak_correlation" not in codes(leastwise.fit([1, 2, 3, 4, 5], [1, 3, 4, 2, 5]))
    assert "only 69.99%" in leastwise.fit([1, 2, 3, 4, 5], [1, 3, 4, 2, 4.999]).summary


@pytest.mark.parametrize(
    ("at", "severity"), [(3, None), (12, None), (21, "caution"), (21.01, "warning"), (-7, "warning")]
)
def test_extrapolation_is_graded_by_spans(at, severity):
    found = [f.severity for f in leastwise.predict(X, Y, at).findings if f.code == "extrapolation"]
    assert found == ([severity] if severity else [])


def test_a_diet_that_ends_at_zero_is_answered_and_explained():
    result = leastwise.predict(*DIET, 60, x_name="month", y_name="weight (lb)")
    assert result.estimates[0].y == -100
    assert "Unless weight really can be zero" in result.summary
    assert "reaches 0 lb at month 40" in result.summary


@pytest.mark.parametrize(
    ("y", "at", "options", "flagged"),
    [
        ([6, 4, 2, 0], 3, {}, False),
        ([6, 4, 2, 0], 4, {}, True),
        ([6, 2, -2, -5], 9, {}, False),
        ([6, 4, 2, 1], 9, {"y_min": -50}, False),
        ([6, 4, 2, 1], 2, {"y_min": 3}, True),
        ([70, 80, 88, 97], 4, {"y_name": "score (%)"}, True),
        ([70, 80, 88, 97], 4, {"y_name": "score"}, False),
        ([1, 10, 100, 1001], 1000, {"model": "exponential"}, True),
    ],
)
def test_what_counts_as_impossible(y, at, options, flagged):
    assert ("implausible_value" in codes(leastwise.predict([0, 1, 2, 3], y, at, **options))) == flagged


def test_a_parabola_gives_both_solutions_or_says_how_near_it_comes():
    both, none = (leastwise.solve(*ARCH, target, model="quadratic") for target in (6, 11))
    assert [round(estimate.x) for estimate in both.estimates] == [1, 5]
    assert (none.estimates[0].x, "never_reached" in codes(none)) == (None, True)
    assert "its peak, 9.976" in none.summary
    assert "past_turning_point" in codes(leastwise.predict(*ARCH, 7, model="quadratic"))


def test_a_target_at_the_very_peak_has_one_solution():
    assert [e.x for e in leastwise.solve([0, 1, 2, 5], [0, 5, 8, 5], 9, model="quadratic").estimates] == [3]


def test_a_flat_trend_cannot_pin_x_down():
    result = leastwise.solve([1, 2, 3, 4, 5], [5, 7, 4, 7, 6], 9)
    assert result.estimates[0].single_interval is None
    assert {"unbounded_interval", "weak_correlation", "not_significant"} <= codes(result)


def test_several_predictors_are_watched_for_collinearity_and_unseen_combinations():
    xs, y = {"a": [1, 2, 3, 4, 5, 6], "b": [1.1, 2, 2.9, 4.2, 5, 5.9]}, [3, 5, 8, 9, 12, 13]
    assert {"collinear", "extrapolation"} <= codes(leastwise.predict(xs, y, [[1, 5]]))
    assert "extrapolation" not in codes(leastwise.predict(xs, y, zip(*xs.values(), strict=True)))


@pytest.mark.parametrize(
    ("data", "recommended"),
    [
        (ANSCOMBE[0], "linear"),
        (ANSCOMBE[1], "quadratic"),
        (ANSCOMBE[2], "linear"),
        (([1, 2, 3, 4, 5, 6], [3, 9, 28, 80, 245, 730]), "exponential"),
        (([1, 2, 4, 8, 16, 32], [10, 17.1, 23.8, 31, 37.6, 44.8]), "logarithmic"),
    ],
)
def test_a_curve_is_recommended_only_where_the_line_bends(data, recommended):
    assert leastwise.call("compare_models", {"x": data[0], "y": data[1]})["recommended"] == recommended


def test_a_missing_constant_is_not_mistaken_for_a_bend():
    found = codes(leastwise.fit(range(1, 7), [21.9, 32.1, 42, 52.1, 61.9, 72], intercept=False))
    assert ("misses_origin" in found, "curved" in found) == (True, False)


def test_sums_give_the_same_warnings_as_their_data():
    sums = {"n": 4, "sum_x": 10, "sum_y": 10, "sum_xx": 30, "sum_xy": 29, "sum_yy": 30}
    found = {finding["code"] for finding in leastwise.call("line_from_summary", sums)["findings"]}
    assert (
        found - {"range_unknown"}
        == codes(leastwise.fit([1, 2, 3, 4], [1, 3, 2, 4]))
        == {"not_significant", "few_points"}
    )
