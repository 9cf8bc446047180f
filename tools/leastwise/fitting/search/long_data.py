"""A few thousand made-up rows that stand in for long data, near one set of values."""

import numpy as np

from leastwise.fitting.search.equation import Equation
from leastwise.fitting.search.points import Points
from leastwise.fitting.search.polish import Tangent

MOST_ROWS = 5000


def stand_in(equation: Equation, points: Points, tangent: Tangent) -> Points:
    """A sample's x, with the y that all the rows together point to. A sample's own y would bring its own noise.

    Up to a constant, the squared error of any curve nearby is about what it is on every row.
    """
    if len(points) <= MOST_ROWS:
        return points
    sample, trial = points.sample(MOST_ROWS), tangent.values[None]
    y = equation.heights(sample.columns, trial)[0] + tangent.step @ equation.slopes(sample.columns, trial)[0]
    return Points(sample.columns, y, sample.weighted(np.full(len(sample), np.sqrt(len(points) / len(sample)))))
