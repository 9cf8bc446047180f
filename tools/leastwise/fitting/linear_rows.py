"""Each row's residual and leverage in a linear fit: in floats, and exactly wherever floats would lose their digits."""

from fractions import Fraction

import numpy as np

from leastwise.arithmetic.exact import Matrix, Vector, mean_of, over_one_denominator, root
from leastwise.data.column import Column, Floats
from leastwise.fitting.axes import Axis
from leastwise.fitting.design import Design
from leastwise.fitting.fitted import RowFit, Rows

_MOST_CANCELLATION = 10**8  # leaves half of a float's digits
_LEAST_SLACK = 1e-5


class RowEvaluator:
    def __init__(
        self, design: Design, response: Axis, weights: Column | None, curve: Vector, leverages: Matrix, unit: Fraction
    ) -> None:
        self.design, self.response, self.weights, self.leverages = design, response, weights, leverages
        # Weights count in their own mean, so that their units cannot upset the floats.
        self._mean_weight = mean_of(weights) if weights else Fraction(1)
        per_unit = root(self._mean_weight) / unit if unit else Fraction(0)
        about_centre = [curve[0] - response.centre, *curve[1:]]
        # A residual is these multipliers times the basis and the response's position.
        self._multipliers = [*(-part * per_unit for part in about_centre), response.radius * per_unit]
        largest = max(
            *map(abs, self._multipliers), *(abs(row[i]) * self._mean_weight for i, row in enumerate(leverages))
        )
        self._floats_suffice = largest * 2 < _MOST_CANCELLATION
        if self._floats_suffice:
            self._float_multipliers = np.array(self._multipliers, dtype=float)
            self._float_leverages = np.array(leverages, dtype=float) * float(self._mean_weight)

    def __call__(self, rows: Rows) -> RowFit:
        if not self._floats_suffice:
            return self._exact(rows)
        basis, multipliers = self.design.floats(rows), self._float_multipliers
        residuals = multipliers[:-1] @ basis + multipliers[-1] * self.response.positions(rows)
        leverages = np.einsum("ij,ij->j", self._float_leverages @ basis, basis)
        if self.weights:
            shares = self._shares(self.weights, rows)
            residuals, leverages = residuals * np.sqrt(shares), leverages * shares
        slack = 1 - leverages
        if len(doubtful := np.flatnonzero(slack < _LEAST_SLACK)):
            exact = self._exact(
                rows.indices(self.design.n)[0] + doubtful if isinstance(rows, slice) else rows[doubtful]
            )
            residuals[doubtful], slack[doubtful] = exact.residuals, exact.slack
        return RowFit(residuals, slack)

    def _shares(self, weights: Column, rows: Rows) -> Floats:
        return Column(weights.integers, weights.step / self._mean_weight).floats(rows)

    def _exact(self, rows: Rows) -> RowFit:
        reaches = self.design.reaches
        columns = np.array([*self.design.integers(rows), self.response.integers(rows)], dtype=object)
        multipliers = [m / reach for m, reach in zip(self._multipliers, [*reaches, self.response.reach], strict=True)]
        (whole_multipliers,), denominator = over_one_denominator([multipliers])
        residuals = (np.array(whole_multipliers, dtype=object) @ columns / denominator).astype(np.float64)
        step = self.weights.step if self.weights else 1
        form = [[self.leverages[i][j] * step / (a * b) for j, b in enumerate(reaches)] for i, a in enumerate(reaches)]
        whole_form, denominator = over_one_denominator(form)
        leverages = (np.array(whole_form, dtype=object) @ columns[:-1] * columns[:-1]).sum(axis=0)
        if self.weights:
            residuals *= np.sqrt(self._shares(self.weights, rows))
            leverages *= self.weights.integers[rows].astype(object)
        slack = ((denominator - leverages) / denominator).astype(np.float64)
        # An inverse that was worked in long decimals leaves this much of a zero.
        return RowFit(residuals, np.where(slack > 1e-45, slack, 0))
