"""Which model to recommend, and what to advise of one that misses a bend."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction

from leastwise.fitting.fitted import Fitted
from leastwise.fitting.methods import fit_model
from leastwise.fitting.rows import left_out_error
from leastwise.infer.checks import Check, most_helpful, run_checks
from leastwise.infer.checks.bends import slight_bend_p
from leastwise.infer.choosing import has_seasons
from leastwise.infer.compare import Candidate, best_first, with_terms_of
from leastwise.infer.contest import as_good, contest, sampled
from leastwise.infer.findings import Finding
from leastwise.model.choice import LINE, SEASONAL, Model
from leastwise.problems import LeastwiseError

_CLOSE = Fraction(995, 1000)


@dataclass(frozen=True)
class Comparison:
    candidates: list[Candidate]  # best first
    recommended: Candidate
    standard: Candidate  # what the others must beat: the line or, among terms, the model in use
    curved: Check | None = None  # the line's, where shapes are compared
    far_x: Fraction | None = None  # one span beyond the data, where the shapes part
    refused: tuple[Model, ...] = ()
    in_logs: bool = False  # the errors are those of ln y
    passed_over: Candidate | None = None  # it predicts a little better than the one recommended, but misses the shape
    slight_bend: float | None = None  # the p of a bend that is real, but too small to be a concern


def has_one_shape(fit: Fitted) -> bool:
    return not fit.data.several and not fit.labels


def check_of(fit: Fitted, code: str) -> Check:
    return next(check for check in run_checks(fit) if check.code == code)


def is_close(fit: Fitted) -> bool:
    """So close that what it misses is a detail, however certain."""
    return (fit.explained_share or 0) >= _CLOSE


def among_shapes(fit: Fitted) -> Comparison:
    data = fit.data
    held = contest(data, fit.model, False)
    curved = check_of(fit if held.line.fit.model == fit.model else held.line.fit, "curved")
    if is_called_for := curved.finding or held.in_logs:
        held = contest(data, fit.model, True)
    best = held.winner if is_called_for or held.winner.fit.model.name == SEASONAL else held.line
    found = Comparison(held.candidates, best, held.line, curved, data.x.high + data.x.span, held.refused, held.in_logs)
    if best is held.line and curved.status == "passed":
        return replace(found, slight_bend=slight_bend_p(best.fit))
    if best is not held.line and best.fit.model.name != SEASONAL and check_of(best.fit, "curved").finding:
        for other in as_good(held):
            if not check_of(other.fit, "curved").finding:
                return replace(found, recommended=other, passed_over=best)
    return found


def among_terms(
    fit: Fitted, smaller: Sequence[Candidate], confidence: float, others: Sequence[Fitted] = ()
) -> Comparison:
    """A term goes only if the data does not show it, and the model predicts as well without."""
    own, rivals = Candidate(fit, left_out_error(fit)), [Candidate(other, left_out_error(other)) for other in others]
    better = [c for c in rivals if c.error < own.error]
    spare = [c for c in smaller if c.test and (c.test.p or 0) > 1 - confidence and c.error <= own.error]
    return Comparison(best_first([own, *smaller, *rivals]), next(iter(best_first(better or spare)), own), own)


def remedies(fit: Fitted) -> Iterator[Fitted]:
    """With several predictors: the models that would follow a bend or the seasons, where the checks find those."""
    data, model, models = fit.data, fit.model, []
    if check_of(fit, "curved").finding and model.name != SEASONAL:
        if term := most_helpful(fit):
            models.append(with_terms_of(fit, (*fit.specification.terms, term)))
        if model == LINE:
            models += [Model.of("exponential"), Model.of("power")]
    if check_of(fit, "seasonal").finding and has_seasons(data, replace(LINE, weights=model.weights)):
        models.append(Model(SEASONAL, weights=model.weights))
    for remedy in models:
        with suppress(LeastwiseError):
            yield fit_model(data, remedy)


def advised(fit: Fitted, checks: Sequence[Check]) -> list[Check]:
    """With what to do about a bend, unless the seasons come first."""
    if any(check.code == "seasonal" and check.finding for check in checks):
        return list(checks)
    return [replace(c, finding=_with_advice(fit, c.finding)) if c.code == "curved" and c.finding else c for c in checks]


def _with_advice(fit: Fitted, finding: Finding) -> Finding:
    facts: dict[str, object] = {}
    if fit.model.name == SEASONAL:
        advice = "recent"
    elif has_one_shape(fit):
        advice, facts = _other_shape(fit)
    elif term := most_helpful(fit):
        advice, facts = "square" if len(term.factors) == 1 else "interaction", {"term": term}
    else:
        advice = "none_known"
    return replace(finding, sentences=(*finding.sentences, advice), facts=facts)


def _other_shape(fit: Fitted) -> tuple[str, dict[str, object]]:
    try:
        small = fit if sampled(fit.data) is fit.data else fit_model(sampled(fit.data), fit.model)
        quick = contest(small.data, small.model, False)
        if fit.specification.is_line and quick.winner is not quick.line:
            # Some curve does better. Which is best can wait until someone asks.
            winner = quick.winner.fit
            return ("compare", {}) if check_of(winner, "curved").finding else ("try_or_compare", {"better": winner})
        better = among_shapes(small).recommended.fit
    except LeastwiseError:
        return "none_known", {}
    # A smaller curve may predict better, and yet lie no closer to the bend.
    is_alike = (better.specification.scale, better.model.weights) == (fit.specification.scale, fit.model.weights)
    is_no_closer = is_alike and not fit.weights and better.squared_error >= small.squared_error
    if is_no_closer or replace(better.model, weights=None) == replace(fit.model, weights=None):
        return "none_closer" if is_close(fit) else "none_better", {}
    if fit.model.fixed and better.model.name == fit.model.name:
        return "free", {"unknowns": [name for name, _ in fit.model.fixed]}
    return "try", {"better": better}
