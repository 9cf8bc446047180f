"""A column of exact numbers."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[Any]  # int64 where that is safe, else Python's own integers
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]

SAFE_INTEGER = 2**62  # leaves room to subtract one entry from another
CHUNK_ROWS = 2**15


def chunks(size: int) -> Iterator[slice]:
    """Slices that keep temporary arrays in the processor's cache, however long the data is."""
    return (slice(start, start + CHUNK_ROWS) for start in range(0, size, CHUNK_ROWS))


def pack(values: Sequence[int]) -> Integers:
    fits = not values or max(max(values), -min(values)) < SAFE_INTEGER
    return np.array(values, dtype=np.int64 if fits else object)


def magnitude(integers: Integers) -> int:
    return max(int(integers.max()), -int(integers.min())) if len(integers) else 0


def multiply(left: Integers, right: Integers | int) -> Integers:
    """An elementwise product that cannot overflow."""
    if left.dtype != object:
        factor = abs(right) if isinstance(right, int) else magnitude(right)
        if max(magnitude(left), 1) * factor >= SAFE_INTEGER:
            left = left.astype(object)
    return left * right


@dataclass(frozen=True, eq=False)
class Column:
    """Each value is `offset + integer × step`, so that sums are sums of integers."""

    integers: Integers
    step: Fraction = Fraction(1)
    offset: Fraction = Fraction(0)

    @classmethod
    def of(cls, values: Sequence[Fraction]) -> Self:
        denominator = math.lcm(*{value.denominator for value in values})
        return cls(pack([v.numerator * (denominator // v.denominator) for v in values]), Fraction(1, denominator))

    def __len__(self) -> int:
        return len(self.integers)

    def __getitem__(self, index: int) -> Fraction:
        return self.offset + int(self.integers[index]) * self.step

    def __iter__(self) -> Iterator[Fraction]:
        return (self.offset + integer * self.step for integer in self.integers.tolist())

    @cached_property
    def extremes(self) -> tuple[int, int]:
        return int(self.integers.min()), int(self.integers.max())

    @cached_property
    def low(self) -> Fraction:
        return self.offset + self.extremes[0] * self.step

    @cached_property
    def high(self) -> Fraction:
        return self.offset + self.extremes[1] * self.step

    @cached_property
    def span(self) -> Fraction:
        return self.high - self.low

    @cached_property
    def grain(self) -> Fraction:
        """The largest power of ten that divides every value: how finely they were recorded."""
        # The first rows, or else the ends, which often have the most decimals, usually settle it.
        common = math.gcd(int(np.gcd.reduce(self.integers[:CHUNK_ROWS])), *(self.extremes if len(self) else ()))
        if common != 1:
            common = int(np.gcd.reduce(self.integers))
        divisor = common * self.step
        if not divisor:
            return Fraction(1)
        grain = Fraction(10) ** len(str(divisor.numerator))
        while (divisor / grain).denominator > 1 and grain * divisor.denominator**4 > 1:
            grain /= 10
        return grain

    def floats(self, rows: slice | Integers = slice(None)) -> Floats:
        return self.integers[rows].astype(np.float64) * float(self.step) + float(self.offset)

    def take(self, rows: Mask | Integers | slice) -> "Column":
        return Column(self.integers[rows], self.step, self.offset)

    def shifted(self, by: Fraction) -> "Column":
        return Column(self.integers, self.step, self.offset + by)

    def distinct(self, enough: int) -> int:
        """How many different values there are, counting no further than `enough`."""
        seen = set(self.integers[: 2 * enough].tolist())  # the first few usually settle it
        for rows in chunks(len(self)):
            if len(seen) >= enough:
                break
            seen.update(self.integers[rows].tolist())
        return min(len(seen), enough)

    def matches(self, value: Fraction) -> Mask:
        integer = (value - self.offset) / self.step
        if integer.denominator > 1:
            return np.zeros(len(self), dtype=bool)
        return np.asarray(self.integers == integer.numerator, dtype=bool)

    def beyond(self, value: Fraction, direction: int) -> Mask:
        """Which values lie above (1) or below (−1) this one."""
        return np.asarray(self.integers * direction > (value - self.offset) * direction // self.step, dtype=bool)

    def splice(self, start: int, stop: int, other: "Column") -> "Column":
        """This column with the rows from `start` to `stop` replaced. Both must have no offset."""
        step = Fraction(
            math.gcd(self.step.numerator, other.step.numerator), math.lcm(self.step.denominator, other.step.denominator)
        )
        mine, theirs = (multiply(column.integers, int(column.step / step)) for column in (self, other))
        return Column(np.concatenate([mine[:start], theirs, mine[stop:]]), step)
