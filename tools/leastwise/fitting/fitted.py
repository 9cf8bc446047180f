"""What every way of fitting gives. Intervals, solving, checks, plots and prose are written against this alone."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np

from leastwise.arithmetic.distributions import f_tail, t_critical
from leastwise.arithmetic.exact import Matrix, Vector, inverse_form, mean_of, quadratic_form, root
from leastwise.data.column import Column, Floats, Integers, Mask
from leastwise.data.dataset import Dataset
from leastwise.formula.tree import Expression, filled_in
from leastwise.formula.values import floats_of, value_at
from leastwise.model.choice import Model
from leastwise.model.scales import PLAIN
from leastwise.model.specification import Specification
from leastwise.model.terms import Term

Case = Sequence[Fraction]  # a value of each predictor
Rows = slice | Integers
Ends = tuple[Fraction | None, Fraction | None]  # of an interval; None where it has none


@dataclass(frozen=True, eq=False)
class RowFit:
    """Weighted residuals in units of their root mean square. Slack is 1 − leverage, which keeps its digits near 1."""

    residuals: Floats
    slack: Floats


class Form(NamedTuple):
    """One way to write a fit on y's fitted scale. The numbers stand apart, so that they can be rounded."""

    template: Expression
    values: Mapping[str, Fraction]

    @property
    def expression(self) -> Expression:
        return filled_in(self.template, self.values)


class Gain(NamedTuple):
    """The squared error that so many coefficients remove."""

    error: Fraction
    df: int


class Polynomial(NamedTuple):
    """A fit along one predictor, where that is a polynomial in some position."""

    coefficients: Vector
    x_at: Callable[[Fraction], Fraction | None]  # the predictor's value at a position, if it can be held


@dataclass(frozen=True, eq=False)
class Fitted(ABC):
    """Errors and coefficients are on y's fitted scale, and weighted where there are weights."""

    data: Dataset
    model: Model
    specification: Specification
    weights: Column | None
    solution: Vector
    inverse: Matrix  # times the variance, the coefficients' covariance
    squared_error: Fraction
    variation: Fraction  # the squared error of the mean

    @property
    @abstractmethod
    def terms(self) -> list[Term]:
        """The term that each coefficient belongs to."""

    @abstractmethod
    def scaled_at(self, case: Case) -> Fraction:
        """Raises ArithmeticError where the model has no value, or none that can be held."""

    @abstractmethod
    def gradient_at(self, case: Case) -> Vector:
        """How `scaled_at` moves with the coefficients, in whichever coordinates `leverages` has."""

    @abstractmethod
    def gradients(self, rows: Rows) -> Floats:
        """The same for rows of the data, unweighted: a line of the result for each coordinate."""

    @abstractmethod
    def row_fit(self, rows: Rows) -> RowFit: ...

    @abstractmethod
    def form(self, held: Mapping[int, Fraction] | None = None, shifted: bool = False) -> Form:
        """With some predictors `held` at a value; `shifted` counts each x from its smallest, if the model allows."""

    @abstractmethod
    def refit(self, data: Dataset, weights: Column | None) -> "Fitted":
        """The same model on nearly the same rows."""

    def whitened(self, lines: Floats, rows: Rows) -> Floats:
        """Lines of values for these rows, transformed as the errors must be to be independent and equally scattered."""
        return lines * np.sqrt(self.weights.floats(rows)) if self.weights else lines

    def whitened_errors(self, rows: Rows) -> Floats:
        """The errors so transformed, in units of their root mean square."""
        return self.row_fit(rows).residuals

    def own_columns(self, rows: Rows) -> Floats:
        """Lines that span every way in which the fit could move, unweighted."""
        return self.gradients(rows)

    def scaled_rows(self, rows: Rows) -> Floats:
        """The fitted values of these rows, on the fitted scale."""
        columns = [x.floats(rows) for x in self.data.xs]
        return np.broadcast_to(floats_of(self.form().expression, columns), len(columns[0]))

    def errors_in_y(self, rows: Rows, left_out: bool = False) -> Floats:
        """In y's own units; if asked, of each row when predicted from the others, or infinite where it cannot be."""
        part = self.row_fit(rows)
        if left_out and not part.slack.all():
            return np.full(len(part.slack), np.inf)
        errors = (part.residuals / part.slack if left_out else part.residuals) * float(self.residual_unit)
        if self.weights:
            errors = errors / np.sqrt(self.weights.floats(rows))
        if (scale := self.specification.scale) == PLAIN:
            return errors
        y = self.data.y.floats(rows)
        fitted = floats_of(scale.forward, [y]) - errors
        fitted = floats_of(scale.backward, [fitted if scale.floor is None else np.maximum(fitted, float(scale.floor))])
        return np.where(errors == 0, 0, y - np.clip(fitted, -1e300, 1e300))

    def wald_gain(self, places: Sequence[int]) -> Fraction:
        """The squared error that these coefficients remove, going by their covariance."""
        covariance = [[self.inverse[i][j] for j in places] for i in places]
        return inverse_form(covariance, [self.solution[i] for i in places])

    def gain_from(self, places: Sequence[int]) -> Fraction:
        """The same, going by a fit without them. In least squares the two agree."""
        return self.wald_gain(places)

    def polynomial_in(self, place: int, case: Case) -> Polynomial | None:
        """Where there is one, solutions and turning points are exact. Otherwise they are searched for."""
        return None

    @property
    def labels(self) -> Mapping[int, list[Fraction]]:
        """The values of each predictor that only says which group a row is in."""
        return {}

    def members(self, held: Mapping[int, Fraction]) -> Mask:
        """Which rows are in the group that has these labels."""
        return np.asarray(np.logical_and.reduce([self.data.xs[place].matches(value) for place, value in held.items()]))

    @cached_property
    def numbers(self) -> list[int]:
        """The other predictors."""
        return [place for place in range(len(self.data.xs)) if place not in self.labels]

    @property
    def x_origin(self) -> Fraction:
        """Where an exponential starts counting x."""
        return Fraction(0)

    @property
    def leverages(self) -> Matrix:
        """`inverse`, in the coordinates of the gradients."""
        return self.inverse

    @property
    def is_exact(self) -> bool:
        """Whether `solution` is the true fractions."""
        return False

    @property
    def n(self) -> int:
        return self.data.n

    @property
    def df(self) -> int:
        return self.n - len(self.solution)

    @property
    def has_scatter(self) -> bool:
        """Whether anything is left to measure uncertainty by."""
        return self.df > 0 and self.squared_error > 0

    @cached_property
    def variance(self) -> Fraction:
        return self.squared_error / max(self.df, 1)

    @property
    def residual_sd(self) -> Fraction | None:
        return root(self.variance) if self.df else None

    @cached_property
    def residual_unit(self) -> Fraction:
        return root(self.squared_error / self.n)

    def critical(self, confidence: float) -> Fraction:
        """How many standard errors an interval reaches on each side."""
        return t_critical(confidence, self.df)

    def interval_of(self, index: int, confidence: float) -> Ends:
        """Of one coefficient, in a fit that has scatter."""
        margin = self.critical(confidence) * root(self.variance * self.inverse[index][index])
        return self.solution[index] - margin, self.solution[index] + margin

    def is_open(self, index: int, confidence: float) -> bool:
        """Whether the data leaves this coefficient without a bound."""
        return False

    def is_poorly_determined(self, confidence: float) -> bool:
        return False

    @property
    def group_gains(self) -> Mapping[Term, Gain]:
        """Where each group has its own curve: what that gains, as a whole and through each unknown."""
        return {}

    @property
    def least_x(self) -> Fraction | None:
        """Below this the model does not exist, whatever its equation gives."""
        return None

    def tail(self, f: Fraction, count: int = 1) -> float:
        """The p-value of a test of so many coefficients at once; for one, f is t²."""
        return f_tail(f, count, self.df)

    def tail_of_gain(self, removed: float, count: int, variance: float, df: int) -> float:
        """The p-value of so many more columns, from what they remove of the whitened errors and what they leave."""
        return f_tail(removed / count / variance, count, df)

    def at(self, case: Case) -> Fraction | None:
        """The fitted y itself; None where it has no value, or is too large to hold."""
        try:
            return self.specification.scale.back(self.scaled_at(case))
        except ArithmeticError:
            return None

    def leverage(self, case: Case) -> Fraction:
        """Times the variance, the variance of `scaled_at`."""
        return quadratic_form(self.leverages, self.gradient_at(case))

    def scatter_at(self, case: Case) -> Fraction | None:
        """Times the variance, the variance of one new value: the reciprocal of the weight that it would have."""
        if (rule := self.specification.weights) is None:
            return 1 / mean_of(self.weights) if self.weights else Fraction(1)
        try:
            weight = value_at(rule, [*case, self.at(case) or Fraction(0)])
        except ArithmeticError:
            return None
        return 1 / weight if weight > 0 else None

    def shared_scatter(self, cases: Sequence[Case]) -> Floats:
        """The same for several new values, with their covariances."""
        return np.diag([float(self.scatter_at(case) or np.inf) for case in cases])

    @property
    def has_relative_errors(self) -> bool:
        """Whether small values of y are known more finely than large ones."""
        return self.specification.scale.is_logarithmic or self.weights is not None

    @cached_property
    def mean_y(self) -> Fraction:
        """The plain average of y itself."""
        return mean_of(self.data.y)

    @cached_property
    def explained_share(self) -> Fraction | None:
        """r², always about the mean."""
        return max(1 - self.squared_error / self.variation, Fraction(0)) if self.variation else None

    @property
    def r(self) -> Fraction | None:
        return None if self.explained_share is None else root(self.explained_share)

    @property
    def is_centred(self) -> bool:
        """Whether the fit is tested against the mean, and not against zero."""
        return True

    @property
    def baseline(self) -> Fraction:
        """The squared error of what the fit is tested against."""
        return self.variation

    @property
    def r_squared(self) -> Fraction | None:
        return 1 - self.squared_error / self.baseline if self.baseline else None

    @property
    def model_df(self) -> int:
        return len(self.solution) - 1 if self.is_centred else len(self.solution)

    @cached_property
    def f(self) -> Fraction | None:
        if not (self.has_scatter and self.model_df):
            return None
        return max(self.baseline - self.squared_error, Fraction(0)) / self.model_df / self.variance

    @cached_property
    def p(self) -> float | None:
        return None if self.f is None else self.tail(self.f, self.model_df)
