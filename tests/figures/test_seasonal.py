"""The figures of a seasonal study are those of its own model, in the unit of time of its prose."""

import math

import pandas as pd
import pytest
import statsmodels.formula.api as smf

from figure_support import fitted, request, value, values
from leastwise.figures.finding import find_all
from leastwise.render.figures.telling import told

QUARTERS = [f"Q{quarter} {year}" for year in (2021, 2022, 2023) for quarter in (1, 2, 3, 4)]
DATES = [f"{year}-{month:02}-01" for year in (2021, 2022, 2023) for month in (1, 4, 7, 10)]
# Each year falls more than the trend rises, so the plain line slopes down.
ADDED = [91, 66, 42, 13, 94, 67, 47, 16, 96, 73, 48, 21]
MULTIPLIED = [100, 215, 351, 64, 148, 308, 522, 93, 213, 459, 751, 139]


def oracle(formula, sales):
    return smf.ols(formula, pd.DataFrame({"t": range(12), "season": list("abcd") * 3, "sales": sales})).fit()


def words(source, figure, **fields):
    return " ".join(map(str, told(find_all([request(figure, **fields)], source), "a+bx")))


def test_the_slope_is_the_trend_for_each_quarter():
    source, fit = fitted({"quarter": QUARTERS, "sales": ADDED}), oracle("sales ~ t + season", ADDED)
    slope = fit.params["t"]
    assert value(source, "slope") == pytest.approx(slope)
    assert values(source, "test")[:2] == pytest.approx([fit.tvalues["t"], fit.pvalues["t"]])
    assert values(source, "interval") == pytest.approx(list(fit.conf_int().loc["t"]))
    assert value(source, "change", change=12) == pytest.approx(4 * slope)
    assert values(source, "equation")[1:] == pytest.approx([slope, *fit.params.iloc[1:4]])
    assert "Slope (per quarter)" in words(source, "slope")


def test_a_change_between_two_dates_has_their_seasons_in_it():
    source = fitted({"quarter": QUARTERS, "sales": ADDED})
    start, end = (float(source.data.x[row] + source.x_variables[0].origin) for row in (0, 3))
    predicted = oracle("sales ~ t + season", ADDED).fittedvalues
    assert value(source, "change", x=start, to_x=end) == pytest.approx(predicted[3] - predicted[0])


def test_where_seasons_multiply_the_trend_is_a_percentage():
    source = fitted({"date": DATES, "sales": MULTIPLIED})
    monthly = oracle("sales ~ t + season", list(map(math.log, MULTIPLIED))).params["t"] / 3
    assert value(source, "slope") == pytest.approx(monthly, rel=1e-2)
    assert value(source, "change", change=365.25) == pytest.approx(math.expm1(12 * monthly), rel=1e-2)
    assert "Doubling time (in months) = 21.8" in words(source, "doubling_time")


def test_the_plain_correlation_is_still_to_be_had():
    source, line = fitted({"quarter": QUARTERS, "sales": ADDED}), oracle("sales ~ t", ADDED)
    assert values(source, "correlation_test")[1] == pytest.approx(line.pvalues["t"])
    assert f"alone, r = −{math.sqrt(line.rsquared):.4f}" in words(source, "r")
