"""Each row's residual and leverage: in floats, and exactly wherever floats would lose their digits."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from leastwise.arithmetic.exact import Matrix, over_one_denominator, root
from leastwise.data.column import Floats, chunks
from leastwise.fitting.basis import Rows
from leastwise.fitting.linear import Fit

_MOST_CANCELLATION = 10**8  # leaves half of a float's digits
_LEAST_SLACK = 1e-5


@dataclass(frozen=True, eq=False)
class RowFit:
    """Residuals count in `unit`s, their root mean square. Slack is 1 − leverage, which keeps its digits near 1."""

    residuals: Floats
    slack: Floats


class RowEvaluator:
    def __init__(self, fit: Fit) -> None:
        self.fit = fit
        self.unit = root(fit.squared_error / fit.n)
        per_unit = 1 / self.unit if self.unit else Fraction(0)
        about_centre = [fit.curve[0] - fit.response.centre, *fit.curve[1:]]
        # A residual is these weights times the basis and the response's position.
        self._weights = [*(-weight * per_unit for weight in about_centre), fit.response.radius * per_unit]
        self._floats_suffice = (
            sum(map(abs, self._weights)) < _MOST_CANCELLATION
            and sum(abs(row[i]) for i, row in enumerate(fit.leverages)) < _MOST_CANCELLATION
        )

    def __call__(self, rows: Rows) -> RowFit:
        if self.fit.model.direct:
            return self._direct(rows)
        if not self._floats_suffice:
            return self._exact(rows)
        design, weights = self.fit.basis.floats(rows), np.array(self._weights, dtype=float)
        residuals = weights[:-1] @ design + weights[-1] * self.fit.response.positions(rows)
        slack = 1 - _quadratic_form(self.fit.leverages, design)
        if len(doubtful := np.flatnonzero(slack < _LEAST_SLACK)):
            exact = self._exact(rows.indices(self.fit.n)[0] + doubtful if isinstance(rows, slice) else rows[doubtful])
            residuals[doubtful], slack[doubtful] = exact.residuals, exact.slack
        return RowFit(residuals, slack)

    def everything(self) -> RowFit:
        whole = RowFit(np.empty(self.fit.n), np.empty(self.fit.n))
        for rows in chunks(self.fit.n):
            part = self(rows)
            whole.residuals[rows], whole.slack[rows] = part.residuals, part.slack
        return whole

    def _exact(self, rows: Rows) -> RowFit:
        basis, response = self.fit.basis, self.fit.response
        columns = np.array([*basis.integers(rows), response.integers(rows)], dtype=object)
        weights = [w / reach for w, reach in zip(self._weights, [*basis.reaches, response.reach], strict=True)]
        (whole_weights,), denominator = over_one_denominator([weights])
        residuals = np.array(whole_weights, dtype=object) @ columns / denominator
        reaches = basis.reaches
        form = [[self.fit.leverages[i][j] / (a * b) for j, b in enumerate(reaches)] for i, a in enumerate(reaches)]
        whole_form, denominator = over_one_denominator(form)
        leverages = (np.array(whole_form, dtype=object) @ columns[:-1] * columns[:-1]).sum(axis=0)
        return RowFit(residuals.astype(np.float64), ((denominator - leverages) / denominator).astype(np.float64))

    def _direct(self, rows: Rows) -> RowFit:
        fit, design = self.fit, self.fit.basis.floats(rows)
        fitted = np.exp(np.array(fit.curve, dtype=float) @ design)
        residuals = (fit.data.y.floats(rows) - fitted) / float(self.unit) if self.unit else np.zeros(len(fitted))
        return RowFit(residuals, np.maximum(1 - _quadratic_form(fit.leverages, design * fitted), 0))


def _quadratic_form(matrix: Matrix, design: Floats) -> Floats:
    return np.asarray(np.einsum("ij,ij->j", np.array(matrix, dtype=float) @ design, design), dtype=np.float64)


def fitted_and_errors(fit: Fit, rows: Rows) -> tuple[Floats, Floats]:
    """Fitted values and prediction errors, both in y's own units."""
    evaluator = RowEvaluator(fit)
    y, residuals = fit.data.y.floats(rows), evaluator(rows).residuals * float(evaluator.unit)
    errors = -y * np.expm1(np.minimum(-residuals, 400)) if fit.model.fits_log_y else residuals
    return y - errors, errors


def left_out_error(fit: Fit, give_up_above: float = np.inf) -> float:
    """The root mean square error in y's own units when each row is predicted from the others.

    It is infinite where some row cannot be predicted, or once it is sure to pass `give_up_above`.
    """
    evaluator, total = RowEvaluator(fit), 0.0
    for rows in chunks(fit.n):
        part = evaluator(rows)
        if not part.slack.all():
            return np.inf
        with np.errstate(over="ignore"):
            errors = part.residuals / part.slack * float(evaluator.unit)
            if fit.model.fits_log_y:
                errors = fit.data.y.floats(rows) * np.expm1(-errors)
            total += float(errors @ errors)
        if total > fit.n * give_up_above * give_up_above:
            return np.inf
    return float(np.sqrt(total / fit.n))
