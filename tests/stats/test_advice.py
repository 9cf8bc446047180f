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
    assert (again["recommended"], "none does clearly better" in again["summary"]) == (best, True)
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


def test_a_line_across_many_sizes_blames_the_shape_and_not_the_giants():
    x = np.round(np.append(np.geomspace(0.02, 5000, 22), [9400, 11_700, 87_000]), 3)
    y = np.round(np.append(8 * x[:22] ** 0.75 * np.exp(noise(22, 1) / 2), [70, 50, 154]), 3)  # mammals and dinosaurs
    result = leastwise.fit(x, y)
    assert "such different sizes" in message(result, "curved")
    assert "says little" not in message(result, "weak_correlation")


def test_a_flat_line_through_a_parabola_does_not_deny_the_link():
    x = np.arange(-10, 11)
    result = leastwise.fit(x, np.round(x**2 + noise(21), 1))
    assert "misses the pattern" in message(result, "weak_correlation")
    assert "misses their pattern" in message(result, "not_significant")


def test_runs_that_a_bend_hides_are_not_said_not_to_apply():
    x = np.arange(20)
    assert analyse(x, np.round(x**2 + noise(20), 1)).checks[-1].why_not == "behind_bend"


def test_weights_that_would_leave_the_scatter_as_it_is_are_not_offered():
    years = np.arange(1950, 2010)
    y = np.round(500 + noise(60) * np.geomspace(1, 40, 60), 1)
    assert "Weighting" not in message(leastwise.fit(years, y), "uneven_spread")


def test_a_decay_whose_scatter_shrinks_with_it_is_weighted_by_y():
    x = np.repeat(np.arange(1, 11), 6)
    y = np.round((1 + 30 * np.exp(-x / 2)) * (1 + noise(60) / 8), 2)
    assert "by 1/y^2" in message(leastwise.fit(x, y, model="plateau"), "uneven_spread")
    assert not {"outlier"} & codes(leastwise.fit(x, y))


def test_a_curve_that_follows_the_shape_beats_one_that_predicts_a_little_better():
    engel = sm.datasets.engel.load_pandas().data.round(2)
    result = compared(engel.income, engel.foodexp)
    assert (result["candidates"][0]["model"], result["recommended"]) == ("michaelis_menten", "power")
    assert "does not follow their shape" in result["summary"]


def test_a_fixed_unknown_that_spoils_the_fit_is_to_be_freed():
    x = np.arange(16)
    y = np.round(22 + 68 * np.exp(-x / 4) + noise(16) / 3, 1)
    assert "plateau left free" in message(leastwise.fit(x, y, model="plateau", fixed={"plateau": 10}), "curved")


@pytest.mark.parametrize("gap", [0, 30])
def test_a_curve_for_each_group_is_offered_where_they_differ(gap):
    x, group = np.tile([1, 2, 4, 8, 16, 32], 2), np.repeat([0, 1], 6)
    table = {"x": x, "batch": np.array(["a", "b"])[group], "y": np.round((100 + gap * group) * x / (4 + x) + noise(12))}
    assert ("groups_differ" in codes(leastwise.fit(table, model="michaelis_menten"))) == bool(gap)


def test_a_predictor_of_0_and_1_has_no_extra_units():
    summary = leastwise.fit({"a": A, "psi": B // 6}, np.round(A + 5 * (B // 6) + noise(40), 1)).summary
    assert "Having psi at 1 rather than 0 goes with a rise of" in summary


def test_groups_whose_lines_cross_need_slopes_of_their_own():
    sign = np.resize([1, -1], 40)
    table = {"a": A, "side": np.where(sign > 0, "up", "down"), "y": np.round(sign * (A - A.mean()) + noise(40), 1)}
    assert "a × side" in message(leastwise.fit(table, formula="y ~ a + side"), "curved")


def test_an_estimate_in_thousands_also_has_the_table_s_own_figure():
    table = "staff (100s),loans (thousands)\n1,10\n2,21\n3,29\n4,41\n"
    assert "45,450 (45.45 in thousands)" in leastwise.call("predict_y", {"table": table, "at": [4.5]})["summary"]
    assert "(2.97 in 100s)" in leastwise.call("solve_for_x", {"table": table, "targets": [30]})["summary"]


def test_answers_come_before_their_ranges_and_keep_four_digits_near_zero():
    lines = leastwise.call("predict_y", {"x": [1, 2, 3], "y": [-10, 1, 8.8], "at": [2, 3]})["summary"].splitlines()
    assert lines[0].endswith("−0.06667.")
    assert [line.startswith("At x = 3") for line in lines[:4]] == [False, True, False, True]
    assert ["expect" in line for line in lines[:4]] == [False, False, True, True]


def test_a_bend_that_is_slight_but_certain_is_not_called_luck():
    x = np.tile(np.arange(20), 50)
    found = compared(x, np.round(100 + x + 0.015 * (x - 10) ** 2 + 3 * noise(1000), 2))
    assert found["recommended"] == "linear" and "do bend" in found["summary"] and "luck" not in found["summary"]
