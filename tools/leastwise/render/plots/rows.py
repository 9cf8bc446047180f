"""Rows as points, and replicates as means with error bars."""

import numpy as np

from leastwise.arithmetic.distributions import t_critical
from leastwise.data.column import Floats, Integers, chunks
from leastwise.data.dataset import Dataset
from leastwise.document.numbers import level_text
from leastwise.document.ruler import Ruler
from leastwise.document.scene import NO_POINTS, ErrorBars, Points, Scene
from leastwise.fitting.fitted import Fitted
from leastwise.memo import remembered
from leastwise.render.plots.rulers import rulers
from leastwise.render.plots.settings import AS_IT_COMES, PlotSettings, Spread
from leastwise_prompts import say

_MOST_POINTS = 2000
MOST_MEANS = 500
_GRID = 400  # points that share a cell of this grid look like one
_GOLDEN = 0.6180339887


def points_of(data: Dataset, x: Floats, y: Floats, frame: tuple[Ruler, Ruler], among: Integers | None = None) -> Points:
    """x and y have a value for every row. Long data keeps a point for each occupied cell, so a stray one is drawn."""
    kept = np.arange(len(x)) if among is None and len(x) <= _MOST_POINTS else among
    if kept is None or len(kept) > _MOST_POINTS:
        holders = np.full((_GRID + 1) ** 2, -1)
        for part in chunks(len(x) if kept is None else len(kept)):
            rows = np.arange(part.start, min(part.stop, len(x))) if kept is None else kept[part]
            across, up = (_cells(ruler, values[rows]) for ruler, values in zip(frame, (x, y), strict=True))
            holders[across * (_GRID + 1) + up] = rows
        kept = np.sort(holders[holders >= 0])
    return Points(x[kept], y[kept], 1 + (kept if data.source_rows is None else data.source_rows[kept]))


def _cells(ruler: Ruler, values: Floats) -> Integers:
    return (np.clip(ruler.shares(values), 0, 1) * _GRID).astype(int)


def scattered(places: Floats, width: float = 0.3) -> Floats:
    """Moved a little to each side, so that equal rows do not hide one another. It is the same on every run."""
    return places + (np.arange(len(places)) * _GOLDEN % 1 - 0.5) * width


@remembered
def data_scene(data: Dataset, settings: PlotSettings = AS_IT_COMES) -> Scene:
    """y against the first predictor, before there is a fit."""
    return rows_scene(data, 0, settings, None)


def rows_scene(data: Dataset, place: int, settings: PlotSettings, fit: Fitted | None) -> Scene:
    frame, x, others = rulers(data, place, settings, fit), data.xs[place], data.filtered_out
    greyed = points_of(others, others.xs[place].floats(), others.y.floats(), frame) if others else NO_POINTS
    return Scene(
        *frame,
        points_of(data, x.floats(), data.y.floats(), frame),
        greyed=greyed,
        covered=(float(x.low), float(x.high)),
        title=settings.title,
    )


def replicates(x: Floats, y: Floats, spread: Spread, confidence: float) -> ErrorBars | None:
    """The mean at each x. None where no x is repeated, or too many are to draw."""
    places, which, counts = np.unique(x, return_inverse=True, return_counts=True)
    if len(places) == len(x) or len(places) > MOST_MEANS:
        return None
    means = np.bincount(which, y) / counts
    squares = np.bincount(which, (y - means[which]) ** 2)
    reach = np.where(counts > 1, np.sqrt(squares / np.maximum(counts - 1, 1)), np.nan)
    if spread != "sd":
        reach /= np.sqrt(counts)
    if spread == "ci":
        reach *= [float(t_critical(confidence, max(count - 1, 1))) for count in counts.tolist()]
    name = say(f"sentences.plot.spread.{spread}", level=level_text(confidence))
    return ErrorBars(name, places, means, means - reach, means + reach)
