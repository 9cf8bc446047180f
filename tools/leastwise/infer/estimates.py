"""Predicting y and solving for x, each with its intervals and its own findings."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import product
from typing import Literal

from leastwise.arithmetic.exact import root, to_float
from leastwise.document.numbers import significant
from leastwise.fitting.axes import groups_of
from leastwise.fitting.fitted import Case, Fitted
from leastwise.formula.functions import LOGARITHMS
from leastwise.formula.printing import written_out
from leastwise.formula.tree import Call, Expression, inputs_of
from leastwise.formula.values import UndefinedError
from leastwise.infer.effects import typical_case
from leastwise.infer.findings import Finding
from leastwise.infer.inversion import x_interval
from leastwise.infer.levelling import offer_to_level_off
from leastwise.infer.plausibility import beyond_the_data, impossible_x, impossible_y
from leastwise.infer.section import Section, section_of
from leastwise.limits import enforce
from leastwise.model.scales import Interval
from leastwise.problems import LeastwiseError
from leastwise_prompts import listing


@dataclass(frozen=True)
class Estimate:
    given: Literal["x", "y"]
    case: tuple[Fraction, ...]  # empty where no x gives the target
    y: Fraction | None
    mean_interval: Interval | None = None
    single_interval: Interval | None = None
    findings: tuple[Finding, ...] = ()  # its own, without the fit's
    place: int = 0  # the predictor that was solved for
    held: Mapping[int, Fraction] = field(default_factory=dict)  # and the others' values
    readings: int = 1  # how many the target is the mean of


def bands(fit: Fitted, case: Case, confidence: float) -> tuple[Interval | None, Interval | None]:
    """The intervals for the mean of y and for a single y."""
    try:
        centre, leverage, scatter = fit.scaled_at(case), fit.leverage(case), fit.scatter_at(case)
    except ArithmeticError:
        return None, None
    if not fit.has_scatter:
        return None, None

    def band(spread: Fraction) -> Interval | None:
        margin = fit.critical(confidence) * root(fit.variance * max(spread, Fraction(0)))
        ends = fit.specification.scale.interval_back(centre - margin, centre + margin)
        return ends if ends and None not in map(_if_held, ends) else None

    return band(leverage), None if scatter is None else band(leverage + scatter)


def predict(fit: Fitted, case: tuple[Fraction, ...], confidence: float) -> Estimate:
    _refuse_undefined(fit, case)
    y = _if_held(fit.at(case))
    impossible = list(impossible_y(fit, y, case))
    offer = offer_to_level_off(fit, case, confidence) if impossible else ()
    findings = (*impossible, *beyond_the_data(fit, case), *offer)
    return Estimate("x", case, y, *bands(fit, case, confidence), findings=findings)


def _refuse_undefined(fit: Fitted, case: Case) -> None:
    try:
        fit.scaled_at(case)
    except UndefinedError as undefined:
        raise _no_value(fit, undefined.expression, case) from None
    except OverflowError:
        return


def _no_value(fit: Fitted, expression: Expression, case: Case) -> LeastwiseError:
    variables = fit.data.variables
    names, place = [variable.label for variable in variables], next(iter(inputs_of(expression)), 0)
    if isinstance(expression, Call) and expression.function in LOGARITHMS:
        return LeastwiseError("outside_domain", "log_at", name=written_out(expression.operand, names))
    for grouping in (grouping for term in fit.terms for grouping in term.groupings):
        if grouping.label and grouping.expression == expression:
            seen = [grouping.names[int(level) - 1] for level in groups_of(fit.data, expression).levels]
            return LeastwiseError("outside_domain", "no_such_season", name=grouping.label, levels=listing(seen))
    if place not in fit.labels and fit.least_x is not None and case[place] < fit.least_x:
        return LeastwiseError("outside_domain", "negative_at", name=names[place])
    if place not in fit.labels:
        return LeastwiseError("outside_domain", "undefined_at", term=written_out(expression, names))
    asked, *seen = (variables[place].level_name(value) for value in (case[place], *fit.labels[place][:30]))
    return LeastwiseError("invalid_arguments", "no_such_group", text=asked, name=names[place], levels=listing(seen))


def solve(
    fit: Fitted, target: Fraction, confidence: float | None, held: Mapping[int, Fraction], readings: int
) -> list[Estimate]:
    """For the one number that is not held, in each group that is not. With no confidence, there are no intervals."""
    open_places = [place for place in range(len(fit.data.xs)) if place not in held]
    numbers = [place for place in open_places if place not in fit.labels]
    if len(numbers) != 1:
        raise LeastwiseError(
            "invalid_arguments", "no_single_x" if numbers else "no_number_to_solve", name=fit.data.y_variable.label
        )
    groupings = [place for place in open_places if place in fit.labels]
    estimates: list[Estimate] = []
    for levels in product(*(fit.labels[place] for place in groupings)):
        others = {**held, **dict(zip(groupings, levels, strict=True))}
        case = tuple(others.get(place, value) for place, value in enumerate(typical_case(fit)))
        if held:
            _refuse_undefined(fit, case)
        asked = Estimate("y", (), target, place=numbers[0], held=dict(sorted(others.items())), readings=readings)
        estimates += _solutions(section_of(fit, numbers[0], case), asked, target, confidence)
        enforce("estimates", len(estimates))
    return estimates


def _solutions(section: Section, asked: Estimate, target: Fraction, confidence: float | None) -> Iterator[Estimate]:
    fit = section.fit
    crossings = [_if_held(x) for x in section.crossings(target)]
    if not crossings:
        yield replace(asked, findings=(_no_solution(section, target), *impossible_y(fit, target, None)))
    for x in crossings:
        findings = [*impossible_y(fit, target, None), *impossible_x(fit, section.place, x)]
        if x is None:
            yield replace(asked, findings=tuple(findings))
            continue
        findings += beyond_the_data(fit, section.case_at(x))
        if section.cycles and len(crossings) > 1:
            findings.append(Finding("repeats", "note"))
        mean = single = None
        if fit.has_scatter and confidence is not None:
            mean = x_interval(section, x, target, confidence, 0)
            has_single = fit.scatter_at(section.case_at(x)) is not None
            single = x_interval(section, x, target, confidence, asked.readings) if has_single else None
            if not mean or (has_single and not single):
                sought = {"x": fit.data.x_variables[section.place].label}
                findings.append(Finding("unbounded_interval", "warning", ("single" if mean else "plain",), sought))
        yield replace(
            asked, case=section.case_at(x), mean_interval=mean, single_interval=single, findings=tuple(findings)
        )


def _no_solution(section: Section, target: Fraction) -> Finding:
    fit = section.fit
    if section.is_flat:
        level = fit.at(section.case) if fit.variation else fit.data.y[0]
        if level == target:
            return Finding("unbounded_interval", "warning", ("everywhere",), {"level": level})
        return Finding("never_reached", "warning", ("flat",), {"level": level, "target": target})
    if fit.specification.scale.to(target) is None and not section.turns:
        return Finding("never_reached", "warning", ("above_zero",), {"target": target})
    # A wave's peaks differ only by rounding, and the first is within the data.
    turn = min(section.turns, key=lambda turn: significant(abs(turn.y - target), 9), default=None)
    limit = min(section.limits, key=lambda level: abs(level - target), default=None)
    if turn and (limit is None or abs(turn.y - target) <= abs(limit - target)):
        facts = {"target": target, "turn_y": turn.y, "turn_case": section.case_at(turn.x)}
        return Finding("never_reached", "warning", ("peak" if turn.is_peak else "trough",), facts)
    return Finding(
        "never_reached", "warning", ("plain" if limit is None else "limit",), {"target": target, "level": limit}
    )


def _if_held(value: Fraction | None) -> Fraction | None:
    return None if to_float(value) is None else value
