"""The scenes that show a fit."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import product

import numpy as np

from leastwise.arithmetic.exact import to_float
from leastwise.data.column import Floats, chunks
from leastwise.data.dataset import Dataset
from leastwise.document.scene import LARGEST, Curve, Group, Ruler, Scene
from leastwise.fitting.fitted import Case, Fitted
from leastwise.fitting.rows import fitted_and_errors
from leastwise.infer.analysis import Analysis, Comparison
from leastwise.infer.effects import typical_case, with_value
from leastwise.infer.estimates import Estimate
from leastwise.memo import remembered
from leastwise.model.scales import Interval
from leastwise.render.amounts import Amounts
from leastwise.render.voice import model_name, voice_of
from leastwise_prompts import say

_SAMPLES = 60
_MOST_GROUPS = 12
_GRID = 400  # points that share a cell of this grid look like one


def _ruler(amounts: Amounts) -> Ruler:
    variable = amounts.variable
    if variable.kind != "number":
        return Ruler(variable.name, kind=variable.kind, origin=variable.origin, levels=variable.levels)
    return Ruler(variable.name, kind="year" if amounts.is_year else "count" if amounts.is_whole else "number")


def _thinned(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """One point for each occupied cell, so that a stray point among a million is still drawn."""
    if len(x) <= 2000:
        return x, y
    holders = np.full((_GRID + 1) ** 2, -1)
    scales = [(values.min(), _GRID / (np.ptp(values) or 1)) for values in (x, y)]
    for rows in chunks(len(x)):
        across, up = (((v[rows] - low) * scale).astype(int) for v, (low, scale) in zip((x, y), scales, strict=True))
        holders[across * (_GRID + 1) + up] = np.arange(rows.start, rows.start + len(across))
    kept = holders[holders >= 0]
    return x[kept], y[kept]


@remembered
def data_scene(data: Dataset, place: int = 0) -> Scene:
    """y against one predictor. Rows that a filter leaves out stay in view."""
    shown = [data, data.filtered_out] if data.filtered_out and data.filtered_out.n else [data]
    x_ends = [float(end) for rows in shown for end in (rows.xs[place].low, rows.xs[place].high)]
    y_ends = [float(end) for rows in shown for end in (rows.y.low, rows.y.high)]
    if data.x_variables[place].kind == "category":
        x_ends = [min(x_ends) - 0.4, max(x_ends) + 0.4]
    x = _ruler(Amounts(data.x_variables[place], data.xs[place])).around(x_ends)
    y = _ruler(Amounts(data.y_variable, data.y)).around(y_ends)
    used, *greyed = (_thinned(rows.xs[place].floats(), rows.y.floats()) for rows in shown)
    return Scene(
        x, y, used, covered=(float(data.xs[place].low), float(data.xs[place].high)), greyed=next(iter(greyed), None)
    )


def _floats(values: Sequence[Fraction | None]) -> Floats:
    return np.array([np.nan if (v := to_float(value)) is None or abs(v) > LARGEST else v for value in values])


def _samples(ruler: Ruler) -> list[Fraction]:
    return [Fraction(x) for x in np.linspace(ruler.low, ruler.high, _SAMPLES).tolist()]


def trace(name: str, ruler: Ruler, height: Callable[[Fraction], Fraction | None]) -> Curve:
    xs = _samples(ruler)
    return Curve(name, _floats(xs), _floats([height(x) for x in xs]))


def _curve(fit: Fitted, ruler: Ruler) -> Curve:
    return trace(model_name(fit.model), ruler, lambda x: fit.at((x,)))


def _flagged(analysis: Analysis) -> list[int]:
    return [analysis.data.index_of(row - 1) for row in sorted(analysis.flagged_rows)]


def _widened(ruler: Ruler, values: Sequence[float]) -> Ruler:
    outside = [value for value in values if value < ruler.low or value > ruler.high]
    margin = (ruler.high - ruler.low) / 22
    return ruler.around([ruler.low + margin, ruler.high - margin, *outside]) if outside else ruler


def fit_scene(analysis: Analysis, estimates: Sequence[Estimate] = ()) -> Scene:
    data, fit = analysis.data, analysis.fit
    if len(fit.numbers) == 1 and 1 < math.prod(map(len, fit.labels.values())) <= _MOST_GROUPS:
        return _groups_scene(analysis, estimates)
    if data.several:
        return _against_fitted(analysis, residuals=False)
    if fit.labels:
        means = [(float(level), float(fit.at((level,)) or 0)) for level in fit.labels[0]]
        return replace(data_scene(data), marks=means, covered=None)
    scene = data_scene(data)
    marks = [(float(e.case[0]), float(e.y)) for e in estimates if e.case and e.y is not None]
    x = _widened(scene.x, [mark[0] for mark in marks])
    curve = _curve(fit, x)
    within = (curve.x >= float(data.x.low)) & (curve.x <= float(data.x.high))
    heights = [*curve.y[within & np.isfinite(curve.y)].tolist(), *(mark[1] for mark in marks)]
    flagged = [(float(data.x[row]), float(data.y[row])) for row in _flagged(analysis)]
    scene = replace(scene, x=x, y=_widened(scene.y, heights), curves=[curve], flagged=flagged, marks=marks)
    if not fit.has_scatter:
        return scene
    bands = [analysis.bands((sample,)) for sample in _samples(x)]
    mean, single = (_edges(intervals) for intervals in zip(*bands, strict=True))
    return replace(scene, mean_band=mean, band=single)


def _groups_scene(analysis: Analysis, estimates: Sequence[Estimate]) -> Scene:
    data, fit, voice, (place,) = analysis.data, analysis.fit, voice_of(analysis.fit), analysis.fit.numbers
    scene = data_scene(data, place)
    marks = [(float(e.case[place]), float(e.y)) for e in estimates if e.case and e.y is not None]
    x, groups = _widened(scene.x, [mark[0] for mark in marks]), []
    for levels in product(*fit.labels.values()):
        held = dict(zip(fit.labels, levels, strict=True))
        members = np.flatnonzero(fit.members(held))
        if not len(members):
            continue
        case = tuple(held.get(other, value) for other, value in enumerate(typical_case(fit)))
        name = ", ".join(voice.xs[other].named(level) for other, level in held.items())
        points = _thinned(data.xs[place].floats(members), data.y.floats(members))
        # Each curve runs as far as its own rows do, and on to any estimate.
        reached = [float(e.case[place]) for e in estimates if e.case and all(e.case[p] == v for p, v in held.items())]
        extent = Ruler(name).around([points[0].min(), points[0].max(), *reached])
        groups.append(Group(name, points, trace(name, extent, partial(_height, fit, case, place))))
    flagged = [(float(data.xs[place][row]), float(data.y[row])) for row in _flagged(analysis)]
    y = _widened(scene.y, [mark[1] for mark in marks])
    return replace(scene, x=x, y=y, points=(np.empty(0), np.empty(0)), groups=groups, flagged=flagged, marks=marks)


def _height(fit: Fitted, case: Case, place: int, x: Fraction) -> Fraction | None:
    return fit.at(with_value(case, place, x))


def _edges(intervals: Sequence[Interval | None]) -> tuple[Floats, Floats]:
    low, high = zip(*(interval or (None, None) for interval in intervals), strict=True)
    return _floats(low), _floats(high)


def residual_scene(analysis: Analysis) -> Scene:
    return _against_fitted(analysis, residuals=True)


@remembered
def _against_fitted(analysis: Analysis, residuals: bool) -> Scene:
    """Residuals against x; with several predictors, residuals or observed values against fitted ones."""
    data, voice = analysis.data, voice_of(analysis.fit)
    fitted, errors = np.concatenate([fitted_and_errors(analysis.fit, rows) for rows in chunks(data.n)], axis=1)
    across, up = fitted if data.several else data.x.floats(), errors if residuals else data.y.floats()
    x = (
        Ruler(voice.say("sentences.plot.fitted")).around([across.min(), across.max()])
        if data.several
        else data_scene(data).x
    )
    if residuals:
        y = Ruler(voice.say("sentences.plot.residual")).around([-np.abs(up).max(), np.abs(up).max()])
    else:
        y = Ruler(voice.say("sentences.plot.observed")).around([up.min(), up.max()])
    ends = np.array([x.low, x.high])
    guide = Curve(say("sentences.plot.perfect"), ends, np.zeros(2) if residuals else ends)
    flagged = [(float(across[row]), float(up[row])) for row in _flagged(analysis)]
    return Scene(x, y, _thinned(across, up), [guide], flagged=flagged)


def comparison_scene(analysis: Analysis, comparison: Comparison) -> Scene:
    if comparison.far_x is None:
        return fit_scene(analysis)
    scene = data_scene(analysis.data)
    x = _widened(scene.x, [float(comparison.far_x)])
    ranked = sorted(comparison.candidates, key=lambda candidate: candidate is not comparison.recommended)
    curves = [_curve(candidate.fit, x) for candidate in ranked]
    # Room to see the curves part, without letting the wildest one flatten the data.
    room = scene.y.high - scene.y.low
    ends = [float(np.clip(curve.y[-1], scene.y.low - room, scene.y.high + room)) for curve in curves]
    return replace(scene, x=x, y=_widened(scene.y, [end for end in ends if math.isfinite(end)]), curves=curves)


def guess_scene(data: Dataset, constant: Fraction, slope: Fraction) -> Scene:
    scene = data_scene(data)
    return replace(scene, curves=[trace("", scene.x, lambda x: constant + slope * x)], covered=None, show_errors=True)
