"""Common sense about an estimate: is it outside the data, and is it possible at all?"""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from leastwise.data.column import Column
from leastwise.data.outcomes import is_zero_or_one
from leastwise.data.variable import Variable
from leastwise.fitting.fitted import Case, Fitted
from leastwise.fitting.rows import every_row
from leastwise.infer.findings import Finding
from leastwise.infer.section import Section, section_of
from leastwise.memo import remembered
from leastwise.model.scales import LOG_ODDS

_DUST = Fraction(1, 10**13)


def beyond_the_data(fit: Fitted, case: Case) -> list[Finding]:
    found = []
    for place in fit.numbers:
        column, value = fit.data.xs[place], case[place]
        distance = max(column.low - value, value - column.high)
        if distance > (0 if fit.is_exact else column.span * _DUST):
            far = distance > column.span
            facts = {"of": fit.data.x_variables[place], "value": value, "range": (column.low, column.high)}
            found.append(Finding("extrapolation", "warning" if far else "caution", ("far" if far else "near",), facts))
            found += _past_turning_point(section_of(fit, place, case), value)
    if fit.data.several and not found and fit.leverage(case) > _largest_leverage(fit):
        return [Finding("extrapolation", "caution", ("combination",))]
    return found


def _past_turning_point(section: Section, x: Fraction) -> Iterator[Finding]:
    """A polynomial turns because it must. Any other curve was chosen for its shape."""
    data = section.fit.data.xs[section.place]
    turns = section.turns if section.polynomial else []
    passed = [turn for turn in turns if data.low < turn.x < x > data.high or data.high > turn.x > x < data.low]
    if passed:
        turn = min(passed, key=lambda turn: abs(turn.x - x))
        facts = {"turn_case": section.case_at(turn.x), "turn_y": turn.y}
        yield Finding("past_turning_point", "warning", ("peak" if turn.is_peak else "trough",), facts)


@remembered
def _largest_leverage(fit: Fitted) -> float:
    leverages = 1 - every_row(fit).slack
    # A hair over, so that no row of the data counts as outside it.
    return float(np.max(leverages / fit.whitened(np.ones(fit.n), slice(None)) ** 2)) * (1 + 1e-8)


def impossible_y(fit: Fitted, y: Fraction | None, case: Case | None) -> Iterator[Finding]:
    if y is None:
        yield Finding("implausible_value", "warning", ("too_large",), {"of": fit.data.y_variable})
    elif fit.specification.scale != LOG_ODDS and (breach := _breach(fit.data.y_variable, fit.data.y, y)):
        sentence, limit = breach
        crossing = None if case is None else _crossing(fit, limit, case)
        facts = _facts(fit.data.y_variable, fit.data.y, y, limit) | {"crossing": crossing}
        yield Finding("implausible_value", "warning", (sentence, "crossing") if crossing else (sentence,), facts)


def impossible_x(fit: Fitted, place: int, x: Fraction | None) -> Iterator[Finding]:
    variable, column = fit.data.x_variables[place], fit.data.xs[place]
    if x is None:
        yield Finding("implausible_value", "warning", ("too_large",), {"of": variable})
    elif breach := _breach(variable, column, x):
        sentence, limit = breach
        yield Finding("implausible_value", "warning", (sentence,), _facts(variable, column, x, limit))


def _facts(variable: Variable, column: Column, value: Fraction, limit: Fraction) -> dict[str, object]:
    return {"of": variable, "value": value, "limit": limit, "low": column.low}


def _breach(variable: Variable, column: Column, value: Fraction) -> tuple[str, Fraction] | None:
    limits = variable.limits
    if limits.low is not None and value < limits.low - variable.origin:
        return "below_limit", limits.low - variable.origin
    if limits.high is not None and value > limits.high - variable.origin:
        return "above_limit", limits.high - variable.origin
    if variable.kind != "number":
        return None
    if limits.low is None and limits.guess_low:
        if value <= 0 < column.low:
            return "all_positive", Fraction(0)
        if value < 0 <= column.low:
            return "none_negative", Fraction(0)
    if limits.high is None and limits.guess_high and value > 1 and len(column) > 2 and is_zero_or_one(column):
        return "over_1", Fraction(1)
    if limits.high is None and limits.guess_high and variable.is_percentage and column.high <= 100 < value:
        return "over_100", Fraction(100)
    return None


def _crossing(fit: Fitted, limit: Fraction, case: Case) -> Case | None:
    if len(fit.numbers) != 1 or fit.numbers[0] in fit.specification.grouped:
        return None
    section = section_of(fit, fit.numbers[0], case)
    found = [x for x in section.crossings(limit) if x is not None]
    return section.case_at(min(found, key=lambda x: abs(x - case[section.place]))) if found else None
