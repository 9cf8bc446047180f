"""Questions about periods: the coming ones, their total, when a level is reached, and how the last cycle went."""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from itertools import islice, takewhile
from typing import Literal

import numpy as np

from leastwise.arithmetic.exact import quadratic_form, root
from leastwise.data.dataset import Dataset
from leastwise.fitting.fitted import Case, Fitted
from leastwise.fitting.methods import fit_model, refitted
from leastwise.fitting.seasonal import SeasonalFit
from leastwise.infer.effects import joint_test, with_value
from leastwise.infer.estimates import Estimate, bands, predict
from leastwise.infer.findings import Finding
from leastwise.infer.plausibility import beyond_the_data, impossible_y
from leastwise.limits import enforce
from leastwise.memo import remembered
from leastwise.model.scales import PLAIN, Interval
from leastwise.model.seasons import Clock, clock_of, clock_on
from leastwise.problems import LeastwiseError

Summary = Literal["total", "average"]

_MOST_CYCLES = 200  # that are searched for a target
_MOST_TRIED = 60  # periods of the last cycle


@dataclass(frozen=True)
class Total:
    cases: tuple[Case, ...]
    value: Fraction
    interval: Interval | None
    known: frozenset[Case]  # the periods that have happened, and count as they were


@dataclass(frozen=True)
class Backtest:
    """Forecasts of the last cycle, made from the rows before it. Misses are averages, in y's own units."""

    cases: list[Case]
    forecasts: list[Fraction]
    observed: list[Fraction]
    miss: Fraction
    repeating_miss: Fraction | None  # of giving each period the value of one cycle before
    inside: int  # how many fell within their ranges


def clock_for(fit: Fitted) -> Clock:
    """Any one number can count periods, if that is what someone asks of it."""
    clock = fit.clock if isinstance(fit, SeasonalFit) else clock_of(fit.data)
    if clock is None and not fit.data.several and fit.numbers:
        clock = clock_on(fit.data, 0)
    if clock is None or clock.place in fit.labels:
        raise LeastwiseError("invalid_arguments", "no_periods")
    return clock


def cases_at(
    fit: Fitted, times: Sequence[Fraction], held: Mapping[int, Fraction] | None = None
) -> list[tuple[Fraction, ...]]:
    """Other predictors, unless held at some value, stay as they were in the latest row."""
    clock = clock_for(fit)
    latest = fit.data.case(int(clock.column.integers.argmax()))
    latest = tuple((held or {}).get(place, value) for place, value in enumerate(latest))
    return [with_value(latest, clock.place, time) for time in times]


def coming(fit: Fitted, count: int) -> list[tuple[Fraction, ...]]:
    enforce("estimates", count)
    return cases_at(fit, list(islice(clock_for(fit).coming(), count)))


def next_cycle(fit: SeasonalFit) -> list[tuple[Fraction, ...]]:
    """Of the shorter cycle, where there are two."""
    clock = fit.clock
    end = clock.column.high + fit.cycles[0].length + clock.period / 2
    return cases_at(fit, list(takewhile(lambda time: time < end, islice(clock.coming(), 12))))


def total_of(fit: Fitted, cases: Sequence[Case], confidence: float) -> Total:
    """The errors of the periods are not independent: they share the fit's own, and may run on."""
    enforce("estimates", len(cases))
    if fit.data.y_variable.levels or fit.data.y_variable.kind != "number":
        raise LeastwiseError("invalid_arguments", "no_total", name=fit.data.y_variable.label)
    happened = {place: y for place, case in enumerate(cases) if (y := _observed(fit, case)) is not None}
    unknown = [case for place, case in enumerate(cases) if place not in happened]
    values = [predict(fit, tuple(case), confidence).y for case in unknown]
    if None in values:
        raise LeastwiseError("outside_domain", "total_too_large")
    known, forecast = sum(happened.values(), Fraction(0)), sum(filter(None, values), Fraction(0))
    ends = _ends(fit, unknown, forecast, confidence) if unknown and fit.has_scatter else None
    return Total(
        tuple(cases),
        known + forecast,
        ends and (known + ends[0], known + ends[1]),
        frozenset(cases[place] for place in happened),
    )


def _observed(fit: Fitted, case: Case) -> Fraction | None:
    """What the one row for this period holds."""
    clock = fit.clock if isinstance(fit, SeasonalFit) else clock_of(fit.data)
    if clock is None or case[clock.place] > clock.column.high:
        return None
    rows = np.flatnonzero(clock.column.matches(case[clock.place]))
    return fit.data.y[int(rows[0])] if len(rows) == 1 else None


def latest_alike(fit: SeasonalFit, case: Case) -> tuple[Fraction, Fraction] | None:
    """The time and value of the last row before this case that is in the same season, if one row has that time."""
    clock, cycle = fit.clock, fit.cycles[0]
    (groups,) = (groups for groups in fit.design.groups if groups.expression == cycle.grouping.expression)
    is_alike = groups.codes == groups.levels.index(clock.season_of(cycle, case[clock.place]))
    rows = np.flatnonzero(is_alike & clock.column.beyond(case[clock.place] - cycle.length / 2, -1))
    if not len(rows):
        return None
    earlier = fit.data.case(int(rows[clock.column.integers[rows].argmax()]))
    return None if (y := _observed(fit, earlier)) is None else (earlier[clock.place], y)


def _ends(fit: Fitted, cases: Sequence[Case], total: Fraction, confidence: float) -> Interval | None:
    scale, nudge = fit.specification.scale, root(fit.variance) / 10**4

    def slope(case: Case) -> Fraction:
        """Of y against its fitted scale."""
        above, below = (scale.back(fit.scaled_at(case) + way * nudge) or Fraction(0) for way in (1, -1))
        return Fraction(float((above - below) / (2 * nudge)))

    slopes = [Fraction(1) if scale == PLAIN else slope(case) for case in cases]
    gradients = [[slope * entry for entry in fit.gradient_at(case)] for slope, case in zip(slopes, cases, strict=True)]
    of_fit = quadratic_form(fit.leverages, [sum(column, Fraction(0)) for column in zip(*gradients, strict=True)])
    weights = np.array(slopes, dtype=float)
    if not math.isfinite(of_periods := float(weights @ fit.shared_scatter(cases) @ weights)):
        return None
    margin = fit.critical(confidence) * root(fit.variance * max(of_fit + Fraction(of_periods), Fraction(0)))
    if not scale.is_logarithmic:
        return total - margin, total + margin
    # A sum of multiplied errors is lopsided as each of them is, and cannot fall below zero.
    factor = Fraction(math.exp(min(margin / total, Fraction(200))))
    return total / factor, total * factor


@remembered
def backtest(fit: Fitted, confidence: float, length: Fraction | None = None) -> Backtest | None:
    """None where too little would be left to fit."""
    clock, data = clock_for(fit), fit.data
    cycles = fit.cycles if isinstance(fit, SeasonalFit) else [cycle for cycle in clock.cycles if clock.has_two(cycle)]
    cycle = cycles[0].length if cycles else clock.period * max(round(clock.column.span / clock.period / 5), 1)
    length = length or cycle
    is_held = clock.column.beyond(clock.column.high - length + clock.period / 2, 1)
    held = np.flatnonzero(is_held)
    held = held[np.argsort(clock.column.integers[held], kind="stable")][:: -(-len(held) // _MOST_TRIED)].tolist()
    try:
        before = data.taken(np.flatnonzero(~is_held))
        earlier = _fitted_afresh(fit, before)
        made = [earlier.at(data.case(index)) for index in held]
    except LeastwiseError:
        return None
    if None in made or not earlier.df:
        return None
    cases: list[Case] = [data.case(index) for index in held]
    forecasts, observed = [value or Fraction(0) for value in made], [data.y[index] for index in held]
    ranges = [bands(earlier, case, confidence)[1] for case in cases]
    inside = sum(1 for ends, y in zip(ranges, observed, strict=True) if ends and ends[0] <= y <= ends[1])
    steps = round(cycle / clock.period)
    repeats = [_observed(fit, with_value(c, clock.place, clock.after(c[clock.place], -steps))) for c in cases]
    repeating = _average_miss(repeats, observed) if cycles and length <= cycle + clock.period / 2 else None
    return Backtest(cases, forecasts, observed, _average_miss(forecasts, observed) or Fraction(0), repeating, inside)


def _fitted_afresh(fit: Fitted, before: Dataset) -> Fitted:
    """With under two cycles left, the seasons cannot be chosen again, and stay as they are."""
    try:
        return fit_model(before, fit.model)
    except LeastwiseError:
        return refitted(fit, before)


def _average_miss(guesses: Sequence[Fraction | None], observed: Sequence[Fraction]) -> Fraction | None:
    misses = [abs(guess - y) for guess, y in zip(guesses, observed, strict=True) if guess is not None]
    return sum(misses, Fraction(0)) / len(misses) if len(misses) == len(observed) else None


def seasons_p(fit: SeasonalFit) -> float | None:
    seasons = [cycle.term for cycle in fit.cycles]
    return joint_test(fit, [place for place, term in enumerate(fit.terms) if term in seasons]).p


def season_findings(fit: SeasonalFit, confidence: float) -> Iterator[Finding]:
    if (p := seasons_p(fit)) is not None and p > 1 - confidence:
        yield Finding("weak_seasons", "caution", facts={"p": p})
    if (tried := backtest(fit, confidence)) and tried.repeating_miss is not None and fit.has_scatter:
        if tried.inside < len(tried.cases) * confidence / 2:
            yield Finding("poor_trial", "caution", ("outside",), {"inside": tried.inside, "count": len(tried.cases)})
        elif tried.miss > 2 * tried.repeating_miss:
            yield Finding("poor_trial", "caution", facts={"miss": tried.miss, "repeating": tried.repeating_miss})


def reaching(fit: SeasonalFit, target: Fraction, confidence: float, held: Mapping[int, Fraction]) -> Estimate:
    """Seasons cross a level again and again, so the answer is the first coming period that is at or past it."""
    clock = fit.clock
    if len(held) < len(fit.data.xs) - 1:
        raise LeastwiseError("invalid_arguments", "no_single_x", name=fit.data.y_variable.label)
    case = tuple(held.get(place, x.high) for place, x in enumerate(fit.data.xs))
    asked = Estimate("y", (), target, place=clock.place, held=dict(sorted(held.items())))
    way = 1 if target >= fit.data.y[fit.latest] else -1
    per_cycle = max(round(fit.cycles[-1].length / clock.period), 1)

    def first(height: Callable[[Case], Fraction | None]) -> Fraction | None:
        @cache
        def within(cycle: int) -> Fraction | None:
            steps = range(cycle * per_cycle + 1, (cycle + 1) * per_cycle + 1, -(-per_cycle // 400))
            for time in filter(clock.is_open, (clock.after(clock.column.high, step) for step in steps)):
                if (y := height(with_value(case, clock.place, time))) is not None and (y - target) * way >= 0:
                    return time
            return None

        # The trend only rises or only falls, so a cycle that gets there is followed by others that do.
        later = range(_MOST_CYCLES)
        cycle = 0 if within(0) is not None else bisect_left(later, True, key=lambda cycle: within(cycle) is not None)
        return within(cycle) if cycle < _MOST_CYCLES else None

    if (time := first(fit.at)) is None:
        never = Finding("never_reached", "warning", ("ahead",), {"target": target})
        return replace(asked, findings=(never, *impossible_y(fit, target, None)))
    found = with_value(case, clock.place, time)
    findings = [*impossible_y(fit, target, None), *beyond_the_data(fit, found)]
    if not fit.has_scatter:
        return replace(asked, case=found, findings=tuple(findings))

    def edge(band: int, end: int) -> Fraction | None:
        return first(lambda at: ends[end] if (ends := bands(fit, at, confidence)[band]) else None)

    leading, trailing = (1, 0) if way > 0 else (0, 1)
    mean, single = (_both(edge(band, leading), edge(band, trailing)) for band in (0, 1))
    if not single:
        findings.append(Finding("unbounded_interval", "warning", ("single" if mean else "plain",)))
    return replace(asked, case=found, mean_interval=mean, single_interval=single, findings=tuple(findings))


def _both(low: Fraction | None, high: Fraction | None) -> Interval | None:
    return None if low is None or high is None else (low, high)
