"""Sums over the rows, as sympy expressions."""

from fractions import Fraction

import sympy
from sympy import Expr, Symbol

n = Symbol("n")


class Sigma(sympy.Function):  # type: ignore[misc]
    """The sum of its argument over every row. sympy's own Sum needs an index, which only adds noise here."""

    def _eval_derivative(self, symbol: Symbol) -> Expr:
        return Sigma(self.args[0].diff(symbol))


def split_sums(expression: Expr, per_row: list[Symbol]) -> Expr:
    """Each sum taken term by term, with whatever is the same in every row moved in front."""

    def split(summand: Expr) -> Expr:
        parts = (term.as_independent(*per_row, as_Add=False) for term in sympy.Add.make_args(sympy.expand(summand)))
        return sympy.Add(*(fixed * (n if varying == 1 else Sigma(varying)) for fixed, varying in parts))

    return sympy.expand(expression.replace(Sigma, split))


def rational(value: Fraction | int) -> Expr:
    return sympy.Rational(value.numerator, value.denominator)


def fraction(value: Expr) -> Fraction:
    exact = value if value.is_Rational else sympy.Rational(value.evalf(30))
    return Fraction(int(exact.p), int(exact.q))
