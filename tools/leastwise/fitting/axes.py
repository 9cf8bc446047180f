"""A column as a fit uses it: numbers moved and stretched to run from −1 to 1, or groups."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from leastwise.data.column import SAFE_INTEGER, Column, Floats, Integers, chunks
from leastwise.data.dataset import Dataset
from leastwise.fitting.fitted import Rows
from leastwise.formula.columns import UndefinedRowError, column_of
from leastwise.formula.functions import LOGARITHMS
from leastwise.formula.printing import written_out
from leastwise.formula.tree import Call, Expression
from leastwise.limits import MOST, enforce
from leastwise.memo import remembered
from leastwise.problems import LeastwiseError


@dataclass(frozen=True, eq=False)
class Axis:
    """Each value is `centre + position × radius`.

    The exact sums do not need this. It keeps their integers short, and lets floats evaluate a fit row by row.
    """

    expression: Expression
    column: Column
    is_exact: bool

    @cached_property
    def _middle(self) -> int:
        return sum(self.column.extremes) // 2

    @cached_property
    def reach(self) -> int:
        """The integer that stands for position 1."""
        return max(self.column.extremes[1] - self._middle, 1)

    @cached_property
    def radius(self) -> Fraction:
        return self.reach * self.column.step

    @cached_property
    def centre(self) -> Fraction:
        return self.column.offset + self._middle * self.column.step

    def integers(self, rows: Rows) -> Integers:
        centred = self.column.integers[rows] - self._middle
        return centred.astype(np.int64, copy=False) if self.reach < SAFE_INTEGER else centred

    def positions(self, rows: Rows) -> Floats:
        if self.column.integers.dtype == object:
            return self._long_positions[rows]
        return self._positions(rows)

    def _positions(self, rows: Rows) -> Floats:
        return self.integers(rows).astype(np.float64) / float(self.reach)

    @cached_property
    def _long_positions(self) -> Floats:
        """Kept, since integers too long for numpy are slow to turn into floats."""
        positions = np.concatenate([self._positions(rows) for rows in chunks(len(self.column))])
        positions.setflags(write=False)
        return positions

    def position(self, value: Fraction) -> Fraction:
        return (value - self.centre) / self.radius


@dataclass(frozen=True, eq=False)
class Groups:
    expression: Expression
    levels: list[Fraction]  # those that the rows hold, in order
    codes: Integers  # each row's place among them


@remembered
def axis_of(data: Dataset, expression: Expression) -> Axis:
    """The input after the predictors is y."""
    try:
        return Axis(expression, *column_of(expression, data.columns, data.n))
    except UndefinedRowError as undefined:
        raise outside_domain(data, undefined.expression, undefined.index) from None


@remembered
def groups_of(data: Dataset, expression: Expression) -> Groups:
    column = axis_of(data, expression).column
    lowest, highest = column.extremes
    if highest - lowest < 10**6 and column.integers.dtype != object:
        is_held = np.bincount(column.integers - lowest) > 0
        distinct, codes = np.flatnonzero(is_held) + lowest, (np.cumsum(is_held) - 1)[column.integers - lowest]
    else:
        enforce("coefficients", column.distinct(MOST["coefficients"] + 1))
        distinct, codes = np.unique(column.integers, return_inverse=True)
    levels = Column(distinct, column.step, column.offset)
    enforce("coefficients", len(levels))
    return Groups(expression, list(levels), codes.astype(np.int16))


def outside_domain(data: Dataset, expression: Expression, index: int) -> LeastwiseError:
    names, row = [variable.label for variable in data.variables], data.row_number(index)
    if isinstance(expression, Call) and expression.function in LOGARITHMS:
        value = axis_of(data, expression.operand).column[index]
        name = written_out(expression.operand, names)
        return LeastwiseError("outside_domain", "log_of_negative" if value else "log_of_zero", row=row, name=name)
    return LeastwiseError("outside_domain", "undefined_row", row=row, term=written_out(expression, names))
