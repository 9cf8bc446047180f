"""What a search found, and how far it can be trusted."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from leastwise.data.column import Floats
from leastwise.fitting.search.descent import descended
from leastwise.fitting.search.equation import Equation
from leastwise.fitting.search.long_data import stand_in
from leastwise.fitting.search.points import Points
from leastwise.fitting.search.polish import Tangent

_WEAK = 1e-6


@dataclass(frozen=True, eq=False)
class Found:
    equation: Equation
    points: Points
    tangent: Tangent
    rivals: Floats  # where other starts came to rest
    is_exhaustive: bool  # whether the search had stopped finding better curves
    farthest: Floats  # where the search ended, which is beyond the values if they were reined in

    @property
    def values(self) -> Floats:
        return self.tangent.values

    @property
    def is_sound(self) -> bool:
        """Whether it lies at the very bottom of a valley."""
        return self.tangent.is_settled and self.farthest is self.values

    @cached_property
    def run_on(self) -> Floats:
        """How much farther the error went on falling along each unknown, unless that was in a mirror image."""
        is_mirrored = (self.farthest * self.values)[self.equation.searched].min(initial=0) < 0
        return np.zeros(len(self.values)) if is_mirrored else self.farthest - self.values

    @cached_property
    def is_still_falling(self) -> bool:
        """The least error can also lie at a corner, or where the equation ends, and there its slope is not zero."""
        if self.tangent.is_settled:
            return False
        sample, start = stand_in(self.equation, self.points, self.tangent), self.values[None]
        before, after = (descended(self.equation, sample, start, steps).errors[0] for steps in (0, 100))
        return bool(before - after > self.tangent.error / len(self.points) / 100)

    @cached_property
    def loose(self) -> list[int]:
        """With no scatter to judge by: the unknowns that are tangled, or that the curve hardly depends on."""
        is_idle = self.equation.is_size & (self.values * self.tangent.lengths < _WEAK * self.points.size)
        ran_on = np.abs(self.run_on) > np.abs(self.values) / 2
        return sorted({*self.tangent.tangled(_WEAK), *np.flatnonzero(is_idle | ran_on).tolist()})
