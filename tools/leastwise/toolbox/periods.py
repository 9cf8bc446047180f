"""Predictions that are asked for by period: the coming ones, a whole year, and their total."""

from collections.abc import Sequence

from leastwise.data.dates import read_moment
from leastwise.data.periods import joined_case
from leastwise.data.reader import ReadOptions
from leastwise.fitting.seasonal import SeasonalFit
from leastwise.infer.analysis import Analysis
from leastwise.infer.estimates import Estimate
from leastwise.infer.forecasts import Total, cases_at, coming, total_of
from leastwise.limits import enforce
from leastwise.model.seasons import clock_of
from leastwise.problems import LeastwiseError
from leastwise.render.forecasts import describe_held, describe_total
from leastwise.render.voice import voice_of
from leastwise.toolbox import inputs

_MOST_YEARS = 30  # from the data; any farther, and a number counts days or months


def predictions(
    analysis: Analysis, cases: Sequence[Sequence[str]], ahead: int | None, options: ReadOptions
) -> list[Estimate]:
    """For each case, and then for so many coming periods."""
    if ahead is not None and ahead < 1:
        raise LeastwiseError("invalid_arguments", "bad_ahead")
    cases = [joined_case(case, analysis.data.x_variables) for case in cases]
    periods = {
        tuple(case): times for case in cases if (times := _whole_year(analysis, case) or _coming_month(analysis, case))
    }
    if not periods:
        estimates = inputs.predictions(analysis, cases, options) if cases else []
    else:
        estimates = []
        for case in cases:
            estimates += periods.get(tuple(case)) or inputs.predictions(analysis, [case], options)
            enforce("estimates", len(estimates))
    return estimates + [analysis.predict(case) for case in (coming(analysis.fit, ahead) if ahead else ())]


def _whole_year(analysis: Analysis, case: Sequence[str]) -> list[Estimate]:
    """Among months and dates, a year near the data's own stands for each of its periods."""
    if analysis.data.several or not (len(case[0]) == 4 and case[0].isdecimal()):
        return []
    if (
        not (clock := clock_of(analysis.data))
        or clock.variable.kind == "number"
        or not (year := clock.year(int(case[0])))
    ):
        return []
    length, last = year[1] - year[0], clock.column.high
    if abs(year[0] - last) > _MOST_YEARS * length or int(case[0]) <= 2 * last:
        return []
    enforce("estimates", int(length / clock.period))
    return [analysis.predict(one) for one in cases_at(analysis.fit, list(clock.within(*year)))]


def _coming_month(analysis: Analysis, case: Sequence[str]) -> list[Estimate]:
    """In a forecast, a month with no year is its next turn after the data."""
    fit, moment = analysis.fit, read_moment(case[0])
    if not (isinstance(fit, SeasonalFit) and moment and moment.kind == "month") or analysis.data.several:
        return []
    if fit.clock.variable.kind not in ("month", "month_year"):
        return []
    last = fit.clock.column.high
    return [analysis.predict((last + 1 + (moment.value("dmy") - last - 1) % 12,))]


def remarks(
    analysis: Analysis, estimates: Sequence[Estimate], ahead: int | None, total: bool
) -> tuple[list[str], Total | None]:
    """Their total, if asked, and what the coming periods assume."""
    voice = voice_of(analysis.fit)
    told = list(describe_held(analysis, voice)) if ahead else []
    if not (total and (cases := [estimate.case for estimate in estimates if estimate.given == "x"])):
        return told, None
    summed = total_of(analysis.fit, cases, analysis.confidence)
    return [describe_total(analysis, summed, voice), *told], summed
