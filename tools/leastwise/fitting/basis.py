"""The working basis: 1 and the powers of each x, with x moved and stretched to run from −1 to 1.

The exact sums do not need it. It keeps their integers short, and lets floats evaluate a fit row by row.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from leastwise.arithmetic.exact import Matrix, Vector, cross_products, enforce_work, exp, ln
from leastwise.data.column import CHUNK_ROWS, SAFE_INTEGER, Column, Floats, Integers, chunks, multiply

Rows = slice | Integers


@dataclass(frozen=True, eq=False)
class Axis:
    """A column on the scale that is fitted, its own or its logarithm's: `centre + position × radius`."""

    column: Column
    logarithmic: bool = False

    @cached_property
    def _half_width(self) -> Fraction:
        return ln(self.column.high / self.column.low) / 2 if self.logarithmic else self.reach * self.column.step

    @cached_property
    def _middle(self) -> int:
        return sum(self.column.extremes) // 2

    @cached_property
    def reach(self) -> int:
        """The integer that stands for position 1."""
        return 2**53 if self.logarithmic else max(self.column.extremes[1] - self._middle, 1)

    @cached_property
    def radius(self) -> Fraction:
        return self._half_width or Fraction(1)

    @cached_property
    def centre(self) -> Fraction:
        if self.logarithmic:
            return ln(self.column.low) + self.radius
        return self.column.offset + self._middle * self.column.step

    def integers(self, rows: Rows) -> Integers:
        if self.logarithmic:
            return (self.positions(rows) * self.reach).astype(np.int64)
        centred = self.column.integers[rows] - self._middle
        return centred.astype(np.int64, copy=False) if self.reach < SAFE_INTEGER else centred

    def positions(self, rows: Rows) -> Floats:
        if not self.logarithmic:
            return self.integers(rows).astype(np.float64) / float(self.reach)
        # Measured from the smallest value, so that large, close values keep their differences.
        above = (self.column.integers[rows] - self.column.extremes[0]).astype(np.float64)
        return np.log1p(above * float(self.column.step / self.column.low)) / float(self.radius) - 1

    def position(self, value: Fraction) -> Fraction:
        if self.logarithmic:
            return ln(value / self.column.low) / self.radius - 1
        return (value - self.centre) / self.radius

    def scaled(self, value: Fraction) -> Fraction:
        return self.centre + self.position(value) * self.radius

    def unscaled(self, scaled: Fraction) -> Fraction | None:
        return exp(scaled) if self.logarithmic else scaled

    def value(self, position: Fraction) -> Fraction | None:
        return self.unscaled(self.centre + position * self.radius)


@dataclass(frozen=True, eq=False)
class Basis:
    axes: tuple[Axis, ...]
    degree: int

    @cached_property
    def _powers(self) -> list[tuple[Axis, int]]:
        return [(axis, power) for axis in self.axes for power in range(1, self.degree + 1)]

    @cached_property
    def reaches(self) -> list[int]:
        return [1, *(axis.reach**power for axis, power in self._powers)]

    def at(self, case: Sequence[Fraction]) -> Vector:
        positions = [axis.position(value) for axis, value in zip(self.axes, case, strict=True)]
        return [Fraction(1), *(position**power for position in positions for power in range(1, self.degree + 1))]

    def integers(self, rows: Rows) -> list[Integers]:
        columns: list[Integers] = []
        for axis in self.axes:
            columns.append(first := axis.integers(rows))
            for _ in range(1, self.degree):
                columns.append(multiply(columns[-1], first))
        return [np.ones(len(columns[0]), dtype=np.int64), *columns]

    def floats(self, rows: Rows) -> Floats:
        """One row of the result for each function of the basis."""
        columns: list[Floats] = []
        for axis in self.axes:
            columns.append(first := axis.positions(rows))
            for _ in range(1, self.degree):
                columns.append(columns[-1] * first)
        return np.stack([np.ones(len(columns[0])), *columns])

    def terms(self) -> Matrix:
        """The model's own terms (1, x, x², …), each as a combination of the basis."""
        size = len(self.reaches)
        terms = [[Fraction(place == 0) for place in range(size)]]
        for place, (axis, power) in enumerate(self._powers, 1):
            term = [axis.centre**power] + [Fraction(0)] * (size - 1)
            for k in range(1, power + 1):
                term[place - power + k] = math.comb(power, k) * axis.centre ** (power - k) * axis.radius**k
            terms.append(term)
        return terms

    def moments(self, response: Axis) -> Matrix:
        """The exact sums of products of the basis and, last, the response's position."""
        reaches = [*self.reaches, response.reach]
        enforce_work(len(reaches) - 1, 2 * max(reaches).bit_length())
        totals = np.zeros((len(reaches), len(reaches)), dtype=object)
        for rows in chunks(len(response.column)):
            totals += np.array(cross_products([*self.integers(rows), response.integers(rows)]), dtype=object)
        return [[Fraction(totals[i, j], a * b) for j, b in enumerate(reaches)] for i, a in enumerate(reaches)]


def mean_of(column: Column) -> Fraction:
    ones = np.ones(CHUNK_ROWS, dtype=np.int64)
    parts = (column.integers[rows] for rows in chunks(len(column)))
    return column.offset + sum(cross_products([ones[: len(part)], part])[0][1] for part in parts) * column.step / len(
        column
    )
