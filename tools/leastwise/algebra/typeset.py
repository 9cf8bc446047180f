"""sympy expressions laid out as a textbook would: unknowns in order, Σ on the line, fractions stacked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import sympy
from sympy import Expr, Symbol

from leastwise.algebra.sums import Sigma, fraction, n
from leastwise.document.maths import Formula, Group, Over, Raised, Root
from leastwise.document.numbers import is_short, number, written
from leastwise.document.steps import Line, Step
from leastwise.document.table import TextTable
from leastwise_prompts import lookup

_LONGEST_FRACTION = 30  # digits above or below the bar


def step(key: str, parts: Sequence[Line | TextTable | str], **slots: object) -> Step:
    words = lookup(f"derivation.{key}")
    title, explanation, why = (words[part].format(**slots) for part in ("title", "explanation", "why"))
    return Step(key, title, explanation, why, parts)


def _is_word(factor: Expr | None) -> bool:
    """A name of several letters, such as Vmax, would run into its neighbour."""
    base = factor.as_base_exp()[0] if factor is not None else None
    return isinstance(base, Symbol) and sum(letter.isalpha() for letter in base.name) > 1


@dataclass(frozen=True)
class Typesetter:
    unknowns: Sequence[Symbol] = ()  # in the order in which they are written
    digits: int | None = None  # None writes fractions exactly
    values: Mapping[Expr, Expr] = field(default_factory=dict)  # written in place of their symbols

    def line(self, *parts: Expr | str | Formula, tag: str = "", fresh: bool = True) -> Line:
        """Expressions with relations such as "=" between them."""
        formula: Formula = []
        for part in parts:
            formula += [f" {part} "] if isinstance(part, str) else part if isinstance(part, list) else self.lay(part)
        return Line(formula, tag, fresh, tuple(part for part in parts if not isinstance(part, str | list)))

    def rounding(self, digits: int = 7) -> "Typesetter":
        return replace(self, digits=digits)

    def is_exact(self, *expressions: Expr) -> bool:
        """Whether every number in them is written in full."""
        return all(self._in_full(value) for expression in expressions for value in expression.atoms(sympy.Number))

    def _in_full(self, value: Expr) -> bool:
        exact = fraction(value)
        if self.digits:
            return is_short(exact, self.digits) or (exact.denominator == 1 and abs(exact) < 10**7)
        return is_short(exact, 40) or max(abs(exact.numerator), exact.denominator) < 10**_LONGEST_FRACTION

    def lay(self, expression: Expr) -> Formula:
        expression = self.values.get(expression, expression)
        if expression.is_Number:
            return self._number(expression)
        if expression.is_NumberSymbol:
            return ["π" if expression == sympy.pi else "e"]
        if expression.is_Symbol:
            return [expression.name]
        if expression.is_Add:
            return self._sum(expression)
        if isinstance(expression, Sigma):
            return ["Σ", *self._tight(expression.args[0])]
        if isinstance(expression, sympy.log):
            return ["ln ", *self._tight(expression.args[0])]
        if isinstance(expression, sympy.exp):
            return ["e", Raised(self.lay(expression.args[0]))]
        if expression.is_Function:
            return [expression.func.__name__.lower(), Group(self.lay(expression.args[0]))]
        if expression.is_Pow and not expression.exp.is_negative:
            return self._power(expression.base, expression.exp)
        return self._product(expression)

    def _number(self, value: Expr) -> Formula:
        exact = fraction(value)
        sign: Formula = ["−"] if exact < 0 else []
        if not self._in_full(value):
            return [*sign, number(abs(exact), self.digits or 10, group=False)]
        if is_short(exact, 40):
            return [*sign, written(abs(exact), group=False)]
        return [*sign, Over([str(abs(exact.numerator))], [str(exact.denominator)])]

    def _tight(self, expression: Expr) -> Formula:
        formula = self.lay(expression)
        return [Group(formula)] if self.values.get(expression, expression).is_Add or formula[0] == "−" else formula

    def _power(self, base: Expr, power: Expr) -> Formula:
        if power == sympy.S.Half:
            return [Root(self.lay(base))]
        formula = self.lay(base)
        plain = len(formula) == 1 and isinstance(formula[0], str)
        return [*(formula if plain else [Group(formula)]), Raised(self.lay(power))]

    def _sum(self, expression: Expr) -> Formula:
        def place(term: Expr) -> tuple[int, bool, int, str]:
            unknown = next((i for i, symbol in enumerate(self.unknowns) if term.has(symbol)), -1)
            return unknown, term.could_extract_minus_sign(), len(term.atoms()), str(term)

        first, *rest = sorted(expression.args, key=place)
        formula = self.lay(first)
        for term in rest:
            negative = term.could_extract_minus_sign()
            formula += [" − " if negative else " + ", *self._tight(-term if negative else term)]
        return formula

    def _product(self, expression: Expr) -> Formula:
        weight, factors = expression.as_coeff_mul()
        below = [1 / factor for factor in factors if factor.is_Pow and factor.exp.is_negative]
        above = [factor for factor in factors if not (factor.is_Pow and factor.exp.is_negative)]
        above.sort(key=self._factor_place)
        if abs(weight) != 1 or not above:
            above.insert(0, abs(weight))
        sign: Formula = ["−"] if weight < 0 else []
        if not below:
            return sign + self._factors(above)
        top, bottom = (self.lay(side[0]) if len(side) == 1 else self._factors(side) for side in (above, below))
        return [*sign, Over(top, bottom)]

    def _factor_place(self, factor: Expr) -> tuple[int, str]:
        kinds = (
            factor == n or str(factor) == "w",
            factor in self.unknowns,
            factor.as_base_exp()[0].is_Symbol and factor.as_base_exp()[1] != sympy.S.Half,
            not isinstance(factor, Sigma),
        )
        return (*kinds, True).index(True), "" if str(factor) == "t*" else str(factor).lower()

    def _factors(self, factors: list[Expr]) -> Formula:
        formula: Formula = []
        for before, factor in zip([None, *factors], factors, strict=False):
            filled_in = any(factor.has(symbol) for symbol in self.values) or factor.is_Number
            if formula and filled_in:
                formula.append(" × ")
            elif formula and (
                isinstance(formula[-1], Over)
                or (factor.is_Function and not isinstance(factor, Sigma))
                or formula[-1] == "t*"
                or (_is_word(before) or _is_word(factor))
            ):
                formula.append("·")
            formula += self._tight(factor)
        return formula
