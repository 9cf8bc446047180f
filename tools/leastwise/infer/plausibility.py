"""Common sense about an estimate: is it outside the data, and is it possible at all?"""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from leastwise.data.column import Column
from leastwise.data.variable import Variable
from leastwise.fitting.linear import Fit
from leastwise.infer.findings import Finding
from leastwise.infer.inversion import solutions, turning_points

_LOG_DUST = Fraction(1, 10**13)


def beyond_the_data(fit: Fit, case: Sequence[Fraction]) -> Iterator[Finding]:
    for variable, column, value in zip(fit.data.x_variables, fit.data.xs, case, strict=True):
        distance = max(column.low - value, value - column.high)
        if distance > (0 if fit.model.is_rational else column.span * _LOG_DUST):
            far = distance > column.span
            facts = {"of": variable, "value": value, "range": (column.low, column.high)}
            yield Finding("extrapolation", "warning" if far else "caution", ("far" if far else "near",), facts)
    if fit.data.several:
        return
    data, x = fit.data.x, case[0]
    passed = [
        turn for turn in turning_points(fit) if data.low < turn[0] < x > data.high or data.high > turn[0] > x < data.low
    ]
    if passed:
        turn_x, turn_y, is_peak = min(passed, key=lambda turn: abs(turn[0] - x))
        facts = {"turn_x": turn_x, "turn_y": turn_y}
        yield Finding("past_turning_point", "warning", ("peak" if is_peak else "trough",), facts)


def impossible_y(fit: Fit, y: Fraction | None, x: Fraction | None) -> Iterator[Finding]:
    if y is None:
        yield Finding("implausible_value", "warning", ("too_large",), {"of": fit.data.y_variable})
    elif breach := _breach(fit.data.y_variable, fit.data.y, y):
        sentence, limit = breach
        crossing = None if x is None or fit.data.several else _crossing(fit, limit, x)
        facts = _facts(fit.data.y_variable, fit.data.y, y, limit) | {"crossing": crossing}
        yield Finding("implausible_value", "warning", (sentence, *["crossing"] * (crossing is not None)), facts)


def impossible_x(fit: Fit, x: Fraction | None) -> Iterator[Finding]:
    variable = fit.data.x_variable
    if x is None:
        yield Finding("implausible_value", "warning", ("too_large",), {"of": variable})
    elif breach := _breach(variable, fit.data.x, x):
        yield Finding("implausible_value", "warning", (breach[0],), _facts(variable, fit.data.x, x, breach[1]))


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
    if limits.high is None and limits.guess_high and variable.is_percentage and column.high <= 100 < value:
        return "over_100", Fraction(100)
    return None


def _crossing(fit: Fit, limit: Fraction, x: Fraction) -> Fraction | None:
    found = [value for position in solutions(fit, limit) if (value := fit.basis.axes[0].value(position)) is not None]
    return min(found, key=lambda value: abs(value - x), default=None)
