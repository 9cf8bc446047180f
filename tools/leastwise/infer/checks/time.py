"""Errors over time: seasons, and runs."""

import numpy as np

from leastwise.arithmetic.distributions import SMALLEST_P, beta_below
from leastwise.data.column import Floats
from leastwise.fitting.fitted import Fitted, Rows
from leastwise.fitting.rows import SAMPLE_ROWS
from leastwise.fitting.season_evidence import is_evident, season_gain
from leastwise.infer.checks.verdict import ALARM, Check, firmness, not_checked, unfit_for, verdict
from leastwise.infer.findings import Finding
from leastwise.model.seasons import clock_of

_LEAST_LAG = 0.3


def seasonal(fit: Fitted) -> Check:
    clock = clock_of(fit.data)
    if clock is None or not clock.cycles:
        return not_checked("seasonal", "not_applicable")
    if not (cycles := [cycle for cycle in clock.cycles if clock.has_two(cycle)]):
        return not_checked("seasonal", "too_few")
    if unfit := unfit_for("seasonal", fit):
        return unfit
    for cycle in cycles:
        if is_evident(gain := season_gain(fit, clock, cycle)):
            facts = {"season": cycle.grouping.label, "share": gain.share}
            return verdict("seasonal", Finding("seasonal", "warning", facts=facts))
    return verdict("seasonal")


def serial_correlation(fit: Fitted, residuals: Floats) -> Check:
    if unfit := unfit_for("serial_correlation", fit, least_df=3):
        return unfit
    if (order := _time_order(fit)) is None:
        return not_checked("serial_correlation", "not_applicable")
    residuals = residuals[order]
    if (lag := float(residuals[1:] @ residuals[:-1]) / fit.n) < _LEAST_LAG:
        return verdict("serial_correlation")
    p = _durbin_watson_p(fit, residuals, order) if fit.n <= SAMPLE_ROWS else SMALLEST_P
    finding = Finding("serial_correlation", "caution", (firmness(p)[1], "effect"), {"lag": lag})
    return verdict("serial_correlation", finding if p < ALARM else None)


def is_in_a_run(fit: Fitted, residuals: Floats, row: int) -> bool:
    """Whether a neighbour in time is out on the same side, and at least half as far. A typo stands alone."""
    order = np.arange(fit.n)[_time_order(fit)]
    place = int((order == fit.data.index_of(row - 1)).argmax())
    beside = [order[other] for other in (place - 1, place + 1) if 0 <= other < fit.n]
    return bool((residuals[beside] / residuals[order[place]] > 0.5).any())


def _time_order(fit: Fitted) -> Rows | None:
    """The rows by rising x, if x is a date or takes equal steps. Beside other predictors, it must be a time."""
    data = fit.data
    clock = clock_of(data) if data.several else None
    place = clock.place if clock else 0
    if place in fit.labels or (data.several and not clock):
        return None
    x, is_dated = data.xs[place], data.x_variables[place].kind != "number"
    step, remainder = divmod(x.extremes[1] - x.extremes[0], fit.n - 1)
    if remainder and not is_dated:
        return None
    order = slice(None) if (x.integers[1:] >= x.integers[:-1]).all() else np.argsort(x.integers, kind="stable")
    gaps = np.diff(x.integers[order])
    return order if (is_dated and (not data.several or gaps.all())) or (gaps == step).all() else None


def _durbin_watson_p(fit: Fitted, residuals: Floats, order: Rows) -> float:
    """From the beta distribution with the statistic's exact mean and variance, as Durbin and Watson proposed."""
    steps = np.diff(fit.whitened(fit.gradients(order), order))
    bends = np.diff(steps, prepend=0, append=0)
    inverse = np.array(fit.leverages, dtype=float)
    first = inverse @ (steps @ steps.T)
    total = 2 * (fit.n - 1) - np.trace(first)
    squares = 2 * (3 * fit.n - 4) - 2 * np.trace(inverse @ (bends @ bends.T)) + np.trace(first @ first)
    mean = total / fit.df
    variance = 2 * (squares - total * mean) / (fit.df * (fit.df + 2))
    statistic = float(np.sum(np.diff(residuals) ** 2)) / fit.n
    return beta_below(statistic / 4, mean / 4, variance / 16) if variance > 0 else 1.0
