"""The rows that a curve is fitted to, as floats."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from leastwise.data.column import Floats, Integers, Mask
from leastwise.memo import remembered

_EXTREMES = 4


@dataclass(frozen=True, eq=False)
class Points:
    columns: Mapping[int, Floats]
    y: Floats
    root_weights: Floats | None = None

    def __len__(self) -> int:
        return len(self.y)

    def taken(self, rows: slice | Integers | Mask) -> "Points":
        columns = {place: column[rows] for place, column in self.columns.items()}
        return Points(columns, self.y[rows], None if self.root_weights is None else self.root_weights[rows])

    def weighted(self, values: Floats) -> Floats:
        return values if self.root_weights is None else values * self.root_weights

    @remembered
    def sample(self, size: int) -> "Points":
        """The same on every run. It holds the highest and lowest y, which may be all there is of a narrow peak."""
        if len(self) <= size:
            return self
        rows = np.random.default_rng(0).choice(len(self), size, replace=False)
        order = np.argpartition(self.y, [_EXTREMES, -_EXTREMES])
        return self.taken(np.unique(np.concatenate([rows, order[:_EXTREMES], order[-_EXTREMES:]])))

    @cached_property
    def size(self) -> float:
        """The length of y, weighted."""
        return float(np.linalg.norm(self.weighted(self.y)))

    @property
    def variation(self) -> float:
        """The squared error of the weighted mean."""
        mean = np.average(self.y, weights=None if self.root_weights is None else self.root_weights**2)
        return float(np.sum(self.weighted(self.y - mean) ** 2))

    @cached_property
    def ends(self) -> dict[int, Floats]:
        """Each column's least and greatest value."""
        return {place: np.array([column.min(), column.max()]) for place, column in self.columns.items()}

    @remembered
    def most_cycles(self, place: int) -> float:
        """How many waves the rows can show along a column: one for every two of its usual gaps."""
        distinct = np.unique(self.columns[place])
        return float(np.ptp(distinct) / np.median(np.diff(distinct)) / 2) if len(distinct) > 1 else 1.0
