"""A seasonal fit: its pattern through the data, and its forecast beyond."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice, takewhile

import numpy as np

from leastwise.document.scene import Band, Curve, Scene
from leastwise.fitting.rows import fitted_and_errors
from leastwise.fitting.seasonal import SeasonalFit
from leastwise.infer.analysis import Analysis
from leastwise.infer.estimates import Estimate
from leastwise.infer.forecasts import cases_at, next_cycle
from leastwise.render.plots.tracing import MOST_PERIODS, banded_curve
from leastwise_prompts import say

_MOST_PAST = 5000


def with_forecast(scene: Scene, analysis: Analysis, fit: SeasonalFit, estimates: Sequence[Estimate]) -> Scene:
    """It runs on for one cycle, or as far as the estimates do. Only the forecast has a band."""
    clock = fit.clock
    end = max(case[clock.place] for case in [*next_cycle(fit), *(e.case for e in estimates if e.case)])
    times = list(takewhile(lambda time: time <= end, islice(clock.coming(), MOST_PERIODS)))
    ahead = banded_curve("", analysis, np.array(times, dtype=float), cases_at(fit, times))
    past = np.argsort(clock.column.floats())[-_MOST_PAST:]
    x, fitted = clock.column.floats(past), fitted_and_errors(fit, past)[0]
    band, gap = ahead.single_band, np.full(len(past), np.nan)
    curve = Curve(
        say("sentences.plot.seasonal"),
        np.concatenate([x, ahead.x]),
        np.concatenate([fitted, ahead.y]),
        single_band=band and Band(band.name, np.concatenate([gap, band.low]), np.concatenate([gap, band.high])),
    )
    heights = [*ahead.y.tolist(), *([*band.low.tolist(), *band.high.tolist()] if band else [])]
    # With other predictors, an estimate need not lie on this forecast, but it is marked all the same.
    return replace(scene, x=scene.x.reaching(ahead.x.tolist()), y=scene.y.reaching(heights), curves=[curve])
