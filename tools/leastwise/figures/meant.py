"""Which figure a request means, given what else it says and what kind of model there is."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from leastwise.figures.registry import INTERCEPT, SLOPE, Figure, Slot, When, X, Y
from leastwise.figures.request import Request
from leastwise.figures.sheet import FIGURES
from leastwise.figures.source import Source, cannot
from leastwise.problems import LeastwiseError
from leastwise_prompts import say

# With a level, a statistic or its p is wanted for the verdict.
_TEST_OF = {
    "t": "test",
    "p": "test",
    "r_t": "correlation_test",
    "r_p": "correlation_test",
    "f": "f_test",
    "f_p": "f_test",
    "spearman_p": "spearman_test",
    "lack_of_fit_f": "lack_of_fit_test",
    "partial_f": "partial_f_test",
}
_AGAINST_ANOTHER_VALUE = {"correlation_test": "fisher_test", "r_t": "r_z", "r_p": "r_z_p"}
_FINEST_AREA = Fraction(1, 10**12)
_STATISTICS = ("t", "r_t", "f", "lack_of_fit_f", "partial_f")
# Ignoring one of these would answer a different question.
_NEVER_IGNORED: tuple[Slot, ...] = ("rows", "x", "y", "residual", "change", "to_x", "null", "line", "recoding")


def merged(requests: Sequence[Request]) -> list[Request]:
    """A test already gives its statistic and its p, so those lend it only their rounding."""
    kept = []
    for request in requests:
        if any(_is_part_of(request, test) for test in requests):
            continue
        whole = request
        for part in (part for part in requests if part.rounding and _is_part_of(part, request)):
            whole = (
                replace(whole, rounding=part.rounding)
                if part.figure in _STATISTICS
                else replace(whole, p_rounding=part.rounding)
            )
        kept.append(whole)
    return list(dict.fromkeys(kept))


def _is_part_of(part: Request, test: Request) -> bool:
    if test.figure not in FIGURES or FIGURES[test.figure].form != "test":
        return False
    is_its_own = part.figure == "p" or _TEST_OF.get(part.figure) == test.figure
    is_same_t = (part.figure, test.figure) == ("t", "correlation_test")
    plain = Request(part.figure)
    agrees = all(
        getattr(part, slot) in (getattr(plain, slot), getattr(test, slot))
        for slot in ("coefficient", "null", "tail", "level")
    )
    return (is_its_own or is_same_t) and agrees


def as_meant(request: Request, source: Source) -> Request:
    """With its level filled in. Raises if it says anything that its figure cannot use."""
    if (name := _figure_meant(request, source)) != request.figure:
        request = replace(request, figure=name, called="")
    request = _one_of_each(request, source)
    _admit(request, FIGURES[request.figure])
    return replace(request, level=request.level or source.level)


def _figure_meant(request: Request, source: Source) -> str:
    if request.figure == "change" and not request.x and {When.SEASONS, When.EXPONENTIAL} <= source.model_holds:
        # Where the seasons multiply, the trend is a steady percentage.
        is_of_trend = [term.subject for term in source.terms_named(request.coefficient)] == [SLOPE]
        return "percent_change" if is_of_trend else request.figure
    name = _test_meant(request, source)
    is_plain_test = name in ("test", "correlation_test") and not request.null and request.tail == "two"
    return "f_test" if is_plain_test and request.coefficient != INTERCEPT and source.has_only_f else name


def _test_meant(request: Request, source: Source) -> str:
    name, holds = request.figure, source.model_holds
    is_named = request.coefficient not in ("", SLOPE)
    if name == "likelihood_ratio_test" and is_named:
        return "partial_chi_square_test"
    if name in ("test", "p") and not request.null and request.tail == "two":
        # A lone coefficient has a p of its own, even where its predictor acts through others as well.
        has_own_p = name == "p" and len(source.terms_named(request.coefficient)) == 1
        if is_named and not has_own_p and source.is_tested_whole(request.coefficient):
            return "partial_f_test" if When.STUDENT in holds else "partial_chi_square_test"
        if not request.coefficient and name == "test" and source.is_one_effect:
            return "f_test" if When.STUDENT in holds else "likelihood_ratio_test"
        if not request.coefficient and {When.SEVERAL, When.CONSTANT} <= holds:
            # An ANOVA table shows several predictors, but none of their coefficients.
            name = "f_p" if name == "p" else name if source.has_coefficients else "f_test"
    if request.level:
        name = _TEST_OF.get(name, name)
    return _AGAINST_ANOTHER_VALUE.get(name, name) if request.null else name


def _one_of_each(request: Request, source: Source) -> Request:
    """Where there are several predictors, "the slope" and "x̄" stand for that of each, or of the one that is named."""
    figure = FIGURES[request.figure]
    if figure.form != "value" or figure.about:
        return request
    (quantity,) = figure.shows
    if quantity.of in (X, Y) and (request.columns or len(source.x_variables) > 1):
        return replace(request, figure=quantity.figure, called="", columns=request.columns or (quantity.of,))
    if quantity.of == SLOPE and (request.coefficient not in ("", SLOPE) or not source.term(SLOPE)):
        if not request.coefficient and all(term.predictor is None for term in source.terms):
            raise cannot("no_single_slope")
        return replace(request, figure=quantity.figure, called=request.called if figure.name == SLOPE else "")
    return request


def _admit(request: Request, figure: Figure) -> None:
    takes = set(figure.takes)
    if "to_x" in takes:
        takes.add("x")
    if "x" in takes and figure.about != "column":
        takes.add("rows")
    for slot in _NEVER_IGNORED:
        if slot not in takes and getattr(request, slot) != getattr(Request(""), slot):
            raise not_taken(slot)
    if request.level is not None and not _FINEST_AREA <= request.level <= 1 - _FINEST_AREA:
        raise cannot("bad_level")
    if request.readings < 1 or (request.recoding and not (request.recoding.x_scale and request.recoding.y_scale)):
        raise cannot("undefined_figure")


def not_taken(slot: Slot) -> LeastwiseError:
    if slot == "recoding":
        return cannot("not_recoded")
    return cannot("not_taken", what=say(f"sentences.figures.slots.{slot}"))
