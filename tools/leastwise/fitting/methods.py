"""From a dataset and a model to a fit: the way of fitting that the model calls for, and its weights."""

from collections.abc import Callable

import numpy as np

from leastwise.data.column import Column, Floats
from leastwise.data.dataset import Dataset
from leastwise.fitting.axes import axis_of, outside_domain
from leastwise.fitting.fitted import Fitted
from leastwise.fitting.linear import least_squares
from leastwise.fitting.rows import fitted_and_errors
from leastwise.fitting.seasonal import fit_seasonal
from leastwise.fitting.yes_no import fit_yes_no
from leastwise.formula.columns import nearly, without_offset
from leastwise.formula.tree import Expression, inputs_of
from leastwise.formula.values import floats_of
from leastwise.model.choice import SEASONAL, Model
from leastwise.model.scales import LOG_ODDS
from leastwise.model.specification import Specification, specify
from leastwise.problems import LeastwiseError

_MOST_REWEIGHTINGS = 200
_MERE_ROUNDING = 1e-14
_SETTLED = 1e-11


def fit_model(data: Dataset, model: Model) -> Fitted:
    return fit_specification(data, model, specify(model, data.variables))


def fit_specification(data: Dataset, model: Model, specification: Specification) -> Fitted:
    _admit(data, specification)
    if specification.scale == LOG_ODDS:
        return _weighted(data, specification, lambda weights: fit_yes_no(data, model, specification, weights))
    if model.name == SEASONAL:
        return _weighted(data, specification, lambda weights: fit_seasonal(data, model, specification, weights))
    if specification.curve is not None or model.method == "direct":
        from leastwise.fitting.curves import fit_curve

        return _weighted(data, specification, lambda weights: fit_curve(data, model, specification, weights))
    return _weighted(data, specification, lambda weights: least_squares(data, model, specification, weights))


def refitted(fit: Fitted, data: Dataset) -> Fitted:
    """The same model, on some of the same rows."""
    _admit(data, fit.specification)
    return _weighted(data, fit.specification, lambda weights: fit.refit(data, weights))


def _admit(data: Dataset, specification: Specification) -> None:
    if data.n < 2:
        needed = max(len(specification.terms), 2)
        if data.where:
            raise LeastwiseError("too_few_points", "filter_too_few", needed=needed, n=data.n, where=data.where)
        raise LeastwiseError("too_few_points", "too_few_points", needed=needed, n=data.n)
    if data.y_variable.kind == "category":
        reason = "words_as_y" if data.y.span else "one_outcome"
        raise LeastwiseError("unreadable_table", reason, name=data.y_variable.label)
    for variable, column in zip(data.x_variables, data.xs, strict=True):
        if not column.span:
            raise LeastwiseError("constant_x", "constant_x", name=variable.label)


def _weighted(data: Dataset, specification: Specification, fit_with: Callable[[Column | None], Fitted]) -> Fitted:
    rule = specification.weights
    if rule is None:
        return fit_with(data.weights and _positive(data, data.weights))
    if len(data.xs) not in inputs_of(rule):
        return fit_with(_positive(data, axis_of(data, rule).column))
    # The rule is of the fitted y, and so is iterated. It starts from the observed y, kept clear of zero.
    y = data.y.floats()
    fitted = np.maximum(y, y[y > 0].min()) if (y > 0).any() else y
    fit = fit_with(_by_rule(data, rule, fitted))
    for _ in range(_MOST_REWEIGHTINGS):
        before, fitted = fitted, fitted_and_errors(fit, slice(None))[0]
        # A line through the origin is 0 there but for rounding, which 1/y would turn into all the weight.
        fitted = np.where(np.abs(fitted) > _MERE_ROUNDING * np.abs(fitted).max(), fitted, 0)
        if (np.abs(fitted - before) <= _SETTLED * np.abs(fitted)).all():
            return fit
        fit = fit.refit(data, _by_rule(data, rule, fitted))
    raise LeastwiseError("no_convergence", "weights_unsettled")


def _by_rule(data: Dataset, rule: Expression, fitted: Floats) -> Column:
    weights = floats_of(rule, [*(x.floats() for x in data.xs), fitted])
    if not np.isfinite(weights).all():
        raise outside_domain(data, rule, int(np.isfinite(weights).argmin()))
    return _positive(data, nearly(weights))


def _positive(data: Dataset, weights: Column) -> Column:
    if weights.low <= 0:
        index = int(weights.beyond(weights.low, 1).argmin())
        raise LeastwiseError("outside_domain", "weight_not_positive", row=data.row_number(index))
    return without_offset(weights)
