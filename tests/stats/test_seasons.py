from datetime import date, timedelta
from fractions import Fraction

import numpy as np
import pytest
import statsmodels.api as sm

import leastwise
from leastwise.formula.values import value_at
from leastwise.infer.forecasts import backtest, coming, total_of
from leastwise.problems import LeastwiseError
from leastwise.render.tables import coefficient_table
from support import analyse, codes

SHAPE = np.array([-8, -9, -2, 0, 2, 7, 15, 13, 4, -3, -11, -8])


def months(count, form="{year}-{month:02}"):
    return [form.format(year=2020 + i // 12, month=i % 12 + 1) for i in range(count)]


def days(count, step=1):
    return [(date(2024, 1, 1) + timedelta(i * step)).isoformat() for i in range(count)]


def errors(count, kept=0.0, seed=2):
    found = np.random.default_rng(seed).normal(size=count)
    for i in range(1, count):
        found[i] += kept * found[i - 1]
    return found


def sales(count=48, kept=0.0):
    return np.round(100 + np.arange(count) + np.resize(SHAPE, count) + errors(count, kept), 2)


def columns(count):
    return np.column_stack([np.ones(count), np.arange(1, count + 1), np.eye(12)[np.arange(count) % 12, 1:]])


def test_with_independent_errors_it_is_least_squares_on_trend_and_months():
    y = np.round(sales() - 120, 2)
    result = leastwise.fit(months(48), y)
    assert result.model == "seasonal"
    assert [c.estimate for c in result.coefficients] == pytest.approx(sm.OLS(y, columns(48)).fit().params)
    assert "The highest month is July and the lowest November" in result.summary


def test_errors_that_run_on_are_generalised_least_squares_and_carry_into_forecasts():
    y = np.round(sales(kept=0.8) - 120, 2)
    analysis = analyse(months(48), y)
    fit, design = analysis.fit, columns(51)
    kept = float(fit.persistence)
    assert 0.3 < kept < 1
    shared = kept ** np.abs(np.arange(51)[:, None] - np.arange(51))
    theirs = sm.GLS(y, design[:48], shared[:48, :48]).fit()
    assert [float(c.std_error) for c in analysis.coefficients] == pytest.approx(theirs.bse)
    # The best linear forecast, and its errors' covariance, from the whole matrix.
    pull = shared[48:, :48] @ np.linalg.inv(shared[:48, :48])
    forecasts, moved = design[48:] @ theirs.params + pull @ theirs.resid, design[48:] - pull @ design[:48]
    covariance = theirs.scale * (shared[48:, 48:] - pull @ shared[:48, 48:]) + moved @ theirs.cov_params() @ moved.T
    cases, t = coming(fit, 3), float(fit.critical(0.95))
    assert [float(fit.at(case)) for case in cases] == pytest.approx(forecasts)
    assert [float(value_at(fit.form().expression, case)) for case in cases] == pytest.approx(forecasts)
    assert float(analysis.bands(cases[2])[1][1]) == pytest.approx(forecasts[2] + t * covariance[2, 2] ** 0.5)
    assert float(total_of(fit, cases, 0.95).interval[1]) == pytest.approx(forecasts.sum() + t * covariance.sum() ** 0.5)


def test_seasons_that_grow_with_the_level_multiply():
    y = np.round(50 * 1.04 ** np.arange(48) * np.exp(np.resize(SHAPE, 48) / 50 + errors(48) / 100), 1)
    assert "× the month's factor" in leastwise.fit(months(48), y).equation


QUARTERLY = np.round(50 + np.arange(16) + np.resize([9, -4, -12, 7], 16) + errors(16) / 2, 1)
WEEKLY = np.round(50 + np.resize([0, 1, 0, 2, 6, 20, -15], 28) + errors(28), 1)


@pytest.mark.parametrize(
    ("x", "name", "y", "said"),
    [
        (months(48, "{year}-{month:02}-01"), "date", sales(), "highest month is July"),
        (np.round(2020 + np.arange(48) / 12, 3), "time", sales(), "highest month is July"),
        (range(1, 49), "month", sales(), "highest month is month 7 of each 12"),
        ([f"Q{i % 4 + 1} {2020 + i // 4}" for i in range(16)], "when", QUARTERLY, "highest quarter is Q1"),
        (2020.125 + np.arange(16) / 4, "year", QUARTERLY, "the lowest Q3"),
        (range(1, 17), "quarter", QUARTERLY, "the lowest quarter 3 of each 4"),
        (days(28), "date", WEEKLY, "highest weekday is Saturday and the lowest Sunday"),
    ],
)
def test_seasons_are_found_however_time_is_written_and_in_any_order(x, name, y, said):
    order = np.random.default_rng(0).permutation(len(y))
    assert said in leastwise.fit(np.array(x)[order].tolist(), y[order], x_name=name).summary


def test_the_coming_periods_follow_the_calendar():
    ends = [(date(2020 + (i + 1) // 12, (i + 1) % 12 + 1, 1) - timedelta(1)).isoformat() for i in range(38)]
    assert "31 March 2023" in leastwise.fit(ends, sales(38)).summary
    open_days = [i for i in range(28) if i % 7 != 6]
    x, y = [days(28)[i] for i in open_days], WEEKLY[open_days]
    assert "28 January 2024" not in leastwise.fit(x, y).summary
    with pytest.raises(LeastwiseError, match="no weekday like that"):
        leastwise.predict(x, y, "2024-01-28")


def test_it_needs_two_cycles_and_evidence():
    assert leastwise.fit(months(23), sales(23)).model == "linear"
    with pytest.raises(LeastwiseError, match="two full years"):
        leastwise.fit(months(23), sales(23), model="seasonal")
    plain = np.round(100 + np.arange(48) + errors(48), 2)
    assert leastwise.fit(months(48), plain).model == "linear"
    assert "weak_seasons" in codes(leastwise.fit(months(48), plain, model="seasonal"))


@pytest.mark.parametrize("seed", range(5))
def test_the_slow_wandering_of_daily_values_is_not_taken_for_months(seed):
    assert leastwise.fit(days(750), np.round(500 + errors(750, 0.99, seed), 2)).model == "linear"


def test_a_seasonal_peak_is_no_typo_but_a_typo_among_seasons_is():
    y = np.round((100 + errors(36)) * 1.03 ** np.arange(36) * np.resize([1] * 11 + [2], 36), 1)
    assert "outlier" in codes(leastwise.fit(range(36), y))
    assert codes(leastwise.fit(months(36), y, model="linear")) & {"seasonal", "outlier"} == {"seasonal"}
    typed = sales(kept=0.8)
    typed[20] += 12
    assert [f.rows for f in leastwise.fit(months(48), typed).findings if f.code == "outlier"] == [[21]]


def test_other_predictors_stand_beside_the_seasons():
    price = np.round(5 + errors(48, seed=1), 1)
    result = leastwise.fit({"month": months(48), "price": price}, np.round(sales() - 120 - 4 * price, 2))
    assert (result.model, result.coefficients[2].estimate) == ("seasonal", pytest.approx(-4, abs=0.5))


def test_groups_stand_beside_quarters_whose_mean_is_no_quarter():
    quarters = [f"{year} Q{quarter}" for year in (2021, 2022, 2023) for quarter in (1, 2, 3, 4)]
    north = np.round(50 + np.arange(12) + np.tile([0, 6, -4, 20], 3) + errors(12, seed=2) / 4, 1)
    result = leastwise.fit({"quarter": quarters * 2, "region": ["N"] * 12 + ["S"] * 12}, [*north, *(north + 7)])
    assert result.model == "seasonal"
    assert "7 higher" in result.summary


def test_a_total_counts_what_has_happened_as_it_was():
    fit = analyse(months(46), sales(46)).fit
    total = total_of(fit, [(Fraction(month),) for month in range(37, 49)], 0.95)
    assert float(total.value) == pytest.approx(sales(46)[36:].sum() + float(sum(map(fit.at, coming(fit, 2)))))
    assert len(total.known) == 10


def test_a_year_or_the_coming_periods_can_be_asked_for_with_their_total():
    by_year = leastwise.call("predict_y", {"x": months(48), "y": sales().tolist(), "at": ["2024"], "total": True})
    ahead = leastwise.predict(months(48), sales(), ahead=12, total=True)
    assert [e["x_label"] for e in by_year["estimates"]] == [e.x_label for e in ahead.estimates]
    assert by_year["total"]["y"] == ahead.total.y == pytest.approx(sum(e.y for e in ahead.estimates))
    assert ahead.total.low < ahead.total.y < ahead.total.high


def test_a_month_with_no_year_is_the_coming_one():
    assert [e.x_label for e in leastwise.predict(months(40), sales(40), ["March", "July"]).estimates] == [
        "March 2024",
        "July 2023",
    ]


def test_a_forecast_is_set_beside_the_same_season_last_time():
    assert f"came to {sales()[42]:g} in July 2023" in leastwise.predict(months(48), sales(), "2025-07").summary


def test_the_derivation_names_the_seasons_and_ends_at_the_fit():
    derived, fitted = leastwise.derive(days(28), WEEKLY), leastwise.fit(days(28), WEEKLY)
    assert "Saturday" in derived.steps[-1].text
    solution = np.linalg.solve(
        np.array([[float(Fraction(v)) for v in row] for row in derived.matrix]),
        [float(Fraction(v)) for v in derived.rhs],
    )
    assert solution[1:] == pytest.approx([c.estimate for c in fitted.coefficients[1:]])


def test_the_trial_of_the_last_cycle_uses_only_the_rows_before_it():
    y = sales()
    tried = backtest(analyse(months(48), y).fit, 0.95)
    blind = [e.y for e in leastwise.predict(months(36), y[:36], months(48)[36:]).estimates]
    assert float(tried.miss) == pytest.approx(np.abs(blind - y[36:]).mean())
    assert float(tried.repeating_miss) == pytest.approx(np.abs(y[36:] - y[24:36]).mean())


def test_a_pattern_that_has_just_changed_is_owned_up_to():
    assert "poor_trial" in codes(leastwise.predict(months(48), sales() + 12 * (np.arange(48) >= 36), "2024-01"))


def test_a_level_is_reached_in_the_first_coming_period_at_or_past_it():
    found = leastwise.solve(months(48), sales(), 175).estimates[0]
    ahead = leastwise.predict(months(48), sales(), months(84)[48:]).estimates
    assert found.x == next(estimate.x for estimate in ahead if estimate.y >= 175)
    assert "never_reached" in codes(leastwise.solve(months(48), sales(), 20))


def test_the_table_counts_time_as_the_prose_does_and_the_tools_count_days():
    x, y = months(12, "{year}-{month:02}-01"), [10 + 3 * i + i % 2 for i in range(12)]
    result = leastwise.fit(x, y, x_name="date")
    name, slope = coefficient_table(analyse(x, y, x_name="date")).rows[1][:2]
    assert name == "date (per month)"
    assert f"each extra month goes with a rise of {slope}" in result.summary.lower()
    assert result.coefficients[1].estimate == pytest.approx(float(slope) / 30.4375, rel=1e-3)
