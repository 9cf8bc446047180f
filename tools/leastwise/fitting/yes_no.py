"""Logistic regression: the log-odds of a yes, as a sum of terms."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from statistics import NormalDist

import numpy as np

from leastwise.arithmetic.distributions import chi_square_tail
from leastwise.arithmetic.exact import Matrix, Vector, dot, mean_of, sandwich, to_float, transpose
from leastwise.data.column import Column, Floats, chunks
from leastwise.data.dataset import Dataset
from leastwise.data.outcomes import is_zero_or_one
from leastwise.fitting.design import Design
from leastwise.fitting.designed import DesignedFit, fractions_of, recombined
from leastwise.fitting.fitted import Case, RowFit, Rows
from leastwise.fitting.likelihood import Trials, chances, spreads
from leastwise.fitting.linear import least_squares
from leastwise.model.choice import Model
from leastwise.model.scales import PLAIN
from leastwise.model.specification import Specification
from leastwise.problems import LeastwiseError

_MOST_REFITS = 40  # of rows so near the divide that one Newton step may put them on the wrong side
_MOST_REFIT_CELLS = 30_000


@dataclass(frozen=True, eq=False)
class YesNoFit(DesignedFit):
    """`squared_error` is the deviance, and `variation` the deviance of one chance for all."""

    trials: Trials
    coordinates: Floats  # the coefficients of the trials' lines
    covariance: Floats  # of those
    to_solution: Floats  # from those to the model's own
    is_separated: bool

    def refit(self, data: Dataset, weights: Column | None) -> "YesNoFit":
        return fit_yes_no(data, self.model, self.specification, weights)

    def log_odds(self, rows: Rows) -> Floats:
        return self.coordinates @ self.trials.lines[:, rows]

    def _counts(self, rows: Rows) -> Floats | float:
        return 1.0 if self.trials.counts is None else self.trials.counts[rows]

    def whitened(self, lines: Floats, rows: Rows) -> Floats:
        return lines * np.sqrt(spreads(self.log_odds(rows)) * self._counts(rows))

    def _own_leverage(self, rows: Rows) -> Floats:
        """Of one case in each row."""
        lines = self.trials.lines[:, rows]
        return np.asarray(np.einsum("ij,ij->j", self.covariance @ lines, lines) * spreads(self.log_odds(rows)))

    def row_fit(self, rows: Rows) -> RowFit:
        """Pearson's residuals, whose variance is 1 already."""
        signs = self.trials.signs[rows]
        residuals = signs * np.exp(np.minimum(-signs * self.log_odds(rows) / 2, 100)) * np.sqrt(self._counts(rows))
        return RowFit(residuals, np.maximum(1 - self._own_leverage(rows) * self._counts(rows), 1e-12))

    def errors_in_y(self, rows: Rows, left_out: bool = False) -> Floats:
        signs = self.trials.signs[rows]
        return signs * chances(-signs * (self._left_out_log_odds(rows) if left_out else self.log_odds(rows)))

    def _left_out_log_odds(self, rows: Rows) -> Floats:
        """After one Newton step without the case."""
        log_odds, signs, leverage = self.log_odds(rows), self.trials.signs[rows], self._own_leverage(rows)
        return log_odds - signs * leverage / np.maximum(1 - leverage, 1e-12) / chances(signs * log_odds)

    @cached_property
    def guesses(self) -> Floats:
        """Each case's log-odds, when it is left out of the fit."""
        guesses = np.concatenate([self._left_out_log_odds(rows) for rows in chunks(self.n)])
        if self.trials.lines.size <= _MOST_REFIT_CELLS:
            doubts = np.abs(guesses - self.log_odds(slice(None))) / np.maximum(np.abs(guesses), 1e-12)
            for index in np.argsort(-doubts)[: min(int((doubts > 0.5).sum()), _MOST_REFITS)].tolist():
                guesses[index] = self._log_odds_without(index, guesses[index])
        return guesses

    @cached_property
    def share_right(self) -> Fraction:
        """How often the likelier outcome is then the true one."""
        is_right, counts = self.guesses * self.trials.signs > 0, self.trials.counts
        return Fraction(int(is_right.sum()), self.n) if counts is None else Fraction(counts @ is_right / counts.sum())

    def _log_odds_without(self, index: int, rough: float) -> float:
        counts = np.ones(self.n) if self.trials.counts is None else self.trials.counts.copy()
        counts[index] = max(counts[index] - 1, 0)
        others = replace(self.trials, counts=counts)
        try:
            peak = (not self.is_separated and others.likeliest(self.coordinates, settled=1e-10)) or others.penalised()
        except (np.linalg.LinAlgError, LeastwiseError):
            return rough
        return float(peak.coefficients @ others.lines[:, index])

    @cached_property
    def share_yes(self) -> Fraction:
        counts = self.trials.counts
        return mean_of(self.data.y) if counts is None else Fraction(counts @ (self.trials.signs > 0) / counts.sum())

    @property
    def share_commoner(self) -> Fraction:
        """How often always guessing the commoner outcome is right."""
        return max(self.share_yes, 1 - self.share_yes)

    @property
    def cases(self) -> Fraction:
        return self.n * mean_of(self.weights) if self.weights else Fraction(self.n)

    def gain_from(self, places: Sequence[int]) -> Fraction:
        """The likelihood ratio's chi-square."""
        constraints = self.to_solution[list(places)]
        free = np.linalg.svd(constraints / np.abs(constraints).max(axis=1, keepdims=True))[2][len(places) :]
        smaller = replace(self.trials, lines=free @ self.trials.lines)
        if not len(free):
            return max(Fraction(smaller.slope(np.zeros(0)).deviance) - self.squared_error, Fraction(0))
        # The last step's gain is counted without being taken, and on long data is then right to many digits.
        peak = smaller.likeliest(settled=0.1 if self.n > 100_000 else 1e-10) or smaller.penalised()
        return max(Fraction(peak.deviance) - self.squared_error, Fraction(0))

    def critical(self, confidence: float) -> Fraction:
        return Fraction(-NormalDist().inv_cdf((1 - confidence) / 2))

    def tail(self, f: Fraction, count: int = 1) -> float:
        return chi_square_tail(min(to_float(f * count) or 0.0, 1e300), count)

    def tail_of_gain(self, removed: float, count: int, variance: float, df: int) -> float:
        """The score test, since the variance is known."""
        return chi_square_tail(removed, count)

    def scatter_at(self, case: Case) -> None:
        """One new case is a yes or a no, and has no range."""

    @property
    def has_scatter(self) -> bool:
        return True

    @property
    def variance(self) -> Fraction:
        return Fraction(1)

    @property
    def residual_sd(self) -> None:
        return None

    @property
    def explained_share(self) -> None:
        return None

    @property
    def r_squared(self) -> None:
        return None

    @property
    def f(self) -> None:
        return None

    @property
    def baseline(self) -> Fraction:
        return self.variation if self.is_centred else self.cases * Fraction(2 * math.log(2))

    @property
    def chi_square(self) -> Fraction:
        return max(self.baseline - self.squared_error, Fraction(0))

    @property
    def p(self) -> float | None:
        return chi_square_tail(float(self.chi_square), self.model_df) if self.model_df else None


def fit_yes_no(data: Dataset, model: Model, specification: Specification, weights: Column | None) -> YesNoFit:
    if not is_zero_or_one(data.y):
        reason = "not_yes_or_no" if data.y.span else "one_outcome"
        raise LeastwiseError("outside_domain", reason, name=data.y_variable.label)
    design = Design(data, specification.terms)
    pieces = [design.in_basis(piece) for piece in design.pieces]
    in_basis, mixtures = recombined(pieces)
    signs = np.where(data.y.matches(Fraction(1)), 1.0, -1.0)
    trials = Trials(_lines(design, in_basis), signs, weights.floats() if weights else None)
    if len(in_basis) < len(pieces) or _nearly_dependent(trials.lines):
        # Least squares tells exactly which term is at fault.
        least_squares(data, model, replace(specification, scale=PLAIN), None)
        raise LeastwiseError("dependent_predictors", "nearly_dependent")
    likeliest = trials.likeliest()
    peak = likeliest or trials.penalised()
    covariance = np.linalg.inv(peak.information).astype(np.float64)
    to_solution, exact_covariance = transpose(mixtures), fractions_of((covariance + covariance.T) / 2)
    coordinates: Vector = [Fraction(value) for value in peak.coefficients.tolist()]
    return YesNoFit(
        data,
        model,
        specification,
        weights,
        solution=[dot(row, coordinates) for row in to_solution],
        inverse=sandwich(to_solution, exact_covariance),
        squared_error=Fraction(peak.deviance),
        variation=_deviance_of_one_chance(trials),
        design=design,
        curve=[dot(row, coordinates) for row in transpose(in_basis)],
        trials=trials,
        coordinates=peak.coefficients,
        covariance=covariance,
        to_solution=np.array(to_solution, dtype=float),
        is_separated=likeliest is None,
    )


def _lines(design: Design, in_basis: Matrix) -> Floats:
    lines, mixing = np.empty((len(in_basis), design.n)), np.array(in_basis, dtype=float)
    for rows in chunks(design.n):
        lines[:, rows] = mixing @ design.floats(rows)
    return lines


def _nearly_dependent(lines: Floats) -> bool:
    sums = lines @ lines.T
    sizes = np.sqrt(sums.diagonal()).clip(min=1e-300)
    return bool(np.linalg.eigvalsh(sums / np.outer(sizes, sizes))[0] < 1e-13)


def _deviance_of_one_chance(trials: Trials) -> Fraction:
    yeses, noes = (
        float(side.sum() if trials.counts is None else trials.counts @ side)
        for side in (trials.signs > 0, trials.signs < 0)
    )
    return Fraction(-2 * sum(count * math.log(count / (yeses + noes)) for count in (yeses, noes)))
