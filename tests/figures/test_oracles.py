"""Every figure against statsmodels and scipy, on random data."""

import math
import warnings

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import optimize, stats
from statsmodels.regression.linear_model import OLS
from statsmodels.stats.anova import anova_lm
from statsmodels.stats.outliers_influence import variance_inflation_factor
from statsmodels.stats.stattools import durbin_watson

from figure_support import MORE, WALLS, exact, fitted, value, values
from leastwise.figures.expression import EACH
from leastwise.figures.request import Recoding
from leastwise.figures.sheet import FIGURES

ALTERNATIVES = {"two": "two-sided", "less": "less", "greater": "greater"}
# Checked in the tests of other models, below; the rest are words, or only choose a formula's sign or form.
ELSEWHERE = {
    "growth_factor",
    "growth_rate",
    "doubling_time",
    "half_life",
    "percent_change",
    "turning_point",
    "full_width",
}
ELSEWHERE |= {"inverse_diagonal", "predictor_sd", "odds_ratio", "odds_ratio_interval", "odds", "log_odds"}
ELSEWHERE |= {"deviance", "null_deviance", "pseudo_r_squared", "likelihood_ratio_test"}
ELSEWHERE |= {"partial_chi_square_test", "reduced_deviance"}
NOT_NUMBERS = {"causation", "reliability", "conditions", "direction"}


def close(wanted):
    return pytest.approx(np.ravel(wanted).astype(float).tolist(), rel=1e-7, abs=1e-9)


def tail_of(distribution, statistic, tail):
    return {"less": distribution.cdf(statistic), "greater": distribution.sf(statistic)}.get(
        tail, 2 * distribution.sf(abs(statistic))
    )


def noisy_line(seed):
    """With repeats among the x values, so that lack of fit and tied ranks have a meaning."""
    chance = np.random.default_rng(seed)
    x = chance.choice(np.arange(1, 60), chance.integers(5, 14), replace=False) / 4
    x = np.concatenate([x, x[:3]])
    y = np.round(chance.normal(60, 9) + chance.normal(0, 1) * x + chance.normal(0, 2, len(x)), 3)
    return pd.DataFrame({"x": x, "y": y})


def line_oracle(frame, level, tail, null):
    """For each figure: the request's fields, and its numbers."""
    x, y, n, alpha, at = frame.x, frame.y, len(frame), 1 - level, 7.3
    fit, back = smf.ols("y ~ x", frame).fit(), smf.ols("x ~ y", frame).fit()
    (a, b), (se_a, se_b), s, df = fit.params, fit.bse, math.sqrt(fit.scale), n - 2
    influence, pearson = fit.get_influence(), stats.pearsonr(x, y, alternative=ALTERNATIVES[tail])
    new = fit.get_prediction(pd.DataFrame({"x": [at]}))
    area = alpha / 2 if tail == "two" else alpha
    t_star, z_star, against = stats.t.isf(area, df), stats.norm.isf(area), fit.t_test(f"x = {null}")
    t = float(against.tvalue[0, 0])
    groups = smf.ols("y ~ C(x)", frame).fit()
    lack = anova_lm(fit, groups).iloc[1]
    rank = stats.spearmanr(x, y, alternative=ALTERNATIVES[tail])
    rank_t = rank.statistic * math.sqrt(df / (1 - rank.statistic**2))
    fisher = (math.atanh(pearson.statistic) - math.atanh(0.3)) * math.sqrt(n - 3)
    added = smf.ols("y ~ x", pd.concat([frame, pd.DataFrame({"x": [at], "y": [55.5]})])).fit().get_influence()
    recoded = smf.ols("I((y - 50) / 4) ~ I((x - 3) / 2)", frame).fit()
    x0 = (61 - a) / b
    x0_se = math.sqrt(fit.scale / 3 + fit.get_prediction(pd.DataFrame({"x": [x0]})).se_mean[0] ** 2) / abs(b)
    press = (influence.resid_press**2).sum()
    sided, point, rows = {"level": level, "tail": tail}, {"x": at}, {"rows": "all"}
    deviations = [((v - v.mean()) ** 2).sum() for v in (x, y)]
    plain = {
        "n": n, "sum": [x.sum(), y.sum()], "sum_x": x.sum(), "sum_y": y.sum(), "sum_xy": x @ y, "sum_xx": x @ x,
        "sum_yy": y @ y, "sum_squares": [x @ x, y @ y], "squared_sum": [x.sum() ** 2, y.sum() ** 2],
        "sums": [n, x.sum(), y.sum(), x @ x, y @ y, x @ y], "mean": frame.mean(), "mean_point": frame.mean(),
        "squared_deviations": deviations, "s_xx": deviations[0], "s_yy": deviations[1], "s_xy": x.cov(y) * (n - 1),
        "variance": frame.var(), "variance_x": x.var(), "variance_y": y.var(), "sd": frame.std(), "sd_x": x.std(),
        "sd_y": y.std(), "population_variance": frame.var(ddof=0), "population_sd": frame.std(ddof=0),
        "covariance": x.cov(y), "population_covariance": x.cov(y, ddof=0), "median": frame.median(),
        "minimum": frame.min(), "maximum": frame.max(), "range": [np.ptp(x), np.ptp(y)], "coefficient": b,
        "equation": [a, b], "x_intercept": -a / b, "x_on_y": back.params, "elasticity": b * x.mean() / y.mean(),
        "standardised_coefficient": pearson.statistic, "sums_of_squares": [fit.centered_tss, fit.ess, fit.ssr],
        "anova": [1, fit.ess, fit.mse_model, fit.fvalue, fit.f_pvalue, df, fit.ssr, fit.scale, n - 1, fit.centered_tss],
        "s": s, "rmse": math.sqrt((fit.resid**2).mean()), "mae": fit.resid.abs().mean(), "residual_sum": 0,
        "mape": (fit.resid / y).abs().mean(), "durbin_watson": durbin_watson(fit.resid), "press": press,
        "log_likelihood": fit.llf, "parameters": 3, "aic": fit.aic + 2, "bic": fit.bic + math.log(n),
        "r": pearson.statistic, "strength": pearson.statistic, "r_squared": fit.rsquared, "vif": 1,
        "multiple_r": abs(pearson.statistic), "unexplained_share": 1 - fit.rsquared,
        "adjusted_r_squared": fit.rsquared_adj, "predicted_r_squared": 1 - press / fit.centered_tss,
        "sum_d_squared": ((x.rank() - y.rank()) ** 2).sum(), "kendall": stats.kendalltau(x, y).statistic,
        "ties": 2 * n - x.nunique() - y.nunique(), "spearman_t": rank_t, "se": se_b, "slope_se": se_b,
        "intercept_se": se_a, "coefficient_variance": se_b**2, "fisher_z": math.atanh(pearson.statistic),
        "partial_r": pearson.statistic, "two_sided_p": fit.pvalues.x, "reduced_sse": fit.centered_tss, "df_dropped": 1,
        "pure_error": groups.ssr, "distinct_x": x.nunique(), "df_pure_error": groups.df_resid,
        "lack_of_fit": lack.ss_diff, "df_lack_of_fit": lack.df_diff, "normality_test": tuple(stats.shapiro(fit.resid)),
        "cv": frame.std() / frame.mean(), "residual_mean": 0, "coefficient_covariance": fit.cov_params().x.Intercept,
        "lod": 3.3 * s / abs(b), "loq": 10 * s / abs(b),
    }  # fmt: skip
    yield from ((name, {}, wanted) for name, wanted in plain.items())
    yield "z_score", {"x": at, "columns": ("x",)}, (at - x.mean()) / x.std()
    yield "solved_x", {"y": 61}, x0
    yield "x_on_y_estimate", {"y": 61}, back.predict(pd.DataFrame({"y": [61]}))
    yield "recoded", {"recoding": Recoding(*map(exact, (3, 2, 50, 4)))}, recoded.params
    yield "line_sse", {"line": [58, 0.5]}, ((y - 58 - 0.5 * x) ** 2).sum()
    yield "fitted", rows, fit.fittedvalues
    yield "residual", rows, fit.resid
    yield "explained_deviation", rows, fit.fittedvalues - y.mean()
    yield "total_deviation", rows, y - y.mean()
    yield "scaled_residual", {"x": at, "y": 55.5}, 55.5 - new.predicted_mean
    yield "observed", {"x": at, "residual": 2}, new.predicted_mean + 2
    yield "leverage", rows, influence.hat_matrix_diag
    yield "standardised_residual", rows, influence.resid_studentized_internal
    yield "studentised_residual", rows, influence.resid_studentized_external
    yield "studentised_residual", {"x": at, "y": 55.5}, added.resid_studentized_external[-1]
    yield "cooks_d", rows, influence.cooks_distance[0]
    yield "cooks_d", {"x": at, "y": 55.5}, added.cooks_distance[0][-1]
    yield "cooks_d", {"rows": "largest"}, influence.cooks_distance[0].max()
    yield "residual", {"rows": "lowest"}, fit.resid.min()
    yield "dffits", rows, influence.dffits[0]
    yield "recovery", rows, (y - a) / b / x
    yield "r_critical", sided, t_star / math.sqrt(df + t_star**2)
    yield "margin", sided, t_star * se_b
    yield "interval", sided, fit.conf_int(2 * area).loc["x"]
    yield "interval", sided | {"coefficient": "intercept"}, fit.conf_int(2 * area).loc["Intercept"]
    yield "mean_se", point, new.se_mean
    yield "mean_margin", point | sided, t_star * new.se_mean
    yield "mean_interval", point | sided, new.conf_int(alpha=2 * area)
    yield "prediction_se", point, new.se_obs
    yield "prediction_margin", point | sided, t_star * new.se_obs
    yield "prediction_interval", point | sided, new.conf_int(obs=True, alpha=2 * area)
    yield "r_interval", sided, tuple(stats.pearsonr(x, y).confidence_interval(1 - 2 * area))
    yield "variance_interval", sided, fit.ssr / stats.chi2.isf([area, 1 - area], df)
    yield "change", {"x": 2, "to_x": 9.5}, 7.5 * b
    yield "change_se", {"change": -3}, 3 * se_b
    yield "change_interval", sided | {"change": -3}, fit.t_test([0, -3]).conf_int(2 * area)
    yield "x_change", {"change": 4}, 4 / b
    yield "predicted_z", {"change": 2}, 2 * pearson.statistic
    yield "test", sided | {"null": null}, [t, tail_of(stats.t(df), t, tail), t_star]
    table = [fit.params, fit.bse, fit.tvalues, fit.pvalues, *fit.conf_int(alpha).T.values]
    yield "coefficients", {"level": level}, np.transpose(table)
    yield "correlation_test", sided, [fit.tvalues.x, pearson.pvalue, t_star]
    yield "fisher_test", sided | {"null": 0.3}, [fisher, tail_of(stats.norm, fisher, tail), z_star]
    for name in ("f_test", "partial_f_test"):
        yield name, {"level": level}, [fit.fvalue, fit.f_pvalue, stats.f.isf(alpha, 1, df)]
    yield (
        "lack_of_fit_test",
        {"level": level},
        [lack.F, lack["Pr(>F)"], stats.f.isf(alpha, lack.df_diff, groups.df_resid)],
    )
    yield "spearman_test", sided, [rank.statistic, rank.pvalue, t_star / math.sqrt(df + t_star**2)]
    yield "solved_x_se", {"y": 61, "readings": 3}, x0_se
    yield "solved_x_interval", sided | {"y": 61, "readings": 3}, [x0 - t_star * x0_se, x0 + t_star * x0_se]


@settings(max_examples=4, deadline=None, derandomize=True)
@given(
    st.integers(0, 10**6), st.sampled_from([0.9, 0.95, 0.99]), st.sampled_from(list(ALTERNATIVES)), st.integers(-2, 2)
)
def test_every_figure_of_a_line(seed, level, tail, null):
    frame = noisy_line(seed)
    source = fitted(frame.to_dict("list"))
    for name, fields, wanted in line_oracle(frame, level, tail, null):
        assert values(source, name, **fields) == close(wanted), name


def test_no_figure_goes_unchecked():
    checked = {name for name, _, _ in line_oracle(noisy_line(1), 0.95, "two", 0)} | ELSEWHERE | NOT_NUMBERS
    shown = {quantity for name in checked for quantity in FIGURES[name].shows}
    for name in FIGURES.keys() - checked:
        (quantity,) = FIGURES[name].shows
        assert quantity in shown or quantity[EACH] in shown, name


@pytest.mark.parametrize("tail", ALTERNATIVES)
def test_spearman_without_ties_counts_every_order(tail):
    x, y = [1, 2, 3, 4, 5, 6, 7], [3, 1, 4, 7, 2, 9, 8]
    every_order = stats.permutation_test(
        (y,), lambda y, axis: stats.pearsonr(stats.rankdata(y, axis=axis), x, axis=axis).statistic,
        permutation_type="pairings", alternative=ALTERNATIVES[tail], vectorized=True,
    )  # fmt: skip
    spearman, p, critical = values(fitted({"x": x, "y": y}), "spearman_test", tail=tail)
    assert [spearman, p] == close([every_order.statistic, every_order.pvalue])
    assert critical == pytest.approx(0.7857 if tail == "two" else 0.7143, abs=1e-4)  # as the tables have it


FRAME = pd.DataFrame(WALLS | MORE)
CASE = {"shade": 30, "rain": 5, "side": "north"}
MODELS = [
    ("moss ~ shade + rain", "moss ~ shade + rain", None),
    ("moss ~ shade + I(shade^2)", "moss ~ shade + I(shade**2)", None),
    ("moss ~ shade * rain", "moss ~ shade * rain", None),
    ("moss ~ side + shade", "moss ~ side + shade", None),
    ("moss ~ log(shade)", "moss ~ np.log(shade)", None),
    ("moss ~ 0 + shade", "moss ~ 0 + shade", None),
    ("moss ~ shade", "moss ~ shade", "1/x"),
    ("sqrt(moss) ~ shade + rain", "np.sqrt(moss) ~ shade + rain", None),
]


@pytest.mark.parametrize(("ours", "theirs", "weights"), MODELS)
def test_the_figures_of_other_linear_models(ours, theirs, weights):
    source = fitted(WALLS | MORE, formula=ours, weights=weights)
    by_row = 1 / FRAME.shade if weights else np.ones(len(FRAME))
    fit = smf.wls(theirs, FRAME, weights=by_row).fit()
    whitened = OLS(fit.model.wendog, fit.model.wexog).fit().get_influence()
    back = np.square if "sqrt" in ours else np.asarray
    case = [CASE[variable.name] for variable in source.x_variables]
    new = fit.get_prediction(pd.DataFrame([CASE]), weights=1 / 30 if weights else 1)
    table = [fit.params, fit.bse, fit.tvalues, fit.pvalues, *fit.conf_int(0.1).T.values]
    regression = [fit.df_model, fit.ess, fit.mse_model, fit.fvalue, fit.f_pvalue]
    for name, fields, wanted in (
        ("coefficients", {"level": 0.9}, np.transpose(table)),
        ("anova", {}, [*regression, fit.df_resid, fit.ssr, fit.scale, fit.df_model + fit.df_resid, fit.ess + fit.ssr]),
        ("f_critical", {}, stats.f.isf(0.05, fit.df_model, fit.df_resid)),
        ("r_squared", {}, fit.rsquared),
        ("adjusted_r_squared", {}, fit.rsquared_adj),
        ("log_likelihood", {}, fit.llf),
        ("durbin_watson", {}, durbin_watson(fit.wresid)),
        ("residual", {"rows": "all"}, FRAME.moss - back(fit.fittedvalues)),
        ("leverage", {"rows": "all"}, whitened.hat_matrix_diag),
        ("studentised_residual", {"rows": "all"}, whitened.resid_studentized_external),
        ("cooks_d", {"rows": "all"}, whitened.cooks_distance[0]),
        ("fitted", {"x": case}, back(new.predicted_mean)),
        ("mean_interval", {"x": case}, back(new.conf_int())),
        ("prediction_interval", {"x": case}, back(new.conf_int(obs=True))),
    ):  # fmt: skip
        assert values(source, name, **fields) == close(wanted), name


def test_figures_about_one_of_several_predictors():
    source, fit = (
        fitted(WALLS | MORE, formula="moss ~ shade + rain + side"),
        smf.ols("moss ~ side + shade + rain", FRAME).fit(),
    )
    with warnings.catch_warnings(action="ignore"):
        dropped = anova_lm(smf.ols("moss ~ shade + rain", FRAME).fit(), fit).iloc[1]
    assert values(source, "test", coefficient="side")[:2] == close([dropped.F, dropped["Pr(>F)"]])
    assert values(source, "vif", coefficient="rain") == close(variance_inflation_factor(fit.model.exog, 4))
    assert values(source, "inverse_diagonal", coefficient="rain") == close(fit.normalized_cov_params.rain.rain)
    assert values(source, "predictor_sd", coefficient="rain") == close(FRAME.rain.std())
    beta = fit.params.rain * FRAME.rain.std() / FRAME.moss.std()
    assert values(source, "standardised_coefficient", coefficient="rain") == close(beta)
    assert values(source, "test", coefficient="west", null=1)[:1] == close(fit.t_test("side[T.west] = 1").tvalue)
    assert values(source, "change", coefficient="shade", change=10) == close(10 * fit.params.shade)
    assert values(source, "r", columns=("rain", "shade")) == close(FRAME.rain.corr(FRAME.shade))
    assert values(source, "p") == close(fit.f_pvalue)


def test_a_column_outside_the_model():
    source = fitted(WALLS | MORE, formula="moss ~ shade")
    assert values(source, "sd", columns=("rain",)) == close(FRAME.rain.std())
    assert values(source, "spearman", columns=("rain",)) == close(FRAME.rain.corr(FRAME.moss, "spearman"))


@pytest.mark.parametrize("direction", [1, -1])
def test_the_figures_of_an_exponential(direction):
    columns = {"shade": WALLS["shade"], "moss": WALLS["moss"][::direction]}
    source, fit = fitted(columns, model="exponential"), smf.ols("np.log(moss) ~ shade", pd.DataFrame(columns)).fit()
    log_a, b = fit.params
    assert values(source, "equation") == close([math.exp(log_a), b])
    assert values(source, "interval", coefficient="intercept") == close(np.exp(fit.conf_int().iloc[0]))
    assert [value(source, "growth_factor"), value(source, "growth_rate")] == close([math.exp(b), math.expm1(b)])
    assert values(source, "doubling_time" if b > 0 else "half_life") == close(math.log(2) / abs(b))
    assert values(source, "percent_change", change=10) == close(math.expm1(10 * b))
    assert values(source, "solved_x", y=15) == close((math.log(15) - log_a) / b)
    assert values(source, "change", x=10, to_x=20) == close(math.exp(log_a + 20 * b) - math.exp(log_a + 10 * b))


def test_the_figures_of_a_parabola():
    source, fit = fitted(model="quadratic"), smf.ols("moss ~ shade + I(shade**2)", FRAME).fit()
    a, b, c = fit.params
    assert values(source, "turning_point") == close([-b / (2 * c), a - b * b / (4 * c)])
    assert values(source, "change_interval", x=10, change=5) == close(fit.t_test([0, 5, 125]).conf_int())


def test_the_figures_of_a_yes_or_no():
    frame = FRAME.assign(green=[0, 0, 1, 0, 0, 1, 0, 1, 1, 0, 1, 1])
    source, fit = (
        fitted(frame[["shade", "green"]].to_dict("list")),
        smf.logit("green ~ shade", frame).fit(disp=0, tol=1e-12),
    )
    (chance,) = fit.predict(pd.DataFrame({"shade": [30]}))
    for name, fields, wanted in (
        ("test", {}, [fit.tvalues.shade, fit.pvalues.shade, stats.norm.isf(0.025)]),
        ("odds_ratio", {}, math.exp(fit.params.shade)),
        ("odds_ratio_interval", {}, np.exp(fit.conf_int().loc["shade"])),
        ("odds", {"x": 30}, chance / (1 - chance)),
        ("log_odds", {"x": 30}, math.log(chance / (1 - chance))),
        ("deviance", {}, -2 * fit.llf),
        ("null_deviance", {}, -2 * fit.llnull),
        ("pseudo_r_squared", {}, fit.prsquared),
        ("likelihood_ratio_test", {}, [fit.llr, fit.llr_pvalue, stats.chi2.isf(0.05, 1)]),
        ("aic", {}, fit.aic),
    ):
        assert values(source, name, **fields) == pytest.approx(np.ravel(wanted).tolist(), rel=1e-6), name


@pytest.mark.parametrize(
    ("model", "curve", "start", "figure", "of_last"),
    [
        (
            {"model": "plateau"},
            lambda x, low, top, k: low + (top - low) * np.exp(-k * x),
            [5, 60, 0.3],
            "half_life",
            lambda k: math.log(2) / k,
        ),
        (
            {"model": "exponential", "method": "direct"},
            lambda x, a, b: a * np.exp(b * x),
            [60, -0.2],
            "growth_factor",
            math.exp,
        ),
        (
            {"model": "gaussian"},
            lambda x, top, mid, width: top * np.exp(-((x - mid) ** 2) / (2 * width**2)),
            [9, 4, 2],
            "full_width",
            lambda width: 2.354820045 * width,
        ),
    ],
)
def test_the_figures_of_a_curve(model, curve, start, figure, of_last):
    x = np.arange(9.0)
    y = np.round(curve(x, *start) + np.sin(5 * x) / 3, 2)
    source, (found, covariance) = fitted({"x": x, "y": y}, **model), optimize.curve_fit(curve, x, y, start)
    last, error = found[-1], math.sqrt(covariance[-1, -1])
    assert value(source, figure) == pytest.approx(of_last(last), rel=1e-5)
    assert value(source, "t", coefficient=source.terms[-1].label, null=0.25) == pytest.approx(
        (last - 0.25) / error, rel=1e-3
    )
    assert value(source, "sse") == pytest.approx(((y - curve(x, *found)) ** 2).sum(), rel=1e-6)


def test_a_percentage_change_along_a_line_is_of_the_prediction_that_it_starts_from():
    columns = {"shade": WALLS["shade"], "moss": WALLS["moss"]}
    start, end = smf.ols("moss ~ shade", pd.DataFrame(columns)).fit().predict(pd.DataFrame({"shade": [30, 45]}))
    assert values(fitted(columns), "percent_change", x=30, to_x=45) == close((end - start) / abs(start))


@pytest.mark.parametrize("model", ["quadratic", "logarithmic", "power", "exponential", "michaelis_menten"])
def test_a_percentage_change_along_any_curve(model):
    source = fitted(model=model)
    start, end = (value(source, "fitted", x=x) for x in (30, 45))
    assert values(source, "percent_change", x=30, to_x=45) == close(end / start - 1)
