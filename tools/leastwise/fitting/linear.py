"""Least squares in exact fractions, for every model that is linear in its coefficients."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from leastwise.arithmetic.exact import (
    Matrix,
    SingularError,
    Vector,
    dot,
    invert,
    inverts_exactly,
    root,
    sandwich,
    transpose,
)
from leastwise.data.column import Column
from leastwise.data.dataset import Dataset
from leastwise.fitting.axes import Axis, axis_of
from leastwise.fitting.design import Design
from leastwise.fitting.designed import DesignedFit
from leastwise.fitting.fitted import RowFit, Rows
from leastwise.fitting.linear_rows import RowEvaluator
from leastwise.formula.functions import LOGARITHMS
from leastwise.formula.tree import Call, Input, inputs_of
from leastwise.limits import LARGEST_EXPONENT
from leastwise.memo import remembered
from leastwise.model.choice import Model
from leastwise.model.specification import Specification
from leastwise.problems import LeastwiseError

_DUST = Fraction(1, 10**12)  # of y's spread: what rounded logarithms leave of an exact fit
_MOST_INFLATION = 10**22  # past this, rounded columns differ by their rounding alone


@dataclass(frozen=True, eq=False)
class LinearFit(DesignedFit):
    response: Axis
    moments: Matrix  # of the basis and the response's position
    matrix: Matrix  # the normal equations, in the model's own terms
    rhs: Vector
    from_zero: Fraction  # the squared error of the known part alone
    from_constant: Fraction  # and of the known part with a constant

    @property
    def x_origin(self) -> Fraction:
        """0, unless the multiplier would then be too large or small to hold."""
        is_exponential = self.specification.multiplies and self.specification.sole_base == Input(0)
        is_out_of_range = is_exponential and abs(self.solution[0]) > LARGEST_EXPONENT * math.log(10)
        return self.data.x.low if is_out_of_range else Fraction(0)

    def row_fit(self, rows: Rows) -> RowFit:
        return self._evaluator(rows)

    def refit(self, data: Dataset, weights: Column | None) -> "LinearFit":
        return least_squares(data, self.model, self.specification, weights)

    @cached_property
    def _evaluator(self) -> RowEvaluator:
        return RowEvaluator(self.design, self.response, self.weights, self.curve, self.leverages, self.residual_unit)

    @cached_property
    def is_exact(self) -> bool:
        return (
            self.design.is_exact and self.response.is_exact and self._has_exact_weights and inverts_exactly(self.matrix)
        )

    @property
    def _has_exact_weights(self) -> bool:
        rule = self.specification.weights
        return rule is None or (len(self.data.xs) not in inputs_of(rule) and axis_of(self.data, rule).is_exact)

    @property
    def is_simple(self) -> bool:
        """Whether it is a line in x or a logarithm of x, so that r is Pearson's."""
        base = self.specification.sole_base
        is_rising = isinstance(base, Input) or (isinstance(base, Call) and base.function in LOGARITHMS)
        return is_rising and len(self.curve) == 2

    def centred(self, i: int, j: int) -> Fraction:
        """The sum of products of two functions of the basis, about their means."""
        return self.moments[i][j] - self.moments[0][i] * self.moments[0][j] / self.moments[0][0]

    @cached_property
    def explained_share(self) -> Fraction | None:
        """For a line it is Pearson's, whether or not the line has a constant."""
        if not self.variation:
            return None
        if self.is_simple and self.squared_error:
            return self.centred(1, -1) ** 2 / (self.centred(1, 1) * self.centred(-1, -1))
        return max(1 - self.squared_error / self.variation, Fraction(0))

    @cached_property
    def r(self) -> Fraction | None:
        if self.explained_share is None:
            return None
        return root(self.explained_share) * (-1 if self.is_simple and self.centred(1, -1) < 0 else 1)

    @property
    def baseline(self) -> Fraction:
        return self.from_constant if self.is_centred else self.from_zero


def least_squares(data: Dataset, model: Model, specification: Specification, weights: Column | None) -> LinearFit:
    response = axis_of(data, specification.scale.of(Input(len(data.xs))))
    design = Design(data, specification.terms, specification.known)
    _admit(data, design)
    moments = _moments(data, design, response, weights)

    nothing = [Fraction(0)] * len(design.basis)
    pieces = [design.in_basis(piece) for piece in design.pieces]
    known = design.in_basis(design.known) if design.known else nothing
    wanted = [response.centre - known[0], *(-weight for weight in known[1:]), response.radius]
    *equations, y_sums = sandwich([*([*piece, Fraction(0)] for piece in pieces), wanted], moments)
    matrix, rhs, from_zero = [row[:-1] for row in equations], y_sums[:-1], y_sums[-1]

    inverse = _inverse(data, design, matrix)
    solution = [dot(row, rhs) for row in inverse]
    squared_error, total_weight = from_zero - dot(solution, rhs), moments[0][0]
    is_rounded = not (design.is_exact and response.is_exact)
    dust = _DUST if is_rounded else Fraction(0) if inverts_exactly(matrix) else _DUST**2
    if squared_error < total_weight * (dust * 2 * response.radius) ** 2:
        squared_error = Fraction(0)
    fit = LinearFit(
        data,
        model,
        specification,
        weights,
        solution,
        inverse,
        squared_error,
        variation=(moments[-1][-1] - moments[0][-1] ** 2 / total_weight) * response.radius**2,
        design=design,
        response=response,
        moments=moments,
        matrix=matrix,
        rhs=rhs,
        curve=[dot(row, solution) + fixed for row, fixed in zip(transpose(pieces), known, strict=True)],
        from_zero=from_zero,
        from_constant=from_zero - dot(moments[0], wanted) ** 2 / total_weight,
    )
    if not design.is_exact and max(row[i] for i, row in enumerate(fit.leverages)) * total_weight > _MOST_INFLATION:
        raise _dependent(data, design, len(pieces) - 1)
    return fit


def _moments(data: Dataset, design: Design, response: Axis, weights: Column | None) -> Matrix:
    """The one pass over the rows that a fit needs, kept because the checks and the comparison try the same models."""
    if weights is not None:
        return design.moments(response, weights)
    kept, key = _sums_of(data), (response, *design.basis)
    if key not in kept:
        kept[key] = design.moments(response, None)
    return kept[key]


@remembered
def _sums_of(data: Dataset) -> dict[tuple[object, ...], Matrix]:
    return {}


def _inverse(data: Dataset, design: Design, matrix: Matrix) -> Matrix:
    try:
        return invert(matrix)
    except SingularError as singular:
        raise _dependent(data, design, singular.index) from None


def _dependent(data: Dataset, design: Design, index: int) -> LeastwiseError:
    term = design.pieces[index].term
    if term.unknown:
        return LeastwiseError("dependent_predictors", "dependent_unknown", name=term.unknown)
    name = " × ".join(data.x_variables[place].label for place in term.inputs)
    reason = "dependent_interaction" if term.groupings and len(term.factors) > 1 else "dependent_predictor"
    return LeastwiseError("dependent_predictors", reason, name=name)


def _admit(data: Dataset, design: Design) -> None:
    needed = len(design.pieces)
    if data.n < needed:
        raise LeastwiseError("too_few_points", "too_few_points", needed=needed, n=data.n)
    if data.several or design.groups or needed < 2:
        return
    # At x = 0, powers with no constant beside them are all zero.
    has_zeros = all(isinstance(axis.expression, Input) for piece in design.pieces for axis, _ in piece.product.powers)
    x = (
        data.x.take(~data.x.matches(Fraction(0)))
        if has_zeros and all(p.product.powers for p in design.pieces)
        else data.x
    )
    if (count := x.distinct(needed)) < needed:
        raise LeastwiseError(
            "too_few_points", "too_few_distinct", name=data.x_variable.label, needed=needed, count=count
        )
