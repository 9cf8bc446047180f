"""What a typed formula means: which column is predicted, on what scale, and from what."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from leastwise.data.text import one_line
from leastwise.data.variable import Variable
from leastwise.formula.computed import refuse_all_but_arithmetic, refuse_unknowns
from leastwise.formula.linearity import split_linear
from leastwise.formula.parsing import bound, parse
from leastwise.formula.printing import TYPING, written_out
from leastwise.formula.tokens import mistake, quoted
from leastwise.formula.tree import (
    ZERO,
    Call,
    Expression,
    Input,
    Negative,
    Number,
    Operation,
    Unknown,
    inputs_of,
    substituted,
    sum_of,
    unknowns_of,
)
from leastwise.limits import enforce
from leastwise.model.scales import SCALES, Scale
from leastwise.model.terms import CONSTANT, Factor, Grouping, Term, crossed, grouping_of, in_order, power_of
from leastwise.problems import LeastwiseError

_EVERY_OTHER = Unknown(".")


@dataclass(frozen=True)
class Formula:
    """Columns are places among the variables that it was read against."""

    y: int
    scale: Scale
    xs: tuple[int, ...]  # in order of first appearance
    terms: tuple[Term, ...] = ()  # of a formula with ~
    equation: Expression | None = None  # the right side of one with =


def read_formula(
    text: str, variables: Sequence[Variable], x: int | None, y: int | None, may_be_constant: bool = False
) -> Formula:
    whole = bound(parse(text, variables), x, y)
    shown = one_line(text, 120)
    if not isinstance(whole, Operation) or whole.sign not in ("~", "="):
        raise LeastwiseError("invalid_arguments", "formula_kind", text=shown)
    refuse_unknowns(whole.left, text, variables)
    response, *others = inputs_of(whole.left) or [0]
    scale = next((scale for scale in SCALES.values() if scale.of(Input(response)) == whole.left), None)
    if scale is None or others:
        raise LeastwiseError("invalid_arguments", "formula_left", text=shown)
    if whole.sign == "=":
        refuse_all_but_arithmetic(whole.right, text, variables)
        formula = Formula(response, scale, tuple(inputs_of(whole.right)), equation=whole.right)
    else:
        spare = [Input(place) for place in range(len(variables)) if place != response]
        right = substituted(whole.right, {_EVERY_OTHER: sum_of(spare)})
        refuse_unknowns(right, text, variables)
        terms = in_order(_TermReader(text, variables).added_to([CONSTANT], right))
        used = {place for term in terms for place in term.inputs}
        formula = Formula(response, scale, tuple(place for place in inputs_of(right) if place in used), terms)
    if not (formula.xs or may_be_constant) or response in formula.xs:
        raise LeastwiseError("invalid_arguments", "formula_right", text=shown)
    if formula.equation and not unknowns_of(formula.equation):
        raise LeastwiseError("invalid_arguments", "formula_no_unknown", text=shown)
    return formula


@dataclass(frozen=True)
class _TermReader:
    """R's language of terms, except that x^2 is a square and 1/x a reciprocal."""

    text: str
    variables: Sequence[Variable]

    def added_to(self, terms: list[Term], expression: Expression) -> list[Term]:
        match expression:
            case Operation("+", left, right):
                return self.added_to(self.added_to(terms, left), right)
            case Operation("-", left, right):
                return _without(self.added_to(terms, left), self.terms(right))
            case Negative(operand):
                return _without(terms, self.terms(operand))
            case Number(value) if value in (0, -1):
                return _without(terms, [CONSTANT])
        return terms + self.terms(expression)

    def terms(self, expression: Expression) -> list[Term]:
        match expression:
            case Number(1):
                return [CONSTANT]
            case Operation("+" | "-"):
                return self.added_to([], expression)
            case Operation(":", left, right):
                return self._crossed(self.terms(left), self.terms(right))
            case Operation("*", left, right) if inputs_of(left) and inputs_of(right):
                first, second = self.terms(left), self.terms(right)
                return [*first, *second, *self._crossed(first, second)]
            case Operation("/", left, right) if (outer := self.terms(left)) and all(t.groupings for t in outer):
                return [*outer, *self._crossed(outer, self.terms(right))]
            case Operation("^", Operation("+") as base, Number(power)) if power.denominator == 1 and 0 < power < 10:
                terms = single = self.terms(base)
                for _ in range(power.numerator - 1):
                    terms = self._crossed(terms, single)
                return terms
            case Operation("/", left, right, offset) if inputs_of(left) and inputs_of(right):
                raise mistake("formula_term", self.text, offset)
        return [Term((self._factor(expression),))]

    def _crossed(self, left: list[Term], right: list[Term]) -> list[Term]:
        terms = list(in_order(crossed(left, right)))
        enforce("coefficients", len(terms))
        return terms

    def _factor(self, expression: Expression) -> Factor:
        match expression:
            case Call("factor", Input(place)):
                return grouping_of(place, self.variables)
            case Input(place) if self.variables[place].kind == "category":
                return Grouping(expression)
            case Call("I", operand):
                expression = operand
        refuse_all_but_arithmetic(expression, self.text, self.variables)
        if not inputs_of(expression):
            raise LeastwiseError("invalid_arguments", "formula_kind", text=one_line(self.text, 120))
        return power_of(expression)


def _without(terms: list[Term], removed: list[Term]) -> list[Term]:
    gone = [set(term.factors) for term in removed]
    return [term for term in terms if set(term.factors) not in gone]


def linear_terms(equation: Expression) -> tuple[tuple[Term, ...], Expression] | None:
    """If the equation is linear in its unknowns: the term that each multiplies, and the part that has none."""

    if (split := split_linear(equation, unknowns_of(equation))) is None:
        return None
    multiplied, known = split
    return tuple(_as_term(expression, name) for name, expression in multiplied.items()), known


def _as_term(expression: Expression, unknown: str) -> Term:
    multiple, factors, waiting = Fraction(1), list[Factor](), [expression]
    while waiting:
        match waiting.pop(0):
            case Number(value):
                multiple *= value
            case Negative(operand):
                multiple, waiting = -multiple, [operand, *waiting]
            case Operation("*", left, right):
                waiting = [left, right, *waiting]
            case Operation("/", left, Number(value)) if value:
                multiple, waiting = multiple / value, [left, *waiting]
            case other:
                factors.append(power_of(other))
    return Term(tuple(factors), unknown, multiple)


def known_term(known: Expression) -> Term | None:
    return None if known == ZERO else _as_term(known, "")


def formula_text(scale: Scale, terms: Sequence[Term], variables: Sequence[Variable], y: int) -> str:
    """The formula that reads back as these terms."""
    names = [quoted(variable.name) for variable in variables]

    def spelt(factor: Factor) -> str:
        if isinstance(factor, Grouping):
            (place,) = inputs_of(factor.expression)
            return names[place] if variables[place].kind == "category" else f"factor({names[place]})"
        text = written_out(factor.expression, names, TYPING)
        return text if isinstance(factor.expression, Input | Call) else f"I({text})"

    parts = [":".join(map(spelt, term.factors)) for term in terms if term.factors]
    right = " + ".join(parts if CONSTANT in terms else ["0", *parts])
    return f"{written_out(scale.of(Input(y)), names, TYPING)} ~ {right}"
