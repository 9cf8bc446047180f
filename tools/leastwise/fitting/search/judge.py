"""Choosing among trials by more than their squared error."""

import numpy as np

from leastwise.fitting.search.descent import Trials
from leastwise.fitting.search.equation import Equation
from leastwise.fitting.search.points import Points
from leastwise.formula.tree import Operation, inputs_of, nodes, unknowns_of
from leastwise.formula.values import floats_of

_ODDS_AGAINST_WILD = 1000


class Judge:
    """A wild curve can pass near the points by luck, and so must fit far better than a tame one to be chosen.

    It is wild if it has a pole among the rows, or swings faster than they can show.
    """

    def __init__(self, equation: Equation, points: Points) -> None:
        self.equation, self.points = equation, points
        quotients = [node for node in nodes(equation.expression) if isinstance(node, Operation) and node.sign == "/"]
        self.divisors = [q.right for q in quotients if unknowns_of(q.right) and inputs_of(q.right)]

    @np.errstate(all="ignore")
    def __call__(self, sample: Points, trials: Trials) -> Trials:
        named, is_wild = self.equation.named(trials.values), np.zeros(len(trials.values), dtype=bool)
        for divisor in self.divisors:
            values = floats_of(divisor, sample.columns, named)
            is_wild |= (values.min(axis=1) < 0) & (values.max(axis=1) > 0)
        for phase in self.equation.phases:
            cycles = np.ptp(floats_of(phase, self.points.ends, named), axis=1) / (2 * np.pi)
            is_wild |= cycles > max(self.points.most_cycles(place) for place in inputs_of(phase))
        handicap = _ODDS_AGAINST_WILD ** (2 / max(len(sample) - len(self.equation.names), 1))
        # Among exact fits too, the tame one wins.
        return Trials(
            trials.values, np.where(is_wild, trials.errors * handicap + 1e-16 * sample.size**2, trials.errors)
        )
