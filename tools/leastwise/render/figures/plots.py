"""Whether the residuals look normal: their histogram, and their normal plot."""

import math
from statistics import NormalDist

import numpy as np

from leastwise.document.ruler import Ruler
from leastwise.document.scene import Bar, Curve, Points, Scene
from leastwise.figures.residuals import Residuals
from leastwise.figures.source import cannot
from leastwise.fitting.fitted import Fitted
from leastwise_prompts import say

_MOST_POINTS = 1000
_MOST_BARS = 24


def _residuals(fit: Fitted) -> np.ndarray:
    if not fit.has_scatter:
        raise cannot("no_scatter_left")
    return Residuals(fit).as_fitted


def histogram_scene(fit: Fitted) -> Scene:
    """Sturges' number of bars, at a round width and with an edge at zero."""
    residuals = _residuals(fit)
    rough = float(np.ptp(residuals) or abs(residuals[0])) / min(math.ceil(math.log2(fit.n)) + 1, _MOST_BARS)
    width = next(size for k in (1, 2, 2.5, 5, 10) if (size := k * 10 ** math.floor(math.log10(rough))) >= rough)
    edges = np.arange(math.floor(residuals.min() / width), math.floor(residuals.max() / width) + 2) * width
    counts = np.histogram(residuals, edges)[0]
    bars = [Bar(*bar) for bar in zip(edges[:-1].tolist(), edges[1:].tolist(), counts.tolist(), strict=True)]
    across = Ruler(say("sentences.figures.plots.residual")).around([edges[0], edges[-1]])
    up = Ruler(say("sentences.figures.plots.count"), 0, counts.max() * 1.05, kind="count")
    return Scene(across, up, bars=bars)


def normal_scene(fit: Fitted) -> Scene:
    """Long data is thinned in the middle, since the tails are what the plot is for."""
    ordered, n = np.sort(_residuals(fit)), fit.n
    ranks = np.arange(n)
    if n > _MOST_POINTS:
        lower = np.unique(np.geomspace(1, n // 2, _MOST_POINTS // 2).astype(int)) - 1
        ranks = np.unique(np.concatenate([lower, n - 1 - lower]))
    offset = 3 / 8 if n <= 10 else 1 / 2  # as R's qqnorm has it
    scores = np.array([NormalDist().inv_cdf((rank + 1 - offset) / (n + 1 - 2 * offset)) for rank in ranks.tolist()])
    across = Ruler(say("sentences.figures.plots.normal_score")).around([scores[0], scores[-1]])
    ends = np.array([across.low, across.high])
    line = Curve(say("sentences.figures.plots.normal_curve"), ends, ordered.mean() + ordered.std(ddof=1) * ends)
    up = Ruler(say("sentences.figures.plots.residual")).around([ordered[0], ordered[-1], *line.y])
    return Scene(across, up, Points(scores, ordered[ranks]), [line])
