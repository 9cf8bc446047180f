"""Ranking models by how well they predict rows that they were not shown, and testing one against a smaller one."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from leastwise.fitting.fitted import Fitted
from leastwise.fitting.linear import LinearFit
from leastwise.fitting.methods import fit_model, fit_specification
from leastwise.fitting.rows import left_out_error
from leastwise.fitting.seasonal import SeasonalFit
from leastwise.infer.effects import Test, gain_test, term_tests
from leastwise.model.choice import SEASONAL, TYPED, YES_NO, Model
from leastwise.model.formulas import formula_text, read_formula
from leastwise.model.scales import PLAIN
from leastwise.model.terms import Term
from leastwise.problems import LeastwiseError


@dataclass(frozen=True, eq=False)
class Candidate:
    fit: Fitted
    error: float  # infinite where it cannot be measured
    dropped: tuple[Term, ...] = ()  # from the model in use
    test: Test | None = None  # of those terms


def best_first(candidates: Iterable[Candidate]) -> list[Candidate]:
    return sorted(candidates, key=lambda candidate: (candidate.error, -candidate.fit.df))


def with_terms_of(fit: Fitted, terms: Iterable[Term]) -> Model:
    """The same kind of model, as a formula with these terms."""
    variables, name = fit.data.variables, fit.model.name
    # These two work out their own scale, and one its own seasons.
    is_own_kind = name in (YES_NO, SEASONAL)
    typed = [term for term in terms if not any(grouping.label for grouping in term.groupings)]
    text = formula_text(PLAIN if is_own_kind else fit.specification.scale, typed, variables, len(variables) - 1)
    return Model(name if is_own_kind else TYPED, formula=text, weights=fit.model.weights)


def without_terms(fit: Fitted, dropped: tuple[Term, ...]) -> Candidate:
    """The smaller model on the same rows, with the test of what it lacks."""
    kept = tuple(term for term in fit.specification.terms if term not in dropped)
    model = with_terms_of(fit, kept)
    if isinstance(fit, SeasonalFit):
        smaller = fit_model(fit.data, model)
    else:
        smaller = fit_specification(fit.data, model, replace(fit.specification, terms=kept, multiplies=False))
    places = [place for place, term in enumerate(fit.terms) if term in dropped]
    gain, df = fit.gain_from(places), len(places)
    if isinstance(fit, LinearFit):
        # What is left may be coded afresh. Weights that follow the fitted y must be the same in both.
        alike = smaller.refit(fit.data, fit.weights) if fit.weights else smaller
        gain, df = alike.squared_error - fit.squared_error, max(alike.df - fit.df, 1)
    return Candidate(smaller, left_out_error(smaller), dropped, gain_test(fit, gain, df))


def each_smaller(fit: Fitted) -> list[Candidate]:
    """A seasonal model keeps its trend and seasons."""
    kept = {fit.clock.place} if isinstance(fit, SeasonalFit) else set()
    droppable = [term for term in term_tests(fit) if not kept & set(term.inputs)]
    return [without_terms(fit, (term,)) for term in droppable if len(fit.specification.terms) > 1]


def terms_lacking(fit: Fitted, formula: str) -> tuple[Term, ...]:
    """What a smaller model, given as a formula, lacks of this one."""
    variables, specification = fit.data.variables, fit.specification
    smaller = read_formula(formula, variables, 0, len(variables) - 1, may_be_constant=True)
    own, theirs = ([set(term.factors) for term in terms] for terms in (specification.terms, smaller.terms))
    lacking = tuple(term for term, factors in zip(specification.terms, own, strict=True) if factors not in theirs)
    is_same_y = smaller.y == len(variables) - 1 and (smaller.scale == specification.scale or fit.model.name == YES_NO)
    if not (is_same_y and theirs and lacking) or any(factors not in own for factors in theirs):
        raise LeastwiseError("invalid_arguments", "not_nested")
    return lacking
