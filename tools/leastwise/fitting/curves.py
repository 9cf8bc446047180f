"""Exponential and power fits that minimise the error in y itself."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from leastwise.arithmetic.exact import SingularError, Vector, invert, ln, sandwich
from leastwise.data.column import Column, Floats
from leastwise.data.dataset import Dataset
from leastwise.fitting.fitted import Case, Fitted, Form, RowFit, Rows
from leastwise.fitting.linear import LinearFit, least_squares
from leastwise.formula.tree import Call, Input, Number, Operation, Unknown, times
from leastwise.formula.values import floats_of, value_at
from leastwise.model.choice import Model
from leastwise.model.scales import PLAIN
from leastwise.model.specification import Specification
from leastwise.model.terms import Term
from leastwise.problems import LeastwiseError

_POLISHING_STEPS = 30


@dataclass(frozen=True, eq=False)
class DirectFit(Fitted):
    start: LinearFit

    @property
    def terms(self) -> list[Term]:
        return [Term(unknown="a"), Term(unknown="b")]

    @property
    def x_origin(self) -> Fraction:
        return self.start.x_origin

    def scaled_at(self, case: Case) -> Fraction:
        return value_at(self.form().expression, case)

    def gradient_at(self, case: Case) -> Vector:
        y, moved = self.scaled_at(case), value_at(self.start.design.axes[0].expression, case) - self.x_origin
        return [y / self.solution[0], y * moved]

    def gradients(self, rows: Rows) -> Floats:
        y = floats_of(self.form().expression, [self.data.x.floats(rows)])
        moved = self.start.design.axes[0].column.shifted(-self.x_origin).floats(rows)
        return np.stack([y / float(self.solution[0]), y * moved])

    def row_fit(self, rows: Rows) -> RowFit:
        gradients = self.gradients(rows)
        errors = self.data.y.floats(rows) - gradients[0] * float(self.solution[0])
        leverages = np.einsum("ij,ij->j", np.array(self.inverse, dtype=float) @ gradients, gradients)
        return RowFit(errors / float(self.residual_unit or math.inf), np.maximum(1 - leverages, 0))

    def form(self, held: Mapping[int, Fraction] | None = None, shifted: bool = False) -> Form:
        assert self.specification.curve
        return Form(self.specification.curve, dict(zip("ab", self.solution, strict=True)))

    def refit(self, data: Dataset, weights: Column | None) -> Fitted:
        return fit_curve(data, self.model, self.start.specification, weights)


def fit_curve(data: Dataset, model: Model, specification: Specification, weights: Column | None) -> Fitted:
    from scipy import optimize

    if specification.curve is not None or weights or data.several:
        raise LeastwiseError("invalid_arguments", "not_linear")
    start = least_squares(data, replace(model, method="log"), specification, None)
    # In units of the largest y, so that nothing depends on the person's units.
    unit, axis = data.y.high, start.design.axes[0]
    y, design = data.y.floats() / float(unit), start.design.floats(slice(None)).T

    def heights(curve: Floats) -> Floats:
        return np.exp(np.minimum(design @ curve, 300))

    def slopes(curve: Floats) -> Floats:
        return design * heights(curve)[:, None]

    def step_from(curve: Floats) -> Floats:
        return np.asarray(np.linalg.lstsq(slopes(curve), y - heights(curve))[0], dtype=np.float64)

    curve = np.array([float(start.curve[0] - ln(unit)), float(start.curve[1])])
    found = optimize.least_squares(lambda c: heights(c) - y, curve, slopes, method="lm", xtol=1e-15, ftol=1e-15)
    curve, step = found.x, step_from(found.x)
    # The search stops once the error is flat, half the digits short; Gauss-Newton steps supply the rest.
    for _ in range(_POLISHING_STEPS):
        if np.abs(following := step_from(curve + step)).max() >= np.abs(step).max():
            break
        curve, step = curve + step, following
    ran_away = (design @ curve).max() > math.log(len(y)) + 1
    if ran_away or not found.success or np.abs(step).max() > 1e-5 * (1 + np.abs(curve).max()):
        raise LeastwiseError("no_convergence", "no_convergence")
    b = Fraction(curve[1]) / axis.radius
    a = unit * Fraction(math.exp(min(Fraction(curve[0]) + b * (start.x_origin - axis.centre), Fraction(700))))
    moved = Operation("-", Input(0), Number(start.x_origin)) if start.x_origin else Input(0)
    is_power = axis.expression != Input(0)
    growth = Operation("^", Input(0), Unknown("b")) if is_power else Call("exp", times(Unknown("b"), moved))
    change = [[1 / a, Fraction(0)], [axis.centre - start.x_origin, axis.radius]]
    gram = [[Fraction(entry) * unit**2 for entry in row] for row in slopes(curve).T @ slopes(curve)]
    try:
        inverse = invert(sandwich(change, gram))
    except SingularError:
        raise LeastwiseError("no_convergence", "no_convergence") from None
    error = Fraction(float(np.sum((y - heights(curve)) ** 2))) * unit**2 if start.squared_error else Fraction(0)
    variation = Fraction(float(np.var(y))) * len(y) * unit**2
    curved = Specification(PLAIN, curve=times(Unknown("a"), growth))
    return DirectFit(data, model, curved, None, [a, b], inverse, error, variation, start)
