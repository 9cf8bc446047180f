"""An expression's value in every row, as a column that stays exact wherever it can."""

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction

import numpy as np

from leastwise.data.column import Column, Floats, Integers, chunks, magnitude, multiply, pack
from leastwise.formula.functions import FUNCTIONS, LOGARITHMS
from leastwise.formula.tree import Call, Expression, Input, Negative, Number, Operation, inputs_of
from leastwise.formula.values import UndefinedError, floats_of, value_at

Columns = Sequence[Column] | Mapping[int, Column]
_MOST_BITS = 900  # longer integers give way to floats, which could not hold them
_FLOAT_BITS = 53
_MOST_RANGE_BITS = 128


class UndefinedRowError(UndefinedError):
    def __init__(self, expression: Expression, index: int) -> None:
        super().__init__(expression)
        self.index = index


def column_of(expression: Expression, columns: Columns, size: int) -> tuple[Column, bool]:
    """The column, and whether it is exact."""
    exact = _exactly(expression, columns, size)
    if exact is not None and (isinstance(expression, Input) or magnitude(exact.integers).bit_length() <= _MOST_BITS):
        return exact, True
    if isinstance(expression, Call) and expression.function in LOGARITHMS:
        return _logarithms(expression, column_of(expression.operand, columns, size)[0]), False
    floats = floats_of(expression, {place: columns[place].floats() for place in inputs_of(expression)})
    floats = np.broadcast_to(floats, size)
    _refuse_rows(expression, ~np.isfinite(floats))
    return nearly(floats), False


def nearly(floats: Floats) -> Column:
    """Whole multiples of a power of two, in which the smallest values keep at least twelve digits."""
    sizes = np.abs(floats[floats != 0])
    if not len(sizes):
        return Column(np.zeros(len(floats), dtype=np.int64))
    top, bottom = math.frexp(sizes.max())[1], math.frexp(sizes.min())[1]
    bits = 61 if top - bottom <= 20 else _FLOAT_BITS + min(top - bottom, _MOST_RANGE_BITS)
    scaled = np.rint(np.ldexp(floats, bits - top))
    integers = scaled.astype(np.int64) if bits == 61 else pack([int(value) for value in scaled.tolist()])
    return Column(integers, Fraction(2) ** (top - bits))


def _refuse_rows(expression: Expression, undefined: Integers) -> None:
    if undefined.any():
        raise UndefinedRowError(expression, int(undefined.argmax()))


def _logarithms(call: Call, column: Column) -> Column:
    if column.low <= 0:
        _refuse_rows(call, ~column.beyond(Fraction(0), 1))
    # Measured from the smallest value, so that large, close values keep their differences.
    above = (column.integers - column.extremes[0]).astype(np.float64)
    logs = np.log1p(above * float(column.step / column.low))
    step = Fraction(2) ** (math.frexp(logs.max())[1] - _FLOAT_BITS - 1)
    logarithm = FUNCTIONS[call.function].on_fraction
    per_natural = logarithm(Fraction(2)) / FUNCTIONS["log"].on_fraction(Fraction(2))
    return Column(np.rint(logs / float(step)).astype(np.int64), step * per_natural, logarithm(column.low))


def _exactly(expression: Expression, columns: Columns, size: int) -> Column | None:
    match expression:
        case Input(place):
            return columns[place]
        case Number(value):
            return Column(np.zeros(size, dtype=np.int64), offset=value)
        case Negative(operand) if inner := _exactly(operand, columns, size):
            return _negated(inner)
        case Call("abs", operand) if inner := _exactly(operand, columns, size):
            whole = without_offset(inner)
            return Column(np.abs(whole.integers), whole.step)
        case Call("month", operand) if inner := _exactly(operand, columns, size):
            whole = without_offset(inner)
            return Column((multiply(whole.integers, whole.step.numerator) // whole.step.denominator - 1) % 12 + 1)
        case Operation(_, left, right):
            first, second = _exactly(left, columns, size), _exactly(right, columns, size)
            if first is not None and second is not None:
                return _operate(expression, first, second)
    return None


def _operate(operation: Operation, left: Column, right: Column) -> Column | None:
    match operation.sign:
        case "+":
            return _sum(left, right)
        case "-":
            return _sum(left, _negated(right))
        case "*":
            return _product(left, right)
        case "/":
            reciprocal = _reciprocal(right, operation)
            return None if reciprocal is None else _product(left, reciprocal)
    if inputs_of(operation.right) or (power := value_at(operation.right, ())).denominator > 1:
        return None
    base = without_offset(left) if power >= 0 else _reciprocal(left, operation)
    if base is None or max(magnitude(base.integers), base.step.denominator, 2).bit_length() * abs(power) > _MOST_BITS:
        return None
    integers = np.ones(len(base), dtype=np.int64)
    for _ in range(abs(power.numerator)):
        integers = multiply(integers, base.integers)
    return Column(integers, base.step ** abs(power.numerator))


def _common_step(one: Fraction, other: Fraction) -> Fraction:
    return Fraction(math.gcd(one.numerator, other.numerator), math.lcm(one.denominator, other.denominator))


def _added(left: Integers, right: Integers) -> Integers:
    # Multiplying by one moves a sum that has outgrown the safe size to Python's own integers.
    return multiply(left + right, 1)


def without_offset(column: Column) -> Column:
    if not column.offset:
        return column
    step = _common_step(column.step, column.offset)
    integers = multiply(column.integers, int(column.step / step))
    return Column(_added(integers, pack([int(column.offset / step)])), step)


def _negated(column: Column) -> Column:
    return Column(-column.integers, column.step, -column.offset)


def _sum(left: Column, right: Column) -> Column:
    step = _common_step(left.step, right.step)
    integers = _added(*(multiply(column.integers, int(column.step / step)) for column in (left, right)))
    return Column(integers, step, left.offset + right.offset)


def _product(left: Column, right: Column) -> Column:
    left, right = without_offset(left), without_offset(right)
    return Column(multiply(left.integers, right.integers), left.step * right.step)


def _reciprocal(column: Column, expression: Expression) -> Column | None:
    column = without_offset(column)
    _refuse_rows(expression, column.integers == 0)
    common = 1
    for rows in chunks(len(column)):
        for divisor in set(column.integers[rows].tolist()):
            if (common := math.lcm(common, divisor)).bit_length() > _MOST_BITS:
                return None
    distinct, places = np.unique(column.integers, return_inverse=True)
    return Column(pack([common // divisor for divisor in distinct.tolist()])[places], 1 / (common * column.step))
