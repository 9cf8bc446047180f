"""The axes for a dataset's columns, and when they are logarithmic."""

from dataclasses import replace
from fractions import Fraction

import numpy as np

from leastwise.data.column import Column
from leastwise.data.dataset import Dataset
from leastwise.document.ruler import Ruler
from leastwise.fitting.fitted import Fitted
from leastwise.fitting.seasonal import SeasonalFit
from leastwise.formula.tree import Input, inputs_of
from leastwise.model.scales import LOG_ODDS, PLAIN
from leastwise.model.terms import Power
from leastwise.problems import LeastwiseError
from leastwise.render.amounts import Amounts
from leastwise.render.plots.settings import PlotSettings
from leastwise.render.voice import voice_of

_WIDE, _WIDE_FOR_A_LINE = 100, 1000  # the ratio of the largest value to the smallest
_HUDDLED = 0.15  # the share of a plain axis within which half the rows lie
_SAMPLE = 20_000


def _plain_ruler(amounts: Amounts) -> Ruler:
    variable = amounts.variable
    if variable.in_quarters:
        return Ruler(variable.name, kind="quarter", origin=variable.origin)
    if variable.kind != "number":
        return Ruler(variable.name, kind=variable.kind, origin=variable.origin, levels=variable.levels)
    return Ruler(variable.name, kind="year" if amounts.is_year else "count" if amounts.is_whole else "number")


def _can_be_log(amounts: Amounts, column: Column) -> bool:
    return amounts.variable.kind == "number" and column.low >= 0 and column.high > 0


def _spans_decades(amounts: Amounts, column: Column, ratio: int) -> bool:
    """Whether a plain axis would press most of the rows into one corner."""
    if not _can_be_log(amounts, column):
        return False
    sample = column.floats(slice(None, None, len(column) // _SAMPLE + 1))
    positive = sample[sample > 0]
    values = np.unique(positive)
    # One stray value, far above all the rest, must stay as glaring as it is.
    if len(values) < 4 or values[-2] < values[0] * ratio / 10:
        return False
    return bool(values[-1] >= values[0] * ratio and np.median(positive) < _HUDDLED * values[-1])


def rulers(data: Dataset, place: int, settings: PlotSettings, fit: Fitted | None = None) -> tuple[Ruler, Ruler]:
    """For one predictor and for y, around every row, those that a filter leaves out too."""
    shown = [data, data.filtered_out] if data.filtered_out and data.filtered_out.n else [data]
    xs, ys = [rows.xs[place] for rows in shown], [rows.y for rows in shown]
    across, up = Amounts(data.x_variables[place], xs[0]), Amounts(data.y_variable, ys[0])
    is_line = fit is not None and _is_straight(fit, place)
    ratio = _WIDE_FOR_A_LINE if is_line else _WIDE
    wide_x, wide_y = _spans_decades(across, xs[0], ratio), _spans_decades(up, ys[0], ratio) and ys[0].low > 0
    if is_line:
        # With only one of its axes logarithmic, a straight line would look like a curve.
        wide_x = wide_y = wide_x and wide_y
    elif fit is not None and not fit.has_relative_errors:
        # Where errors are alike at every size, a log axis would magnify the smallest values' noise.
        wide_y = False
    x = _ruler(across, xs, wide_x if settings.log_x is None else settings.log_x)
    y = _ruler(up, ys, wide_y if settings.log_y is None else settings.log_y)
    if fit is not None and fit.specification.scale == LOG_ODDS:
        y = Ruler(voice_of(fit).say("sentences.plot.chance"), -0.05, 1.05, "chance")
    x_label = settings.x_label if place == main_place(fit) else ""
    return replace(x, title=x_label or x.title), replace(y, title=settings.y_label or y.title)


def main_place(fit: Fitted | None) -> int:
    """The predictor that "the x axis" means."""
    if isinstance(fit, SeasonalFit):
        return fit.clock.place
    return next(iter(fit.numbers), 0) if fit else 0


def _is_straight(fit: Fitted, place: int) -> bool:
    """Whether the fit is a straight line along this predictor."""
    powers = {power for term in fit.specification.terms for power in term.powers if place in inputs_of(power.base)}
    return fit.specification.scale == PLAIN and powers == {Power(Input(place))}


def _ruler(amounts: Amounts, columns: list[Column], wants_log: bool) -> Ruler:
    ends = [float(end) for column in columns for end in (column.low, column.high)]
    if amounts.variable.kind == "category":
        return _plain_ruler(amounts).around([min(ends) - 0.4, max(ends) + 0.4])
    if not (wants_log and all(_can_be_log(amounts, column) for column in columns)):
        return _plain_ruler(amounts).around(ends)
    smallest = [float(column.take(column.beyond(Fraction(0), 1)).low) for column in columns]
    return replace(_plain_ruler(amounts), is_log=True).around([*ends, *smallest])


def refuse_impossible_axes(settings: PlotSettings, data: Dataset, fit: Fitted | None) -> None:
    """A log axis that was asked for is never quietly drawn as a plain one."""
    place = main_place(fit)
    asked = ((settings.log_x, data.x_variables[place], data.xs[place]), (settings.log_y, data.y_variable, data.y))
    for is_asked, variable, column in asked:
        if is_asked and (variable.kind != "number" or variable.levels):
            raise LeastwiseError("outside_domain", "log_axis_not_numbers", name=variable.label)
        if is_asked and column and not _can_be_log(Amounts(variable), column):
            row = data.row_number(int(column.matches(column.low).argmax()))
            raise LeastwiseError("outside_domain", "log_axis_negative", name=variable.label, row=row)
