"""What a plot shows, before it is drawn in characters or in pixels."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import lru_cache

import numpy as np

from leastwise.arithmetic.exact import to_float
from leastwise.data.column import Floats, chunks
from leastwise.data.dataset import Dataset
from leastwise.fitting.linear import Fit
from leastwise.fitting.rows import fitted_and_errors
from leastwise.infer.analysis import Analysis, Estimate
from leastwise.infer.inversion import Interval
from leastwise.render.amounts import Amounts
from leastwise.render.numbers import order_of, written
from leastwise.render.voice import model_name, voice_of
from leastwise_prompts import say

Point = tuple[float, float]
Range = tuple[float, float]

_SAMPLES = 60
_GRID = 400  # points that share a cell of this grid look like one
_LARGEST = 1e150


@dataclass(frozen=True)
class Ruler:
    title: str
    low: float
    high: float
    amounts: Amounts | None = None

    @classmethod
    def around(cls, title: str, values: Sequence[float], amounts: Amounts | None = None) -> "Ruler":
        low, high = max(min(values), -_LARGEST), min(max(values), _LARGEST)
        margin = max((high - low) * 0.05, abs(high) * 1e-12) if high > low else abs(high) * 0.1 or 1
        return cls(title, low - margin, high + margin, amounts)

    def ticks(self, most: int) -> list[tuple[float, str]]:
        low, high = Fraction(self.low), Fraction(self.high)
        rough = (high - low) / max(most, 1)
        step = next(size for k in (1, 2, 5, 10) if (size := k * Fraction(10) ** order_of(rough)) >= rough)
        if self.amounts and self.amounts.is_whole and high - low > 2:
            step = max(step, Fraction(1))
        return [(float(k * step), self._label(k * step)) for k in range(-(-low // step), high // step + 1)]

    def _label(self, value: Fraction) -> str:
        if self.amounts and (label := self.amounts.iso(value)):
            month, _, year = label.partition(" ")
            return label if self.amounts.variable.kind == "date" else f"{month[:3]} {year}".strip()
        return written(value, group=not (self.amounts and self.amounts.is_year))


@dataclass(frozen=True)
class Curve:
    name: str
    x: Floats
    y: Floats


@dataclass(frozen=True)
class Scene:
    x: Ruler
    y: Ruler
    points: tuple[Floats, Floats]
    curves: list[Curve] = field(default_factory=list)
    band: tuple[Floats, Floats] | None = None  # for a single value, along the first curve
    mean_band: tuple[Floats, Floats] | None = None
    flagged: list[Point] = field(default_factory=list)
    marks: list[Point] = field(default_factory=list)
    covered: Range | None = None  # beyond this, the curves are extrapolations
    show_errors: bool = False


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


@lru_cache(maxsize=1)
def data_scene(data: Dataset) -> Scene:
    x, y = _thinned(data.x.floats(), data.y.floats())
    rulers = [
        Ruler.around(variable.name, [float(column.low), float(column.high)], Amounts(variable, column))
        for variable, column in ((data.x_variable, data.x), (data.y_variable, data.y))
    ]
    return Scene(rulers[0], rulers[1], (x, y), covered=(float(data.x.low), float(data.x.high)))


def _floats(values: Sequence[Fraction | None]) -> Floats:
    return np.array([np.nan if (v := to_float(value)) is None or abs(v) > _LARGEST else v for value in values])


def _samples(ruler: Ruler, positive: bool) -> list[Fraction]:
    return [Fraction(x) for x in np.linspace(ruler.low, ruler.high, _SAMPLES).tolist() if x > 0 or not positive]


def trace(name: str, ruler: Ruler, height: Callable[[Fraction], Fraction | None], positive: bool = False) -> Curve:
    xs = _samples(ruler, positive)
    return Curve(name, _floats(xs), _floats([height(x) for x in xs]))


def _curve(fit: Fit, ruler: Ruler) -> Curve:
    return trace(model_name(fit.model), ruler, lambda x: fit.at((x,)), fit.model.log_x)


def _flagged(analysis: Analysis) -> list[int]:
    return [analysis.data.index_of(row - 1) for row in sorted(analysis.flagged_rows)]


def _widened(ruler: Ruler, values: Sequence[float]) -> Ruler:
    outside = [value for value in values if value < ruler.low or value > ruler.high]
    margin = (ruler.high - ruler.low) / 22
    return (
        Ruler.around(ruler.title, [ruler.low + margin, ruler.high - margin, *outside], ruler.amounts)
        if outside
        else ruler
    )


def fit_scene(analysis: Analysis, estimates: Sequence[Estimate] = ()) -> Scene:
    data, fit = analysis.data, analysis.fit
    if data.several:
        return _against_fitted(analysis, residuals=False)
    scene = data_scene(data)
    marks = [(float(e.case[0]), float(e.y)) for e in estimates if e.case and e.y is not None]
    x = _widened(scene.x, [mark[0] for mark in marks])
    curve = _curve(fit, x)
    within = (curve.x >= float(data.x.low)) & (curve.x <= float(data.x.high))
    heights = [*curve.y[within].tolist(), *(mark[1] for mark in marks)]
    flagged = [(float(data.x[row]), float(data.y[row])) for row in _flagged(analysis)]
    scene = replace(scene, x=x, y=_widened(scene.y, heights), curves=[curve], flagged=flagged, marks=marks)
    if not fit.has_scatter:
        return scene
    bands = [analysis.bands((sample,)) for sample in _samples(x, fit.model.log_x)]
    mean, single = (_edges(intervals) for intervals in zip(*bands, strict=True))
    return replace(scene, mean_band=mean, band=single)


def _edges(intervals: Sequence[Interval | None]) -> tuple[Floats, Floats]:
    low, high = zip(*(interval or (None, None) for interval in intervals), strict=True)
    return _floats(low), _floats(high)


def residual_scene(analysis: Analysis) -> Scene:
    return _against_fitted(analysis, residuals=True)


@lru_cache(maxsize=2)
def _against_fitted(analysis: Analysis, residuals: bool) -> Scene:
    """Residuals against x; with several predictors, residuals or observed values against fitted ones."""
    data, voice = analysis.data, voice_of(analysis.fit)
    fitted, errors = np.concatenate([fitted_and_errors(analysis.fit, rows) for rows in chunks(data.n)], axis=1)
    across, up = fitted if data.several else data.x.floats(), errors if residuals else data.y.floats()
    x = (
        Ruler.around(voice.say("sentences.plot.fitted"), [across.min(), across.max()])
        if data.several
        else data_scene(data).x
    )
    if residuals:
        y = Ruler.around(voice.say("sentences.plot.residual"), [-np.abs(up).max(), np.abs(up).max()])
    else:
        y = Ruler.around(voice.say("sentences.plot.observed"), [up.min(), up.max()])
    ends = np.array([x.low, x.high])
    guide = Curve(say("sentences.plot.perfect"), ends, np.zeros(2) if residuals else ends)
    flagged = [(float(across[row]), float(up[row])) for row in _flagged(analysis)]
    return Scene(x, y, _thinned(across, up), [guide], flagged=flagged)


def comparison_scene(analysis: Analysis) -> Scene:
    comparison = analysis.comparison
    if comparison.far_x is None:
        return fit_scene(analysis)
    scene = data_scene(analysis.data)
    x = _widened(scene.x, [float(comparison.far_x)])
    ranked = sorted(comparison.candidates, key=lambda candidate: candidate is not comparison.recommended)
    curves = [_curve(candidate.fit, x) for candidate in ranked]
    # Room to see the curves part, without letting the wildest one flatten the data.
    room = scene.y.high - scene.y.low
    ends = [float(np.clip(curve.y[-1], scene.y.low - room, scene.y.high + room)) for curve in curves]
    return replace(scene, x=x, y=_widened(scene.y, ends), curves=curves)


def guess_scene(data: Dataset, constant: Fraction, slope: Fraction) -> Scene:
    scene = data_scene(data)
    return replace(scene, curves=[trace("", scene.x, lambda x: constant + slope * x)], covered=None, show_errors=True)
