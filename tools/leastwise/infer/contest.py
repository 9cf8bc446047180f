"""Which shape predicts best, for one number x: the line, a curve, or a trend with seasons."""

import math
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from leastwise.data.column import Column
from leastwise.data.dataset import Dataset
from leastwise.fitting.fitted import Fitted
from leastwise.fitting.methods import fit_model
from leastwise.fitting.rows import left_out_error, sample_of
from leastwise.formula.tokens import quoted
from leastwise.infer.choosing import has_seasons
from leastwise.infer.compare import Candidate, best_first
from leastwise.infer.levelling import levelling_curves
from leastwise.memo import remembered
from leastwise.model.choice import FAMILIES, LINE, SEASONAL, YES_NO, Model
from leastwise.problems import LeastwiseError
from leastwise.progress import advance

CURVES = tuple(Model.of(name) for name, family in FAMILIES.items() if family.is_compared)
_WORTH_IT = 0.9  # what more unknowns must cut the error to
_AS_GOOD = 0.98  # a curve that comes no nearer than this has only tied with the line

_WIDE = 100  # the 90th percentile over the 10th
_ROWS_TO_BE_WIDE = 12  # with fewer, one typo can set the 90th percentile
_FAR_BETTER_IN_LOGS = 0.7  # of the best line's error
_SETTLED_AT = 0.95  # the confidence at which an iterated curve's unknowns must be pinned down
_ENOUGH_ROWS = 2000  # to tell shapes apart
_RULES = ("1/x", "1/x^2", "1/y", "1/y^2")


@dataclass(frozen=True)
class Contest:
    candidates: list[Candidate]  # best first
    line: Candidate
    winner: Candidate  # the best, once more unknowns have paid their way
    refused: tuple[Model, ...]
    in_logs: bool  # the errors are those of ln y


@remembered
def sampled(data: Dataset) -> Dataset:
    return data if data.n <= _ENOUGH_ROWS else data.taken(sample_of(data.n, _ENOUGH_ROWS))


def is_wide(column: Column) -> bool:
    """Whether it spans so many sizes that its largest row would decide everything."""
    if column.low <= 0 or column.high <= _WIDE * column.low:
        return False
    low, high = np.quantile(column.floats(sample_of(len(column))), [0.1, 0.9])
    return bool(high > _WIDE * low)


def is_wide_throughout(column: Column) -> bool:
    return len(column) >= _ROWS_TO_BE_WIDE and is_wide(column)


@remembered
def contest(data: Dataset, in_use: Model, searches: bool) -> Contest:
    """The curves that level off take a search, and ten times as long as all the others."""
    in_logs, fits, refused = is_wide(data.y), [], []
    rivals = _rivals(data, in_use)
    for place, model in enumerate(rivals):
        advance("searching", place / len(rivals))
        try:
            fit = fit_model(data, model)
        except LeastwiseError:
            if model == rivals[0]:
                raise
            refused.append(model)
        else:
            fits.append(fit)
    if searches and in_use.name != YES_NO:
        known = {_shape(fit.model) for fit in fits}
        fits += [fit for fit in levelling_curves(data, in_use.weights, _SETTLED_AT) if _shape(fit.model) not in known]
    line, *others = (Candidate(fit, left_out_error(fit, in_logs=in_logs)) for fit in fits)
    if in_logs and not in_use.weights:
        line = min([line, *_weighted_lines(data)], key=lambda candidate: candidate.error)
    return Contest(best_first([line, *others]), line, _winner(line, others, in_logs), tuple(refused), in_logs)


def _rivals(data: Dataset, in_use: Model) -> list[Model]:
    """The line comes first."""
    if in_use.name == YES_NO:
        x, y = (quoted(variable.name) for variable in data.variables)
        formulas = [f"{y} ~ {x} + I({x}^2)", f"{y} ~ log({x})"] if data.x_variable.kind == "number" else []
        rivals = [Model(YES_NO, formula=formula, weights=in_use.weights) for formula in [None, *formulas]]
    else:
        rivals = [replace(model, weights=_weights_for(model, data, in_use)) for model in (LINE, *CURVES)]
        if has_seasons(data, rivals[0]):
            rivals.append(replace(rivals[0], name=SEASONAL))
    return rivals if _shape(in_use) in map(_shape, rivals) else [*rivals, in_use]


def _weights_for(rival: Model, data: Dataset, in_use: Model) -> str | None:
    """Logarithms already even out the scatter that a rule is for."""
    is_rule = data.weights is None
    return None if is_rule and FAMILIES[rival.name].scale != "plain" else in_use.weights


def _shape(model: Model) -> Model:
    is_polynomial = model.name in ("linear", "quadratic", "polynomial")
    return replace(model, name="polynomial" if is_polynomial else model.name, method="log")


def _weighted_lines(data: Dataset) -> list[Candidate]:
    lines = []
    for rule in _RULES if data.x_variable.kind == "number" and data.x.low > 0 else _RULES[2:]:
        with suppress(LeastwiseError):
            fit = fit_model(data, replace(LINE, weights=rule))
            lines.append(Candidate(fit, left_out_error(fit, in_logs=True)))
    return lines


def _winner(line: Candidate, others: list[Candidate], in_logs: bool) -> Candidate:
    winner = line
    for size in sorted({len(candidate.fit.solution) for candidate in others}):
        best = best_first(candidate for candidate in others if len(candidate.fit.solution) == size)[0]
        must_pay = size > len(winner.fit.solution) or (in_logs and winner is line)
        if best.error < winner.error * (_WORTH_IT if must_pay else _AS_GOOD if winner is line else 1):
            winner = best
    return winner


def as_good(held: Contest) -> list[Candidate]:
    """The other curves that are no larger than the winner, and that it does not beat by a tenth."""
    size, error = len(held.winner.fit.solution), min(held.winner.error / _WORTH_IT, held.line.error * _AS_GOOD)
    return [c for c in held.candidates if c is not held.winner and len(c.fit.solution) <= size and c.error < error]


def _closest(data: Dataset, in_logs: bool, error_at_most: float = math.inf) -> Fitted | None:
    best = None
    for model in sorted(CURVES, key=lambda curve: curve.degree):
        with suppress(LeastwiseError):
            fit = fit_model(data, model)
            error = left_out_error(fit, error_at_most, in_logs)
            if error < error_at_most or (error == error_at_most < math.inf and best is None):
                best, error_at_most = fit, error
    return best


def far_better_than_line(line: Fitted) -> bool:
    """Whether some curve's error is at most a fifth of the line's, or a tenth at four points."""
    data = sampled(line.data)
    with suppress(LeastwiseError):
        error = left_out_error(line if data is line.data and line.is_centred else fit_model(data, LINE))
        return _closest(data, False, error / (5 if data.n > 4 else 10)) is not None
    return False


def far_better_in_logs(line: Fitted) -> Fitted | None:
    """Where y is wide, its largest rows decide every test, and a bend shows only in the errors of ln y."""
    data = line.data
    if not line.specification.is_line or line.weights or data.several or not is_wide_throughout(data.y):
        return None
    with suppress(LeastwiseError):
        held = contest(sampled(data), line.model, False)
        if held.winner.error < _FAR_BETTER_IN_LOGS * held.line.error < math.inf:
            return fit_model(data, held.winner.fit.model)
    return None


def closest_curve(fit: Fitted, searches: bool) -> Fitted | None:
    """The best other shape, on all the rows."""
    with suppress(LeastwiseError):
        ranked = contest(sampled(fit.data), fit.model, searches).candidates
        curves = [c for c in ranked if not c.fit.specification.is_line and c.fit.model != fit.model]
        best = next((c.fit for c in curves if c.error < math.inf), None)
        return best and (best if best.data is fit.data else fit_model(fit.data, best.model))
    return None


def with_seasons(fit: Fitted) -> Fitted | None:
    """A trend and seasons, with the same other predictors."""
    with suppress(LeastwiseError):
        return fit_model(fit.data, Model(SEASONAL, weights=fit.model.weights if fit.data.weights else None))
    return None
