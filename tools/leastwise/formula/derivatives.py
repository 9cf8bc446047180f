"""The derivative of an expression, as another expression."""

import math
from collections.abc import Callable
from fractions import Fraction

from leastwise.formula.tree import (
    ONE,
    ZERO,
    Call,
    Expression,
    Negative,
    Number,
    Operation,
    Unknown,
    over,
    plus,
    raised,
    times,
)

_OF_FUNCTION: dict[str, Callable[[Expression], Expression]] = {
    "exp": lambda inner: Call("exp", inner),
    "log": lambda inner: over(ONE, inner),
    "log10": lambda inner: over(Number(Fraction(1 / math.log(10))), inner),
    "log2": lambda inner: over(Number(Fraction(1 / math.log(2))), inner),
    "sqrt": lambda inner: over(Number(Fraction(1, 2)), Call("sqrt", inner)),
    "abs": lambda inner: over(inner, Call("abs", inner)),
    "sin": lambda inner: Call("cos", inner),
    "cos": lambda inner: Negative(Call("sin", inner)),
    "tan": lambda inner: plus(ONE, raised(Call("tan", inner), 2)),
    "atan": lambda inner: over(ONE, plus(ONE, raised(inner, 2))),
}


def derivative(expression: Expression, name: str) -> Expression:
    """With respect to one unknown."""
    match expression:
        case Unknown(own) if own == name:
            return ONE
        case Negative(operand):
            return _negated(derivative(operand, name))
        case Call(function, operand) if (inner := derivative(operand, name)) != ZERO:
            return times(_OF_FUNCTION[function](operand), inner)
        case Operation(_, left, right):
            return _of_operation(expression, derivative(left, name), derivative(right, name))
    return ZERO


def _of_operation(whole: Operation, of_left: Expression, of_right: Expression) -> Expression:
    left, right = whole.left, whole.right
    match whole.sign:
        case "+":
            return plus(of_left, of_right)
        case "-":
            return plus(of_left, _negated(of_right))
        case "*":
            return plus(times(of_left, right), times(left, of_right))
        case "/":
            # The divisor is never squared, which could overflow where the quotient does not.
            return plus(over(of_left, right), _negated(times(whole, over(of_right, right))))
        case "^":
            lower = Number(right.value - 1) if isinstance(right, Number) else Operation("-", right, ONE)
            by_base = times(times(right, left if lower == ONE else Operation("^", left, lower)), of_left)
            return plus(by_base, times(times(whole, Call("log", left)), of_right))
    return ZERO


def _negated(expression: Expression) -> Expression:
    return expression if expression == ZERO else Negative(expression)
