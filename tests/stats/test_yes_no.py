import math

import numpy as np
import pytest
import statsmodels.api as sm

import leastwise
from leastwise.infer.odds import area_under_curve
from leastwise.problems import LeastwiseError
from support import analyse, codes


def trials(seed, n=60, predictors=2):
    random = np.random.default_rng(seed)
    xs = np.round(random.normal(5, 2, (predictors, n)), 2)
    return xs, (random.logistic(size=n) < xs[0] - 5 + 0.3 * (xs[-1] - 5)).astype(int)


def oracle(xs, y, **options):
    return sm.GLM(y, sm.add_constant(np.transpose(xs)), sm.families.Binomial(), **options).fit(tol=1e-13)


@pytest.mark.parametrize("seed", range(4))
def test_a_zero_or_one_is_fitted_as_statsmodels_fits_it(seed):
    xs, y = trials(seed)
    ours, theirs = leastwise.fit({"a": xs[0], "b": xs[1]}, y), oracle(xs, y)
    assert (ours.model, ours.r, ours.r_squared) == ("yes_no", None, None)
    for figure, wanted in {"estimate": theirs.params, "std_error": theirs.bse, "p": theirs.pvalues}.items():
        assert [getattr(c, figure) for c in ours.coefficients] == pytest.approx(wanted, rel=1e-6)
    assert ours.terms[1].f == pytest.approx(oracle(xs[:1], y).deviance - theirs.deviance, rel=1e-7)
    estimate = leastwise.predict({"a": xs[0], "b": xs[1]}, y, [[6, 4]]).estimates[0]
    assert estimate.mean_interval == pytest.approx(theirs.get_prediction([1, 6, 4]).conf_int()[0], rel=1e-6)
    assert estimate.single_interval is None


def test_long_data_starts_from_a_sample_and_ends_at_the_same_answer():
    xs, y = trials(0, n=120_000)
    ours, theirs = leastwise.fit({"a": xs[0], "b": xs[1]}, y), oracle(xs, y)
    assert [c.estimate for c in ours.coefficients] == pytest.approx(theirs.params, rel=1e-8)
    assert ours.terms[1].f == pytest.approx(oracle(xs[:1], y).deviance - theirs.deviance, rel=1e-6)


def test_chances_do_not_depend_on_where_x_starts():
    (x,), y = trials(1, predictors=1)
    near, far = (
        leastwise.predict(np.round(x + start, 2), y, start + 6, formula="y ~ x + x^2 + x^3") for start in (0, 10**6)
    )
    assert far.estimates[0].y == pytest.approx(near.estimates[0].y, rel=1e-10)


@pytest.mark.parametrize(
    ("words", "event"),
    [
        (("no", "Yes"), "Yes"),
        (("rejected", "admitted"), "admitted"),
        (("not sold", "bought"), "bought"),
        (("b", "m"), "m"),
    ],
)
def test_the_event_is_the_word_like_yes_or_else_the_later(words, event):
    (x,), y = trials(2, predictors=1)
    result = leastwise.fit(x, [words[value] for value in y])
    assert result.coefficients[1].estimate == pytest.approx(oracle([x], y).params[1])
    assert f"y is {event}" in result.summary


def test_the_data_chooses_only_where_nobody_has():
    (x,), y = trials(3, predictors=1)
    assert "model_chosen" in codes(leastwise.fit(x, y))
    assert "model_chosen" not in codes(leastwise.fit(x, y, model="yes_no"))
    assert leastwise.fit(x[:9], [0, 1, 0, 1, 1, 0, 1, 0, 1]).model == "linear"
    line = leastwise.predict(x, np.where(y, "yes", "no"), 12, model="linear")
    assert line.estimates[0].y == pytest.approx(np.polyval(np.polyfit(x, y, 1), 12))
    assert {"implausible_value", "counted_as_one"} <= codes(line)


@pytest.mark.parametrize(("words", "y"), [(("No", "Yes"), "answer"), (("female", "male"), "size")])
def test_a_lone_column_of_words_is_y_only_if_it_says_yes_or_no(words, y):
    table = "answer,size\n" + "".join(f"{words[i % 3 == 0]},{i * 7 % 11}\n" for i in range(12))
    assert leastwise.call("fit_regression", {"table": table})["model"] == ("yes_no" if y == "answer" else "linear")


def test_a_perfect_split_gets_firths_fit():
    # For two groups, Firth's fit adds a half to each of the four counts.
    result = leastwise.fit(["a"] * 6 + ["b"] * 8, [0, 0, 0, 0, 1, 1] + [1] * 8)
    assert "separated" in codes(result)
    assert result.coefficients[1].estimate == pytest.approx(math.log((8.5 / 0.5) / (2.5 / 4.5)), rel=1e-5)


def test_one_row_across_the_divide_is_no_perfect_split():
    y = [0] * 49 + [1, 0] + [1] * 49
    result = leastwise.fit(range(100), y)
    assert "separated" not in codes(result)
    assert result.coefficients[1].estimate == pytest.approx(oracle([np.arange(100)], y).params[1], rel=1e-6)


@pytest.mark.parametrize("seed", range(3))
def test_how_often_it_is_right_is_as_refitting_without_each_row_finds(seed):
    xs, y = trials(seed, n=30)
    guesses = [oracle(np.delete(xs, i, 1), np.delete(y, i)).predict([1, *xs[:, i]])[0] > 0.5 for i in range(30)]
    fit = analyse(xs[0], y, xs[1]).fit
    assert fit.share_right * 30 == sum(guesses == y)
    fitted = oracle(xs, y).fittedvalues
    assert area_under_curve(fit) == pytest.approx((fitted[y == 1][:, None] > fitted[y == 0]).mean())


def test_weights_count_cases():
    x, y, counts = [1, 1, 2, 2, 3, 3], ["no", "yes"] * 3, [9, 2, 6, 5, 1, 7]
    grouped, spelt = leastwise.fit(x, y, weights=counts), leastwise.fit(np.repeat(x, counts), np.repeat(y, counts))
    assert grouped.coefficients[1].std_error == pytest.approx(spelt.coefficients[1].std_error)
    assert grouped.p == pytest.approx(spelt.p)


def test_the_x_for_a_chance_gives_that_chance_and_no_x_gives_certainty():
    (x,), y = trials(0, predictors=1)
    likely, certain = leastwise.solve(x, y, ["90%", 1]).estimates
    constant, slope = oracle([x], y).params
    assert likely.x == pytest.approx((math.log(9) - constant) / slope)
    assert likely.mean_interval[0] < likely.x < likely.mean_interval[1]
    assert (certain.x, "never_reached" in codes(certain)) == (None, True)


def test_a_chance_that_falls_and_then_rises_is_a_bend():
    x = np.arange(120) / 10
    y = (np.random.default_rng(0).logistic(size=120) < (x - 6) ** 2 / 5 - 2).astype(int)
    assert "curved" in codes(leastwise.fit(x, y))
    compared = leastwise.call("compare_models", {"x": x.tolist(), "y": y.tolist()})
    assert "^2" in compared["candidates"][0]["formula"]


def test_the_derivation_ends_at_the_fit():
    (x,), y = trials(0, predictors=1)
    derived = leastwise.derive(x, y)
    matrix, rhs = np.array(derived.matrix, float), np.array(derived.rhs, float)
    assert np.linalg.solve(matrix, rhs) == pytest.approx(oracle([x], y).params, rel=1e-8)
    assert "Σx(y − p) = 0" in leastwise.derive(model="yes_no").steps[3].text


@pytest.mark.parametrize(
    ("y", "options", "said"),
    [
        ([1, 2, 3, 1, 2, 3], {"model": "yes_no"}, "more than two"),
        (["yes"] * 6, {}, "other outcome"),
        ([0, 1, 0, 1, 1, 0], {"model": "yes_no", "weights": "1/x"}, "no rule for weights"),
    ],
)
def test_what_cannot_be_a_yes_or_no_is_refused(y, options, said):
    with pytest.raises(LeastwiseError, match=said):
        leastwise.fit(range(1, 7), y, **options)
