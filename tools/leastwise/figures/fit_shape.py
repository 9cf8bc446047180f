"""What kind of model a fit is, in the sheet's terms."""

from collections.abc import Sequence

from leastwise.figures.registry import INTERCEPT, SLOPE, When
from leastwise.figures.source import Period, Term
from leastwise.fitting.designed import DesignedFit
from leastwise.fitting.fitted import Fitted
from leastwise.fitting.linear import LinearFit
from leastwise.fitting.seasonal import SeasonalFit
from leastwise.fitting.yes_no import YesNoFit
from leastwise.formula.tree import Input
from leastwise.model.scales import LOG, PLAIN
from leastwise.model.terms import Power


def is_least_squares(fit: Fitted) -> bool:
    """Whether it has sums of squares that add up, which a yes or no and errors that run on have not."""
    return not (isinstance(fit, YesNoFit) or (isinstance(fit, SeasonalFit) and fit.persistence))


def is_in_y(fit: Fitted) -> bool:
    """Whether the equation gives y itself, and not its logarithm or the like."""
    return fit.specification.scale == PLAIN


def terms_of(fit: Fitted, labels: Sequence[str], period: Period | None = None) -> list[Term]:
    """One coefficient beside the constant is the slope, and so is a trend beside seasons; any others are numbered."""
    is_curve, trend = fit.specification.curve is not None, trend_place(fit)
    others = [place for place, term in enumerate(fit.terms) if term.factors or is_curve]
    slope = 1 if _is_direct_exponential(fit) else others[0] if len(others) == 1 and not is_curve else trend
    terms = []
    for place, (term, label) in enumerate(zip(fit.terms, labels, strict=True)):
        if place not in others:
            terms.append(Term(INTERCEPT, label, ("constant",), is_unknown=bool(term.unknown)))
            continue
        terms.append(
            Term(
                SLOPE if place == slope else f"b{others.index(place) + 1}",
                label,
                _other_names(fit, place),
                _sole_predictor(fit, place),
                is_unknown=bool(term.unknown),
                is_season=term.is_season,
                period=period if place == trend else None,
            )
        )
    return terms


def trend_place(fit: Fitted) -> int | None:
    return fit.straight_trend if isinstance(fit, SeasonalFit) else None


def _is_direct_exponential(fit: Fitted) -> bool:
    return fit.model.name == "exponential" and fit.specification.curve is not None and len(fit.solution) == 2


def _other_names(fit: Fitted, place: int) -> tuple[str, ...]:
    """A term of one predictor answers to that predictor's name, and a group's coefficient to its level."""
    term = fit.terms[place]
    if len(term.factors) != 1 or len(term.inputs) != 1:
        return ()
    variable = fit.data.x_variables[term.inputs[0]]
    if not (term.groupings and isinstance(fit, DesignedFit)):
        return variable.label, variable.name
    (grouping,), ((groups, index),) = term.groupings, fit.design.pieces[place].product.levels
    if grouping.names:
        return grouping.label, grouping.names[int(groups.levels[index]) - 1]
    return variable.label, variable.name, variable.level_name(groups.levels[index])


def _sole_predictor(fit: Fitted, place: int) -> int | None:
    """The predictor whose whole effect on y this coefficient is."""
    term = fit.terms[place]
    if not is_in_y(fit) or len(term.inputs) != 1 or term.multiple != 1 or fit.specification.known:
        return None
    (predictor,) = term.inputs
    is_alone = sum(predictor in other.inputs for other in fit.terms if not other.is_season) == 1
    return predictor if is_alone and term.factors == (Power(Input(predictor)),) else None


def conditions_of(fit: Fitted, terms: Sequence[Term]) -> frozenset[When]:
    specification, x = fit.specification, fit.data.x
    is_linear, is_plain = isinstance(fit, LinearFit), is_in_y(fit) and is_least_squares(fit) and fit.weights is None
    has_constant = is_linear and specification.has_constant
    slope = next((term for term in terms if term.subject == SLOPE), None)
    is_straight = slope is not None and slope.predictor is not None
    is_seasonal = isinstance(fit, SeasonalFit)
    is_log_in_x = specification.scale == LOG and (is_seasonal or specification.sole_base == Input(0))
    conditions = {
        When.LINE: has_constant and is_plain and is_straight and not fit.data.several,
        When.ANY_LINE: is_linear and is_straight and not fit.data.several,
        When.SIMPLE: has_constant and isinstance(fit, LinearFit) and fit.is_simple,
        When.SEVERAL: slope is None or is_seasonal,
        When.SEASONS: is_seasonal,
        When.CONSTANT: has_constant,
        When.ORIGIN: is_linear and not has_constant,
        When.PLAIN: is_plain,
        When.LOGGED: specification.scale == LOG,
        When.EXPONENTIAL: _is_direct_exponential(fit) or (slope is not None and is_log_in_x),
        When.NEAR_ZERO: is_straight and not is_seasonal and x.low - x.span / 2 <= 0 <= x.high,
        When.STUDENT: not isinstance(fit, YesNoFit),
        When.NORMAL: isinstance(fit, YesNoFit),
    }
    return frozenset(when for when, is_so in conditions.items() if is_so)


def places_with(fit: Fitted, place: int) -> list[int]:
    """The coefficients that go when this one's term is dropped: its own, and those of any term built on it."""
    term = fit.terms[place]
    if term.unknown or not term.factors:
        return [i for i, other in enumerate(fit.terms) if other == term]
    return [i for i, other in enumerate(fit.terms) if other == term or other.is_built_on(term)]
