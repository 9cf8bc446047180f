"""A model in symbols: its letters, one point's error, and the normal equations that sympy finds from them."""

import re
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cached_property, lru_cache

import sympy
from sympy import Expr, Symbol

from leastwise.algebra.sums import Sigma, n, rational, split_sums
from leastwise.algebra.typeset import Typesetter
from leastwise.document.maths import subscript
from leastwise.fitting.fitted import Case
from leastwise.fitting.linear import LinearFit
from leastwise.formula.tree import Call, Expression, Input, Number, Operation, product_of
from leastwise.formula.values import value_at
from leastwise.limits import enforce
from leastwise.model.specification import Specification
from leastwise.model.terms import Power, Term
from leastwise.problems import LeastwiseError
from leastwise.render.lettering import Lettering, letters

_RESERVED = ("e", "E", "n", "w", "u", "z", "x", "X", "y", "Y")


def with_groups_as_numbers(fit: LinearFit) -> list[Term]:
    """A term for each coefficient, in which being in a group is a number that is 1 or 0."""
    terms = []
    for term, product in fit.design.pieces:
        tests = (Operation("=", groups.expression, Number(groups.levels[level])) for groups, level in product.levels)
        terms.append(Term((*term.powers, *map(Power, tests)), term.unknown, term.multiple))
    return terms


class Setup:
    """Each thing that the model is a polynomial in gets a letter: x, X for ln x, z for a group, and u for any other."""

    def __init__(
        self,
        specification: Specification,
        terms: Sequence[Term],
        predictors: int,
        lettering: Lettering,
        is_weighted: bool = False,
    ) -> None:
        if any(term.groupings for term in terms):
            raise LeastwiseError("invalid_arguments", "derive_needs_data")
        enforce("derived_predictors", sum(bool(term.factors) for term in terms))
        self.specification = specification
        self.inputs: dict[Expression, Symbol] = {
            Input(place): Symbol(numbered("x", place, predictors)) for place in range(predictors)
        }
        self.letters = self._letters(dict.fromkeys(factor.base for term in terms for factor in term.powers))
        self.xs = list(self.letters.values())

        self.fitted_y = specification.scale.of(
            Input(predictors)
        )  # as an expression in y, the input after the predictors
        if known := specification.known:
            part = product_of([Number(known.multiple), *(factor.expression for factor in known.factors)])
            self.fitted_y = Operation("-", self.fitted_y, part)
        is_plain = self.fitted_y == Input(predictors)
        self.y, self.y_hat, self.y_bar = map(Symbol, "yŷȳ" if is_plain else "YŶȲ")
        self.x_bar = Symbol({"u": "ū", "X": "X̄"}.get("".join(map(str, self.xs)), "x̄"))
        self.weight: Expr = Symbol("w") if is_weighted else sympy.S.One

        self.terms = [
            rational(term.multiple) * sympy.Mul(*(self.letters[f.base] ** f.power for f in term.powers))
            for term in terms
        ]
        names, written_order = self._names(terms, lettering)
        self.multiplier = Symbol(names[0])
        if specification.multiplies:
            names[0] = names[0].upper()
        self.unknowns = [Symbol(name) for name in names]
        self.setter = Typesetter([self.unknowns[place] for place in written_order])
        self.fitted = sympy.Add(*(unknown * term for unknown, term in zip(self.unknowns, self.terms, strict=True)))
        self.error = self.y - self.fitted

    def _letters(self, bases: Iterable[Expression]) -> dict[Expression, Symbol]:
        found: dict[Expression, Symbol] = {}
        others: dict[str, list[Expression]] = {"z": [], "u": []}
        for base in bases:
            match base:
                case Input():
                    found[base] = self.inputs[base]
                case Call("log", Input() as x):
                    found[base] = Symbol(self.inputs[x].name.upper())
                case _:
                    others["z" if isinstance(base, Operation) and base.sign == "=" else "u"].append(base)
        for letter, group in others.items():
            found |= {base: Symbol(numbered(letter, place, len(group))) for place, base in enumerate(group)}
        return found

    def _names(self, terms: Sequence[Term], lettering: Lettering) -> tuple[list[str], list[int]]:
        if terms[0].unknown:
            return [unknown_letter(term.unknown) for term in terms], list(range(len(terms)))
        count, has_constant = sum(bool(term.factors) for term in terms), self.specification.has_constant
        is_polynomial = self.specification.sole_base is not None
        return letters(lettering, 1 if is_polynomial else count, count if is_polynomial else 1, has_constant)

    @property
    def total(self) -> Expr:
        return Sigma(self.weight * self.error**2)

    @property
    def count(self) -> Expr:
        """n, or the total weight."""
        return n if self.weight == 1 else Sigma(self.weight)

    def split(self, expression: Expr) -> Expr:
        return split_sums(expression, [*self.xs, self.y, *self.weight.free_symbols])

    def values_at(self, case: Case) -> dict[Symbol, Expr]:
        return {letter: rational(value_at(base, case)) for base, letter in self.letters.items()}

    def y_value(self, case: Case, y: Fraction) -> Fraction:
        return value_at(self.fitted_y, [*case, y])

    @cached_property
    def slopes(self) -> list[Expr]:
        """Each partial derivative of E, in sums of the data."""
        return [self.split(self.total.diff(unknown)) for unknown in self.unknowns]

    @cached_property
    def normal_equations(self) -> list[tuple[Expr, Expr]]:
        """Each derivative set to zero and halved, with the unknowns on the left."""
        parts = (sympy.expand(slope / 2).as_independent(*self.unknowns, as_Add=True) for slope in self.slopes)
        return [(unknown, -known) for known, unknown in parts]


# A setup holds letters and no rows, so a whole class that derives a straight line can share one.
_shared_setup = lru_cache(maxsize=64)(Setup)


def setup_of(fit: LinearFit, lettering: Lettering) -> Setup:
    terms = tuple(with_groups_as_numbers(fit))
    return _shared_setup(fit.specification, terms, len(fit.data.xs), lettering, fit.weights is not None)


def unknown_letter(name: str) -> str:
    """A person's name for an unknown, with its digits lowered, and primed if the steps use that letter already."""
    letters_only, digits = re.sub(r"[\W\d_]", "", name), re.sub(r"[^0-9]", "", name)
    spelt = letters_only + "".join(subscript(int(digit)) for digit in digits)
    return spelt + "′" if spelt in _RESERVED else spelt


def numbered(letter: str, place: int, count: int) -> str:
    return letter + subscript(place + 1) if count > 1 else letter
