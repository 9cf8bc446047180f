"""Whether the scatter is wider in some places than in others."""

from leastwise.fitting.axes import axis_of
from leastwise.fitting.fitted import Fitted
from leastwise.fitting.rows import sample_of
from leastwise.formula.tree import Input
from leastwise.infer.checks.verdict import ALARM, LEAST_SHARE, Check, firmness, unfit_for, verdict
from leastwise.infer.findings import Finding
from leastwise.infer.weighting import best_weights, unevenness


def uneven_spread(fit: Fitted) -> Check:
    if unfit := unfit_for("uneven_spread", fit):
        return unfit
    if not (test := unevenness(fit)).is_clear(ALARM, LEAST_SHARE):
        return verdict("uneven_spread")
    if fit.data.several or fit.specification.grouped:
        trend = "varies"
    else:
        rows = sample_of(fit.n)
        squares = fit.whitened_errors(rows) ** 2
        trend = "grows" if axis_of(fit.data, Input(0)).positions(rows) @ (squares - squares.mean()) > 0 else "shrinks"
    rule = best_weights(fit)
    advice = ("weights",) if rule and rule != fit.model.weights else ()
    finding = Finding("uneven_spread", "caution", (firmness(test.p)[1], trend, *advice), {"rule": rule})
    return verdict("uneven_spread", finding)
