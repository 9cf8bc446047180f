"""An expression tree as sympy's objects. They are built one by one, so no text ever reaches sympy's parser."""

import operator
from collections.abc import Callable, Mapping

import sympy
from sympy import Expr

from leastwise.algebra.sums import rational
from leastwise.formula.tree import Call, Expression, Negative, Number, Operation, Pi

_SIGNS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
_FUNCTIONS: dict[str, Callable[[Expr], Expr]] = {
    "log10": sympy.Function("log₁₀"),
    "log2": sympy.Function("log₂"),
    "abs": sympy.Abs,
    **{name: getattr(sympy, name) for name in ("exp", "log", "sqrt", "sin", "cos", "tan", "atan")},
}


def to_sympy(expression: Expression, symbols: Mapping[Expression, Expr]) -> Expr:
    """`symbols` stand for its inputs and unknowns, and for any larger part."""
    if expression in symbols:
        return symbols[expression]
    match expression:
        case Number(value):
            return rational(value)
        case Pi():
            return sympy.pi
        case Negative(operand):
            return -to_sympy(operand, symbols)
        case Call(function, operand):
            return _FUNCTIONS[function](to_sympy(operand, symbols))
        case Operation("^", left, right):
            base, power = to_sympy(left, symbols), to_sympy(right, symbols)
            # sympy would work 9^9^9 out.
            return sympy.Pow(base, power, evaluate=not power.is_Number or abs(power) < 100)
        case Operation(sign, left, right):
            return _SIGNS[sign](to_sympy(left, symbols), to_sympy(right, symbols))
    raise TypeError(expression)
