"""For a yes or no: how often it came about, in bands of x, to set beside the fitted chance."""

from statistics import NormalDist

import numpy as np

from leastwise.data.column import Floats
from leastwise.document.numbers import level_text
from leastwise.document.scene import ErrorBars
from leastwise_prompts import say

_MOST_BANDS, _LEAST_IN_A_BAND = 10, 10


def observed_shares(x: Floats, y: Floats, counts: Floats | None, confidence: float) -> ErrorBars | None:
    """At each x, if there are few; otherwise in bands with about as many cases each. The intervals are Wilson's."""
    counts = np.ones(len(x)) if counts is None else counts
    bands = min(int(counts.sum()) // _LEAST_IN_A_BAND, _MOST_BANDS)
    places, which = np.unique(x, return_inverse=True)
    if bands < 3:
        return None
    if len(places) > bands + 2:
        before = np.cumsum(at_each := np.bincount(which, counts)) - at_each / 2
        which = np.unique((before / counts.sum() * bands).astype(int), return_inverse=True)[1][which]
    cases = np.bincount(which, counts)
    shares, z = np.bincount(which, y * counts) / cases, NormalDist().inv_cdf((1 + confidence) / 2)
    centres = (shares + z * z / (2 * cases)) / (1 + z * z / cases)
    reach = z * np.sqrt(shares * (1 - shares) / cases + (z / (2 * cases)) ** 2) / (1 + z * z / cases)
    name = say("sentences.plot.observed_share", level=level_text(confidence))
    return ErrorBars(name, np.bincount(which, x * counts) / cases, shares, centres - reach, centres + reach)
