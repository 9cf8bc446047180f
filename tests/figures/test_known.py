"""Figures from other figures."""

import random
from fractions import Fraction

import pytest

from figure_support import exact, fitted, known, request, stated, value, values
from leastwise.document.numbers import order_of, significant
from leastwise.figures.finding import find, find_all
from leastwise.figures.from_known import known_source, swapped
from leastwise.figures.request import Given, Known
from leastwise.problems import LeastwiseError

OF_A_LINE = [
    "n", "sum_x", "sum_y", "sum_xx", "sum_yy", "sum_xy", "mean_x", "mean_y", "s_xx", "s_yy", "s_xy", "sd_x", "sd_y",
    "variance_x", "covariance", "slope", "intercept", "r", "r_squared", "adjusted_r_squared", "sse", "ssr", "sst",
    "mse", "s", "df", "slope_se", "intercept_se", "t", "f", "x_on_y_slope",
]  # fmt: skip


@pytest.fixture(scope="module")
def truth():
    falling = fitted({"x": [2, 3, 5, 8, 9, 12, 15], "y": [31, 24, 27, 18, 21, 11, 13]})
    return {name: find(request(name), falling)[0].worked[0].value for name in OF_A_LINE}


def refusal(source, figure, **fields):
    (outcome,) = find_all([request(figure, **fields)], source)
    return outcome.problem.message()


@pytest.mark.parametrize("seed", range(8))
def test_whatever_follows_from_any_known_figures_is_what_the_data_gives(truth, seed):
    names = random.Random(seed).sample(OF_A_LINE, 7)
    source = known_source(Known(tuple(Given(name, truth[name]) for name in names)))
    answered = [outcome for outcome in find_all([request(name) for name in OF_A_LINE], source) if outcome.answers]
    assert len(answered) > len(names)
    for outcome in answered:
        assert outcome.answers[0].worked[0].value == pytest.approx(truth[outcome.request.figure], rel=1e-12)
    assert source.conflict is None


@pytest.mark.parametrize("digits", [3, 4, 6])
def test_rounding_is_no_contradiction(truth, digits):
    rounded = (Given(name, significant(v, digits), digits - 1 - order_of(v)) for name, v in truth.items())
    assert known_source(Known(tuple(rounded))).conflict is None


def test_a_contradiction_is_named_and_the_answer_still_given():
    source = known(sse=40.5, ssr=60.5, sst=120.5)
    (finding,) = source.findings([])
    assert finding.code == "figures_disagree" and "SS" in finding.facts["givens"]
    assert value(source, "sse") == 40.5


@pytest.mark.parametrize(
    ("figures", "said"),
    [
        ({"r": 1.2}, "between −1 and 1"),
        ({"n": 7.5}, "whole number"),
        ({"slope_se": -2}, "above zero"),
        ({"sse": 90, "sst": 50}, "would be"),
        ({"s_xx": 10, "s_yy": 10, "s_xy": 30}, "would be 3"),
        ({"n": 5, "sum_x": 100, "sum_xx": 20}, "would be −1,980"),
    ],
)
def test_figures_that_no_data_could_have_are_refused(figures, said):
    with pytest.raises(LeastwiseError, match=said):
        known(**figures)


def test_it_says_which_one_more_would_do():
    assert "One more figure would do: the number of points (n)" in refusal(known(slope=2, slope_se=0.5), "interval")
    assert "the sum of xy (Σxy)" in refusal(known(n=4, sum_x=10, sum_y=20, sum_xx=30), "slope")
    assert "also need the sum of x² (Σx²) and the sum of xy (Σxy)" in refusal(
        known(n=4, sum_x=10, sum_y=20), "equation"
    )
    assert "the data itself" in refusal(known(n=9, r=0.5), "durbin_watson")


def test_the_sign_of_r_is_never_guessed():
    assert "0.8 or −0.8" in refusal(known(r_squared=0.64), "r")
    assert value(known(r_squared=0.64, direction=-1), "r") == -0.8
    assert value(known(r_squared=0.64, slope=-3), "r") == -0.8


def test_an_anova_table_shows_how_many_predictors_there_are():
    source = known(ssr=90, msr=30, sst=130, df_total=23)
    assert (value(source, "df"), value(source, "f")) == (20, 15)
    assert value(source, "adjusted_r_squared") == pytest.approx(1 - 2 / (130 / 23))


def test_the_number_of_predictors_is_assumed_only_where_nothing_shows_it():
    assert known(n=20, r_squared=0.6).assumes_one_predictor
    assert not known(n=20, r=0.6).assumes_one_predictor and not known(n=20, df=16, sse=8).assumes_one_predictor
    assert find(request("test"), known(n=20, df=16, r_squared=0.6))[0].figure.name == "f_test"


def test_a_printed_t_is_not_used_against_another_value():
    assert value(known(slope=3, t=6, n=12), "t", null=2) == 2


def test_an_interval_at_one_level_gives_that_at_another():
    ends = tuple(Given(name, exact(end), 3, level=exact(0.9)) for name, end in (("low", 1.094), ("high", 2.906)))
    source = known_source(stated(n=12).updated(Known(ends)))
    assert values(source, "interval") == [1.094, 2.906]
    assert values(source, "interval", level=0.95) == pytest.approx([2 - 2.228 / 2, 2 + 2.228 / 2], abs=1e-3)


def test_a_t_from_the_tables_is_used_only_where_it_belongs():
    assert value(known(slope=2, slope_se=0.5, t_critical=2.3), "margin") == 1.15
    assert value(known(slope=2, slope_se=0.5, n=10, t_critical=2.306), "margin", level=0.99) == pytest.approx(
        1.678, abs=1e-3
    )


def test_a_p_alone_gives_a_verdict():
    verdicts = [find(request("test", level=level), known(p=0.03))[0].rejects for level in (0.95, 0.99)]
    assert verdicts == [True, False]


def test_an_equation_with_several_terms():
    terms = {"intercept": 1, "t": 8, "t^2": -2}
    source = known_source(Known(tuple(Given("coefficient", Fraction(v), of=term) for term, v in terms.items())))
    assert value(source, "fitted", x=3) == 7
    assert values(source, "turning_point") == [2, 9]
    assert value(source, "change", x=1, to_x=4) == -6
    assert "no single slope" in refusal(source, "slope")


def test_the_columns_can_change_places():
    means = Known((Given("mean", Fraction(3), of="x"), Given("mean", Fraction(8), of="y")), "mass", "length")
    assert values(known_source(swapped(means)), "mean_point") == [8, 3]


def test_the_two_regression_lines_meet_at_the_means():
    source = known(slope=0.8, intercept=6.6, x_on_y_slope=0.45, x_on_y_intercept=5.35)
    assert values(source, "mean_point") == [13, 17]
    assert value(source, "r") == 0.6


@pytest.mark.parametrize(
    "figures",
    [
        {"r": 0.9, "slope": -2, "n": 12},
        {"r": -0.5, "s_xy": 40},
        {"r": 0.8, "n": 5, "sum_x": 15, "sum_y": 20, "sum_xy": 10},
        {"slope": 3, "direction": -1},
    ],
)
def test_figures_of_opposite_signs_are_refused(figures):
    with pytest.raises(LeastwiseError) as refused:
        known(**figures)
    assert "Check their signs" in refused.value.message()


def test_without_the_slopes_sign_its_test_is_by_f():
    (answer,) = find(request("test"), known(df_regression=1, df_total=21, sse=240, sst=900))
    assert (answer.figure.name, answer.value) == ("f_test", 55)
