"""What follows from any fit's rows: fitted values, errors, and the error when each row is left out."""

import numpy as np

from leastwise.data.column import Floats, chunks
from leastwise.fitting.fitted import Fitted, RowFit, Rows
from leastwise.formula.values import floats_of
from leastwise.model.scales import PLAIN
from leastwise.progress import advance


def every_row(fit: Fitted) -> RowFit:
    whole = RowFit(np.empty(fit.n), np.empty(fit.n))
    for rows in chunks(fit.n):
        advance("checking", rows.start / fit.n)
        part = fit.row_fit(rows)
        whole.residuals[rows], whole.slack[rows] = part.residuals, part.slack
    return whole


def weighted_gradients(fit: Fitted, rows: Rows) -> Floats:
    """The columns that the weighted residuals are at right angles to."""
    return fit.gradients(rows) * np.sqrt(fit.weights.floats(rows)) if fit.weights else fit.gradients(rows)


def errors_in_y(fit: Fitted, rows: Rows, residuals: Floats) -> Floats:
    """From residuals as a `RowFit` has them to y's own units."""
    errors = residuals * float(fit.residual_unit)
    if fit.weights:
        errors = errors / np.sqrt(fit.weights.floats(rows))
    if (scale := fit.specification.scale) == PLAIN:
        return errors
    y = fit.data.y.floats(rows)
    fitted = floats_of(scale.forward, [y]) - errors
    fitted = floats_of(scale.backward, [fitted if scale.floor is None else np.maximum(fitted, float(scale.floor))])
    return np.where(errors == 0, 0, y - np.clip(fitted, -1e300, 1e300))


def fitted_and_errors(fit: Fitted, rows: Rows) -> tuple[Floats, Floats]:
    """Fitted values and prediction errors, both in y's own units."""
    errors = errors_in_y(fit, rows, fit.row_fit(rows).residuals)
    return fit.data.y.floats(rows) - errors, errors


def left_out_error(fit: Fitted, give_up_above: float = np.inf) -> float:
    """The root mean square error in y's own units when each row is predicted from the others.

    It is infinite where some row cannot be predicted, or once it is sure to pass `give_up_above`.
    """
    total = 0.0
    for rows in chunks(fit.n):
        advance("checking", rows.start / fit.n)
        part = fit.row_fit(rows)
        if not part.slack.all():
            return np.inf
        with np.errstate(over="ignore"):
            errors = errors_in_y(fit, rows, part.residuals / part.slack)
            total += float(errors @ errors)
        if total > fit.n * give_up_above * give_up_above:
            return np.inf
    return float(np.sqrt(total / fit.n))
