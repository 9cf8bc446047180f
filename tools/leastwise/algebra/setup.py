"""A model in symbols: its letters, one point's error, and the normal equations that sympy finds from them."""

from functools import cached_property

import sympy
from sympy import Expr, Symbol

from leastwise.algebra.sums import Sigma, split_sums
from leastwise.algebra.typeset import Typesetter
from leastwise.document.maths import subscript
from leastwise.model.choice import Model
from leastwise.render.lettering import Lettering, letters


class Setup:
    """Capitals stand for logarithms: Y is ln y, X is ln x, and A is ln a."""

    def __init__(self, model: Model, predictors: int, lettering: Lettering) -> None:
        self.model = model
        x = "X" if model.log_x else "x"
        self.xs = [Symbol(x + subscript(place + 1) * (predictors > 1)) for place in range(predictors)]
        self.y = Symbol("Y" if model.log_y else "y")
        self.y_hat = Symbol("Ŷ" if model.log_y else "ŷ")
        self.x_bar, self.y_bar = Symbol(x + "\u0304"), Symbol("Ȳ" if model.log_y else "ȳ")
        self.terms = [sympy.S.One] * model.intercept + [x**k for x in self.xs for k in range(1, model.degree + 1)]
        names, written_order = letters(lettering, predictors, model.degree, model.intercept)
        self.multiplier = Symbol(names[0])
        if model.log_y:
            names[0] = names[0].upper()
        self.unknowns = [Symbol(name) for name in names]
        self.setter = Typesetter([self.unknowns[place] for place in written_order])
        self.fitted = sympy.Add(*(unknown * term for unknown, term in zip(self.unknowns, self.terms, strict=True)))
        self.error = self.y - self.fitted
        self.total = Sigma(self.error**2)

    def split(self, expression: Expr) -> Expr:
        return split_sums(expression, [*self.xs, self.y])

    @cached_property
    def slopes(self) -> list[Expr]:
        """Each partial derivative of E, in sums of the data."""
        return [self.split(self.total.diff(unknown)) for unknown in self.unknowns]

    @cached_property
    def normal_equations(self) -> list[tuple[Expr, Expr]]:
        """Each derivative set to zero and halved, with the unknowns on the left."""
        parts = (sympy.expand(slope / 2).as_independent(*self.unknowns, as_Add=True) for slope in self.slopes)
        return [(unknown, -known) for known, unknown in parts]
