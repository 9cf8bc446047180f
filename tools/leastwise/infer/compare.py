"""Ranking models by how well they predict rows that they were not shown, and testing one against a smaller one."""

import math
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace

from leastwise.data.dataset import Dataset
from leastwise.fitting.fitted import Fitted
from leastwise.fitting.methods import fit_model, fit_specification
from leastwise.fitting.rows import left_out_error
from leastwise.infer.effects import Test, gain_test, term_tests
from leastwise.model.choice import FAMILIES, TYPED, Model
from leastwise.model.formulas import formula_text, read_formula
from leastwise.model.terms import Term
from leastwise.problems import LeastwiseError

CURVES = tuple(Model.of(name) for name, family in FAMILIES.items() if family.is_compared)


@dataclass(frozen=True, eq=False)
class Candidate:
    fit: Fitted
    error: float  # infinite where it cannot be measured
    dropped: tuple[Term, ...] = ()  # from the model in use
    test: Test | None = None  # of those terms


def rank(data: Dataset, models: Iterable[Model]) -> tuple[list[Candidate], dict[Model, LeastwiseError]]:
    """The models that the data admits, best first and simplest among equals; and why it refuses the others."""
    candidates, refused = [], {}
    for model in models:
        try:
            fit = fit_model(data, model)
        except LeastwiseError as problem:
            refused[model] = problem
        else:
            candidates.append(Candidate(fit, left_out_error(fit)))
    return best_first(candidates), refused


def best_first(candidates: Iterable[Candidate]) -> list[Candidate]:
    return sorted(candidates, key=lambda candidate: (candidate.error, -candidate.fit.df))


def best_curve(data: Dataset, error_at_most: float = math.inf) -> Fitted | None:
    best = None
    for model in sorted(CURVES, key=lambda curve: curve.degree):
        with suppress(LeastwiseError):
            fit = fit_model(data, model)
            error = left_out_error(fit, give_up_above=error_at_most)
            if error < error_at_most or (error == error_at_most < math.inf and best is None):
                best, error_at_most = fit, error
    return best


def without_terms(fit: Fitted, dropped: tuple[Term, ...]) -> Candidate:
    """The smaller model on the same rows, with the F test of what it lacks."""
    specification, variables = fit.specification, fit.data.variables
    kept = tuple(term for term in specification.terms if term not in dropped)
    text = formula_text(specification.scale, kept, variables, len(variables) - 1)
    model = Model(TYPED, formula=text, weights=fit.model.weights)
    smaller = fit_specification(fit.data, model, replace(specification, terms=kept, multiplies=False))
    # Weights that follow the fitted y must be the same in both for their errors to compare.
    alike = smaller.refit(fit.data, fit.weights) if fit.weights else smaller
    test = gain_test(fit, alike.squared_error - fit.squared_error, max(alike.df - fit.df, 1))
    return Candidate(smaller, left_out_error(smaller), dropped, test)


def each_smaller(fit: Fitted) -> list[Candidate]:
    return [without_terms(fit, (term,)) for term in term_tests(fit) if len(fit.specification.terms) > 1]


def terms_lacking(fit: Fitted, formula: str) -> tuple[Term, ...]:
    """What a smaller model, given as a formula, lacks of this one."""
    variables, specification = fit.data.variables, fit.specification
    smaller = read_formula(formula, variables, 0, len(variables) - 1, may_be_constant=True)
    own, theirs = ([set(term.factors) for term in terms] for terms in (specification.terms, smaller.terms))
    lacking = tuple(term for term, factors in zip(specification.terms, own, strict=True) if factors not in theirs)
    is_same_y = (smaller.y, smaller.scale) == (len(variables) - 1, specification.scale)
    if not (is_same_y and theirs and lacking) or any(factors not in own for factors in theirs):
        raise LeastwiseError("invalid_arguments", "not_nested")
    return lacking
