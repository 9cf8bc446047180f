"""Whether the scatter is wider in some places than in others."""

import numpy as np

from leastwise.arithmetic.distributions import chi_square_tail
from leastwise.data.column import Floats, Integers
from leastwise.fitting.axes import axis_of
from leastwise.fitting.fitted import Fitted
from leastwise.fitting.rows import sample_of
from leastwise.formula.tree import Input
from leastwise.infer.checks.verdict import ALARM, LEAST_SHARE, Check, firmness, unfit_for, verdict
from leastwise.infer.findings import Finding
from leastwise.infer.weighting import best_weights

_ROWS_A_GROUP = 5  # with fewer, a group's residuals mirror one another, and seem to share a scatter of their own


def _suspects(fit: Fitted, rows: Integers) -> tuple[Floats, int]:
    """What the scatter may follow, with a constant; and how many separate residuals there are to judge by."""
    is_grouped = any(term.groupings for term in fit.terms)
    if is_grouped and len(rows) < _ROWS_A_GROUP * len(fit.solution):
        fitted = fit.scaled_rows(rows)
        return np.stack([np.ones(len(rows)), fitted - fitted.mean()]), len(rows) - len(fit.solution)
    return np.vstack([np.ones(len(rows)), fit.gradients(rows)]), len(rows)


def uneven_spread(fit: Fitted) -> Check:
    """Koenker's test: do the model's terms predict the squared residuals?"""
    if unfit := unfit_for("uneven_spread", fit):
        return unfit
    rows = sample_of(fit.n)
    squares = fit.whitened_errors(rows) ** 2
    squares -= squares.mean()
    lines, count = _suspects(fit, rows)
    lines /= np.linalg.norm(lines, axis=1, keepdims=True).clip(min=1e-300)
    slopes, _, rank, _ = np.linalg.lstsq(lines @ lines.T, sums := lines @ squares, rcond=1e-13)
    total = float(squares @ squares)
    share = min(float(slopes @ sums) / total, 1.0) if total > len(rows) * 1e-12 else 0.0
    p = chi_square_tail(count * share, int(rank) - 1) if rank > 1 else 1.0
    if p >= ALARM or share < LEAST_SHARE:
        return verdict("uneven_spread")
    if fit.data.several or fit.specification.grouped:
        trend = "varies"
    else:
        trend = "grows" if axis_of(fit.data, Input(0)).positions(rows) @ squares > 0 else "shrinks"
    rule = best_weights(fit)
    advice = ("weights",) if rule and rule != fit.model.weights else ()
    finding = Finding("uneven_spread", "caution", (firmness(p)[1], trend, *advice), {"rule": rule})
    return verdict("uneven_spread", finding)
