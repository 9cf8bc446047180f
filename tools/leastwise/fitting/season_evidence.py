"""Whether an effect for each season would remove much of a fit's error."""

import numpy as np

from leastwise.arithmetic.distributions import f_tail
from leastwise.data.column import Floats, Integers
from leastwise.fitting.additions import Additions, Gain, apart_from, directions, indicators
from leastwise.fitting.fitted import Fitted
from leastwise.formula.values import floats_of
from leastwise.memo import remembered
from leastwise.model.seasons import Clock, Cycle

_MOST_P, _LEAST_SHARE = 0.01, 0.2


def is_evident(gain: Gain) -> bool:
    return gain.is_clear(_MOST_P, _LEAST_SHARE)


@remembered
def season_gain(fit: Fitted, clock: Clock, cycle: Cycle) -> Gain:
    additions = Additions(fit)
    times = {clock.place: fit.data.xs[clock.place].floats(additions.rows)}
    seasons = floats_of(cycle.grouping.expression, times)
    gain = additions.gain(indicators(seasons))
    _, firsts, periods = np.unique(np.floor(floats_of(cycle.count, times) + 1e-7), True, True)
    if not gain.df or len(firsts) == len(seasons):
        return gain
    return gain._replace(p=max(gain.p, _p_of_averages(additions.errors, periods, seasons[firsts])))


def _p_of_averages(errors: Floats, periods: Integers, seasons: Floats) -> float:
    """The days of one slow month are one piece of evidence and not thirty, so each period counts once."""
    averages = np.bincount(periods, errors) / np.bincount(periods)
    trend = directions(np.stack([np.ones(len(averages)), np.arange(len(averages))]))
    added, averages = directions(indicators(seasons), trend), apart_from(trend, averages)
    removed, df = float(np.sum((added @ averages) ** 2)), len(averages) - len(added) - len(trend)
    left = float(averages @ averages) - removed
    return f_tail(removed / len(added) * df / max(left, 1e-300), len(added), df) if df > 0 else 1.0
