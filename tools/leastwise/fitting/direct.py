"""Exponential and power fits that minimise the error in y itself."""

import math
from dataclasses import replace
from fractions import Fraction

import numpy as np

from leastwise.arithmetic.exact import SingularError, dot, invert, ln, sandwich
from leastwise.data.column import Floats
from leastwise.data.dataset import Dataset
from leastwise.fitting.linear import Fit, least_squares
from leastwise.model.choice import Model
from leastwise.problems import LeastwiseError

_POLISHING_STEPS = 30


def fit_model(data: Dataset, model: Model) -> Fit:
    """Any model, by the method that it names."""
    start = least_squares(data, replace(model, method="log"))
    return _refine(start, model) if model.direct else start


def _refine(start: Fit, model: Model) -> Fit:
    from scipy import optimize

    # In units of the largest y, so that nothing depends on the person's units.
    unit = start.data.y.high
    y, design = start.data.y.floats() / float(unit), start.basis.floats(slice(None)).T

    def heights(curve: Floats) -> Floats:
        return np.exp(np.minimum(design @ curve, 300))

    def slopes(curve: Floats) -> Floats:
        return design * heights(curve)[:, None]

    def step_from(curve: Floats) -> Floats:
        return np.asarray(np.linalg.lstsq(slopes(curve), y - heights(curve))[0], dtype=np.float64)

    curve = np.array([float(start.curve[0] - ln(unit)), float(start.curve[1])])
    if start.squared_error:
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
    jacobian = slopes(curve)
    try:
        leverages = invert([[Fraction(entry) * unit**2 for entry in row] for row in jacobian.T @ jacobian])
    except SingularError:
        raise LeastwiseError("no_convergence", "no_convergence") from None
    if leverages[0][0] <= 0:
        raise LeastwiseError("no_convergence", "no_convergence")
    axis = start.basis.axes[0]
    to_terms = [[Fraction(1), -axis.centre / axis.radius], [Fraction(0), 1 / axis.radius]]
    exact_curve = [Fraction(curve[0]) + ln(unit), Fraction(curve[1])] if start.squared_error else start.curve
    return replace(
        start,
        model=model,
        curve=exact_curve,
        leverages=leverages,
        solution=[dot(row, exact_curve) for row in to_terms],
        inverse=sandwich(to_terms, leverages),
        squared_error=Fraction(float(np.sum((y - heights(curve)) ** 2))) * unit**2 * bool(start.squared_error),
        variation=Fraction(float(np.var(y))) * len(y) * unit**2,
    )
