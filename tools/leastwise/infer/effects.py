"""Differences that a fit implies, and tests of several coefficients at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from leastwise.arithmetic.exact import mean_of, quadratic_form, root
from leastwise.fitting.fitted import Case, Fitted
from leastwise.memo import remembered
from leastwise.model.terms import Term


@dataclass(frozen=True)
class Contrast:
    """A difference on y's fitted scale."""

    estimate: Fraction
    std_error: Fraction | None = None
    p: float | None = None


@dataclass(frozen=True)
class Test:
    df: int
    gain: Fraction  # the squared error that these coefficients remove
    f: Fraction | None = None
    p: float | None = None


def contrast(fit: Fitted, before: Case, after: Case) -> Contrast:
    estimate = fit.scaled_at(after) - fit.scaled_at(before)
    moves = [b - a for a, b in zip(fit.gradient_at(before), fit.gradient_at(after), strict=True)]
    variance = fit.variance * quadratic_form(fit.leverages, moves)
    if not fit.has_scatter or variance <= 0:
        return Contrast(estimate)
    return Contrast(estimate, root(variance), fit.tail(estimate**2 / variance))


def joint_test(fit: Fitted, places: Sequence[int]) -> Test:
    """Whether these coefficients are all zero. For a linear fit, that is the F test of dropping them."""
    return gain_test(fit, fit.wald_gain(places), len(places))


def gain_test(larger: Fitted, gain: Fraction, df: int) -> Test:
    if not larger.has_scatter:
        return Test(df, gain)
    f = gain / df / larger.variance
    return Test(df, gain, f, larger.tail(f, df))


@remembered
def term_tests(fit: Fitted) -> dict[Term, Test]:
    """Each term that can be dropped: like R's drop1, it leaves out those that an interaction holds."""
    if gains := fit.group_gains:
        return {term: gain_test(fit, *gain) for term, gain in gains.items()}
    terms = fit.specification.terms
    droppable = [term for term in terms if term.factors and not any(term.is_within(other) for other in terms)]
    places = {term: [i for i, own in enumerate(fit.terms) if own == term] for term in droppable}
    return {term: gain_test(fit, fit.gain_from(own), len(own)) for term, own in places.items()}


@remembered
def predictor_test(fit: Fitted, place: int) -> Test | None:
    """Whether a predictor matters at all, through any of its terms."""
    places = [i for i, term in enumerate(fit.terms) if place in term.inputs]
    return joint_test(fit, places) if places else None


@remembered
def typical_case(fit: Fitted) -> tuple[Fraction, ...]:
    """Each number at its mean, each grouping at its first level, and a time with seasons at the nearest that occurs."""
    labels, times = fit.labels, {place for term in fit.specification.terms if term.is_season for place in term.inputs}
    case = [labels[place][0] if place in labels else mean_of(x) for place, x in enumerate(fit.data.xs)]
    for place in times:
        distances = abs(fit.data.xs[place].floats() - float(case[place]))
        case[place] = fit.data.case(int(distances.argmin()))[place]
    return tuple(case)


def with_value(case: Case, place: int, value: Fraction) -> tuple[Fraction, ...]:
    return (*case[:place], value, *case[place + 1 :])
