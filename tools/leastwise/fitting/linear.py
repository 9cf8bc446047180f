"""Least squares in exact fractions."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from weakref import WeakKeyDictionary

from leastwise.arithmetic.distributions import f_tail
from leastwise.arithmetic.exact import Matrix, SingularError, Vector, dot, invert, root, sandwich, transpose
from leastwise.data.dataset import Dataset
from leastwise.fitting.basis import Axis, Basis, mean_of
from leastwise.model.choice import Model
from leastwise.problems import LeastwiseError

# The one pass over the rows that a fit needs, kept because the checks and the comparison try the same models.
_MOMENTS: WeakKeyDictionary[Dataset, dict[tuple[int, bool, bool], Matrix]] = WeakKeyDictionary()
_LOG_DUST = Fraction(1, 10**12)


@dataclass(frozen=True, eq=False)
class Fit:
    """A fitted model. Its y is ln y wherever the model has a logarithm of y, unless a field says otherwise."""

    data: Dataset
    model: Model
    basis: Basis
    response: Axis
    moments: Matrix  # of the basis and the response's position
    matrix: Matrix  # the normal equations, in the model's own terms
    rhs: Vector
    solution: Vector
    inverse: Matrix  # times the variance, the coefficients' covariance
    curve: Vector  # the solution, in the basis
    leverages: Matrix  # the inverse, in the basis
    squared_error: Fraction  # in y itself for a direct fit, like `variation`
    variation: Fraction  # the squared error of the plain mean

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
    def mean_y(self) -> Fraction:
        """The plain average of y itself."""
        return mean_of(self.data.y)

    @cached_property
    def explained_share(self) -> Fraction | None:
        """r², always about the mean. For one predictor it is Pearson's, whether or not the line has a constant."""
        if not self.variation:
            return None
        if not self.is_simple or not self.squared_error:
            return max(1 - self.squared_error / self.variation, Fraction(0))
        return self.centred(1, -1) ** 2 / (self.centred(1, 1) * self.centred(-1, -1))

    @property
    def is_simple(self) -> bool:
        return len(self.curve) == 2 and not self.model.direct

    def centred(self, i: int, j: int) -> Fraction:
        return self.moments[i][j] - self.moments[0][i] * self.moments[0][j] / self.n

    @cached_property
    def r(self) -> Fraction | None:
        if self.explained_share is None:
            return None
        return root(self.explained_share) * (-1 if self.is_simple and self.centred(1, -1) < 0 else 1)

    @cached_property
    def _baseline(self) -> Fraction:
        """What the fit is tested against: the mean or, through the origin, zero."""
        return self.variation if self.model.intercept else self.variation + self.n * self.mean_y**2

    @property
    def r_squared(self) -> Fraction | None:
        return 1 - self.squared_error / self._baseline if self._baseline else None

    @property
    def model_df(self) -> int:
        return len(self.curve) - 1

    @cached_property
    def f(self) -> Fraction | None:
        if not self.has_scatter:
            return None
        return max(self._baseline - self.squared_error, Fraction(0)) / self.model_df / self.variance

    @cached_property
    def p(self) -> float | None:
        return None if self.f is None else f_tail(self.f, self.model_df, self.df)

    def scaled_at(self, case: Sequence[Fraction]) -> Fraction:
        return dot(self.curve, self.basis.at(case))

    def at(self, case: Sequence[Fraction]) -> Fraction | None:
        """The fitted y itself; None where it is too large to hold."""
        return self.response.unscaled(self.scaled_at(case))

    def leverage(self, case: Sequence[Fraction]) -> Fraction:
        point = self.basis.at(case)
        return dot(point, [dot(row, point) for row in self.leverages])


def least_squares(data: Dataset, model: Model) -> Fit:
    """The exact fit, through logarithms where the model has them."""
    _admit(data, model)
    basis = Basis(tuple(Axis(x, model.log_x) for x in data.xs), model.degree)
    response = Axis(data.y, model.log_y)
    known, shape = _MOMENTS.setdefault(data, {}), (model.degree, model.log_x, model.log_y)
    moments = known[shape] = known.get(shape) or basis.moments(response)
    terms = basis.terms()[not model.intercept :]
    y_term = [response.centre, *[Fraction(0)] * (len(moments) - 2), response.radius]
    *equations, y_sums = sandwich([*([*term, Fraction(0)] for term in terms), y_term], moments)
    matrix, rhs = [row[:-1] for row in equations], y_sums[:-1]
    try:
        inverse = invert(matrix)
    except SingularError as singular:
        name = data.x_variables[max(singular.index - model.intercept, 0) // model.degree].label
        raise LeastwiseError("dependent_predictors", "dependent_predictor", name=name) from None
    solution = [dot(row, rhs) for row in inverse]
    squared_error = y_sums[-1] - dot(solution, rhs)
    if not model.is_rational and squared_error < data.n * (_LOG_DUST * 2 * response.radius) ** 2:
        squared_error = Fraction(0)
    variation = (moments[-1][-1] - moments[0][-1] ** 2 / data.n) * response.radius**2
    back = transpose(terms)
    curve, leverages = [dot(row, solution) for row in back], sandwich(back, inverse)
    return Fit(
        data,
        model,
        basis,
        response,
        moments,
        matrix,
        rhs,
        solution,
        inverse,
        curve,
        leverages,
        squared_error,
        variation,
    )


def _admit(data: Dataset, model: Model) -> None:
    if data.several and not model.is_line:
        raise LeastwiseError("invalid_arguments", "several_need_linear", model=model.name)
    needed = max(len(data.xs) * model.degree + model.intercept, 2)
    if data.n < needed:
        raise LeastwiseError("too_few_points", "too_few_points", needed=needed, n=data.n)
    for variable, column in zip(data.x_variables, data.xs, strict=True):
        if not column.span:
            raise LeastwiseError("constant_x", "constant_x", name=variable.label)
    if model.degree > 1:
        x = data.x if model.intercept else data.x.take(~data.x.matches(Fraction(0)))
        if (count := x.distinct(needed)) < needed:
            facts = {"name": data.x_variable.label, "needed": needed, "count": count}
            raise LeastwiseError("too_few_points", "too_few_distinct", **facts)
    for logged, variable, column in ((model.log_x, data.x_variable, data.x), (model.log_y, data.y_variable, data.y)):
        if logged and column.low <= 0:
            index = int(column.beyond(Fraction(0), 1).argmin())
            reason = "log_of_negative" if column[index] else "log_of_zero"
            raise LeastwiseError(
                "outside_domain", reason, row=data.row_number(index), name=variable.label, model=model.name
            )
