"""What follows from any fit's rows: fitted values, errors, and the error when each row is left out."""

import math
from fractions import Fraction

import numpy as np

from leastwise.data.column import Floats, Integers, chunks
from leastwise.fitting.fitted import Fitted, RowFit, Rows
from leastwise.formula.values import floats_of
from leastwise.model.scales import PLAIN
from leastwise.progress import advance

SAMPLE_ROWS = 20_000


def sample_of(size: int, most: int = SAMPLE_ROWS) -> Integers:
    """Every row or, of long data, the same random ones each time: enough to see any pattern that is worth telling."""
    if size <= most:
        return np.arange(size)
    # One from each stretch, which keeps them in order and needs no shuffling.
    edges = np.arange(most + 1) * size // most
    return edges[:-1] + np.random.default_rng(0).integers(np.diff(edges))


def every_row(fit: Fitted) -> RowFit:
    whole = RowFit(np.empty(fit.n), np.empty(fit.n))
    for rows in chunks(fit.n):
        advance("checking", rows.start / fit.n)
        part = fit.row_fit(rows)
        whole.residuals[rows], whole.slack[rows] = part.residuals, part.slack
    return whole


def fitted_and_errors(fit: Fitted, rows: Rows) -> tuple[Floats, Floats]:
    """Fitted values and prediction errors, both in y's own units."""
    errors = fit.errors_in_y(rows)
    return fit.data.y.floats(rows) - errors, errors


def left_out_error(fit: Fitted, give_up_above: float = np.inf, in_logs: bool = False) -> float:
    """The root mean square error in y's own units, or in ln y, when each row is predicted from the others.

    It is infinite where some row cannot be predicted, or once it is sure to pass `give_up_above`.
    """
    total = 0.0
    for rows in chunks(fit.n):
        advance("checking", rows.start / fit.n)
        with np.errstate(over="ignore", divide="ignore"):
            errors = fit.errors_in_y(rows, left_out=True)
            if in_logs:
                errors = np.log(np.maximum(1 - errors / fit.data.y.floats(rows), 0))
            total += float(errors @ errors)
        if total == np.inf or total > fit.n * give_up_above * give_up_above:
            return np.inf
    return float(np.sqrt(total / fit.n))


def rounding_scatter(fit: Fitted, rows: Integers) -> Floats:
    """How far rounding alone scatters these rows, in the residuals' units. No smaller scatter is believed."""
    grain = fit.data.y.grain
    scatter = np.full(len(rows), float(min(grain / fit.residual_unit, Fraction(10**140))) / math.sqrt(12))
    if (scale := fit.specification.scale) != PLAIN:
        y = fit.data.y.floats(rows)
        nudge = np.maximum(np.abs(y), float(grain)) * 1e-6
        scatter *= np.abs(floats_of(scale.forward, [y + nudge]) - floats_of(scale.forward, [y])) / nudge
    return scatter * np.sqrt(fit.weights.floats(rows)) if fit.weights else scatter
