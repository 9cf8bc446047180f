"""An expression's value: for one case in fractions, or for many rows in floats."""

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction

import numpy as np

from leastwise.arithmetic.exact import ln
from leastwise.data.column import Floats
from leastwise.formula.functions import FUNCTIONS
from leastwise.formula.tree import Call, Expression, Input, Negative, Number, Operation, Pi, Unknown

_MOST_BITS = 50_000  # a longer whole power is worked through its logarithm
OPERATIONS = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "^": np.power,
    "=": np.equal,
    ">": np.greater,
}


class UndefinedError(ArithmeticError):
    """A logarithm of zero, a division by it, or the like."""

    def __init__(self, expression: Expression) -> None:
        self.expression = expression


def value_at(expression: Expression, case: Sequence[Fraction]) -> Fraction:
    """Exact wherever the expression is rational. Raises OverflowError where it is too large to hold."""
    match expression:
        case Number(value):
            return value
        case Pi():
            return Fraction(math.pi)
        case Input(place):
            return case[place]
        case Negative(operand):
            return -value_at(operand, case)
    try:
        match expression:
            case Call(function, operand):
                return FUNCTIONS[function].on_fraction(value_at(operand, case))
            case Operation(sign, left, right):
                return _operate(sign, value_at(left, case), value_at(right, case))
    except (ValueError, ZeroDivisionError):
        raise UndefinedError(expression) from None
    raise TypeError(expression)


def _operate(sign: str, left: Fraction, right: Fraction) -> Fraction:
    match sign:
        case "+":
            return left + right
        case "-":
            return left - right
        case "*":
            return left * right
        case "/":
            return left / right
        case "=":
            return Fraction(left == right)
        case ">":
            return Fraction(left > right)
    return _power(left, right)


def _power(base: Fraction, power: Fraction) -> Fraction:
    bits = max(base.numerator.bit_length(), base.denominator.bit_length())
    if power.denominator == 1 and bits * abs(power) < _MOST_BITS:
        return base**power.numerator
    if not base and power > 0:
        return base
    if base < 0 and power.denominator == 1:
        return _power(-base, power) * (-1 if power % 2 else 1)
    return FUNCTIONS["exp"].on_fraction(power * ln(base))


def floats_of(
    expression: Expression,
    columns: Sequence[Floats] | Mapping[int, Floats],
    unknowns: Mapping[str, Floats] | None = None,
) -> Floats:
    """NaN or infinite where it has no value. The arrays broadcast, so many sets of unknowns can be tried at once."""

    def value(node: Expression) -> Floats:
        match node:
            case Number(number):
                return np.asarray(float(number))
            case Pi():
                return np.asarray(math.pi)
            case Input(place):
                return columns[place]
            case Unknown(name) if unknowns:
                return unknowns[name]
            case Negative(operand):
                return -value(operand)
            case Call(function, operand):
                return FUNCTIONS[function].on_floats(value(operand))
            case Operation(sign, left, right):
                return np.asarray(OPERATIONS[sign](value(left), value(right)), dtype=np.float64)
        raise TypeError(node)

    with np.errstate(all="ignore"):
        return value(expression)
