"""A fit's curve along one predictor, with its bands."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from leastwise.arithmetic.exact import to_float
from leastwise.data.column import Floats
from leastwise.document.numbers import level_text
from leastwise.document.ruler import LARGEST, Ruler
from leastwise.document.scene import Band, Curve, ErrorBars
from leastwise.fitting.fitted import Case, Fitted
from leastwise.fitting.seasonal import SeasonalFit
from leastwise.infer.analysis import Analysis
from leastwise.infer.effects import typical_case, with_value
from leastwise.infer.section import section_of
from leastwise.model.scales import Interval
from leastwise_prompts import say

SAMPLES = 80
MOST_PERIODS = 400
_PER_WAVE, _MOST_SAMPLES = 16, 1500


def sampled(fit: Fitted, place: int, ruler: Ruler, count: int, over: Sequence[float]) -> Floats:
    """Where to trace a curve. Seasons must be traced at their own periods, or they would blur into a false wave."""
    if not isinstance(fit, SeasonalFit) or place != fit.clock.place:
        least = -np.inf if fit.least_x is None else float(fit.least_x)
        return ruler.spread(max(count, _for_waves(fit, place, over)), [max(end, least) for end in over])
    start = max(Fraction(min(over)), Fraction(max(over)) - MOST_PERIODS * fit.clock.period)
    return np.array(list(fit.clock.within(start, Fraction(max(over)) + fit.clock.period / 2)), dtype=float)


def _for_waves(fit: Fitted, place: int, over: Sequence[float]) -> int:
    if fit.specification.curve is None:
        return 0
    waves = (
        max(section_of(fit, place, typical_case(fit)).cycles, default=0)
        * (max(over) - min(over))
        / fit.data.xs[place].span
    )
    return min(int(waves * _PER_WAVE), _MOST_SAMPLES)


def floats(values: Sequence[Fraction | None]) -> Floats:
    return np.array([np.nan if (v := to_float(value)) is None or abs(v) > LARGEST else v for value in values])


def along(case: Case, place: int, xs: Floats) -> list[Case]:
    return [with_value(case, place, Fraction(x)) for x in xs.tolist()]


def bare_curve(name: str, fit: Fitted, xs: Floats, cases: Sequence[Case]) -> Curve:
    return Curve(name, xs, floats([fit.at(case) for case in cases]))


def banded_curve(name: str, analysis: Analysis, xs: Floats, cases: Sequence[Case], with_single: bool = True) -> Curve:
    means, singles = zip(*map(analysis.bands, cases), strict=True)
    mean_band = _band("mean_band", analysis, means)
    single_band = _band("single_band", analysis, singles) if with_single else None
    return Curve(name, xs, bare_curve(name, analysis.fit, xs, cases).y, mean_band, single_band)


def fitted_means(analysis: Analysis, xs: Floats, cases: Sequence[Case]) -> ErrorBars:
    """The fit at each of a few groups, with its interval."""
    curve = banded_curve("", analysis, xs, cases, with_single=False)
    _, low, high = curve.mean_band or ("", xs * np.nan, xs * np.nan)
    name = say("sentences.plot.fitted_mean", level=level_text(analysis.confidence))
    return ErrorBars(name, xs, curve.y, low, high)


def _band(role: str, analysis: Analysis, intervals: Sequence[Interval | None]) -> Band | None:
    if not any(intervals):
        return None
    low, high = zip(*(interval or (None, None) for interval in intervals), strict=True)
    return Band(say(f"sentences.plot.{role}", level=level_text(analysis.confidence)), floats(low), floats(high))
