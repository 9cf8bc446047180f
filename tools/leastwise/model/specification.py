"""What to fit, as a value: y's scale, terms or a curve, and weights. `Input(i)` is the dataset's i-th predictor."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

from leastwise.data.variable import Variable
from leastwise.formula.computed import refuse_all_but_arithmetic
from leastwise.formula.parsing import bound, parse
from leastwise.formula.tree import Call, Expression, Input, Operation, inputs_of, substituted, unknowns_of
from leastwise.limits import enforce
from leastwise.model.choice import FAMILIES, SEASONAL, YES_NO, Model, family_of
from leastwise.model.fixing import fixed_values, with_values
from leastwise.model.formulas import known_term, linear_terms, read_formula
from leastwise.model.scales import LOG, LOG_ODDS, PLAIN, SCALES, Scale
from leastwise.model.terms import CONSTANT, Grouping, Power, Term
from leastwise.problems import LeastwiseError
from leastwise_prompts import listing, say


@dataclass(frozen=True)
class Specification:
    scale: Scale = PLAIN
    terms: tuple[Term, ...] = ()
    known: Term | None = None  # a typed equation's part with nothing to fit
    curve: Expression | None = None  # in place of terms, where the unknowns do not enter linearly
    curve_groups: int | None = None  # the predictor whose groups each get their own curve
    fixed: tuple[tuple[str, Fraction], ...] = ()  # the unknowns that were given values, under their own names
    weights: Expression | None = None  # a rule, in which the input after the predictors is the fitted y
    multiplies: bool = False  # the constant is told as e to its power, as in a·e^(bx)

    @property
    def has_constant(self) -> bool:
        return any(not term.factors for term in self.terms)

    @cached_property
    def grouped(self) -> frozenset[int]:
        """The predictors whose values are labels."""
        groupings = (grouping for term in self.terms for grouping in term.groupings)
        places = [place for grouping in groupings for place in inputs_of(grouping.expression)]
        return frozenset(places if self.curve_groups is None else [self.curve_groups])

    @cached_property
    def sole_base(self) -> Expression | None:
        """What every term is a power of, if the model is a polynomial in one thing."""
        factors = [factor for term in self.terms for factor in term.factors]
        bases = {factor.base if isinstance(factor, Power) else None for factor in factors}
        return bases.pop() if len(bases) == 1 and not self.known else None

    @property
    def degree(self) -> int:
        return max((sum(factor.power for factor in term.powers) for term in self.terms), default=0)

    @property
    def is_line(self) -> bool:
        return self.scale == PLAIN and isinstance(self.sole_base, Input) and self.degree == 1

    @property
    def has_plain_terms(self) -> bool:
        """Whether it is y itself on terms, with no equation typed out and no rule for weights."""
        return self.scale == PLAIN and bool(self.terms) and not self.terms[0].unknown and self.weights is None

    def with_terms(self, *terms: Term) -> "Specification":
        return replace(self, terms=(*self.terms, *terms))


def specify(model: Model, variables: Sequence[Variable]) -> Specification:
    """`variables` are the predictors, and then y."""
    family, y = FAMILIES.get(model.name), len(variables) - 1
    if model.formula:
        formula = read_formula(model.formula, variables, 0, y)
        if formula.equation is not None:
            specification = _from_equation(formula.equation, formula.scale, model, variables)
        else:
            terms = formula.terms if model.intercept else tuple(term for term in formula.terms if term.factors)
            specification = Specification(formula.scale, terms)
    elif family and family.equation:
        specification = _from_named_equation(model, variables)
    else:
        specification = _from_powers(model, variables)
    if model.fixed and not (model.formula or (family and family.equation)):
        raise LeastwiseError("invalid_arguments", "nothing_to_fix")
    specification = replace(specification, weights=weighting_rule(model.weights, variables))
    if model.name in (YES_NO, SEASONAL) and not specification.has_plain_terms:
        raise LeastwiseError("invalid_arguments", "needs_plain_terms", model=model.name)
    return replace(specification, scale=LOG_ODDS) if model.name == YES_NO else specification


def equation_of(model: Model, variables: Sequence[Variable]) -> Expression | None:
    """The right side of a named curve or a typed equation, with nothing fixed."""
    if model.formula:
        return read_formula(model.formula, variables, 0, len(variables) - 1).equation
    text = family_of(model).equation
    return read_formula(text, [Variable("x"), Variable("y")], 0, 1).equation if text else None


def _from_powers(model: Model, variables: Sequence[Variable]) -> Specification:
    family, terms = FAMILIES[model.name], [CONSTANT] if model.intercept else []
    for place, variable in enumerate(variables[:-1]):
        if variable.kind == "category":
            terms.append(Term((Grouping(Input(place)),)))
        else:
            base = Call(family.of_x, Input(place)) if family.of_x else Input(place)
            terms += [Term((Power(base, power),)) for power in range(1, model.degree + 1)]
    scale = SCALES[family.scale]
    return Specification(scale, tuple(terms), multiplies=scale == LOG)


def _from_named_equation(model: Model, variables: Sequence[Variable]) -> Specification:
    numbers = [place for place, variable in enumerate(variables[:-1]) if variable.kind != "category"]
    if not numbers or len(variables) > 3:
        raise LeastwiseError("invalid_arguments", "needs_one_predictor", model=say(f"sentences.models.{model.name}"))
    equation = equation_of(model, variables)
    assert equation is not None
    return _from_equation(substituted(equation, {Input(0): Input(numbers[0])}), PLAIN, model, variables)


def _from_equation(equation: Expression, scale: Scale, model: Model, variables: Sequence[Variable]) -> Specification:
    fixed, groups = fixed_values(model, unknowns_of(equation)), grouping_beside(equation, variables[:-1])
    if not model.intercept:
        raise LeastwiseError("invalid_arguments", "equation_through_origin")
    equation = with_values(equation, fixed)
    # A named curve keeps its domain and its words, even where what is left to fit is linear.
    if (fixed and not model.formula) or groups is not None or (linear := linear_terms(equation)) is None:
        enforce("unknowns", len(unknowns_of(equation)))
        return Specification(scale, curve=equation, curve_groups=groups, fixed=tuple(fixed.items()))
    terms, known = linear
    return Specification(scale, terms, known_term(known), fixed=tuple(fixed.items()))


def grouping_beside(equation: Expression, predictors: Sequence[Variable]) -> int | None:
    """The predictor that the equation does not use, if there is one. Its groups each get their own curve."""
    places = [place for place in range(len(predictors)) if place not in inputs_of(equation)]
    if len(places) > 1:
        names = listing([predictors[place].label for place in places])
        raise LeastwiseError("invalid_arguments", "one_grouping", names=names)
    return next(iter(places), None)


def weighting_rule(text: str | None, variables: Sequence[Variable]) -> Expression | None:
    """None where there are no weights, or they come from columns outside the model: the dataset then holds them."""
    if text is None:
        return None
    rule = bound(parse(text, variables), 0, len(variables) - 1)
    if unknowns_of(rule):
        return None
    refuse_all_but_arithmetic(rule, text, variables)
    return rule


def stand_in_variables(model: Model) -> list[Variable]:
    """For a model with no data: the columns that its formula would need, with y last."""
    whole = parse(model.formula, []) if model.formula else None
    if not isinstance(whole, Operation):
        return [Variable("x"), Variable("y")]
    names = unknowns_of(whole.right)
    xs = names if whole.sign == "~" else [name for name in names if re.fullmatch(r"x\d*", name)]
    return [Variable(name) for name in [*(xs or ["x"]), *unknowns_of(whole.left)[:1]]]
