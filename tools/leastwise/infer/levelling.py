"""Curves that level off: which suits the data, and the offer of one where a line runs to an impossible value."""

from collections.abc import Iterator
from contextlib import suppress

from leastwise.data.dataset import Dataset
from leastwise.fitting.fitted import Case, Fitted
from leastwise.fitting.methods import fit_model
from leastwise.fitting.rows import left_out_error
from leastwise.fitting.search.mirrors import origin_of
from leastwise.infer.effects import joint_test
from leastwise.infer.findings import Finding
from leastwise.infer.plausibility import impossible_y
from leastwise.memo import remembered
from leastwise.model.choice import FAMILIES, Model
from leastwise.problems import LeastwiseError

_SPARE_ROWS = 3
_MOST_ROWS_UNASKED = 200_000
_HINT_OF_A_BEND = 0.25
_AS_WELL = 1.1  # times the line's error
_CLEARLY_BETTER = 0.7  # of the error of the plateau curve, which is what people mean unless they say more
_PLAINEST = "plateau"


@remembered
def settled_curve(data: Dataset, model: Model, confidence: float) -> Fitted | None:
    """The fit, if the data admits it with rows to spare, and pins it down."""
    with suppress(LeastwiseError):
        fit = fit_model(data, model)
        if fit.df >= _SPARE_ROWS and not fit.is_poorly_determined(confidence):
            return fit
    return None


def suiting(data: Dataset) -> list[str]:
    """The curves that level off, plainest first. One that starts from x = 0 means nothing for years or dates."""
    has_true_zero = data.x_variable.kind == "number" and not origin_of(float(data.x.low), float(data.x.high))
    names = [name for name, f in FAMILIES.items() if f.levels_off and (has_true_zero or f.least_x is None)]
    return sorted(names, key=lambda name: name != _PLAINEST)


def levelling_curves(data: Dataset, weights: str | None, confidence: float) -> Iterator[Fitted]:
    return filter(None, (settled_curve(data, Model.of(name, weights=weights), confidence) for name in suiting(data)))


def best_levelling(data: Dataset, weights: str | None, confidence: float) -> Model:
    def error(fit: Fitted) -> float:
        return left_out_error(fit) * (_CLEARLY_BETTER if fit.model.name == _PLAINEST else 1)

    best = min(levelling_curves(data, weights, confidence), key=error, default=None)
    return best.model if best else Model.of(_PLAINEST, weights=weights)


def offer_to_level_off(line: Fitted, case: Case, confidence: float) -> Iterator[Finding]:
    """For a line whose value at this case is impossible."""
    if not (line.specification.is_line and line.has_scatter) or line.data.several or line.n > _MOST_ROWS_UNASKED:
        return
    # Most lines show no bend at all, and then no curve could find where they level off.
    if line.df <= _SPARE_ROWS or not _may_bend(line):
        return
    for curve in levelling_curves(line.data, line.model.weights, confidence):
        is_possible = (y := curve.at(case)) is not None and not any(impossible_y(curve, y, None))
        if is_possible and left_out_error(curve) <= _AS_WELL * left_out_error(line):
            yield Finding("levels_off", "note", facts={"better": curve, "case": case, "value": y})
            return


@remembered
def _may_bend(line: Fitted) -> bool:
    """A cubic can follow both a slowing and an S, and its exact fit costs far less than a search."""
    try:
        cubic = fit_model(line.data, Model.of(degree=3, weights=line.model.weights))
    except LeastwiseError:
        return True
    return not cubic.squared_error or (joint_test(cubic, [2, 3]).p or 0) < _HINT_OF_A_BEND
